#include "lib/base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>

#include "lib/base/limits.h"

struct work {
    int (*task)(void *context, size_t index, struct ta_error *err);
    void *context;
    size_t count;
    atomic_size_t next;
    pthread_mutex_t lock; /* guards the two below */
    size_t failed_index;
    struct ta_error error;
};

static void *take_tasks(void *argument)
{
    struct work *work = argument;
    struct ta_error error = {0};

    for (size_t i; (i = atomic_fetch_add(&work->next, 1)) < work->count;) {
        if (work->task(work->context, i, &error) == 0)
            continue;
        atomic_store(&work->next, work->count);
        pthread_mutex_lock(&work->lock);
        if (i < work->failed_index) {
            work->failed_index = i;
            work->error = error;
        }
        pthread_mutex_unlock(&work->lock);
    }
    return NULL;
}

int ta_parallel_for(unsigned threads, size_t count,
                    int (*task)(void *context, size_t index,
                                struct ta_error *err),
                    void *context, struct ta_error *err)
{
    struct work work = {.task = task,
                        .context = context,
                        .count = count,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .failed_index = SIZE_MAX};
    pthread_t helpers[TA_MAX_THREADS];
    size_t started = 0;

    /* A thread that cannot start only makes the others work longer. */
    while (started + 1 < threads && started + 1 < count &&
           started < TA_MAX_THREADS &&
           pthread_create(&helpers[started], NULL, take_tasks, &work) == 0)
        started++;
    take_tasks(&work);
    while (started)
        pthread_join(helpers[--started], NULL);
    pthread_mutex_destroy(&work.lock);
    if (work.failed_index == SIZE_MAX)
        return 0;
    if (err)
        *err = work.error;
    return -1;
}

unsigned ta_parallel_cpus(void)
{
    cpu_set_t allowed;

    if (sched_getaffinity(0, sizeof(allowed), &allowed))
        return 1;
    return (unsigned)CPU_COUNT(&allowed);
}
