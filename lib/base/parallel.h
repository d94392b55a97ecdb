/* parallel.h - independent tasks on a few threads. */
#ifndef TA_BASE_PARALLEL_H
#define TA_BASE_PARALLEL_H

#include <stddef.h>

#include "lib/base/error.h"

/* Run task(context, i, err) for each i below count, on at most `threads`
 * threads including the caller's. A task must write only what is its own, so
 * that the result does not depend on the threads. If tasks fail, err is that
 * of the lowest index. */
int ta_parallel_for(unsigned threads, size_t count,
                    int (*task)(void *context, size_t index,
                                struct ta_error *err),
                    void *context, struct ta_error *err);

/* The CPUs that this process may use. */
unsigned ta_parallel_cpus(void);

#endif
