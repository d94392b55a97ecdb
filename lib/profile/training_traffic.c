/* The groups of a training job, and what each GPU sends in them in one step.
 *
 * Megatron-LM, torchtitan and DeepSpeed number their GPUs alike: by tensor,
 * context, data and pipeline coordinate, fastest first. Experts are a second
 * grid over the GPUs of each stage of the pipeline. */
#include <math.h>
#include <stdbool.h>

#include "lib/profile/training.h"

#define MAX_FLOWS 10
#define VALUE_BYTES 2 /* of an activation or a parameter */

enum shape {
    /* NCCL takes a ring through each node once, as the order of ranks does
     * while nodes hold consecutive ones. */
    RING,
    CHAIN,      /* to both neighbours */
    CHAIN_ENDS, /* between the first and the last */
    ALL_TO_ALL,
};

struct axis {
    uint32_t stride;
    uint32_t size;
};

/* A group is the GPUs that differ only along two axes, the faster first. */
struct flow {
    enum shape shape;
    struct axis axis[2];
    double bytes; /* to each partner */
};

struct step {
    struct ta_training job;
    struct axis tensor, context, data, pipeline;
    struct flow flow[MAX_FLOWS];
    unsigned flows;
};

static const struct axis no_axis = {1, 1};

static uint32_t size_of(const struct flow *flow)
{
    return flow->axis[0].size * flow->axis[1].size;
}

/* bytes is all that a member of a ring or an all-to-all would send, did it not
 * keep its own share. */
static void add_flow(struct step *step, enum shape shape, struct axis fast,
                     struct axis slow, double bytes)
{
    struct flow flow = {shape, {fast, slow}, bytes};
    double size = size_of(&flow);

    if (shape == RING || shape == ALL_TO_ALL)
        flow.bytes *= (shape == RING ? size - 1 : 1) / size;
    if (size > 1 && bytes > 0)
        step->flow[step->flows++] = flow;
}

static struct axis after(struct axis faster, uint64_t size)
{
    return (struct axis){faster.stride * faster.size, (uint32_t)size};
}

static struct axis first_of(struct axis axis, uint64_t size)
{
    return (struct axis){axis.stride, (uint32_t)size};
}

static void lay_out(struct step *step)
{
    const struct ta_training *job = &step->job;

    step->tensor = after(no_axis, job->tp);
    step->context = after(step->tensor, job->cp);
    if (job->order == TA_PIPELINE_LAST) {
        step->data = after(step->context, job->dp);
        step->pipeline = after(step->data, job->pp);
    } else {
        step->pipeline = after(step->context, job->pp);
        step->data = after(step->pipeline, job->dp);
    }
}

/* The bytes of one layer's output, for all of a step's tokens on one GPU. */
static double activation_bytes(const struct ta_training *job)
{
    return VALUE_BYTES * (double)job->batch * (double)job->seq *
           (double)job->hidden / (double)(job->dp * job->cp);
}

static double stage_bytes(const struct ta_training *job)
{
    return activation_bytes(job) * (double)job->layers / (double)job->pp;
}

/* Attention and the MLP each reduce once on the way forward and once on the way
 * back, and a reduction goes round twice. A split sequence is gathered again.
 * Ulysses, DeepSpeed's context parallelism, transposes Q, K, V and the output
 * each way; the others pass K and V round thrice. */
static void add_activations(struct step *step)
{
    const struct ta_training *job = &step->job;
    bool split = job->sp == TA_SEQUENCE_SPLIT;
    double tp = (double)job->tp;
    double narrowing = (double)job->kv / (double)job->hidden;
    double handed = activation_bytes(job) / (split ? tp : 1);

    add_flow(step, RING, step->tensor, no_axis,
             (split ? 10 : 8) * stage_bytes(job));
    if (job->layout == TA_DEEPSPEED)
        add_flow(step, ALL_TO_ALL, step->context, no_axis,
                 4 * (1 + narrowing) * stage_bytes(job) / tp);
    else
        add_flow(step, RING, step->context, no_axis,
                 6 * narrowing * (double)job->cp * stage_bytes(job) / tp);
    add_flow(step, CHAIN, step->pipeline, no_axis, (double)job->vpp * handed);
    add_flow(step, CHAIN_ENDS, step->pipeline, no_axis,
             (double)(job->vpp - 1) * handed);
}

/* The GPUs along `near` and the data axis hold the same parameters. Unsharded,
 * they scatter the gradients and gather the parameters. Shards gather twice,
 * and their replicas reduce what each holds. */
static void add_gradients(struct step *step, struct axis near, struct axis data,
                          double params)
{
    const struct ta_training *job = &step->job;
    double grad = (double)job->grad;
    uint32_t replicas = (uint32_t)(job->dp / job->shard);

    if (job->layout != TA_TORCHTITAN && job->shard == 1) {
        add_flow(step, RING, near, data, (grad + VALUE_BYTES) * params);
        return;
    }
    struct axis shards = first_of(data, data.size / replicas);

    add_flow(step, RING, near, shards, (grad + 2 * VALUE_BYTES) * params);
    add_flow(step, RING, after(shards, replicas), no_axis,
             2 * grad * params / near.size / shards.size);
}

