#include "config.h"

#include "lib/public/topoaware.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/cost/saving.h"
#include "lib/graph/builder.h"
#include "lib/graph/groups.h"
#include "lib/mapping/algorithm.h"
#include "lib/mpi/exposure.h"
#include "lib/placement/placement.h"
#include "lib/profile/combine.h"
#include "lib/profile/load.h"
#include "lib/text/number.h"

struct topoaware {
    struct ta_placement *placement;
    bool *pinned;
    struct ta_flow *flows;
    size_t flow_count;
    size_t flow_capacity;
    struct ta_profile *profile; /* the sum of those that were added */
    struct ta_machine *machine;
    struct ta_map_options options;
    double time_limit_s; /* 0 for none */
    bool move_given;
    unsigned exposed_by_profile;
    bool mapped;
    double scale; /* of the bytes in the result */
    struct ta_map_result result;
    struct ta_warnings warnings;
    struct ta_error err;
};

const char *topoaware_version(void)
{
    return PACKAGE_VERSION;
}

struct topoaware *topoaware_create(void)
{
    struct topoaware *mapper = ta_alloc(1, sizeof(*mapper), NULL);

    if (mapper)
        mapper->options = ta_map_defaults();
    return mapper;
}

void topoaware_destroy(struct topoaware *mapper)
{
    if (!mapper)
        return;
    ta_placement_destroy(mapper->placement);
    ta_machine_destroy(mapper->machine);
    free(mapper->pinned);
    free(mapper->flows);
    ta_profile_destroy(mapper->profile);
    free(mapper);
}

const char *topoaware_error(const struct topoaware *mapper)
{
    return mapper->err.message;
}

const char *topoaware_warning(const struct topoaware *mapper, size_t index)
{
    return index < mapper->warnings.count ? mapper->warnings.lines[index]
                                          : NULL;
}

static int place(struct ta_placement *placement, const char *const *hosts,
                 uint32_t ranks, struct ta_error *err)
{
    placement->ranks = ranks;
    placement->node_of = ta_alloc(ranks, sizeof(*placement->node_of), err);
    if (!placement->node_of)
        return -1;
    for (uint32_t r = 0; r < ranks; r++) {
        if (!hosts[r] || !*hosts[r])
            return TA_FAIL(err, TA_EINPUT, "rank %u has no host", r);
        if (ta_names_add(placement->nodes, hosts[r], strlen(hosts[r]),
                         &placement->node_of[r], err))
            return -1;
    }
    return 0;
}

int topoaware_set_hosts(struct topoaware *mapper, const char *const *hosts,
                        uint32_t ranks)
{
    struct ta_error *err = &mapper->err;

    if (ranks == 0 || ranks > TA_MAX_RANKS)
        return TA_FAIL(err, TA_EINPUT, "%u ranks; expected 1 to %d", ranks,
                       TA_MAX_RANKS);
    struct ta_placement *placement = ta_placement_create(err);
    bool *pinned = placement ? ta_alloc(ranks, sizeof(*pinned), err) : NULL;

    if (!pinned || place(placement, hosts, ranks, err)) {
        ta_placement_destroy(placement);
        free(pinned);
        return -1;
    }
    ta_placement_destroy(mapper->placement);
    free(mapper->pinned);
    mapper->placement = placement;
    mapper->pinned = pinned;
    mapper->flow_count = 0;
    ta_profile_destroy(mapper->profile);
    mapper->profile = NULL;
    mapper->exposed_by_profile = 0;
    mapper->mapped = false;
    mapper->warnings.count = 0;
    return 0;
}

static int check_rank(struct topoaware *mapper, uint32_t rank)
{
    if (!mapper->placement)
        return TA_FAIL(&mapper->err, TA_EINPUT,
                       "topoaware_set_hosts() must come first");
    if (rank >= mapper->placement->ranks)
        return TA_FAIL(&mapper->err, TA_EINPUT, "rank %u is not among 0 to %u",
                       rank, mapper->placement->ranks - 1);
    return 0;
}

int topoaware_add_traffic(struct topoaware *mapper, uint32_t from, uint32_t to,
                          double bytes)
{
    if (check_rank(mapper, from) || check_rank(mapper, to))
        return -1;
    if (!(bytes >= 0 && bytes <= 0x1p64))
        return TA_FAIL(&mapper->err, TA_EINPUT, "%g is not a number of bytes",
                       bytes);
    if (mapper->flow_count == TA_MAX_ENTRIES)
        return TA_FAIL(&mapper->err, TA_ELIMIT,
                       "more entries than the limit of %d", TA_MAX_ENTRIES);
    if (ta_grow(&mapper->flows, &mapper->flow_capacity, mapper->flow_count + 1,
                sizeof(*mapper->flows), &mapper->err))
        return -1;
    mapper->flows[mapper->flow_count++] = (struct ta_flow){from, to, bytes, 0};
    return 0;
}

/* A new profile. It takes over `more`, which is NULL after a failure. */
static struct ta_profile *add_to(struct ta_profile *sum,
                                 struct ta_profile *more, struct ta_error *err)
{
    struct ta_part parts[] = {{"the traffic so far", sum, 1},
                              {"the new traffic", more, 1}};

