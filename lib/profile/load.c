#include "lib/profile/load.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/profile/encoding.h"
#include "lib/profile/formats/format.h"
#include "lib/profile/pattern.h"
#include "lib/profile/spec.h"
#include "lib/profile/stored.h"

/* Make a profile, which may be NULL, ready for a job, or destroy it. */
static struct ta_profile *fit(struct ta_profile *profile, const char *name,
                              uint32_t ranks, struct ta_warnings *warnings,
                              struct ta_error *err)
{
    if (profile && !ta_spec_check_ranks(name, profile->ranks, ranks, err)) {
        if (!(profile->pattern &&
              ta_pattern_expand(profile, ranks, warnings, err)) &&
            !ta_profile_check_pins(profile, err))
            return profile;
        ta_error_prefix(err, "%s", name);
    }
    ta_profile_destroy(profile);
    return NULL;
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

/* In place: the two types have one size, and a copy would double the peak. */
static double *to_doubles(uint64_t *counts, size_t count)
{
    _Static_assert(sizeof(double) == sizeof(uint64_t), "same size");

    for (size_t i = 0; counts && i < count; i++) {
        double value = (double)(int64_t)counts[i];

        memcpy(&counts[i], &value, sizeof(value));
    }
    return (void *)counts;
}

/* Takes over matrix, which may be NULL. */
static struct ta_traffic *to_traffic(struct ta_matrix *matrix,
                                     struct ta_error *err)
{
    struct ta_traffic *traffic =
        matrix ? ta_alloc(1, sizeof(*traffic), err) : NULL;

    if (!traffic) {
        ta_matrix_destroy(matrix);
        return NULL;
    }
    size_t entries = matrix->first[matrix->ranks];

    /* Where only some sources had counts, the others count as one message. */
    for (size_t e = 0; matrix->messages && e < entries; e++)
        matrix->messages[e] += !matrix->messages[e];
    traffic->ranks = matrix->ranks;
    traffic->first = matrix->first;
    traffic->peer = matrix->peer;
    traffic->bytes = to_doubles(matrix->bytes, entries);
    traffic->messages = to_doubles(matrix->messages, entries);
    free(matrix);
    return traffic;
}

struct ta_traffic *ta_profile_traffic(const struct ta_profile *profile,
                                      struct ta_error *err)
{
    return to_traffic(ta_profile_total(profile, err), err);
}

struct ta_traffic *ta_profile_take_traffic(struct ta_profile *profile,
                                           struct ta_error *err)
{
    struct ta_kind_traffic *only = NULL;
    struct ta_matrix *total;
    unsigned kinds = 0;

    for (unsigned k = 0; k < TA_KINDS; k++) {
        if (profile->kind[k].matrix) {
            only = &profile->kind[k];
            kinds++;
        }
    }
    if (kinds == 1 && only->weight == 1) {
        total = only->matrix;
        only->matrix = NULL;
    } else {
        total = ta_profile_total(profile, err);
    }
    for (unsigned k = 0; k < TA_KINDS; k++) {
        ta_matrix_destroy(profile->kind[k].matrix);
        profile->kind[k].matrix = NULL;
    }
    return to_traffic(total, err);
}

struct ta_traffic *ta_profile_load_traffic(const char *spec, uint32_t ranks,
                                           struct ta_warnings *warnings,
                                           struct ta_error *err)
{
    struct ta_profile *profile = ta_profile_load(spec, ranks, warnings, err);
    struct ta_traffic *traffic =
        profile ? ta_profile_take_traffic(profile, err) : NULL;

    ta_profile_destroy(profile);
    return traffic;
}
