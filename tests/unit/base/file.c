#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "tests/unit/runner.h"

START_TEST(a_failed_write_leaves_the_old_file_and_nothing_else)
{
    char folder[] = "/tmp/topoaware-file-XXXXXX";
    static const char large[1 << 20];
    struct ta_buffer bytes = {0};
    struct ta_error err;
    struct stat status;
    struct rlimit before;

    ck_assert(mkdtemp(folder) && !chdir(folder));
    ck_assert_int_eq(ta_file_make_folders("a/b", 0700, &err), 0);
    ck_assert_int_eq(ta_file_replace("a/b/f", "old", 3, 0640, &err), 0);
    ck_assert(!stat("a/b/f", &status) && (status.st_mode & 0777) == 0640);
    ck_assert_int_eq(ta_file_make_folders("a/b/f", 0700, &err), -1);

    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE,
              &(struct rlimit){sizeof(large) / 2, before.rlim_max});
    int written = ta_file_replace("a/b/f", large, sizeof(large), 0600, &err);

    setrlimit(RLIMIT_FSIZE, &before);
    ck_assert_int_eq(written, -1);
    ck_assert_str_eq(err.message, "cannot write a/b/f: File too large");
    ck_assert_int_eq(ta_file_read("a/b/f", 3, &bytes, &err), 0);
    ck_assert_str_eq(bytes.data, "old");
    ck_assert_int_eq(ta_file_read("a/b/f", 2, &bytes, &err), -1);
    ck_assert_int_eq(err.code, TA_ELIMIT);
    ck_assert(!unlink("a/b/f") && !rmdir("a/b") && !rmdir("a"));
    ck_assert(!chdir("/") && !rmdir(folder));
    ta_buffer_clear(&bytes);
}
END_TEST

START_TEST(endless_and_missing_files_are_refused)
{
    struct ta_buffer bytes = {0};
    struct ta_error err;

    ck_assert_int_eq(ta_file_read("/dev/zero", 100000, &bytes, &err), -1);
    ck_assert_int_eq(err.code, TA_ELIMIT);
    ck_assert_int_eq(ta_file_read("/no/such/file", 1, &bytes, &err), -1);
    ck_assert_int_eq(err.code, TA_ENOTFOUND);
    ta_buffer_clear(&bytes);
}
END_TEST

TEST_CASE(file, a_failed_write_leaves_the_old_file_and_nothing_else,
          endless_and_missing_files_are_refused)
