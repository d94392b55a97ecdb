#include "tests/unit/program.h"

#include "lib/base/alloc.h"
#include "lib/cost/accept.h"
#include "lib/graph/builder.h"

#define KIB 1024

/* Rank r goes where rank r with its two octal digits exchanged was. */
static struct ta_forecast transposed(struct program *program)
{
    program_place(program, "n[0-7]");
    for (uint32_t r = 0; r < PROGRAM_RANKS; r++)
        program->node_of[r] = r % 8;
    return program_price(program);
}

START_TEST(bytes_take_the_time_of_the_busiest_link)
{
    struct program program;

    program_init(&program);
    program_lines(&program, 8, 8, 100000000, 1, false);
    program_place(&program, "n[0-7]");
    /* Eight ranks send 0.1 GB to each of two nodes, at 10 GB/s. */
    ck_assert_double_eq_tol(program_price(&program).seconds, 0.16, 1e-4);
    ck_assert_double_eq_tol(program_price(&program).worst_ratio, 1, 1e-9);
    program_clear(&program);
}
END_TEST

START_TEST(traffic_inside_a_node_is_not_free)
{
    struct program program;

    program_init(&program);
    program_lines(&program, 1, 8, 100000000, 1, false);
    program_place(&program, "n[0-7]");
    ck_assert_double_eq_tol(
        program_price(&program).seconds,
        2e8 / ta_allocation_copy_bandwidth(program.problem->allocation), 1e-4);
    program_clear(&program);
}
END_TEST

START_TEST(empty_messages_cost_their_latency)
{
    struct program program;

    program_init(&program);
    program_lines(&program, 1, 8, 0, 1000, false);
    struct ta_forecast forecast = transposed(&program);
    const struct ta_allocation *allocation = program.problem->allocation;

    ck_assert_double_eq_tol(forecast.long_run_ratio,
                            ta_allocation_latency(allocation, 0, 1) /
                                ta_allocation_latency(allocation, 0, 0),
                            1e-6);
    program_clear(&program);
}
END_TEST

/* Each half of the job in turn sends over its own nodes' links. */
START_TEST(phases_add_up_and_do_not_share_links)
{
    double seconds[2];

    for (int apart = 0; apart < 2; apart++) {
        struct program program;

        program_init(&program);
        program_calls(&program, 1, 32, TA_OP_ALLTOALLV, 1000000, 1);
        if (apart)
            program_phase(&program);
        program.profile->phases.calls[1].phase = apart;
        program_place(&program, "n[0-7]");
        seconds[apart] = program_price(&program).seconds;
        program_clear(&program);
    }
    ck_assert_double_eq_tol(seconds[0], 8 * 24 * 1e6 / 10e9, 1e-4);
    ck_assert_double_eq_tol(seconds[1], 2 * seconds[0], 1e-9);
}
END_TEST

/* Recursive doubling would gain from this order, and a ring loses by it. */
START_TEST(a_collective_is_priced_under_its_worst_algorithm)
{
    struct program program;

    program_init(&program);
    program_calls(&program, 1, 64, TA_OP_ALLGATHER, 8 * KIB, 10);
    struct ta_forecast forecast = transposed(&program);

    ck_assert_double_ge(forecast.long_run_ratio, 1);
    ck_assert_double_gt(forecast.worst_ratio, 3);
    program_clear(&program);
}
END_TEST

START_TEST(pairs_without_their_calls_earn_nothing)
{
    for (unsigned kind = 0; kind <= TA_KIND_COLLECTIVE; kind++) {
        struct program program;
        struct ta_flow flows[PROGRAM_RANKS];

        program_init(&program);
        for (uint32_t r = 0; r < PROGRAM_RANKS; r++)
            flows[r] = (struct ta_flow){r, r ^ 32, 1e7, 10};
        program.profile->kind[kind].matrix =
            ta_traffic_from_flows(PROGRAM_RANKS, flows, PROGRAM_RANKS, NULL);
        struct ta_forecast forecast = transposed(&program);

        if (kind == TA_KIND_COLLECTIVE)
            ck_assert_double_ge(forecast.long_run_ratio, 1);
        else
            ck_assert_double_lt(forecast.worst_ratio, 0.2);
        program_clear(&program);
    }
}
END_TEST

START_TEST(groups_that_follow_the_nodes_neither_gain_nor_lose)
{
    for (unsigned membership = 0; membership < TA_MEMBERSHIPS; membership++) {
        struct program program;

        program_init(&program);
        program_calls(&program, 8, 8, TA_OP_ALLTOALL, 64 * KIB, 10);
        for (uint32_t c = 0; c < 8; c++)
            program.profile->phases.communicator[c].membership = membership;
        double gain = 1 - transposed(&program).long_run_ratio;

        if (membership == TA_MEMBERS_FIXED)
            ck_assert_double_gt(gain, 0.5);
        else
            ck_assert_double_eq_tol(gain, 0, 1e-9);
        program_clear(&program);
    }
}
END_TEST

