#include "lib/learn/lesson.h"

#include <stdio.h>
#include <string.h>

#include "tests/unit/runner.h"

/* An application's runs, as a step and its settling would enter them. Traffic
 * is a letter, which is also the number of its recording. */
static struct ta_journal_entry entries[TA_JOURNAL_ENTRIES];
static uint32_t words[TA_JOURNAL_ENTRIES][TA_LESSON_WORDS];
static struct ta_journal journal = {entries, 0};
static bool stored[128];
static struct ta_registered registered;
static double now_s;

static struct ta_journal_entry *next_run(const char *arguments, uint64_t folder)
{
    static struct ta_command command;
    uint32_t *own = words[journal.count];

    snprintf(command.application.arguments, TA_MAX_ARGUMENT_BYTES, "%s",
             arguments);
    entries[journal.count] = (struct ta_journal_entry){
        .time_s = now_s += 60,
        .ranks = 8,
        .algorithm = "",
        .folder = folder,
        .arguments = {own, ta_lesson_words(&command, own)}};
    return &entries[journal.count];
}

/* Gives 'r' for a run that is recorded, '+' for one in an order for its own
 * traffic alone, '&' for one in an order for others' too, and '!' for one in a
 * stale order. */
static char run(const char *arguments, uint64_t folder, int traffic)
{
    struct ta_journal_entry *entry = next_run(arguments, folder);
    struct ta_lesson lesson = ta_lesson_of(&journal, entry, registered);

    journal.count++;
    stored[traffic] |= !lesson.recordings;
    entry->recording = stored[traffic] ? (uint64_t)traffic : 0;
    entry->fit = lesson.recordings ? TA_RUN_DID_NOT_FIT : TA_RUN_RECORDED;
    for (unsigned i = 0; i < lesson.recordings; i++)
        if (lesson.recording[i] == (uint64_t)traffic)
            entry->fit = TA_RUN_FITTED;
    if (entry->fit == TA_RUN_FITTED)
        return lesson.recordings == 1 ? '+' : '&';
    return entry->fit == TA_RUN_RECORDED ? 'r' : '!';
}

static void start_afresh(void)
{
    journal.count = 0;
    memset(stored, 0, sizeof(stored));
}

enum variety {
    SAME_COMMAND,
    NEW_SEEDS,
    NEW_FOLDERS,
    FOLDER_BY_INPUT,
    ARGUMENT_BY_INPUT,
};

static const char *runs(enum variety variety, const char *inputs)
{
    static char marks[TA_JOURNAL_ENTRIES + 1];
    size_t i = 0;

    start_afresh();
    for (; inputs[i]; i++) {
        char arguments[64];

        snprintf(arguments, sizeof(arguments), "-in %c --seed=%zu",
                 variety == ARGUMENT_BY_INPUT ? inputs[i] : 'x',
                 variety == NEW_SEEDS ? i : 0);
        marks[i] = run(arguments,
                       variety == NEW_FOLDERS       ? i
                       : variety == FOLDER_BY_INPUT ? (uint64_t)inputs[i]
                                                    : 0,
                       inputs[i]);
    }
    marks[i] = '\0';
    return marks;
}

START_TEST(a_changed_input_costs_one_stale_run)
{
    ck_assert_str_eq(runs(SAME_COMMAND, "aaabbbbbbb"), "r++!r&&+++");
    ck_assert_str_eq(runs(SAME_COMMAND, "abababab"), "r!rr&&&&");
    ck_assert_str_eq(runs(NEW_SEEDS, "aaabbbb"), "rr+!r&&");
    ck_assert_str_eq(runs(NEW_FOLDERS, "aabbab"), "r+!r&&");
    ck_assert_str_eq(runs(FOLDER_BY_INPUT, "abbabab"), "r!r++++");
    ck_assert_str_eq(runs(ARGUMENT_BY_INPUT, "ababab"), "rr++++");
}
END_TEST

START_TEST(traffic_that_never_repeats_is_left_in_slurms_order)
{
    ck_assert_str_eq(runs(SAME_COMMAND, "abcdefghijklmnop"),
                     "r!r!r!r!rrrrrrrr");
    ck_assert_str_eq(runs(SAME_COMMAND, "abcdefghijjjjjj"), "r!r!r!r!rrrrr++");
}
END_TEST

/* As where the traffic depends on the order. */
START_TEST(a_misfit_that_no_recording_explains_is_risked_ever_less)
{
    char marks[32] = "";

    for (size_t i = 0; i < 26; i++) {
        bool reordered =
            ta_lesson_of(&journal, next_run("", 0), registered).recordings;

        marks[i] = run("", 0, reordered ? 'b' : 'a');
    }
    ck_assert_str_eq(marks, "r!rrr!rrrrrr!rrrrrrrrrrrr!");
}
END_TEST

