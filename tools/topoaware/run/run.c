#include "tools/topoaware/run/run.h"

#include <math.h>
#include <string.h>

#include "lib/application/container.h"
#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/launch/ask.h"
#include "lib/launch/trial.h"
#include "lib/launch/verdict.h"
#include "lib/launch/watch.h"
#include "lib/mpi/protect.h"
#include "lib/record/settings.h"
#include "tools/common/cli.h"
#include "tools/topoaware/run/job.h"
#include "tools/topoaware/run/launchers.h"
#include "tools/topoaware/run/torchrun.h"

#define MAX_HELP_BYTES (1 << 20)
#define HOST_OPTIONS "H host hosts hostlist"

struct run {
    struct run_options options;
    char *const *argv;
    double start_s;
    double deadline_s; /* for all that comes before the launch */
    const struct launcher *launcher;
    char folder[PATH_MAX]; /* the launcher's */
    struct launcher_facts facts;
    struct job job;
    struct command command;
    struct layout layout;
    struct ta_buffer nodes;
    bool consulted; /* the layout is one that an order can replace */
    struct ta_request request;
    struct ta_ask ask;
    struct ta_answer answer;
    uint32_t *slot_of; /* of the order to hand over, if any */
    void *follower;    /* holds the words that torchrun_follow() added */
    bool protects;
    bool applied;
    struct ta_error why_not;
};

/* An srun that is left alone here may yet get an order, and a line. */
static bool is_for_plugin(const struct run *run)
{
    const char *asked = getenv("SLURM_DISTRIBUTION");

    if (run->launcher != &launcher_srun || run->consulted)
        return false;
    for (char *const *word = run->argv + 1; *word; word++)
        if (ta_span_starts(ta_span_of(*word), "--distribution=topoaware") ||
            ta_span_starts(ta_span_of(*word), "-mtopoaware") ||
            (ta_span_starts(ta_span_of(*word), "topoaware") &&
             command_among(word[-1], "-m --distribution")))
            return true;
    return job_option("TOPOAWARE_DISTRIBUTION") ||
           (asked && ta_span_starts(ta_span_of(asked), "topoaware"));
}

/* Under the flag, the plugin would do this work again for the launcher's srun.
 * The flag's lower levels, as in topoaware:block, still hold. */
static void relieve_plugin(struct launch *launch)
{
    const char *asked = launch_get(launch, "SLURM_DISTRIBUTION");
    const char *levels = job_option("TOPOAWARE_DISTRIBUTION");

    if (asked && strcmp(asked, "topoaware") == 0)
        launch_set(launch, "SLURM_DISTRIBUTION", NULL);
    else if (!asked && levels && strpbrk(levels, ":,"))
        launch_set(launch, "SLURM_DISTRIBUTION", levels);
    launch_unset(launch, "SLURM_TOPOAWARE_DISTRIBUTION");
}

static void add_recorder(const struct run *run, struct launch *launch)
{
    static const char *const variables[] = {TA_RECORD_VARIABLES};
    struct ta_environment tasks = launch_tasks(launch);

    ta_watch_switch_on(&tasks, run->answer.watch);
    /* Those of `topoaware record` must reach the tasks too. */
    for (size_t i = 0; ta_recording_is_on() && i < TA_COUNT(variables); i++)
        ta_environment_get(&tasks, variables[i]);
}

/* The launch in run->slot_of's order, or with none as the user gave it. */
static void compose(const struct run *run, const char *const *stand_in,
                    struct launch *launch)
{
    const struct launcher *launcher = run->launcher;
    struct ta_environment tasks = launch_tasks(launch);

