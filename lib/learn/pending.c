#include "lib/learn/pending.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/learn/settle.h"
#include "lib/record/folder.h"

#define PLAN_FILE "plan"
#define ENDED ".ended"
#define MAX_PLAN_BYTES 1048576
#define FILE_PATH_BYTES (PATH_MAX + NAME_MAX + 1)
/* Slurm lets a job run a little past its time limit. */
#define GRACE_S 3600
#define LONGEST_JOB_S (31 * (uint64_t)TA_DAY_S)
/* A recording that began before this may have lost its launcher, and must not
 * keep others from being made. */
#define LIVELY_S (6 * 3600L)
#define USUAL_RANK_BYTES 2048
#define ROOM_FACTOR 10.0

static void encode_plan(struct ta_buffer *out, const struct ta_run_plan *plan)
{
    struct ta_buffer sketch = {0};

    ta_journal_entry_encode(out, &plan->entry);
    for (unsigned i = 0; i < TA_LESSON_RECORDINGS; i++)
        ta_wire_put_u64(out, plan->used[i]);
    ta_wire_put_double(out, plan->shortest_s);
    ta_wire_put_u64(out, plan->registered);
    ta_sketch_encode(&plan->registered_sketch, &sketch);
    ta_wire_put_varint(out, sketch.size);
    ta_buffer_add(out, sketch.data, sketch.size);
    ta_buffer_clear(&sketch);
}

/* The run's end follows the plan, if it was seen. */
static int decode_plan(struct ta_wire in, struct ta_run_plan *plan,
                       struct ta_error *err)
{
    if (ta_journal_entry_take(&in, &plan->entry, err))
        return -1;
    for (unsigned i = 0; i < TA_LESSON_RECORDINGS; i++)
        plan->used[i] = ta_wire_u64(&in);
    plan->shortest_s = ta_wire_double(&in);
    plan->registered = ta_wire_u64(&in);
    size_t size = ta_wire_varint(&in);
    const void *sketch = ta_wire_bytes(&in, size);

    if (in.failed)
        return TA_FAIL(err, TA_EINPUT, "the run's plan is cut off");
    ta_sketch_decode(&plan->registered_sketch, ta_wire_over(sketch, size));
    plan->entry.status = ta_wire_u32(&in);
    plan->entry.elapsed_s = 1e-6 * (double)ta_wire_u64(&in);
    if (ta_wire_u32(&in) == 0 && !in.failed) {
        plan->entry.order = TA_RAN_IN_BLOCK_ORDER;
        plan->entry.saving_share = plan->entry.saving_s = 0;
    }
    return 0;
}

/* It clears the bytes. Nothing here is worth a wait for the disk. */
static int append_to_plan(const char *folder, int flags,
                          struct ta_buffer *bytes, struct ta_error *err)
{
    char path[FILE_PATH_BYTES];

    snprintf(path, sizeof(path), "%s/" PLAN_FILE, folder);
    int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | flags, 0600);
    int status = fd < 0 || ta_file_write_all(fd, bytes->data, bytes->size)
                     ? TA_FAIL_SYSTEM(err, "cannot write %s", path)
                     : ta_buffer_check(bytes, err);

    if (fd >= 0 && close(fd) && !status)
        status = TA_FAIL_SYSTEM(err, "cannot write %s", path);
    ta_buffer_clear(bytes);
    return status;
}

static void remove_run(const char *folder)
{
    char path[FILE_PATH_BYTES];

    snprintf(path, sizeof(path), "%s/" PLAN_FILE, folder);
    unlink(path);
    ta_recording_remove(folder);
}

static unsigned recordings_under_way(const char *application, uint32_t ranks)
{
    DIR *listing = opendir(application);
    unsigned count = 0;

    for (struct dirent *file; listing && (file = readdir(listing));) {
        struct ta_watched watched = ta_watched_in(file->d_name);
        struct stat status;

        count += watched.watch == TA_WATCH_RECORD && watched.ranks == ranks &&
                 !fstatat(dirfd(listing), file->d_name, &status, 0) &&
                 status.st_mtime > time(NULL) - LIVELY_S;
    }
    if (listing)
        closedir(listing);
    return count;
}

static int make_folder(const char *application, const struct ta_run_plan *plan,
                       uint64_t end_s, char folder[PATH_MAX],
                       struct ta_error *err)
{
    uint64_t latest_s = (uint64_t)time(NULL) + LONGEST_JOB_S;
    char path[FILE_PATH_BYTES];

