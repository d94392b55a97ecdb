/* What a message costs, and which figures are guesses. */
#include "tests/unit/machine/helpers.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/machine/allocation.h"
#include "lib/machine/time_model.h"
#include "lib/probe/findings.h"

#define TREE                                                                   \
    "SwitchName=a Nodes=n[1-2]\nSwitchName=b Nodes=n[3-4]\nSwitchName=c "      \
    "Switches=a,b\n"
#define MATRIX                                                                 \
    "network: matrix\nnodes: n[1-4]\nbandwidth: "                              \
    "[[40,9,2,2],[9,40,2,2],[2,2,40,9],[2,2,9,40]]\n"
#define GIVEN "within_node_latency=0.5,between_nodes_latency=3,hop_latency=1.5"
#define ALL_GUESSED                                                            \
    (TA_GUESSED_BANDWIDTH | TA_GUESSED_LATENCY | TA_GUESSED_COPY_BANDWIDTH)

static const char *const names[] = {"n1", "n2", "n3", "n4", "stranger"};

static struct ta_machine *imported(const struct ta_machine *machine)
{
    struct ta_buffer yaml = {0};

    ck_assert(!ta_machine_write(machine, NULL, &yaml, NULL));

    struct ta_machine *copy = machine_of(yaml.data, NULL);

    ta_buffer_clear(&yaml);
    return copy;
}

static unsigned guesses_of(const struct ta_machine *machine, uint32_t nodes)
{
    struct ta_allocation *job =
        ta_allocation_create(machine, names, nodes, NULL, NULL);
    unsigned guesses = ta_allocation_guesses(job);

    ta_allocation_destroy(job);
    return guesses;
}

/* From n1 to n1, n2 and n3. */
static void assert_latencies(const struct ta_machine *machine,
                             const double us[3])
{
    struct ta_allocation *job =
        ta_allocation_create(machine, names, 4, NULL, NULL);

    for (uint32_t n = 0; n < 3; n++)
        ck_assert_double_eq_tol(ta_allocation_latency(job, 0, n), us[n] * 1e-6,
                                1e-12);
    ta_allocation_destroy(job);
}

START_TEST(a_latency_is_stated_or_measured_or_assumed_or_guessed)
{
    static const struct {
        const char *text;
        const char *assume;
        double us[3];
        unsigned guesses;
    } cases[] = {
        {TREE, NULL, {0.25, 1.2, 1.7}, ALL_GUESSED},
        {TREE, "hop_latency=0", {0.25, 1.2, 1.2}, ALL_GUESSED},
        {TREE,
         GIVEN ",within_node_bandwidth=9",
         {0.5, 3, 6},
         TA_GUESSED_BANDWIDTH},
        {MATRIX, NULL, {0.25, 1.2, 1.7}, TA_GUESSED_LATENCY},
        {MATRIX "latency: [[1,4,9,9],[4,1,9,900],[9,9,~,4],[9,9,4,0]]",
         GIVEN,
         {1, 4, 9},
         0},
        {MATRIX "measurements: [[n1,n2,9,7], [n1,n3,2]]",
         GIVEN,
         {0.5, 7, 10},
         0},
        {MATRIX
         "measurements: [[n1,n2,9,7], [n1,n3,2,6]]\nwithin_node_latency: 2",
         NULL,
         {2, 7, 7},
         0},
        {MATRIX "measurements: [[n1,n2,9,7]]\nbetween_nodes_latency: 5",
         GIVEN,
         {0.5, 5, 8},
         0},
    };

    for (size_t i = 0; i < TA_COUNT(cases); i++) {
        struct ta_machine_options options = {.assume = cases[i].assume};
        struct ta_machine *machine = ta_machine_parse(
            cases[i].text, strlen(cases[i].text), "f", &options, NULL, NULL);
        struct ta_machine *copy = imported(machine);

        assert_latencies(machine, cases[i].us);
        assert_latencies(copy, cases[i].us);
        ck_assert_uint_eq(guesses_of(machine, 4), cases[i].guesses);
        ck_assert_uint_eq(guesses_of(copy, 4), cases[i].guesses);
        ta_machine_destroy(copy);
        ta_machine_destroy(machine);
    }
    assert_latencies(NULL, (double[]){0.25, 1.2, 1.2});
    ck_assert_uint_eq(guesses_of(NULL, 4), ALL_GUESSED);
}
END_TEST

