/* Cliques, against the same traffic with every pair listed. */
#include <stdlib.h>
#include <string.h>

#include "lib/base/random.h"
#include "lib/cost/metrics.h"
#include "lib/graph/builder.h"
#include "lib/graph/graph.h"
#include "tests/unit/fixture.h"
#include "tests/unit/runner.h"

#define RANKS 48
#define CLIQUES 5

static struct ta_traffic *with_cliques(uint64_t seed)
{
    struct ta_random random = {seed};
    struct ta_flow flow = {3, 40, 1000, 7};
    struct ta_traffic *traffic = ta_traffic_from_flows(RANKS, &flow, 1, NULL);
    uint32_t member[RANKS];

    for (uint32_t r = 0; r < RANKS; r++)
        member[r] = r;
    ck_assert(!ta_cliques_init(&traffic->cliques, CLIQUES,
                               (size_t)CLIQUES * RANKS, NULL));
    for (uint32_t c = 0; c < CLIQUES; c++) {
        ta_random_shuffle(&random, member, RANKS);
        ta_cliques_add(
            &traffic->cliques,
            (struct ta_clique){member,
                               c < 2 ? RANKS : 2 + ta_random_below(&random, 40),
                               1 + ta_random_below(&random, 999), 1 + c});
    }
    return traffic;
}

static struct ta_traffic *listed(const struct ta_traffic *traffic)
{
    struct ta_builder builder;
    int status = ta_builder_init(&builder, RANKS, 0, NULL) ||
                 ta_builder_add_matrix(&builder, traffic, 0, 1, NULL);

    for (size_t c = 0; c < traffic->cliques.count; c++) {
        const struct ta_clique *one = &traffic->cliques.at[c];

        for (uint32_t a = 0; a < one->size; a++)
            for (uint32_t b = 0; b < one->size; b++)
                status |= a != b && ta_builder_add(&builder, one->member[a],
                                                   one->member[b], one->bytes,
                                                   one->messages, NULL);
    }
    ck_assert_int_eq(status, 0);
    return ta_builder_finish(&builder, NULL);
}

START_TEST(folding_is_that_of_the_pairs)
{
    for (uint32_t groups = 1; groups <= RANKS; groups++) {
        struct ta_random random = {groups};
        struct ta_traffic *dense = with_cliques(groups);
        struct ta_traffic *pairs = listed(dense);
        uint32_t group_of[RANKS];

        for (uint32_t r = 0; r < RANKS; r++)
            group_of[r] = ta_random_below(&random, groups);
        struct ta_traffic *x = ta_traffic_fold(dense, group_of, groups, NULL);
        struct ta_traffic *y = ta_traffic_fold(pairs, group_of, groups, NULL);
        size_t entries = y->first[groups];

        ck_assert_mem_eq(x->first, y->first, (groups + 1) * sizeof(size_t));
        for (size_t e = 0; e < entries; e++)
            if (x->peer[e] != y->peer[e] || x->bytes[e] != y->bytes[e] ||
                x->messages[e] != y->messages[e])
                ck_abort_msg("%u groups, entry %zu", groups, e);
        ta_traffic_destroy(x);
        ta_traffic_destroy(y);
        ta_traffic_destroy(dense);
        ta_traffic_destroy(pairs);
    }
}
END_TEST

START_TEST(metrics_are_those_of_the_pairs)
{
    struct ta_traffic *dense = with_cliques(1);
    struct fixture fixture;

    fixture_init(&fixture, listed(dense), NULL, "n[0-5]", NULL);
    struct ta_metrics *x =
        ta_metrics_create(dense, fixture.allocation, fixture.node_of, NULL);
    struct ta_metrics *y = ta_metrics_create(
        fixture.traffic, fixture.allocation, fixture.node_of, NULL);

    for (unsigned m = 0; m < TA_METRICS; m++)
        ck_assert_double_eq_tol(x->value[m], y->value[m],
                                1e-12 * y->value[m] + 1e-300);
    ta_metrics_destroy(x);
    ta_metrics_destroy(y);
    ta_traffic_destroy(dense);
    fixture_clear(&fixture);
}
END_TEST

struct census {
    size_t flows;
    double sent[RANKS];
    double received[RANKS];
};

static void count_flow(void *context, uint32_t from, uint32_t to, double bytes,
                       double messages)
{
    struct census *census = context;

    ck_assert(from != to && bytes == 5 * messages);
    census->flows++;
    census->sent[from] += bytes;
    census->received[to] += bytes;
}

START_TEST(a_sample_keeps_what_each_group_sends_and_receives)
{
    uint32_t member[RANKS];
    struct ta_clique clique = {member, RANKS, 5, 1};
    struct census census = {0};

    for (uint32_t r = 0; r < RANKS; r++)
        member[r] = r;
    ck_assert(
        !ta_cliques_fold(&clique, 1, member, 500, count_flow, &census, NULL));
    ck_assert_uint_le(census.flows, 500);
    for (uint32_t r = 0; r < RANKS; r++) {
        ck_assert_double_eq(census.sent[r], 5 * (RANKS - 1));
        ck_assert_double_eq(census.received[r], 5 * (RANKS - 1));
    }
}
END_TEST

START_TEST(a_graph_has_a_band_for_each_large_clique)
{
    struct ta_traffic *traffic = pattern_traffic("alltoall:2x2048,weights=0x1");
    struct ta_graph *graph = ta_graph_from_traffic(traffic, NULL);

    ck_assert_uint_eq(traffic->cliques.count, 2);
    ck_assert_uint_eq(graph->first[4096], 8 * 4096UL);
    for (uint32_t r = 0; r < 4096; r++)
        for (size_t e = graph->first[r]; e < graph->first[r + 1]; e++)
            if (graph->peer[e] / 2048 != r / 2048)
                ck_abort_msg("%u is joined to %u", r, graph->peer[e]);
    ta_graph_destroy(graph);
    ta_traffic_destroy(traffic);
}
END_TEST

TEST_CASE(clique, folding_is_that_of_the_pairs, metrics_are_those_of_the_pairs,
          a_sample_keeps_what_each_group_sends_and_receives,
          a_graph_has_a_band_for_each_large_clique)
