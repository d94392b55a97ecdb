#include "tools/topoaware/run/run.h"

#include <string.h>

#include "lib/base/clock.h"
#include "lib/launch/ask.h"
#include "lib/launch/verdict.h"
#include "lib/mpi/protect.h"
#include "tools/common/cli.h"

struct run {
    struct run_options options;
    char *const *argv;
    struct run_result *result;
    double limit_s;
    const struct launcher *launcher;
    char folder[PATH_MAX]; /* the launcher's */
    struct launcher_facts facts;
    struct ta_ask ask;
    bool consulted;    /* the layout is one that an order can replace */
    uint32_t *slot_of; /* of the order to hand over, if any */
    bool protects;
};

static int read_options(const struct run_options *options, double *limit_s,
                        struct ta_error *err)
{
    if (options->pin && !command_among(options->pin, "first none"))
        return TA_FAIL(err, TA_EINPUT, "--pin takes first or none, not '%s'",
                       options->pin);
    if (options->move && !command_among(options->move, "ranks nodes"))
        return TA_FAIL(err, TA_EINPUT, "--move takes ranks or nodes, not '%s'",
                       options->move);
    *limit_s = TA_DEFAULT_TIME_LIMIT_S;
    return options->time_limit
               ? ta_time_limit_parse(options->time_limit, limit_s, err)
               : 0;
}

int run_check_options(const struct run_options *options, struct ta_error *err)
{
    double limit_s;

    return read_options(options, &limit_s, err);
}

static void inherit(const char **option, const char *variable)
{
    if (!*option)
        *option = job_option(variable);
}

static void inherit_options(struct run_options *options)
{
    inherit(&options->profile, "TOPOAWARE_PROFILE");
    inherit(&options->algorithm, "TOPOAWARE_ALGORITHM");
    inherit(&options->objective, "TOPOAWARE_OBJECTIVE");
    inherit(&options->effort, "TOPOAWARE_EFFORT");
    inherit(&options->pin, "TOPOAWARE_PIN");
    inherit(&options->move, "TOPOAWARE_MOVE");
    inherit(&options->time_limit, "TOPOAWARE_TIME_LIMIT");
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

/* The launch in run->slot_of's order, or with none as the user gave it. */
static void compose(const struct run *run, const char *const *stand_in,
                    struct launch *launch)
{
    const struct run_result *result = run->result;
    const struct launcher *launcher = run->launcher;
    struct ta_environment tasks = launch_tasks(launch);

    launch_init(launch);
    /* The plugin may yet order an srun that is left alone here. */
    if (launcher != &launcher_srun || run->consulted || stand_in)
        relieve_plugin(launch);
    launch_insert(launch, NULL, run->argv[0]);
    if (stand_in) {
        launch_unset(launch, "TOPOAWARE_RECORD SLURM_TOPOAWARE_");
        launch_unset(launch, launcher->effect_variables);
    }
    if (run->slot_of) {
        launch_unset(launch, launcher->layout_variables);
        launcher->order(&result->command, &run->facts, &result->layout,
                        run->slot_of, launch);
        command_write(&result->command, result->layout.part_counts, stand_in,
                      launch);
        if (run->protects)
            ta_protect_apply(&tasks, &launch->failure);
    } else if (stand_in) {
        command_write(&result->command, NULL, stand_in, launch);
    } else {
        for (char *const *word = run->argv + 1; *word; word++)
            launch_insert(launch, NULL, *word);
    }
}

static int rehearse(const struct run *run, double deadline_s,
                    struct layout *layout, struct ta_error *err)
{
    const struct launcher *launcher = run->launcher;
    const char *stand_in[] = {
        SLOT_PATH, launcher->rank_variable, launcher->size_variable,
        launcher->binds_by_threads && !run->slot_of ? "threads" : "-", NULL};
    struct launch launch;

    compose(run, stand_in, &launch);
    launcher_forward(&launch);

    int status =
        layout_rehearse(layout, &launch, run->result->command.part_count,
                        run->result->job.nodes, deadline_s, err);

    launch_clear(&launch);
    return status;
}

static int read_command(struct run *run, double deadline_s,
                        struct ta_error *err)
{
    struct command *command = &run->result->command;
    struct ta_request *request = &run->result->request;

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
        if (request->coupled && command_among(option->name, "H host"))
            return TA_FAIL(err, TA_EINPUT,
                           "a host for each program places the ranks already");
    }
    run->facts.gpus = TA_GPUS_SHARED;
    return run->launcher->inspect(command, run->folder, deadline_s, &run->facts,
                                  err);
}

/* Fails if the launch is to be left alone. */
static int learn_layout(struct run *run, struct ta_error *err)
{
    struct run_result *result = run->result;
    struct layout *layout = &result->layout;

    if (job_find(&result->job, err) ||
        read_options(&run->options, &run->limit_s, err))
        return -1;

    double deadline_s = ta_clock_now_s() + run->limit_s;

    if (read_command(run, deadline_s, err))
        return -1;
    if (rehearse(run, deadline_s, layout, err)) {
        ta_error_prefix(err, "in a rehearsal");
        return -1;
    }
    if (!layout_is_block(layout))
        return TA_FAIL(err, TA_EINPUT,
                       "its options or settings ask for another order than "
                       "block");
    if (run->facts.picks_nodes &&
        layout->nodes < ta_hostlist_count(result->job.nodes))
        return TA_FAIL(err, TA_EINPUT,
                       "it takes whichever of the job's nodes are idle; name "
                       "them with --nodelist");
    if (ta_hostlist_compress(layout->hosts, layout->nodes, &result->nodes, err))
        return -1;
    result->request.nodes = result->nodes.data;
    result->request.counts = (struct ta_numbers){layout->counts, layout->nodes};
    return 0;
}