    launch_init(launch);
    if (stand_in || !is_for_plugin(run))
        relieve_plugin(launch);
    else
        run_options_hand_on(&run->options, launch);
    launch_insert(launch, NULL, run->argv[0]);
    if (stand_in) {
        launch_unset(launch,
                     "TOPOAWARE_RECORD SLURM_TOPOAWARE_ " TA_TRIAL_VARIABLE);
        launch_unset(launch, launcher->effect_variables);
        /* A launcher that refuses to forward variables must do so now. */
        ta_environment_set(&tasks, "TOPOAWARE_REHEARSAL", "1");
    } else {
        add_recorder(run, launch);
    }
    if (run->slot_of) {
        launch_unset(launch, launcher->layout_variables);
        launcher->order(&run->command, &run->facts, &run->layout, run->slot_of,
                        launch);
        command_write(&run->command, run->layout.part_counts, stand_in, launch);
        if (run->protects)
            ta_protect_apply(&tasks, &launch->failure);
    } else if (stand_in || run->consulted) {
        command_write(&run->command, NULL, stand_in, launch);
    } else {
        for (char *const *word = run->argv + 1; *word; word++)
            launch_insert(launch, NULL, *word);
    }
    launcher_forward(launch);
}

static int rehearse(const struct run *run, struct layout *layout,
                    struct ta_error *err)
{
    const struct launcher *launcher = run->launcher;
    const char *program = SLOT_PATH;
    const char *stand_in[] = {
        program, launcher->rank_variable, launcher->size_variable,
        launcher->binds_by_threads && !run->slot_of ? "threads" : "-", NULL};
    struct launch launch;

    compose(run, stand_in, &launch);

    int status = layout_rehearse(layout, &launch, run->command.part_count,
                                 run->job.nodes, run->deadline_s, err);

    launch_clear(&launch);
    return status;
}

static int read_command(struct run *run, struct ta_error *err)
{
    struct command *command = &run->command;
    struct ta_request *request = &run->request;

    if (!run->launcher)
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "it is no launcher that topoaware knows");
    if (command_parse(command, run->argv, run->launcher->options, err))
        return -1;
    request->argv = command->parts[0].program;
    request->coupled = command->part_count > 1;
    for (unsigned i = 0; i < command->option_count; i++) {
        const struct given_option *option = &command->options[i];

        if (option->role == OPTION_FOLDER && !option->part)
            request->folder = option->value;
        if (request->coupled && command_among(option->name, HOST_OPTIONS))
            return TA_FAIL(err, TA_EINPUT,
                           "a host for each program places the ranks already");
    }
    run->facts.gpus = TA_GPUS_SHARED;
    return run->launcher->inspect(command, run->folder, run->deadline_s,
                                  &run->facts, err);
}

/* Fails if the launch is to be left alone. */
static int learn_layout(struct run *run, struct ta_error *err)
{
    struct layout *layout = &run->layout;
    const char *tasks = getenv("SLURM_NTASKS");
    int wrong = run_options_check(&run->options, &run->ask.limit_s, err);

    run->deadline_s = run->start_s + run->ask.limit_s;
    if (job_find(&run->job, err) || wrong || read_command(run, err))
        return -1;
    if (ta_hostlist_count(run->job.nodes) == 1)
        return TA_FAIL(err, TA_OK, "the job has one node");
    if (rehearse(run, layout, err)) {
        ta_error_prefix(err, "in a rehearsal");
        return -1;
    }
    if (!layout_is_block(layout))
        return TA_FAIL(err, TA_EINPUT,
                       "its options or settings ask for another order than "
                       "block");
    if (command_value(&run->command, HOST_OPTIONS, "") &&
        !layout_follows(layout, run->job.nodes))
        return TA_FAIL(err, TA_EINPUT,
                       "the order of its hosts places the ranks already");
    /* The launcher would put the new processes beside the ranks of the order.
     */
    if (run->launcher != &launcher_srun &&
        !(tasks && strtoul(tasks, NULL, 10) <= layout->ranks) &&
        command_spawns(&run->command))
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "the program may spawn processes on the job's other "
                       "CPUs");
    if (run->facts.picks_nodes &&
        layout->nodes < ta_hostlist_count(run->job.nodes))
        return TA_FAIL(err, TA_EINPUT,
                       "it takes whichever of the job's nodes are idle; name "
                       "them with --nodelist");
    if (ta_hostlist_compress(layout->hosts, layout->nodes, &run->nodes, err))
        return -1;
    run->request.nodes = run->nodes.data;
    run->request.counts = (struct ta_numbers){layout->counts, layout->nodes};
    return 0;
}

