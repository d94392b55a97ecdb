#include "slurm_plugin/place.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/launch/ask.h"
#include "lib/launch/trial.h"
#include "lib/launch/verdict.h"
#include "lib/protocol/self_test.h"
#include "lib/record/settings.h"
#include "slurm_plugin/bind.h"
#include "slurm_plugin/cray.h"
#include "slurm_plugin/env.h"
#include "slurm_plugin/follow.h"
#include "slurm_plugin/job.h"
#include "slurm_plugin/launch.h"
#include "slurm_plugin/layout.h"
#include "slurm_plugin/log.h"
#include "slurm_plugin/move.h"
#include "slurm_plugin/pmi.h"
#include "slurm_plugin/record.h"
#include "slurm_plugin/sequence.h"
#include "slurm_plugin/signals.h"

#define MPIRUN_REASON                                                          \
    "mpirun places its ranks itself; put 'topoaware run --' before it"

/* The work on one component. */
struct attempt {
    const struct ta_step *step;
    unsigned component;
    struct ta_job_facts job;
    char array_task[16];
    struct ta_pmi pmi;
    bool for_cray;
    struct ta_sequence sequence;
    struct ta_request request;
    struct ta_ask ask;
    struct ta_answer answer;
    bool checked; /* the answer came, and is sound */
};

static const char *partition_of(unsigned group)
{
    const char *name = "SLURM_JOB_PARTITION";
    const char *partition = getenv(ta_env_of_group(name, group).text);

    return partition ? partition : getenv(name);
}

static struct ta_request start_request(const struct ta_step *step,
                                       unsigned number)
{
    const struct ta_component *component = &step->components[number];
    const char *const *option = component->choice.option;
    const char *array = getenv("SLURM_ARRAY_JOB_ID");

    return (struct ta_request){
        .socket = step->config->socket,
        .daemon_user = step->config->daemon_user,
        .time_limit_s = step->config->time_limit_s,
        .job = step->job,
        .step = step->id,
        .component = number,
        .array_job = array ? strtoul(array, NULL, 10) : 0,
        .array_task = getenv("SLURM_ARRAY_TASK_ID"),
        .partition = partition_of(component->group),
        .argv = component->command,
        .folder = component->folder,
        .coupled = step->count > 1,
        .trial = ta_trial_role() != TA_ROLE_NONE,
        .profile = option[TA_OPTION_PROFILE],
        .algorithm = option[TA_OPTION_ALGORITHM],
        .objective = option[TA_OPTION_OBJECTIVE],
        .effort = option[TA_OPTION_EFFORT],
        .advisory = step->config->advisory && !getenv(TA_SELF_TEST_VARIABLE),
    };
}

static int add_options(struct attempt *attempt, struct ta_error *err)
{
    const struct ta_step *step = attempt->step;
    const char *const *option =
        step->components[attempt->component].choice.option;
    const char *pin = option[TA_OPTION_PIN];
    const char *limit = option[TA_OPTION_TIME_LIMIT];
    const char *learn = option[TA_OPTION_LEARN];
    struct ta_request *request = &attempt->request;

    request->single_ranks =
        option[TA_OPTION_MOVE] && strcmp(option[TA_OPTION_MOVE], "ranks") == 0;
    request->pin_first = !pin || strcmp(pin, "first") == 0;
    if (!request->pin_first && strcmp(pin, "none") != 0)
        return TA_FAIL(err, TA_EINPUT,
                       "--topoaware-pin takes first or none, not '%s'", pin);
    if (learn && strcmp(learn, "on") != 0 && strcmp(learn, "off") != 0)
        return TA_FAIL(err, TA_EINPUT,
                       "--topoaware-learn takes on or off, not '%s'", learn);
    request->learn = step->config->learn && (!learn || !strcmp(learn, "on")) &&
                     !option[TA_OPTION_RECORD] && !ta_recording_is_on() &&
                     !getenv(TA_SELF_TEST_VARIABLE);
    if (limit && ta_time_limit_parse(limit, &request->time_limit_s, err))
        return -1;
    attempt->ask.limit_s = request->time_limit_s;
    return ta_move_check(&step->components[attempt->component], err);
}

