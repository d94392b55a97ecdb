/* listener.h - mapd's socket, and the lock that makes it mapd's alone. */
#ifndef TA_MAPD_LISTENER_H
#define TA_MAPD_LISTENER_H

#include <sys/types.h>
#include <sys/un.h>

#include "lib/base/error.h"
#include "mapd/waits.h"

struct listener {
    int fd;
    int lock;
    struct sockaddr_un address;
    short ready;
    double resume_s; /* a pause, after descriptors ran out */
};

/* Makes the folder if need be, and replaces a socket that a dead mapd left. */
int listener_open(struct listener *listener, const char *path,
                  struct ta_error *err);

/* Accepts one that listener_open() failed on. */
void listener_close(struct listener *listener);

void listener_watch(struct listener *listener, struct waits *waits);

/* The next connection and the uid that the kernel gives for it, or -1. */
int listener_accept(struct listener *listener, uid_t *uid);

#endif
