#include "lib/history/journal.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/unit/runner.h"
#include "tests/unit/scratch.h"

static struct ta_error err;

static struct ta_about application_at(const char *place, const char *content)
{
    return (struct ta_about){
        .identified = true,
        .identity = {.place = ta_hash_of(place, strlen(place)),
                     .content = ta_hash_of(content, strlen(content))}};
}

static void add(const char *folder, struct ta_journal_entry entry)
{
    ck_assert_int_eq(ta_journal_add(folder, &entry, &err), 0);
}

START_TEST(entries_read_back_in_order_and_are_private)
{
    const uint32_t words[] = {7, 9};
    struct ta_journal journal;
    struct stat status;

    enter_scratch();
    add(".", (struct ta_journal_entry){.job = 4,
                                       .executable = "lmp",
                                       .arguments = {words, 2},
                                       .recording = UINT64_MAX});
    add(".", (struct ta_journal_entry){.verdict = TA_TRIAL_LOSS, .ratio = 1.5});
    ck_assert_int_eq(ta_journal_read(".", &journal, &err), 0);
    ck_assert_uint_eq(journal.count, 2);
    ck_assert_str_eq(journal.entry[0].executable, "lmp");
    ck_assert_uint_eq(journal.entry[0].arguments.at[1], 9);
    ck_assert_uint_eq(journal.entry[0].recording, UINT64_MAX);
    ck_assert_double_eq(journal.entry[1].ratio, 1.5);
    ck_assert(!stat(TA_JOURNAL_FILE, &status) && !(status.st_mode & 077));
    ta_journal_clear(&journal);
}
END_TEST

START_TEST(many_like_runs_push_out_only_their_own)
{
    struct ta_journal journal;

    enter_scratch();
    add(".", (struct ta_journal_entry){.verdict = TA_TRIAL_LOSS});
    add(".", (struct ta_journal_entry){.job = 1, .recording = 1});
    for (uint32_t job = 2; job < TA_JOURNAL_ENTRIES + 9; job++)
        add(".", (struct ta_journal_entry){.job = job, .recording = 2});
    ck_assert_int_eq(ta_journal_read(".", &journal, &err), 0);
    ck_assert_uint_eq(journal.count, TA_JOURNAL_ENTRIES);
    ck_assert_uint_eq(journal.entry[0].verdict, TA_TRIAL_LOSS);
    ck_assert_uint_eq(journal.entry[1].job, 1);
    ck_assert_uint_eq(journal.entry[2].job, 11);
    ta_journal_clear(&journal);
}
END_TEST

START_TEST(a_damaged_journal_is_named_and_then_set_aside)
{
    struct ta_journal journal;

    enter_scratch();
    add(".", (struct ta_journal_entry){.job = 1});
    ck_assert_int_eq(truncate(TA_JOURNAL_FILE, 20), 0);
    ck_assert_int_eq(ta_journal_read(".", &journal, &err), -1);
    ck_assert_ptr_nonnull(strstr(err.message, "./journal: "));
    add(".", (struct ta_journal_entry){.job = 2});
    ck_assert_int_eq(ta_journal_read(".", &journal, &err), 0);
    ck_assert_uint_eq(journal.count, 1);
    ck_assert_int_eq(access("journal.damaged", F_OK), 0);
    ta_journal_clear(&journal);
}
END_TEST

static int count_folder(void *count, const char *folder, struct ta_error *why)
{
    (void)folder;
    (void)why;
    ++*(int *)count;
    return 0;
}

START_TEST(a_copy_and_a_rebuild_have_the_folder_of_the_original)
{
    const struct ta_about original = application_at("/a/app", "one");
    const struct ta_about same[] = {application_at("/b/app", "one"),
                                    application_at("/a/app", "two")};
    const struct ta_about other = application_at("/c/app", "three");
    char first[PATH_MAX];
    char folder[PATH_MAX];
    int count = 0;

    enter_scratch();
    ck_assert_int_eq(ta_journal_create("home", &original, first, &err), 0);
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(ta_journal_create("home", &same[i], folder, &err), 0);
        ck_assert_str_eq(folder, first);
    }
    ck_assert_int_eq(ta_journal_create("home", &other, folder, &err), 0);
    ck_assert_str_ne(folder, first);
    ck_assert_int_eq(ta_journal_each("home", count_folder, &count, &err), 0);
    ck_assert_int_eq(count, 2);
}
END_TEST

TEST_CASE(journal, entries_read_back_in_order_and_are_private,
          many_like_runs_push_out_only_their_own,
          a_damaged_journal_is_named_and_then_set_aside,
          a_copy_and_a_rebuild_have_the_folder_of_the_original)
