#include "config.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/limits.h"
#include "lib/protocol/client.h"
#include "tools/topoaware/commands.h"
#include "tools/topoaware/doctor/trial.h"

#define PLUGIN_PATH TA_PKGLIBDIR "/topoaware.so"

static bool judge_plugin(const struct ta_program_result *srun,
                         const struct plugin_settings *plugin,
                         struct findings *findings)
{
    struct ta_span complaint = srun_line(srun, "");

    if (!*plugin->version && complaint.size)
        findings_add(findings, "plugin", FINDING_FAILURE,
                     "Rebuild topoaware against this release of Slurm.",
                     "not loaded: %.*s", (int)complaint.size, complaint.at);
    else if (!*plugin->version)
        findings_add(findings, "plugin", FINDING_FAILURE,
                     "Add to the file that PlugStackConfig names: "
                     "optional " PLUGIN_PATH,
                     "srun does not load it");
    else if (*plugin->fault)
        findings_add(findings, "plugin", FINDING_FAILURE,
                     "topoaware-plugin(8) lists the settings.", "%s",
                     plugin->fault);
    else if (strcmp(plugin->version, PACKAGE_VERSION) != 0)
        findings_add(findings, "plugin", FINDING_WARNING,
                     "Point plugstack.conf at " PLUGIN_PATH,
                     "version %s, and this command is %s", plugin->version,
                     PACKAGE_VERSION);
    else
        findings_add(findings, "plugin", FINDING_OK, NULL, "version %s",
                     plugin->version);
    return *plugin->version && !*plugin->fault;
}

static bool check_srun(struct plugin_settings *plugin,
                       struct findings *findings)
{
    const char *const argv[] = {"srun", "--version", NULL};
    struct ta_program_result srun = {0};
    struct ta_error err;
    int status = srun_run(argv, TA_DEFAULT_TIME_LIMIT_S, &srun, &err);
    bool usable = false;

    if (status || srun.status) {
        struct ta_span why =
            status ? ta_span_of(err.message) : srun_line(&srun, "");

        findings_add(findings, "slurm", FINDING_FAILURE,
                     "Run this on a node where srun works.", "%.*s",
                     (int)why.size, why.at);
    } else {
        findings_add(findings, "slurm", FINDING_OK, NULL, "%.*s",
                     (int)strcspn(srun.output.data, "\n"), srun.output.data);
        *plugin = srun_settings(&srun);
        usable = judge_plugin(&srun, plugin, findings);
    }
    ta_program_clear(&srun);
    return usable;
}

/* Adds a finding if mapd does not answer. Clear the status after success. */
static bool ask_mapd(const struct plugin_settings *plugin,
                     struct ta_status *status, struct findings *findings)
{
    double deadline_s = ta_clock_now_s() + TA_DEFAULT_TIME_LIMIT_S;
    struct ta_error err;
    int fd = ta_client_connect(plugin->socket, plugin->daemon_user, deadline_s,
                               &err);
    bool answered = fd >= 0 && !ta_client_status(fd, deadline_s, status, &err);

    if (fd >= 0)
        close(fd);
    if (!answered)
        findings_add(findings, "mapd", FINDING_FAILURE,
                     "Start it with systemctl, and see that mapd.yaml and "
                     "plugstack.conf name the same socket.",
                     "%s", err.message);
    return answered;
}

static bool check_mapd(const struct plugin_settings *plugin,
                       struct findings *findings)
{
    struct ta_status status;

    if (!ask_mapd(plugin, &status, findings))
        return false;
    findings_add(findings, "mapd", FINDING_OK, NULL, "version %s on %s",
                 status.version, plugin->socket);
    ta_status_clear(&status);
    return true;
}

/* mapd reads the topology on first need, so this comes after the trial. */
static void check_topology(const struct plugin_settings *plugin,
                           struct findings *findings)
{
    struct ta_status status;

    if (!ask_mapd(plugin, &status, findings))
        return;
    if (*status.machine_error)
        findings_add(findings, "topology", FINDING_FAILURE,
                     "Mend it, then run systemctl reload mapd. The service "
                     "sees neither home folders, /tmp nor your environment.",
                     "%s", status.machine_error);
    else if (strcmp(status.machine, "none") == 0)
        findings_add(findings, "topology", FINDING_WARNING,
                     "Give Slurm a topology.conf, or mapd a machine file.",
                     "none, so ranks are only grouped by node");
    else if (*status.machine)
        findings_add(findings, "topology", FINDING_OK, NULL,
                     "%u nodes, from %s", status.machine_nodes, status.machine);
    ta_status_clear(&status);
}

static void check_release(const struct plugin_settings *plugin, bool passed,
                          struct findings *findings)
{
    char remedy[256];

    if (strcmp(plugin->trusted, "yes") == 0) {
        findings_add(findings, "release", FINDING_OK, NULL,
                     "the plugin trusts Slurm %s", plugin->release);
        return;
    }
    snprintf(remedy, sizeof(remedy),
             "The self-test passed. Add releases=%s to the plugin's line in "
             "plugstack.conf.",
             plugin->release);
    findings_add(findings, "release", FINDING_FAILURE, passed ? remedy : NULL,
                 "steps keep block order, because the plugin does not trust "
                 "Slurm %s",
                 plugin->release);
}

int cmd_doctor(int argc, char **argv)
{
    struct trial trial = {.nodes = 2, .limit_s = 120, .srun_options = argv};
    bool json = false;
    const struct ta_option options[] = {
        {"nodes", "N", "how many nodes the trial step checks (default: 2)",
         .count = &trial.nodes, .min = 2, .max = TA_MAX_NODES},
        {"time-limit", "SECONDS",
         "how long to wait for the step, queue included (default: 120)",
         .real = &trial.limit_s, .min = 1},
        CLI_JSON_OPTION(&json),
        {0},
    };
    const struct ta_usage usage = {
        .program = "topoaware doctor",
        .operands = "[-- SRUN_OPTION...]",
        .summary = "Check Slurm, the plugin and mapd, run a small step to see "
                   "that its ranks land as planned, and say how to mend what "
                   "is wrong.",
        .options = options,
        .max_operands = TA_ANY_OPERANDS};
    struct plugin_settings plugin;

    trial.srun_option_count = cli_parse(&usage, argc, argv);

    struct findings findings = findings_start(json);

    if (check_srun(&plugin, &findings) && check_mapd(&plugin, &findings)) {
        bool passed = trial_run(&trial, &plugin, &findings);

        check_topology(&plugin, &findings);
        check_release(&plugin, passed, &findings);
    }
    return findings_finish(&findings);
}
