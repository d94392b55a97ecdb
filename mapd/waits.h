/* waits.h - what one turn of the loop waits for. */
#ifndef TA_MAPD_WAITS_H
#define TA_MAPD_WAITS_H

#include <poll.h>
#include <stddef.h>

/* Start from all zeros, and call waits_begin() each turn. */
struct waits {
    struct pollfd *fds;
    short **results;
    size_t count;
    size_t fd_capacity;
    size_t result_capacity;
    double deadline_s;
};

void waits_begin(struct waits *waits);

/* waits_poll() leaves fd's events in *ready. */
void waits_add(struct waits *waits, int fd, short events, short *ready);

/* Wake no later than this. */
void waits_until(struct waits *waits, double deadline_s);

void waits_poll(struct waits *waits);
void waits_clear(struct waits *waits);

#endif
