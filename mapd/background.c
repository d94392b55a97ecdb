#include "mapd/background.h"

#include <string.h>

#include "lib/base/clock.h"
#include "lib/binding/spread.h"
#include "mapd/log.h"

#define KEEP_S 3600.0
/* One step's limit differs from job to job, by the time to find its profile. */
#define SAME_LIMIT_FACTOR 1.25
/* Of an answer: its node, its place in the node, its pin and its loads. */
#define BYTES_A_RANK ((3 + TA_LOADS_EACH) * sizeof(uint32_t))

/* mapd does not wait for the worker's end, which is slow on a busy machine. */
static void stop_worker(struct server *server, struct mapping *mapping)
{
    mapping->process.kill_s = 0;
    mapping->state = MAPPING_ANSWERED;
    mapping_release_worker(server, mapping);
}

void background_forget(struct server *server, struct mapping *mapping)
{
    stop_worker(server, mapping);
    mapping_release(server, mapping);
}

void background_forget_all(struct server *server)
{
    for (struct mapping *m = server->mappings; m; m = m->next)
        if (m->kept.is_kept)
            background_forget(server, m);
}

bool background_keep(struct server *server, struct mapping *mapping)
{
    bool finishes = mapping->sequel == SEQUEL_FINISH;
    uint64_t bytes = mapping->request.size;

    if (finishes || !mapping->answer.cause)
        bytes += mapping->ranks * BYTES_A_RANK;
    if (mapping->sequel == SEQUEL_NONE ||
        (finishes && server->settings.background_s == 0) ||
        users_take(&server->users, mapping->user, RESOURCE_BUFFERS, bytes,
                   NULL))
        return false;
    mapping->kept = (struct kept){.is_kept = true,
                                  .bytes = bytes,
                                  .until_s = ta_clock_now_s() + KEEP_S,
                                  .left_s = server->settings.background_s};
    if (mapping->state == MAPPING_RUNNING)
        stop_worker(server, mapping);
    if (!finishes) {
        mapping->limit_s = INFINITY;
        mapping_drop_profile(server, mapping);
    }
    return true;
}

bool background_answers(struct server *server, struct mapping *mapping,
                        const struct task *task, double limit_s)
{
    /* A refusal may name the file, and the key has only its bytes. */
    bool misnames = mapping->answer.lasting &&
                    strcmp(mapping->task.profile_name, task->profile_name) != 0;

    if (!misnames && limit_s <= SAME_LIMIT_FACTOR * mapping->limit_s)
        return true;
    background_forget(server, mapping);
    return false;
}

/* Of whoever holds most, the oldest; but last the one that is searching. */
static struct mapping *victim(struct server *server, const struct user *owner,
                              enum resource resource)
{
    struct mapping *chosen = NULL;

    for (struct mapping *m = server->mappings; m; m = m->next) {
        if (!m->kept.is_kept || m->clients || (owner && m->user != owner))
            continue;
        if (!chosen || m->user->held[resource] > chosen->user->held[resource] ||
            (m->user == chosen->user && chosen->state == MAPPING_RUNNING))
            chosen = m;
    }
    return chosen;
}

int background_take(struct server *server, struct user *user,
                    enum resource resource, uint64_t amount,
                    struct ta_error *err)
{
    uint64_t share = server->settings.quotas[resource].per_user;

    while (users_take(&server->users, user, resource, amount, err)) {
        bool own = user->held[resource] + amount > share;
        struct mapping *kept = victim(server, own ? user : NULL, resource);

        if (!kept || amount > share)
            return -1;
        background_forget(server, kept);
    }
    return 0;
}

static struct mapping *searching(struct server *server)
{
    struct mapping *m = server->mappings;

    while (m && !(m->kept.is_kept && m->state == MAPPING_RUNNING))
        m = m->next;
    return m;
}

bool background_yield(struct server *server)
{
    uint64_t share = server->settings.quotas[RESOURCE_WORKERS].per_user;
    struct mapping *kept = searching(server);

    for (struct mapping *m = server->mappings; kept && m; m = m->next) {
        if (m->state == MAPPING_QUEUED &&
            (m->user == kept->user ||
             m->user->held[RESOURCE_WORKERS] < share)) {
            stop_worker(server, kept);
            return true;
        }
    }
    return false;
}

/* Users take turns. A worker that is still ending holds its memory. */
struct mapping *background_next(struct server *server)
{
    const struct quota *quota = &server->settings.quotas[RESOURCE_WORKERS];
    struct mapping *next = NULL;

    if (server->users.held[RESOURCE_WORKERS] >= quota->total)
        return NULL;
    for (struct mapping *m = server->mappings; m; m = m->next) {
        if (m->has_worker && m->kept.in_background)
            return NULL;
        if (background_is_due(m) && !m->has_worker &&
            m->user->held[RESOURCE_WORKERS] < quota->per_user &&
            (!next ||
             m->user->background_turn_s < next->user->background_turn_s))
            next = m;
    }
    return next;
}

static void log_end(const struct mapping *mapping, const char *result,
                    double seconds)
{
    struct ta_buffer line = {0};

    if (!users_may_log(mapping->user))
        return;
    ta_buffer_printf(&line, "uid=%u background=%s ranks=%u", mapping->user->uid,
                     result, mapping->ranks);
    log_put_text(&line, "profile", mapping->task.profile_name);
    if (!line.failed)
        log_line("%s seconds=%.3f", line.data, seconds);
    ta_buffer_clear(&line);
}

static void end_search(struct server *server, struct mapping *mapping)
{
    struct kept *kept = &mapping->kept;
    bool finished = mapping->answer.storage && task_is_final(&mapping->answer);
    double now_s = ta_clock_now_s();

    kept->in_background = false;
    kept->left_s = mapping->deadline_s - now_s;
    /* It gave way to a request, and starts again with the time that is left. */
    if (!mapping->holds_worker && background_is_due(mapping) &&
        kept->left_s > mapping->limit_s)
        return;
    server->totals.finished += finished;
    log_end(mapping,
            finished                           ? "finished"
            : mapping->sequel == SEQUEL_FINISH ? "cut_short"
                                               : "failed",
            server->settings.background_s - kept->left_s);
    if (!finished && mapping->sequel == SEQUEL_NONE) {
        background_forget(server, mapping);
        return;
    }
    if (mapping->sequel != SEQUEL_FINISH)
        mapping->limit_s = INFINITY;
    mapping->sequel = SEQUEL_REMEMBER;
    kept->until_s = now_s + KEEP_S;
    mapping_drop_profile(server, mapping);
}

void background_worker_ended(struct server *server, struct mapping *mapping)
{
    if (mapping->kept.in_background)
        end_search(server, mapping);
    if (cache_has(&server->cache, &mapping->task.answer_key))
        background_forget(server, mapping);
}
