/* The stored form, the folders, and finding a step's profile. */
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/file.h"
#include "lib/profile/load.h"
#include "lib/profile/source.h"
#include "lib/profile/store.h"
#include "tests/unit/profile/helpers.h"
#include "tests/unit/scratch.h"

/* Release 0.1.0 wrote these two. Every later one must read them. */
#define MATRIX "tests/fuzz/seeds/profile/matrix-1.profile"
#define PATTERN "tests/fuzz/seeds/profile/pattern-1.profile"

static void enter_source(void)
{
    const char *source = getenv("srcdir");

    ck_assert_int_eq(chdir(source ? source : "."), 0);
}

static struct ta_profile *loaded(const char *spec, uint32_t ranks)
{
    struct ta_error err;
    struct ta_profile *profile = ta_profile_load(spec, ranks, NULL, &err);

    ck_assert_msg(profile, "%s", err.message);
    return profile;
}

START_TEST(format_1_stays_readable)
{
    enter_source();
    struct ta_profile *profile = loaded(MATRIX, 0);
    const struct ta_kind_traffic *kind = profile->kind;

    ck_assert_str_eq(profile->about.executable, "app");
    ck_assert_str_eq(profile->about.origin,
                     "Open MPI monitoring, from monitoring.prof");
    ck_assert(profile->pin_count == 1 && profile->pins[0] == 2);
    ck_assert(kind[TA_KIND_COLLECTIVE].weight == 0.5);
    ck_assert_uint_eq(kind->matrix->messages[0], 2);
    ck_assert_uint_eq(kind->sizes[3], 2);
    ck_assert_str_eq(traffic_of(profile, 3), "3: 0>1:8 1>2:2500000000 2>1:64");
    profile = loaded(PATTERN, 12);
    ck_assert_str_eq(profile->pattern, "stencil:4x3,periodic=no,bytes=8");
    ck_assert_str_eq(traffic_of(profile, 1), "12: 0>1:8 0>3:8");
}
END_TEST

START_TEST(writing_keeps_all_and_any_damage_shows)
{
    enter_source();
    struct ta_profile *profile = loaded(MATRIX, 0);
    struct ta_buffer pinned = {0};
    struct ta_buffer file = {0};
    struct ta_error err;

    ck_assert(!ta_file_read(MATRIX, 4096, &pinned, NULL));
    ck_assert(!ta_stored_encode(profile, &file, NULL));
    ck_assert_uint_eq(file.size, pinned.size);
    /* Only the formats differ, and the hashes that cover the body's. */
    size_t body = (size_t)((char *)memmem(file.data, file.size, "TAPROF", 6) -
                           file.data) -
                  1;

    ck_assert_mem_eq(file.data + 48, pinned.data + 48, 12);
    ck_assert_mem_eq(file.data + 92, pinned.data + 92, body - 92);
    ck_assert_mem_eq(file.data + body + 12, pinned.data + body + 12,
                     file.size - body - 12);
    for (size_t i = 0; i < file.size; i++) {
        ck_assert(!ta_profile_parse(file.data, i, "in", 0, NULL, NULL));
        file.data[i] ^= 4;
        ck_assert(!ta_profile_parse(file.data, file.size, "in", 0, NULL, NULL));
        file.data[i] ^= 4;
    }
    file.data[8] = 3;
    ck_assert(!ta_stored_decode(file.data, file.size, &err));
    ASSERT_HAS(err.message, "has format 3");
    ta_buffer_clear(&pinned);
    ta_buffer_clear(&file);
    ta_profile_destroy(profile);
}
END_TEST

static void enter_store(void)
{
    enter_scratch();
    setenv("TOPOAWARE_HOME", "home", 1);
    setenv("TOPOAWARE_PROFILE_PATH", "site", 1);
}

static const struct ta_command *command_of(char *const *argv)
{
    static struct ta_command command;

    ta_command_resolve(&command, argv, NULL);
    return &command;
}

/* As --for gives: with arguments from a recording, or without. */
static int add(enum ta_scope scope, const char *name, const char *text,
               char *argument)
{
    struct ta_profile *profile = parsed(text, 0);

    ta_about_set_command(&profile->about, (char *[]){"app", argument, NULL});
    profile->about.has_arguments = argument;
    profile->about.by_name = true;
    int status = ta_store_add(scope, name, profile, false, NULL, NULL);

    ta_profile_destroy(profile);
    return status;
}

/* Replace the profile while files may not pass 100 bytes. */
static int replace_in_child(void (*on_overflow)(int))
{
    pid_t child = fork();
    int status;

    if (child == 0) {
        (void)signal(SIGXFSZ, on_overflow);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100});
        _exit(-add(TA_SCOPE_USER, "it", "0 7\n7 0\n", NULL));
    }
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return status;
}

