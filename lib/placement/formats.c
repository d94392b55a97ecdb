/* Recognise a placement's format, and check the result against its job. */
#include "lib/placement/codec.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/placement/ranks.h"
#include "lib/slurm/hostlist.h"
#include "lib/text/text.h"

/* A task map takes at most five JSON values for a rank. */
#define MAX_JSON_VALUES (5 * (size_t)TA_MAX_RANKS + 1)

#define ROW(id, name, reader, writer)                                          \
    {name, ta_##reader##_claims, ta_##reader##_read, ta_##writer##_write},
static const struct {
    const char *name;
    bool (*claims)(struct ta_span word);
    int (*read)(struct ta_reading *reading, struct ta_error *err);
    int (*write)(const struct ta_placement *placement, struct ta_buffer *out,
                 struct ta_error *err);
} formats[] = {TA_PLACEMENT_FORMATS(ROW)};

int ta_placement_format_parse(const char *name,
                              enum ta_placement_format *format,
                              struct ta_error *err)
{
    for (size_t i = 0; i < TA_COUNT(formats); i++) {
        if (ta_span_is(ta_span_of(name), formats[i].name)) {
            *format = (enum ta_placement_format)i;
            return 0;
        }
    }
    struct ta_buffer known = {0};

    for (size_t i = 1; i < TA_COUNT(formats); i++)
        ta_buffer_printf(&known, "%s %s",
                         i + 1 < TA_COUNT(formats) ? "," : " or",
                         formats[i].name);
    if (!ta_buffer_check(&known, err))
        ta_error_set(err, TA_EINPUT, "unknown format '%.60s'; expected %s%s",
                     name, formats[0].name, known.data);
    ta_buffer_clear(&known);
    return -1;
}

int ta_placement_write(const struct ta_placement *placement,
                       enum ta_placement_format format, struct ta_buffer *out,
                       struct ta_error *err)
{
    return formats[format].write(placement, out, err);
}

bool ta_any_json_claims(struct ta_span word)
{
    return *word.at == '[' || *word.at == '{';
}

int ta_any_json_read(struct ta_reading *reading, struct ta_error *err)
{
    struct ta_span text = reading->lines.rest;
    const char *name = reading->lines.name;
    size_t values = 0;

    for (size_t i = 0; i < text.size; i++)
        values += text.at[i] == ',' || text.at[i] == '[' || text.at[i] == '{';
    if (values > MAX_JSON_VALUES)
        return TA_FAIL(err, TA_ELIMIT,
                       "%s: too many values for the limit of %d ranks", name,
                       TA_MAX_RANKS);
    struct ta_json_value *root = ta_json_parse(text.at, text.size, name, err);

    if (!root)
        return -1;
    int status = ta_json_is_array(root) || ta_json_member(root, "map")
                     ? ta_taskmap_read(reading, root, err)
                     : ta_document_read(reading, root, err);

    if (status)
        ta_error_prefix(err, "%s", name);
    ta_json_destroy(root);
    return status;
}

/* The first word tells the format. */
static int read_any(struct ta_reading *reading, struct ta_error *err)
{
    struct ta_lines ahead = reading->lines;
    struct ta_span line = {0};
    struct ta_span word = {0};
    size_t i = TA_COUNT(formats) - 1;

    while (!word.size && ta_reading_next(&ahead, &line))
        ta_span_word(&line, ",;\"", &word);
    if (!word.size)
        return 0;
    while (i > 0 && !formats[i].claims(word))
        i--;
    return formats[i].read(reading, err);
}

/* wanted is the job's text of counts, or NULL for any. */
static int check_counts(const struct ta_placement *placement,
                        const char *wanted, struct ta_error *err)
{
    uint32_t nodes = ta_names_count(placement->nodes);
    uint32_t *counts = ta_placement_counts(placement, err);
    uint32_t *slots = counts ? ta_alloc(nodes, sizeof(*slots), err) : NULL;
    int status = slots ? 0 : -1;

    if (status == 0 && wanted)
        status = ta_counts_parse(ta_span_of(wanted), nodes, slots, err);
    for (uint32_t n = 0; status == 0 && n < nodes; n++) {
        const char *name = ta_names_get(placement->nodes, n);

        if (counts[n] == 0)
            status = TA_FAIL(err, TA_EINPUT, "node %s has no rank", name);
        else if (wanted && counts[n] != slots[n])
            status = TA_FAIL(err, TA_EINPUT,
                             "it puts %u ranks on %s, where the job has %u",
                             counts[n], name, slots[n]);
    }
    free(slots);
    free(counts);
    return status;
}

static int fit_to_job(struct ta_reading *reading, struct ta_error *err)
{
    struct ta_placement *placement = reading->placement;
    const struct ta_job *job = reading->job;
    struct ta_error cause;

    if (placement->ranks == 0)
        return TA_FAIL(err, TA_EINPUT, "it places no ranks");
    if (reading->known &&
        ta_placement_renumber(placement, reading->known, &cause) &&
        !(job->assumed && cause.code == TA_EINPUT))
        return TA_FAIL(err, cause.code, "%s", cause.message);
    return check_counts(placement, job->assumed ? NULL : job->counts, err);
}

static struct ta_placement *read_text(const struct ta_buffer *text,
                                      const char *name,
                                      const struct ta_job *job,
                                      struct ta_error *err)
{
    static const struct ta_job no_job;
    struct ta_reading reading = {
        .lines = {.name = name, .rest = {text->data, text->size}},
        .job = job ? job : &no_job};
    struct ta_placement *known = NULL;
    struct ta_placement *result = NULL;

    if (reading.job->nodes) {
        reading.job_has_domains = strchr(reading.job->nodes, '.');
        reading.known = known = ta_placement_of_nodes(reading.job->nodes, err);
        if (!known)
            return NULL;
    }
    reading.placement = ta_placement_create(err);
    if (!reading.placement || read_any(&reading, err))
        goto out;
    if (fit_to_job(&reading, err)) {
        ta_error_prefix(err, "%s", name);
        goto out;
    }
    result = reading.placement;
    reading.placement = NULL;
out:
    ta_placement_destroy(reading.placement);
    ta_placement_destroy(known);
    return result;
}

struct ta_placement *ta_placement_parse(const void *bytes, size_t size,
                                        const char *name,
                                        const struct ta_job *job,
                                        struct ta_error *err)
{
    struct ta_placement *placement = NULL;
    struct ta_buffer text = {0};

    ta_buffer_add(&text, bytes, size);
    if (ta_buffer_check(&text, err) == 0 &&
        ta_text_decode(&text, name, TA_MAX_MACHINE_BYTES, err) == 0)
        placement = read_text(&text, name, job, err);
    ta_buffer_clear(&text);
    return placement;
}

struct ta_placement *ta_placement_load(const char *path,
                                       const struct ta_job *job,
                                       struct ta_error *err)
{
    struct ta_placement *placement = NULL;
    struct ta_buffer text = {0};

    if (ta_text_load(path, TA_MAX_MACHINE_BYTES, &text, err) == 0)
        placement = read_text(&text, path, job, err);
    ta_buffer_clear(&text);
    return placement;
}
