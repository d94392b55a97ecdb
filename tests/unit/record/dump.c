#include "lib/record/dump.h"

#include <string.h>

#include "lib/base/file.h"
#include "lib/base/limits.h"
#include "tests/unit/runner.h"
#include "tests/unit/scratch.h"

static struct ta_snapshot snapshot_of(uint32_t rank, uint64_t sequence)
{
    return (struct ta_snapshot){.rank = rank,
                                .ranks = 3,
                                .process = 77,
                                .sequence = sequence,
                                .tally = "counts",
                                .tally_bytes = 6};
}

/* A bit for the sequence of each snapshot that is read, and must be whole. */
static uint64_t sequences_in(const void *bytes, size_t size)
{
    struct ta_wire in = ta_wire_over(bytes, size);
    struct ta_snapshot snapshot;
    uint64_t seen = 0;
    int status;

    while ((status = ta_dump_next(&in, &snapshot, NULL)) == 1) {
        ck_assert(snapshot.ranks == 3 && snapshot.process == 77);
        ck_assert_uint_eq(snapshot.tally_bytes, 6);
        ck_assert_mem_eq(snapshot.tally, "counts", 6);
        seen |= 1ULL << snapshot.sequence;
    }
    ck_assert_int_eq(status, 0);
    return seen;
}

START_TEST(damage_or_a_cut_costs_only_the_snapshots_that_it_touches)
{
    struct ta_buffer bytes = {0};

    for (uint32_t i = 0; i < 3; i++) {
        struct ta_snapshot snapshot = snapshot_of(i, i);

        ta_dump_encode(&snapshot, &bytes);
    }
    size_t each = bytes.size / 3;

    ck_assert_uint_eq(sequences_in(bytes.data, bytes.size), 7);
    for (size_t at = 0; at < bytes.size; at++) {
        unsigned touched = 1U << (at / each);

        ck_assert_uint_eq(sequences_in(bytes.data, at), touched - 1);
        bytes.data[at] ^= 1;
        ck_assert_uint_eq(sequences_in(bytes.data, bytes.size), 7 - touched);
        bytes.data[at] ^= 1;
    }
    ta_buffer_clear(&bytes);
}
END_TEST

static enum ta_code reading_gives(uint32_t rank, uint32_t ranks)
{
    struct ta_snapshot snapshot = snapshot_of(rank, 0);
    struct ta_buffer bytes = {0};
    struct ta_error err = {0};

    snapshot.ranks = ranks;
    ta_dump_encode(&snapshot, &bytes);
    struct ta_wire in = ta_wire_over(bytes.data, bytes.size);
    int status = ta_dump_next(&in, &snapshot, &err);

    ck_assert_int_eq(status, err.code ? -1 : 1);
    ta_buffer_clear(&bytes);
    return err.code;
}

START_TEST(ranks_stop_at_the_job_and_at_the_limit)
{
    ck_assert_int_eq(reading_gives(2, 3), TA_OK);
    ck_assert_int_eq(reading_gives(3, 3), TA_EINPUT);
    ck_assert_int_eq(reading_gives(0, TA_MAX_RANKS), TA_OK);
    ck_assert_int_eq(reading_gives(0, TA_MAX_RANKS + 1), TA_ELIMIT);
}
END_TEST

START_TEST(a_shared_file_keeps_each_ranks_last_two_and_stops_growing)
{
    struct ta_dump_places places[2] = {0};
    size_t settled = 0;

    enter_scratch();
    for (uint32_t i = 0; i < 20; i++) {
        struct ta_snapshot snapshot = snapshot_of(i % 2, i);
        struct ta_buffer bytes = {0};

        ck_assert(!ta_dump_write("n.dump", &places[i % 2], &snapshot, NULL));
        ck_assert(!ta_file_read("n.dump", 65536, &bytes, NULL));
        ck_assert_uint_eq(sequences_in(bytes.data, bytes.size),
                          (15ULL << i) >> 3);
        if (i < 4)
            settled = bytes.size;
        ck_assert_uint_eq(bytes.size, settled);
        ta_buffer_clear(&bytes);
    }
}
END_TEST

START_TEST(a_failed_write_names_the_file_and_keeps_its_turn)
{
    struct ta_snapshot snapshot = snapshot_of(0, 0);
    struct ta_dump_places places = {0};
    struct ta_error err;

    enter_scratch();
    ck_assert_int_eq(ta_dump_write("gone/n.dump", &places, &snapshot, &err),
                     -1);
    ck_assert_ptr_nonnull(strstr(err.message, "gone/n.dump"));
    ck_assert(places.next == 0 && places.place[0].size == 0);
}
END_TEST

TEST_CASE(dump, damage_or_a_cut_costs_only_the_snapshots_that_it_touches,
          ranks_stop_at_the_job_and_at_the_limit,
          a_shared_file_keeps_each_ranks_last_two_and_stops_growing,
          a_failed_write_names_the_file_and_keeps_its_turn)
