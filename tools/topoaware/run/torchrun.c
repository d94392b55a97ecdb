#include "tools/topoaware/run/torchrun.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/application/torchrun.h"
#include "lib/base/alloc.h"
#include "lib/base/span.h"
#include "lib/launch/follow.h"
#include "tools/common/cli.h"
#include "tools/topoaware/run/run.h"

#define MOST_ADDED_WORDS 8
#define SCRIPT_BYTES 512
/* Slurm numbers a batch script and salloc's shell from here on. */
#define SPECIAL_STEPS 0xfffffff0

bool torchrun_is_started(char *const *argv)
{
    struct ta_torchrun torchrun;
    char folder[PATH_MAX];

    if (!ta_torchrun_parse(&torchrun, argv, NULL))
        return false;
    for (; argv < torchrun.launcher; argv++)
        if (!strcmp(*argv, "srun") || launcher_find(*argv, folder))
            return false;
    return true;
}

static uint64_t number_in(const char *variable, uint64_t otherwise)
{
    const char *text = getenv(variable);
    uint64_t value;

    return text && ta_span_u64(ta_span_of(text), &value) ? value : otherwise;
}

/* A copy of argv with room for more words, and those of `added` at `at`. */
static char **insert(char *const *argv, size_t at, char *const *added,
                     struct ta_error *err)
{
    size_t count = 0;

    while (argv[count])
        count++;
    char **words = ta_alloc(count + MOST_ADDED_WORDS + 1, sizeof(*words), err);
    char **next = words;

    for (size_t i = 0; words && i <= count; i++) {
        while (i == at && *added)
            *next++ = *added++;
        *next++ = argv[i];
    }
    return words;
}

static int become(char *const *argv)
{
    struct ta_error err;

    execvp(argv[0], argv);
    ta_error_system(&err, "cannot run %s", argv[0]);
    cli_fail(&err);
    return RUN_CANNOT_START;
}

/* The last value of an option counts, so this takes that one's place. */
static int become_with(char *const *argv, const struct ta_torchrun *torchrun,
                       const struct ta_torchrun_value *old, char *option)
{
    char *const *before = old->word ? old->word : torchrun->launcher;
    struct ta_error err;
    char **words =
        insert(argv, (size_t)(before - argv) + 1, (char *[]){option, 0}, &err);
    int status = words ? become(words) : cli_fail(&err);

    free(words);
    return status;
}

/* The same in every task, so that all follow or none does. */
static const char *obstacle_of(const struct ta_torchrun *torchrun)
{
    uint64_t tasks = number_in("SLURM_STEP_NUM_TASKS", 0);

    if (getenv("SLURM_HET_SIZE"))
        return "the job is heterogeneous";
    if (ta_torchrun_nodes(torchrun) != tasks)
        return "its --nnodes is not the step's count of tasks";
    return ta_torchrun_rendezvous(torchrun) == TA_RENDEZVOUS_OTHER
               ? "its rendezvous is neither static nor c10d"
               : NULL;
}

/* The option's spelling with _ is the one that all releases take, and those
 * before 2.0 know no local address. */
static int run_in_task(const struct run_options *options, char *const *argv,
                       const struct ta_torchrun *torchrun)
{
    unsigned task = (unsigned)number_in("SLURM_PROCID", 0);
    const char *obstacle = obstacle_of(torchrun);
    char text[64];

    if (!task && !options->quiet && obstacle)
        cli_note("keeping torchrun's order: %s", obstacle);
    else if (!task && !options->quiet && options->profile)
        cli_note("torchrun takes srun's order; give srun the profile, or put "
                 "'topoaware run' in its place");
    if (obstacle)
        return become(argv);
    if (ta_torchrun_rendezvous(torchrun) == TA_RENDEZVOUS_STATIC) {
        snprintf(text, sizeof(text), "--node_rank=%u", task);
        return become_with(argv, torchrun, &torchrun->node_rank, text);
    }
    if (!task)
        return become(argv);
    snprintf(text, sizeof(text), "--local_addr=" TA_ADDRESS_FORMAT, task);
    if (torchrun->local_addr.word)
        return become_with(argv, torchrun, &torchrun->local_addr, text);
    setenv(TA_ADDRESS_VARIABLE, strchr(text, '=') + 1, 1);
    return become(argv);
}

