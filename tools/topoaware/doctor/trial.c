#include "tools/topoaware/doctor/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/protocol/self_test.h"
#include "lib/slurm/hostlist.h"

#define RANKS_A_NODE 2

/* Each task prints: its rank as MPI would see it, its node's name,
 * the plugin's version there, and whether mapd answers there. Under Cray MPICH
 * the rank is the task's entry in the order file. */
static const char report[] =
    "rank=$SLURM_PROCID\n"
    "[ \"$MPICH_RANK_REORDER_METHOD\" != 3 ] || rank=$(tr , '\\n' "
    "<\"$MPICH_RANK_REORDER_FILE\" | sed -n \"$((rank + 1))p\")\n"
    "mapd=no\n"
    "if [ \"$SLURM_LOCALID\" != 0 ]; then mapd=unasked\n"
    "elif \"$0\" status --socket \"$1\" --daemon-user \"$2\" >/dev/null 2>&1\n"
    "then mapd=yes; fi\n"
    "echo \"task $rank $SLURMD_NODENAME "
    "${" TA_SELF_TEST_REPLY ":-none} $mapd\"";

struct tally {
    struct ta_hostlist *nodes; /* that the ranks were dealt to, or NULL */
    unsigned tasks;
    unsigned misplaced;
    struct ta_buffer no_plugin; /* names, each after a space */
    struct ta_buffer other_version;
    struct ta_buffer no_mapd;
};

static int launch(const struct trial *trial,
                  const struct plugin_settings *plugin,
                  struct ta_program_result *result, struct ta_error *err)
{
    static const char program[] = TA_BINDIR "/topoaware";
    char nodes[32];
    char tasks[32];
    char profile[64];
    const char *const head[] = {"srun",
                                "--job-name=topoaware-doctor",
                                "--time=2",
                                "--overcommit",
                                "--export=ALL",
                                nodes,
                                tasks,
                                "--ntasks-per-node=2",
                                strcmp(plugin->hook, "yes")
                                    ? "--topoaware"
                                    : "--distribution=topoaware",
                                "--topoaware-algorithm=cyclic",
                                profile};
    const char *const tail[] = {"/bin/sh", "-c",           report,
                                program,   plugin->socket, plugin->daemon_user,
                                NULL};
    size_t given = trial->srun_option_count;
    const char **argv =
        ta_alloc(TA_COUNT(head) + given + TA_COUNT(tail), sizeof(*argv), err);

    if (!argv)
        return -1;
    snprintf(nodes, sizeof(nodes), "--nodes=%u", trial->nodes);
    snprintf(tasks, sizeof(tasks), "--ntasks=%u", trial->nodes * RANKS_A_NODE);
    snprintf(profile, sizeof(profile), "--topoaware-profile=stencil:%ux%d",
             trial->nodes, RANKS_A_NODE);
    memcpy(argv, head, sizeof(head));
    memcpy(argv + TA_COUNT(head), trial->srun_options, given * sizeof(*argv));
    memcpy(argv + TA_COUNT(head) + given, tail, sizeof(tail));

    int status = srun_run(argv, trial->limit_s, result, err);

    free(argv);
    return status;
}

static void count_task(struct ta_span line, unsigned nodes, const char *version,
                       struct tally *tally)
{
    enum {
        MARK,
        RANK,
        NAME,
        VERSION,
        MAPD,
        WORDS
    };
    struct ta_span word[WORDS];
    struct ta_buffer *list = NULL;
    uint64_t rank = 0;
    char planned[TA_HOST_BYTES] = "";

    for (int i = 0; i < WORDS; i++)
        if (!ta_span_word(&line, "", &word[i]))
            return;
    if (!ta_span_is(word[MARK], "task") || !ta_span_u64(word[RANK], &rank))
        return;
    tally->tasks++;
    if (tally->nodes && ta_hostlist_count(tally->nodes) == nodes)
        ta_hostlist_name(tally->nodes, (uint32_t)(rank % nodes), planned);
    tally->misplaced += !ta_span_is(word[NAME], planned);

    /* Only a node's first task reports on its plugin and mapd. */
    if (ta_span_is(word[MAPD], "unasked"))
        return;
    if (ta_span_is(word[VERSION], "none"))
        list = &tally->no_plugin;
    else if (!ta_span_is(word[VERSION], version))
        list = &tally->other_version;
    else if (!ta_span_is(word[MAPD], "yes"))
        list = &tally->no_mapd;
    if (list)
        ta_buffer_printf(list, " %.*s", TA_SPAN_ARGS(word[NAME]));
}

