#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/history/steps.h"
#include "tests/unit/runner.h"
#include "tests/unit/scratch.h"

static const uint32_t counts[] = {1, 2};
static const uint32_t order[] = {1, 0, 1};
static struct ta_error err;
static struct ta_step_entry *entries;

static size_t write_and_list(uint32_t job, uint32_t array_job)
{
    struct ta_step_record record = {
        .request = {.job = job,
                    .step = 2,
                    .component = 1,
                    .array_job = array_job,
                    .counts = {counts, 2}},
        .answer = {.node_of = {order, 3}, .profile = "lj"},
        .verdict = {.applied = true, .line = "good"}};
    size_t count;

    ck_assert_int_eq(ta_steps_write("home", &record, &err), 0);
    free(entries);
    ck_assert_int_eq(ta_steps_list("home", &entries, &count, &err), 0);
    return count;
}

/* Sparse files stand for old records, each a second newer than the last. */
static void plant(uint32_t first_job, uint32_t count, uint32_t family,
                  off_t bytes)
{
    ck_assert_int_eq(ta_file_make_folders("home/steps", 0700, &err), 0);
    for (uint32_t job = first_job; job < first_job + count; job++) {
        struct timespec times[] = {{job, 0}, {job, 0}};
        char path[64];

        snprintf(path, sizeof(path), "home/steps/%u.0+0@%u", job,
                 family ? family : job);
        int fd = creat(path, 0600);

        ck_assert(fd >= 0 && !ftruncate(fd, bytes) && !futimens(fd, times) &&
                  !close(fd));
    }
}

START_TEST(a_record_reads_back_and_is_private)
{
    struct ta_step_record record;
    struct stat status;
    size_t count;

    enter_scratch();
    ck_assert_int_eq(ta_steps_list("home", &entries, &count, &err), 0);
    ck_assert_uint_eq(count, 0);
    write_and_list(7, 5);
    ck_assert_uint_eq(write_and_list(7, 5), 1);
    ck_assert(entries->job == 7 && entries->step == 2 &&
              entries->component == 1);
    ck_assert_int_eq(ta_steps_read("home", entries, &record, &err), 0);
    ck_assert(record.verdict.applied);
    ck_assert_str_eq(record.answer.profile, "lj");
    ck_assert(!memcmp(record.answer.node_of.at, order, sizeof(order)));
    ta_step_record_clear(&record);
    ck_assert_int_eq(stat("home/steps/7.2+1@5", &status), 0);
    ck_assert_int_eq(status.st_mode & 0777, 0600);
}
END_TEST

START_TEST(a_version_1_record_opens_unless_it_is_cut)
{
    static const char file[] = "TOPO\1\0\0\0\1\0\0\0\x18\0\0\0"
                               "\4\0\0\0\4\0\0\0\7\0\0\0"
                               "\x0a\0\0\0\4\0\0\0\1\0\0\0"
                               "TOPO\1\0\0\0\2\0\0\0\x0c\0\0\0"
                               "\3\0\0\0\4\0\0\0\0\0\0\0"
                               "TOPO\1\0\0\0\3\0\0\0\x0c\0\0\0"
                               "\1\0\0\0\4\0\0\0\1\0\0\0";
    struct ta_step_record record;

    /* The final NUL stands for something that a later release added. */
    ck_assert_int_eq(ta_step_record_parse(file, sizeof(file), &record, &err),
                     0);
    ck_assert(record.request.job == 7 && record.answer.node_of.count == 1 &&
              record.verdict.applied);
    ta_step_record_clear(&record);
    for (size_t size = 0; size < sizeof(file) - 1; size++)
        ck_assert_int_eq(ta_step_record_parse(file, size, &record, &err), -1);
}
END_TEST

START_TEST(a_job_array_pushes_out_only_its_own)
{
    enter_scratch();
    plant(1, 10, 0, 1);
    plant(100, 2 * TA_STEPS_KEPT, 100, 1);
    ck_assert_uint_eq(write_and_list(5000, 100), 10 + TA_STEPS_KEPT_A_FAMILY);
    ck_assert_uint_eq(entries[0].job, 1);
    ck_assert_uint_eq(entries[9 + TA_STEPS_KEPT_A_FAMILY].job, 5000);
}
END_TEST

START_TEST(the_oldest_go_when_there_are_too_many)
{
    enter_scratch();
    plant(1, TA_STEPS_KEPT, 0, 1);
    ck_assert_int_eq(close(creat("home/steps/1.0+0@1.bak", 0600)), 0);
    ck_assert_uint_eq(write_and_list(5000, 0), TA_STEPS_KEPT);
    ck_assert_uint_eq(entries[0].job, 2);
    ck_assert_int_eq(access("home/steps/1.0+0@1.bak", F_OK), 0);
}
END_TEST

START_TEST(the_oldest_go_when_they_are_too_large)
{
    enter_scratch();
    plant(1, 4, 0, TA_STEPS_KEPT_BYTES / 4);
    ck_assert_uint_eq(write_and_list(5000, 0), 4);
    ck_assert_uint_eq(entries[0].job, 2);
}
END_TEST

TEST_CASE(steps, a_record_reads_back_and_is_private,
          a_version_1_record_opens_unless_it_is_cut,
          a_job_array_pushes_out_only_its_own,
          the_oldest_go_when_there_are_too_many,
          the_oldest_go_when_they_are_too_large)
