/* Hydra: the mpiexec of MPICH and of Intel MPI. Both bind a rank by its place
 * among those of its node, so the user's binding needs no help. */
#include "tools/topoaware/run/hydra.h"

#include <string.h>

#include "lib/base/alloc.h"
#include "lib/slurm/pmi_map.h"
#include "tools/topoaware/run/launchers.h"

#define LAUNCHER_OPTIONS "launcher bootstrap"
#define LAUNCHER_VARIABLES                                                     \
    "I_MPI_HYDRA_BOOTSTRAP HYDRA_LAUNCHER HYDRA_BOOTSTRAP"
#define EXEC_OPTIONS "launcher-exec bootstrap-exec"
#define EXEC_VARIABLES                                                         \
    "I_MPI_HYDRA_BOOTSTRAP_EXEC HYDRA_LAUNCHER_EXEC HYDRA_BOOTSTRAP_EXEC"
#define MAX_HELP_BYTES 65536

static const struct option_row options[] = {
    {OPTION_COUNT, 1, "n np"},
    {OPTION_LAYOUT, 1,
     "ppn perhost grr host hosts hostlist hosts-group machines machinelist "
     "order-nodes " EXEC_OPTIONS},
    {OPTION_LAYOUT, 0, "nolocal skip-launch-node"},
    {OPTION_PLACES, 1, "f hostfile machinefile machine rankmap configfile"},
    {OPTION_PLACES, 0, "rr"},
    {OPTION_FOLDER, 1, "wdir gwdir"},
    {OPTION_EFFECT, 1,
     "outfile outfile-pattern errfile errfile-pattern output-from gtool "
     "gtoolfile s"},
    {OPTION_EFFECT, 0, "aps mps trace check_mpi profile"},
    {OPTION_KEEP, 2, "genv env"},
    {OPTION_KEEP, 1,
     "genvlist envlist genvexcl envexcl rmk topolib bind-to binding map-by "
     "membind cpu-bind demux iface prepend-pattern nameserver localhost usize "
     "g gpus-per-proc gpu-subdevs-per-proc memory-alloc-kinds path gpath "
     "umask gumask branch-count " LAUNCHER_OPTIONS},
    {OPTION_KEEP, 0,
     "genvall genvnone envall envnone enable-x disable-x v verbose l "
     "prepend-rank prepend-timestamp print-all-exitcodes print-rank-map prot "
     "ordered-output silent-abort disable-auto-cleanup enable-auto-cleanup "
     "disable-hostname-propagation enable-hostname-propagation"},
    {0},
};

static bool is_intel(const char *path, const char *folder)
{
    return command_among(basename(path), "mpirun mpiexec mpiexec.hydra") &&
           launcher_folder_has(folder, "hydra_bstrap_proxy");
}

static bool is_mpich(const char *path, const char *folder)
{
    return command_among(basename(path), "mpirun mpiexec mpiexec.hydra") &&
           launcher_folder_has(folder, "hydra_pmi_proxy");
}

/* As in -bind-to user:0,4 or I_MPI_PIN_DOMAIN=[0x3,0xc]. */
static bool binds_by_list(const struct command *command)
{
    const char *binding =
        command_value(command, "bind-to binding cpu-bind", "HYDRA_BINDING");
    const char *domain = command_value(command, "", "I_MPI_PIN_DOMAIN");
    const char *list = command_value(command, "", "I_MPI_PIN_PROCESSOR_LIST");

    for (unsigned i = 0; i < command->option_count; i++) {
        const struct given_option *option = &command->options[i];
        const char *last = option->words[option->size - 1];

        if (strstr(option->value, "I_MPI_PIN_DOMAIN"))
            domain = last;
        if (strstr(option->value, "I_MPI_PIN_PROCESSOR_LIST"))
            list = last;
    }
    return ta_move_is_list(binding) || (domain && strchr(domain, '[')) ||
           (list && strchr(list, ',') && !strstr(list, "all"));
}

static int inspect(struct command *command, const char *folder,
                   double deadline_s, struct launcher_facts *facts,
                   struct ta_error *err)
{
    (void)folder;
    (void)deadline_s;
    if (command_value(command, "", "HYDRA_HOST_FILE I_MPI_HYDRA_HOST_FILE"))
        return TA_FAIL(err, TA_EINPUT,
                       "the host file in its environment places the ranks "
                       "already");
    facts->binds_by_list = binds_by_list(command);
    return 0;
}

/* Before 4.1, a host that is named twice becomes two nodes. */
static int inspect_mpich(struct command *command, const char *folder,
                         double deadline_s, struct launcher_facts *facts,
                         struct ta_error *err)
{
    struct ta_program_result help = {0};
    int status = ta_program_run((const char *[]){command->argv[0], "-h", NULL},
                                NULL, deadline_s, MAX_HELP_BYTES, &help, err);

