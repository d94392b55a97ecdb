/* topoaware explain: what was done for a job step, from the record it left. */
#include <stdlib.h>

#include "lib/base/buffer.h"
#include "lib/history/account.h"
#include "lib/placement/formats.h"
#include "tools/topoaware/commands.h"
#include "tools/topoaware/step_query.h"

struct query {
    const char *format;
    bool json;
};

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
        struct ta_past past = {0};

        ta_buffer_puts(&out, i && !query->json ? "\n" : "");
        status = ta_steps_read(home, &entries[i], &record, &err);
        if (status)
            break;
        ta_past_find(home, &entries[i], &record, &past);
        if (query->format)
            status = write_placement(&record, query->format, &out, &err);
        else if (query->json)
            status = ta_account_json(&entries[i], &record, &past, &json, &err);
        else
            status = ta_account_text(&entries[i], &record, &past, &out, &err);
        if (!status && !query->format)
            step_check_profile(&record, ta_account_profile(&record));
        ta_journal_clear(&past.journal);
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

static int run(const struct query *query, const char *operand)
{
    struct step_list list;
    int status = step_query(operand, &list);

    if (status == CLI_OK && list.count > 1 && query->format)
        status = cli_failf("--format writes one placement, and this names %zu "
                           "steps or components",
                           list.count);
    if (status == CLI_OK)
        status = tell(query, list.home, list.entries, list.count);
    free(list.entries);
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

    cli_parse(&usage, argc, argv);
    if (query.format && query.json)
        return cli_usage("choose one of --json and --format");
    if (query.format && ta_placement_format_parse(query.format, &format, &err))
        return cli_usage("%s", err.message);
    return run(&query, argv[0]);
}
