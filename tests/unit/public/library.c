#include "tests/unit/runner.h"

#include <glob.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/parallel.h"
#include "lib/base/random.h"
#include "lib/mapping/initial/start.h"
#include "lib/public/topoaware.h"

#define RANKS 24

static const char *const names[] = {"a", "b", "c", "d"};

static struct topoaware *scattered(uint64_t seed, const char *hosts[RANKS])
{
    struct topoaware *mapper = topoaware_create();
    struct ta_random random = {seed};

    for (uint32_t r = 0; r < RANKS; r++)
        hosts[r] = names[ta_random_below(&random, 4)];
    if (topoaware_set_hosts(mapper, hosts, RANKS) == 0 &&
        topoaware_add_profile(mapper, "stencil:24,bytes=1") == 0)
        return mapper;
    topoaware_destroy(mapper);
    return NULL;
}

static void check_new_ranks(uint64_t seed)
{
    const char *hosts[RANKS];
    const char *host_of[RANKS] = {0};
    uint32_t new_rank[RANKS];
    struct topoaware *mapper = scattered(seed, hosts);
    double crossing = 0;
    double before;
    double after;

    ck_assert_int_eq(topoaware_pin(mapper, 5), 0);
    ck_assert_int_eq(topoaware_map(mapper, new_rank), 0);
    for (uint32_t r = 0; r < RANKS; r++) {
        ck_assert_uint_lt(new_rank[r], RANKS);
        ck_assert_ptr_null(host_of[new_rank[r]]);
        host_of[new_rank[r]] = hosts[r];
    }
    for (uint32_t r = 0; r < RANKS; r++)
        crossing += 2 * (host_of[r] != host_of[(r + 1) % RANKS]);
    ck_assert_uint_eq(new_rank[5], 5);
    ck_assert(!topoaware_score(mapper, "internode_bytes", &before, &after));
    ck_assert_double_eq(after, crossing);
    ck_assert_double_lt(after, before);
    ck_assert_int_eq(topoaware_cut_short(mapper), 0);
    topoaware_destroy(mapper);
}

START_TEST(new_ranks_are_a_permutation_with_the_stated_score)
{
    for (uint64_t seed = 0; seed < 10; seed++)
        check_new_ranks(seed);
}
END_TEST

static void assert_fails(const struct topoaware *mapper, int status,
                         const char *message)
{
    ck_assert_int_eq(status, -1);
    ck_assert_msg(strstr(topoaware_error(mapper), message), "%s",
                  topoaware_error(mapper));
}

START_TEST(misuse_is_an_error_and_loses_nothing)
{
    struct topoaware *m = topoaware_create();
    const char *const nameless[] = {"a", NULL};
    uint32_t new_rank[4];
    double figure;

    assert_fails(m, topoaware_map(m, new_rank), "must come first");
    ck_assert_int_eq(topoaware_set_hosts(m, names, 4), 0);
    assert_fails(m, topoaware_set_hosts(m, nameless, 2), "rank 1 has no host");
    assert_fails(m, topoaware_set_hosts(m, names, 0), "0 ranks");
    assert_fails(m, topoaware_add_traffic(m, 0, 4, 1), "rank 4");
    assert_fails(m, topoaware_add_traffic(m, 0, 1, NAN), "number of bytes");
    assert_fails(m, topoaware_add_profile(m, "stencil:5"), "5");
    assert_fails(m, topoaware_set_option(m, "speed", "1"), "unknown option");
    assert_fails(m, topoaware_set_option(m, "threads", "0"), "from 1");
    assert_fails(m, topoaware_score(m, "hop_bytes", &figure, &figure), "first");
    ck_assert_int_eq(topoaware_map(m, new_rank), 0);
    ck_assert_uint_eq(new_rank[3], 3);
    assert_fails(m, topoaware_score(m, "joy", &figure, &figure), "'joy'");
    topoaware_destroy(m);
}
END_TEST

static int map_alone(void *context, size_t index, struct ta_error *err)
{
    uint32_t(*new_ranks)[RANKS] = context;
    const char *hosts[RANKS];
    struct topoaware *mapper = scattered(1, hosts);
    bool failed = !mapper || topoaware_set_option(mapper, "threads", "2") ||
                  topoaware_map(mapper, new_ranks[index]);

    topoaware_destroy(mapper);
    return failed ? TA_FAIL(err, TA_ESYSTEM, "no answer") : 0;
}

START_TEST(mappers_are_independent)
{
    uint32_t new_ranks[3][RANKS];

    ck_assert_int_eq(ta_parallel_for(3, 3, map_alone, new_ranks, NULL), 0);
    ck_assert_mem_eq(new_ranks[0], new_ranks[1], sizeof(new_ranks[0]));
    ck_assert_mem_eq(new_ranks[0], new_ranks[2], sizeof(new_ranks[0]));
}
END_TEST

static size_t count_threads(void)
{
    glob_t tasks;

    ck_assert_int_eq(glob("/proc/self/task/*", 0, NULL, &tasks), 0);
    size_t count = tasks.gl_pathc;

    globfree(&tasks);
    return count;
}

/* The limit doubles until it is enough, so some limit ends inside Scotch. */
START_TEST(no_thread_outlives_a_time_limit)
{
    static const char *hosts[4096];
    static uint32_t new_rank[4096];
    struct topoaware *mapper = topoaware_create();
    size_t threads = count_threads();
    unsigned limit_us = 1;

    for (uint32_t r = 0; r < 4096; r++)
        hosts[r] = names[r % 4];
    ck_assert(!topoaware_set_hosts(mapper, hosts, 4096));
    ck_assert(!topoaware_add_profile(mapper, "stencil:16x16x16"));
    ck_assert(!topoaware_set_option(mapper, "algorithm",
                                    ta_start_has_scotch ? "scotch" : "rcm"));
    do {
        char limit[32];

        snprintf(limit, sizeof(limit), "%f", (limit_us *= 2) * 1e-6);
        ck_assert(!topoaware_set_option(mapper, "time-limit", limit));
        ck_assert(!topoaware_map(mapper, new_rank));
        ck_assert_uint_eq(count_threads(), threads);
    } while (topoaware_cut_short(mapper));
    ck_assert_uint_gt(limit_us, 2);
    topoaware_destroy(mapper);
}
END_TEST

/* So that single ranks move, whichever MPI this machine has. */
__attribute__((constructor)) static void exclude_han(void)
{
    setenv("OMPI_MCA_coll", "^han", 1);
}

TEST_CASE(interface, new_ranks_are_a_permutation_with_the_stated_score,
          misuse_is_an_error_and_loses_nothing, no_thread_outlives_a_time_limit)

START_TEST(a_baseline_that_is_not_priced_in_time_stays)
{
    const char *hosts[] = {"a", "a", "b", "b", "a", "a", "b", "b"};
    struct topoaware *mapper = topoaware_create();
    uint32_t new_rank[8];

    ck_assert(!topoaware_set_hosts(mapper, hosts, 8));
    ck_assert(!topoaware_add_profile(mapper, "alltoall:2x4,shuffle=1"));
    ck_assert(!topoaware_set_option(mapper, "time-limit", "0.000001"));
    ck_assert(!topoaware_map(mapper, new_rank));
    ck_assert(topoaware_cut_short(mapper));
    for (uint32_t r = 0; r < 8; r++)
        ck_assert_uint_eq(new_rank[r], r);
    topoaware_destroy(mapper);
}
END_TEST

TEST_CASE(threads, a_baseline_that_is_not_priced_in_time_stays,
          mappers_are_independent)
