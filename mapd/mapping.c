#include "mapd/mapping.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/cost/accept.h"
#include "mapd/background.h"
#include "mapd/log.h"

/* After its answer, a worker has this long to fill the cache. */
#define SAVING_S 30.0
#define READS_A_TURN 64

struct mapping *mapping_find(struct server *server, const struct task *task,
                             double limit_s)
{
    for (struct mapping *m = server->mappings; m; m = m->next) {
        if (memcmp(&m->task.answer_key, &task->answer_key,
                   sizeof(task->answer_key)) != 0)
            continue;
        if (m->kept.is_kept ? background_answers(server, m, task, limit_s)
            : m->state == MAPPING_ANSWERED ? task_is_final(&m->answer)
                                           : m->clients && !m->process.killed)
            return m;
    }
    return NULL;
}

void mapping_drop_profile(struct server *server, struct mapping *mapping)
{
    if (mapping->profile >= 0)
        close(mapping->profile);
    users_release(&server->users, mapping->user, RESOURCE_BUFFERS,
                  mapping->profile_bytes);
    mapping->profile = -1;
    mapping->profile_bytes = 0;
    mapping->task.profile_has_checksum = false;
    if (mapping->state < MAPPING_ANSWERED)
        mapping->state = MAPPING_NEEDS_PROFILE;
    server->again = true;
}

void mapping_release_worker(struct server *server, struct mapping *mapping)
{
    if (mapping->holds_worker)
        users_release(&server->users, mapping->user, RESOURCE_WORKERS, 1);
    mapping->holds_worker = false;
}

static void end_worker(struct server *server, struct mapping *mapping)
{
    process_stop(&mapping->process);
    cache_discard(&server->cache, &mapping->profile_draft);
    cache_discard(&server->cache, &mapping->answer_draft);
    mapping_release_worker(server, mapping);
    mapping->has_worker = false;
}

void mapping_release(struct server *server, struct mapping *mapping)
{
    if (!mapping->user)
        return;
    mapping->state = MAPPING_RELEASED;
    mapping_drop_profile(server, mapping);
    users_release(&server->users, mapping->user, RESOURCE_QUEUE, 1);
    users_release(&server->users, mapping->user, RESOURCE_BUFFERS,
                  mapping->kept.bytes);
    if (mapping->machine >= 0)
        close(mapping->machine);
    ta_answer_clear(&mapping->answer);
    ta_buffer_clear(&mapping->request);
    /* A user who holds nothing may be swept away. */
    mapping->user = NULL;
    mapping->kept.is_kept = false;
    mapping->sequel = SEQUEL_NONE;
}

static void destroy(struct server *server, struct mapping *mapping)
{
    end_worker(server, mapping);
    mapping_release(server, mapping);
    free(mapping->task.storage);
    free(mapping);
}

/* The topology may change while the mapping waits, so it keeps its own copy. */
static int keep_task(struct mapping *mapping, const struct task *task,
                     int machine, struct ta_error *err)
{
    struct ta_buffer bytes = {0};

    task_encode(&bytes, task);
    bool failed =
        ta_buffer_check(&bytes, err) ||
        task_decode(bytes.data + TA_FRAME_HEADER_BYTES,
                    bytes.size - TA_FRAME_HEADER_BYTES, &mapping->task, err);

    ta_buffer_clear(&bytes);
    if (failed || machine < 0)
        return failed ? -1 : 0;
    mapping->machine = fcntl(machine, F_DUPFD_CLOEXEC, 0);
    return mapping->machine < 0
               ? TA_FAIL_SYSTEM(err, "mapd cannot take the request")
               : 0;
}

struct mapping *mapping_create(struct server *server, struct user *user,
                               struct request *request, const struct task *task,
                               struct ta_error *err)
{
    struct mapping *mapping = ta_alloc(1, sizeof(*mapping), err);
    struct mapping **last = &server->mappings;

    if (!mapping || background_take(server, user, RESOURCE_QUEUE, 1, err)) {
        free(mapping);
        return NULL;
    }
    *mapping = (struct mapping){
        .user = user,
        .ranks = request->ranks,
        .machine = -1,
        .profile = cache_find(&server->cache, &task->profile_key),
        .process = process_none(),
        .profile_draft.fd = -1,
        .answer_draft.fd = -1};
    if (keep_task(mapping, task, server->topology.text, err)) {
        destroy(server, mapping);
        return NULL;
    }
    mapping->request = request->frame;
    request->frame = (struct ta_buffer){0};
    if (mapping->profile >= 0) {
        mapping->task.profile_has_checksum = true;
        mapping->state = MAPPING_QUEUED;
        server->totals.profile_hits++;
    }
    while (*last)
        last = &(*last)->next;
    *last = mapping;
    return mapping;
}

