#include "mapd/client.h"

#include <stdlib.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "mapd/background.h"
#include "mapd/outcome.h"

/* The answer must reach the client before its own time is up. */
#define MARGIN_SHARE 0.05
#define MAX_MARGIN_S 0.2

#define NO_ORDER "mapd found no order within the time limit"

enum client_state {
    CLIENT_ASKING,
    CLIENT_AWAITS_TOPOLOGY,
    CLIENT_AWAITS_MAPPING,
    CLIENT_SENDS_PROFILE,
    CLIENT_ANSWERED, /* the answer is on its way out */
    CLIENT_DONE,
};

struct client {
    struct client *next;
    struct user *user;
    struct stream stream;
    enum client_state state;
    double started_s;
    double deadline_s;     /* of the state, or of the whole request */
    uint64_t buffer_bytes; /* held against the user's quota */
    struct request request;
    struct mapping *mapping;
    bool shared;
};

static int hold(struct server *server, struct client *client, uint64_t bytes,
                struct ta_error *err)
{
    users_release(&server->users, client->user, RESOURCE_BUFFERS,
                  client->buffer_bytes);
    client->buffer_bytes = 0;
    if (bytes &&
        background_take(server, client->user, RESOURCE_BUFFERS, bytes, err))
        return -1;
    client->buffer_bytes = bytes;
    return 0;
}

/* Account for the request, and let go of all that it held. */
static void conclude(struct server *server, struct client *client,
                     const struct ta_answer *answer)
{
    double now_s = ta_clock_now_s();

    outcome_note(&(struct outcome){&client->request, answer, client->shared,
                                   now_s - client->started_s},
                 client->user, &server->totals);
    if (client->state == CLIENT_SENDS_PROFILE)
        mapping_drop_profile(server, client->mapping);
    if (client->mapping)
        client->mapping->clients--;
    client->mapping = NULL;
    request_clear(&client->request);
    ta_buffer_clear(&client->stream.body);
    client->state = answer ? CLIENT_ANSWERED : CLIENT_DONE;
    client->deadline_s = now_s + server->settings.idle_s;
}

static void refuse(struct server *server, struct client *client,
                   enum ta_cause cause, const char *why)
{
    struct ta_answer answer = {.cause = cause, .refusal = why};

    ta_answer_encode(&client->stream.out, &answer);
    conclude(server, client, &answer);
}

/* For a failure to take a quota or a resource. */
static void refuse_for_want(struct server *server, struct client *client,
                            const struct ta_error *err)
{
    refuse(server, client,
           err->code == TA_ELIMIT ? TA_CAUSE_BUSY : TA_CAUSE_DAEMON,
           err->message);
}

static void refuse_input(struct server *server, struct client *client,
                         const struct ta_error *err)
{
    enum ta_cause cause =
        err->code == TA_ELIMIT ? TA_CAUSE_LIMIT : TA_CAUSE_REQUEST;

    if (err->code == TA_ENOMEM || err->code == TA_ESYSTEM)
        cause = TA_CAUSE_DAEMON;
    refuse(server, client, cause, err->message);
}

static void reply(struct server *server, struct client *client,
                  struct ta_answer answer)
{
    uint64_t numbers = (uint64_t)answer.node_of.count +
                       answer.by_locality.count + answer.loads.count +
                       answer.pins.count;
    struct ta_error err;

    if (hold(server, client, numbers * sizeof(uint32_t), &err)) {
        refuse_for_want(server, client, &err);
        return;
    }
    answer.advisory = client->request.advisory;
    ta_answer_encode(&client->stream.out, &answer);
    conclude(server, client, &answer);
}

static bool reply_from_cache(struct server *server, struct client *client,
                             const struct ta_hash *key)
{
    struct ta_buffer bytes = {0};
    struct ta_answer answer = {0};
    bool found = cache_read(&server->cache, key, &bytes);
    struct ta_wire in = ta_wire_over(bytes.data, bytes.size);
    struct ta_wire body;

    found = found && ta_frame_take(&in, TA_FRAME_ANSWER, &body, NULL) == 0 &&
            ta_answer_decode(body.at, body.left, &answer, NULL) == 0;
    ta_buffer_clear(&bytes);
    if (found) {
        answer.cached = true;
        reply(server, client, answer);
    }
    ta_answer_clear(&answer);
    return found;
}

