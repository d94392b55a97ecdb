#include "mapd/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "mapd/log.h"

#define BACKLOG 4096
#define PAUSE_S 0.1

/* Whoever can change the folder can take the socket away. */
static int check_folder(const char *folder, struct ta_error *err)
{
    struct stat status;

    if (stat(folder, &status))
        return TA_FAIL_SYSTEM(err, "%s", folder);
    if (status.st_uid != 0 && status.st_uid != geteuid())
        return TA_FAIL(err, TA_EINPUT,
                       "%s belongs to uid %u, who could replace the socket",
                       folder, status.st_uid);
    bool shared = (status.st_mode & S_IWOTH) ||
                  ((status.st_mode & S_IWGRP) && status.st_gid != 0);

    if (shared && !(status.st_mode & S_ISVTX))
        return TA_FAIL(err, TA_EINPUT,
                       "others can write to %s and could replace the socket",
                       folder);
    return 0;
}

/* Clients check who listens, so a fault further up only earns a warning. */
static int prepare_folder(const char *socket_path, struct ta_error *err)
{
    char copy[PATH_MAX];
    char real[PATH_MAX];
    struct ta_error doubt;

    snprintf(copy, sizeof(copy), "%s", socket_path);
    const char *folder = dirname(copy);

    if (ta_file_make_folders(folder, 0755, err) || check_folder(folder, err))
        return -1;
    if (!realpath(folder, real))
        return TA_FAIL_SYSTEM(err, "%s", folder);
    for (char *above = real; strcmp(above, "/") != 0;) {
        above = dirname(above);
        if (check_folder(above, &doubt)) {
            log_line("warning: %s", doubt.message);
            break;
        }
    }
    return 0;
}

static int take_lock(struct listener *listener, const char *socket_path,
                     struct ta_error *err)
{
    char path[PATH_MAX];

    snprintf(path, sizeof(path), "%s.lock", socket_path);
    listener->lock =
        open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (listener->lock < 0)
        return TA_FAIL_SYSTEM(err, "%s", path);
    if (flock(listener->lock, LOCK_EX | LOCK_NB) == 0)
        return 0;
    if (errno == EWOULDBLOCK)
        return TA_FAIL(err, TA_ESYSTEM, "another mapd is serving %s",
                       socket_path);
    return TA_FAIL_SYSTEM(err, "cannot lock %s", path);
}

static int remove_stale(const char *path, struct ta_error *err)
{
    struct stat status;

    if (lstat(path, &status))
        return 0;
    if (!S_ISSOCK(status.st_mode))
        return TA_FAIL(err, TA_EINPUT, "%s exists and is not a socket", path);
    return unlink(path) ? TA_FAIL_SYSTEM(err, "cannot remove %s", path) : 0;
}

int listener_open(struct listener *listener, const char *path,
                  struct ta_error *err)
{
    struct sockaddr_un *address = &listener->address;

    *listener =
        (struct listener){.fd = -1, .lock = -1, .address.sun_family = AF_UNIX};
    if (!*path || strlen(path) >= sizeof(address->sun_path))
        return TA_FAIL(err, TA_EINPUT,
                       "'%.200s': a socket's path has 1 to %zu bytes", path,
                       sizeof(address->sun_path) - 1);
    memcpy(address->sun_path, path, strlen(path));
    if (prepare_folder(path, err) || take_lock(listener, path, err) ||
        remove_stale(path, err))
        return -1;
    listener->fd =
        socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    /* Every user may connect, from the moment that the socket exists. */
    mode_t mask = umask(0111);
    bool failed =
        listener->fd < 0 ||
        bind(listener->fd, (struct sockaddr *)address, sizeof(*address)) ||
        listen(listener->fd, BACKLOG);

    umask(mask);
    return failed ? TA_FAIL_SYSTEM(err, "cannot listen at %s", path) : 0;
}

/* The lock file stays: removing it would let two daemons lock two files. */
void listener_close(struct listener *listener)
{
    if (listener->fd >= 0) {
        unlink(listener->address.sun_path);
        close(listener->fd);
    }
    if (listener->lock >= 0)
        close(listener->lock);
    listener->fd = listener->lock = -1;
}

void listener_watch(struct listener *listener, struct waits *waits)
{
    listener->ready = 0;
    if (ta_clock_passed(listener->resume_s))
        waits_add(waits, listener->fd, POLLIN, &listener->ready);
    else
        waits_until(waits, listener->resume_s);
}

int listener_accept(struct listener *listener, uid_t *uid)
{
    struct ucred peer;
    socklen_t size = sizeof(peer);

    if (!listener->ready)
        return -1;
    int fd = accept4(listener->fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);

    if (fd < 0) {
        if (errno != EAGAIN && errno != EINTR && errno != ECONNABORTED)
            listener->resume_s = ta_clock_now_s() + PAUSE_S;
        return -1;
    }
    if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size)) {
        close(fd);
        return -1;
    }
    *uid = peer.uid;
    return fd;
}
