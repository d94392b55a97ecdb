#include "lib/record/folder.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "tests/unit/runner.h"
#include "tests/unit/scratch.h"

static void enter_home(void)
{
    enter_scratch();
    setenv("TOPOAWARE_HOME", "home", 1);
}

static void create_at(const char *name, time_t when, char folder[PATH_MAX])
{
    const struct timespec times[2] = {{when, 0}, {when, 0}};

    ck_assert(!ta_recording_create(name, NULL, NULL, folder, NULL));
    ck_assert(!utimensat(AT_FDCWD, folder, times, 0));
}

START_TEST(the_latest_folder_of_exactly_that_name_is_found)
{
    char latest[PATH_MAX];
    char folder[PATH_MAX];
    struct ta_error err;

    enter_home();
    create_at("app", 1000, folder);
    create_at("app", 3000, latest);
    create_at("app", 2000, folder);
    create_at("apple", 4000, folder);
    ck_assert(!ta_recording_find("app", folder, NULL));
    ck_assert_str_eq(strrchr(folder, '/'), strrchr(latest, '/'));
    ck_assert_int_eq(ta_recording_find("ap", folder, &err), -1);
    ck_assert_int_eq(err.code, TA_ENOTFOUND);
}
END_TEST

START_TEST(a_folder_is_private_and_no_other_passes_for_one)
{
    char folder[PATH_MAX];
    struct stat status;

    enter_home();
    create_at("app", 1000, folder);
    ck_assert(*folder == '/' && !stat(folder, &status));
    ck_assert_uint_eq(status.st_mode & 0777, 0700);
    ck_assert_int_eq(ta_recording_check(folder, NULL), 0);
    ck_assert_int_eq(ta_recording_check("home/recordings", NULL), -1);
    ck_assert_int_eq(ta_recording_create("../app", NULL, NULL, folder, NULL),
                     -1);
}
END_TEST

START_TEST(removal_leaves_the_users_own_files)
{
    char *const command[] = {"./app", "input", NULL};
    char folder[PATH_MAX];

    enter_home();
    ck_assert(!ta_recording_create("app", command, NULL, folder, NULL));
    ck_assert(!ta_recording_has_counts(folder));
    ck_assert(!chdir(folder));
    ck_assert(!ta_file_replace("n1.dump", "x", 1, 0600, NULL));
    ck_assert(!ta_file_replace("notes", "x", 1, 0600, NULL));
    ck_assert(ta_recording_has_counts(folder));
    ta_recording_remove(folder);
    ck_assert(access("n1.dump", F_OK) && access("command", F_OK));
    ck_assert(!unlink("notes"));
    ta_recording_remove(folder);
    ck_assert_int_eq(access(folder, F_OK), -1);
}
END_TEST

TEST_CASE(folder, the_latest_folder_of_exactly_that_name_is_found,
          a_folder_is_private_and_no_other_passes_for_one,
          removal_leaves_the_users_own_files)
