/* Debian's MPICH spins while it waits, and the test cluster has more ranks than
 * cores. Linked into a program, this gives the core up whenever MPICH polls its
 * sockets and finds nothing. */
#include <sched.h>
#include <stddef.h>
#include <sys/epoll.h>

int epoll_wait(int epfd, struct epoll_event *events, int maxevents, int timeout)
{
    int ready = epoll_pwait(epfd, events, maxevents, timeout, NULL);

    if (ready == 0)
        sched_yield();
    return ready;
}
