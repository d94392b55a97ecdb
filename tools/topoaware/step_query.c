#include "tools/topoaware/step_query.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/span.h"
#include "lib/profile/source.h"
#include "lib/profile/store.h"
#include "tools/common/cli.h"

#define ANY UINT64_MAX

struct query {
    const char *text; /* as typed; NULL for the latest step */
    uint64_t job;
    uint64_t task; /* of the array whose id is job */
    uint64_t step;
};

static bool parse_step(struct query *query)
{
    const char *text = query->text;
    const char *dot = strchr(text, '.');

    size_t id_size = strcspn(text, ".");
    size_t job_size = strcspn(text, "._");

    query->step = ANY;
    query->task = ANY;
    return ta_span_u64((struct ta_span){text, job_size}, &query->job) &&
           (job_size == id_size ||
            (ta_span_u64(
                 (struct ta_span){text + job_size + 1, id_size - job_size - 1},
                 &query->task) &&
             query->task <= UINT32_MAX)) &&
           (!dot || (ta_span_u64(ta_span_of(dot + 1), &query->step) &&
                     query->step <= UINT32_MAX));
}

/* A task of an array has a job id of its own, which only its records tell. */
static bool is_of_job(const struct query *query, const char *home,
                      const struct ta_step_entry *entry)
{
    struct ta_step_record record;
    uint64_t task = ANY;

    if (!query->text || query->task == ANY)
        return entry->job == query->job;
    if (entry->family != query->job ||
        ta_steps_read(home, entry, &record, NULL))
        return false;

    bool in_array = ta_span_u64(ta_span_of(record.request.array_task), &task);

    ta_step_record_clear(&record);
    return in_array && task == query->task;
}

static int by_step(const void *left, const void *right)
{
    const struct ta_step_entry *a = left;
    const struct ta_step_entry *b = right;

    if (a->step != b->step)
        return a->step < b->step ? -1 : 1;
    return (a->component > b->component) - (a->component < b->component);
}

/* Move the entries that were asked for to the front, and count them. */
static size_t select_entries(struct query query, const char *home,
                             struct ta_step_entry *entries, size_t count)
{
    size_t kept = 0;

    if (count == 0)
        return 0;
    if (!query.text) {
        query.job = entries[count - 1].job;
        query.step = entries[count - 1].step;
    }
    for (size_t i = 0; i < count; i++)
        if (is_of_job(&query, home, &entries[i]) &&
            (query.step == ANY || entries[i].step == query.step))
            entries[kept++] = entries[i];
    qsort(entries, kept, sizeof(*entries), by_step);
    return kept;
}

void step_check_profile(const struct ta_step_record *record, const char *spec)
{
    struct ta_source source;
    struct ta_error err;

    if (record->answer.cause != TA_CAUSE_NONE || !*spec)
        return;
    if (ta_source_find(&source, spec,
                       (uint32_t)ta_request_ranks(&record->request), NULL,
                       &err)) {
        cli_note("warning: the order cannot be reproduced from here: %s",
                 err.message);
        return;
    }
    /* A learnt recording never changes. */
    if (!*record->answer.profile_path &&
        memcmp(&source.hash, &record->answer.profile_hash,
               sizeof(source.hash)) != 0)
        cli_note("warning: profile %s has changed since this step", spec);
    ta_source_clear(&source);
}

int step_query(const char *text, struct step_list *list)
{
    struct query query = {.text = text};
    struct ta_error err;

    *list = (struct step_list){0};
    if (text && !parse_step(&query))
        return cli_usage("'%.40s' is not JOB.STEP, such as 4711.0, or 4711_2.0 "
                         "for a task of an array",
                         text);
    if (ta_store_home(list->home, &err) ||
        ta_steps_list(list->home, &list->entries, &list->count, &err))
        return cli_fail(&err);
    list->count = select_entries(query, list->home, list->entries, list->count);
    if (list->count)
        return CLI_OK;
    return cli_failf(
        "no record of %.40s in %.200s; only your own steps "
        "with --distribution=topoaware or topoaware run leave one, and the "
        "last %d are kept",
        text ? text : "any step", list->home, TA_STEPS_KEPT);
}