static const char *whole_nodes_why(const struct run *run)
{
    const struct launcher_facts *facts = &run->facts;
    const char *move = run->options.move;

    if (move && strcmp(move, "nodes") == 0)
        return "--move=nodes was given";
    /* With one rank on each node, the two are the same. */
    if (run->layout.ranks == run->layout.nodes)
        return NULL;
    if (facts->whole_nodes_why || move)
        return facts->whole_nodes_why;
    if (ta_container_hides_variables(run->request.argv.at,
                                     run->request.argv.count))
        return "the settings that protect MPI may not reach this container";
    return ta_move_risk(run->job.has_gpus ? facts->gpus : TA_GPUS_NONE,
                        facts->binds_by_list);
}

/* A container that srun starts may lack the recorder. */
static bool learns(const struct run *run)
{
    const char *learn = run->options.learn;

    return (!learn || strcmp(learn, "on") == 0) && !ta_recording_is_on() &&
           !job_option("TOPOAWARE_RECORD") &&
           !command_value(&run->command,
                          "container container-image container-name",
                          "SRUN_CONTAINER");
}

/* The search leaves the second rehearsal twice the time of the first, or half
 * of what remains. */
static double search_limit_s(const struct run *run)
{
    double left_s = 1e-3 * (ta_clock_left_ms(run->deadline_s) + 1);
    double taken_s = ta_clock_now_s() - run->start_s;
    double limit_s = left_s - fmin(fmax(2 * taken_s, 1), left_s / 2);

    return run->options.time_limit ? limit_s
                                   : fmin(limit_s, TA_DEFAULT_TIME_LIMIT_S);
}

static int get_answer(struct run *run, struct ta_error *why_not)
{
    const struct run_options *options = &run->options;
    struct ta_request *request = &run->request;
    bool described =
        !job_describe(&run->job, run->deadline_s, request, why_not);

    request->socket = options->socket;
    request->alone = true;
    request->machine = options->machine;
    request->time_limit_s = search_limit_s(run);
    request->profile = options->profile;
    request->algorithm = options->algorithm;
    request->objective = options->objective;
    request->effort = options->effort;
    request->pin_first = !options->pin || strcmp(options->pin, "first") == 0;
    request->single_ranks = options->move && !strcmp(options->move, "ranks");
    request->pmi = run->facts.pmi;
    request->pmi_bytes = run->facts.pmi_bytes;
    request->keep = request->counts.count > 1;
    request->learn = learns(run);
    request->trial = ta_trial_role() != TA_ROLE_NONE;
    request->whole_nodes_why = whole_nodes_why(run);
    request->whole_nodes = request->whole_nodes_why != NULL;
    run->ask.limit_s = ceil(10 * request->time_limit_s) / 10;
    if (described && !ta_ask(&run->ask, request, -1, &run->answer, why_not))
        return 0;
    return ta_ask_excuse(&run->ask, request, why_not->message, &run->answer);
}

/* Leaves slot_of set if the launcher is seen to follow it. */
static int try_order(struct run *run, const uint32_t *node_of,
                     struct ta_error *err)
{
    struct layout found = {0};

    run->slot_of = layout_deal(&run->layout, node_of, err);
    run->protects =
        node_of && ta_move_parts_a_node(run->request.counts, node_of);

    bool failed = !run->slot_of || rehearse(run, &found, err) ||
                  layout_compare(&run->layout, run->slot_of, &found, err);

    if (!failed && run->protects && found.unprotected)
        failed = TA_FAIL(err, TA_EINPUT,
                         "the settings that protect MPI did not reach the "
                         "tasks; try --move=nodes");
    layout_clear(&found);
    if (!failed)
        return 0;
    ta_error_prefix(err, "in a rehearsal of the new order");
    free(run->slot_of);
    run->slot_of = NULL;
    return -1;
}

/* A trial's block order goes to the launcher in the same way as the new one, so
 * that the runs differ in nothing else. */
