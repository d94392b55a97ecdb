#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/learn/pending.h"
#include "lib/learn/sweep.h"
#include "tests/unit/runner.h"
#include "tests/unit/scratch.h"

static struct ta_error err;

static size_t count_of(const char *pattern)
{
    glob_t found = {0};

    glob(pattern, 0, NULL, &found);
    size_t count = found.gl_pathc;

    globfree(&found);
    return count;
}

static void age(const char *path, double days)
{
    time_t then = time(NULL) - (time_t)(days * TA_DAY_S);
    struct timespec times[] = {{then, 0}, {then, 0}};

    ck_assert_int_eq(utimensat(AT_FDCWD, path, times, 0), 0);
}

/* Sparse files stand for an application's recordings, each a day older. */
static void plant(unsigned application, unsigned recordings, off_t bytes,
                  double days)
{
    char folder[64];
    char path[PATH_MAX];

    snprintf(folder, sizeof(folder), "learnt/%024u", application);
    ck_assert_int_eq(ta_file_make_folders(folder, 0700, &err), 0);
    for (unsigned i = 0; i < recordings; i++) {
        ta_learnt_path(folder, i + 1, path);
        int fd = creat(path, 0600);

        ck_assert(fd >= 0 && !ftruncate(fd, bytes) && !close(fd));
        age(path, days + i);
    }
    age(folder, days);
}

START_TEST(old_applications_go_and_named_profiles_stay)
{
    enter_scratch();
    plant(1, 1, 1, TA_LEARNT_DAYS + 1);
    plant(2, 3, 1, TA_LEARNT_DAYS - 1.5);
    ck_assert(!symlink("000000000000000000000001", "learnt/link"));
    ck_assert(!mkdir("profiles", 0700) &&
              !close(creat("profiles/my.profile", 0600)));
    age("profiles/my.profile", 1000);
    ta_sweep_home(".");
    ck_assert_uint_eq(count_of("learnt/*1") + count_of("learnt/l*"), 0);
    ck_assert_uint_eq(count_of("learnt/*2/*"), 2);
    ck_assert_uint_eq(count_of("profiles/*"), 1);
}
END_TEST

START_TEST(the_least_lately_used_go_past_each_cap)
{
    enter_scratch();
    plant(0, TA_LEARNT_RECORDINGS_EACH + 2, 1, 0);
    for (unsigned i = 1; i <= 5; i++)
        plant(i, 3, TA_LEARNT_BYTES_EACH / 2 - 100, i);
    for (unsigned i = 0; i < TA_LEARNT_APPLICATIONS + 2; i++)
        plant(1000 + i, 0, 0, 0);
    ta_sweep_home(".");
    ck_assert_uint_eq(count_of("learnt/*0000/*"), TA_LEARNT_RECORDINGS_EACH);
    ck_assert_uint_eq(count_of("learnt/*000[1-4]/*[12].profile"), 8);
    ck_assert_uint_eq(count_of("learnt/*000[1-5]/*"), 8);
    ck_assert_uint_eq(count_of("learnt/*1???"), TA_LEARNT_APPLICATIONS);
}
END_TEST

static enum ta_watch begin(uint32_t ranks, uint64_t end_s,
                           char folder[PATH_MAX])
{
    struct ta_run_plan plan = {
        .watch = TA_WATCH_RECORD,
        .entry = {.ranks = ranks, .order = TA_RAN_REORDERED, .saving_s = 1}};

    ck_assert_int_eq(ta_pending_begin(".", &plan, end_s, folder, &err), 0);
    ck_assert_int_eq(ta_watched_in(folder).watch, plan.watch);
    return plan.watch;
}

START_TEST(only_a_few_tasks_of_an_array_record_at_once)
{
    char first[PATH_MAX];
    char folder[PATH_MAX];

    enter_scratch();
    for (int i = 0; i < TA_MOST_RECORDED_AT_ONCE; i++)
        ck_assert_int_eq(begin(8, 0, first), TA_WATCH_RECORD);
    ck_assert_int_eq(begin(8, 0, folder), TA_WATCH_CHECK);
    ck_assert_int_eq(begin(16, 0, folder), TA_WATCH_RECORD);
    ck_assert_int_eq(ta_pending_end(first, 0, 1, true, &err), 0);
    ck_assert_int_eq(begin(8, 0, folder), TA_WATCH_RECORD);
}
END_TEST

START_TEST(a_run_whose_launcher_was_killed_is_settled_after_its_job)
{
    struct ta_journal journal;
    char folder[PATH_MAX];

    enter_scratch();
    begin(1, 1, folder);
    begin(2, (uint64_t)time(NULL), folder);
    ta_pending_catch_up(".", true);
    ck_assert_uint_eq(count_of("record.*"), 1);
    ck_assert_int_eq(ta_pending_end(folder, 3, 2.5, false, &err), 0);
    ck_assert_uint_eq(count_of("record.*"), 0);
    ck_assert_int_eq(ta_journal_read(".", &journal, &err), 0);
    ck_assert_uint_eq(journal.count, 2);
    ck_assert(journal.entry[0].order == TA_RAN_REORDERED &&
              journal.entry[0].elapsed_s == 0);
    ck_assert(journal.entry[1].order == TA_RAN_IN_BLOCK_ORDER &&
              journal.entry[1].saving_s == 0);
    ck_assert(journal.entry[1].status == 3 &&
              journal.entry[1].elapsed_s == 2.5);
    ta_journal_clear(&journal);
}
END_TEST

TEST_CASE(folders, old_applications_go_and_named_profiles_stay,
          the_least_lately_used_go_past_each_cap,
          only_a_few_tasks_of_an_array_record_at_once,
          a_run_whose_launcher_was_killed_is_settled_after_its_job)
