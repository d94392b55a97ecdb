#include <math.h>
#include <string.h>

#include "lib/base/random.h"
#include "lib/graph/builder.h"
#include "lib/replay/script.h"
#include "lib/replay/timings.h"
#include "tests/unit/runner.h"

static struct ta_script script_of(const struct ta_flow *flows, size_t count,
                                  const double *sizes, double scale)
{
    struct ta_traffic *traffic = ta_traffic_from_flows(8, flows, count, NULL);
    struct ta_script script;

    ck_assert(!ta_script_write(traffic, sizes, scale, &script, NULL));
    ta_traffic_destroy(traffic);
    return script;
}

START_TEST(each_pair_keeps_its_bytes_and_messages_at_any_scale)
{
    struct ta_random random = {4};

    for (int trial = 0; trial < 100; trial++) {
        double sizes[TA_SIZE_BINS] = {0};
        double scale = trial % 2 ? 1 : 0.125;
        double messages = 8 * (1 + ta_random_below(&random, 5000));
        struct ta_flow flow = {
            1, 5, messages * (100 + ta_random_below(&random, 50000)), messages};

        for (int i = 0; i < trial % 5; i++)
            sizes[ta_random_below(&random, 20)] = ta_random_below(&random, 999);

        struct ta_script script = script_of(&flow, 1, sizes, scale);
        struct ta_traffic *sent = ta_script_traffic(&script, NULL);

        ck_assert_double_eq(sent->messages[0], scale * messages);
        /* Sizes are whole bytes. */
        ck_assert_double_le(fabs(sent->bytes[0] - scale * flow.bytes),
                            (double)sent->messages[0] / 2);
        ta_traffic_destroy(sent);
        ta_script_clear(&script);
    }
}
END_TEST

START_TEST(sizes_follow_the_histogram)
{
    /* A halo, a reduction, and a pair that has both. */
    const struct ta_flow flows[] = {{0, 1, 1000 * 50000.0, 1000},
                                    {0, 2, 3000 * 12.0, 3000},
                                    {1, 2, 200 * 50000.0 + 800 * 12, 1000}};
    double sizes[TA_SIZE_BINS] = {0};
    double replayed[TA_SIZE_BINS] = {0};

    sizes[ta_size_bin(50000)] = 1200;
    sizes[ta_size_bin(12)] = 3800;

    struct ta_script script = script_of(flows, 3, sizes, 1);

    for (size_t i = 0; i < script.count; i++)
        replayed[ta_size_bin(script.bursts[i].size)] += script.bursts[i].count;
    for (unsigned bin = 0; bin < TA_SIZE_BINS; bin++)
        ck_assert_double_le(fabs(replayed[bin] - sizes[bin]), 10);
    ta_script_clear(&script);
}
END_TEST

START_TEST(steps_send_everything_and_never_too_much)
{
    const double no_sizes[TA_SIZE_BINS] = {0};
    const struct ta_flow uncounted[] = {{0, 1, 1e10, 0}, {2, 1, 3e6, 0}};
    struct ta_script script = script_of(uncounted, 2, no_sizes, 1);

    for (size_t i = 0; i < script.count; i++) {
        const struct ta_burst *burst = &script.bursts[i];
        uint64_t sent = 0;
        uint64_t most = 0;

        for (uint64_t step = 0; step < script.steps; step++) {
            uint64_t share = ta_burst_share(burst, step, script.steps);

            sent += share;
            most = share > most ? share : most;
        }
        ck_assert_uint_eq(sent, burst->count);
        ck_assert_uint_le(most * burst->size, 2 * TA_SCRIPT_UNCOUNTED_BYTES);
    }
    ta_script_clear(&script);
}
END_TEST

static int parse(const char *text, struct ta_timings *timings,
                 struct ta_error *err)
{
    struct ta_buffer bytes = {0};

    ta_buffer_puts(&bytes, text);

    int status = ta_timings_parse(&bytes, "times", timings, err);

    ta_buffer_clear(&bytes);
    return status;
}

static void check_two_placements(const char *text)
{
    struct ta_timings timings = {0};
    struct ta_error err = {0};

    ck_assert_msg(!parse(text, &timings, &err), "%s", err.message);
    ck_assert_uint_eq(timings.count, 2);

    const struct ta_timed *timed = timings.placements;

    ck_assert_str_eq(timed[1].name, "a, \"b\"");
    ck_assert(timed[0].rounds == 2 && timed[0].seconds[1] == 2.5);
    ck_assert(timed[1].rounds == 1 && timed[1].seconds[0] == 0.5);
    ck_assert(timed[1].metrics[TA_METRIC_WH] == 40);
    ck_assert(timed[1].measured[TA_METRIC_WH] &&
              !timed[1].measured[TA_METRIC_MC]);
    ta_timings_clear(&timings);
}

static const char version_1[] =
    "{\"format\": \"topoaware-replay\", \"version\": 1, \"later\": true,"
    " \"placements\": ["
    "{\"name\": \"block\", \"seconds\": [2, 2.5],"
    " \"metrics\": {\"hop_bytes\": 100}},"
    "{\"name\": \"a, \\\"b\\\"\", \"seconds\": [0.5],"
    " \"metrics\": {\"hop_bytes\": 40, \"later\": 1}}]}";

