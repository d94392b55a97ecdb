#include "lib/report/report.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/report/coordinates.h"
#include "lib/report/svg.h"
#include "lib/report/verdict.h"
#include "tests/unit/fixture.h"
#include "tests/unit/runner.h"

/* A report that has only what a verdict needs. Both metrics start at 100. */
struct costs {
    struct ta_metrics before;
    struct ta_metrics after;
    struct ta_report report;
};

static void costs_init(struct costs *costs, double hop_bytes, double busiest_s)
{
    *costs = (struct costs){
        .before.value = {[TA_METRIC_WH] = 100, [TA_METRIC_MC] = 100},
        .after.value = {[TA_METRIC_WH] = hop_bytes, [TA_METRIC_MC] = busiest_s},
        .report = {.baseline = "block",
                   .method = "auto",
                   .score_before = {.hop_bytes = 100, .max_congestion = 100},
                   .score_after = {.hop_bytes = hop_bytes,
                                   .max_congestion = busiest_s},
                   .before = &costs->before,
                   .after = &costs->after}};
}

START_TEST(the_model_weighs_hop_bytes_and_the_busiest_link)
{
    static const struct {
        double hop_bytes;
        double busiest_s;
        const char *key;
    } rows[] = {{100, 100, "none"}, {99, 100, "none"}, {99, 101, "loss"},
                {90, 100, "gain"},  {100, 90, "gain"}, {110, 100, "loss"},
                {100, 110, "loss"}, {90, 110, "mixed"}};

    for (size_t i = 0; i < TA_COUNT(rows); i++) {
        struct costs costs;

        costs_init(&costs, rows[i].hop_bytes, rows[i].busiest_s);
        struct ta_report_verdict verdict = ta_report_judge(&costs.report);

        ck_assert_str_eq(verdict.key, rows[i].key);
        ck_assert(!verdict.measured);
    }
}
END_TEST

START_TEST(a_fitted_model_counts_only_if_its_times_are_positive)
{
    struct ta_time_model model = {.weight[TA_METRIC_ICM] = 1};
    struct costs costs;

    costs_init(&costs, 90, 90);
    costs.before.value[TA_METRIC_ICM] = 10;
    costs.after.value[TA_METRIC_ICM] = 20;
    costs.report.time_model = &model;
    ck_assert_str_eq(ta_report_judge(&costs.report).key, "mixed");
    model.base_seconds = -15;
    ck_assert_str_eq(ta_report_judge(&costs.report).key, "gain");
}
END_TEST

START_TEST(a_forecast_decides_and_a_tiny_saving_is_called_negligible)
{
    struct costs costs;
    struct ta_forecast *after = &costs.report.score_after.forecast;

    costs_init(&costs, 50, 50);
    costs.report.score_before.forecast.seconds = 8e-4;
    *after = (struct ta_forecast){.priced = true,
                                  .seconds = 4e-4,
                                  .long_run_ratio = 0.5,
                                  .worst_ratio = 0.5,
                                  .run_s = 3.5,
                                  .mpi_s = 3,
                                  .guesses_bandwidth = true};
    struct ta_report_verdict verdict = ta_report_judge(&costs.report);

    ck_assert_str_eq(verdict.key, "none");
    ck_assert_str_eq(verdict.headline,
                     "The saving is negligible, by guessed bandwidths");
    ck_assert(strstr(verdict.detail, "saves 400 us, under 0.1% of the"));
    after->run_s = after->mpi_s = 0.01;
    ck_assert_str_eq(ta_report_judge(&costs.report).key, "gain");
    after->overloads = true;
    ck_assert_str_eq(ta_report_judge(&costs.report).key, "mixed");
    after->long_run_ratio = 1;
    ck_assert_str_eq(ta_report_judge(&costs.report).key, "loss");
}
END_TEST

/* The model promises a gain, and the new order takes `ratio` of the time. */
static struct ta_report_verdict timed(const char *name, unsigned rounds,
                                      double ratio)
{
    struct ta_timings timings = {0};
    struct costs costs;

    for (int i = 0; i < 2; i++) {
        struct ta_timed *placement =
            ta_timings_add(&timings, i ? name : "block", NULL);

        for (unsigned round = 0; round < rounds; round++)
            ck_assert(!ta_timed_add_round(
                placement, (i ? ratio : 1) + 0.001 * round, NULL));
    }
    ck_assert(!ta_timings_judge(&timings, NULL));
    costs_init(&costs, 50, 50);
    costs.report.timings = &timings;
    struct ta_report_verdict verdict = ta_report_judge(&costs.report);

    ta_timings_clear(&timings);
    return verdict;
}

