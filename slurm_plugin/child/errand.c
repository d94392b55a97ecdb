#include "slurm_plugin/child/errand.h"

#include <math.h>
#include <pthread.h>
#include <time.h>

bool errand_run(void *(*run)(void *), void *context, double wait_s)
{
    struct timespec until;
    pthread_t thread;

    clock_gettime(CLOCK_REALTIME, &until);
    wait_s += 1e-9 * (double)until.tv_nsec;
    until.tv_sec += (time_t)wait_s;
    until.tv_nsec = (long)(1e9 * (wait_s - floor(wait_s)));
    return pthread_create(&thread, NULL, run, context) ||
           !pthread_timedjoin_np(thread, NULL, &until);
}