static const char *whole_nodes_why(const struct run *run)
{
    const struct launcher_facts *facts = &run->facts;
    const struct run_result *result = run->result;
    const char *move = run->options.move;

    if (move && strcmp(move, "nodes") == 0)
        return "--move=nodes was given";
    /* With one rank on each node, the two are the same. */
    if (result->layout.ranks == result->layout.nodes)
        return NULL;
    if (facts->whole_nodes_why || move)
        return facts->whole_nodes_why;
    return ta_move_risk(result->job.has_gpus ? facts->gpus : TA_GPUS_NONE,
                        facts->binds_by_list);
}

static int get_answer(struct run *run, struct ta_error *why_not)
{
    const struct run_options *options = &run->options;
    struct run_result *result = run->result;
    struct ta_request *request = &result->request;
    double deadline_s = ta_clock_now_s() + run->limit_s;
    bool described = !job_describe(&result->job, deadline_s, request, why_not);

    request->socket = options->socket;
    request->alone = true;
    request->machine = options->machine;
    request->time_limit_s = 1e-3 * (ta_clock_left_ms(deadline_s) + 1);
    request->profile = options->profile;
    request->algorithm = options->algorithm;
    request->objective = options->objective;
    request->effort = options->effort;
    request->pin_first = !options->pin || strcmp(options->pin, "first") == 0;
    request->pmi = run->facts.pmi;
    request->pmi_bytes = run->facts.pmi_bytes;
    request->keep = request->counts.count > 1;
    request->whole_nodes_why = whole_nodes_why(run);
    request->whole_nodes = request->whole_nodes_why != NULL;
    run->ask.limit_s = run->limit_s;
    if (described && !ta_ask(&run->ask, request, -1, &result->answer, why_not))
        return 0;
    return ta_ask_excuse(&run->ask, request, why_not->message, &result->answer);
}

/* Leaves slot_of set if the launcher is seen to follow it. */
static int try_order(struct run *run, const uint32_t *node_of,
                     struct ta_error *err)
{
    const struct run_result *result = run->result;
    struct layout found = {0};

    run->slot_of = layout_deal(&result->layout, node_of, err);
    run->protects =
        node_of && ta_move_parts_a_node(result->request.counts, node_of);

    bool failed = !run->slot_of ||
                  rehearse(run, ta_clock_now_s() + run->limit_s, &found, err) ||
                  layout_compare(&result->layout, run->slot_of, &found, err);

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

static void decide(struct run *run)
{
    struct run_result *result = run->result;
    struct ta_error *why_not = &result->why_not;
    bool block = run->options.block;

    run->consulted = !learn_layout(run, why_not);
    result->request.job = result->job.id;
    if (!result->job.id)
        return;
    result->request.step = job_next_step(&result->job);
    result->request.partition = getenv("SLURM_JOB_PARTITION");
    if (!run->consulted) {
        ta_ask_excuse(&run->ask, &result->request, why_not->message,
                      &result->answer);
        return;
    }
    result->ordered =
        !get_answer(run, why_not) &&
        !ta_verdict_judge(&result->answer, why_not) &&
        !try_order(run, block ? NULL : result->answer.node_of.at, why_not);
    result->applied = result->ordered && !block;
    if (result->ordered && block)
        ta_error_set(why_not, TA_OK, "this run is for comparison");
}

static void tell(struct run *run, double seconds)
{
    const struct run_result *result = run->result;
    struct ta_verdict verdict = {
        .applied = result->applied,
        .reason = result->applied ? NULL : result->why_not.message};
    struct ta_buffer line = {0};

    if (run->consulted)
        ta_verdict_line(&result->request, &result->answer, verdict.reason,
                        seconds, &line);
    else
        ta_buffer_printf(&line, "keeping %s's order: %s",
                         basename(run->argv[0]), verdict.reason);
    verdict.line = ta_buffer_check(&line, NULL) ? "out of memory" : line.data;
    if (!run->options.quiet)
        cli_note("%s", verdict.line);
    ta_ask_finish(&run->ask, &verdict);
    ta_buffer_clear(&line);
}

int run_launch(const struct run_options *options, char *const *argv,
               struct run_result *result, struct ta_error *err)
{
    struct run run = {.options = *options, .argv = argv, .result = result};
    double start_s = ta_clock_now_s();
    struct launch launch;
    sigset_t held;
    sigset_t mask;

    *result = (struct run_result){0};
    /* These are meant for the program. Those that end a job end us at once. */
    sigemptyset(&held);
    sigaddset(&held, SIGUSR1);
    sigaddset(&held, SIGUSR2);
    sigprocmask(SIG_BLOCK, &held, &mask);
    signal(SIGCHLD, SIG_DFL);

    inherit_options(&run.options);
    run.launcher = launcher_find(argv[0], run.folder);
    decide(&run);
    tell(&run, ta_clock_now_s() - start_s);

    compose(&run, NULL, &launch);
    launcher_forward(&launch);
    start_s = ta_clock_now_s();
    result->status = launch_run(&launch, &mask, &result->interrupted, err);
    result->seconds = ta_clock_now_s() - start_s;

    launch_clear(&launch);
    free(run.slot_of);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return result->status < 0 ? -1 : 0;
}

void run_result_clear(struct run_result *result)
{
    ta_answer_clear(&result->answer);
    job_clear(&result->job);
    command_clear(&result->command);
    layout_clear(&result->layout);
    ta_buffer_clear(&result->nodes);
}
