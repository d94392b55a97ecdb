/* A mapping: stream better orders to mapd, then answer and fill the cache. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/binding/loads.h"
#include "lib/binding/order.h"
#include "lib/cost/saving.h"
#include "lib/mapping/pmi_limit.h"
#include "lib/text/units.h"
#include "mapd/checksum.h"
#include "mapd/worker/inputs.h"
#include "mapd/worker/worker.h"

/* The rest of the time is for winding up, and for the order inside nodes. */
#define SEARCH_SHARE 0.85
#define MAX_WARNINGS_SHOWN 2

struct work {
    const struct task *task;
    const struct ta_request *request;
    struct inputs inputs;
    uint32_t *node_of;
    uint32_t *by_locality;
    uint32_t *loads;
    struct ta_answer answer;
    bool knows_before;
    const char *notes[MAX_WARNINGS_SHOWN + 2];
    struct ta_error too_long; /* as a note or as the refusal */
};

static void add_note(struct work *work, const char *note)
{
    work->notes[work->answer.notes.count++] = note;
}

static void send_better(void *context, const uint32_t *node_of,
                        const struct ta_score *score)
{
    struct work *work = context;
    const struct ta_problem *problem = work->inputs.problem;
    struct ta_buffer bytes = {0};

    if (!work->knows_before &&
        ta_problem_score(problem, problem->initial, &work->answer.before, NULL))
        return;
    work->knows_before = true;
    struct ta_answer answer = work->answer;

    answer.node_of = (struct ta_numbers){node_of, problem->traffic->ranks};
    answer.after = *score;
    ta_answer_encode_better(&bytes, &answer);
    worker_send(&bytes);
    ta_buffer_clear(&bytes);
}

static int set_options(struct work *work, struct ta_map_options *options,
                       struct ta_error *err)
{
    const struct ta_request *request = work->request;
    double now_s = ta_clock_now_s();

    *options = ta_map_defaults();
    options->algorithm = request->algorithm;
    work->answer.gpus = work->inputs.profile->gpus;
    if (request->whole_nodes || (work->answer.gpus && !request->single_ranks))
        options->move = TA_MOVE_NODES;
    options->threads = work->task->threads;
    options->deadline_s =
        now_s + SEARCH_SHARE * (work->task->deadline_s - now_s);
    options->time_model = ta_machine_time_model(work->inputs.machine);
    options->abandon_scotch = true;
    options->better = send_better;
    options->context = work;
    work->answer.follows_nodes =
        ta_map_move(work->inputs.problem, options) != options->move;
    if (ta_objective_parse(request->objective, &options->objective, err))
        return -1;
    return ta_effort_parse(request->effort, &options->effort, err);
}

static void explain_fit(struct work *work, const struct ta_pmi_limit *pmi_limit)
{
    const struct ta_request *request = work->request;
    const struct ta_score *before = &work->answer.before;
    const struct ta_score *best = &pmi_limit->best;
    bool priced = best->forecast.priced;
    bool pmix = strncmp(request->pmi, "pmix", 4) == 0;

    ta_error_set(
        &work->too_long, TA_ELIMIT,
        "the best order (%s %s) needs a rank map of %zu bytes and %s "
        "allows %u; %s",
        priced ? "communication time" : "hop-bytes",
        priced ? ta_units_change(1, 1 - ta_saving_of(before, best).share).text
               : ta_units_change(before->hop_bytes, best->hop_bytes).text,
        pmi_limit->best_bytes, *request->pmi ? request->pmi : "PMI",
        request->pmi_bytes,
        pmix ? "an administrator can allow longer maps"
             : "--mpi=pmix allows more");
}

static int order_inside_nodes(struct work *work, struct ta_error *err)
{
    const struct ta_numbers *counts = &work->request->counts;
    uint32_t ranks = work->inputs.problem->traffic->ranks;
    uint32_t *place = ta_alloc(ranks, sizeof(*place), err);
    uint32_t *first = ta_alloc(counts->count, sizeof(*first), err);
    int status = -1;

    work->by_locality = ta_alloc(ranks, sizeof(*work->by_locality), err);
    if (place && first && work->by_locality)
        status =
            ta_binding_order(work->inputs.problem->traffic, work->node_of,
                             counts->count, work->task->threads, place, err);
    if (!status)
        status =
            ta_binding_loads(&work->inputs.profile->loads, ranks, work->node_of,
                             counts->count, &work->loads, err);
    if (work->loads)
        work->answer.loads =
            (struct ta_numbers){work->loads, ranks * TA_LOADS_EACH};
    for (uint32_t n = 1; !status && n < counts->count; n++)
        first[n] = first[n - 1] + counts->at[n - 1];
    for (uint32_t r = 0; !status && r < ranks; r++)
        work->by_locality[first[work->node_of[r]] + place[r]] = r;
    if (!status)
        work->answer.by_locality =
            (struct ta_numbers){work->by_locality, ranks};
    free(place);
    free(first);
    return status;
}