START_TEST(a_failed_or_killed_write_loses_nothing)
{
    struct ta_source source;
    glob_t left;

    enter_store();
    ck_assert(!add(TA_SCOPE_USER, "it", "0 5\n0 0\n", NULL));
    ck_assert_int_eq(WEXITSTATUS(replace_in_child(SIG_IGN)), 1);
    ck_assert_int_eq(glob("home/profiles/.index/*new*", 0, NULL, &left),
                     GLOB_NOMATCH);
    ck_assert_int_eq(WTERMSIG(replace_in_child(SIG_DFL)), SIGXFSZ);
    ck_assert_str_eq(traffic_of(loaded("it", 0), 2), "2: 0>1:5");

    /* A step that has found its profile keeps it through a replacement. */
    ck_assert(!ta_source_find(&source, NULL, 2,
                              command_of((char *[]){"app", NULL}), NULL));
    ck_assert(!add(TA_SCOPE_USER, "it", "0 7\n7 0\n", NULL));
    ck_assert(!ta_source_read(&source, NULL));
    ck_assert_str_eq(
        traffic_of(ta_profile_parse_buffer(&source.bytes, "it", 2, NULL, NULL),
                   2),
        "2: 0>1:5");
    ta_source_clear(&source);
}
END_TEST

/* outcome is the profile's name, or a part of the message. */
static void expect_for(uint32_t ranks, char *argument, const char *outcome)
{
    struct ta_source source;
    struct ta_error err;

    if (ta_source_find(&source, NULL, ranks,
                       command_of((char *[]){"/opt/app", argument, NULL}),
                       &err))
        ASSERT_HAS(err.message, outcome);
    else
        ck_assert_str_eq(source.name, outcome);
    ta_source_clear(&source);
}

START_TEST(a_step_gets_the_most_fitting_profile)
{
    static const char pattern[] = "pattern: stencil\ndims: 2d\n";

    enter_store();
    ck_assert(!add(TA_SCOPE_SITE, "sites", "stencil:4", "a"));
    /* A pattern's file is used only by name, even if that is the program's. */
    ck_assert(!ta_file_replace("site/app.yaml", pattern, strlen(pattern), 0644,
                               NULL));
    expect_for(4, "a", "sites");
    expect_for(8, "a", "sites: the profile is for 4 ranks, not 8");
    ck_assert(!add(TA_SCOPE_USER, "any-size", "stencil:2d", NULL));
    expect_for(4, "a", "any-size");
    ck_assert(!add(TA_SCOPE_USER, "first", "stencil:4", "a"));
    expect_for(4, "c", "first");
    ck_assert(!add(TA_SCOPE_USER, "second", "stencil:2x2", "b"));
    ck_assert(
        !ta_file_replace("home/profiles/bad.profile", "?", 1, 0600, NULL));
    expect_for(4, "b", "second");
    expect_for(4, "c", "several profiles fit app on 4 ranks (first, second)");
    expect_for(8, "b", "any-size");
}
END_TEST

/* Random scripts, of the pieces that the shell reader treats specially. */
START_TEST(a_program_that_is_only_mentioned_is_never_the_application)
{
    static const char *const pieces[] = {" ",           " ",
                                         ";",           "\n",
                                         "&&",          "||",
                                         "|",           "(",
                                         ")",           "'",
                                         "\"",          "\\",
                                         "`",           "$",
                                         "${",          "$(",
                                         "}",           "{ ",
                                         "$@",          "$1",
                                         ">",           "<<",
                                         "#",           "if ",
                                         "fi ",         "case ",
                                         "esac ",       ";;",
                                         "cd ",         "shift ",
                                         "A=",          "$A",
                                         "exec ",       "env ",
                                         "sh -c ",      "~",
                                         "*",           ";./other ./app;",
                                         ";cp ./app x;"};
    unsigned seed = 1;

    enter_store();
    ck_assert(!ta_file_replace("app", "a", 1, 0700, NULL));
    ck_assert(!ta_file_replace("other", "b", 1, 0700, NULL));
    for (unsigned round = 0; round < 3000; round++) {
        struct ta_buffer text = {0};

        for (unsigned i = 0; i <= round % 12; i++)
            ta_buffer_puts(&text,
                           pieces[(size_t)rand_r(&seed) % TA_COUNT(pieces)]);
        const struct ta_command *command =
            command_of((char *[]){"sh", "-c", text.data, "sh", "x", NULL});

        ck_assert_msg(strcmp(command->application.executable, "app") != 0, "%s",
                      text.data);
        ta_buffer_clear(&text);
    }
}
END_TEST

TEST_CASE(store, format_1_stays_readable,
          writing_keeps_all_and_any_damage_shows,
          a_failed_or_killed_write_loses_nothing,
          a_step_gets_the_most_fitting_profile,
          a_program_that_is_only_mentioned_is_never_the_application)
