#include "tests/unit/fixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/graph/builder.h"
#include "lib/profile/load.h"

struct ta_traffic *pattern_traffic_for(const char *pattern, uint32_t ranks)
{
    struct ta_error err;
    struct ta_profile *profile = ta_profile_load(pattern, ranks, NULL, &err);
    struct ta_traffic *traffic =
        profile ? ta_profile_total(profile, &err) : NULL;

    ck_assert_msg(traffic, "%s", err.message);
    ta_profile_destroy(profile);
    return traffic;
}

struct ta_traffic *pattern_traffic(const char *pattern)
{
    return pattern_traffic_for(pattern, 0);
}

struct ta_traffic *random_traffic(uint32_t ranks, size_t flows, uint64_t seed)
{
    struct ta_random random = {seed};
    struct ta_flow *list = ta_alloc(flows, sizeof(*list), NULL);

    for (size_t i = 0; i < flows; i++) {
        list[i].from = ta_random_below(&random, ranks);
        list[i].to = ta_random_below(&random, ranks);
        list[i].bytes = 1 + ta_random_below(&random, 100000);
        list[i].messages = 1 + ta_random_below(&random, 20);
    }
    struct ta_traffic *traffic =
        ta_traffic_from_flows(ranks, list, flows, NULL);

    free(list);
    return traffic;
}

void fixture_init(struct fixture *fixture, struct ta_traffic *traffic,
                  const char *machine, const char *nodes, const char *counts)
{
    struct ta_error err;

    *fixture = (struct fixture){.traffic = traffic};
    if (machine) {
        fixture->machine = ta_machine_parse(machine, strlen(machine), "machine",
                                            NULL, NULL, &err);
        ck_assert_msg(fixture->machine, "%s", err.message);
    }
    fixture->placement =
        ta_placement_block(nodes, counts, traffic->ranks, &err);
    ck_assert_msg(fixture->placement, "%s", err.message);
    ck_assert_uint_eq(fixture->placement->ranks, traffic->ranks);
    const char **names = ta_placement_names(fixture->placement, NULL);

    fixture->allocation = ta_allocation_create(
        fixture->machine, names, ta_names_count(fixture->placement->nodes),
        NULL, NULL);
    free((void *)names);
    fixture->problem =
        (struct ta_problem){.traffic = traffic,
                            .allocation = fixture->allocation,
                            .initial = fixture->placement->node_of};
    fixture->node_of = ta_copy(fixture->problem.initial, traffic->ranks,
                               sizeof(uint32_t), NULL);
}

void fixture_clear(struct fixture *fixture)
{
    ta_metrics_destroy(fixture->metrics);
    free(fixture->node_of);
    ta_allocation_destroy(fixture->allocation);
    ta_placement_destroy(fixture->placement);
    ta_machine_destroy(fixture->machine);
    ta_traffic_destroy(fixture->traffic);
}

const double *fixture_measure(struct fixture *fixture)
{
    ta_metrics_destroy(fixture->metrics);
    fixture->metrics = ta_metrics_create(fixture->traffic, fixture->allocation,
                                         fixture->node_of, NULL);
    return fixture->metrics->value;
}

const double *fixture_map(struct fixture *fixture, const char *algorithm,
                          const char *settings)
{
    struct ta_map_options options = ta_map_defaults();
    struct ta_map_result result;
    struct ta_error err = {0};

    options.algorithm = algorithm;
    options.settings = settings;
    ck_assert_msg(
        !ta_map(&fixture->problem, &options, fixture->node_of, &result, &err),
        "%s: %s", algorithm, err.message);
    return fixture_measure(fixture);
}

static void exchange(uint32_t *node_of, uint32_t a, uint32_t b)
{
    uint32_t node = node_of[a];

    node_of[a] = node_of[b];
    node_of[b] = node;
}

static double best_from(struct fixture *fixture, enum ta_metric metric,
                        uint32_t rank)
{
    uint32_t *node_of = fixture->node_of;
    uint64_t tried = 0;
    double best = HUGE_VAL;

    if (rank == fixture->traffic->ranks)
        return fixture_measure(fixture)[metric];
    for (uint32_t other = rank; other < fixture->traffic->ranks; other++) {
        if (tried >> node_of[other] & 1)
            continue;
        tried |= 1ULL << node_of[other];
        exchange(node_of, rank, other);
        best = fmin(best, best_from(fixture, metric, rank + 1));
        exchange(node_of, rank, other);
    }
    return best;
}

double fixture_optimum(struct fixture *fixture, enum ta_metric metric)
{
    return best_from(fixture, metric, 0);
}

double fixture_best_swap(struct fixture *fixture, enum ta_metric metric)
{
    double best = HUGE_VAL;

    for (uint32_t a = 0; a < fixture->traffic->ranks; a++) {
        for (uint32_t b = 0; b < a; b++) {
            exchange(fixture->node_of, a, b);
            best = fmin(best, fixture_measure(fixture)[metric]);
            exchange(fixture->node_of, a, b);
        }
    }
    return best;
}

const struct ta_class_load *fixture_class(const struct fixture *fixture,
                                          const char *name)
{
    for (unsigned c = 0; c < fixture->metrics->classes; c++)
        if (!strcmp(fixture->metrics->class_load[c].name, name))
            return &fixture->metrics->class_load[c];
    ck_abort_msg("no class is named %s", name);
    return NULL;
}
