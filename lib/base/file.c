#include "lib/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHUNK_BYTES 65536

static int too_large(const char *name, uint64_t max_bytes, struct ta_error *err)
{
    return TA_FAIL(err, TA_ELIMIT,
                   "%s: larger than the limit of %" PRIu64 " bytes", name,
                   max_bytes);
}

int ta_file_read_fd(int fd, const char *name, uint64_t max_bytes,
                    struct ta_buffer *out, struct ta_error *err)
{
    size_t start = out->size;
    size_t chunk = CHUNK_BYTES;
    struct stat status;

    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_size) {
        if ((uint64_t)status.st_size > max_bytes)
            return too_large(name, max_bytes, err);
        /* The spare byte lets the last read find the end without growing. */
        chunk = (size_t)status.st_size + 1;
    }
    for (;;) {
        size_t used = out->size;
        char *room = ta_buffer_extend(out, chunk);

        if (!room)
            return TA_FAIL(err, TA_ENOMEM, "%s: no memory to read it", name);
        ssize_t got = read(fd, room, chunk);

        ta_buffer_truncate(out, used + (got > 0 ? (size_t)got : 0));
        if (got == 0)
            return 0;
        if (got < 0 && errno != EINTR)
            return TA_FAIL_SYSTEM(err, "%s", name);
        if (out->size - start > max_bytes)
            return too_large(name, max_bytes, err);
        if (got > 0)
            chunk = (size_t)got < chunk ? chunk - (size_t)got : CHUNK_BYTES;
    }
}

int ta_file_read(const char *path, uint64_t max_bytes, struct ta_buffer *out,
                 struct ta_error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

    if (fd < 0)
        return TA_FAIL_SYSTEM(err, "%s", path);
    int status = ta_file_read_fd(fd, path, max_bytes, out, err);

    close(fd);
    return status;
}

int ta_file_write_all(int fd, const void *bytes, size_t size)
{
    for (const char *at = bytes; size;) {
        ssize_t written = write(fd, at, size);

        if (written < 0 && errno != EINTR)
            return -1;
        if (written > 0) {
            at += written;
            size -= (size_t)written;
        }
    }
    return 0;
}

/* The rename is done, so a file system that cannot sync folders is no fault. */
static void sync_folder(const char *path)
{
    int fd = open(*path ? path : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
}

int ta_file_replace(const char *path, const void *bytes, size_t size,
                    mode_t mode, struct ta_error *err)
{
    const char *slash = strrchr(path, '/');
    int folder_size = slash ? (int)(slash - path) + 1 : 0;
    char temporary[PATH_MAX];

    if (snprintf(temporary, sizeof(temporary), "%.*s.%.200s.XXXXXX",
                 folder_size, path, path + folder_size) >= PATH_MAX)
        return TA_FAIL(err, TA_ELIMIT, "%.200s...: the path is too long", path);
    int fd = mkostemp(temporary, O_CLOEXEC);

    if (fd < 0)
        return TA_FAIL_SYSTEM(err, "cannot write %s", path);
    int status = 0;

    if (fchmod(fd, mode) || ta_file_write_all(fd, bytes, size) || fsync(fd))
        status = TA_FAIL_SYSTEM(err, "cannot write %s", path);
    if (close(fd) && !status)
        status = TA_FAIL_SYSTEM(err, "cannot write %s", path);
    if (!status && rename(temporary, path))
        status = TA_FAIL_SYSTEM(err, "cannot replace %s", path);
    if (status) {
        unlink(temporary);
        return -1;
    }
    temporary[folder_size] = '\0';
    sync_folder(temporary);
    return 0;
}

static bool is_folder(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

int ta_file_make_folders(const char *path, mode_t mode, struct ta_error *err)
{
    char part[PATH_MAX];
    size_t size = strlen(path);

    if (is_folder(path))
        return 0;
    if (size == 0 || size >= sizeof(part))
        return TA_FAIL(err, TA_EINPUT, "'%.200s' cannot name a folder", path);
    for (size_t end = 1; end <= size; end++) {
        if (end < size && path[end] != '/')
            continue;
        memcpy(part, path, end);
        part[end] = '\0';
        if (mkdir(part, mode) == 0)
            continue;
        int cause = errno;

        if (!is_folder(part)) {
            errno = cause == EEXIST ? ENOTDIR : cause;
            return TA_FAIL_SYSTEM(err, "cannot make the folder %s", part);
        }
    }
    return 0;
}