    if (!sum || !more)
        return more;
    sum = ta_profile_combine(parts, TA_COUNT(parts), TA_COMBINE_SUM, err);
    ta_profile_destroy(more);
    return sum;
}

int topoaware_add_profile(struct topoaware *mapper, const char *profile)
{
    if (check_rank(mapper, 0))
        return -1;
    struct ta_profile *loaded = ta_profile_load(
        profile, mapper->placement->ranks, &mapper->warnings, &mapper->err);
    unsigned exposed =
        loaded ? ta_exposure_of_library(loaded->about.mpi_library) : 0;
    struct ta_profile *sum = add_to(mapper->profile, loaded, &mapper->err);

    if (!sum)
        return -1;
    ta_profile_destroy(mapper->profile);
    mapper->profile = sum;
    mapper->exposed_by_profile |= exposed;
    return 0;
}

int topoaware_load_machine(struct topoaware *mapper, const char *path)
{
    struct ta_machine *machine =
        ta_machine_load(path, NULL, &mapper->warnings, &mapper->err);

    /* A topology with no network is as good as none. */
    if (!machine && mapper->err.code != TA_EUNSUPPORTED)
        return -1;
    ta_machine_destroy(mapper->machine);
    mapper->machine = machine;
    return 0;
}

int topoaware_pin(struct topoaware *mapper, uint32_t rank)
{
    if (check_rank(mapper, rank))
        return -1;
    mapper->pinned[rank] = true;
    return 0;
}

int topoaware_set_option(struct topoaware *mapper, const char *name,
                         const char *value)
{
    struct ta_map_options *options = &mapper->options;
    struct ta_error *err = &mapper->err;
    uint64_t threads;

    if (strcmp(name, "objective") == 0)
        return ta_objective_parse(value, &options->objective, err);
    if (strcmp(name, "effort") == 0)
        return ta_effort_parse(value, &options->effort, err);
    if (strcmp(name, "move") == 0) {
        if (ta_move_parse(value, &options->move, err))
            return -1;
        mapper->move_given = true;
        return 0;
    }
    if (strcmp(name, "seed") == 0)
        return ta_number_whole(name, value, 0, 0, &options->seed, err);
    if (strcmp(name, "time-limit") == 0)
        return ta_number_real(name, value, 1e-6, 0, &mapper->time_limit_s, err);
    if (strcmp(name, "threads") == 0) {
        if (ta_number_whole(name, value, 1, TA_MAX_THREADS, &threads, err))
            return -1;
        options->threads = (unsigned)threads;
        return 0;
    }
    if (strcmp(name, "algorithm") != 0)
        return TA_FAIL(err, TA_EINPUT, "unknown option '%.60s'", name);
    const struct ta_algorithm *algorithm = ta_algorithm_find(value, err);

    if (!algorithm)
        return -1;
    options->algorithm = algorithm->name;
    return 0;
}

/* A process whose rank stays on its node keeps it. The others take, in order,
 * the ranks that have come to their node. */
static int renumber(const struct ta_placement *old, const uint32_t *node_of,
                    uint32_t *new_rank, struct ta_error *err)
{
    struct ta_groups arrived = {0};

    if (ta_groups_init(&arrived, node_of, old->ranks,
                       ta_names_count(old->nodes), err))
        return -1;
    for (uint32_t r = 0; r < old->ranks; r++) {
        uint32_t node = old->node_of[r];

        new_rank[r] = r;
        if (node_of[r] == node)
            continue;
        do
            new_rank[r] = arrived.member[arrived.first[node]++];
        while (old->node_of[new_rank[r]] == node);
    }
    ta_groups_clear(&arrived);
    return 0;
}

static enum ta_move safe_move(struct topoaware *mapper,
                              const struct ta_problem *problem)
{
    if (mapper->move_given ||
        problem->traffic->ranks == problem->allocation->nodes)
        return mapper->options.move;
    if (mapper->profile && mapper->profile->gpus)
        return TA_MOVE_NODES;
    struct ta_exposure exposure =
        ta_exposure_of_process(mapper->exposed_by_profile);

    if (!exposure.faults)
        return TA_MOVE_RANKS;
    ta_warn(&mapper->warnings,
            "moving only whole nodes: %s, and in other orders "
            "collectives can return wrong data; topoaware-map(1) has the "
            "settings that allow more",
            exposure.cause);
    return TA_MOVE_NODES;
}

static int solve(struct topoaware *mapper, const struct ta_problem *problem,
                 double deadline_s, uint32_t *new_rank)
{
    struct ta_map_options options = mapper->options;
    uint32_t *node_of =
        ta_alloc(problem->traffic->ranks, sizeof(*node_of), &mapper->err);

    options.move = safe_move(mapper, problem);
    options.time_model = ta_machine_time_model(mapper->machine);
    options.deadline_s = deadline_s;
    bool failed =
        !node_of ||
        ta_map(problem, &options, node_of, &mapper->result, &mapper->err) ||
        renumber(mapper->placement, node_of, new_rank, &mapper->err);

    free(node_of);
    return failed ? -1 : 0;
}

