/* A training job's options. training_traffic.c turns them into traffic. */
#include "lib/profile/training.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stddef.h>
#include <string.h>

#include "lib/base/alloc.h"

#define MAX_SIZE 16777216
#define MAX_PARAMS 1000000000000000

/* What is known of large models stands in for a size that is left out. */
#define PARAMS_PER_GPU 1.4e9 /* with their optimiser, they fill its memory */
#define LEAST_PARAMS 7e9
#define HIDDEN_PER_LAYER 128
#define USUAL_EXPERTS 8
#define USUAL_KV 1024
#define USUAL_SEQ 4096
#define USUAL_STEP_TOKENS 4194304

static const char *const layouts[] = {"megatron", "torchtitan", "deepspeed",
                                      NULL};
static const char *const orders[] = {"tp-cp-dp-pp", "tp-cp-pp-dp", NULL};
static const char *const truths[] = {"no", "yes", "false", "true", "off",
                                     "on", "0",   "1",     NULL};

/* An option is one of some words, counted from 1, or a number up to most. */
static const struct option {
    const char *key;
    size_t offset;
    uint64_t most;
    const char *const *words;
    const char *expected; /* NULL for any number up to most */
} options[] = {
#define FIELD(name) #name, offsetof(struct ta_training, name)
    {FIELD(tp), .most = TA_MAX_RANKS},
    {FIELD(pp), .most = TA_MAX_RANKS},
    {FIELD(dp), .most = TA_MAX_RANKS},
    {FIELD(cp), .most = TA_MAX_RANKS},
    {FIELD(ep), .most = TA_MAX_RANKS},
    {FIELD(etp), .most = TA_MAX_RANKS},
    {FIELD(shard), .most = TA_MAX_RANKS},
    {FIELD(vpp), .most = 1024},
    {FIELD(layout), 3, layouts, "megatron, torchtitan or deepspeed"},
    {FIELD(order), 2, orders, "tp-cp-dp-pp or tp-cp-pp-dp"},
    {FIELD(sp), 2, truths, "yes or no"},
    {FIELD(params), MAX_PARAMS, NULL, "a count such as 350m, 70b or 1.8t"},
    {FIELD(layers), .most = 65536},
    {FIELD(hidden), .most = MAX_SIZE},
    {FIELD(kv), .most = MAX_SIZE},
    {FIELD(seq), .most = MAX_SIZE},
    {FIELD(batch), .most = MAX_SIZE},
    {FIELD(topk), .most = 1024},
    {FIELD(grad), 4, NULL, "the bytes of one gradient, such as 2 or 4"},
#undef FIELD
};

static uint64_t value_of(const struct ta_training *training,
                         const struct option *option)
{
    uint64_t value;

    memcpy(&value, (const char *)training + option->offset, sizeof(value));
    return value;
}

/* A count with no letter below a thousand is likelier to mean billions. */
static uint64_t read_params(struct ta_span text)
{
    static const char letters[] = {'k', 'm', 'b', 't'};
    const char *letter =
        text.size
            ? memchr(letters, tolower((unsigned char)text.at[text.size - 1]),
                     sizeof(letters))
            : NULL;
    double count;

    text.size -= letter != NULL;
    if (!ta_span_double(text, &count))
        return 0;
    count *= letter ? pow(1000, (double)(letter - letters + 1)) : 1;
    return count >= 1000 && count <= MAX_PARAMS ? (uint64_t)round(count) : 0;
}

/* 0 if the text is no value of the option. */
static uint64_t read_value(const struct option *option, struct ta_span text)
{
    uint64_t value;

    for (size_t i = 0; option->words && option->words[i]; i++)
        if (ta_span_is(text, option->words[i]))
            return 1 + i % option->most;
    if (option->words)
        return 0;
    if (option->most == MAX_PARAMS)
        return read_params(text);
    return ta_span_u64(text, &value) && value <= option->most ? value : 0;
}

static int unknown_option(struct ta_span key, struct ta_error *err)
{
    struct ta_buffer known = {0};

    for (size_t i = 0; i < TA_COUNT(options); i++)
        ta_buffer_printf(&known, "%s%s", i ? ", " : "", options[i].key);
    if (!ta_buffer_check(&known, err))
        ta_error_set(err, TA_EINPUT, "training has no option '%.*s'; it has %s",
                     TA_SPAN_ARGS(key), known.data);
    ta_buffer_clear(&known);
    return -1;
}

int ta_training_set(struct ta_training *training, struct ta_span key,
                    struct ta_span value, struct ta_error *err)
{
    const struct option *option = options;

    while (!ta_span_is(key, option->key))
        if (++option == options + TA_COUNT(options))
            return unknown_option(key, err);
    uint64_t number = read_value(option, value);

    if (!number && option->expected)
        return TA_FAIL(err, TA_EINPUT, "%s is '%.*s'; expected %s", option->key,
                       TA_SPAN_ARGS(value), option->expected);
    if (!number)
        return TA_FAIL(err, TA_EINPUT, "%s is '%.*s'; expected 1 to %" PRIu64,
                       option->key, TA_SPAN_ARGS(value), option->most);
    memcpy((char *)training + option->offset, &number, sizeof(number));
    return 0;
}

void ta_training_format(const struct ta_training *training,
                        struct ta_buffer *out)
{
    const char *comma = "";

