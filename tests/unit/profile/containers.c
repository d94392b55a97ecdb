/* The application behind a container's command, and what a container sees. */
#include <stdlib.h>
#include <string.h>

#include "lib/application/command.h"
#include "lib/application/container.h"
#include "lib/base/alloc.h"
#include "lib/mpi/protect.h"
#include "tests/unit/runner.h"

#define WORDS(...) ((char *[]){__VA_ARGS__, NULL})

START_TEST(the_application_is_the_image_and_the_program_in_it)
{
    const struct {
        char **argv;
        const char *path;
    } cases[] = {
        {WORDS("apptainer", "exec", "/i.sif", "lmp", "-in", "x"), "/i.sif:lmp"},
        {WORDS("/opt/singularity", "-q", "-c", "conf", "exec", "-eB", "/a",
               "-B/b", "--env", "A=b", "--pwd=/c", "--nv", "/j.sif", "nice",
               "/usr/bin/lmp", "-in", "x"),
         "/j.sif:lmp"},
        {WORDS("sh", "-c",
               "I=docker://k; apptainer exec $I bash -c 'cd /w; lmp -in x'"),
         "docker://k:lmp"},
        {WORDS("shifter", "-V", "/a:/b", "--module=gpu", "lmp", "-in", "x"),
         "shifter:lmp"},
        {WORDS("ch-run", "-b", "/a", "/l", "--", "lmp", "-in", "x"), "/l:lmp"},
    };
    static struct ta_command command;

    for (size_t i = 0; i < TA_COUNT(cases); i++) {
        ta_command_resolve(&command, cases[i].argv, NULL);
        ck_assert_str_eq(command.application.path, cases[i].path);
        ck_assert_str_eq(command.application.executable, "lmp");
        ck_assert_str_eq(command.application.arguments, "-in x");
    }
    setenv("PYXIS_CONTAINER_IMAGE", "m", 1);
    ta_command_resolve(&command, WORDS("sleep", "1"), NULL);
    ck_assert_str_eq(command.application.path, "m:sleep");
}
END_TEST

static bool is_writable(char **argv)
{
    struct ta_container container;

    ck_assert(ta_container_parse(*argv, argv, &container));
    return ta_container_has_flag(&container, "writable", 'w');
}

START_TEST(a_flag_counts_only_before_the_image)
{
    ck_assert(is_writable(WORDS("apptainer", "run", "-ew", "i")));
    ck_assert(is_writable(WORDS("apptainer", "exec", "--writable", "i", "a")));
    ck_assert(!is_writable(WORDS("apptainer", "exec", "-B/work", "-B", "-w",
                                 "--writable-tmpfs", "i", "a", "-w")));
    setenv("SINGULARITY_WRITABLE", "false", 1);
    ck_assert(!is_writable(WORDS("apptainer", "exec")));
    setenv("APPTAINER_WRITABLE", "1", 1);
    ck_assert(is_writable(WORDS("apptainer", "exec")));
}
END_TEST

START_TEST(a_mount_shows_a_folder_only_under_its_own_path)
{
    static const struct {
        const char *mounts;
        int status;
    } cases[] = {{"/a/lib", 0},     {"/x:/y,/a/:/a/:ro", 0}, {"/a/li", -1},
                 {"/a/lib:/b", -1}, {"/b:/a/lib", -1},       {"", -1}};

    ck_assert_int_eq(ta_container_check_mount("/a/lib", NULL), 0);
    setenv("PYXIS_CONTAINER_NAME", "c", 1);
    for (size_t i = 0; i < TA_COUNT(cases); i++) {
        setenv("PYXIS_CONTAINER_MOUNTS", cases[i].mounts, 1);
        ck_assert_int_eq(ta_container_check_mount("/a/lib", NULL),
                         cases[i].status);
    }
}
END_TEST

static bool hides(const char *first, const char *second)
{
    return ta_container_hides_variables((const char *[]){first, second}, 2);
}

START_TEST(protection_is_handed_on_or_known_to_be_lost)
{
    clearenv();
    setenv("I_MPI_ADJUST_ALLGATHER", "2", 1);
    setenv("SINGULARITYENV_MPIR_CVAR_REDUCE_DEVICE_COLLECTIVE", "1", 1);
    ck_assert_int_eq(ta_protect_apply(NULL, NULL), 0);
    ck_assert_pstr_eq(getenv("APPTAINERENV_I_MPI_ADJUST_ALLGATHER"), "2");
    ck_assert_pstr_eq(
        getenv("SINGULARITYENV_MPIR_CVAR_REDUCE_DEVICE_COLLECTIVE"), "0");
    ck_assert(hides("/usr/bin/podman-hpc", "run"));
    ck_assert(hides("bash", "cd x&&shifter -E ./app"));
    ck_assert(hides("ch-run", "--unset-env=*"));
    ck_assert(!hides("shifter", "--image=docker:a"));
    ck_assert(!hides("./app", "-E"));
}
END_TEST

TEST_CASE(containers, the_application_is_the_image_and_the_program_in_it,
          a_flag_counts_only_before_the_image,
          a_mount_shows_a_folder_only_under_its_own_path,
          protection_is_handed_on_or_known_to_be_lost)