static int start_tasks(const struct run_options *options, char *const *argv,
                       uint64_t count)
{
    char self[PATH_MAX];
    char nodes[32];
    char tasks[32];
    struct ta_error err;

    snprintf(nodes, sizeof(nodes), "--nodes=%" PRIu64, count);
    snprintf(tasks, sizeof(tasks), "--ntasks=%" PRIu64, count);
    char **words =
        insert(argv, 0,
               (char *[]){"srun", nodes, tasks, "--ntasks-per-node=1",
                          realpath("/proc/self/exe", self) ? self : "topoaware",
                          "run", "--", NULL},
               &err);
    int status = words ? run_launch(options, words) : cli_fail(&err);

    free(words);
    return status;
}

int torchrun_launch(const struct run_options *options, char *const *argv)
{
    struct ta_torchrun torchrun;

    ta_torchrun_parse(&torchrun, argv, NULL);
    uint64_t nodes = ta_torchrun_nodes(&torchrun);

    if (number_in("SLURM_STEP_ID", SPECIAL_STEPS) < SPECIAL_STEPS)
        return run_in_task(options, argv, &torchrun);
    if (nodes > 1 && nodes <= number_in("SLURM_JOB_NUM_NODES", 0))
        return start_tasks(options, argv, nodes);
    if (!options->quiet)
        cli_note("keeping torchrun's order: %s",
                 nodes == 1
                     ? "it has one node"
                     : "its --nnodes is no count of a Slurm job's nodes");
    return become(argv);
}

/* It is bash, as dash would drop the functions that the user exports. Like
 * srun, it also looks for the program in the working folder. */
static void write_script(const char *rank, uint32_t follow, uint32_t each,
                         char script[SCRIPT_BYTES])
{
    int size = 0;

    if (follow & TA_FOLLOW_NODE_ID)
        size += snprintf(script, SCRIPT_BYTES, "export %s=$((%s / %u)); ",
                         TA_NODE_ID_VARIABLE, rank, each);
    if (follow & TA_FOLLOW_ADDRESS)
        size += snprintf(script + size, SCRIPT_BYTES - size,
                         "((%s == 0)) || export %s=$(printf '%s' $%s); ", rank,
                         TA_ADDRESS_VARIABLE, TA_ADDRESS_FORMAT, rank);
    snprintf(script + size, SCRIPT_BYTES - size,
             "type -P \"$1\" >/dev/null || set -- ./\"$@\"; exec \"$@\"");
}

int torchrun_follow(struct command *command, const struct launcher *launcher,
                    struct ta_answer *answer, uint32_t each, void **storage,
                    struct ta_error *err)
{
    struct ta_strings *program = &command->parts[0].program;
    struct {
        char script[SCRIPT_BYTES];
        const char *words[];
    } * shell;

    /* Under mpirun, Slurm's variables are those of its daemons. */
    if (launcher != &launcher_srun)
        answer->follow &= ~TA_FOLLOW_NODE_ID;
    if (!answer->follow)
        return 0;
    if (command_value(command, "multi-prog bcast", "SLURM_BCAST"))
        return TA_FAIL(
            err, TA_EUNSUPPORTED,
            "with --multi-prog or --bcast, only the plugin can order "
            "a training job");
    *storage = shell = ta_alloc(
        1, sizeof(*shell) + (program->count + 5UL) * sizeof(char *), err);
    if (!shell)
        return -1;
    const char *before[] = {"/bin/bash", "-c", shell->script, "topoaware"};

    write_script(launcher->rank_variable, answer->follow, each, shell->script);
    memcpy(shell->words, before, sizeof(before));
    memcpy(shell->words + TA_COUNT(before), program->at,
           program->count * sizeof(char *));
    *program =
        (struct ta_strings){shell->words, program->count + TA_COUNT(before)};
    return 0;
}
