/* background.h - mappings that are kept after their clients have left, so that
 * nobody waits twice.
 *
 * A search that the time limit cut short runs again from its start, with time
 * enough, and so gives the order that any patient client would have got. A
 * refusal that would only come again is remembered. A kept mapping counts
 * against its user's quotas, but gives up whatever a request needs. */
#ifndef TA_MAPD_BACKGROUND_H
#define TA_MAPD_BACKGROUND_H

#include "mapd/mapping.h"

/* For a mapping whose last client has left. False if it is not to be kept. */
bool background_keep(struct server *server, struct mapping *mapping);

/* Has a kept mapping the answer for a request with this time limit? If the
 * request may well get a better one, the mapping is forgotten. */
bool background_answers(struct server *server, struct mapping *mapping,
                        const struct task *task, double limit_s);

/* users_take(), for which kept mappings make room. */
int background_take(struct server *server, struct user *user,
                    enum resource resource, uint64_t amount,
                    struct ta_error *err);

/* Stop the search in the background if a queued mapping needs its worker. */
bool background_yield(struct server *server);

/* The mapping to search on now, or NULL. Only one does at a time. */
struct mapping *background_next(struct server *server);

/* A kept mapping's worker has ended, and the cache has what it saved. */
void background_worker_ended(struct server *server, struct mapping *mapping);

void background_forget(struct server *server, struct mapping *mapping);
void background_forget_all(struct server *server);

/* Is its search still to be finished? */
static inline bool background_is_due(const struct mapping *mapping)
{
    return mapping->kept.is_kept && mapping->sequel == SEQUEL_FINISH;
}

#endif
