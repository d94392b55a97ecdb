/* Groups that follow the nodes, and roles. */
#include "tests/unit/record/job.h"

START_TEST(groups_that_coincide_with_nodes_may_follow_them)
{
    start_job(12);
    struct team leaders = line(0, 4, 3);

    call(leaders, TA_OP_ALLREDUCE, 0, 8);
    call(line(0, 1, ranks), TA_OP_BCAST, 0, 8);
    shift(1, 1000);
    ck_assert_int_eq(collect(4)->communicator[0].membership, TA_MEMBERS_FIXED);
    ck_assert(profile->loads.role[4] == 1 && profile->loads.role[5] == 0);

    struct team node = line(4, 1, 4);

    call(node, TA_OP_REDUCE, 0, 8);
    ta_tally_message(&tally[5], node.of[5], TA_CHANNEL_SEND, 4, 500);
    const struct ta_phases *phases = collect(4);

    for (uint32_t i = 0; i < 3; i++)
        ck_assert_int_eq(phases->communicator[i].membership,
                         i == 1 ? TA_MEMBERS_FIXED : TA_MEMBERS_MAY_FOLLOW);
    for (uint32_t r = 0; r < ranks; r++)
        ck_assert_uint_eq(profile->loads.role[r], 0);
    ck_assert(!phases->follows_nodes);
    ta_tally_message(&tally[5], node.of[5], TA_CHANNEL_SEND, 4, 500);
    ck_assert(collect(4)->follows_nodes);
    ck_assert(!collect(6)->follows_nodes);
    ck_assert(!collect(12)->follows_nodes);
    end_job();
}
END_TEST

/* As GROMACS does with its PME ranks last. */
START_TEST(the_leaders_of_a_part_of_the_job_are_no_role)
{
    start_job(32);
    for (uint32_t node = 0; node < 8; node++)
        call(line(4 * node, 1, 4), TA_OP_REDUCE, 0, 8);
    call(line(0, 1, 24), TA_OP_BCAST, 0, 8);
    call(line(24, 1, 8), TA_OP_ALLTOALL, 0, 8);
    call(line(0, 4, 6), TA_OP_ALLREDUCE, 0, 8);
    call(line(24, 4, 2), TA_OP_ALLREDUCE, 0, 8);
    /* No group has just the nodes of this one. */
    call(line(1, 8, 3), TA_OP_SCAN, 0, 8);
    const struct ta_phases *phases = collect(4);

    for (uint32_t i = 0; i < phases->communicator_count; i++) {
        struct ta_communicator group = phases->communicator[i];

        ck_assert_int_eq(group.membership == TA_MEMBERS_MAY_FOLLOW,
                         group.size <= 6 && group.size != 3);
    }
    for (uint32_t r = 0; r < ranks; r++)
        ck_assert_uint_eq(profile->loads.role[r], r >= 24      ? 1
                                                  : r % 8 == 1 ? 2
                                                               : 0);
    end_job();
}
END_TEST

START_TEST(a_chore_inside_a_team_is_no_role_but_one_across_teams_is)
{
    start_job(32);
    call(line(0, 1, 16), TA_OP_ALLREDUCE, 0, 1 << 20);
    call(line(16, 1, 16), TA_OP_ALLREDUCE, 0, 1 << 20);
    call(line(0, 3, 5), TA_OP_GATHER, 0, 8);
    call(line(15, 16, 2), TA_OP_GATHER, 0, 8);
    call(line(20, 1, 3), TA_OP_GATHER, 0, 1 << 18);
    collect(ranks);
    for (uint32_t r = 0; r < ranks; r++)
        ck_assert_uint_eq(profile->loads.role[r],
                          r % 16 == 15 ? 2 : r >= 20 && r < 23);
    end_job();
}
END_TEST

START_TEST(roles_are_few_and_the_commonest_is_first)
{
    start_job(MOST_RANKS);
    for (uint32_t size = 2, first = 0; size <= 10; first += size++)
        call(line(first, 1, size), TA_OP_ALLREDUCE, 0, 8);
    tally[63].uses_mpi_io = true;
    collect(ranks);
    const uint8_t *role = profile->loads.role;

    /* Ranks 44 to 53 are ten, 35 to 43 nine, and 54 to 62 are in no group. */
    ck_assert(role[44] == 0 && role[35] == 1 && role[54] == 2);
    ck_assert(role[5] == TA_MAX_ROLES - 1 && role[0] == 0 && role[63] == 0);
    end_job();
}
END_TEST

TEST_CASE(roster, groups_that_coincide_with_nodes_may_follow_them,
          the_leaders_of_a_part_of_the_job_are_no_role,
          a_chore_inside_a_team_is_no_role_but_one_across_teams_is,
          roles_are_few_and_the_commonest_is_first)
