#include "slurm_plugin/signals.h"

#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/signalfd.h>
#include <time.h>

#include "slurm_plugin/imports.h"

static bool holding;
static sem_t launching;

static int sigwait_after_launch(const sigset_t *set, int *number)
{
    static bool launched;

    if (!launched) {
        const struct timespec head_start = {.tv_nsec = 500000000};
        sigset_t pending;

        while (sem_wait(&launching))
            continue;
        launched = true;
        sigpending(&pending);
        sigandset(&pending, &pending, set);
        /* No hook runs after the launch, so allow srun time to get there. */
        if (!sigisemptyset(&pending))
            nanosleep(&head_start, NULL);
    }
    return sigwait(set, number);
}

void ta_signals_hold(void)
{
    if (!holding && sem_init(&launching, 0, 0) == 0)
        holding = ta_imports_redirect("sigwait",
                                      TA_ANY_FUNCTION(sigwait_after_launch));
}

void ta_signals_release(void)
{
    if (holding)
        sem_post(&launching);
}

int ta_signals_watch(void)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SIGHUP);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGQUIT);
    sigaddset(&set, SIGTERM);
    return signalfd(-1, &set, SFD_CLOEXEC);
}