static enum ta_cause search(struct work *work, struct ta_error *err)
{
    struct ta_answer *answer = &work->answer;
    uint32_t ranks = work->inputs.problem->traffic->ranks;
    struct ta_map_options options;
    struct ta_map_result result;
    struct ta_pmi_limit pmi_limit;
    struct ta_pmi_budget budget = {work->request->pmi_bytes,
                                   work->request->pmi_renumbers};

    work->node_of = ta_alloc(ranks, sizeof(*work->node_of), err);
    if (!work->node_of || set_options(work, &options, err) ||
        ta_map_pmi_limited(work->inputs.problem, &options, budget,
                           work->node_of, &result, &pmi_limit, err))
        return err->code == TA_ETIMEOUT  ? TA_CAUSE_TIMEOUT
               : err->code == TA_ESYSTEM ? TA_CAUSE_WORKER
                                         : TA_CAUSE_REQUEST;
    answer->before = result.before;
    answer->after = result.after;
    answer->cut_short = result.cut_short;
    answer->fitted = pmi_limit.fitted;
    work->knows_before = true;
    if (pmi_limit.fitted)
        explain_fit(work, &pmi_limit);
    if (pmi_limit.gave_up) {
        *err = work->too_long;
        return TA_CAUSE_PMI;
    }
    if (pmi_limit.fitted)
        add_note(work, work->too_long.message);
    /* Send this order now, in case time runs out below. */
    send_better(work, work->node_of, &result.after);
    answer->node_of = (struct ta_numbers){work->node_of, ranks};
    /* A task's cores must stay those that are near its GPU. */
    if (answer->gpus)
        return TA_CAUSE_NONE;
    return order_inside_nodes(work, err) ? TA_CAUSE_WORKER : TA_CAUSE_NONE;
}

static enum ta_cause solve(struct work *work, struct ta_error *err)
{
    const struct inputs *inputs = &work->inputs;
    enum ta_cause cause =
        inputs_load(&work->inputs, work->task, work->request, err);

    if (*work->task->note)
        add_note(work, work->task->note);
    for (size_t i = 0; i < inputs->warnings.count && i < MAX_WARNINGS_SHOWN;
         i++)
        add_note(work, inputs->warnings.lines[i]);
    work->answer.pins = (struct ta_numbers){inputs->pins, inputs->pin_count};
    if (!cause)
        cause = search(work, err);
    if (cause && err->code == TA_ENOMEM) {
        ta_error_set(err, TA_ENOMEM,
                     "mapd's worker ran out of memory (its limit is %" PRIu64
                     " MB)",
                     work->task->memory_bytes >> 20);
        cause = TA_CAUSE_WORKER;
    }
    return cause;
}

/* A file that may not be on the disk must not become an entry. */
static void sync_or_empty(int fd)
{
    if (lseek(fd, 0, SEEK_END) > 0 && fsync(fd))
        (void)!ftruncate(fd, 0);
}

int worker_map(const struct task *task, const struct ta_request *request)
{
    struct work work = {.task = task, .request = request};
    struct ta_buffer bytes = {0};
    struct ta_error err;

    work.answer = (struct ta_answer){.notes.at = work.notes,
                                     .algorithm = request->algorithm,
                                     .objective = request->objective,
                                     .effort = request->effort,
                                     .machine = task->machine,
                                     .topology = task->topology,
                                     .routing = task->routing,
                                     .assume = task->assume};
    work.answer.cause = solve(&work, &err);
    if (work.answer.cause) {
        work.answer.refusal = err.message;
        work.answer.lasting = work.answer.cause != TA_CAUSE_PMI &&
                              err.code != TA_ESYSTEM && err.code != TA_ETIMEOUT;
        work.answer.node_of = (struct ta_numbers){0};
    }
    ta_answer_encode(&bytes, &work.answer);
    int status = worker_send(&bytes);

    if (!status && task_is_final(&work.answer))
        checksum_write(WORKER_SAVE_ANSWER, &task->answer_key, bytes.data,
                       bytes.size);
    ta_buffer_clear(&bytes);
    free(work.node_of);
    free(work.by_locality);
    free(work.loads);
    inputs_clear(&work.inputs);
    sync_or_empty(WORKER_SAVE_PROFILE);
    sync_or_empty(WORKER_SAVE_ANSWER);
    return status;
}