int mapping_receive(struct server *server, struct mapping *mapping,
                    uint64_t bytes, struct ta_error *err)
{
    if (background_take(server, mapping->user, RESOURCE_BUFFERS, bytes, err))
        return -1;
    mapping->profile_bytes = bytes;
    mapping->profile = memfd_create("profile", MFD_CLOEXEC);
    if (mapping->profile < 0)
        return TA_FAIL_SYSTEM(err, "mapd cannot take the profile");
    return mapping->profile;
}

/* End with the best order so far, or else with mapping->failure. */
static void give_up(struct server *server, struct mapping *mapping,
                    enum ta_cause cause)
{
    if (!mapping_has_order(mapping)) {
        ta_answer_clear(&mapping->answer);
        mapping->answer = (struct ta_answer){
            .cause = cause, .refusal = mapping->failure.message};
    }
    mapping->sequel = SEQUEL_NONE;
    mapping->state = MAPPING_ANSWERED;
    server->again = true;
}

static enum sequel sequel_of(const struct ta_answer *final)
{
    bool searched = !final->cause || final->cause == TA_CAUSE_PMI;

    if (final->cause == TA_CAUSE_TIMEOUT || (searched && final->cut_short))
        return SEQUEL_FINISH;
    return final->lasting ? SEQUEL_REMEMBER : SEQUEL_NONE;
}

/* A search in the background must first catch up with the one before it. */
static bool replaces(const struct mapping *mapping,
                     const struct ta_answer *answer)
{
    enum ta_objective objective;

    if (!mapping_has_order(mapping) || task_is_final(answer))
        return true;
    if (answer->cause)
        return !mapping->kept.is_kept && answer->cause != TA_CAUSE_WORKER &&
               answer->cause != TA_CAUSE_TIMEOUT;
    return !mapping->kept.is_kept ||
           (!ta_objective_parse(answer->objective, &objective, NULL) &&
            ta_objective_compare(objective, &answer->before, &answer->after,
                                 &mapping->answer.after) < 0);
}

static int take_answer(struct mapping *mapping, const struct stream *stream)
{
    struct ta_answer answer;

    if (mapping->state != MAPPING_RUNNING ||
        ta_answer_decode(stream->body.data, stream->body.size, &answer, NULL))
        return -1;
    if (stream->frame.type == TA_FRAME_ANSWER) {
        mapping->sequel = sequel_of(&answer);
        mapping->state = MAPPING_ANSWERED;
        mapping->process.kill_s = ta_clock_now_s() + SAVING_S;
    } else {
        answer.cut_short = true;
    }
    if (replaces(mapping, &answer)) {
        ta_answer_clear(&mapping->answer);
        mapping->answer = answer;
    } else {
        ta_answer_clear(&answer);
    }
    return 0;
}

static void hear_worker(struct mapping *mapping, bool ended)
{
    unsigned expected =
        TA_FRAME_BIT(TA_FRAME_BETTER) | TA_FRAME_BIT(TA_FRAME_ANSWER);
    struct stream *stream = &mapping->process.stream;

    for (int i = 0; ended || i < READS_A_TURN; i++) {
        enum stream_event event = stream_read(stream, expected, NULL);

        if (event == STREAM_WAIT)
            return;
        if (event == STREAM_FAILED ||
            (event == STREAM_FRAME && take_answer(mapping, stream)))
            mapping->process.kill_s = 0;
        if (event == STREAM_CLOSED || mapping->process.kill_s == 0)
            stream_close(stream);
    }
}

/* The worker could not use the cached profile: ask a client for it. */
static void start_over(struct server *server, struct mapping *mapping)
{
    cache_drop_damaged(&server->cache, &mapping->task.profile_key);
    end_worker(server, mapping);
    if (mapping->kept.is_kept) {
        background_forget(server, mapping);
        return;
    }
    ta_answer_clear(&mapping->answer);
    mapping->sequel = SEQUEL_NONE;
    mapping->state = MAPPING_NEEDS_PROFILE;
    mapping_drop_profile(server, mapping);
}

static void finish(struct server *server, struct mapping *mapping)
{
    const struct process *process = &mapping->process;
    bool answered = mapping->state == MAPPING_ANSWERED;

    if (!answered || process->exit_status) {
        process_describe(process, &mapping->failure);
        if (!process->killed && users_may_log(mapping->user))
            log_line("uid=%u warning: %s", mapping->user->uid,
                     mapping->failure.message);
    } else {
        cache_commit(&server->cache, &mapping->profile_draft, mapping->user,
                     &mapping->task.profile_key);
        cache_commit(&server->cache, &mapping->answer_draft, mapping->user,
                     &mapping->task.answer_key);
    }
    if (!answered && mapping->kept.is_kept &&
        ta_clock_passed(mapping->deadline_s))
        mapping->state = MAPPING_ANSWERED;
    else if (!answered)
        give_up(server, mapping, TA_CAUSE_WORKER);
    if (mapping->kept.is_kept)
        background_worker_ended(server, mapping);
    end_worker(server, mapping);
}

