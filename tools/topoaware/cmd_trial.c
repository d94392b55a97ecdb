/* topoaware trial: time a program in block order and in the new one. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/history/trials.h"
#include "lib/launch/verdict.h"
#include "lib/profile/store.h"
#include "lib/record/settings.h"
#include "lib/text/units.h"
#include "tools/topoaware/commands.h"
#include "tools/topoaware/run/run.h"
#include "tools/topoaware/trial_run.h"

#define NO_BETTER "no better order"

struct trial {
    char **argv;
    unsigned rounds;
    bool json;
    bool through_run;
    struct trial_runner runner;
    struct ta_step_record last; /* of the runs that were to be reordered */
    bool no_better;
    bool recorded_again;
    uint32_t times_ms[2 * TA_TRIAL_MAX_ROUNDS];
    struct ta_journal_entry entry;
    struct ta_timings timings;
};

static int launch(void *context)
{
    const struct trial *trial = context;

    if (trial->through_run)
        return run_launch(&(struct run_options){0}, trial->argv);
    execvp(trial->argv[0], trial->argv);
    return cli_failf("cannot run %s", trial->argv[0]);
}

/* Alone, each srun would wait for nodes of its own. */
static bool lacks_allocation(char **argv)
{
    if (getenv("SLURM_JOB_ID") || getenv("SLURM_JOBID"))
        return false;
    if (strcmp(basename(argv[0]), "srun") != 0)
        return run_is_needed(argv);
    while (*argv && strncmp(*argv, "--jobid", strlen("--jobid")) != 0)
        argv++;
    return !*argv;
}

static bool lacks_profile(const struct ta_step_record *record)
{
    return !*record->request.profile && !*record->answer.profile &&
           (!record->answer.cause || record->answer.cause == TA_CAUSE_PROFILE);
}

static int check_applied(struct trial *trial, struct ta_error *err)
{
    const struct ta_step_record *record = &trial->last;
    const struct ta_answer *answer = &record->answer;

    if (record->verdict.applied)
        return 0;
    trial->no_better =
        !trial->entry.times_ms.count &&
        (answer->cause ? answer->cause == TA_CAUSE_PMI
                       : !answer->advisory && ta_verdict_judge(answer, NULL));
    return TA_FAIL(err, TA_OK, "%s: %s",
                   trial->no_better ? "there is " NO_BETTER
                                    : "the order was not applied",
                   record->verdict.reason);
}

static int check_alike(const struct ta_step_record *record,
                       const struct ta_step_record *earlier,
                       struct ta_error *err)
{
    if (record->request.job != earlier->request.job)
        return TA_FAIL(err, TA_OK,
                       "the runs were in different jobs; start the trial in "
                       "salloc or a batch script");
    if (strcmp(record->request.nodes, earlier->request.nodes) != 0)
        return TA_FAIL(err, TA_OK,
                       "one run had the nodes %.100s and another %.100s; name "
                       "the nodes in the command",
                       earlier->request.nodes, record->request.nodes);
    if (record->verdict.applied &&
        ta_trial_placement(record) != ta_trial_placement(earlier))
        return TA_FAIL(err, TA_OK,
                       "the new order changed between runs, as the profile did "
                       "or the time limit cut a search short");
    return 0;
}

/* The untimed run may have shown that the profile is stale. Then the next one
 * records the program, and is not timed either. */
static bool has_recorded_again(struct trial *trial)
{
    const struct ta_answer *answer = &trial->last.answer;

    if (trial->entry.times_ms.count || trial->recorded_again ||
        ta_watched_in(answer->watch).watch != TA_WATCH_RECORD ||
        trial->last.verdict.applied)
        return false;
    cli_note("that run recorded the program anew, so there is one more");
    trial->recorded_again = true;
    return true;
}

