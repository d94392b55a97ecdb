#include "mapd/mapping.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "mapd/log.h"

/* After its answer, a worker has this long to fill the cache. */
#define SAVING_S 30.0
#define READS_A_TURN 64

struct mapping *mapping_find(struct server *server, const struct ta_hash *key)
{
    for (struct mapping *m = server->mappings; m; m = m->next) {
        bool usable = m->state == MAPPING_ANSWERED
                          ? task_is_final(&m->answer)
                          : m->clients && !m->process.killed;

        if (usable && memcmp(&m->task.answer_key, key, sizeof(*key)) == 0)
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
    if (mapping->state != MAPPING_ANSWERED)
        mapping->state = MAPPING_NEEDS_PROFILE;
    server->again = true;
}

static void end_worker(struct server *server, struct mapping *mapping)
{
    process_stop(&mapping->process);
    cache_discard(&server->cache, &mapping->profile_draft);
    cache_discard(&server->cache, &mapping->answer_draft);
    users_release(&server->users, mapping->user, RESOURCE_WORKERS,
                  mapping->has_worker);
    mapping->has_worker = false;
}

static void destroy(struct server *server, struct mapping *mapping)
{
    end_worker(server, mapping);
    mapping_drop_profile(server, mapping);
    users_release(&server->users, mapping->user, RESOURCE_QUEUE, 1);
    if (mapping->machine >= 0)
        close(mapping->machine);
    ta_answer_clear(&mapping->answer);
    ta_buffer_clear(&mapping->request);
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

    if (!mapping || users_take(&server->users, user, RESOURCE_QUEUE, 1, err)) {
        free(mapping);
        return NULL;
    }
    *mapping = (struct mapping){
        .user = user,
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
    if (users_take(&server->users, mapping->user, RESOURCE_BUFFERS, bytes, err))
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
    if (mapping->answer.storage)
        mapping->answer.cut_short = true;
    else
        mapping->answer = (struct ta_answer){
            .cause = cause, .refusal = mapping->failure.message};
    mapping->state = MAPPING_ANSWERED;
    server->again = true;
}

static int take_answer(struct mapping *mapping, const struct stream *stream)
{
    struct ta_answer answer;

    if (mapping->state != MAPPING_RUNNING ||
        ta_answer_decode(stream->body.data, stream->body.size, &answer, NULL))
        return -1;
    bool final = stream->frame.type == TA_FRAME_ANSWER;

    if (final && mapping->answer.storage &&
        (answer.cause == TA_CAUSE_WORKER || answer.cause == TA_CAUSE_TIMEOUT)) {
        ta_answer_clear(&answer);
        mapping->answer.cut_short = true;
    } else {
        ta_answer_clear(&mapping->answer);
        mapping->answer = answer;
    }
    if (final) {
        mapping->state = MAPPING_ANSWERED;
        mapping->process.kill_s = ta_clock_now_s() + SAVING_S;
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
    ta_answer_clear(&mapping->answer);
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
    if (!answered)
        give_up(server, mapping, TA_CAUSE_WORKER);
    end_worker(server, mapping);
}

void mappings_step(struct server *server)
{
    for (struct mapping *m = server->mappings; m; m = m->next) {
        if (!m->has_worker)
            continue;
        bool ended = process_ended(&m->process);

        hear_worker(m, ended);
        if (m->answer.cause == TA_CAUSE_PROFILE && m->task.profile_has_checksum)
            start_over(server, m);
        else if (ended)
            finish(server, m);
    }
}

static void start(struct server *server, struct mapping *mapping)
{
    const struct worker_settings *worker = &server->settings.worker;
    struct task *task = &mapping->task;
    struct ta_buffer *out = &mapping->process.stream.out;

    users_take(&server->users, mapping->user, RESOURCE_WORKERS, 1, NULL);
    mapping->has_worker = true;
    if (!task->profile_has_checksum)
        mapping->profile_draft = cache_draft(&server->cache);
    mapping->answer_draft = cache_draft(&server->cache);
    int files[] = {mapping->profile, mapping->machine,
                   mapping->profile_draft.fd, mapping->answer_draft.fd};

    /* Its clients' deadlines end it; the one given here is a last resort. */
    if (process_start(&mapping->process, worker, PROCESS_MAP, files,
                      mapping->deadline_s + 1, &mapping->failure)) {
        give_up(server, mapping, TA_CAUSE_DAEMON);
        end_worker(server, mapping);
        return;
    }
    task->deadline_s = mapping->deadline_s;
    task->threads = worker->threads;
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

void mappings_schedule(struct server *server)
{
    for (struct mapping **link = &server->mappings; *link;) {
        struct mapping *mapping = *link;

        if (!mapping->clients && mapping->state == MAPPING_RUNNING)
            mapping->process.kill_s = 0;
        if (mapping->clients || mapping->has_worker) {
            link = &mapping->next;
        } else {
            *link = mapping->next;
            destroy(server, mapping);
        }
    }
    for (struct mapping *next; (next = next_in_turn(server));)
        start(server, next);
}

void mappings_watch(struct server *server, struct waits *waits)
{
    for (struct mapping *m = server->mappings; m; m = m->next)
        process_watch(&m->process, waits);
}

void mappings_clear(struct server *server)
{
    while (server->mappings) {
        struct mapping *mapping = server->mappings;

        server->mappings = mapping->next;
        destroy(server, mapping);
    }
}