/* Tokens go to their experts and come back, and their gradients do the same. */
static void add_experts(struct step *step, double params)
{
    const struct ta_training *job = &step->job;
    struct axis tensor = after(no_axis, job->etp);
    struct axis experts = after(tensor, job->ep);
    struct axis data =
        after(experts, job->tp * job->cp * job->dp / (job->etp * job->ep));
    double routed = 4 * (double)job->topk * stage_bytes(job) / (double)job->tp;

    if (job->order == TA_DATA_LAST && job->pp > 1)
        data = step->data;
    add_flow(step, ALL_TO_ALL, experts, no_axis, routed);
    add_flow(step, RING, tensor, no_axis, routed * (double)job->etp);
    add_gradients(step, no_axis, data,
                  params / (double)(job->pp * job->etp * job->ep));
}

static void plan(struct step *step)
{
    const struct ta_training *job = &step->job;
    double params = (double)job->params;
    double attention = 2 * (double)job->layers * (double)job->hidden *
                       (double)(job->hidden + job->kv);
    double dense = job->ep > 1 ? fmin(attention, params) : params;

    lay_out(step);
    add_activations(step);
    add_gradients(step, step->context, step->data,
                  dense / (double)(job->tp * job->pp));
    if (job->ep > 1)
        add_experts(step, params - dense);
}

static uint32_t partners_of(const struct flow *flow)
{
    if (flow->shape == ALL_TO_ALL)
        return size_of(flow) - 1;
    return flow->shape == CHAIN ? 2 : 1;
}

/* The place in its group of a member's k-th partner; past the end for none. */
static uint32_t partner(const struct flow *flow, uint32_t place, uint32_t k)
{
    uint32_t size = size_of(flow);

    if (flow->shape == CHAIN)
        return k ? place + 1 : place - 1;
    if (flow->shape == CHAIN_ENDS)
        return place % (size - 1) ? size : size - 1 - place;
    return (place + 1 + k) % size;
}

static int add_sender(struct ta_builder *builder, const struct flow *flow,
                      uint32_t gpu, struct ta_error *err)
{
    struct axis fast = flow->axis[0];
    struct axis slow = flow->axis[1];
    uint32_t along = gpu / fast.stride % fast.size;
    uint32_t across = gpu / slow.stride % slow.size;
    uint32_t first = gpu - along * fast.stride - across * slow.stride;
    uint64_t bytes = ta_builder_weigh(1, flow->bytes);

    for (uint32_t k = 0; k < partners_of(flow); k++) {
        uint32_t to = partner(flow, along + across * fast.size, k);

        if (to < size_of(flow) &&
            ta_builder_add(builder, gpu,
                           first + to % fast.size * fast.stride +
                               to / fast.size * slow.stride,
                           bytes, 0, err))
            return -1;
    }
    return 0;
}

static struct ta_traffic *build(const struct step *step, uint32_t gpus,
                                struct ta_error *err)
{
    struct ta_builder builder = {0};
    uint64_t entries = 0;

    for (unsigned f = 0; f < step->flows; f++)
        entries += (uint64_t)gpus * partners_of(&step->flow[f]);
    int status =
        entries > TA_MAX_ENTRIES
            ? TA_FAIL(err, TA_ELIMIT,
                      "the pattern has more than the limit of %d entries",
                      TA_MAX_ENTRIES)
            : ta_builder_init(&builder, gpus, entries, err);

    for (uint32_t gpu = 0; !status && gpu < gpus; gpu++)
        for (unsigned f = 0; !status && f < step->flows; f++)
            status = add_sender(&builder, &step->flow[f], gpu, err);
    if (!status)
        return ta_builder_finish(&builder, err);
    ta_builder_clear(&builder);
    return NULL;
}

int ta_training_expand(const struct ta_training *given,
                       struct ta_profile *profile, struct ta_error *err)
{
    struct step step = {.job = ta_training_complete(given)};
    const struct ta_training *job = &step.job;
    struct ta_kind_traffic *kind = &profile->kind[TA_KIND_POINT_TO_POINT];
    uint64_t together = job->ep > 1 ? job->etp * job->ep : job->tp;

    for (uint64_t experts = together; together % job->tp;)
        together += experts;
    if (profile->ranks != ta_training_gpus(job))
        return TA_FAIL(err, TA_EINPUT, "the pattern is not for %u ranks",
                       profile->ranks);
    plan(&step);
    profile->gpus = profile->ranks;
    profile->together = (uint32_t)together;
    ta_traffic_destroy(kind->matrix);
    kind->matrix = build(&step, profile->gpus, err);
    return kind->matrix ? 0 : -1;
}
