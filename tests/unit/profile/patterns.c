/* Patterns, and recognising their grids again. */
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/graph/hidden_grid.h"
#include "lib/profile/load.h"
#include "lib/profile/shape.h"
#include "tests/unit/fixture.h"
#include "tests/unit/profile/helpers.h"

/* Each with what rank 0 sends. */
static const char *const samples[][2] = {
    {"stencil:5", "5: 0>1:1048576 0>4:1048576"},
    {"stencil:2,bytes=1k", "2: 0>1:2048"},
    {"stencil:3x4,bytes=8,weights=1x2", "12: 0>1:16 0>3:16 0>4:8 0>8:8"},
    {"stencil:3x4,bytes=8,weights=1x2,order=first",
     "12: 0>1:8 0>2:8 0>3:16 0>9:16"},
    {"stencil:3x4,bytes=8,periodic=0x1", "12: 0>1:8 0>3:8 0>4:8"},
    {"stencil:2x2x2,bytes=8,periodic=no,diagonals=0.5",
     "8: 0>1:8 0>2:8 0>3:4 0>4:8 0>5:4 0>6:4 0>7:2"},
    {"stencil:2x1x2x2x3,bytes=8,periodic=no", "24: 0>1:8 0>3:8 0>6:8 0>12:8"},
    {"multigrid:8x8,bytes=8,periodic=no",
     "64: 0>1:8 0>2:4 0>4:2 0>8:8 0>16:4 0>32:2"},
    {"alltoall:3x4,bytes=8,weights=1x2",
     "12: 0>1:16 0>2:16 0>3:16 0>4:8 0>8:8"},
    {"multicast:16,bytes=8,reach=2,stride=3", "16: 0>3:8 0>6:8 0>10:8 0>13:8"},
    {"tileio:2x3,bytes=64,lines=4", "6: 0>1:64 0>2:48"},
    /* Registered patterns keep their seed, so this order must never change. */
    {"stencil:9,bytes=8,shuffle=7", "9: 0>3:8 0>6:8"},
    {"pattern: Stencil\ndims: [3, 4]\nperiodic: [no, yes]\nbytes: 8\n",
     "12: 0>1:8 0>3:8 0>4:8"},
    {"{pattern: multicast, dims: 16, bytes: 8, reach: 1, periodic: false}",
     "16: 0>1:8"},
};

START_TEST(each_rule_gives_its_traffic)
{
    for (size_t i = 0; i < TA_COUNT(samples); i++)
        ck_assert_str_eq(traffic_of(parsed(samples[i][0], 0), 1),
                         samples[i][1]);
}
END_TEST

static const struct {
    const char *text;
    uint32_t ranks;
    const char *outcome; /* the pattern, or a part of the message */
} fits[] = {
    {"stencil:2d", 72, "stencil:9x8"},
    {"stencil:2d,split=openmpi", 72, "stencil:12x6"},
    {"stencil:3d,split=ascending", 60, "stencil:3x4x5"},
    {"stencil:0x5x0", 60, "stencil:4x5x3"},
    {"stencil:3d", 7, "stencil:7x1x1"},
    {"stencil:3d,guess=regular", 32, "stencil:4x4x2"},
    {"stencil:3d,guess=regular", 27, "stencil:3x3x3"},
    {"stencil:3d,guess=regular", 24, "as NAME:XxYxZ"},
    {"stencil:2d,guess=never", 16, "does not tell this program's grid"},
    {"stencil:0x8,guess=never", 16, "stencil:2x8"},
    {"stencil:0x5", 16, "a multiple of 5 ranks, not 16"},
    {"stencil:4x4", 32, "for 16 ranks, not 32"},
    {"stencil:6d", 0, "dims is '6d'"},
    {"stencil:4096x4096", 0, "at most 4194304 ranks"},
    {"stencil:4x4,weights=1x2x3", 0, "a number for each axis"},
    {"stencil:4x4,levels=2", 0, "stencil has no option 'levels'"},
    {"pattern: stencil\ndims: 2d\nbytes: -1\n", 0, "in:3: bytes is '-1'"},
    {"pattern: stencil\ndims: 2d\npin: 9\n", 4, "rank 9 is pinned"},
};

START_TEST(open_extents_follow_the_rank_count)
{
    for (size_t i = 0; i < TA_COUNT(fits); i++) {
        struct ta_error err;
        struct ta_profile *profile =
            ta_profile_parse(fits[i].text, strlen(fits[i].text), "in",
                             fits[i].ranks, NULL, &err);

        if (profile)
            ck_assert_str_eq(profile->pattern, fits[i].outcome);
        else
            ASSERT_HAS(err.message, fits[i].outcome);
        ta_profile_destroy(profile);
    }
}
END_TEST

/* Extents from 3, since an axis of 2 looks the same periodic or not. */
static struct ta_pattern draw_stencil(struct ta_random *random)
{
    static const uint32_t spread[] = {0, 0, 20, 8, 4, 2};
    struct ta_pattern pattern;

    ta_pattern_init(&pattern, ta_span_of("stencil"), NULL);
    pattern.axes = 2 + ta_random_below(random, 4);
    for (unsigned a = 0; a < pattern.axes; a++) {
        pattern.extent[a] = 3 + ta_random_below(random, spread[pattern.axes]);
        pattern.periodic[a] = ta_random_below(random, 2);
        pattern.weight[a] = a ? 1 + ta_random_below(random, 3) : 1;
    }
    pattern.diagonals = ta_random_below(random, 2) ? 0.05 : 0;
    return pattern;
}