static bool reorder(struct run *run, struct ta_error *why_not)
{
    if (get_answer(run, why_not) ||
        torchrun_follow(&run->command, run->launcher, &run->answer,
                        run->layout.counts[0], &run->follower, why_not) ||
        ta_verdict_judge(&run->answer, why_not))
        return false;
    bool allowed = !ta_trial_allows(why_not);

    return !try_order(run, allowed ? run->answer.node_of.at : NULL, why_not) &&
           allowed;
}

static void tell(struct run *run)
{
    struct ta_verdict verdict = {.applied = run->applied,
                                 .reason = run->applied ? NULL
                                                        : run->why_not.message};
    struct ta_buffer line = {0};

    if (run->consulted)
        ta_verdict_line(&run->request, &run->answer, verdict.reason,
                        ta_clock_now_s() - run->start_s, &line);
    else
        ta_buffer_printf(&line, "keeping %s's order: %s",
                         basename(run->argv[0]), verdict.reason);
    verdict.line = ta_buffer_check(&line, NULL) ? "out of memory" : line.data;
    if (!run->options.quiet && !ta_trial_is_timed())
        cli_note("%s", verdict.line);
    ta_ask_finish(&run->ask, &verdict);
    ta_trial_report(&run->request, &run->answer, &verdict);
    ta_buffer_clear(&line);
}

static void decide(struct run *run)
{
    struct ta_request *request = &run->request;

    run->consulted = !learn_layout(run, &run->why_not);
    if (is_for_plugin(run))
        return;
    request->job = run->job.id;
    request->step = request->job ? job_next_step(&run->job) : 0;
    request->partition = getenv("SLURM_JOB_PARTITION");
    request->record_only = !run->consulted;
    if (run->consulted)
        run->applied = reorder(run, &run->why_not);
    else if (request->job)
        ta_ask_excuse(&run->ask, request, run->why_not.message, &run->answer);
    tell(run);
}

static int start(const struct run *run, const sigset_t *mask)
{
    struct ta_watch_run watch = {0};
    struct launch launch;
    struct ta_error err;

    compose(run, NULL, &launch);
    ta_watch_begin(&watch, run->answer.watch, run->applied);
    int status = launch_run(&launch, mask, &err);

    if (status < 0) {
        cli_fail(&err);
        status = RUN_CANNOT_START;
    }
    ta_watch_end(&watch, status);
    launch_clear(&launch);
    return status;
}

int run_launch(const struct run_options *options, char *const *argv)
{
    struct run run = {
        .options = *options, .argv = argv, .start_s = ta_clock_now_s()};
    sigset_t held;
    sigset_t mask;

    if (torchrun_is_started(argv))
        return torchrun_launch(options, argv);
    /* The first two are meant for the program. Those that end a job end us at
     * once, but a line that nobody reads does not. */
    sigemptyset(&held);
    sigaddset(&held, SIGUSR1);
    sigaddset(&held, SIGUSR2);
    sigaddset(&held, SIGPIPE);
    sigprocmask(SIG_BLOCK, &held, &mask);
    signal(SIGCHLD, SIG_DFL);

    run_options_inherit(&run.options);
    run.launcher = launcher_find(argv[0], run.folder);
    decide(&run);
    int status = start(&run, &mask);

    free(run.slot_of);
    free(run.follower);
    ta_answer_clear(&run.answer);
    ta_buffer_clear(&run.nodes);
    layout_clear(&run.layout);
    command_clear(&run.command);
    job_clear(&run.job);
    return status;
}

bool run_is_needed(char *const *argv)
{
    struct ta_program_result help = {0};
    char folder[PATH_MAX];
    const struct launcher *launcher = launcher_find(argv[0], folder);

    if (launcher != &launcher_srun)
        return launcher || torchrun_is_started(argv);
    bool lacks_plugin =
        !ta_program_run((const char *[]){argv[0], "--help", NULL}, NULL,
                        ta_clock_now_s() + TA_DEFAULT_TIME_LIMIT_S,
                        MAX_HELP_BYTES, &help, NULL) &&
        help.output.size && !strstr(help.output.data, "--topoaware-profile");

    ta_program_clear(&help);
    return lacks_plugin;
}