/* A profile counts whole bytes, up to a total. So amounts that are mere weights
 * are multiplied by a power of two, which changes no placement. */
static double scale_of(const struct topoaware *mapper)
{
    bool whole = true;
    double total = 0;

    for (size_t i = 0; i < mapper->flow_count; i++) {
        total += mapper->flows[i].bytes;
        whole &= mapper->flows[i].bytes == floor(mapper->flows[i].bytes);
    }
    if (total > 0x1p62)
        return ldexp(1, 61 - ilogb(total));
    return whole || mapper->profile || total > 0x1p48 || total < 0x1p-900
               ? 1
               : ldexp(1, 48 - ilogb(total));
}

static struct ta_profile *profile_of_flows(struct topoaware *mapper)
{
    uint32_t ranks = mapper->placement->ranks;
    struct ta_error *err = &mapper->err;
    struct ta_flow *flows =
        ta_copy(mapper->flows, mapper->flow_count, sizeof(*flows), err);
    struct ta_profile *profile = flows ? ta_profile_create(ranks, err) : NULL;

    for (size_t i = 0; profile && i < mapper->flow_count; i++)
        flows[i].bytes *= mapper->scale;
    if (profile &&
        !(profile->kind[TA_KIND_POINT_TO_POINT].matrix =
              ta_traffic_from_flows(ranks, flows, mapper->flow_count, err))) {
        ta_profile_destroy(profile);
        profile = NULL;
    }
    free(flows);
    return profile;
}

int topoaware_map(struct topoaware *mapper, uint32_t *new_rank)
{
    double deadline_s = mapper->time_limit_s > 0
                            ? ta_clock_now_s() + mapper->time_limit_s
                            : TA_NO_DEADLINE;

    mapper->mapped = false;
    if (check_rank(mapper, 0))
        return -1;
    mapper->scale = scale_of(mapper);
    /* A sum is of no one recorded run, so a profile alone stays as it is. */
    struct ta_profile *sum =
        mapper->profile && !mapper->flow_count
            ? mapper->profile
            : add_to(mapper->profile, profile_of_flows(mapper), &mapper->err);
    struct ta_problem *problem =
        sum ? ta_problem_create_unpriced(sum, mapper->machine,
                                         mapper->placement, &mapper->warnings,
                                         &mapper->err)
            : NULL;

    for (uint32_t r = 0; problem && r < sum->ranks; r++)
        if (mapper->pinned[r])
            ta_problem_pin(problem, r);
    bool unpriced =
        problem && ta_problem_price(problem, sum, deadline_s, &mapper->err);

    mapper->mapped = problem &&
                     (!unpriced || mapper->err.code == TA_ETIMEOUT) &&
                     solve(mapper, problem, deadline_s, new_rank) == 0;
    mapper->result.cut_short |= unpriced;
    ta_problem_destroy(problem);
    if (sum != mapper->profile)
        ta_profile_destroy(sum);
    return mapper->mapped ? 0 : -1;
}

static const double *find_figure(const struct ta_score *score, const char *name)
{
    if (strcmp(name, "hop_bytes") == 0)
        return &score->hop_bytes;
    if (strcmp(name, "internode_bytes") == 0)
        return &score->internode_bytes;
    if (strcmp(name, "max_congestion") == 0)
        return &score->max_congestion;
    if (strcmp(name, "max_fabric_congestion") == 0)
        return &score->max_fabric_congestion;
    return NULL;
}

static int score_time(struct topoaware *mapper, bool of_run, double *before,
                      double *after)
{
    const struct ta_map_result *result = &mapper->result;
    const struct ta_forecast *forecast = &result->after.forecast;

    if (!forecast->priced)
        return TA_FAIL(&mapper->err, TA_EUNSUPPORTED,
                       "the traffic has only bytes, so no time is expected");
    if (of_run && forecast->run_s <= 0)
        return TA_FAIL(&mapper->err, TA_EUNSUPPORTED,
                       "the length of the recorded run is unknown");
    *before = of_run ? forecast->run_s : result->before.forecast.seconds;
    *after =
        of_run ? *before - ta_saving_of(&result->before, &result->after).seconds
               : forecast->seconds;
    return 0;
}

int topoaware_score(struct topoaware *mapper, const char *metric,
                    double *before, double *after)
{
    const double *old_figure = find_figure(&mapper->result.before, metric);
    const double *new_figure = find_figure(&mapper->result.after, metric);

    if (!mapper->mapped)
        return TA_FAIL(&mapper->err, TA_EINPUT,
                       "topoaware_map() must come first");
    if (!strcmp(metric, "communication_seconds") ||
        !strcmp(metric, "run_seconds"))
        return score_time(mapper, !strcmp(metric, "run_seconds"), before,
                          after);
    if (!old_figure || !new_figure)
        return TA_FAIL(&mapper->err, TA_EINPUT, "unknown metric '%.60s'",
                       metric);
    *before = *old_figure / mapper->scale;
    *after = *new_figure / mapper->scale;
    return 0;
}

int topoaware_cut_short(const struct topoaware *mapper)
{
    return mapper->mapped && mapper->result.cut_short;
}