START_TEST(times_read_alike_however_they_were_saved)
{
    check_two_placements(version_1);
    check_two_placements("placement,seconds,Hop bytes\nblock,2,100\n"
                         "\"a, \"\"b\"\"\",0.5,40\nblock,2.5,100\n");
    check_two_placements("# by NumPy\n# seconds WH placement\n2 100 block\n"
                         "0.5 40 \"a, \"\"b\"\"\"\n2.5 100 block\n");
    check_two_placements("# seconds by placement\n#,placement,seconds,WH\n"
                         "1,block,2,100\n2,\"a, \"\"b\"\"\",0.5,40\n"
                         "3,block,2.5,100\n");
    check_two_placements(
        "\xef\xbb\xbfMy runs\r\n\r\nWH;Note;Seconds;PLACEMENT\r\n"
        "100;;2;block\r\n1e2;x;2,5;block\r\n;;;\r\n"
        "WH;Note;Seconds;PLACEMENT\r\n40;;0,5;\"a, \"\"b\"\"\"");
}
END_TEST

START_TEST(what_is_written_reads_back)
{
    struct ta_timings timings = {0};
    struct ta_buffer csv = {0};
    struct ta_buffer text = {0};
    struct ta_json json = {0};

    ck_assert(!parse(version_1, &timings, NULL));
    ck_assert(!ta_timings_judge(&timings, NULL));
    ta_timings_csv(&timings, &csv);
    check_two_placements(csv.data);
    ta_timings_json(&timings, &json);
    ck_assert(!ta_json_print(&json, TA_JSON_INDENTED, &text, NULL));
    check_two_placements(text.data);
    ta_buffer_clear(&csv);
    ta_buffer_clear(&text);
    ta_timings_clear(&timings);
}
END_TEST

START_TEST(bad_times_name_their_cause)
{
    static const char *const cases[][2] = {
        {"seconds,WH\n1,2\n-1,2\n", "times:3: seconds is '-1'"},
        {"seconds,WH\n1,lots\n", "times:2: hop_bytes is 'lots'"},
        {"seconds,WH\n1\n", "times:2: the line ends before column 2"},
        {"seconds,WH\n1,5,2\n", "times:2: more fields"},
        {"seconds,WH,hop_bytes\n", "times:1: columns 2 and 3"},
        {"seconds;WH\n1;12.000\n1,5;2\n", "times:2: '12.000' has a point"},
        {"placement,seconds\na,1\nTotal,1\n", "times:3: the row 'Total'"},
        {"a,b,seconds,WH\nx,sum,1,1\n,Mean:,1,1\n", "times:3: the row 'Mean:'"},
        {"# seconds WH\n1 2\n3 x\n", "times:3: hop_bytes is 'x'"},
        {"seconds,WH\n", "holds no times"},
        {"time,WH\n1,2\n", "column 'seconds'"},
        {"{\"format\": \"topoaware-replay\", \"version\": 2}",
         "not the number 1"},
        {"{}", "not from topoaware replay"},
    };

    for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
        struct ta_timings timings = {0};
        struct ta_error err;

        ck_assert(parse(cases[i][0], &timings, &err));
        ck_assert_msg(strstr(err.message, cases[i][1]), "%s", err.message);
    }
}
END_TEST

START_TEST(only_a_clear_difference_gets_a_verdict)
{
    static const double offset[] = {0, -20, 0.5, 20};
    struct ta_timings timings = {0};

    for (size_t i = 0; i < 4; i++) {
        struct ta_timed *timed = ta_timings_add(&timings, "any", NULL);

        for (int round = 0; round < 7; round++)
            ck_assert(!ta_timed_add_round(timed, 37 + round + offset[i], NULL));
    }
    ck_assert(!ta_timings_judge(&timings, NULL));
    ck_assert_int_eq(timings.placements[1].outcome, TA_OUTCOME_FASTER);
    ck_assert_double_eq(timings.placements[1].ratio, 0.5);
    ck_assert_int_eq(timings.placements[2].outcome, TA_OUTCOME_NOISE);
    ck_assert_int_eq(timings.placements[3].outcome, TA_OUTCOME_SLOWER);
    ta_timings_clear(&timings);
}
END_TEST

/* Four rounds each can show one difference, with p = 2/70, but not two. */
START_TEST(too_few_rounds_are_not_called_noise)
{
    struct ta_timings timings = {0};

    for (size_t i = 0; i < 3; i++) {
        struct ta_timed *timed = ta_timings_add(&timings, "any", NULL);

        for (int round = 0; round < 4; round++)
            ck_assert(!ta_timed_add_round(timed, (i ? 1 : 50) + round, NULL));
        ck_assert(!ta_timings_judge(&timings, NULL));
        ck_assert_str_eq(ta_outcome_name(timed->outcome),
                         i == 0   ? "baseline"
                         : i == 1 ? "faster"
                                  : "too few rounds");
    }
    ta_timings_clear(&timings);
}
END_TEST

TEST_CASE(replay, each_pair_keeps_its_bytes_and_messages_at_any_scale,
          sizes_follow_the_histogram, steps_send_everything_and_never_too_much,
          times_read_alike_however_they_were_saved, what_is_written_reads_back,
          bad_times_name_their_cause, only_a_clear_difference_gets_a_verdict,
          too_few_rounds_are_not_called_noise)
