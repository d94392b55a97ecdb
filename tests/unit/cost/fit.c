#include <math.h>
#include <string.h>

#include "lib/base/random.h"
#include "lib/cost/fit.h"
#include "lib/cost/metrics.h"
#include "lib/graph/builder.h"
#include "lib/mapping/map.h"
#include "tests/unit/runner.h"

#define RUNS 120

static const struct ta_time_model truth = {
    .base_seconds = 0.25,
    .weight = {
        [TA_METRIC_WH] = 2e-10, [TA_METRIC_MC] = 0.9, [TA_METRIC_ICM] = 3e-6}};

/* Metrics of very different sizes, which mostly rise and fall together. */
static struct ta_fit fit_synthetic(double noise, size_t distinct)
{
    static struct ta_observation runs[RUNS];
    struct ta_random random = {3};
    bool used[TA_METRICS];
    struct ta_fit fit;

    for (size_t i = 0; i < RUNS; i++) {
        double shared = ta_random_unit(&random);

        for (enum ta_metric m = 0; m < TA_METRICS; m++) {
            double size = m == TA_METRIC_WH ? 1e9 : m == TA_METRIC_MC ? 1 : 1e5;

            used[m] = true;
            runs[i].metrics[m] = i < distinct
                                     ? size * (shared + ta_random_unit(&random))
                                     : runs[i - distinct].metrics[m];
        }
        runs[i].seconds = ta_time_model_predict(&truth, runs[i].metrics) +
                          noise * (ta_random_unit(&random) - 0.5);
    }
    ck_assert(!ta_fit_observations(runs, RUNS, used, &fit, NULL));
    return fit;
}

START_TEST(known_weights_come_back_exactly)
{
    struct ta_fit fit = fit_synthetic(0, RUNS);

    for (enum ta_metric m = 0; m < TA_METRICS; m++)
        ck_assert_double_le(fabs(fit.model.weight[m] - truth.weight[m]),
                            1e-6 * truth.weight[m] + 1e-14);
    ck_assert_double_eq_tol(fit.model.base_seconds, 0.25, 1e-6);
    ck_assert_double_lt(fit.error_s, 1e-6);
    ck_assert_double_eq_tol(fit.spearman, 1, 1e-9);
    ck_assert_double_lt(fit.spearman_hop_bytes, 0.9);
}
END_TEST

START_TEST(known_weights_come_back_through_noise)
{
    struct ta_fit fit = fit_synthetic(0.05, RUNS);

    for (enum ta_metric m = 0; m < TA_METRICS; m++) {
        if (truth.weight[m] > 0)
            ck_assert_double_eq_tol(fit.model.weight[m] / truth.weight[m], 1,
                                    0.1);
        else
            ck_assert_double_lt(fit.standardised[m], 0.01);
    }
    /* The noise's own deviation is 0.0144. */
    ck_assert_double_eq_tol(fit.error_s, 0.0155, 0.004);
}
END_TEST

START_TEST(repeats_do_not_flatter_the_held_out_error)
{
    /* Five runs can be fitted perfectly, but not predicted. */
    struct ta_fit fit = fit_synthetic(0, 5);

    ck_assert_uint_eq(fit.runs, 5);
    ck_assert_double_gt(fit.error_s, 0.01);
}
END_TEST

START_TEST(a_model_refuses_what_it_cannot_mean)
{
    struct ta_time_model model = {0};
    struct ta_error err;

    ck_assert(ta_time_model_set(&model, "hop_bytes", -1, &err));
    ck_assert(strstr(err.message, "below 0"));
    ck_assert(ta_time_model_set(&model, "version", 2, &err));
    ck_assert(strstr(err.message, "version 2"));
    ck_assert(ta_time_model_set(&model, "hop_byte", 1, &err));
    ck_assert(ta_time_model_set(&model, "base_seconds", NAN, &err));
}
END_TEST

#define RANKS 16

static double predict(const struct ta_problem *problem,
                      const struct ta_time_model *model,
                      const uint32_t *node_of)
{
    struct ta_metrics *metrics =
        ta_metrics_create(problem->traffic, problem->allocation, node_of, NULL);
    double seconds = ta_time_model_predict(model, metrics->value);

    ta_metrics_destroy(metrics);
    return seconds;
}

static void check_objective(const struct ta_problem *problem,
                            const struct ta_time_model *model, double best_s)
{
    struct ta_map_options options = ta_map_defaults();
    struct ta_map_result result;
    struct ta_error err;
    uint32_t node_of[RANKS];
    uint32_t again[RANKS];

    options.objective = TA_OBJECTIVE_TIME;
    options.effort = TA_EFFORT_FAST;
    ck_assert(ta_map(problem, &options, node_of, &result, &err));
    ck_assert(strstr(err.message, "topoaware fit"));
    options.time_model = model;
    ck_assert(!ta_map(problem, &options, node_of, &result, &err));
    ck_assert_double_eq(predict(problem, model, node_of), best_s);
    ck_assert_uint_eq(node_of[0], problem->initial[0]);
    options.threads = 2;
    ck_assert(!ta_map(problem, &options, again, &result, &err));
    ck_assert_mem_eq(node_of, again, sizeof(again));
}

/* On a square of ranks, rows exchange many bytes and columns many messages.
 * A node can hold a row or a column. */
START_TEST(the_objective_follows_the_model)
{
    const char *const names[] = {"a", "b", "c", "d"};
    struct ta_flow flows[2 * RANKS];
    uint32_t diagonals[RANKS];
    bool pinned[RANKS] = {true};

    for (uint32_t r = 0; r < RANKS; r++) {
        flows[2 * r] = (struct ta_flow){r, r / 4 * 4 + (r + 1) % 4, 1e6, 1};
        flows[2 * r + 1] = (struct ta_flow){r, (r + 4) % RANKS, 1e3, 1e3};
        diagonals[r] = (r + r / 4) % 4;
    }

    struct ta_traffic *traffic =
        ta_traffic_from_flows(RANKS, flows, 2 * RANKS, NULL);
    struct ta_allocation *allocation =
        ta_allocation_create(NULL, names, 4, NULL, NULL);
    struct ta_problem problem = {.traffic = traffic,
                                 .allocation = allocation,
                                 .initial = diagonals,
                                 .pinned = pinned};

    check_objective(&problem,
                    &(struct ta_time_model){.weight[TA_METRIC_ICM] = 1}, RANKS);
    check_objective(&problem,
                    &(struct ta_time_model){.weight[TA_METRIC_ICV] = 1},
                    RANKS * 1e3);
    ta_allocation_destroy(allocation);
    ta_traffic_destroy(traffic);
}
END_TEST

TEST_CASE(model, known_weights_come_back_exactly,
          known_weights_come_back_through_noise,
          repeats_do_not_flatter_the_held_out_error,
          a_model_refuses_what_it_cannot_mean, the_objective_follows_the_model)
