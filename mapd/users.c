#include "mapd/users.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "mapd/log.h"

#define LOG_LINES_A_SECOND 100.0
#define LOG_BURST_S 10.0

struct user *users_get(struct users *users, uid_t uid, struct ta_error *err)
{
    struct user *user = users->first;

    while (user && user->uid != uid)
        user = user->next;
    if (!user && (user = ta_alloc(1, sizeof(*user), err))) {
        *user = (struct user){.next = users->first, .uid = uid};
        users->first = user;
    }
    return user;
}

int users_take(struct users *users, struct user *user, enum resource resource,
               uint64_t amount, struct ta_error *err)
{
    static const char *const names[RESOURCES] = {"connections",
                                                 "waiting mappings", "workers",
                                                 "message buffers", "cache"};
    const struct quota *quota = &users->settings->quotas[resource];

    if (user->held[resource] + amount > quota->per_user)
        return TA_FAIL(err, TA_ELIMIT,
                       "mapd is busy: your share of its %s is used up",
                       names[resource]);
    if (users->held[resource] + amount > quota->total)
        return TA_FAIL(err, TA_ELIMIT,
                       "mapd is busy: it has no room for more %s",
                       names[resource]);
    user->held[resource] += amount;
    users->held[resource] += amount;
    return 0;
}

void users_release(struct users *users, struct user *user,
                   enum resource resource, uint64_t amount)
{
    user->held[resource] -= amount;
    users->held[resource] -= amount;
}

bool users_may_log(struct user *user)
{
    double now_s = ta_clock_now_s();

    if (user->log_full_s > now_s + LOG_BURST_S) {
        user->unlogged++;
        return false;
    }
    user->log_full_s = fmax(user->log_full_s, now_s) + 1 / LOG_LINES_A_SECOND;
    return true;
}

static void report_unlogged(struct user *user)
{
    if (user->unlogged)
        log_line("uid=%u unlogged=%" PRIu64, user->uid, user->unlogged);
    user->unlogged = 0;
}

double users_sweep(struct users *users)
{
    double now_s = ta_clock_now_s();
    double next_s = TA_NO_DEADLINE;

    for (struct user **link = &users->first; *link;) {
        struct user *user = *link;
        bool idle = user->log_full_s <= now_s;

        if (idle)
            report_unlogged(user);
        else if (user->unlogged)
            next_s = fmin(next_s, user->log_full_s);
        for (size_t i = 0; i < RESOURCES; i++)
            idle = idle && user->held[i] == 0;
        if (idle) {
            *link = user->next;
            free(user);
        } else {
            link = &user->next;
        }
    }
    return next_s;
}

void users_clear(struct users *users)
{
    while (users->first) {
        struct user *user = users->first;

        users->first = user->next;
        report_unlogged(user);
        free(user);
    }
}