START_TEST(only_a_sound_measurement_overrules_the_model)
{
    static const struct {
        const char *name;
        double ratio;
        const char *key;
        unsigned rounds;
        bool measured;
    } rows[] = {{"auto", 0.5, "gain", 10, true},
                {"auto", 2, "loss", 10, true},
                {"auto", 1, "none", 10, true},
                {"auto", 2, "gain", 1, false},
                {"rcm", 2, "gain", 10, false}};

    for (size_t i = 0; i < TA_COUNT(rows); i++) {
        struct ta_report_verdict verdict =
            timed(rows[i].name, rows[i].rounds, rows[i].ratio);

        ck_assert_str_eq(verdict.key, rows[i].key);
        ck_assert_int_eq(verdict.measured, rows[i].measured);
    }
}
END_TEST

START_TEST(text_is_escaped_and_cut_between_characters)
{
    struct ta_buffer out = {0};

    ta_svg_escape(&out, "<a&\"'>é\x01\xc0\x80\xed\xa0\x80");
    ck_assert_str_eq(out.data, "&#60;a&#38;&#34;&#39;&#62;é??????");
    ta_buffer_clear(&out);
    ck_assert_str_eq(ta_svg_label("short").text, "short");
    ck_assert_str_eq(ta_svg_label("éééééééééééé").text, "éééé…ééé");
}
END_TEST

START_TEST(a_rounded_axis_covers_its_data)
{
    double high = 1e-9;

    for (int i = 0; i < 90; i++) {
        struct ta_axis axis = {.low = high / 3, .high = high};

        ta_axis_round(&axis);
        ck_assert_double_ge(ta_axis_part(&axis, high / 3), -1e-9);
        ck_assert_double_le(ta_axis_part(&axis, high), 1 + 1e-9);
        ck_assert_double_gt(ta_axis_part(&axis, high), 0.5);
        high *= 1.7;
    }
}
END_TEST

START_TEST(nodes_sort_by_switch_and_unknown_ones_come_last)
{
    static const uint32_t positions[] = {TA_NO_NODE, 40, 17, 3};
    struct ta_machine *machine =
        ta_machine_parse(TREE, strlen(TREE), "tree", NULL, NULL, NULL);
    struct ta_coordinates *sorted =
        ta_coordinates_sort(ta_machine_network(machine), positions, 4, NULL);

    for (uint32_t i = 0; i < 4; i++)
        ck_assert_uint_eq(sorted[i].index, 3 - i);
    free(sorted);
    ta_machine_destroy(machine);
}
END_TEST

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;

    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void check_page(const char *machine)
{
    static const char *const names[] = {"<x>0", "<x>1", "<x>2", "<x>3"};
    struct fixture fixture;
    struct ta_buffer page = {0};
    struct ta_error err;

    fixture_init(&fixture, pattern_traffic("stencil:8x8"), machine, "n[0-3]",
                 NULL);
    fixture_measure(&fixture);
    struct ta_report report = {.profile = "<x>",
                               .machine = "<x>",
                               .baseline = "<x>",
                               .method = "<x>",
                               .node_names = names,
                               .problem = &fixture.problem,
                               .node_of = fixture.node_of,
                               .before = fixture.metrics,
                               .after = fixture.metrics};

    ck_assert(!ta_report_html(&report, &page, &err));
    ck_assert_uint_eq(occurrences(page.data, "<x>"), 0);
    ck_assert_uint_gt(occurrences(page.data, "&#60;x&#62;"), 3);
    ck_assert_uint_eq(
        occurrences(page.data, "\"nan") + occurrences(page.data, "-nan"), 0);
    ck_assert_uint_eq(occurrences(page.data, "<figure "), 7);
    ck_assert_uint_ge(occurrences(page.data, "<svg "), 3);
    ck_assert_uint_eq(occurrences(page.data, "<svg "),
                      occurrences(page.data, "</svg>"));
    ck_assert(ta_report_figure(&report, "replay", &page, &err));
    ck_assert_ptr_nonnull(strstr(err.message, "figure replay is empty"));
    ck_assert(ta_report_figure(&report, "rank", &page, &err));
    ck_assert_ptr_nonnull(strstr(err.message, "no figure is named 'rank'"));
    ta_buffer_clear(&page);
    fixture_clear(&fixture);
}

START_TEST(a_page_is_whole_and_keeps_names_as_text_on_every_network)
{
    static const char *const machines[] = {
        NULL, TORUS, RING, TREE, DRAGONFLY("direct"), MATRIX};

    for (size_t i = 0; i < TA_COUNT(machines); i++)
        check_page(machines[i]);
}
END_TEST

TEST_CASE(verdict, the_model_weighs_hop_bytes_and_the_busiest_link,
          a_fitted_model_counts_only_if_its_times_are_positive,
          a_forecast_decides_and_a_tiny_saving_is_called_negligible,
          only_a_sound_measurement_overrules_the_model)

TEST_CASE(figures, text_is_escaped_and_cut_between_characters,
          a_rounded_axis_covers_its_data,
          nodes_sort_by_switch_and_unknown_ones_come_last,
          a_page_is_whole_and_keeps_names_as_text_on_every_network)
