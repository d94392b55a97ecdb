#include "tools/topoaware/run/relay.h"

#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/descriptors.h"

/* For a launcher to set up its handlers, if a signal is already waiting. */
static const struct timespec head_start = {.tv_sec = 1};
/* Slurm signals a job's processes one by one. */
static const struct timespec lag = {.tv_nsec = 100000000};

/* Job control acts on each process of the group by itself. */
static sigset_t relayed(void)
{
    sigset_t signals;

    sigfillset(&signals);
    sigdelset(&signals, SIGTSTP);
    sigdelset(&signals, SIGTTIN);
    sigdelset(&signals, SIGTTOU);
    sigdelset(&signals, SIGCONT);
    return signals;
}

void relay_hold(sigset_t *before)
{
    sigset_t signals = relayed();

    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, before);
}

/* The witness reads a signal's number, and writes whether it has had that. */
static _Noreturn void bear_witness(int socket, pid_t launcher)
{
    int number;

    prctl(PR_SET_NAME, "signal-witness");
    dup2(socket, STDIN_FILENO);
    ta_close_from(STDIN_FILENO + 1);
    while (recv(STDIN_FILENO, &number, sizeof(number), 0) > 0) {
        sigset_t one;

        sigemptyset(&one);
        sigaddset(&one, number);
        bool came = sigtimedwait(&one, NULL, &lag) == number;

        send(STDIN_FILENO, &came, sizeof(came), MSG_NOSIGNAL);
    }
    kill(launcher, SIGTERM);
    _exit(0);
}

static bool came_to_others(int socket, int number)
{
    bool came = false;

    if (send(socket, &number, sizeof(number), MSG_NOSIGNAL) > 0)
        recv(socket, &came, sizeof(came), 0);
    return came;
}

int relay_wait(pid_t launcher)
{
    int ends[2] = {-1, -1};
    pid_t witness = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends)
                        ? -1
                        : fork();
    sigset_t signals = relayed();
    sigset_t pending;
    int status = 0;

    if (witness == 0) {
        close(ends[0]);
        bear_witness(ends[1], launcher);
    }
    close(ends[1]);
    sigpending(&pending);
    if (sigismember(&pending, SIGUSR1) || sigismember(&pending, SIGUSR2))
        nanosleep(&head_start, NULL);
    while (waitpid(launcher, &status, WNOHANG) == 0) {
        int number = sigwaitinfo(&signals, NULL);

        if (number > 0 && number != SIGCHLD && number != SIGPIPE &&
            !came_to_others(ends[0], number))
            kill(launcher, number);
    }
    if (witness > 0) {
        kill(witness, SIGKILL);
        waitpid(witness, NULL, 0);
    }
    close(ends[0]);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