static int excuse(struct attempt *attempt, const struct ta_error *why)
{
    return ta_ask_excuse(&attempt->ask, &attempt->request, why->message,
                         &attempt->answer);
}

static int add_job(struct attempt *attempt, struct ta_error *err)
{
    const struct ta_step *step = attempt->step;
    struct ta_request *request = &attempt->request;
    struct ta_job_facts *job = &attempt->job;
    double left_s = request->time_limit_s - step->waited_s;
    double deadline_s = ta_clock_now_s() + left_s;

    if (left_s <= 0)
        return TA_FAIL(err, TA_ETIMEOUT, "the time limit is used up");
    if (ta_job_describe(step, attempt->component, left_s, job, err))
        return -1;
    request->time_limit_s = 1e-3 * (ta_clock_left_ms(deadline_s) + 1);
    request->job_start_s = job->start_s;
    request->job_end_s = job->end_s;
    /* The variables may be those of the job that submitted this one. */
    request->array_job = job->array_job;
    snprintf(attempt->array_task, sizeof(attempt->array_task), "%u",
             job->array_task);
    request->array_task = job->array_job ? attempt->array_task : NULL;
    return 0;
}

/* The child's answer. If there is none in time, a second child has the job
 * remember that, or brings the order that the job already has. */
static int get_answer(struct attempt *attempt, struct ta_error *why_not)
{
    const struct ta_component *component =
        &attempt->step->components[attempt->component];
    struct ta_request *request = &attempt->request;
    bool can_protect = attempt->for_cray || ta_launch_watch();
    bool described = !add_job(attempt, why_not);

    request->keep = component->job && request->counts.count > 1;
    request->whole_nodes_why =
        ta_move_limit(component, request, attempt->job.gpus, can_protect);
    request->whole_nodes = request->whole_nodes_why != NULL;
    if (described) {
        int stop = ta_signals_watch();
        int status =
            ta_ask(&attempt->ask, request, stop, &attempt->answer, why_not);

        if (stop >= 0)
            close(stop);
        if (!status)
            return 0;
    }
    return excuse(attempt, why_not);
}

static int add_layout(struct attempt *attempt, struct ta_error *err)
{
    const struct ta_step *step = attempt->step;
    const slurm_step_layout_t *layout = step->layouts[attempt->component];
    struct ta_request *request = &attempt->request;

    if (step->obstacle.code) {
        *err = step->obstacle;
        return -1;
    }
    if (ta_sequence_read(&attempt->sequence, layout, err))
        return -1;
    request->nodes = attempt->sequence.names.data;
    request->counts =
        (struct ta_numbers){attempt->sequence.counts, layout->node_cnt};
    if (getenv(TA_SELF_TEST_VARIABLE))
        fprintf(stderr, TA_SELF_TEST_NODES "%s\n", request->nodes);
    attempt->pmi =
        ta_pmi_of_step(step->layouts, step->count, step->config->long_pmix_map);
    request->pmi = attempt->pmi.type;
    request->pmi_renumbers = attempt->pmi.budget.renumbers;
    attempt->for_cray = ta_cray_applies(step->config->cray_mpich, request->pmi);
    if (!attempt->for_cray) {
        request->pmi_bytes = ta_pmi_budget(&attempt->pmi, attempt->component);
        return 0;
    }
    request->cray_only = step->config->cray_mpich == TA_CRAY_AUTO;
    if (step->count > 1)
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "a heterogeneous step is not reordered for Cray MPICH");
    return ta_cray_check(err);
}