/* With what the client's mapping has found so far. */
static void reply_so_far(struct server *server, struct client *client,
                         bool cached)
{
    const struct mapping *mapping = client->mapping;
    struct ta_answer answer = mapping->answer;

    answer.cached = cached;
    if (answer.storage && answer.cause != TA_CAUSE_TIMEOUT)
        reply(server, client, answer);
    else if (mapping->sequel == SEQUEL_FINISH &&
             server->settings.background_s > 0)
        refuse(server, client, TA_CAUSE_TIMEOUT,
               NO_ORDER ", and searches on for later jobs");
    else
        refuse(server, client, TA_CAUSE_TIMEOUT, NO_ORDER);
}

static void look_for_answer(struct server *server, struct client *client)
{
    char name[TA_MAX_NAME_BYTES + 1];
    struct task task;
    struct ta_error err;

    if (request_task(&client->request, &server->topology, name, &task, &err)) {
        refuse_for_want(server, client, &err);
        return;
    }
    if (reply_from_cache(server, client, &task.answer_key))
        return;
    double limit_s = client->request.time_limit_s;
    struct mapping *mapping = mapping_find(server, &task, limit_s);
    bool known = mapping &&
                 (mapping->kept.is_kept || mapping->state == MAPPING_ANSWERED);

    client->shared = mapping && !known;
    if (!mapping)
        mapping =
            mapping_create(server, client->user, &client->request, &task, &err);
    if (!mapping) {
        refuse_for_want(server, client, &err);
        return;
    }
    mapping->clients++;
    client->mapping = mapping;
    client->state = CLIENT_AWAITS_MAPPING;
    if (known) {
        reply_so_far(server, client, true);
        return;
    }
    mapping->deadline_s = fmax(mapping->deadline_s, client->deadline_s);
    if (mapping->state != MAPPING_RUNNING)
        mapping->limit_s = fmax(mapping->limit_s, limit_s);
}

static void take_request(struct server *server, struct client *client)
{
    struct request *request = &client->request;
    struct ta_error err;

    if (client->stream.frame.type == TA_FRAME_ASK_STATUS) {
        struct ta_status status = server_status(server);

        ta_status_encode(&client->stream.out, &status);
        client->state = CLIENT_ANSWERED;
    } else if (request_read(request, &client->stream.body, client->user->uid,
                            &server->settings, &err)) {
        refuse_input(server, client, &err);
    } else {
        ta_buffer_clear(&client->stream.body);
        client->deadline_s =
            client->started_s + request->time_limit_s -
            fmin(MARGIN_SHARE * request->time_limit_s, MAX_MARGIN_S);
        client->state = CLIENT_AWAITS_TOPOLOGY;
        topology_renew(&server->topology);
    }
}

/* What was announced is held against the quota before any of it is read. */
static void take_header(struct server *server, struct client *client)
{
    struct stream *stream = &client->stream;
    struct ta_error err;
    bool failed;

    if (client->state == CLIENT_ASKING) {
        failed = hold(server, client, stream->frame.size, &err);
    } else {
        stream->sink =
            mapping_receive(server, client->mapping, stream->frame.size, &err);
        failed = stream->sink < 0;
    }
    if (failed)
        refuse_for_want(server, client, &err);
}

static unsigned expected_frames(const struct client *client)
{
    if (client->state == CLIENT_ASKING)
        return TA_FRAME_BIT(TA_FRAME_REQUEST) |
               TA_FRAME_BIT(TA_FRAME_ASK_STATUS);
    return client->state == CLIENT_SENDS_PROFILE
               ? TA_FRAME_BIT(TA_FRAME_PROFILE)
               : 0;
}

/* On a busy machine, a client's own time may be up before mapd has answered. */
static void lose(struct server *server, struct client *client)
{
    struct mapping *mapping = client->mapping;

    if (mapping && mapping->state == MAPPING_RUNNING &&
        ta_clock_passed((client->started_s + client->deadline_s) / 2))
        mapping->sequel = SEQUEL_FINISH;
    conclude(server, client, NULL);
}

static void hear(struct server *server, struct client *client)
{
    struct stream *stream = &client->stream;
    struct ta_error err;
    enum stream_event event =
        stream_read(stream, expected_frames(client), &err);

    if (event == STREAM_HEADER) {
        take_header(server, client);
        if (client->state == CLIENT_ANSWERED)
            return;
        event = stream_read(stream, 0, &err);
    }
    if (event == STREAM_FAILED) {
        refuse_input(server, client, &err);
    } else if (event == STREAM_CLOSED && client->state == CLIENT_ASKING) {
        client->state = CLIENT_DONE;
    } else if (event == STREAM_CLOSED) {
        lose(server, client);
    } else if (event == STREAM_FRAME && client->state == CLIENT_ASKING) {
        take_request(server, client);
    } else if (event == STREAM_FRAME) {
        stream->sink = -1;
        client->mapping->state = MAPPING_QUEUED;
        client->state = CLIENT_AWAITS_MAPPING;
    }
}

