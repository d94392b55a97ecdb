#include "slurm_plugin/child/first.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/profile/store.h"
#include "slurm_plugin/child/errand.h"

/* The wait for the home: this share of the time that is left, at most. */
#define HOME_SHARE 0.25
#define HOME_WAIT_S 1.0

static bool may_be_relative_path(const char *word)
{
    return *word != '/' && strpbrk(word, "./");
}

/* A named profile stands for the command, so a program that reads another's
 * files can have its order. The time limit is no part of the key. */
static struct ta_hash key_of(const struct ta_request *request)
{
    struct ta_request step = {.nodes = request->nodes,
                              .counts = request->counts,
                              .machine = request->machine,
                              .profile = request->profile,
                              .algorithm = request->algorithm,
                              .objective = request->objective,
                              .effort = request->effort,
                              .pin_first = request->pin_first,
                              .pmi = request->pmi};
    bool relative = may_be_relative_path(request->profile);
    struct ta_buffer bytes = {0};
    char folder[PATH_MAX];

    if (!*request->profile || request->cray_only)
        step.argv = request->argv;
    for (uint32_t i = 0; i < step.argv.count; i++)
        relative |= may_be_relative_path(step.argv.at[i]);
    step.folder = relative ? request->folder : NULL;
    ta_request_encode(&bytes, &step);
    if (relative && getcwd(folder, sizeof(folder)))
        ta_buffer_puts(&bytes, folder);

    struct ta_hash key = ta_hash_of(bytes.data, bytes.size);

    ta_buffer_clear(&bytes);
    return key;
}

void first_init(struct first *first, const struct ta_request *request)
{
    struct ta_hash key = key_of(request);
    char home[PATH_MAX];

    *first = (struct first){
        .request = request,
        .local = {.job = request->job,
                  .start_s = request->job_start_s,
                  .end_s = request->job_end_s,
                  .whole_nodes = request->job_start_s && request->whole_nodes},
        .deadline_s = ta_clock_now_s() + request->time_limit_s};
    ta_hash_text(&key, first->local.key);
    first->home = first->local;
    snprintf(first->local.path, PATH_MAX, "/tmp/topoaware-orders-%u",
             geteuid());
    if (ta_store_home(home, NULL) ||
        snprintf(first->home.path, PATH_MAX, "%s/orders", home) >= PATH_MAX)
        first->home.path[0] = '\0';
}

void first_clear(struct first *first)
{
    ta_answer_clear(&first->answer);
}

/* It belongs to the thread, unless that ends in time. */
struct errand {
    struct shelf shelf;
    struct ta_buffer frame;
    bool done;
};

static void *run_errand(void *context)
{
    struct errand *errand = context;

    errand->done = errand->frame.size
                       ? shelf_claim(&errand->shelf, &errand->frame)
                       : shelf_find(&errand->shelf, &errand->frame);
    return NULL;
}

/* Look the stored answer up if frame is empty; otherwise try to store frame as
 * the first answer. A failure leaves frame as it is. */
static bool visit_home(struct first *first, struct ta_buffer *frame)
{
    double wait_s = HOME_SHARE * 1e-3 * ta_clock_left_ms(first->deadline_s);
    struct errand *errand =
        *first->home.path ? ta_alloc(1, sizeof(*errand), NULL) : NULL;

    if (!errand)
        return false;
    errand->shelf = first->home;
    if (frame->size)
        ta_buffer_add(&errand->frame, frame->data, frame->size);
    if (!errand_run(run_errand, errand, fmin(wait_s, HOME_WAIT_S))) {
        first->home.path[0] = '\0';
        return false;
    }

    bool done = errand->done;

    ta_buffer_clear(done ? frame : &errand->frame);
    if (done)
        *frame = errand->frame;
    free(errand);
    return done;
}

/* The same for the copy on this node. */
static bool claim_here(struct first *first, struct ta_buffer *frame)
{
    struct ta_buffer copy = {0};

    ta_buffer_add(&copy, frame->data, frame->size);

    bool done =
        !ta_buffer_check(&copy, NULL) && shelf_claim(&first->local, &copy);

    ta_buffer_clear(done ? frame : &copy);
    if (done)
        *frame = copy;
    return done;
}

/* An earlier step's reason may be out of date, so name that step. */
static void name_origin(struct first *first)
{
    struct ta_answer *answer = &first->answer;
    uint32_t count = 0;

    if (answer->cause) {
        ta_error_set(&first->remark, TA_OK, "as in step %u.%u, where: %s",
                     first->request->job, answer->step, answer->refusal);
        answer->refusal = first->remark.message;
        return;
    }
    ta_error_set(&first->remark, TA_OK, "as in step %u.%u", first->request->job,
                 answer->step);
    for (; count < answer->notes.count && count + 1 < FIRST_MAX_NOTES; count++)
        first->notes[count] = answer->notes.at[count];
    first->notes[count++] = first->remark.message;
    answer->notes = (struct ta_strings){first->notes, count};
}

/* Clears the frame. */
static const struct ta_answer *adopt(struct first *first,
                                     struct ta_buffer *frame)
{
    struct ta_wire in = ta_wire_over(frame->data, frame->size);
    struct ta_answer *answer = &first->answer;
    struct ta_wire body;

    if (ta_frame_take(&in, TA_FRAME_ANSWER, &body, NULL) ||
        ta_answer_decode(body.at, body.left, answer, NULL) ||
        (!answer->cause && ta_answer_check(answer, first->request, NULL))) {
        ta_answer_clear(answer);
        answer->cause = TA_CAUSE_REQUEST;
        answer->refusal = "this job's first order for the step is damaged";
    } else if (answer->step != first->request->step) {
        name_origin(first);
    }
    ta_buffer_clear(frame);
    return answer;
}

const struct ta_answer *first_recall(struct first *first)
{
    struct ta_buffer frame = {0};

    if (!first->request->keep)
        return NULL;
    if (shelf_find(&first->local, &frame))
        return adopt(first, &frame);
    ta_buffer_clear(&frame);
    if (!visit_home(first, &frame))
        return NULL;
    claim_here(first, &frame);
    return adopt(first, &frame);
}

const struct ta_answer *first_settle(struct first *first,
                                     const struct ta_answer *fresh)
{
    struct ta_answer offer = *fresh;
    struct ta_buffer frame = {0};

    if (!first->request->keep)
        return fresh;
    offer.step = first->request->step;
    ta_answer_encode(&frame, &offer);

    bool sound = !ta_buffer_check(&frame, NULL);
    bool at_home = sound && visit_home(first, &frame);

    if (sound && (claim_here(first, &frame) || at_home))
        return adopt(first, &frame);
    ta_buffer_clear(&frame);
    if (fresh->cause)
        return fresh;
    first->answer.cause = TA_CAUSE_REQUEST;
    first->answer.refusal = "neither /tmp nor your home can keep an order for "
                            "this job's later steps";
    return &first->answer;
}

void first_sweep(const struct first *first)
{
    shelf_sweep(&first->local);
    if (*first->home.path)
        shelf_sweep(&first->home);
}
