#include "slurm_plugin/child/reach.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/launch/follow.h"
#include "lib/launch/move.h"
#include "slurm_plugin/child/errand.h"

#define TIME_SHARE 0.25

struct tracing {
    struct ta_request request;
    struct ta_rank_source source;
};

static void *trace(void *context)
{
    struct tracing *tracing = context;
    const struct ta_request *request = &tracing->request;
    char **argv = ta_alloc(request->argv.count + 1UL, sizeof(*argv), NULL);

    if (!argv)
        return NULL;
    for (uint32_t i = 0; i < request->argv.count; i++)
        argv[i] = (char *)request->argv.at[i];
    tracing->source =
        ta_ranks_trace(argv, request->folder, request->counts.count,
                       (uint32_t)ta_request_ranks(request));
    free(argv);
    return NULL;
}

bool reach_trace(struct ta_request *request, struct ta_rank_source *source)
{
    static struct tracing tracing; /* a stalled thread keeps it */
    double start_s = ta_clock_now_s();

    *source = (struct ta_rank_source){0};
    if (request->counts.count < 2)
        return true;
    tracing.request = *request;
    bool done = errand_run(trace, &tracing, TIME_SHARE * request->time_limit_s);
    double left_s = request->time_limit_s - (ta_clock_now_s() - start_s);

    request->time_limit_s = left_s > 1e-3 ? left_s : 1e-3;
    if (done)
        *source = tracing.source;
    request->pin_first |= source->launcher;
    return done;
}

static bool can_renumber(const struct ta_request *request,
                         const struct ta_rank_source *source,
                         const struct ta_answer *answer)
{
    struct ta_numbers counts = request->counts;

    for (uint32_t n = 1; n < counts.count; n++)
        if (counts.at[n] != counts.at[0])
            return false;
    return !request->coupled && !source->indexes_by_node_id &&
           answer->node_of.at[0] == 0 &&
           !ta_move_parts_a_node(counts, answer->node_of.at);
}

/* A training job may read SLURM_NODEID where it cannot be seen. Any other keeps
 * Slurm's, as MPI gives it its ranks. */
static const char *plan(const struct ta_request *request,
                        const struct ta_rank_source *source,
                        struct ta_answer *answer)
{
    if (source->obstacle)
        return source->obstacle;
    if (source->launcher && request->coupled)
        return "the step is heterogeneous, and starts a node's ranks itself";
    if (!answer->gpus && !source->launcher)
        return NULL;
    bool renumbers = (answer->gpus || source->by_node_id) &&
                     can_renumber(request, source, answer);

    if (source->by_node_id && !renumbers)
        return "the command takes a rank from " TA_NODE_ID_VARIABLE
               ", which cannot follow here; use SLURM_PROCID";
    answer->follow = (renumbers ? TA_FOLLOW_NODE_ID : 0) |
                     (source->by_address ? TA_FOLLOW_ADDRESS : 0);
    return NULL;
}

void reach_settle(const struct ta_request *request,
                  const struct ta_rank_source *source, struct ta_answer *answer)
{
    const char *why_not = answer->cause ? NULL : plan(request, source, answer);

    if (why_not)
        *answer =
            (struct ta_answer){.cause = TA_CAUSE_REQUEST, .refusal = why_not};
    if (answer->advisory)
        answer->follow = 0;
}
