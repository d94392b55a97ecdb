/* Open MPI's mpirun. A rankfile gives the order. It also replaces the user's
 * policy for binding, so it names the CPUs that each slot had under that. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/file.h"
#include "tools/topoaware/run/launchers.h"

#define MCA_OPTIONS "mca gmca omca gomca prtemca"
#define ENV_LIST "mca_base_env_list"
#define MAX_FILE_BYTES (1 << 20)

static const struct option_row options[] = {
    {OPTION_COUNT, 1, "n np c"},
    {OPTION_LAYOUT, 1,
     "N npernode npersocket ppr map-by mapby rank-by rankby bind-to bindto "
     "cpu-set cpu-list cpus-per-proc cpus-per-rank"},
    {OPTION_LAYOUT, 0,
     "pernode bycore byslot bind-to-core bind-to-socket oversubscribe "
     "nooversubscribe nolocal use-hwthread-cpus"},
    {OPTION_PLACES, 1, "rf rankfile hostfile machinefile default-hostfile app"},
    {OPTION_PLACES, 0, "bynode"},
    {OPTION_FOLDER, 1, "wd wdir"},
    {OPTION_EFFECT, 1,
     "output output-filename output-directory xml-file xterm report-pid "
     "report-uri preload-files"},
    {OPTION_EFFECT, 0, "xml s preload-binary"},
    {OPTION_KEEP, 2, "pmixmca " MCA_OPTIONS},
    {OPTION_KEEP, 1,
     "x H host path prefix stdin timeout tmpdir launch-agent display "
     "forward-signals with-ft initial-errhandler memory-alloc-kinds "
     "gpu-support stream-buffering"},
    {OPTION_KEEP, 0,
     "allow-run-as-root q quiet v verbose noprefix tag-output timestamp-output "
     "merge-stderr-to-stdout report-bindings display-map display-devel-map "
     "display-allocation display-comm display-comm-finalize show-progress "
     "report-state-on-timeout get-stack-traces leave-session-attached "
     "report-child-jobs-separately"},
    {0},
};

static bool is_openmpi4(const char *path, const char *folder)
{
    (void)folder;
    return strcmp(basename(path), "orterun") == 0;
}

static bool is_openmpi5(const char *path, const char *folder)
{
    return command_among(basename(path), "mpirun mpirun.openmpi") &&
           launcher_folder_has(folder, "ompi_info");
}

/* What Open MPI's parameters say, wherever they are set. */
struct survey {
    struct ta_error placed;
    bool binds_by_list;
    bool lists_variables;
};

static void note(struct survey *survey, struct ta_span name,
                 struct ta_span value)
{
    char key[64];
    char text[256];

    snprintf(key, sizeof(key), "%.*s", (int)name.size, name.at);
    snprintf(text, sizeof(text), "%.*s", (int)value.size, value.at);
    if (!*text)
        return;
    bool policy = command_among(
        key, "map-by mapby rank-by rankby rmaps rmaps_base_mapping_policy "
             "rmaps_default_mapping_policy rmaps_base_ranking_policy "
             "rmaps_default_ranking_policy");

    if ((policy &&
         (ta_span_starts(value, "node") || ta_span_starts(value, "seq") ||
          ta_span_starts(value, "rankfile") ||
          ta_span_starts(value, "rank_file"))) ||
        command_among(key, "rmaps_rank_file_path orte_rankfile "
                           "orte_default_hostfile prte_default_hostfile"))
        ta_error_set(&survey->placed, TA_EINPUT,
                     "%s %.60s places the ranks already", key, text);
    survey->binds_by_list |= (policy && strcasestr(text, "pe-list")) ||
                             command_among(key, "cpu-list hwloc_base_cpu_list");
    survey->lists_variables |= strcmp(key, ENV_LIST) == 0;
}

static void note_assignment(struct survey *survey, struct ta_span text)
{
    const char *sign = memchr(text.at, '=', text.size);

    if (sign)
        note(survey, ta_span_trim((struct ta_span){text.at, sign - text.at}),
             ta_span_trim(
                 (struct ta_span){sign + 1, text.at + text.size - sign - 1}));
}

static void survey_files(const char *folder, struct survey *survey)
{
    const char *home = getenv("HOME") ? getenv("HOME") : "";
    const char *system = strcmp(folder, "/usr/bin") == 0 ? "" : NULL;
    const char *const files[][2] = {
        {home, "/.openmpi/mca-params.conf"},
        {home, "/.prte/mca-params.conf"},
        {folder, "/../etc/openmpi-mca-params.conf"},
        {folder, "/../etc/prte-mca-params.conf"},
        {system, "/etc/openmpi/openmpi-mca-params.conf"}};

    for (size_t i = 0; i < TA_COUNT(files) && files[i][0]; i++) {
        struct ta_buffer text = {0};
        char path[2 * PATH_MAX];
        struct ta_span line;

        snprintf(path, sizeof(path), "%s%s", files[i][0], files[i][1]);
        ta_file_read(path, MAX_FILE_BYTES, &text, NULL);
        for (struct ta_lines lines = {.rest = {text.data, text.size}};
             ta_lines_next(&lines, &line);)
            note_assignment(survey, line);
        ta_buffer_clear(&text);
    }
}