START_TEST(only_what_the_jobs_nodes_need_counts_as_a_guess)
{
    struct ta_machine *machine = machine_of(
        MATRIX "within_node_latency: 1\nbetween_nodes_latency: 2", NULL);

    ck_assert_uint_eq(guesses_of(machine, 2), 0);
    ck_assert_uint_eq(guesses_of(machine, 4), TA_GUESSED_LATENCY);
    ck_assert_uint_eq(guesses_of(machine, 5),
                      TA_GUESSED_LATENCY | TA_GUESSED_BANDWIDTH);
    ta_machine_destroy(machine);
}
END_TEST

START_TEST(each_format_knows_whether_its_bandwidths_are_guesses)
{
    static const struct {
        const char *file;
        const char *assume;
        bool guessed;
    } cases[] = {
        {"tree.conf", NULL, true},
        {"tree.conf", "node_bandwidth=25", true},
        {"tree.conf", "taper=1", true},
        {"tree.conf", "node_bandwidth=12.5,taper=2", false},
        {"block.scontrol", "node_bandwidth=25,link_bandwidth=50", false},
        {"ring.conf", "node_bandwidth=25", true},
        {"ring.conf", "node_bandwidth=25,link_bandwidth=50", false},
        {"slurm.yaml", NULL, true},
        {"records.ibnet", NULL, false},
        {"ports.ibnet", NULL, true},
        {"xe.xtdb2proc", NULL, true},
        {"xc.xtprocadmin", NULL, true},
        {"hsn.txt", "node_bandwidth=25,link_bandwidth=25", true},
        {"hsn.txt", "node_bandwidth=25,link_bandwidth=25,taper=3", false},
        {"latencies.yaml", NULL, false},
        {"matrix.yaml", NULL, true},
        {"version1.yaml", NULL, true},
    };

    for (size_t i = 0; i < TA_COUNT(cases); i++) {
        struct ta_buffer text = read_sample(cases[i].file);
        struct ta_machine_options options = {.assume = cases[i].assume};
        struct ta_machine *machine =
            ta_machine_parse(text.data, text.size, "f", &options, NULL, NULL);
        struct ta_machine *copy = imported(machine);

        ck_assert_msg(ta_machine_network(machine)->guessed_bandwidth ==
                              cases[i].guessed &&
                          ta_machine_network(copy)->guessed_bandwidth ==
                              cases[i].guessed,
                      "case %zu", i);
        ta_machine_destroy(copy);
        ta_machine_destroy(machine);
        ta_buffer_clear(&text);
    }
}
END_TEST

/* `machine import` of commit ed7fe15 wrote the sample. */
START_TEST(a_file_of_version_1_is_written_back_unchanged)
{
    struct ta_buffer text = read_sample("version1.yaml");
    struct ta_buffer again = {0};
    struct ta_machine *machine = machine_of(text.data, NULL);

    ck_assert(ta_machine_time_model(machine)->base_seconds == 0.5);
    ck_assert_uint_eq(guesses_of(machine, 4), ALL_GUESSED);
    ck_assert(!ta_machine_write(machine, NULL, &again, NULL));
    ck_assert_str_eq(again.data, text.data);
    ta_machine_destroy(machine);
    ta_buffer_clear(&again);
    ta_buffer_clear(&text);
}
END_TEST

START_TEST(what_probe_found_leaves_nothing_to_guess)
{
    struct ta_sample samples[] = {{0, 1, 9e9, 3e-6}, {2, 3, 9e9, 3e-6},
                                  {0, 2, 2e9, 6e-6}, {0, 3, 2e9, 6e-6},
                                  {1, 2, 2e9, 6e-3}, {1, 3, 2e9, 6e-6}};
    struct ta_survey survey = {4, TA_COUNT(samples), 0, samples};
    struct ta_levels levels = {1, false, {2}, {(uint32_t[]){0, 0, 1, 1}}};
    struct ta_findings findings = {
        names, &survey, &levels, {(double[]){2e9, 2e9}}, 40e9, 0.5e-6};
    struct ta_buffer yaml = {0};

    ck_assert(!ta_findings_yaml(&findings, &yaml, NULL));
    ck_assert(strstr(yaml.data, "\nhop_latency: 1.5 "));

    struct ta_machine *machine = machine_of(yaml.data, NULL);

    assert_latencies(machine, (double[]){0.5, 3, 6});
    ck_assert_uint_eq(guesses_of(machine, 4), 0);
    ta_machine_destroy(machine);
    ta_buffer_clear(&yaml);
}
END_TEST

TEST_CASE(latency, a_latency_is_stated_or_measured_or_assumed_or_guessed,
          only_what_the_jobs_nodes_need_counts_as_a_guess,
          each_format_knows_whether_its_bandwidths_are_guesses,
          a_file_of_version_1_is_written_back_unchanged,
          what_probe_found_leaves_nothing_to_guess)