    snprintf(path, sizeof(path), "%s/%s.%u.%" PRIu64 ".XXXXXX", application,
             ta_watch_name(plan->watch), plan->entry.ranks,
             (end_s && end_s < latest_s ? end_s : latest_s) + GRACE_S);
    if (!mkdtemp(path) || !realpath(path, folder))
        return TA_FAIL_SYSTEM(err, "cannot make a folder in %s", application);
    return 0;
}

/* A recording must leave the program the room that it would have had. */
static int check_room(const char *application,
                      const struct ta_journal_entry *run, struct ta_error *err)
{
    struct statvfs room;

    if (statvfs(application, &room))
        return 0;
    if ((room.f_blocks && (double)room.f_bavail * (double)room.f_frsize <
                              ROOM_FACTOR * USUAL_RANK_BYTES * run->ranks) ||
        (room.f_files && (double)room.f_favail < ROOM_FACTOR * run->nodes))
        return TA_FAIL(err, TA_ESYSTEM, "your home has too little room");
    return 0;
}

int ta_pending_begin(const char *application, struct ta_run_plan *plan,
                     uint64_t end_s, char folder[PATH_MAX],
                     struct ta_error *err)
{
    struct ta_buffer bytes = {0};
    int lock = -1;

    if (plan->watch == TA_WATCH_RECORD) {
        if (check_room(application, &plan->entry, err) ||
            (lock = ta_journal_lock(application, err)) < 0)
            return -1;
        if (recordings_under_way(application, plan->entry.ranks) >=
            TA_MOST_RECORDED_AT_ONCE)
            plan->watch = TA_WATCH_CHECK;
    }
    int status = make_folder(application, plan, end_s, folder, err);

    if (lock >= 0)
        close(lock);
    if (status)
        return -1;
    encode_plan(&bytes, plan);
    status = append_to_plan(folder, O_CREAT, &bytes, err);
    if (status)
        remove_run(folder);
    return status;
}

/* A lock on the plan tells others that the run is being settled. One that
 * cannot be is dropped: it is only what the next run will teach again. */
static int settle(const char *folder, struct ta_error *err)
{
    struct ta_run_plan plan = {.watch = ta_watched_in(folder).watch};
    struct ta_buffer bytes = {0};
    char path[FILE_PATH_BYTES];
    struct stat own;

    snprintf(path, sizeof(path), "%s/" PLAN_FILE, folder);
    int fd = open(path, O_RDWR | O_CLOEXEC);

    if (fd >= 0 && ((flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) ||
                    fstat(fd, &own) || !own.st_nlink)) {
        close(fd);
        return 0;
    }
    bool failed =
        ta_file_read_fd(fd, path, MAX_PLAN_BYTES, &bytes, err) ||
        decode_plan(ta_wire_over(bytes.data, bytes.size), &plan, err) ||
        ta_settle(folder, &plan, err);

    unlink(path);
    /* NFS keeps an open file under another name, and so its folder. */
    if (fd >= 0)
        close(fd);
    remove_run(folder);
    ta_journal_entry_clear(&plan.entry);
    ta_buffer_clear(&bytes);
    return failed ? -1 : 0;
}

int ta_pending_end(const char *folder, unsigned status, double elapsed_s,
                   bool applied, struct ta_error *err)
{
    struct ta_buffer bytes = {0};
    char ended[FILE_PATH_BYTES];

    if (!ta_watched_in(folder).watch)
        return TA_FAIL(err, TA_EINPUT, "%s is not a run's folder", folder);
    ta_wire_put_u32(&bytes, status);
    ta_wire_put_u64(&bytes, (uint64_t)(1e6 * elapsed_s));
    ta_wire_put_u32(&bytes, applied);
    /* In a full home these fail, and the ranks' files must go all the more. */
    append_to_plan(folder, 0, &bytes, NULL);
    snprintf(ended, sizeof(ended), "%s" ENDED, folder);
    return settle(rename(folder, ended) ? folder : ended, err);
}

void ta_pending_catch_up(const char *application, bool recordings_too)
{
    DIR *listing = opendir(application);

    for (struct dirent *file; listing && (file = readdir(listing));) {
        struct ta_watched watched = ta_watched_in(file->d_name);
        char folder[FILE_PATH_BYTES];

        if (!watched.watch ||
            (watched.watch == TA_WATCH_RECORD && !recordings_too) ||
            (watched.over_s > (uint64_t)time(NULL) &&
             strcmp(strrchr(file->d_name, '.'), ENDED) != 0))
            continue;
        snprintf(folder, sizeof(folder), "%s/%s", application, file->d_name);
        settle(folder, NULL);
    }
    if (listing)
        closedir(listing);
}