static int time_run(struct trial *trial, struct ta_error *err)
{
    unsigned run = trial->entry.times_ms.count;
    bool reorders = ta_trial_reorders(run);
    struct ta_step_record record;
    double seconds;

    if (trial_runner_run(&trial->runner,
                         reorders ? TA_ROLE_REORDERED : TA_ROLE_BLOCK, &record,
                         &seconds, err))
        return -1;
    int status = run ? check_alike(&record, &trial->last, err) : 0;

    if (reorders) {
        ta_step_record_clear(&trial->last);
        trial->last = record;
    } else {
        ta_step_record_clear(&record);
    }
    if (has_recorded_again(trial))
        return 0;
    if (status || check_applied(trial, err))
        return -1;
    trial->times_ms[trial->entry.times_ms.count++] =
        (uint32_t)fmin(round(1000 * seconds), UINT32_MAX);
    cli_note("round %u of %u, %s: %s", run / 2 + 1, trial->rounds,
             reorders ? TA_TRIAL_ORDER : "block",
             ta_units_seconds(seconds).text);
    return 0;
}

/* The first run fills the caches, and records the program if need be. */
static int run_all(struct trial *trial, struct ta_error *err)
{
    double seconds;

    trial->entry.time_s = (double)time(NULL);
    trial->entry.times_ms.at = trial->times_ms;
    if (trial_runner_run(&trial->runner, TA_ROLE_UNTIMED, &trial->last,
                         &seconds, err) ||
        (!lacks_profile(&trial->last) && check_applied(trial, err)))
        return -1;
    cli_note("that run was not timed; the other %u will take about %s",
             2 * trial->rounds,
             ta_units_seconds(2 * trial->rounds * seconds).text);
    while (trial->entry.times_ms.count < 2 * trial->rounds)
        if (time_run(trial, err))
            return -1;
    return 0;
}

static int conclude(struct trial *trial, struct ta_error *err)
{
    const struct ta_request *request = &trial->last.request;
    struct ta_journal_entry *entry = &trial->entry;

    entry->elapsed_s = (double)time(NULL) - entry->time_s;
    entry->job = request->job;
    entry->step = request->step;
    entry->ranks = (uint32_t)ta_request_ranks(request);
    entry->nodes = request->counts.count;
    entry->profile = trial->last.answer.profile;
    entry->algorithm = request->algorithm;
    entry->placement = ta_trial_placement(&trial->last);
    if (ta_trial_timings(entry, &trial->timings, err))
        return -1;
    ta_trial_conclude(&trial->timings, entry);
    return 0;
}

static int keep(const struct trial *trial, struct ta_error *err)
{
    struct ta_strings words = trial->last.request.argv;
    char **argv = ta_alloc(words.count + 1UL, sizeof(*argv), err);
    struct ta_command command;
    char home[PATH_MAX];
    char folder[PATH_MAX];

    if (!argv)
        return -1;
    for (uint32_t i = 0; i < words.count; i++)
        argv[i] = (char *)words.at[i];
    ta_command_resolve(&command, argv, trial->last.request.folder);
    free(argv);
    if (ta_store_home(home, err) ||
        ta_journal_create(home, &command.application, folder, err))
        return -1;
    struct ta_journal_entry entry = trial->entry;
    int lock = ta_journal_lock(folder, err);

    if (lock < 0)
        return -1;
    entry.executable = command.application.executable;
    entry.path = command.application.path;
    int status = ta_journal_add(folder, &entry, err);

    close(lock);
    return status;
}

static int print_json(const struct trial *trial)
{
    const struct ta_journal_entry *entry = &trial->entry;
    const struct ta_timed *timed =
        trial->no_better ? NULL : &trial->timings.placements[1];
    struct ta_json json = {0};

    if (timed)
        ta_timings_json(&trial->timings, &json);
    else
        ta_json_open_object(&json, NULL);
    ta_json_put_string(&json, "verdict",
                       timed ? ta_outcome_name(timed->outcome) : NO_BETTER);
    ta_json_put_string(&json, "reason",
                       timed ? NULL : trial->last.verdict.reason);
    ta_json_put_double(&json, "ratio", timed ? entry->ratio : NAN);
    ta_json_put_double(&json, "ratio_low", timed ? entry->ratio_low : NAN);
    ta_json_put_double(&json, "ratio_high", timed ? entry->ratio_high : NAN);
    ta_json_put_double(&json, "p_value", timed ? timed->p_value : NAN);
    ta_json_put_u64(&json, "rounds", entry->rounds);
    ta_json_put_u64(&json, "job", trial->last.request.job);
    ta_json_put_u64(&json, "step", trial->last.request.step);
    return cli_output_json(&json);
}

