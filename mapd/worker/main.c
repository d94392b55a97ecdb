/* mapd-worker: all parsing and mapping, in a process that mapd can kill. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/clock.h"
#include "mapd/worker/confine.h"
#include "mapd/worker/worker.h"

int worker_send(struct ta_buffer *bytes)
{
    if (ta_buffer_check(bytes, NULL))
        return -1;
    return ta_frame_send(WORKER_SOCKET, bytes->data, bytes->size,
                         TA_NO_DEADLINE, NULL);
}

static int receive(enum ta_frame_type type, struct ta_buffer *body,
                   struct ta_error *err)
{
    struct ta_frame frame;

    return ta_frame_receive(WORKER_SOCKET, TA_FRAME_BIT(type), TA_NO_DEADLINE,
                            &frame, body, err);
}

/* The worker gives up its rights before it reads anything of the user's. */
static int map(const struct task *task)
{
    struct ta_request request = {0};
    struct ta_buffer bytes = {0};
    struct ta_error err;
    int status;

    if (confine(task, &err) || receive(TA_FRAME_REQUEST, &bytes, &err) ||
        ta_request_decode(bytes.data, bytes.size, &request, &err)) {
        ta_buffer_clear(&bytes);
        ta_answer_encode(&bytes, &(struct ta_answer){.cause = TA_CAUSE_WORKER,
                                                     .refusal = err.message});
        status = worker_send(&bytes);
    } else {
        status = worker_map(task, &request);
    }
    ta_buffer_clear(&bytes);
    ta_request_clear(&request);
    return status;
}

int main(int argc, char **argv)
{
    bool mapping = argc == 2 && strcmp(argv[1], "map") == 0;
    struct ta_buffer body = {0};
    struct task task = {0};

    if (!mapping && (argc != 2 || strcmp(argv[1], "survey") != 0)) {
        fprintf(stderr, "%s: only mapd runs this\n", argv[0]);
        return 2;
    }
    bool failed = receive(TA_FRAME_TASK, &body, NULL) ||
                  task_decode(body.data, body.size, &task, NULL) ||
                  (mapping ? map(&task) : worker_survey(&task));

    ta_buffer_clear(&body);
    free(task.storage);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
