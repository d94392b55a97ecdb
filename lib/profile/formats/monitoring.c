/* Open MPI's monitoring: the .prof files of all ranks, joined in any order. */
#include "lib/profile/formats/monitoring.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/base/alloc.h"
#include "lib/profile/formats/format.h"
#include "lib/text/text.h"

#define MAX_LINES_BEFORE_HEADING 20

/* A line such as "E 0 1 8 bytes 2 msgs sent 0,0,0,2". */
struct flow {
    uint64_t rank; /* whose file it is in */
    uint64_t peer;
    uint64_t bytes;
    uint64_t messages;
    struct ta_span histogram;
};

/* What the first pass learns. */
struct census {
    uint64_t world;   /* the size of MPI_COMM_WORLD, or 0 */
    uint64_t highest; /* rank in any flow */
    uint64_t files;
    bool in_world;    /* the last communicator was MPI_COMM_WORLD */
    uint64_t *owners; /* the rank behind each report on MPI_COMM_WORLD */
    size_t owner_count;
    size_t capacity;
};

static bool is_heading(struct ta_span line)
{
    struct ta_span word;

    return *line.at == '#' && ta_span_word(&line, "#", &word) &&
           ta_span_is(word, "POINT") && ta_span_word(&line, NULL, &word) &&
           ta_span_is(word, "TO");
}

static bool take_count(struct ta_span *line, const char *unit, uint64_t *count)
{
    struct ta_span word;

    return ta_span_word(line, NULL, &word) && ta_span_u64(word, count) &&
           (!unit ||
            (ta_span_word(line, NULL, &word) && ta_span_is(word, unit)));
}

static bool take_flow(struct ta_span line, struct flow *flow)
{
    struct ta_span sent;

    if (!take_count(&line, NULL, &flow->rank) ||
        !take_count(&line, NULL, &flow->peer) ||
        !take_count(&line, "bytes", &flow->bytes) ||
        !take_count(&line, "msgs", &flow->messages) ||
        !ta_span_word(&line, NULL, &sent))
        return false;
    flow->histogram = line;
    return true;
}

/* The kind of traffic that a line's tag stands for, or TA_KINDS. C lines
 * repeat the collectives, which I lines give as they were really sent. */
static enum ta_kind kind_of(struct ta_span tag)
{
    if (ta_span_is(tag, "E"))
        return TA_KIND_POINT_TO_POINT;
    if (ta_span_is(tag, "I"))
        return TA_KIND_COLLECTIVE;
    return ta_span_is(tag, "S") || ta_span_is(tag, "R") ? TA_KIND_ONE_SIDED
                                                        : TA_KINDS;
}

static int count_communicator(const struct ta_lines *lines, struct ta_span line,
                              struct census *census, struct ta_error *err)
{
    struct ta_span word;
    uint64_t members = 0;

    ta_span_word(&line, NULL, &word);
    census->in_world = ta_span_is(word, "MPI_COMM_WORLD") &&
                       ta_span_word(&line, NULL, &word) &&
                       ta_span_is(word, "procs:");
    if (!census->in_world)
        return 0;
    while (ta_span_word(&line, ",", &word))
        members++;
    if (census->world && members != census->world)
        return TA_FAIL_AT(lines, err,
                          "files of runs with %" PRIu64 " and %" PRIu64
                          " ranks are mixed, or one is cut short",
                          census->world, members);
    census->world = members;
    return 0;
}

static int count_line(const struct ta_lines *lines, struct ta_span line,
                      struct census *census, struct ta_error *err)
{
    struct ta_span tag;
    struct flow flow;

    ta_span_word(&line, NULL, &tag);
    if (ta_span_is(tag, "D"))
        return count_communicator(lines, line, census, err);
    if (ta_span_is(tag, "O2A") && census->in_world) {
        if (ta_grow(&census->owners, &census->capacity, census->owner_count + 1,
                    sizeof(uint64_t), err))
            return -1;
        if (take_count(&line, NULL, &census->owners[census->owner_count++]))
            return 0;
    } else if (ta_span_is(tag, "O2A") || ta_span_is(tag, "A2O") ||
               ta_span_is(tag, "A2A")) {
        return 0;
    } else if ((kind_of(tag) != TA_KINDS || ta_span_is(tag, "C")) &&
               take_flow(line, &flow)) {
        uint64_t higher = flow.rank > flow.peer ? flow.rank : flow.peer;

        census->highest = higher > census->highest ? higher : census->highest;
        return 0;
    }
    return TA_FAIL_AT(lines, err,
                      "expected a line of Open MPI's monitoring, such as "
                      "'E 0 1 8 bytes 1 msgs sent'");
}

static int take_census(struct ta_lines lines, struct census *census,
                       struct ta_error *err)
{
    struct ta_span line;

    while (ta_reader_line(&lines, "", &line)) {
        census->files += is_heading(line);
        if (census->files && *line.at != '#' &&
            count_line(&lines, line, census, err))
            return -1;
    }
    return 0;
}

