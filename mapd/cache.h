/* cache.h - checked profiles and final answers on disk, a checksummed file
 * each. Keys are hashes that include the owner's uid. Every failure is a miss.
 */
#ifndef TA_MAPD_CACHE_H
#define TA_MAPD_CACHE_H

#include "lib/base/hash.h"
#include "mapd/users.h"

struct cache_entry;

struct cache {
    struct users *users;
    int folder; /* -1 if there is none: then nothing is cached */
    struct cache_entry *entries;
    size_t count;
    size_t capacity;
    uint64_t drafts;
    bool unsynced;
};

/* Take stock of the folder. One that cannot be made is only a warning; one
 * that others could read or change is a failure. */
int cache_open(struct cache *cache, const char *path, struct users *users,
               struct ta_error *err);
void cache_close(struct cache *cache);

bool cache_has(struct cache *cache, const struct ta_hash *key);

/* An entry's file, for close(), or -1. The reader must check its checksum. */
int cache_find(struct cache *cache, const struct ta_hash *key);

/* Read an entry's content into the empty buffer out, dropping a damaged one. */
bool cache_read(struct cache *cache, const struct ta_hash *key,
                struct ta_buffer *out);

void cache_drop_damaged(struct cache *cache, const struct ta_hash *key);

/* A file that a worker fills and syncs, so that mapd never waits for a disk. */
struct draft {
    int fd; /* -1 for none */
    char name[48];
};

struct draft cache_draft(struct cache *cache);

/* Make a draft that is not empty an entry, pushing out the entries used least
 * lately: the user's own, or else those of whoever holds most. */
void cache_commit(struct cache *cache, struct draft *draft, struct user *user,
                  const struct ta_hash *key);
void cache_discard(struct cache *cache, struct draft *draft);

/* Make the commits durable. It can be slow: call it while nobody waits. */
void cache_sync(struct cache *cache);

#endif
