#include "lib/launch/ask.h"

#include "lib/base/clock.h"
#include "lib/base/span.h"

/* For a child that only looks the job's first order up. It needs milliseconds,
 * and waits for a stalled home a quarter of this. */
#define RECALL_S 1.0

int ta_time_limit_parse(const char *text, double *limit_s, struct ta_error *err)
{
    double value = 0;

    if (!ta_span_double(ta_span_of(text), &value) || value <= 0 ||
        value > TA_MAX_TIME_LIMIT_S)
        return TA_FAIL(err, TA_EINPUT,
                       "the time limit must be above 0 and at most %d seconds",
                       TA_MAX_TIME_LIMIT_S);
    *limit_s = value;
    return 0;
}

static int exchange(const struct ta_ask *ask, const struct ta_request *request,
                    int stop, double deadline_s, struct ta_buffer *bytes,
                    struct ta_error *err)
{
    struct ta_frame frame;
    struct ta_error cause;

    ta_request_encode(bytes, request);
    if (ta_buffer_check(bytes, err))
        return -1;
    if (!ta_frame_send(ask->child.socket, bytes->data, bytes->size, deadline_s,
                       &cause)) {
        if (ta_process_interrupted(&ask->child, stop, deadline_s))
            return TA_FAIL(err, TA_ETIMEOUT, "interrupted");
        if (!ta_frame_receive(ask->child.socket, TA_FRAME_BIT(TA_FRAME_ANSWER),
                              deadline_s, &frame, bytes, &cause))
            return 0;
    }
    if (cause.code == TA_ETIMEOUT)
        return TA_FAIL(err, TA_ETIMEOUT,
                       "no answer within %g s; is the profile on a file "
                       "system that has stalled?",
                       ask->limit_s);
    return TA_FAIL(err, cause.code, "%s failed: %s", TA_CHILD_PATH,
                   cause.message);
}

int ta_ask(struct ta_ask *ask, const struct ta_request *request, int stop,
           struct ta_answer *answer, struct ta_error *err)
{
    double deadline_s = ta_clock_now_s() + request->time_limit_s;
    char *argv[] = {TA_CHILD_PATH, NULL};
    struct ta_buffer bytes = {0};

    ask->answered = !ta_process_start(&ask->child, argv, err) &&
                    !exchange(ask, request, stop, deadline_s, &bytes, err) &&
                    !ta_answer_decode(bytes.data, bytes.size, answer, err);
    ta_buffer_clear(&bytes);
    if (!ask->answered)
        return -1;
    if (!answer->cause && ta_answer_check(answer, request, err)) {
        ta_error_prefix(err, "mapd's answer is wrong");
        return -1;
    }
    return 0;
}

int ta_ask_excuse(struct ta_ask *ask, const struct ta_request *request,
                  const char *why, struct ta_answer *answer)
{
    struct ta_request recall = *request;

    ta_process_end(&ask->child, true);
    ta_answer_clear(answer);
    recall.record_only = true;
    recall.excuse = why;
    recall.time_limit_s = RECALL_S;
    return ta_ask(ask, &recall, -1, answer, NULL);
}

void ta_ask_finish(struct ta_ask *ask, const struct ta_verdict *verdict)
{
    struct ta_buffer bytes = {0};

    ta_verdict_encode(&bytes, verdict);
    if (ask->answered && !ta_buffer_check(&bytes, NULL))
        ta_frame_send(ask->child.socket, bytes.data, bytes.size,
                      ta_clock_now_s() + TA_PARTING_S, NULL);
    ta_buffer_clear(&bytes);
    ta_process_end(&ask->child, !ask->answered);
}
