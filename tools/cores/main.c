/* topoaware cores. A program of its own, so that the other commands start
 * without loading hwloc. */
#include <stdio.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/limits.h"
#include "lib/binding/crossing.h"
#include "lib/binding/match.h"
#include "lib/placement/formats.h"
#include "lib/profile/profile.h"
#include "lib/text/units.h"
#include "tools/common/problem.h"

#define SHOWN_LEVELS TA_LEVEL_CORE

struct request {
    struct problem_args problem;
    const char *node;
    unsigned tasks_per_node;
    unsigned task_cores;
    unsigned ranks;
    bool json;
};

static const char *const level_keys[TA_LEVELS] = {"sockets", "numa_nodes",
                                                  "caches", "cores"};

static int print_json(const struct ta_hardware *hardware,
                      const struct ta_crossing *crossing)
{
    static const char *const keys[TA_BINDINGS] = {"slurm_cyclic", "slurm_block",
                                                  "topoaware"};
    struct ta_json json = {0};

    ta_json_open_object(&json, NULL);
    ta_json_open_object(&json, "node");
    for (unsigned level = 0; level < TA_LEVELS; level++)
        ta_json_put_u64(&json, level_keys[level], hardware->domains[level]);
    ta_json_put_u64(&json, "threads", hardware->count);
    ta_json_close(&json);
    ta_json_put_double(&json, "bytes_within_nodes", crossing->within_nodes);
    ta_json_open_object(&json, "bytes_between");
    for (unsigned level = 0; level < SHOWN_LEVELS; level++) {
        ta_json_open_object(&json, level_keys[level]);
        for (unsigned b = 0; b < TA_BINDINGS; b++)
            ta_json_put_double(&json, keys[b], crossing->bytes[b][level]);
        ta_json_close(&json);
    }
    return cli_output_json(&json);
}

static int print_text(const struct ta_hardware *hardware,
                      const struct ta_crossing *crossing)
{
    static const char *const labels[SHOWN_LEVELS] = {"sockets", "NUMA nodes",
                                                     "caches"};

    printf("node: ");
    for (unsigned level = 0; level < SHOWN_LEVELS; level++)
        printf("%s %u, ", labels[level], hardware->domains[level]);
    printf("cores %u, threads %u\n", hardware->domains[TA_LEVEL_CORE],
           hardware->count);
    printf("traffic within nodes: %s\n\n",
           ta_units_bytes(crossing->within_nodes).text);
    printf("%-12s %13s %13s %13s %11s\n", "between", "Slurm cyclic",
           "Slurm block", "topoaware", "vs cyclic");
    for (unsigned level = 0; level < SHOWN_LEVELS; level++) {
        printf("%-12s", labels[level]);
        for (unsigned b = 0; b < TA_BINDINGS; b++)
            printf(" %13s", ta_units_bytes(crossing->bytes[b][level]).text);
        printf(" %11s\n",
               ta_units_change(crossing->bytes[TA_BINDING_CYCLIC][level],
                               crossing->bytes[TA_BINDING_LOCALITY][level])
                   .text);
    }
    return CLI_OK;
}

static int report(const struct request *request, const struct problem *problem,
                  const struct ta_hardware *hardware)
{
    const struct ta_placement *given = problem->placement;
    uint32_t ranks = problem->profile->ranks;
    uint32_t each = request->tasks_per_node ? request->tasks_per_node
                                            : hardware->domains[TA_LEVEL_CORE] /
                                                  request->task_cores;
    struct ta_crossing crossing;
    struct ta_error err;
    uint32_t *block = ta_alloc(ranks, sizeof(*block), &err);
    struct ta_traffic *traffic = ta_profile_total(problem->profile, &err);

    each += !each;
    for (uint32_t r = 0; block && r < ranks; r++)
        block[r] = r / each;
    bool failed =
        !block || !traffic ||
        ta_crossing_count(
            traffic, &problem->profile->loads, given ? given->node_of : block,
            given ? ta_names_count(given->nodes) : (ranks - 1) / each + 1,
            hardware, request->task_cores, &crossing, &err);

    free(block);
    ta_traffic_destroy(traffic);
    if (failed)
        return cli_fail(&err);
    return request->json ? print_json(hardware, &crossing)
                         : print_text(hardware, &crossing);
}

static int run(const struct request *request)
{
    const char *hostfile = request->problem.hostfile;
    struct problem problem = {0};
    struct ta_error err;
    struct ta_hardware *hardware = ta_hardware_load(request->node, &err);
    int status = CLI_OK;

    if (!hardware)
        return cli_fail(&err);
    if (hostfile) {
        problem.placement = ta_placement_load(hostfile, NULL, &err);
        status = problem.placement ? CLI_OK : cli_fail(&err);
    }
    if (!status)
        status = problem_load_profile(
            &request->problem,
            problem.placement ? problem.placement->ranks : request->ranks,
            &problem);
    if (!status)
        status = report(request, &problem, hardware);
    problem_clear(&problem);
    ta_hardware_destroy(hardware);
    return status;
}

int main(int argc, char **argv)
{
    struct request request = {.task_cores = 1};
    const struct ta_option options[] = {
        PROFILE_OPTION(&request.problem),
        {"node", "XML",
         "hwloc's XML, or synthetic:DESCRIPTION (default: this machine)",
         .text = &request.node},
        {"hostfile", "FILE", "a placement from map (default: block order)",
         .text = &request.problem.hostfile},
        {"tasks-per-node", "N", "for block order (default: as many as fit)",
         .count = &request.tasks_per_node, .min = 1, .max = TA_MAX_CPUS},
        {"cores-per-task", "N", "whole cores for each rank (default: 1)",
         .count = &request.task_cores, .min = 1, .max = TA_MAX_CPUS},
        {"ranks", "N", "for block order, with a pattern that fits many counts",
         .count = &request.ranks, .min = 1, .max = TA_MAX_RANKS},
        CLI_JSON_OPTION(&request.json),
        {0}};
    const struct ta_usage usage = {
        .program = "topoaware cores",
        .summary = "Count the bytes between sockets, NUMA nodes and caches, "
                   "under Slurm's\nbinding and under topoaware's.",
        .options = options};

    cli_parse(&usage, argc, argv);
    if (request.problem.hostfile && (request.tasks_per_node || request.ranks))
        return cli_usage("--hostfile gives the ranks and their nodes; leave "
                         "out --tasks-per-node and --ranks");
    return cli_finish(run(&request));
}
