/* A pattern's one-line form, as a spec or as the whole of a file. */
#include "lib/profile/formats/format.h"
#include "lib/profile/pattern.h"

static int read_pattern(struct ta_reader *reader, struct ta_error *err)
{
    struct ta_pattern pattern;
    struct ta_span line;

    ta_reader_line(&reader->lines, "#", &line);
    if (ta_pattern_parse(&pattern, line, err)) {
        ta_error_prefix(err, "%s", reader->lines.name);
        return -1;
    }
    if (ta_reader_line(&reader->lines, "#", &line))
        return TA_FAIL_AT(&reader->lines, err,
                          "a pattern takes one line; YAML starts with "
                          "'pattern: NAME'");
    reader->profile = ta_pattern_profile(&pattern, err);
    return reader->profile ? 0 : -1;
}

static bool recognise(struct ta_lines lines)
{
    struct ta_span line;

    return ta_reader_line(&lines, "#", &line) && ta_pattern_recognise(line);
}

const struct ta_profile_format ta_format_pattern = {"pattern", recognise,
                                                    read_pattern};