static void judge_nodes(const struct tally *tally, unsigned nodes,
                        struct findings *findings)
{
    if (tally->no_plugin.size)
        findings_add(findings, "nodes", FINDING_FAILURE,
                     "Install topoaware and the line in plugstack.conf there "
                     "too: batch scripts run srun on compute nodes. Configless "
                     "nodes get the controller's file at scontrol reconfigure.",
                     "the plugin is not loaded on%s", tally->no_plugin.data);
    if (tally->other_version.size)
        findings_add(findings, "nodes", FINDING_WARNING,
                     "Install the same version on every node.",
                     "the plugin has another version on%s",
                     tally->other_version.data);
    if (tally->no_mapd.size)
        findings_add(findings, "nodes", FINDING_FAILURE,
                     "Start mapd there too: batch scripts run srun on compute "
                     "nodes.",
                     "no mapd answers on%s", tally->no_mapd.data);
    if (!tally->no_plugin.size && !tally->other_version.size &&
        !tally->no_mapd.size)
        findings_add(findings, "nodes", FINDING_OK, NULL,
                     "all %u have the plugin and a mapd", nodes);
}

static struct ta_hostlist *planned_nodes(const struct ta_program_result *result)
{
    const char *list = strstr(result->errors.data, TA_SELF_TEST_NODES);

    if (!list)
        return NULL;
    list += strlen(TA_SELF_TEST_NODES);
    return ta_hostlist_parse((struct ta_span){list, strcspn(list, "\n")}, NULL);
}

static bool judge(const struct trial *trial, const char *version,
                  const struct ta_program_result *result,
                  struct findings *findings)
{
    struct ta_lines lines = {.rest = ta_span_of(result->output.data)};
    struct ta_span said = srun_line(result, "topoaware: ");
    struct ta_span line;
    struct tally tally = {.nodes = planned_nodes(result)};
    unsigned ranks = trial->nodes * RANKS_A_NODE;

    while (ta_lines_next(&lines, &line))
        count_task(line, trial->nodes, version, &tally);
    if (tally.tasks != ranks) {
        line = srun_line(result, "error");
        findings_add(findings, "placement", FINDING_FAILURE,
                     "Give what this cluster asks of a job after --, as in: "
                     "topoaware doctor -- --partition=debug",
                     "%u of %u tasks ran: %.*s", tally.tasks, ranks,
                     (int)line.size, line.at);
    } else if (!tally.misplaced) {
        findings_add(findings, "placement", FINDING_OK, NULL,
                     "%u ranks on %u nodes landed as planned", ranks,
                     trial->nodes);
    } else if (memmem(said.at, said.size, "advisory", strlen("advisory"))) {
        findings_add(findings, "placement", FINDING_WARNING,
                     "Turn advisory off in mapd.yaml to reorder ranks.",
                     "not tried: mapd is in advisory mode");
    } else {
        findings_add(findings, "placement", FINDING_FAILURE,
                     "Mend the cause that the plugin gives. If it gives none, "
                     "take it out of plugstack.conf: it does not fit this "
                     "Slurm.",
                     "%u of %u ranks were misplaced; %.*s", tally.misplaced,
                     ranks, (int)said.size, said.at);
    }
    if (tally.tasks == ranks)
        judge_nodes(&tally, trial->nodes, findings);
    ta_hostlist_destroy(tally.nodes);
    ta_buffer_clear(&tally.no_plugin);
    ta_buffer_clear(&tally.other_version);
    ta_buffer_clear(&tally.no_mapd);
    return tally.tasks == ranks && !tally.misplaced;
}

bool trial_run(const struct trial *trial, const struct plugin_settings *plugin,
               struct findings *findings)
{
    struct ta_program_result result = {0};
    struct ta_error err;
    bool passed = false;

    if (launch(trial, plugin, &result, &err))
        findings_add(findings, "placement", FINDING_FAILURE,
                     "If the queue is long, raise --time-limit, or run this "
                     "inside an allocation.",
                     "srun: %s", err.message);
    else
        passed = judge(trial, plugin->version, &result, findings);
    ta_program_clear(&result);
    return passed;
}