/* The parameter coll lists the components to load, or after ^ those not to. */
static bool drops_tuned(const char *name, const char *list)
{
    return command_among(name, "coll ompi_coll") &&
           (*list == '^') == (strstr(list, "tuned") != NULL);
}

static int inspect(struct command *command, const char *folder,
                   double deadline_s, struct launcher_facts *facts,
                   struct ta_error *err)
{
    struct survey survey = {0};

    (void)deadline_s;
    survey_files(folder, &survey);
    for (char **entry = environ; *entry; entry++)
        if (!strncmp(*entry, "OMPI_MCA_", 9) ||
            !strncmp(*entry, "PRTE_MCA_", 9))
            note_assignment(&survey, ta_span_of(*entry + 9));
    for (unsigned i = 0; i < command->option_count; i++) {
        struct given_option *option = &command->options[i];
        bool sets = command_among(option->name, MCA_OPTIONS);
        const char *name = sets ? option->value : option->name;

        note(
            &survey, ta_span_of(name),
            ta_span_of(sets ? option->words[option->size - 1] : option->value));
        if (sets && (!strncmp(name, "rmaps", 5) || strstr(name, "_binding_") ||
                     strstr(name, "_cpu_list")))
            option->role = OPTION_LAYOUT;
        /* The tasks' environment would not show this. */
        if (sets && (strstr(name, "coll_han_") ||
                     drops_tuned(name, option->words[option->size - 1])))
            facts->whole_nodes_why = "--mca outranks what protects MPI";
    }
    facts->binds_by_list = survey.binds_by_list;
    *err = survey.placed;
    return err->code ? -1 : 0;
}

static const char *write_rankfile(const struct layout *layout,
                                  const uint32_t *slot_of,
                                  struct launch *launch)
{
    struct ta_buffer text = {0};

    for (uint32_t rank = 0; rank < layout->ranks; rank++) {
        const struct slot *slot = &layout->slots[slot_of[rank]];

        ta_buffer_printf(&text, "rank %u=%s slot=%s\n", rank, slot->host,
                         slot->threads);
    }
    return launch_file(launch, &text);
}

static void order_openmpi4(const struct command *command,
                           const struct launcher_facts *facts,
                           const struct layout *layout, const uint32_t *slot_of,
                           struct launch *launch)
{
    (void)command;
    (void)facts;
    launch_add(launch, "--rankfile");
    launch_add(launch, "%s", write_rankfile(layout, slot_of, launch));
    launch_add(launch, "--use-hwthread-cpus");
    launch_add(launch, "--oversubscribe");
}

static void order_openmpi5(const struct command *command,
                           const struct launcher_facts *facts,
                           const struct layout *layout, const uint32_t *slot_of,
                           struct launch *launch)
{
    (void)command;
    (void)facts;
    launch_add(launch, "--map-by");
    launch_add(launch, "rankfile:file=%s:hwtcpus:oversubscribe",
               write_rankfile(layout, slot_of, launch));
    launch_add(launch, "--bind-to");
    launch_add(launch, "hwthread:overload-allowed");
}

static void extend_list(const char *old, struct launch *launch)
{
    const char *delimiter =
        launch_get(launch, "OMPI_MCA_" ENV_LIST "_delimiter");
    struct ta_buffer list = {0};

    ta_buffer_puts(&list, old);
    for (char *name = NULL; (name = launch_next(&launch->needed, name));)
        ta_buffer_printf(&list, "%s%s", delimiter ? delimiter : ";", name);
    if (!ta_buffer_check(&list, &launch->failure))
        launch_set(launch, "OMPI_MCA_" ENV_LIST, list.data);
    ta_buffer_clear(&list);
}

/* Other hosts get only what is named, in each of the parts that colons
 * separate. Open MPI refuses -x where a parameter lists the variables. */
static void forward(const char *folder, struct launch *launch)
{
    const char *list = launch_get(launch, "OMPI_MCA_" ENV_LIST);
    struct survey survey = {0};

    if (launch_has(launch, ENV_LIST))
        return;
    if (list) {
        extend_list(list, launch);
        return;
    }
    survey_files(folder, &survey);
    for (char *word = launch->words.at; word && !survey.lists_variables;) {
        bool starts = word == launch->words.at || strcmp(word, ":") == 0;

        word = launch_next(&launch->words, word);
        for (char *name = NULL;
             starts && (name = launch_next(&launch->needed, name));)
            word =
                launch_insert(launch, launch_insert(launch, word, "-x"), name);
    }
}

#define OPENMPI_ROW                                                            \
    .options = options, .rank_variable = "OMPI_COMM_WORLD_RANK",               \
    .size_variable = "OMPI_COMM_WORLD_SIZE", .binds_by_threads = true,         \
    .effect_variables = "OMPI_MCA_orte_output_filename=",                      \
    .layout_variables = "OMPI_MCA_rmaps PRTE_MCA_rmaps "                       \
                        "OMPI_MCA_hwloc_base_binding_policy= "                 \
                        "PRTE_MCA_hwloc_default_binding_policy=",              \
    .inspect = inspect, .forward = forward

const struct launcher launcher_openmpi4 = {OPENMPI_ROW, .is_at = is_openmpi4,
                                           .order = order_openmpi4};

const struct launcher launcher_openmpi5 = {OPENMPI_ROW, .is_at = is_openmpi5,
                                           .order = order_openmpi5};