/* A rank's missing file would look like a rank that sends nothing. */
static int check_complete(const char *name, const struct census *census,
                          uint32_t ranks, struct ta_error *err)
{
    bool *seen = ta_alloc(ranks, sizeof(*seen), err);
    int status = seen ? 0 : -1;

    for (size_t i = 0; !status && i < census->owner_count; i++) {
        uint64_t rank = census->owners[i];

        if (rank >= ranks || seen[rank])
            status = TA_FAIL(err, TA_EINPUT,
                             "%s: one file too many for rank %" PRIu64
                             "; give the files of one run",
                             name, rank);
        else
            seen[rank] = true;
    }
    for (uint32_t r = 0; !status && census->owner_count && r < ranks; r++)
        if (!seen[r])
            status = TA_FAIL(err, TA_EINPUT,
                             "%s: the file of rank %u is missing or cut "
                             "short; all %u are needed",
                             name, r, ranks);
    if (!status && census->files != ranks)
        status = TA_FAIL(err, TA_EINPUT,
                         "%s: files of %" PRIu64 " ranks, but the run had %u",
                         name, census->files, ranks);
    free(seen);
    return status;
}

/* Its bins are ours. On an E line it also covers the pair's I line. */
static int add_histogram(struct ta_reader *reader, enum ta_kind kind,
                         struct ta_span histogram, struct ta_error *err)
{
    uint64_t *sizes = reader->profile->kind[kind].sizes;
    struct ta_span word;
    uint64_t count;

    for (unsigned bin = 0;
         bin < TA_SIZE_BINS && ta_span_word(&histogram, ",", &word); bin++) {
        if (!ta_span_u64(word, &count) || count > TA_MAX_TOTAL - sizes[bin])
            return TA_FAIL_AT(&reader->lines, err,
                              "'%.*s' is no count of messages",
                              TA_SPAN_ARGS(word));
        sizes[bin] += count;
    }
    return 0;
}

static int read_flows(struct ta_reader *reader, struct ta_error *err)
{
    struct ta_span line;
    struct ta_span tag;
    struct flow flow;

    while (ta_reader_line(&reader->lines, "#", &line)) {
        ta_span_word(&line, NULL, &tag);
        enum ta_kind kind = kind_of(tag);
        /* The data of a get flows from the peer. */
        bool get = ta_span_is(tag, "R");

        if (kind == TA_KINDS || !take_flow(line, &flow))
            continue;
        if (ta_reader_add(reader, kind, get ? flow.peer : flow.rank,
                          get ? flow.rank : flow.peer, flow.bytes,
                          flow.messages, err) ||
            add_histogram(reader, kind, flow.histogram, err))
            return -1;
    }
    return 0;
}

static int read_monitoring(struct ta_reader *reader, struct ta_error *err)
{
    struct census census = {0};
    int status = take_census(reader->lines, &census, err);
    uint64_t ranks = census.world;

    if (!ranks)
        ranks =
            census.highest < census.files ? census.files : census.highest + 1;
    if (status || ta_reader_start(reader, ranks, 0, err) ||
        check_complete(reader->lines.name, &census, (uint32_t)ranks, err))
        status = -1;
    free(census.owners);
    return status ? -1 : read_flows(reader, err);
}

static bool recognise(struct ta_lines lines)
{
    struct ta_span line;

    for (unsigned i = 0;
         i <= MAX_LINES_BEFORE_HEADING && ta_reader_line(&lines, "", &line);
         i++)
        if (is_heading(line))
            return true;
    return false;
}

const struct ta_profile_format ta_format_monitoring = {
    "Open MPI monitoring", recognise, read_monitoring};

/* Load a file into text, and count the ranks' files in it. */
static int load_checked(const char *path, uint64_t max_bytes,
                        struct ta_buffer *text, uint64_t *files,
                        struct ta_error *err)
{
    struct census census = {0};

    if (ta_text_load(path, max_bytes, text, err))
        return -1;
    struct ta_lines lines = {.name = path, .rest = {text->data, text->size}};

    if (!recognise(lines))
        return TA_FAIL(err, TA_EINPUT,
                       "%s:1: expected Open MPI's '# POINT TO POINT'", path);
    int status = take_census(lines, &census, err);

    *files = census.files;
    free(census.owners);
    return status;
}

bool ta_monitoring_is_rank_file(const char *path)
{
    struct ta_buffer text = {0};
    struct stat status;
    uint64_t files = 0;

    /* A pipe can be read only once. */
    if (!stat(path, &status) && S_ISREG(status.st_mode))
        load_checked(path, TA_MAX_FILE_BYTES, &text, &files, NULL);
    ta_buffer_clear(&text);
    return files == 1;
}

int ta_monitoring_join(char *const *paths, size_t count, struct ta_buffer *out,
                       struct ta_error *err)
{
    for (size_t i = 0; i < count; i++) {
        struct ta_buffer text = {0};
        uint64_t files;

        if (load_checked(paths[i], TA_MAX_FILE_BYTES - out->size, &text, &files,
                         err)) {
            ta_buffer_clear(&text);
            return -1;
        }
        const char *heading = memchr(text.data, '#', text.size);

        ta_buffer_puts(out, heading);
        if (text.data[text.size - 1] != '\n')
            ta_buffer_puts(out, "\n");
        ta_buffer_clear(&text);
    }
    return ta_buffer_check(out, err);
}