    for (size_t i = 0; i < TA_COUNT(options); i++) {
        const struct option *option = &options[i];
        uint64_t value = value_of(training, option);

        if (!value)
            continue;
        ta_buffer_printf(out, "%s%s=", comma, option->key);
        if (option->words)
            ta_buffer_puts(out, option->words[value - 1]);
        else if (option->most == MAX_PARAMS && value % 1000000 == 0)
            ta_buffer_printf(out, "%.15gb", (double)value / 1e9);
        else
            ta_buffer_printf(out, "%" PRIu64, value);
        comma = ",";
    }
}

static void fill(uint64_t *value, double usual)
{
    if (!*value)
        *value = (uint64_t)fmin(fmax(round(usual), 1), MAX_PARAMS);
}

/* A layer has 4 h^2 parameters for attention and 8 h^2 for each expert. */
static void estimate_model(struct ta_training *job)
{
    double squares =
        4 + 8 * (job->ep > 1 ? fmax((double)job->ep, USUAL_EXPERTS) : 1);
    double sharers = (double)job->pp *
                     fmax((double)job->tp, (double)job->etp * (double)job->ep);

    if (!job->layers && !job->hidden) {
        fill(&job->params, fmax(PARAMS_PER_GPU * sharers, LEAST_PARAMS));
        fill(&job->layers, cbrt((double)job->params / squares /
                                (HIDDEN_PER_LAYER * HIDDEN_PER_LAYER)));
    }
    double params = (double)job->params;

    if (job->hidden)
        fill(&job->layers, params > 0
                               ? params / squares / pow((double)job->hidden, 2)
                               : (double)job->hidden / HIDDEN_PER_LAYER);
    double layers = (double)job->layers;

    fill(&job->hidden, params > 0 ? sqrt(params / squares / layers)
                                  : layers * HIDDEN_PER_LAYER);
    fill(&job->params, layers * squares * pow((double)job->hidden, 2));
    fill(&job->kv, fmin((double)job->hidden, USUAL_KV));
}

struct ta_training ta_training_complete(const struct ta_training *given)
{
    struct ta_training job = *given;

    fill(&job.tp, 1);
    fill(&job.pp, 1);
    fill(&job.dp, 1);
    fill(&job.cp, 1);
    fill(&job.ep, 1);
    fill(&job.vpp, 1);
    fill(&job.layout, TA_MEGATRON);
    fill(&job.order, TA_PIPELINE_LAST);
    bool megatron = job.layout == TA_MEGATRON;
    bool torchtitan = job.layout == TA_TORCHTITAN;

    fill(&job.etp, megatron ? (double)job.tp : 1);
    fill(&job.shard, torchtitan ? (double)job.dp : 1);
    /* Megatron insists on it where experts meet tensor parallelism. */
    fill(&job.sp, torchtitan || (megatron && job.ep > 1) ? TA_SEQUENCE_SPLIT
                                                         : TA_SEQUENCE_WHOLE);
    fill(&job.grad, job.layout == TA_DEEPSPEED ? 2 : 4);
    fill(&job.topk, 2);
    fill(&job.seq, USUAL_SEQ * (double)job.cp);
    fill(&job.batch, fmax(USUAL_STEP_TOKENS / (double)job.seq,
                          (double)job.dp * (double)job.pp));
    estimate_model(&job);
    return job;
}

static int check_experts(const struct ta_training *job, struct ta_error *err)
{
    bool sharded = job->layout == TA_TORCHTITAN || job->shard > 1;
    uint64_t room = job->tp * job->cp * (sharded ? job->shard : job->dp);

    if (job->order == TA_DATA_LAST && job->pp > 1 &&
        job->etp * job->ep != job->tp * job->cp)
        return TA_FAIL(err, TA_EINPUT,
                       "with order=tp-cp-pp-dp, etp x ep must equal tp x cp");
    if (room % (job->etp * job->ep))
        return TA_FAIL(err, TA_EINPUT,
                       "etp x ep (%" PRIu64 " x %" PRIu64 ") must divide tp x "
                       "cp x %s (%" PRIu64 "): experts add no GPUs",
                       job->etp, job->ep, sharded ? "shard" : "dp", room);
    return 0;
}

int ta_training_check(const struct ta_training *training, struct ta_error *err)
{
    struct ta_training job = ta_training_complete(training);
    double gpus =
        (double)job.tp * (double)job.cp * (double)job.dp * (double)job.pp;

    if (!training->tp && !training->cp && !training->dp && !training->pp)
        return TA_FAIL(err, TA_EINPUT,
                       "training needs its degrees, as in "
                       "training:tp=8,pp=4,dp=16");
    if (gpus > TA_MAX_RANKS)
        return TA_FAIL(err, TA_ELIMIT,
                       "tp x cp x dp x pp is %.15g GPUs; the limit is %d", gpus,
                       TA_MAX_RANKS);
    if (job.dp % job.shard)
        return TA_FAIL(err, TA_EINPUT,
                       "shard (%" PRIu64 ") must divide dp (%" PRIu64 ")",
                       job.shard, job.dp);
    return job.ep > 1 ? check_experts(&job, err) : 0;
}

uint32_t ta_training_gpus(const struct ta_training *training)
{
    struct ta_training job = ta_training_complete(training);

    return (uint32_t)(job.tp * job.cp * job.dp * job.pp);
}
