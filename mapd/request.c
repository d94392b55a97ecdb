#include "config.h"

#include "mapd/request.h"

#include <stdio.h>

#include "lib/mapping/algorithm.h"

/* Ends the key's bytes, hashes and clears them. Another release may answer
 * differently, and no user may learn what another has asked. */
static int finish_key(struct ta_buffer *bytes, uid_t uid, struct ta_hash *key,
                      struct ta_error *err)
{
    ta_wire_put_u32(bytes, uid);
    ta_wire_put_string(bytes, PACKAGE_VERSION);
    ta_wire_put_u32(bytes, TA_PROTOCOL_VERSION);
    int status = ta_buffer_check(bytes, err);

    if (!status)
        *key = ta_hash_of(bytes->data, bytes->size);
    ta_buffer_clear(bytes);
    return status;
}

static const char *or_default(const char *given, const char *usual)
{
    return *given ? given : usual;
}

static int cut_down(const struct ta_request *asked,
                    const struct settings *settings, struct ta_buffer *out,
                    struct ta_error *err)
{
    const struct ta_algorithm *algorithm = ta_algorithm_find(
        or_default(asked->algorithm, settings->algorithm), err);
    enum ta_objective objective;
    enum ta_effort effort;

    if (!algorithm ||
        ta_objective_parse(or_default(asked->objective, settings->objective),
                           &objective, err) ||
        ta_effort_parse(or_default(asked->effort, settings->effort), &effort,
                        err))
        return -1;
    ta_request_encode(out, &(struct ta_request){
                               .nodes = asked->nodes,
                               .counts = asked->counts,
                               .algorithm = algorithm->name,
                               .objective = ta_objective_name(objective),
                               .effort = ta_effort_name(effort),
                               .pin_first = asked->pin_first,
                               .whole_nodes = asked->whole_nodes,
                               .single_ranks = asked->single_ranks,
                               .pmi = asked->pmi,
                               .pmi_bytes = asked->pmi_bytes,
                               .pmi_renumbers = asked->pmi_renumbers,
                               .profile_hash = asked->profile_hash,
                           });
    return ta_buffer_check(out, err);
}

static int take_request(struct request *request, const struct ta_request *asked,
                        const struct settings *settings, struct ta_error *err)
{
    double limit_s =
        asked->time_limit_s > 0 ? asked->time_limit_s : TA_DEFAULT_TIME_LIMIT_S;
    struct ta_buffer key = {0};

    request->job = asked->job;
    request->step = asked->step;
    request->ranks = (uint32_t)ta_request_ranks(asked);
    request->nodes = asked->counts.count;
    request->time_limit_s =
        limit_s < settings->max_time_s ? limit_s : settings->max_time_s;
    request->advisory = asked->advisory || settings->advisory;
    snprintf(request->profile, sizeof(request->profile), "%s", asked->profile);
    snprintf(request->partition, sizeof(request->partition), "%s",
             asked->partition);
    if (asked->record_only)
        return TA_FAIL(err, TA_EINPUT, "the request asks for no order");
    if (request->ranks > settings->max_ranks)
        return TA_FAIL(err, TA_ELIMIT, "%u ranks; this site maps at most %u",
                       request->ranks, settings->max_ranks);
    if (cut_down(asked, settings, &request->frame, err))
        return -1;
    /* A pattern's traffic depends on the count of ranks. */
    ta_buffer_add(&key, &asked->profile_hash, sizeof(asked->profile_hash));
    ta_wire_put_u32(&key, request->ranks);
    return finish_key(&key, request->uid, &request->profile_key, err);
}

int request_read(struct request *request, const struct ta_buffer *body,
                 uid_t uid, const struct settings *settings,
                 struct ta_error *err)
{
    struct ta_request asked;

    *request = (struct request){.uid = uid};
    if (ta_request_decode(body->data, body->size, &asked, err))
        return -1;
    int status = take_request(request, &asked, settings, err);

    ta_request_clear(&asked);
    return status;
}

void request_clear(struct request *request)
{
    ta_buffer_clear(&request->frame);
}

int request_task(const struct request *request, const struct topology *topology,
                 char name[TA_MAX_NAME_BYTES + 1], struct task *task,
                 struct ta_error *err)
{
    struct ta_buffer key = {0};

    *task = (struct task){0};
    topology_describe(topology, request->partition, name, task);
    task_encode(&key, task);
    ta_buffer_add(&key, request->frame.data, request->frame.size);
    task->profile_name = request->profile;
    task->profile_key = request->profile_key;
    return finish_key(&key, request->uid, &task->answer_key, err);
}
