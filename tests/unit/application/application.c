/* Which program a command runs, and what it is known by. */
#include "lib/application/application.h"

#include <string.h>

#include "lib/application/command.h"
#include "lib/base/file.h"
#include "tests/unit/runner.h"
#include "tests/unit/scratch.h"

#define WORDS(...) ((char *const[]){__VA_ARGS__, NULL})

static void put(const char *path, const char *text)
{
    ck_assert(!ta_file_replace(path, text, strlen(text), 0700, NULL));
}

static struct ta_about resolve(char *const *argv)
{
    static struct ta_command command;

    ta_command_resolve(&command, argv, NULL);
    return command.application;
}

static void expect_runs(char *const *argv, const char *executable,
                        const char *arguments)
{
    struct ta_about about = resolve(argv);

    ck_assert_str_eq(about.executable, executable);
    ck_assert_str_eq(about.arguments, arguments);
}

START_TEST(wrappers_and_scripts_are_seen_through)
{
    enter_scratch();
    put("app", "one");
    put("run.sh", "#!/bin/sh\nn=$1; shift\nexec ./app -n \"$n\" \"$@\"\n");
    expect_runs(WORDS("env", "-u", "A", "B=1", "timeout", "5", "./app", "a b"),
                "app", "'a b'");
    expect_runs(WORDS("./run.sh", "4", "it's"), "app", "-n 4 'it'\\''s'");
    expect_runs(WORDS("/bin/sh", "-c", "nice -n 1 ./run.sh 8"), "app", "-n 8");
}
END_TEST

START_TEST(a_script_stands_in_where_only_a_run_could_tell)
{
    static const char *const scripts[] = {
        "#!/bin/sh\n./app $(hostname)\n", "#!/bin/sh\n./app 1\n./app 2\n",
        "#!/bin/sh\nif [ -e x ]; then ./app; else ./other; fi\n",
        "#!/bin/sh\n./run.sh\n"};

    enter_scratch();
    put("app", "one");
    put("other", "two");
    for (size_t i = 0; i < sizeof(scripts) / sizeof(*scripts); i++) {
        put("run.sh", scripts[i]);
        expect_runs(WORDS("./run.sh", "x"), "run.sh", "x");
    }
}
END_TEST

START_TEST(an_interpreter_runs_its_script)
{
    enter_scratch();
    put("python3.11", "snake");
    put("solve.py", "pass");
    expect_runs(
        WORDS("./python3.11", "-W", "ignore", "-m", "mpi4py", "solve.py", "7"),
        "solve.py", "7");
    expect_runs(WORDS("./python3.11", "-m", "solve", "7"), "solve", "7");
    expect_runs(WORDS("./python3.11", "-c", "pass"), "python3.11", "-c pass");
}
END_TEST

START_TEST(a_program_stays_itself_when_rebuilt)
{
    enter_scratch();
    put("app", "one");
    put("copy", "one");
    put("other", "two");
    struct ta_about first = resolve(WORDS("./app"));
    struct ta_about copy = resolve(WORDS("./copy"));
    struct ta_about other = resolve(WORDS("./other"));

    put("app", "three");
    struct ta_about rebuilt = resolve(WORDS("./app"));

    ck_assert(
        ta_identity_equal(&first.identity.content, &copy.identity.content));
    ck_assert(ta_about_same_program(&first, &rebuilt));
    ck_assert(!ta_about_same_program(&first, &other));
}
END_TEST

START_TEST(concealed_arguments_still_fit)
{
    struct ta_about about = {0};

    ta_about_set_command(&about, WORDS("app", "--token=hunter2", "40"));
    ta_about_conceal(&about);
    ck_assert_str_eq(about.arguments, "");
    ck_assert(ta_arguments_fit(&about, "--token=hunter2 40"));
    ck_assert(!ta_arguments_fit(&about, "--token=hunter2 41"));
    /* A guess at a secret learns nothing. */
    ck_assert(ta_arguments_fit(&about, "--token=other 40"));
}
END_TEST

START_TEST(long_commands_differ_past_the_cut)
{
    static char word[2 * TA_MAX_ARGUMENT_BYTES];
    struct ta_about first = {0};
    struct ta_about second = {0};

    memset(word, 'x', sizeof(word) - 1);
    ta_about_set_command(&first, WORDS("app", word, "1"));
    ta_about_set_command(&second, WORDS("app", word, "2"));
    ck_assert_str_ne(first.arguments, second.arguments);
}
END_TEST

TEST_CASE(application, wrappers_and_scripts_are_seen_through,
          a_script_stands_in_where_only_a_run_could_tell,
          an_interpreter_runs_its_script, a_program_stays_itself_when_rebuilt,
          concealed_arguments_still_fit, long_commands_differ_past_the_cut)