void mappings_step(struct server *server)
{
    for (struct mapping *m = server->mappings; m; m = m->next) {
        if (!m->has_worker)
            continue;
        bool ended = process_ended(&m->process);

        if (!ended && m->kept.in_background)
            pace_step(&m->kept.pace, m->process.pid);
        hear_worker(m, ended);
        if (m->answer.cause == TA_CAUSE_PROFILE && m->task.profile_has_checksum)
            start_over(server, m);
        else if (ended && m->state == MAPPING_RELEASED)
            end_worker(server, m);
        else if (ended)
            finish(server, m);
    }
}

static void start(struct server *server, struct mapping *mapping)
{
    const struct worker_settings *worker = &server->settings.worker;
    struct task *task = &mapping->task;
    struct ta_buffer *out = &mapping->process.stream.out;
    bool background = mapping->kept.in_background;

    users_take(&server->users, mapping->user, RESOURCE_WORKERS, 1, NULL);
    mapping->has_worker = mapping->holds_worker = true;
    if (!task->profile_has_checksum)
        mapping->profile_draft = cache_draft(&server->cache);
    mapping->answer_draft = cache_draft(&server->cache);
    int files[] = {mapping->profile, mapping->machine,
                   mapping->profile_draft.fd, mapping->answer_draft.fd};

    /* Its clients' deadlines end it; the one given here is a last resort. */
    if (process_start(&mapping->process, worker,
                      background ? PROCESS_BACKGROUND : PROCESS_MAP, files,
                      mapping->deadline_s + 1, &mapping->failure)) {
        give_up(server, mapping, TA_CAUSE_DAEMON);
        end_worker(server, mapping);
        return;
    }
    task->deadline_s = mapping->deadline_s;
    task->threads = background ? 1 : worker->threads;
    task->memory_bytes = worker->memory_mb << 20;
    task->sandbox = worker->sandbox;
    task_encode(out, task);
    ta_buffer_add(out, mapping->request.data, mapping->request.size);
    mapping->state = MAPPING_RUNNING;
    server->totals.mappings++;
}

static struct mapping *next_in_turn(struct server *server)
{
    const struct quota *quota = &server->settings.quotas[RESOURCE_WORKERS];
    uint64_t fewest = quota->per_user;
    struct mapping *next = NULL;

    if (server->users.held[RESOURCE_WORKERS] >= quota->total)
        return NULL;
    for (struct mapping *m = server->mappings; m; m = m->next) {
        if (m->state == MAPPING_QUEUED &&
            m->user->held[RESOURCE_WORKERS] < fewest) {
            fewest = m->user->held[RESOURCE_WORKERS];
            next = m;
        }
    }
    return next;
}

static void start_in_background(struct server *server, struct mapping *mapping)
{
    double now_s = ta_clock_now_s();

    mapping->user->background_turn_s = now_s;
    mapping->deadline_s = now_s + mapping->kept.left_s;
    mapping->kept.in_background = true;
    mapping->kept.pace = (struct pace){0};
    /* Another mapping of the same request may have got there first. */
    if (!cache_has(&server->cache, &mapping->task.answer_key))
        start(server, mapping);
    if (!mapping->has_worker)
        background_forget(server, mapping);
}

/* Is a mapping without clients still of use? */
static bool stays(struct server *server, struct mapping *mapping)
{
    if (mapping->kept.is_kept && !mapping->has_worker &&
        ta_clock_passed(mapping->kept.until_s))
        background_forget(server, mapping);
    if (mapping->kept.is_kept || background_keep(server, mapping))
        return true;
    mapping->sequel = SEQUEL_NONE;
    if (mapping->state == MAPPING_RUNNING)
        mapping->process.kill_s = 0;
    return mapping->has_worker;
}

void mappings_schedule(struct server *server)
{
    struct mapping *next;

    for (struct mapping **link = &server->mappings; *link;) {
        struct mapping *mapping = *link;

        if (mapping->clients || stays(server, mapping)) {
            link = &mapping->next;
        } else {
            *link = mapping->next;
            destroy(server, mapping);
        }
    }
    do {
        while ((next = next_in_turn(server)))
            start(server, next);
    } while (background_yield(server));
    if ((next = background_next(server)))
        start_in_background(server, next);
}

void mappings_count(const struct server *server, struct ta_status *status)
{
    for (const struct mapping *m = server->mappings; m; m = m->next) {
        bool due = background_is_due(m);

        status->queued +=
            !m->holds_worker && (due || m->state < MAPPING_RUNNING);
        status->background += due || (m->kept.is_kept && m->kept.in_background);
    }
}

void mappings_watch(struct server *server, struct waits *waits)
{
    for (struct mapping *m = server->mappings; m; m = m->next) {
        process_watch(&m->process, waits);
        if (m->kept.is_kept && !m->has_worker)
            waits_until(waits, m->kept.until_s);
        if (m->kept.in_background && m->has_worker)
            waits_until(waits, m->kept.pace.next_s);
    }
}

void mappings_clear(struct server *server)
{
    while (server->mappings) {
        struct mapping *mapping = server->mappings;

        server->mappings = mapping->next;
        destroy(server, mapping);
    }
}
