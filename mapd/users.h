/* users.h - what each uid holds, against the quotas. */
#ifndef TA_MAPD_USERS_H
#define TA_MAPD_USERS_H

#include <sys/types.h>

#include "mapd/settings.h"

struct user {
    struct user *next;
    uid_t uid;
    uint64_t held[RESOURCES];
    double log_full_s; /* when the allowance of log lines is whole again */
    uint64_t unlogged;
    double background_turn_s; /* when a search of theirs last started there */
};

/* Start from zeros and the settings. */
struct users {
    const struct settings *settings;
    struct user *first;
    uint64_t held[RESOURCES];
};

/* Find or add. The result lasts while it holds anything, and otherwise until
 * users_sweep(). */
struct user *users_get(struct users *users, uid_t uid, struct ta_error *err);

/* Add to what user holds, or fail with TA_ELIMIT and name the quota. */
int users_take(struct users *users, struct user *user, enum resource resource,
               uint64_t amount, struct ta_error *err);
void users_release(struct users *users, struct user *user,
                   enum resource resource, uint64_t amount);

/* False when the user's requests are flooding the log. */
bool users_may_log(struct user *user);

/* Report lines that went unlogged, and forget idle users. Returns when it next
 * has something to report. */
double users_sweep(struct users *users);

void users_clear(struct users *users);

#endif
