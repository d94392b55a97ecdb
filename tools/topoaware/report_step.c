#include "tools/topoaware/report_step.h"

#include <stdlib.h>
#include <string.h>

#include "lib/history/account.h"
#include "lib/history/trials.h"
#include "lib/launch/verdict.h"
#include "lib/slurm/hostlist.h"
#include "tools/topoaware/step_query.h"

static void fill(const char **option, const char *value)
{
    if (!*option && *value)
        *option = value;
}

static void tell(struct report_step *step)
{
    const struct ta_step_record *record = &step->record;

    ta_buffer_printf(&step->story, "Step %u.%u ", record->request.job,
                     record->request.step);
    if (record->verdict.applied && step->order.count)
        ta_buffer_puts(&step->story,
                       "ran in the new order that this page shows.");
    else
        ta_buffer_printf(
            &step->story,
            "ran in block order%s%s. The new order on this page is %s.",
            *record->verdict.reason ? ": " : "", record->verdict.reason,
            step->order.count ? "the one that it was offered"
                              : "one that was found now");
}

/* A step with no profile is drawn with what it recorded. */
static int choose_profile(struct report_step *step,
                          struct problem_args *problem)
{
    const struct ta_past *past = &step->past;
    const char *spec = ta_account_profile(&step->record);

    if (problem->profile)
        return CLI_OK;
    if (*spec)
        step_check_profile(&step->record, spec);
    else if (past->run &&
             ta_runs_recording(past->folder, past->run, step->recording))
        spec = step->recording;
    else
        return cli_failf("the step had no profile, and left no recording; "
                         "--profile can give it one");
    if (past->journal.count && !*step->record.request.profile &&
        strchr(spec, '/'))
        step->title = past->journal.entry->executable;
    problem->profile = spec;
    return CLI_OK;
}

static int state_problem(struct report_step *step, struct problem_args *problem,
                         struct mapping_args *mapping)
{
    const struct ta_request *request = &step->record.request;
    const struct ta_answer *answer = &step->record.answer;
    struct ta_error err;

    if (!*request->nodes || !request->counts.count)
        return cli_failf("the step's record has no nodes: %s",
                         step->record.verdict.reason);
    if (!answer->cause && !ta_verdict_is_block(answer))
        step->order = answer->node_of;
    tell(step);
    ta_counts_write(request->counts.at, request->counts.count, &step->counts);
    if (ta_buffer_check(&step->counts, &err) ||
        ta_buffer_check(&step->story, &err))
        return cli_fail(&err);
    problem->nodes = request->nodes;
    problem->tasks_per_node = step->counts.data;
    if (!problem->machine) {
        problem->machine = *answer->machine ? answer->machine : "slurm";
        fill(&problem->machine_options.topology, answer->topology);
        fill(&problem->machine_options.routing, answer->routing);
        fill(&problem->machine_options.assume, answer->assume);
    }
    fill(&mapping->objective, answer->objective);
    fill(&mapping->move, request->whole_nodes ? "nodes" : "ranks");
    fill(&mapping->pin, request->pin_first ? "0" : "");
    return choose_profile(step, problem);
}

int report_step_load(struct report_step *step, const char *operand,
                     struct problem_args *problem, struct mapping_args *mapping)
{
    struct step_list list;
    struct ta_error err;
    int status = step_query(operand, &list);

    if (status == CLI_OK && list.count > 1)
        status = cli_failf(
            "a report shows one step, and %.40s names %zu steps or components",
            operand, list.count);
    if (status == CLI_OK &&
        ta_steps_read(list.home, list.entries, &step->record, &err))
        status = cli_fail(&err);
    if (status == CLI_OK) {
        ta_past_find(list.home, list.entries, &step->record, &step->past);
        status = state_problem(step, problem, mapping);
    }
    step->past.tried &= step->order.count > 0;
    free(list.entries);
    return status;
}

int report_step_timings(const struct report_step *step,
                        struct ta_timings *timings)
{
    struct ta_error err;

    if (step->past.trial && ta_trial_timings(step->past.trial, timings, &err))
        return cli_fail(&err);
    return CLI_OK;
}

void report_step_clear(struct report_step *step)
{
    ta_step_record_clear(&step->record);
    ta_journal_clear(&step->past.journal);
    ta_buffer_clear(&step->story);
    ta_buffer_clear(&step->counts);
}
