#include "lib/mapping/papers/boxes.h"
#include "tests/unit/fixture.h"
#include "tests/unit/runner.h"

#define PERCS                                                                  \
    "network: dragonfly\ngroups: 16\nrouters_per_group: "                      \
    "32\nrouters_per_drawer: 8\nrouting: direct\nbandwidth: {drawer: 24, "     \
    "local: 5, global: 10}\nnode_bandwidth: 192\nnodes: n[0-511]\n"

/* The worked example of section 3. A link each way counts as two here. */
START_TEST(the_busiest_d_link_falls_from_128_messages_to_32)
{
    struct fixture fixture;

    fixture_init(&fixture, pattern_traffic("stencil:128x128"), PERCS,
                 "n[0-511]", NULL);
    fixture_map(&fixture, "block", NULL);
    ck_assert_double_eq(fixture_class(&fixture, "global")->max_messages, 128);
    ck_assert_uint_eq(fixture_class(&fixture, "global")->links, 2 * 16);
    fixture_map(&fixture, "blocked-supernode", NULL);
    ck_assert_double_eq(fixture_class(&fixture, "global")->max_messages, 32);
    ck_assert_uint_eq(fixture_class(&fixture, "global")->links, 2 * 32);
    ck_assert_double_eq(fixture_class(&fixture, "node")->max_messages,
                        2 * (4 + 8));
    fixture_clear(&fixture);
}
END_TEST

START_TEST(random_mappings_keep_their_boxes_and_use_more_d_links)
{
    struct fixture fixture;

    fixture_init(&fixture, pattern_traffic("stencil:128x128"), PERCS,
                 "n[0-511]", NULL);
    ck_assert_double_eq(
        fixture_map(&fixture, "random-node", NULL)[TA_METRIC_ICM],
        512 * 2 * (4 + 8));
    ck_assert_uint_gt(fixture_class(&fixture, "global")->links, 230);
    fixture_map(&fixture, "random-drawer", NULL);
    ck_assert_uint_gt(fixture_class(&fixture, "global")->links, 100);
    for (uint32_t r = 0; r < 128 * 128; r++) {
        uint32_t corner = r / 128 / 16 * 16 * 128 + r % 128 / 16 * 16;

        if (fixture.node_of[r] / 8 != fixture.node_of[corner] / 8)
            ck_abort_msg("rank %u left the drawer of its box", r);
    }
    fixture_clear(&fixture);
}
END_TEST

/* Boxes for 32, 256 and 1024 ranks, each made of the one before. */
static void check_boxes(struct ta_grid grid, bool must_tile,
                        const struct ta_box *expected, unsigned count)
{
    static const uint32_t ranks[] = {32, 256, 1024};
    struct ta_box box = ta_box_unit();

    for (unsigned a = 0; a < grid.axes; a++)
        grid.face_weight[a] = 1;
    for (unsigned i = 0; i < count; i++) {
        box = ta_box_choose(&grid, &box, ranks[i], must_tile);
        ck_assert_mem_eq(box.side, expected[i].side,
                         grid.axes * sizeof(uint32_t));
    }
}

/* Tables 3 and 5 and section 7, which write the fastest axis first. */
START_TEST(boxes_are_those_of_the_paper)
{
    static const struct ta_box flat[] = {{{4, 8}}, {{16, 16}}, {{32, 32}}};
    static const struct ta_box deep[] = {
        {{2, 2, 2, 4}}, {{4, 4, 4, 4}}, {{4, 4, 8, 8}}};
    static const struct ta_box tiling[] = {{{1, 2, 4, 4}}, {{1, 4, 8, 8}}};
    const struct ta_grid ragged = {.axes = 4, .extent = {75, 16, 16, 16}};

    check_boxes((struct ta_grid){.axes = 2, .extent = {256, 256}}, false, flat,
                3);
    check_boxes((struct ta_grid){.axes = 4, .extent = {16, 16, 16, 16}}, false,
                deep, 3);
    check_boxes(ragged, false, deep, 3);
    check_boxes(ragged, true, tiling, 2);
}
END_TEST

START_TEST(an_odd_node_shifts_no_box)
{
    struct fixture fixture;

    /* Six whole squares of 2 by 2, and a row of 6 left for the first node. */
    fixture_init(&fixture, pattern_traffic("stencil:5x6,periodic=no"), NULL,
                 "n[0-6]", "6,4(x6)");
    fixture_map(&fixture, "blocked-node", NULL);
    for (uint32_t r = 0; r < 30; r++)
        ck_assert_uint_eq(fixture.node_of[r],
                          r < 24 ? 1 + r / 12 * 3 + r % 6 / 2 : 0);
    fixture_clear(&fixture);
}
END_TEST

TEST_CASE(blocking, the_busiest_d_link_falls_from_128_messages_to_32,
          random_mappings_keep_their_boxes_and_use_more_d_links,
          boxes_are_those_of_the_paper, an_odd_node_shifts_no_box)
