#include "slurm_plugin/child/shelf.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/limits.h"

#define DAY_S ((time_t)86400)
/* For a job without a time limit, from its latest step. */
#define LONGEST_S (30 * DAY_S)

struct path {
    char text[PATH_MAX + 2 * NAME_MAX];
};

static struct path path_in_job(const struct shelf *shelf, const char *name)
{
    struct path path;

    snprintf(path.text, sizeof(path.text), "%s/%u/%s", shelf->path, shelf->job,
             name);
    return path;
}

static struct path path_of(const struct shelf *shelf, uint64_t start_s,
                           bool whole_nodes)
{
    char name[NAME_MAX];

    snprintf(name, sizeof(name), "%s-%" PRIu64 "-%d", shelf->key, start_s,
             whole_nodes);
    return path_in_job(shelf, name);
}

/* Under /tmp, anyone could have made it. */
static bool is_private(const struct shelf *shelf)
{
    struct stat status;

    return lstat(shelf->path, &status) == 0 && S_ISDIR(status.st_mode) &&
           status.st_uid == geteuid() && !(status.st_mode & 077);
}

/* A job's folder has the job's end as its time, for shelf_sweep(). */
static void note_end(const struct shelf *shelf)
{
    time_t end = time(NULL) + LONGEST_S;

    if (shelf->end_s && shelf->end_s < (uint64_t)end)
        end = (time_t)shelf->end_s;
    utimensat(AT_FDCWD, path_in_job(shelf, "").text,
              (struct timespec[]){{.tv_nsec = UTIME_OMIT}, {.tv_sec = end}}, 0);
}

static bool read_frame(const char *path, struct ta_buffer *frame)
{
    ta_buffer_clear(frame);
    return !ta_file_read(path, TA_FRAME_HEADER_BYTES + TA_MAX_ANSWER_BYTES,
                         frame, NULL);
}

/* With nothing known of the job: its latest run, and whole nodes if both. */
static bool find_latest(const struct shelf *shelf, struct ta_buffer *frame)
{
    DIR *folder = opendir(path_in_job(shelf, "").text);
    char latest[NAME_MAX + 1] = "";

    if (!folder)
        return false;
    for (struct dirent *file; (file = readdir(folder));)
        if (strncmp(file->d_name, shelf->key, strlen(shelf->key)) == 0 &&
            strcmp(file->d_name, latest) > 0)
            snprintf(latest, sizeof(latest), "%s", file->d_name);
    closedir(folder);
    return *latest && read_frame(path_in_job(shelf, latest).text, frame);
}

/* What a step of this run left when it knew nothing of the job. */
static bool find_undated(const struct shelf *shelf, struct ta_buffer *frame)
{
    struct path path = path_of(shelf, 0, false);
    struct stat status;

    return stat(path.text, &status) == 0 &&
           (uint64_t)status.st_mtime >= shelf->start_s &&
           read_frame(path.text, frame);
}

bool shelf_find(const struct shelf *shelf, struct ta_buffer *frame)
{
    struct path path = path_of(shelf, shelf->start_s, shelf->whole_nodes);

    if (!is_private(shelf))
        return false;
    if (!shelf->start_s)
        return find_latest(shelf, frame);
    if (!read_frame(path.text, frame) && !find_undated(shelf, frame))
        return false;
    note_end(shelf);
    return true;
}

/* link() fails if the name is taken, also over NFS. */
bool shelf_claim(const struct shelf *shelf, struct ta_buffer *frame)
{
    struct path path = path_of(shelf, shelf->start_s, shelf->whole_nodes);
    struct path draft = path_in_job(shelf, ".XXXXXX");

    if (ta_file_make_folders(shelf->path, 0700, NULL) || !is_private(shelf))
        return false;
    mkdir(path_in_job(shelf, "").text, 0700);

    int fd = mkostemp(draft.text, O_CLOEXEC);

    if (fd < 0)
        return read_frame(path.text, frame);

    bool whole = !ta_file_write_all(fd, frame->data, frame->size);
    bool first = !close(fd) && whole && !link(draft.text, path.text);

    unlink(draft.text);
    note_end(shelf);
    return first || read_frame(path.text, frame);
}

static void remove_job(int parent, const char *name)
{
    int fd =
        openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);

    if (!folder)
        return;
    for (struct dirent *file; (file = readdir(folder));)
        unlinkat(fd, file->d_name, 0);
    closedir(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void shelf_sweep(const struct shelf *shelf)
{
    DIR *folder = is_private(shelf) ? opendir(shelf->path) : NULL;
    time_t oldest = time(NULL) - DAY_S;
    struct stat status;

    if (!folder)
        return;
    for (struct dirent *job; (job = readdir(folder));)
        if (!job->d_name[strspn(job->d_name, "0123456789")] &&
            !fstatat(dirfd(folder), job->d_name, &status, 0) &&
            status.st_mtime < oldest)
            remove_job(dirfd(folder), job->d_name);
    closedir(folder);
}