static int print_text(const struct trial *trial)
{
    static const char *const remarks[] = {
        [TA_NO_TRIAL] = "The rounds are too few to tell that from noise",
        [TA_TRIAL_NOISE] = "That is within noise",
        [TA_TRIAL_GAIN] = "That is faster, by more than noise",
        [TA_TRIAL_LOSS] = "That is slower, by more than noise"};
    const struct ta_journal_entry *entry = &trial->entry;
    struct ta_buffer out = {0};

    if (trial->no_better) {
        ta_buffer_printf(&out, "There is " NO_BETTER " to try: %s\n",
                         trial->last.verdict.reason);
        return cli_output(&out, NULL);
    }
    ta_timings_table(&trial->timings, &out);
    ta_buffer_printf(&out,
                     "Reordered, the program took %.2f of the time, and %.2f "
                     "to %.2f in single rounds.\n%s.\n",
                     entry->ratio, entry->ratio_low, entry->ratio_high,
                     remarks[entry->verdict]);
    return cli_output(&out, NULL);
}

static int run(struct trial *trial)
{
    struct ta_error err;

    cli_note("warning: a trial runs the program %u times, so it must be safe "
             "to repeat",
             2 * trial->rounds + 1);
    if (ta_stats_least_p(trial->rounds, trial->rounds) >= TA_TRIAL_LEVEL)
        cli_note(
            "warning: %u rounds are too few to tell any difference from noise",
            trial->rounds);
    if ((trial_runner_init(&trial->runner, &err) || run_all(trial, &err) ||
         conclude(trial, &err)) &&
        !trial->no_better) {
        cli_note("no result: %s", err.message);
        return trial->runner.stopped_by ? 128 + trial->runner.stopped_by
                                        : CLI_FAILED;
    }
    int status = trial->json ? print_json(trial) : print_text(trial);

    if (!trial->entry.verdict)
        return status;
    fflush(stdout);
    if (keep(trial, &err))
        return cli_failf("the verdict was not kept: %s", err.message);
    if (trial->entry.verdict == TA_TRIAL_LOSS)
        cli_note("this order is now off, until a new recording or trial");
    cli_note("to see it: topoaware report --step %u.%u -o report.html",
             trial->entry.job, trial->entry.step);
    return status;
}

int cmd_trial(int argc, char **argv)
{
    struct trial trial = {.argv = argv,
                          .rounds = TA_TRIAL_ROUNDS,
                          .runner = {.launch = launch, .context = &trial}};
    const struct ta_option options[] = {
        {"rounds", "N", "timed runs in each order (default: 6)",
         .count = &trial.rounds, .min = 1, .max = TA_TRIAL_MAX_ROUNDS},
        CLI_JSON_OPTION(&trial.json),
        {0}};
    const struct ta_usage usage = {
        .program = "topoaware trial",
        .operands = "-- LAUNCHER ARG...",
        .summary = "Time a program in block order and reordered, by running it "
                   "several times.",
        .options = options,
        .min_operands = 1,
        .max_operands = TA_ANY_OPERANDS,
        .runs_command = true,
        .notes = "Example: salloc -N 8 topoaware trial -- srun -n 32 lmp -in "
                 "in.lj\n"};

    cli_parse(&usage, argc, argv);
    if (!strcmp(basename(argv[0]), "sbatch") ||
        !strcmp(basename(argv[0]), "salloc") || lacks_allocation(argv))
        return cli_failf("all runs must share one allocation: put this command "
                         "in a batch script, or run salloc -N NODES topoaware "
                         "trial -- srun ...");
    trial.through_run = run_is_needed(argv);
    int status = run(&trial);

    trial_runner_clear(&trial.runner);
    ta_step_record_clear(&trial.last);
    ta_timings_clear(&trial.timings);
    return status;
}
