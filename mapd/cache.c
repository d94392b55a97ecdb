#include "mapd/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/file.h"
#include "lib/base/limits.h"
#include "lib/protocol/frame.h"
#include "mapd/checksum.h"
#include "mapd/log.h"

/* Use a private subfolder, whatever the mode of the configured folder. */
#define SUBFOLDER "v1"
#define DRAFT_PREFIX "draft-"
#define NAME_BYTES (TA_HASH_TEXT_BYTES + 16)

/* Counting small files as this much bounds the number of entries too. */
#define LEAST_CHARGE_BYTES 131072

struct cache_entry {
    char key[TA_HASH_TEXT_BYTES];
    struct user *user;
    uint64_t charge;
    double used_s; /* since 1970, as files' times are */
};

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double now_s(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return seconds_of(now);
}

static const char *name_of(const struct cache_entry *entry,
                           char name[NAME_BYTES])
{
    snprintf(name, NAME_BYTES, "%u-%s", entry->user->uid, entry->key);
    return name;
}

static struct cache_entry *look_up(struct cache *cache,
                                   const struct ta_hash *key)
{
    char text[TA_HASH_TEXT_BYTES];

    ta_hash_text(key, text);
    for (size_t i = 0; i < cache->count; i++)
        if (memcmp(cache->entries[i].key, text, sizeof(text)) == 0)
            return &cache->entries[i];
    return NULL;
}

static void drop(struct cache *cache, struct cache_entry *entry)
{
    char name[NAME_BYTES];

    unlinkat(cache->folder, name_of(entry, name), 0);
    users_release(cache->users, entry->user, RESOURCE_CACHE, entry->charge);
    *entry = cache->entries[--cache->count];
}

/* The entry to give up so that `wanted` can be added, or NULL. */
static struct cache_entry *victim(struct cache *cache,
                                  const struct cache_entry *wanted)
{
    const struct quota *quota = &cache->users->settings->quotas[RESOURCE_CACHE];
    const struct user *loser = wanted->user;
    struct cache_entry *oldest = NULL;

    if (wanted->charge > quota->per_user)
        return NULL;
    if (loser->held[RESOURCE_CACHE] + wanted->charge <= quota->per_user)
        for (const struct user *user = cache->users->first; user;
             user = user->next)
            if (user->held[RESOURCE_CACHE] > loser->held[RESOURCE_CACHE])
                loser = user;
    for (size_t i = 0; i < cache->count; i++) {
        struct cache_entry *entry = &cache->entries[i];

        if (entry->user == loser && (!oldest || entry->used_s < oldest->used_s))
            oldest = entry;
    }
    return oldest;
}

static bool add(struct cache *cache, struct cache_entry *entry, off_t size)
{
    entry->charge =
        size > LEAST_CHARGE_BYTES ? (uint64_t)size : LEAST_CHARGE_BYTES;
    if (ta_grow(&cache->entries, &cache->capacity, cache->count + 1,
                sizeof(*entry), NULL))
        return false;
    while (users_take(cache->users, entry->user, RESOURCE_CACHE, entry->charge,
                      NULL)) {
        struct cache_entry *old = victim(cache, entry);

        if (!old)
            return false;
        drop(cache, old);
    }
    cache->entries[cache->count++] = *entry;
    return true;
}

/* Files with names that are not ours are left alone. */
static void adopt(struct cache *cache, const char *name)
{
    struct cache_entry entry = {0};
    char own_name[NAME_BYTES];
    struct stat status;
    char *dash;
    uid_t uid = (uid_t)strtoul(name, &dash, 10);

    if (strncmp(name, DRAFT_PREFIX, strlen(DRAFT_PREFIX)) == 0)
        unlinkat(cache->folder, name, 0);
    if (*dash != '-' || strlen(dash) != TA_HASH_TEXT_BYTES)
        return;
    memcpy(entry.key, dash + 1, sizeof(entry.key));
    entry.user = users_get(cache->users, uid, NULL);
    if (!entry.user || strcmp(name_of(&entry, own_name), name) != 0 ||
        fstatat(cache->folder, name, &status, AT_SYMLINK_NOFOLLOW))
        return;
    entry.used_s = seconds_of(status.st_mtim);
    if (!S_ISREG(status.st_mode) || !add(cache, &entry, status.st_size))
        unlinkat(cache->folder, name, 0);
}