START_TEST(groups_that_may_follow_the_nodes_gain_from_moving_them_whole)
{
    struct program program;

    program_init(&program);
    program_calls(&program, 8, 2, TA_OP_ALLTOALL, 64 * KIB, 10);
    for (uint32_t c = 0; c < PROGRAM_RANKS / 2; c++)
        program.profile->phases.communicator[c].membership =
            TA_MEMBERS_MAY_FOLLOW;
    /* Each pair of nodes is under two switches, and then under one. */
    program_place(&program, "n0,n8,n1,n9,n2,n10,n3,n11");
    for (uint32_t r = 0; r < PROGRAM_RANKS; r++)
        program.node_of[r] = r / 32 * 4 + r / 16 % 2 + r / 8 % 2 * 2;
    ck_assert_double_lt(program_price(&program).worst_ratio, 0.6);
    program_clear(&program);
}
END_TEST

/* Only the settings differ from the baseline. */
START_TEST(parting_a_node_costs_a_large_broadcast_its_overlap)
{
    for (uint64_t bytes = 64 * KIB; bytes <= 1024 * KIB; bytes *= 16) {
        struct program program;

        program_init(&program);
        program_calls(&program, 1, 32, TA_OP_BCAST, bytes, 10);
        program_place(&program, "n[0-7]");
        const struct ta_judge *judge = program.problem->judge;
        struct ta_price same = judge->baseline;
        struct ta_forecast forecast = judge->forecast;

        same.parts_nodes = true;
        ta_price_forecast(&judge->baseline, &same, &forecast, NULL);
        if (bytes == 64 * KIB)
            ck_assert_double_eq_tol(forecast.worst_ratio, 1, 1e-9);
        else
            ck_assert_double_gt(forecast.worst_ratio, 1.2);
        program_clear(&program);
    }
}
END_TEST

/* A transpose gains more than the lines lose where their messages overlap, and
 * less than they lose where each waits for the last. */
START_TEST(relayed_messages_add_up_along_their_chain)
{
    for (int relayed = 0; relayed < 2; relayed++) {
        struct program program;

        program_init(&program);
        program_lines(&program, 1, 8, 8, 100, relayed);
        program_calls(&program, 8, 8, TA_OP_ALLTOALL, 16 * KIB, 10);
        ck_assert_int_eq(transposed(&program).worst_ratio > 1, relayed);
        program_clear(&program);
    }
}
END_TEST

START_TEST(start_up_does_not_pay_for_a_slower_main_loop)
{
    struct program program;

    program_init(&program);
    program_calls(&program, 8, 8, TA_OP_ALLTOALL, 1024 * KIB, 1);
    program_phase(&program);
    program_lines(&program, 1, 8, 16 * KIB, 20, false);
    struct ta_forecast forecast = transposed(&program);

    ck_assert_double_lt(forecast.seconds,
                        program.problem->judge->forecast.seconds / 2);
    ck_assert_double_gt(forecast.worst_ratio, 2);
    program_clear(&program);
}
END_TEST

START_TEST(a_start_up_that_repeats_does_not_grow_with_the_run)
{
    for (uint32_t known = 0; known < 2; known++) {
        struct program program;

        program_init(&program);
        program_calls(&program, 8, 8, TA_OP_ALLTOALL, 64 * KIB, 20);
        program.profile->phases.phase->start_up = known * TA_WHOLE_PHASE;
        program_phase(&program);
        program_lines(&program, 1, 8, 16 * KIB, 20, false);
        double ratio = transposed(&program).long_run_ratio;

        ck_assert_msg(known ? ratio > 2 : ratio < 0.5, "%g", ratio);
        program_clear(&program);
    }
}
END_TEST

/* Rank 7 is a server. The order speeds the others up, and parts it from its
 * client. That matters only if it computes for so long that all wait for it. */
START_TEST(a_phase_takes_as_long_as_its_slowest_role)
{
    for (int computes = 0; computes < 2; computes++) {
        struct program program;
        struct ta_flow flows[] = {{6, 7, 1e6, 10}, {0, 8, 1e8, 10}};

        program_init(&program);
        struct ta_profile *profile = program.profile;
        struct ta_phases *phases = &profile->phases;

        profile->loads.role = ta_alloc(PROGRAM_RANKS, 1, NULL);
        phases->phase->compute_ns = ta_alloc(PROGRAM_RANKS, 8, NULL);
        profile->loads.role[7] = 1;
        phases->phase->compute_ns[7] = computes * 1000000000ULL;
        phases->exchange[phases->exchange_count++].traffic =
            ta_traffic_from_flows(PROGRAM_RANKS, flows, 2, NULL);
        profile->kind[0].matrix =
            ta_traffic_from_flows(PROGRAM_RANKS, flows, 2, NULL);
        ck_assert_int_eq(transposed(&program).worst_ratio > 1, computes);
        program_clear(&program);
    }
}
END_TEST