static void follow_mapping(struct server *server, struct client *client)
{
    struct mapping *mapping = client->mapping;

    if (mapping->state == MAPPING_ANSWERED) {
        reply(server, client, mapping->answer);
    } else if (mapping->state == MAPPING_NEEDS_PROFILE) {
        ta_frame_put_header(&client->stream.out, TA_FRAME_SEND_PROFILE, 0);
        mapping->state = MAPPING_RECEIVING;
        client->state = CLIENT_SENDS_PROFILE;
    } else if (mapping->state == MAPPING_RUNNING &&
               mapping->process.kill_s > 0) {
        mapping->process.kill_s = mapping->deadline_s + 1;
    }
}

static void time_out(struct server *server, struct client *client)
{
    struct mapping *mapping = client->mapping;

    if (client->state == CLIENT_ANSWERED) {
        client->state = CLIENT_DONE;
    } else if (mapping && mapping->state == MAPPING_RUNNING) {
        mapping->sequel = SEQUEL_FINISH;
        reply_so_far(server, client, false);
    } else if (mapping && mapping->state == MAPPING_QUEUED) {
        refuse(server, client, TA_CAUSE_BUSY,
               "mapd is busy: no worker came free within the time limit");
    } else {
        refuse(server, client, TA_CAUSE_TIMEOUT,
               mapping ? "the profile did not reach mapd within the time limit"
                       : "the request did not reach mapd in time");
    }
}

static void step(struct server *server, struct client *client)
{
    if (client->state < CLIENT_ANSWERED)
        hear(server, client);
    if (client->state == CLIENT_AWAITS_TOPOLOGY &&
        ta_clock_passed(
            fmin(topology_patience_s(&server->topology, client->deadline_s),
                 client->deadline_s)))
        look_for_answer(server, client);
    if (client->state == CLIENT_AWAITS_MAPPING)
        follow_mapping(server, client);
    if (client->state != CLIENT_DONE && ta_clock_passed(client->deadline_s))
        time_out(server, client);
    /* A client that has gone is noticed by the next read. */
    stream_flush(&client->stream);
    if (client->state == CLIENT_ANSWERED && !client->stream.out.size)
        client->state = CLIENT_DONE;
}

static void destroy(struct server *server, struct client *client)
{
    hold(server, client, 0, NULL);
    users_release(&server->users, client->user, RESOURCE_CONNECTIONS, 1);
    request_clear(&client->request);
    stream_close(&client->stream);
    free(client);
}

void client_add(struct server *server, int fd, uid_t uid)
{
    struct ta_error err;
    struct client newcomer = {.user = users_get(&server->users, uid, &err),
                              .stream = stream_over(fd),
                              .started_s = ta_clock_now_s()};
    struct client *client =
        newcomer.user ? ta_alloc(1, sizeof(*client), &err) : NULL;
    struct client **last = &server->clients;

    if (!client || users_take(&server->users, newcomer.user,
                              RESOURCE_CONNECTIONS, 1, &err)) {
        if (newcomer.user)
            refuse_for_want(server, &newcomer, &err);
        stream_flush(&newcomer.stream);
        stream_close(&newcomer.stream);
        free(client);
        return;
    }
    *client = newcomer;
    client->deadline_s = client->started_s + server->settings.idle_s;
    while (*last)
        last = &(*last)->next;
    *last = client;
}

void clients_watch(struct server *server, struct waits *waits)
{
    for (struct client *client = server->clients; client;
         client = client->next) {
        stream_watch(&client->stream,
                     client->state == CLIENT_ANSWERED ? 0 : POLLIN, waits);
        waits_until(waits, client->deadline_s);
        if (client->state == CLIENT_AWAITS_TOPOLOGY)
            waits_until(waits, topology_patience_s(&server->topology,
                                                   client->deadline_s));
    }
}

void clients_step(struct server *server)
{
    for (struct client **link = &server->clients; *link;) {
        struct client *client = *link;

        step(server, client);
        if (client->state == CLIENT_DONE) {
            *link = client->next;
            destroy(server, client);
        } else {
            link = &client->next;
        }
    }
}

void clients_clear(struct server *server)
{
    while (server->clients) {
        struct client *client = server->clients;

        if (client->state > CLIENT_ASKING && client->state < CLIENT_ANSWERED)
            refuse(server, client, TA_CAUSE_DAEMON, "mapd is stopping");
        stream_flush(&client->stream);
        server->clients = client->next;
        destroy(server, client);
    }
}
