#include "lib/launch/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/clock.h"

static int set_descriptors(posix_spawn_file_actions_t *actions, int socket)
{
    int error = posix_spawn_file_actions_adddup2(actions, socket, 0);

    for (int fd = 1; fd <= 2 && !error; fd++)
        error = posix_spawn_file_actions_addopen(actions, fd, "/dev/null",
                                                 O_WRONLY, 0);
#if __GLIBC_PREREQ(2, 34)
    if (!error)
        error = posix_spawn_file_actions_addclosefrom_np(actions, 3);
#endif
    return error;
}

/* The child gets a process group of its own, out of the terminal's reach, and
 * none of the caller's blocked signals. Returns an errno value. */
static int spawn(char *const argv[], pid_t *child, int socket)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;

    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_init(&actions);

    int error = set_descriptors(&actions, socket);

    if (!error)
        error =
            posix_spawn(child, argv[0], &actions, &attributes, argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

int ta_process_start(struct ta_process *process, char *const argv[],
                     struct ta_error *err)
{
    int ends[2];
    pid_t child = 0;

    *process = (struct ta_process){0};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return TA_FAIL_SYSTEM(err, "cannot make a socket");

    int error = spawn(argv, &child, ends[1]);

    close(ends[1]);
    if (error) {
        close(ends[0]);
        errno = error;
        return TA_FAIL_SYSTEM(err, "cannot start %s", argv[0]);
    }
    *process = (struct ta_process){child, ends[0]};
    return 0;
}

int ta_process_fork(struct ta_process *process, struct ta_error *err)
{
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return TA_FAIL_SYSTEM(err, "cannot make a socket");

    pid_t child = fork();

    if (child < 0) {
        ta_error_system(err, "cannot start a process");
        close(ends[0]);
        close(ends[1]);
        return -1;
    }
    setpgid(child, child);
    close(ends[child != 0]);
    *process = (struct ta_process){child, ends[child == 0]};
    if (child == 0) {
        int null = open("/dev/null", O_WRONLY | O_CLOEXEC);

        dup2(null, STDOUT_FILENO);
        dup2(null, STDERR_FILENO);
    }
    return 0;
}

bool ta_process_interrupted(const struct ta_process *process, int stop,
                            double deadline_s)
{
    struct pollfd watched[] = {{process->socket, POLLIN, 0}, {stop, POLLIN, 0}};

    while (poll(watched, 2, ta_clock_left_ms(deadline_s)) < 0 && errno == EINTR)
        continue;
    return !watched[0].revents && watched[1].revents;
}

static bool runs(const struct ta_process *process)
{
    return waitpid(process->id, NULL, WNOHANG) == 0;
}

void ta_process_end(struct ta_process *process, bool by_force)
{
    const struct timespec nap = {.tv_nsec = 200000};
    double deadline_s = ta_clock_now_s() + TA_PARTING_S;

    if (!process->id)
        return;
    if (by_force && runs(process))
        kill(-process->id, SIGKILL);
    close(process->socket);
    /* A process stuck in the kernel outlives even SIGKILL, so never block. */
    while (runs(process) && !ta_clock_passed(deadline_s))
        nanosleep(&nap, NULL);
    process->id = 0;
}
