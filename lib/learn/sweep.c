#include "lib/learn/sweep.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/file.h"
#include "lib/learn/pending.h"

#define SUFFIX ".profile"
#define NUMBER_DIGITS 16
/* Its time is that of the last sweep. A new recording removes it. */
#define STAMP_FILE "swept"
#define OPEN_FOLDERS 4

uint64_t ta_learnt_number_of(const struct ta_hash *hash)
{
    struct ta_wire in = ta_wire_over(hash, sizeof(*hash));

    return ta_wire_u64(&in) | 1;
}

void ta_learnt_path(const char *application, uint64_t recording,
                    char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%.*s/%016" PRIx64 SUFFIX, PATH_MAX - NAME_MAX,
             application, recording);
}

uint64_t ta_learnt_recording_in(const char *name)
{
    return strspn(name, "0123456789abcdef") == NUMBER_DIGITS &&
                   strcmp(name + NUMBER_DIGITS, SUFFIX) == 0
               ? strtoull(name, NULL, 16)
               : 0;
}

struct file {
    char path[PATH_MAX];
    struct stat status;
};

static int latest_first(const void *a, const void *b)
{
    const struct timespec *x = &((const struct file *)a)->status.st_mtim;
    const struct timespec *y = &((const struct file *)b)->status.st_mtim;

    if (x->tv_sec != y->tv_sec)
        return x->tv_sec > y->tv_sec ? -1 : 1;
    return (x->tv_nsec < y->tv_nsec) - (x->tv_nsec > y->tv_nsec);
}

/* Those that it could list, latest first. Free the result. */
static struct file *list(const char *folder, bool recordings_only,
                         size_t *count)
{
    DIR *listing = opendir(folder);
    struct file *files = NULL;
    size_t capacity = 0;

    *count = 0;
    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        if (*entry->d_name == '.' ||
            (recordings_only && !ta_learnt_recording_in(entry->d_name)) ||
            ta_grow(&files, &capacity, *count + 1, sizeof(*files), NULL))
            continue;
        struct file *file = &files[*count];

        *count += snprintf(file->path, PATH_MAX, "%s/%s", folder,
                           entry->d_name) < PATH_MAX &&
                  !lstat(file->path, &file->status);
    }
    if (listing)
        closedir(listing);
    if (files)
        qsort(files, *count, sizeof(*files), latest_first);
    return files;
}

static bool is_older(const struct stat *status, double days)
{
    return difftime(time(NULL), status->st_mtime) > days * TA_DAY_S;
}

/* Gives the bytes that stay. */
static uint64_t trim(const char *application)
{
    size_t count;
    struct file *files = list(application, true, &count);
    uint64_t kept_bytes = 0;

    for (size_t i = 0; i < count; i++) {
        uint64_t bytes = kept_bytes + (uint64_t)files[i].status.st_size;

        if (is_older(&files[i].status, TA_LEARNT_DAYS) ||
            i >= TA_LEARNT_RECORDINGS_EACH ||
            (i && bytes > TA_LEARNT_BYTES_EACH))
            unlink(files[i].path);
        else
            kept_bytes = bytes;
    }
    free(files);
    return kept_bytes;
}

void ta_sweep_recordings(const char *application)
{
    char stamp[PATH_MAX + NAME_MAX];

    trim(application);
    snprintf(stamp, sizeof(stamp), "%s/../" STAMP_FILE, application);
    unlink(stamp);
}

static int remove_one(const char *path, const struct stat *status, int type,
                      struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    remove(path);
    return 0;
}

/* A folder's time is that of its last run's start or end. */
static void sweep_applications(const struct file *files, size_t count)
{
    size_t kept[2] = {0};
    uint64_t kept_bytes = 0;

    for (size_t i = 0; i < count; i++) {
        if (!S_ISDIR(files[i].status.st_mode))
            continue;
        uint64_t bytes = trim(files[i].path);

        if (is_older(&files[i].status, TA_LEARNT_DAYS) ||
            kept[bytes > 0] == TA_LEARNT_APPLICATIONS ||
            (kept_bytes && bytes && kept_bytes + bytes > TA_LEARNT_BYTES)) {
            nftw(files[i].path, remove_one, OPEN_FOLDERS,
                 FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
            continue;
        }
        kept[bytes > 0]++;
        kept_bytes += bytes;
        ta_pending_catch_up(files[i].path, true);
    }
}

void ta_sweep_home(const char *home)
{
    char folder[PATH_MAX + NAME_MAX];
    char stamp[sizeof(folder) + NAME_MAX];
    struct stat status;
    size_t count;
    size_t links = 0;

    snprintf(folder, sizeof(folder), "%s/" TA_LEARNT_FOLDER, home);
    snprintf(stamp, sizeof(stamp), "%s/" STAMP_FILE, folder);
    if (!stat(stamp, &status) && !is_older(&status, 1))
        return;
    /* A full home has no room for it, and most needs the sweep. */
    ta_file_replace(stamp, "", 0, 0600, NULL);
    struct file *files = list(folder, false, &count);

    sweep_applications(files, count);
    /* Each build of an executable leaves a link. */
    for (size_t i = 0; i < count; i++)
        if (S_ISLNK(files[i].status.st_mode) &&
            (access(files[i].path, F_OK) || ++links > TA_LEARNT_APPLICATIONS))
            unlink(files[i].path);
    free(files);
}