/* The first half is slower, and stays. The second has its groups parted. */
START_TEST(a_loss_does_not_hide_behind_a_slower_role)
{
    struct program program;

    program_init(&program);
    struct ta_profile *profile = program.profile;

    program_calls(&program, 1, 32, TA_OP_ALLTOALL, 64 * KIB, 10);
    program_calls(&program, 1, 8, TA_OP_ALLTOALL, 64 * KIB, 10);
    for (uint32_t i = 1; i < 6; i++)
        profile->phases.calls[i].count = 0;
    profile->loads.role = ta_alloc(PROGRAM_RANKS, 1, NULL);
    for (uint32_t r = 32; r < PROGRAM_RANKS; r++)
        profile->loads.role[r] = 1;
    program_place(&program, "n[0-7]");
    for (uint32_t r = 32; r < PROGRAM_RANKS; r++)
        program.node_of[r] = 4 + r % 4;
    ck_assert_double_eq_tol(program_price(&program).long_run_ratio, 1, 1e-9);
    ck_assert_double_gt(program_price(&program).worst_ratio, 1.2);
    program_clear(&program);
}
END_TEST

/* Node 0 sends to the nodes on either side. One of those then moves half-way
 * round, where its flow may share a link with the other's. */
START_TEST(a_torus_may_break_its_ties_either_way)
{
    for (uint32_t moved = 1; moved <= 3; moved += 2) {
        struct program program;
        struct ta_flow flows[] = {{0, 16, 1e8, 1}, {1, 48, 1e8, 1}};

        program_init(&program);
        program.profile->kind[0].matrix =
            ta_traffic_from_flows(PROGRAM_RANKS, flows, 2, NULL);
        program_place_on(&program,
                         "network: torus\ndims: [4]\nbandwidth: [1]\n"
                         "node_bandwidth: 100\nnodes: n[0-3]\n",
                         "n[0-3]");
        for (uint32_t r = 0; r < PROGRAM_RANKS; r++)
            if (r / 16 == moved || r / 16 == 2)
                program.node_of[r] = moved + 2 - r / 16;
        ck_assert_double_eq_tol(program_price(&program).worst_ratio, 2, 0.2);
        program_clear(&program);
    }
}
END_TEST

/* On a line of four nodes, the two rounds of recursive doubling are
 * busiest on different links. */
START_TEST(rounds_that_mingle_add_up_on_each_link)
{
    struct program program;

    program_init(&program);
    program_calls(&program, 16, 4, TA_OP_ALLREDUCE, 512, 10);
    program_place_on(&program,
                     "network: torus\ndims: [5]\nbandwidth: [1]\n"
                     "node_bandwidth: 100\nwithin_node_latency: 0.001\n"
                     "between_nodes_latency: 0.001\n"
                     "hop_latency: 0.001\nnodes: n[0-4]\n",
                     "n[0-3]");
    const double *under = program.problem->judge->baseline.seconds->under;

    /* 16 groups make 10 calls. A round's busiest link has one flow or two. */
    ck_assert_double_eq_tol(under[TA_AS_DESCRIBED], 3 * 160 * 512e-9, 1e-6);
    ck_assert_double_eq_tol(under[TA_MINGLED_ROUNDS], 2 * 160 * 512e-9, 1e-6);
    program_clear(&program);
}
END_TEST

static enum ta_merit merit_of(double long_run_ratio, double worst_ratio)
{
    struct ta_score after = {.forecast = {.priced = true,
                                          .long_run_ratio = long_run_ratio,
                                          .worst_ratio = worst_ratio}};

    return ta_accept(TA_OBJECTIVE_BALANCED, &(struct ta_score){0}, &after);
}

START_TEST(a_small_gain_pays_only_for_a_smaller_risk)
{
    ck_assert_int_eq(merit_of(0.97, 1), TA_MERIT_GAIN);
    ck_assert_int_eq(merit_of(0.97, 1.01), TA_MERIT_TRADE_OFF);
    ck_assert_int_eq(merit_of(0.8, 1.01), TA_MERIT_GAIN);
    ck_assert_int_eq(merit_of(0.2, 1.03), TA_MERIT_TRADE_OFF);
    ck_assert_int_eq(merit_of(0.99, 1.01), TA_MERIT_NONE);
}
END_TEST

TEST_CASE(price, rounds_that_mingle_add_up_on_each_link,
          a_loss_does_not_hide_behind_a_slower_role,
          a_torus_may_break_its_ties_either_way,
          a_small_gain_pays_only_for_a_smaller_risk,
          bytes_take_the_time_of_the_busiest_link,
          traffic_inside_a_node_is_not_free, empty_messages_cost_their_latency,
          phases_add_up_and_do_not_share_links,
          a_collective_is_priced_under_its_worst_algorithm,
          pairs_without_their_calls_earn_nothing,
          groups_that_follow_the_nodes_neither_gain_nor_lose,
          groups_that_may_follow_the_nodes_gain_from_moving_them_whole,
          parting_a_node_costs_a_large_broadcast_its_overlap,
          relayed_messages_add_up_along_their_chain,
          start_up_does_not_pay_for_a_slower_main_loop,
          a_start_up_that_repeats_does_not_grow_with_the_run,
          a_phase_takes_as_long_as_its_slowest_role)
