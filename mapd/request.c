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

static int cut_down(const struct ta_request *request,
                    const struct settings *settings, struct ta_buffer *out,
                    struct ta_error *err)
{
    const struct ta_algorithm *algorithm = ta_algorithm_find(
        or_default(request->algorithm, settings->algorithm), err);
    enum ta_objective objective;
    enum ta_effort effort;

    if (!algorithm ||
        ta_objective_parse(or_default(request->objective, settings->objective),
                           &objective, err) ||
        ta_effort_parse(or_default(request->effort, settings->effort), &effort,
                        err))
        return -1;
    ta_request_encode(out, &(struct ta_request){
                               .nodes = request->nodes,
                               .counts = request->counts,
                               .algorithm = algorithm->name,
                               .objective = ta_objective_name(objective),
                               .effort = ta_effort_name(effort),
                               .pin_first = request->pin_first,
                               .whole_nodes = request->whole_nodes,
                               .pmi = request->pmi,
                               .pmi_bytes = request->pmi_bytes,
                               .profile_hash = request->profile_hash,
                           });
    return ta_buffer_check(out, err);
}

static int take_request(struct question *question,
                        const struct ta_request *request,
                        const struct settings *settings, struct ta_error *err)
{
    double limit_s = request->time_limit_s > 0 ? request->time_limit_s
                                               : TA_DEFAULT_TIME_LIMIT_S;
    struct ta_buffer key = {0};

    question->job = request->job;
    question->step = request->step;
    question->ranks = (uint32_t)ta_request_ranks(request);
    question->nodes = request->counts.count;
    question->time_limit_s =
        limit_s < settings->max_time_s ? limit_s : settings->max_time_s;
    question->advisory = request->advisory || settings->advisory;
    snprintf(question->profile, sizeof(question->profile), "%s",
             request->profile);
    snprintf(question->partition, sizeof(question->partition), "%s",
             request->partition);
    if (request->record_only)
        return TA_FAIL(err, TA_EINPUT, "the request asks for no order");
    if (question->ranks > settings->max_ranks)
        return TA_FAIL(err, TA_ELIMIT, "%u ranks; this site maps at most %u",
                       question->ranks, settings->max_ranks);
    if (cut_down(request, settings, &question->request, err))
        return -1;
    /* A pattern's traffic depends on the count of ranks. */
    ta_buffer_add(&key, &request->profile_hash, sizeof(request->profile_hash));
    ta_wire_put_u32(&key, question->ranks);
    return finish_key(&key, question->uid, &question->profile_key, err);
}

int question_read(struct question *question, const struct ta_buffer *body,
                  uid_t uid, const struct settings *settings,
                  struct ta_error *err)
{
    struct ta_request request;

    *question = (struct question){.uid = uid};
    if (ta_request_decode(body->data, body->size, &request, err))
        return -1;
    int status = take_request(question, &request, settings, err);

    ta_request_clear(&request);
    return status;
}

void question_clear(struct question *question)
{
    ta_buffer_clear(&question->request);
}

int question_task(const struct question *question, const struct site *site,
                  char topology[TA_MAX_NAME_BYTES + 1], struct task *task,
                  struct ta_error *err)
{
    struct ta_buffer key = {0};

    *task = (struct task){0};
    site_describe(site, question->partition, topology, task);
    task_encode(&key, task);
    ta_buffer_add(&key, question->request.data, question->request.size);
    task->profile_name = question->profile;
    task->profile_key = question->profile_key;
    return finish_key(&key, question->uid, &task->answer_key, err);
}