    if (!status && !strstr(help.output.data, "-rankmap"))
        facts->whole_nodes_why = "this Hydra is older than MPICH 4.1";
    ta_program_clear(&help);
    return status ? -1 : inspect(command, folder, deadline_s, facts, err);
}

/* The order has taken the place of the options that name the program by which
 * Hydra reaches other nodes. */
static void set_launcher(const struct command *command, const char *variable,
                         struct launch *launch)
{
    const char *kind =
        command_value(command, LAUNCHER_OPTIONS, LAUNCHER_VARIABLES);
    const char *program = command_value(command, EXEC_OPTIONS, EXEC_VARIABLES);
    bool by_srun = kind ? command_among(kind, "slurm srun")
                        : !program || strstr(program, "srun");

    if (by_srun)
        launch_set(launch, HYDRA_REAL_SRUN, program);
    if (by_srun || program) {
        launch_unset(launch, "HYDRA_LAUNCHER_EXEC= HYDRA_BOOTSTRAP_EXEC=");
        launch_set(launch, variable, by_srun ? HYDRA_SRUN_PATH : program);
    }
    if (by_srun && !kind) {
        launch_add(launch, "-launcher");
        launch_add(launch, "slurm");
    }
}

static void order_intel(const struct command *command,
                        const struct launcher_facts *facts,
                        const struct layout *layout, const uint32_t *slot_of,
                        struct launch *launch)
{
    struct ta_buffer hosts = {0};

    (void)facts;
    set_launcher(command, "I_MPI_HYDRA_BOOTSTRAP_EXEC", launch);
    layout_write_hosts(layout, slot_of, &hosts);
    launch_add(launch, "-machinefile");
    launch_add(launch, "%s", launch_file(launch, &hosts));
}

static void add_rankmap(const struct layout *layout, const uint32_t *slot_of,
                        struct launch *launch)
{
    uint32_t *node_of =
        ta_alloc(layout->ranks, sizeof(*node_of), &launch->failure);
    struct ta_buffer map = {0};

    if (!node_of)
        return;
    for (uint32_t rank = 0; rank < layout->ranks; rank++)
        node_of[rank] = layout->slots[slot_of[rank]].node;
    ta_pmi_map_write(node_of, layout->ranks, &map);
    if (!ta_buffer_check(&map, &launch->failure)) {
        launch_add(launch, "-rankmap");
        launch_add(launch, "%s", map.data);
    }
    ta_buffer_clear(&map);
    free(node_of);
}

static void order_mpich(const struct command *command,
                        const struct launcher_facts *facts,
                        const struct layout *layout, const uint32_t *slot_of,
                        struct launch *launch)
{
    struct ta_buffer hosts = {0};

    set_launcher(command, "HYDRA_LAUNCHER_EXEC", launch);
    if (facts->whole_nodes_why) {
        layout_write_hosts(layout, slot_of, &hosts);
    } else {
        for (uint32_t n = 0; n < layout->nodes; n++)
            ta_buffer_printf(&hosts, "%s:%u\n", layout->hosts[n],
                             layout->counts[n]);
        add_rankmap(layout, slot_of, launch);
    }
    launch_add(launch, "-f");
    launch_add(launch, "%s", launch_file(launch, &hosts));
}

/* Hydra passes its whole environment on, unless it is told otherwise. It
 * refuses a variable that is given twice. */
static void forward(const char *folder, struct launch *launch)
{
    const char *mode = launch_get(launch, "HYDRA_ENV");
    bool all = !mode || strcmp(mode, "all") == 0;

    (void)folder;
    for (char *word = NULL; (word = launch_next(&launch->words, word));)
        all &=
            *word != '-' || !command_among(word + strspn(word, "-"),
                                           "genvnone genvlist envnone envlist");
    for (char *name = NULL;
         !all && (name = launch_next(&launch->needed, name));) {
        if (launch_has(launch, name))
            continue;
        char *next = launch_next(&launch->words, launch->words.at);

        next = launch_insert(launch, next, "-genv");
        next = launch_insert(launch, next, name);
        launch_insert(launch, next, launch_get(launch, name));
    }
}

const struct launcher launcher_intel = {
    .is_at = is_intel,
    .options = options,
    .rank_variable = "PMI_RANK",
    .size_variable = "PMI_SIZE",
    .effect_variables = "I_MPI_GTOOL I_MPI_STATS",
    .layout_variables = "I_MPI_PERHOST= HYDRA_PPN= I_MPI_HYDRA_HOSTS_GROUP=",
    .inspect = inspect,
    .order = order_intel,
    .forward = forward,
};

const struct launcher launcher_mpich = {
    .is_at = is_mpich,
    .options = options,
    .rank_variable = "PMI_RANK",
    .size_variable = "PMI_SIZE",
    .effect_variables = "",
    .layout_variables = "",
    .inspect = inspect_mpich,
    .order = order_mpich,
    .forward = forward,
};
