#include "slurm_plugin/signals.h"

#include <fcntl.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/signalfd.h>
#include <time.h>
#include <unistd.h>

#include "slurm_plugin/imports.h"
#include "slurm_plugin/internals.h"

/* No hook runs after the launch, so allow srun time to get there. */
static const struct timespec head_start = {.tv_nsec = 500000000};

static bool asked;
static bool holding;
static sem_t launching;

static int sigwait_after_launch(const sigset_t *set, int *number)
{
    static bool launched;

    if (!launched) {
        sigset_t pending;

        while (sem_wait(&launching))
            continue;
        launched = true;
        sigpending(&pending);
        sigandset(&pending, &pending, set);
        if (!sigisemptyset(&pending))
            nanosleep(&head_start, NULL);
    }
    return sigwait(set, number);
}

void ta_signals_hold(void)
{
    asked = true;
    if (!holding && sem_init(&launching, 0, 0) == 0)
        holding = ta_imports_redirect("sigwait",
                                      TA_ANY_FUNCTION(sigwait_after_launch));
}

static void send_after_launch(int number)
{
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL,
                             .sigev_signo = number};
    const struct itimerspec once = {.it_value = head_start};
    timer_t timer;

    if (timer_create(CLOCK_MONOTONIC, &event, &timer) == 0)
        timer_settime(timer, 0, &once, NULL);
}

void ta_signals_release(void)
{
    if (holding)
        sem_post(&launching);
    else if (asked && ta_internals_early_signal())
        send_after_launch(ta_internals_early_signal());
}

int ta_signals_watch(void)
{
    int event = ta_internals_signal_event();
    sigset_t set;

    if (event >= 0)
        return fcntl(event, F_DUPFD_CLOEXEC, 0);
    sigemptyset(&set);
    sigaddset(&set, SIGHUP);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGQUIT);
    sigaddset(&set, SIGTERM);
    return signalfd(-1, &set, SFD_CLOEXEC);
}