/* With `tail` small messages from each rank to any other. */
static struct ta_traffic *traffic_for(const struct ta_pattern *pattern,
                                      unsigned tail, struct ta_random *random)
{
    struct ta_profile *profile = ta_pattern_profile(pattern, NULL);
    struct ta_builder builder;

    ck_assert(!ta_pattern_expand(profile, 0, NULL, NULL));
    ta_builder_init(&builder, profile->ranks, 0, NULL);
    for (uint32_t i = 0; i < tail * profile->ranks; i++)
        ta_builder_add(&builder, i / tail,
                       ta_random_below(random, profile->ranks),
                       1 + ta_random_below(random, 4096), 0, NULL);
    profile->kind[TA_KIND_COLLECTIVE].matrix =
        ta_builder_finish(&builder, NULL);
    struct ta_traffic *traffic = ta_profile_total(profile, NULL);

    ta_profile_destroy(profile);
    return traffic;
}

START_TEST(a_stencil_is_recognised_as_itself)
{
    struct ta_random random = {3};

    for (unsigned round = 0; round < 60; round++) {
        struct ta_pattern pattern = draw_stencil(&random);
        unsigned tail = round % 2 ? 20 : 0;
        struct ta_traffic *traffic = traffic_for(&pattern, tail, &random);
        struct ta_buffer wanted = {0};
        struct ta_buffer found = {0};
        struct ta_shape shape;

        ck_assert(!ta_shape_find(traffic, &shape, NULL));
        if (tail) {
            /* It adds a little to every amount. */
            for (unsigned a = 0; a < pattern.axes; a++)
                pattern.weight[a] = shape.pattern.weight[a];
            pattern.bytes = shape.pattern.bytes;
            pattern.diagonals = shape.pattern.diagonals;
        }
        ta_pattern_format(&pattern, &wanted);
        ta_pattern_format(&shape.pattern, &found);
        ck_assert_str_eq(found.data, wanted.data);
        ck_assert(shape.in_order && shape.explained > 0.97);
        ta_buffer_clear(&wanted);
        ta_buffer_clear(&found);
        ta_traffic_destroy(traffic);
    }
}
END_TEST

START_TEST(the_printed_pattern_sends_what_was_seen)
{
    static const char *const patterns[] = {
        "stencil:8x8x2,diagonals=0.1", "stencil:2x8x2,periodic=no,diagonals=1",
        "stencil:4x6,weights=1x100,bytes=8", "stencil:7"};

    for (size_t i = 0; i < TA_COUNT(patterns); i++) {
        struct ta_traffic *traffic = pattern_traffic(patterns[i]);
        struct ta_buffer found = {0};
        struct ta_shape shape;

        ck_assert(!ta_shape_find(traffic, &shape, NULL));
        ta_pattern_format(&shape.pattern, &found);
        ck_assert_str_eq(found.data, patterns[i]);
        ta_buffer_clear(&found);
        ta_traffic_destroy(traffic);
    }
}
END_TEST

static bool share_a_face(const struct ta_grid *grid, uint32_t a, uint32_t b)
{
    unsigned steps = 0;

    for (unsigned axis = grid->axes; axis--;) {
        uint32_t extent = grid->extent[axis];
        uint32_t gap = (uint32_t)abs((int)(a % extent) - (int)(b % extent));

        steps += grid->periodic[axis] && gap == extent - 1 ? 1 : gap;
        a /= extent;
        b /= extent;
    }
    return steps == 1;
}

START_TEST(a_shuffled_stencil_is_found)
{
    struct ta_random random = {4};

    for (unsigned round = 0; round < 40; round++) {
        struct ta_pattern pattern = draw_stencil(&random);
        struct ta_buffer text = {0};
        struct ta_grid grid;
        bool found;

        pattern.shuffle = round + 1;
        ta_pattern_format(&pattern, &text);
        struct ta_traffic *traffic = traffic_for(&pattern, 5, &random);
        struct ta_graph *graph = ta_graph_from_traffic(traffic, NULL);
        uint32_t *cell_of = calloc(graph->vertices, sizeof(*cell_of));
        size_t wrong = 0;

        ck_assert(!ta_hidden_grid_find(graph, &grid, cell_of, &found, NULL));
        ck_assert_msg(found, "no grid in %s", text.data);
        for (uint32_t v = 0; v < graph->vertices; v++)
            for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++)
                wrong +=
                    (graph->weight[e] > (float)pattern.bytes) !=
                    share_a_face(&grid, cell_of[v], cell_of[graph->peer[e]]);
        ck_assert_msg(!wrong, "wrong cells in %s", text.data);
        free(cell_of);
        ta_graph_destroy(graph);
        ta_traffic_destroy(traffic);
        ta_buffer_clear(&text);
    }
}
END_TEST

START_TEST(other_traffic_is_no_grid)
{
    static const char *const others[] = {"alltoall:64", "alltoall:16x16",
                                         "multicast:256", "stencil:1",
                                         "stencil:256,weights=0"};
    struct ta_random random = {6};

    for (size_t i = 0; i < TA_COUNT(others); i++) {
        struct ta_pattern pattern;
        struct ta_shape shape;

        ck_assert(!ta_pattern_parse(&pattern, ta_span_of(others[i]), NULL));
        struct ta_traffic *traffic = traffic_for(&pattern, 4, &random);

        ck_assert(!ta_shape_find(traffic, &shape, NULL));
        ck_assert_msg(!shape.is_grid, "a grid in %s", others[i]);
        ta_traffic_destroy(traffic);
    }
}
END_TEST

TEST_CASE(patterns, each_rule_gives_its_traffic,
          open_extents_follow_the_rank_count, a_stencil_is_recognised_as_itself,
          the_printed_pattern_sends_what_was_seen, a_shuffled_stencil_is_found,
          other_traffic_is_no_grid)