int cache_open(struct cache *cache, const char *path, struct users *users,
               struct ta_error *err)
{
    char folder[PATH_MAX];
    struct stat status;

    *cache = (struct cache){.users = users, .folder = -1};
    if (snprintf(folder, sizeof(folder), "%s/" SUBFOLDER, path) >= PATH_MAX)
        return TA_FAIL(err, TA_ELIMIT, "%.200s...: the path is too long", path);
    if (ta_file_make_folders(path, 0755, err) ||
        ta_file_make_folders(folder, 0700, err)) {
        log_line("warning: nothing will be cached: %s", err->message);
        return 0;
    }
    cache->folder =
        open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (cache->folder < 0 || fstat(cache->folder, &status))
        return TA_FAIL_SYSTEM(err, "%s", folder);
    if (status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)))
        return TA_FAIL(err, TA_EINPUT,
                       "%s holds users' profiles, so it must belong to uid %u "
                       "and have mode 0700",
                       folder, geteuid());
    DIR *files = opendir(folder);

    if (!files)
        return TA_FAIL_SYSTEM(err, "%s", folder);
    for (struct dirent *file; (file = readdir(files));)
        adopt(cache, file->d_name);
    closedir(files);
    return 0;
}

void cache_close(struct cache *cache)
{
    cache_sync(cache);
    if (cache->folder >= 0)
        close(cache->folder);
    free(cache->entries);
    *cache = (struct cache){.folder = -1};
}

bool cache_has(struct cache *cache, const struct ta_hash *key)
{
    return look_up(cache, key);
}

int cache_find(struct cache *cache, const struct ta_hash *key)
{
    struct cache_entry *entry = look_up(cache, key);
    char name[NAME_BYTES];

    if (!entry)
        return -1;
    entry->used_s = now_s();
    return openat(cache->folder, name_of(entry, name),
                  O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
}

bool cache_read(struct cache *cache, const struct ta_hash *key,
                struct ta_buffer *out)
{
    int fd = cache_find(cache, key);

    if (fd < 0)
        return false;
    uint64_t most =
        TA_FRAME_HEADER_BYTES + TA_MAX_ANSWER_BYTES + CHECKSUM_BYTES;
    bool whole = ta_file_read_fd(fd, "", most, out, NULL) == 0 &&
                 checksum_matches(key, out->data, out->size);

    close(fd);
    if (whole)
        ta_buffer_truncate(out, out->size - CHECKSUM_BYTES);
    else
        cache_drop_damaged(cache, key);
    return whole;
}

void cache_drop_damaged(struct cache *cache, const struct ta_hash *key)
{
    struct cache_entry *entry = look_up(cache, key);
    char name[NAME_BYTES];

    if (entry) {
        log_line("warning: dropping the damaged cache entry %s",
                 name_of(entry, name));
        drop(cache, entry);
    }
}

struct draft cache_draft(struct cache *cache)
{
    struct draft draft = {.fd = -1};

    snprintf(draft.name, sizeof(draft.name), DRAFT_PREFIX "%d-%" PRIu64,
             getpid(), cache->drafts++);
    if (cache->folder >= 0 &&
        cache->users->settings->quotas[RESOURCE_CACHE].per_user)
        draft.fd = openat(cache->folder, draft.name,
                          O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return draft;
}

void cache_commit(struct cache *cache, struct draft *draft, struct user *user,
                  const struct ta_hash *key)
{
    struct cache_entry entry = {.user = user, .used_s = now_s()};
    struct cache_entry *old = look_up(cache, key);
    char name[NAME_BYTES];
    struct stat status;

    if (draft->fd >= 0 && fstat(draft->fd, &status) == 0 && status.st_size) {
        if (old)
            drop(cache, old);
        ta_hash_text(key, entry.key);
        if (add(cache, &entry, status.st_size) &&
            renameat(cache->folder, draft->name, cache->folder,
                     name_of(&entry, name)))
            drop(cache, &cache->entries[cache->count - 1]);
        cache->unsynced = true;
    }
    cache_discard(cache, draft);
}

void cache_discard(struct cache *cache, struct draft *draft)
{
    if (draft->fd >= 0) {
        unlinkat(cache->folder, draft->name, 0);
        close(draft->fd);
    }
    draft->fd = -1;
}

void cache_sync(struct cache *cache)
{
    if (cache->unsynced)
        fsync(cache->folder);
    cache->unsynced = false;
}
