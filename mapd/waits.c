#include "mapd/waits.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"

#define RETRY_MS 10

void waits_begin(struct waits *waits)
{
    waits->count = 0;
    waits->deadline_s = TA_NO_DEADLINE;
}

void waits_add(struct waits *waits, int fd, short events, short *ready)
{
    size_t needed = waits->count + 1;

    /* Nothing blocks, so without memory it is enough to try again soon. */
    *ready = events;
    if (ta_grow(&waits->fds, &waits->fd_capacity, needed, sizeof(*waits->fds),
                NULL) ||
        ta_grow(&waits->results, &waits->result_capacity, needed,
                sizeof(*waits->results), NULL)) {
        waits_until(waits, ta_clock_now_s() + RETRY_MS / 1e3);
        return;
    }
    waits->fds[waits->count] = (struct pollfd){.fd = fd, .events = events};
    waits->results[waits->count++] = ready;
}

void waits_until(struct waits *waits, double deadline_s)
{
    waits->deadline_s = fmin(waits->deadline_s, deadline_s);
}

void waits_poll(struct waits *waits)
{
    if (poll(waits->fds, waits->count, ta_clock_left_ms(waits->deadline_s)) <
        0) {
        poll(NULL, 0, RETRY_MS);
        return;
    }
    for (size_t i = 0; i < waits->count; i++)
        *waits->results[i] = waits->fds[i].revents;
}

void waits_clear(struct waits *waits)
{
    free(waits->fds);
    free(waits->results);
    *waits = (struct waits){0};
}
