#include "lib/profile/load.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/profile/encoding.h"
#include "lib/profile/fold.h"
#include "lib/profile/formats/format.h"
#include "lib/profile/pattern.h"
#include "lib/profile/spec.h"
#include "lib/profile/stored.h"
#include "lib/text/text.h"

/* Make a profile, which may be NULL, ready for a job, or destroy it. */
static struct ta_profile *fit(struct ta_profile *profile, const char *name,
                              uint32_t ranks, struct ta_warnings *warnings,
                              struct ta_error *err)
{
    struct ta_profile *fitted = NULL;

    if (profile &&
        !ta_spec_check_ranks(name, profile->ranks, profile->gpus, ranks, err)) {
        if (!(profile->pattern &&
              ta_pattern_expand(profile, ranks, warnings, err)) &&
            !ta_profile_check_pins(profile, err))
            fitted = ranks && ranks != profile->ranks
                         ? ta_profile_fold(profile, ranks, err)
                         : profile;
        if (!fitted)
            ta_error_prefix(err, "%s", name);
    }
    if (fitted != profile)
        ta_profile_destroy(profile);
    return fitted;
}

static bool is_binary(const void *bytes, size_t size)
{
    return ta_stored_recognise(bytes, size) ||
           ta_profile_is_encoded(bytes, size);
}

static struct ta_profile *decode(const void *bytes, size_t size,
                                 const char *name, struct ta_error *err)
{
    struct ta_profile *profile = ta_stored_recognise(bytes, size)
                                     ? ta_stored_decode(bytes, size, err)
                                     : ta_profile_decode(bytes, size, err);

    if (!profile)
        ta_error_prefix(err, "%s", name);
    return profile;
}

struct ta_profile *ta_profile_parse_buffer(struct ta_buffer *bytes,
                                           const char *name, uint32_t ranks,
                                           struct ta_warnings *warnings,
                                           struct ta_error *err)
{
    struct ta_profile *profile = NULL;

    if (is_binary(bytes->data, bytes->size))
        profile = decode(bytes->data, bytes->size, name, err);
    else if (!ta_text_decode(bytes, name, TA_MAX_FILE_BYTES, err))
        profile = ta_format_read(bytes, name, warnings, err);
    return fit(profile, name, ranks, warnings, err);
}

struct ta_profile *ta_profile_parse(const void *bytes, size_t size,
                                    const char *name, uint32_t ranks,
                                    struct ta_warnings *warnings,
                                    struct ta_error *err)
{
    struct ta_buffer copy = {0};

    if (is_binary(bytes, size))
        return fit(decode(bytes, size, name, err), name, ranks, warnings, err);
    ta_buffer_add(&copy, bytes, size);
    struct ta_profile *profile =
        ta_profile_parse_buffer(&copy, name, ranks, warnings, err);

    ta_buffer_clear(&copy);
    return profile;
}

struct ta_profile *ta_profile_load(const char *spec, uint32_t ranks,
                                   struct ta_warnings *warnings,
                                   struct ta_error *err)
{
    struct ta_buffer bytes = {0};
    struct ta_profile *profile = NULL;

    ta_spec_warn_if_hiding(spec, warnings);
    if (!ta_spec_read(spec, ranks, &bytes, warnings, err))
        profile = ta_profile_parse_buffer(&bytes, spec, ranks, warnings, err);
    ta_buffer_clear(&bytes);
    return profile;
}

struct ta_profile *ta_profile_import(const char *spec, uint32_t ranks,
                                     const char *columns,
                                     struct ta_warnings *warnings,
                                     struct ta_error *err)
{
    struct ta_buffer text = {0};
    struct ta_profile *profile = NULL;

    if (!columns)
        return ta_profile_load(spec, ranks, warnings, err);
    if (!ta_text_load(spec, TA_MAX_FILE_BYTES, &text, err))
        profile = ta_format_read_columns(&text, spec, columns, warnings, err);
    ta_buffer_clear(&text);
    return fit(profile, spec, ranks, warnings, err);
}
