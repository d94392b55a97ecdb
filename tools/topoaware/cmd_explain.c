/* topoaware explain: what was done for a job step, from the record it left. */
#include <stdlib.h>
#include <string.h>

#include "lib/base/buffer.h"
#include "lib/base/span.h"
#include "lib/history/account.h"
#include "lib/placement/formats.h"
#include "lib/profile/source.h"
#include "lib/profile/store.h"
#include "tools/topoaware/commands.h"

#define ANY UINT64_MAX

struct query {
    const char *text; /* as typed; NULL for the latest step */
    uint64_t job;
    uint64_t task; /* of the array whose id is job */
    uint64_t step;
    const char *format;
    bool json;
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

static void warn_if_profile_changed(const struct ta_step_record *record)
{
    const char *spec = *record->request.profile ? record->request.profile
                                                : record->answer.profile;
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
    if (memcmp(&source.hash, &record->answer.profile_hash,
               sizeof(source.hash)) != 0)
        cli_note("warning: profile %s has changed since this step", spec);
    ta_source_clear(&source);
}

static int write_placement(const struct ta_step_record *record,
                           const char *format_name, struct ta_buffer *out,
                           struct ta_error *err)
{
    struct ta_placement *placement = ta_account_placement(record, err);
    enum ta_placement_format format;
    int status = !placement ||
                 ta_placement_format_parse(format_name, &format, err) ||
                 ta_placement_write(placement, format, out, err);

    ta_placement_destroy(placement);
    return -status;
}

static int tell(const struct query *query, const char *home,
                const struct ta_step_entry *entries, size_t count)
{
    struct ta_buffer out = {0};
    struct ta_json json = {0};
    struct ta_error err;
    int status = 0;

    ta_json_open_object(&json, NULL);
    ta_json_put_u64(&json, "version", 1);
    ta_json_open_array(&json, "steps");
    for (size_t i = 0; !status && i < count; i++) {
        struct ta_step_record record = {0};

        ta_buffer_puts(&out, i && !query->json ? "\n" : "");
        if (ta_steps_read(home, &entries[i], &record, &err))
            status = -1;
        else if (query->format)
            status = write_placement(&record, query->format, &out, &err);
        else if (query->json)
            status = ta_account_json(&entries[i], &record, &json, &err);
        else
            status = ta_account_text(&entries[i], &record, &out, &err);
        if (!status && !query->format)
            warn_if_profile_changed(&record);
        ta_step_record_clear(&record);
    }
    if (!status && query->json)
        status = ta_json_print(&json, TA_JSON_INDENTED, &out, &err);
    ta_json_clear(&json);
    if (!status)
        return cli_output(&out, NULL);
    ta_buffer_clear(&out);
    return cli_fail(&err);
}

static int run(const struct query *query)
{
    struct ta_step_entry *entries = NULL;
    struct ta_error err;
    char home[PATH_MAX];
    size_t count;
    int status;

    if (ta_store_home(home, &err) ||
        ta_steps_list(home, &entries, &count, &err))
        return cli_fail(&err);
    count = select_entries(*query, home, entries, count);
    if (count == 0)
        status = cli_failf("no record of %.40s in %.200s; only your own steps "
                           "with --distribution=topoaware leave one, and the "
                           "last %d are kept",
                           query->text ? query->text : "any step", home,
                           TA_STEPS_KEPT);
    else if (count > 1 && query->format)
        status = cli_failf("--format writes one placement, and this names %zu "
                           "steps or components",
                           count);
    else
        status = tell(query, home, entries, count);
    free(entries);
    return status;
}

int cmd_explain(int argc, char **argv)
{
    struct query query = {0};
    enum ta_placement_format format;
    struct ta_error err;
    const struct ta_option options[] = {
        {"format", "NAME",
         "print only where the ranks ran, as hostfile, cray, rankfile or "
         "taskmap",
         .text = &query.format},
        CLI_JSON_OPTION(&query.json),
        {0},
    };
    const struct ta_usage usage = {
        .program = "topoaware explain",
        .operands = "[JOB[_TASK][.STEP]]",
        .summary = "Tell what was done for one of your job steps, and why.",
        .options = options,
        .max_operands = 1,
        .notes = "JOB alone means all its steps, and nothing means your latest "
                 "step.\n"};

    if (cli_parse(&usage, argc, argv) == 1)
        query.text = argv[0];
    if (query.text && !parse_step(&query))
        return cli_usage("'%.40s' is not JOB.STEP, such as 4711.0, or 4711_2.0 "
                         "for a task of an array",
                         query.text);
    if (query.format && query.json)
        return cli_usage("choose one of --json and --format");
    if (query.format && ta_placement_format_parse(query.format, &format, &err))
        return cli_usage("%s", err.message);
    return run(&query);
}
