/* The MPI program behind topoaware probe. Process 0 leads, and the first
 * process of each node measures for that node. */
#include <stdlib.h>

#include "lib/graph/groups.h"
#include "lib/probe/findings.h"
#include "lib/probe/saturation.h"
#include "lib/stats/stats.h"
#include "tools/mpi/host_table.h"
#include "tools/probe/rounds.h"

struct probe {
    struct rounds *rounds;
    uint32_t nodes;
    struct ta_groups processes; /* of each node */
    struct ta_survey survey;
    struct ta_levels levels;
    struct ta_findings findings;
    struct ta_error err;
};

static uint32_t agent_of(const struct probe *probe, uint32_t node)
{
    return probe->processes.member[probe->processes.first[node]];
}

static void pair_up(struct probe *probe, uint32_t process, uint32_t other)
{
    probe->rounds->partner_of[process] = other;
    probe->rounds->partner_of[other] = process;
}

static double median(struct probe *probe, const double *values, size_t count)
{
    struct ta_summary summary = {0};

    if (count && ta_stats_summarise(values, count, &summary, &probe->err))
        world_fail(&probe->err);
    return summary.median;
}

static void measure_within(struct probe *probe)
{
    const struct ta_groups *processes = &probe->processes;
    double *bandwidth = world_alloc(probe->nodes, sizeof(*bandwidth));
    double *latency_s = world_alloc(probe->nodes, sizeof(*latency_s));
    size_t count = 0;

    for (uint32_t n = 0; n < probe->nodes; n++)
        if (processes->first[n + 1] - processes->first[n] > 1)
            pair_up(probe, agent_of(probe, n),
                    processes->member[processes->first[n] + 1]);
    rounds_run(probe->rounds, ROUND_PING_PONG);
    for (uint32_t n = 0; n < probe->nodes; n++) {
        struct result result = probe->rounds->result_of[agent_of(probe, n)];

        bandwidth[count] = result.bandwidth;
        latency_s[count] = result.latency_s;
        count += result.bandwidth > 0;
    }
    if (count == 0)
        cli_note("no node has two tasks, so nothing is measured within one");
    probe->findings.within_bandwidth = median(probe, bandwidth, count);
    probe->findings.within_latency_s = median(probe, latency_s, count);
    free(bandwidth);
    free(latency_s);
}

static void run_pairs(struct probe *probe, const uint32_t *partner,
                      enum round_kind kind)
{
    for (uint32_t n = 0; n < probe->nodes; n++)
        if (partner[n] != TA_SURVEY_IDLE)
            pair_up(probe, agent_of(probe, n), agent_of(probe, partner[n]));
    rounds_run(probe->rounds, kind);
}

static void measure_pairs(struct probe *probe, const uint32_t *partner)
{
    run_pairs(probe, partner, ROUND_PING_PONG);
    for (uint32_t n = 0; n < probe->nodes; n++) {
        if (partner[n] == TA_SURVEY_IDLE || partner[n] < n)
            continue;

        uint32_t a = agent_of(probe, n);
        uint32_t b = agent_of(probe, partner[n]);
        struct result result = probe->rounds->result_of[a < b ? a : b];

        if (ta_survey_add(&probe->survey,
                          (struct ta_sample){n, partner[n], result.bandwidth,
                                             result.latency_s},
                          &probe->err))
            world_fail(&probe->err);
    }
}

static void measure_between(struct probe *probe)
{
    uint32_t *partner = world_alloc(probe->nodes, sizeof(*partner));
    unsigned most = probe->rounds->args->rounds;
    unsigned round = 0;
    long pairs;

    while ((pairs = ta_survey_plan(&probe->survey, round, most, partner,
                                   &probe->err)) > 0) {
        measure_pairs(probe, partner);
        round++;
    }
    if (pairs < 0 ||
        ta_levels_infer(&probe->survey, &probe->levels, &probe->err))
        world_fail(&probe->err);
    cli_note("measured %zu of %.0f pairs of nodes, in %u rounds",
             probe->survey.count, probe->nodes * (probe->nodes - 1.0) / 2,
             round);
    if (round == most &&
        ta_survey_plan(&probe->survey, round, round + 1, partner, NULL) > 0 &&
        probe->levels.count)
        cli_note("warning: the rounds ran out, so a group may be split; give "
                 "more --rounds");
    free(partner);
}

static void saturate(void *context, const uint32_t *partner, double *bandwidth)
{
    struct probe *probe = context;

    run_pairs(probe, partner, ROUND_SATURATE);
    for (uint32_t n = 0; n < probe->nodes; n++)
        bandwidth[n] = probe->rounds->result_of[agent_of(probe, n)].bandwidth;
}

static int write_findings(struct probe *probe)
{
    const struct probe_args *args = probe->rounds->args;
    const struct ta_levels *levels = &probe->levels;
    struct ta_buffer out = {0};
    struct ta_json json = {0};

    if (levels->count == 0)
        cli_note("the numbers show no switch groups");
    for (unsigned level = 0; level < levels->count; level++)
        cli_note("level %u: %u switch groups, by %s", level + 1,
                 levels->groups[level],
                 levels->by_latency ? "latency" : "bandwidth");
    if (args->json)
        ta_findings_json(&probe->findings, &json);
    if (args->json ? ta_json_print(&json, TA_JSON_INDENTED, &out, &probe->err)
                   : ta_findings_yaml(&probe->findings, &out, &probe->err))
        world_fail(&probe->err);
    return measuring_output(&out, args->output);
}

static int lead(struct rounds *rounds, const struct ta_placement *hosts)
{
    uint32_t nodes = ta_names_count(hosts->nodes);
    struct probe probe = {.rounds = rounds, .nodes = nodes, .survey = {nodes}};

    if (nodes < 2)
        return cli_failf("probe needs two nodes or more, and all its tasks "
                         "are on %s",
                         ta_names_get(hosts->nodes, 0));

    const char **names = ta_placement_names(hosts, &probe.err);

    if (!names || ta_groups_init(&probe.processes, hosts->node_of, hosts->ranks,
                                 nodes, &probe.err))
        world_fail(&probe.err);
    probe.findings = (struct ta_findings){
        .names = names, .survey = &probe.survey, .levels = &probe.levels};
    measure_within(&probe);
    measure_between(&probe);
    if (ta_saturation_measure(&probe.levels, nodes, saturate, &probe,
                              probe.findings.uplink, &probe.err))
        world_fail(&probe.err);

    int status = write_findings(&probe);

    for (unsigned level = 0; level < probe.levels.count; level++)
        free(probe.findings.uplink[level]);
    ta_levels_clear(&probe.levels);
    ta_survey_clear(&probe.survey);
    ta_groups_clear(&probe.processes);
    free(names);
    return status;
}

int main(int argc, char **argv)
{
    struct probe_args args;
    struct rounds rounds;

    probe_parse(argc, argv, &args);
    world_start();
    rounds_init(&rounds, &args);

    struct ta_placement *hosts = host_table_gather();
    int status = hosts ? lead(&rounds, hosts) : CLI_OK;

    /* The others follow until process 0 gets here. */
    while (rounds_run(&rounds, ROUND_NONE) != ROUND_NONE)
        ;
    ta_placement_destroy(hosts);
    rounds_clear(&rounds);
    world_finish();
    return cli_finish(status);
}
