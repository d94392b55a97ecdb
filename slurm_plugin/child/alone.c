#include "slurm_plugin/child/alone.h"

#include <sys/mman.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "mapd/request.h"

static int survey(struct topology *topology, double deadline_s,
                  struct ta_error *err)
{
    struct waits waits = {0};

    topology_survey(topology);
    while (!topology->known && !topology->failure.code &&
           !ta_clock_passed(deadline_s)) {
        waits_begin(&waits);
        topology_watch(topology, &waits);
        waits_until(&waits, fmin(deadline_s, ta_clock_now_s() + 0.1));
        waits_poll(&waits);
        topology_step(topology);
    }
    waits_clear(&waits);
    if (topology->known)
        return 0;
    if (!topology->failure.code)
        return TA_FAIL(err, TA_ETIMEOUT, "the machine was not read in time");
    return TA_FAIL(err, topology->failure.code, "cannot read the machine: %s",
                   topology->failure.message);
}

/* A descriptor for close(), or -1. */
static int file_of(const struct ta_buffer *bytes, struct ta_error *err)
{
    int fd = memfd_create("profile", MFD_CLOEXEC);

    if (fd >= 0 && !ta_file_write_all(fd, bytes->data, bytes->size))
        return fd;
    ta_error_system(err, "cannot hold the profile in memory");
    if (fd >= 0)
        close(fd);
    return -1;
}

/* The final answer, or the best order so far if the worker cannot finish. */
static int hear(int socket, double deadline_s, struct ta_answer *answer,
                struct ta_error *err)
{
    unsigned expected =
        TA_FRAME_BIT(TA_FRAME_BETTER) | TA_FRAME_BIT(TA_FRAME_ANSWER);
    struct ta_frame frame = {.type = TA_FRAME_BETTER};
    struct ta_buffer body = {0};
    struct ta_answer next;

    while (
        frame.type == TA_FRAME_BETTER &&
        !ta_frame_receive(socket, expected, deadline_s, &frame, &body, err) &&
        !ta_answer_decode(body.data, body.size, &next, err)) {
        if (answer->storage &&
            (next.cause == TA_CAUSE_WORKER || next.cause == TA_CAUSE_TIMEOUT)) {
            ta_answer_clear(&next);
        } else {
            ta_answer_clear(answer);
            *answer = next;
            answer->cut_short |= frame.type == TA_FRAME_BETTER;
        }
    }
    ta_buffer_clear(&body);
    if (answer->storage)
        return 0;
    ta_error_prefix(err, "the search");
    return -1;
}

static int map(const struct request *request, const struct topology *topology,
               int profile, double deadline_s, struct ta_answer *answer,
               struct ta_error *err)
{
    const struct worker_settings *worker = &topology->settings->worker;
    struct process process = process_none();
    struct ta_buffer *out = &process.stream.out;
    char name[TA_MAX_NAME_BYTES + 1];
    struct task task;

    if (request_task(request, topology, name, &task, err) ||
        process_start(&process, worker, PROCESS_MAP,
                      (int[]){profile, topology->text, -1, -1}, deadline_s,
                      err))
        return -1;
    task.deadline_s = deadline_s;
    task.threads = worker->threads;
    task.memory_bytes = worker->memory_mb << 20;
    task_encode(out, &task);
    ta_buffer_add(out, request->frame.data, request->frame.size);

    int socket = process.stream.fd;
    bool failed =
        ta_buffer_check(out, err) ||
        ta_frame_send(socket, out->data, out->size, deadline_s, err) ||
        hear(socket, deadline_s, answer, err);

    process_stop(&process);
    return failed ? -1 : 0;
}

/* The request as mapd would get it, with the defaults filled in. */
static int complete(const struct ta_request *asked,
                    const struct settings *settings, struct request *request,
                    struct ta_error *err)
{
    struct ta_buffer bytes = {0};
    int status = -1;

    ta_request_encode(&bytes, asked);
    if (!ta_buffer_check(&bytes, err))
        status = request_read(
            request,
            &(struct ta_buffer){.data = bytes.data + TA_FRAME_HEADER_BYTES,
                                .size = bytes.size - TA_FRAME_HEADER_BYTES},
            geteuid(), settings, err);
    ta_buffer_clear(&bytes);
    return status;
}

int alone_ask(const struct ta_request *request, double deadline_s,
              ta_client_reader *read_profile, void *context,
              struct ta_answer *answer, struct ta_error *err)
{
    const struct ta_buffer *bytes = read_profile(context, err);
    struct request completed = {0};
    struct settings settings;
    struct topology topology;

    if (!bytes || settings_parse(&settings, ta_span_of(""), "", err))
        return -1;
    settings.machine = *request->machine ? request->machine : NULL;
    topology_init(&topology, &settings);

    int profile = file_of(bytes, err);
    bool failed = profile < 0 ||
                  complete(request, &settings, &completed, err) ||
                  survey(&topology, deadline_s, err) ||
                  map(&completed, &topology, profile, deadline_s, answer, err);

    if (profile >= 0)
        close(profile);
    request_clear(&completed);
    topology_clear(&topology);
    settings_clear(&settings);
    return failed ? -1 : 0;
}
