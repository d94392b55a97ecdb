#include "tools/topoaware/launcher.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/buffer.h"
#include "lib/mpi/linkage.h"
#include "lib/record/settings.h"

/* Open MPI refuses -x where this lists the variables to forward. */
#define OPENMPI_LIST "OMPI_MCA_mca_base_env_list"

static const char *const variables[] = {TA_RECORD_VARIABLES};

static int check_recorder(const char *program, enum ta_linkage linkage,
                          struct ta_error *err)
{
    char path[PATH_MAX];

    if (linkage == TA_LINKAGE_OTHER_MPI)
        return TA_FAIL(
            err, TA_EUNSUPPORTED,
            "%s links an MPI with the ABI of neither Open MPI 3 to 5 "
            "nor MPICH",
            program);
    snprintf(path, sizeof(path), TA_PKGLIBDIR "/recorder-%s.so",
             ta_linkage_name(linkage));
    if (access(path, R_OK))
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "%s needs %s: build topoaware --with-%s", program, path,
                       ta_linkage_name(linkage));
    return 0;
}

int launcher_inspect(char **words, char ***script, struct ta_error *err)
{
    const char *static_program = NULL;
    bool first = true;

    *script = NULL;
    if (access(TA_RECORDER_PATH, R_OK))
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "%s is missing: topoaware was built without MPI",
                       TA_RECORDER_PATH);
    for (; *words; words++) {
        enum ta_linkage linkage;
        char path[PATH_MAX];

        if (ta_linkage_find_program(*words, path, NULL) ||
            ta_linkage_of_program(path, &linkage, NULL))
            continue;
        if (ta_linkage_name(linkage) || linkage == TA_LINKAGE_OTHER_MPI)
            return check_recorder(*words, linkage, err);
        if (first && linkage == TA_LINKAGE_STATIC)
            static_program = *words;
        if (first && linkage == TA_LINKAGE_SCRIPT)
            *script = words;
        first = false;
    }
    if (static_program)
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "%s is linked statically, and the recorder can only be "
                       "loaded into a program that uses shared libraries",
                       static_program);
    return 0;
}

static bool is_openmpi_launcher(const char *name)
{
    char found[PATH_MAX];
    char path[PATH_MAX + sizeof("ompi_info")];

    if (ta_linkage_find_program(name, found, NULL) || !realpath(found, path))
        return false;
    char *file = strrchr(path, '/') + 1;

    if (strcmp(file, "orterun") == 0 || strcmp(file, "prterun") == 0)
        return true;
    if (strcmp(file, "mpirun") != 0 && strcmp(file, "mpirun.openmpi") != 0)
        return false;
    memcpy(file, "ompi_info", sizeof("ompi_info"));
    return access(path, X_OK) == 0;
}

static int extend_openmpi_list(const char *old, struct ta_error *err)
{
    const char *delimiter = getenv(OPENMPI_LIST "_delimiter");
    struct ta_buffer list = {0};

    ta_buffer_puts(&list, old);
    for (size_t i = 0; i < TA_COUNT(variables); i++)
        if (getenv(variables[i]))
            ta_buffer_printf(&list, "%s%s", delimiter ? delimiter : ";",
                             variables[i]);
    int status = ta_buffer_check(&list, err);

    if (!status && setenv(OPENMPI_LIST, list.data, 1))
        status = TA_FAIL_SYSTEM(err, "cannot set " OPENMPI_LIST);
    ta_buffer_clear(&list);
    return status;
}

/* Other launchers forward the whole environment. Open MPI's gives other hosts
 * only what is named, in each of the parts that colons separate. */
static char **with_forwarding(char **argv, struct ta_error *err)
{
    bool by_name = is_openmpi_launcher(argv[0]);
    const char *list = getenv(OPENMPI_LIST);
    size_t count = 0;

    for (size_t i = 0; argv[i]; i++) {
        if (strcmp(argv[i], "mca_base_env_list") == 0)
            by_name = false;
        count++;
    }
    if (by_name && list && extend_openmpi_list(list, err))
        return NULL;
    char **words = ta_alloc(count * (1 + 2 * TA_COUNT(variables)) + 1,
                            sizeof(*words), err);

    for (size_t i = 0, used = 0; words && i < count; i++) {
        words[used++] = argv[i];
        if (!by_name || list || (i && strcmp(argv[i], ":") != 0))
            continue;
        for (size_t v = 0; v < TA_COUNT(variables); v++) {
            if (getenv(variables[v])) {
                words[used++] = "-x";
                words[used++] = (char *)variables[v];
            }
        }
    }
    return words;
}

static int wait_for(pid_t child, const sigset_t *signals)
{
    int status = 0;

    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t info;

        /* What the terminal sends has reached the launcher already. */
        if (sigwaitinfo(signals, &info) > 0 && info.si_signo != SIGCHLD &&
            info.si_code != SI_KERNEL)
            kill(child, info.si_signo);
    }
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int launcher_run(char **argv, struct ta_error *err)
{
    static const int awaited[] = {SIGCHLD, SIGHUP,  SIGINT, SIGQUIT,
                                  SIGTERM, SIGUSR1, SIGUSR2};
    char **words = with_forwarding(argv, err);
    posix_spawnattr_t attributes;
    sigset_t signals;
    sigset_t before;
    pid_t child;

    if (!words)
        return -1;
    sigemptyset(&signals);
    for (size_t i = 0; i < TA_COUNT(awaited); i++)
        sigaddset(&signals, awaited[i]);
    signal(SIGCHLD, SIG_DFL);
    /* They stay blocked: a job that is told to end must still be registered. */
    sigprocmask(SIG_BLOCK, &signals, &before);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int cause =
        posix_spawnp(&child, argv[0], NULL, &attributes, words, environ);

    posix_spawnattr_destroy(&attributes);
    free(words);
    errno = cause;
    return cause ? TA_FAIL_SYSTEM(err, "cannot run %s", argv[0])
                 : wait_for(child, &signals);
}