static int reorder(struct attempt *attempt, struct ta_error *why_not)
{
    struct ta_request *request = &attempt->request;
    struct ta_answer *answer = &attempt->answer;

    if (add_layout(attempt, why_not) || add_options(attempt, why_not)) {
        excuse(attempt, why_not);
        return -1;
    }
    attempt->checked = !get_answer(attempt, why_not);
    if (!attempt->checked || ta_verdict_judge(answer, why_not) ||
        ta_trial_allows(why_not))
        return -1;
    if (attempt->for_cray)
        return ta_cray_send(request, answer->node_of.at, why_not);

    uint32_t *positions = ta_sequence_positions(
        &attempt->sequence, answer->node_of.at, answer->node_of.count, why_not);
    bool done = positions && !ta_pmi_apply(&attempt->pmi, attempt->component,
                                           positions, why_not);

    free(positions);
    if (done && ta_move_parts_a_node(request->counts, answer->node_of.at))
        ta_launch_protect();
    return done ? 0 : -1;
}

/* The order inside the nodes holds only for the layout that mapd gave. */
static void order_cores(const struct attempt *attempt, bool applied)
{
    const struct ta_step *step = attempt->step;

    if (attempt->checked && !attempt->answer.cause && step->config->bind &&
        step->count == 1 && !attempt->for_cray &&
        (applied || ta_verdict_is_block(&attempt->answer)))
        ta_bind_send(&attempt->request, &attempt->answer, &attempt->sequence,
                     step->components[0].choice.distribution);
}

static void say(const struct ta_step *step, unsigned component,
                const char *line)
{
    if (step->count > 1)
        ta_log("component %u: %s", component, line);
    else
        ta_log("%s", line);
}

/* The step's tasks are mpirun's daemons, so its layout says nothing of ranks.
 */
static void leave_to_mpirun(struct attempt *attempt)
{
    const struct ta_verdict verdict = {
        .line = "keeping mpirun's order: " MPIRUN_REASON,
        .reason = MPIRUN_REASON};

    ta_log_past_mpirun();
    say(attempt->step, attempt->component, verdict.line);
    excuse(attempt, &(struct ta_error){TA_OK, MPIRUN_REASON});
    ta_ask_finish(&attempt->ask, &verdict);
    ta_answer_clear(&attempt->answer);
}

void ta_place(struct ta_step *step, unsigned component)
{
    struct attempt attempt = {.step = step,
                              .component = component,
                              .request = start_request(step, component)};
    struct ta_buffer line = {0};
    struct ta_error why_not = {0};
    double start_s = ta_clock_now_s();

    if (ta_move_is_for_mpirun(attempt.request.argv)) {
        leave_to_mpirun(&attempt);
        return;
    }
    if (!step->obstacle.code && !ta_layout_is_block(step->layouts[component])) {
        say(step, component,
            "keeping Slurm's order: the step has another distribution");
        return;
    }

    struct ta_verdict verdict = {.applied = !reorder(&attempt, &why_not)};
    double seconds = ta_clock_now_s() - start_s;

    verdict.reason = verdict.applied ? NULL : why_not.message;
    ta_verdict_line(&attempt.request, &attempt.answer, verdict.reason, seconds,
                    &line);
    if (verdict.applied && attempt.for_cray)
        ta_buffer_puts(&line, "; through MPICH_RANK_REORDER_FILE");
    verdict.line = ta_buffer_check(&line, NULL) ? "out of memory" : line.data;
    if (!ta_trial_is_timed())
        say(step, component, verdict.line);
    order_cores(&attempt, verdict.applied);
    if (attempt.checked && !attempt.for_cray)
        ta_follow_send(&attempt.answer);
    ta_record_watch(attempt.answer.watch, verdict.applied);
    ta_ask_finish(&attempt.ask, &verdict);
    ta_trial_report(&attempt.request, &attempt.answer, &verdict);
    step->waited_s += seconds;

    ta_buffer_clear(&line);
    ta_answer_clear(&attempt.answer);
    ta_sequence_clear(&attempt.sequence);
}