START_TEST(of_a_few_inputs_in_any_sequence_each_change_costs_one_run_at_most)
{
    struct ta_random random = {1};

    for (int round = 0; round < 300; round++) {
        char inputs[41] = "a";

        for (size_t i = 1; i < 40; i++)
            inputs[i] = ta_random_below(&random, 3)
                            ? inputs[i - 1]
                            : (char)('a' + ta_random_below(&random, 4));
        const char *marks = runs(round % 5, inputs);

        for (size_t i = 1; i < 40; i++)
            ck_assert_msg(marks[i] != '!' || inputs[i] != inputs[i - 1],
                          "%d\n%s\n%s", round % 5, inputs, marks);
    }
}
END_TEST

START_TEST(a_value_is_idle_only_after_its_own_option)
{
    ck_assert_int_eq(run("-seed 1", 0, 'a'), 'r');
    ck_assert_int_eq(run("-seed 2", 0, 'a'), 'r');
    ck_assert_int_eq(run("-size 1", 0, 'b'), 'r');
    ck_assert_int_eq(run("-size 2", 0, 'c'), 'r');
    ck_assert_int_eq(run("-seed 'a b'", 0, 'a'), '+');
    ck_assert_int_eq(run("log=1 n=4", 0, 'd'), 'r');
    ck_assert_int_eq(run("log=2 n=4", 0, 'd'), 'r');
    ck_assert_int_eq(run("cut=2 n=4", 0, 'e'), 'r');
    ck_assert_int_eq(run("log=3 n=4", 0, 'd'), '+');
}
END_TEST

START_TEST(a_users_recording_overrules_earlier_runs_and_is_checked)
{
    runs(SAME_COMMAND, "ab");
    registered = (struct ta_registered){'c', now_s + 1};
    stored['c'] = true;
    ck_assert_int_eq(run("-in x --seed=0", 0, 'c'), '+');
    ck_assert_int_eq(run("-in x --seed=0", 0, 'd'), '!');
    ck_assert_int_eq(run("-in x --seed=0", 0, 'd'), 'r');
}
END_TEST

START_TEST(what_was_learnt_ages_out_and_is_for_one_size)
{
    run("", 0, 'a');
    struct ta_journal_entry *larger = next_run("", 0);

    larger->ranks *= 2;
    ck_assert_int_eq(ta_lesson_of(&journal, larger, registered).kind,
                     TA_LESSON_NONE);
    now_s += TA_LEARNT_DAYS * TA_DAY_S;
    ck_assert_int_eq(run("", 0, 'a'), 'r');
}
END_TEST

START_TEST(fruitless_recordings_stop_until_the_program_changes)
{
    for (int i = 0; i < 2; i++) {
        struct ta_journal_entry *entry = next_run("", 0);

        ck_assert_int_eq(ta_lesson_of(&journal, entry, registered).kind,
                         TA_LESSON_NONE);
        entry->fit = TA_RUN_NOT_RECORDED;
        journal.count++;
    }
    struct ta_journal_entry *entry = next_run("", 0);

    ck_assert_int_eq(ta_lesson_of(&journal, entry, registered).kind,
                     TA_LESSON_FRUITLESS);
    entry->content++;
    ck_assert_int_eq(ta_lesson_of(&journal, entry, registered).kind,
                     TA_LESSON_NONE);
}
END_TEST

START_TEST(a_lost_trial_holds_until_a_new_recording_or_trial)
{
    struct ta_journal_entry step = {.ranks = 8, .algorithm = ""};

    entries[journal.count++] =
        (struct ta_journal_entry){.verdict = TA_TRIAL_LOSS,
                                  .ranks = 8,
                                  .algorithm = "",
                                  .time_s = 100,
                                  .elapsed_s = 50};
    ck_assert_ptr_eq(ta_lesson_lost_trial(&journal, &step, 120), entries);
    ck_assert_ptr_null(ta_lesson_lost_trial(&journal, &step, 160));
    step.algorithm = "scotch";
    ck_assert_ptr_null(ta_lesson_lost_trial(&journal, &step, 0));
    step.algorithm = "";
    entries[journal.count] = entries[0];
    entries[journal.count++].verdict = TA_TRIAL_NOISE;
    ck_assert_ptr_null(ta_lesson_lost_trial(&journal, &step, 0));
}
END_TEST

TEST_CASE(lesson, a_changed_input_costs_one_stale_run,
          traffic_that_never_repeats_is_left_in_slurms_order,
          a_misfit_that_no_recording_explains_is_risked_ever_less,
          of_a_few_inputs_in_any_sequence_each_change_costs_one_run_at_most,
          a_value_is_idle_only_after_its_own_option,
          a_users_recording_overrules_earlier_runs_and_is_checked,
          what_was_learnt_ages_out_and_is_for_one_size,
          fruitless_recordings_stop_until_the_program_changes,
          a_lost_trial_holds_until_a_new_recording_or_trial)
