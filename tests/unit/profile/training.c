/* The pattern "training", and folding a profile of GPUs onto tasks. */
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/profile/encoding.h"
#include "lib/profile/load.h"
#include "tests/unit/profile/helpers.h"

static const struct ta_traffic *matrix_of(const struct ta_profile *profile)
{
    return profile->kind[TA_KIND_POINT_TO_POINT].matrix;
}

static double sent(const struct ta_profile *profile, uint32_t from, uint32_t to)
{
    const struct ta_traffic *traffic = matrix_of(profile);

    for (size_t e = traffic->first[from]; e < traffic->first[from + 1]; e++)
        if (traffic->peer[e] == to)
            return (double)traffic->bytes[e];
    return 0;
}

/* One rank's partners, in the groups that Megatron's parallel_state,
 * torchtitan's ParallelDims and DeepSpeed's topology and groups make. */
static const struct {
    const char *options;
    uint32_t rank;
    const char *partners;
} groups[] = {
    /* tp 4,5; dp 5,7; pp 1,5,9,13 */
    {"tp=2,pp=4,dp=2", 5, "1 4 7 9"},
    {"tp=2,pp=4,dp=2", 1, "0 3 5"},
    {"tp=2,pp=4,dp=2,vpp=2", 1, "0 3 5 13"},
    /* tp 2,3; cp 1,3; dp with cp 1,3,5,7; pp 3,11 */
    {"tp=2,cp=2,dp=2,pp=2", 3, "1 2 5 11"},
    /* The same, but dp with cp 1,3,9,11; pp 3,7 */
    {"tp=2,cp=2,dp=2,pp=2,order=tp-cp-pp-dp", 3, "1 2 7 9"},
    /* tp 6,7; dp 1,3,...,15; ep 1,3,5,7; expert dp 7,15 */
    {"tp=2,dp=8,ep=4", 7, "1 3 5 6 9 15"},
    /* ep 4,5,6,7; expert dp 3,7,11,15 */
    {"tp=2,dp=8,ep=4,etp=1", 7, "4 5 6 9 11"},
    {"tp=2,dp=8,ep=4,layout=deepspeed", 7, "4 5 6 9 11"},
    {"tp=2,dp=8,ep=4,layout=deepspeed,etp=2", 7, "1 3 5 6 9 15"},
    /* Ulysses 4,5,6,7; all eight share gradients */
    {"cp=4,dp=2,layout=deepspeed", 7, "0 4 5 6"},
    /* tp 6,7; fsdp 1,3,5,7; replicas 7,15 */
    {"tp=2,dp=8,shard=4,layout=torchtitan", 7, "1 6 15"},
    /* ep 4,5,6,7; efsdp 3,7 */
    {"tp=2,dp=8,shard=4,ep=4,layout=torchtitan", 7, "1 3 4 5 6 15"},
};

static void check_partners(size_t i)
{
    struct ta_buffer text = {0};

    ta_buffer_printf(&text, "training:%s", groups[i].options);
    struct ta_profile *profile = parsed(text.data, 0);

    ta_buffer_truncate(&text, 0);
    for (uint32_t r = 0; r < profile->ranks; r++)
        if (sent(profile, groups[i].rank, r) > 0)
            ta_buffer_printf(&text, "%s%u", text.size ? " " : "", r);
    ck_assert_str_eq(text.data, groups[i].partners);
    ta_buffer_clear(&text);
    ta_profile_destroy(profile);
}

START_TEST(groups_are_the_frameworks)
{
    for (size_t i = 0; i < TA_COUNT(groups); i++)
        check_partners(i);
}
END_TEST

#define GPT3                                                                   \
    "training:tp=8,pp=16,dp=8,params=175b,layers=96,hidden=12288,seq=2048,"    \
    "batch=1536,grad=2"
#define MIXTRAL                                                                \
    "training:pp=4,dp=32,ep=8,params=46.4b,layers=32,hidden=4096,batch=256"
#define LLAMA                                                                  \
    "training:tp=8,dp=32,layout=torchtitan,params=70b,layers=80,hidden=8192,"  \
    "seq=8192,batch=512,sp=no"

/* What rank 0 sends, worked out by hand. */
static const struct {
    const char *pattern;
    uint32_t to;
    double gigabytes;
} amounts[] = {
    {GPT3, 1, 406},
    {GPT3, 8, 4.79},
    {GPT3, 64, 9.66},
    {GPT3 ",sp", 64, 1.21},
    {GPT3 ",vpp=3", 64, 29.0},
    {GPT3 ",vpp=3", 960, 19.3},
    {"training:tp=8,pp=16,dp=8,params=175b,seq=2048,batch=1536", 64, 9.7},
    {MIXTRAL, 2, 15.03 / 7},
    {MIXTRAL, 1, 15.03 / 7 + 1.95},
    {MIXTRAL, 8, 6.34},
    {MIXTRAL, 32, 0.268},
    {LLAMA, 1, 1203},
    {LLAMA, 8, 67.8},
    {LLAMA ",shard=8", 8, 61.25},
    {LLAMA ",shard=8", 64, 6.56},
};

static void check_amount(size_t i)
{
    struct ta_profile *profile = parsed(amounts[i].pattern, 0);

    ck_assert_double_eq_tol(sent(profile, 0, amounts[i].to) / 1e9,
                            amounts[i].gigabytes, 0.005 * amounts[i].gigabytes);
    ta_profile_destroy(profile);
}

START_TEST(the_model_sets_the_bytes)
{
    for (size_t i = 0; i < TA_COUNT(amounts); i++)
        check_amount(i);
}
END_TEST

static const struct {
    const char *text;
    uint32_t ranks;
    const char *outcome; /* the pattern, or a part of the message */
} readings[] = {
    {"Training:DP=4, TP=2,params=1.5T", 8, "training:tp=2,dp=4,params=1500b"},
    {"pattern: training\r\ndp: 4\r\nsp: true\r\nparams: 350m\r\n", 0,
     "training:dp=4,sp=yes,params=0.35b"},
    {"training:", 0, "needs its degrees"},
    {"pattern: training\nep: 4\n", 0, "it:1: pattern: training needs"},
    {"training:8x4", 0, "no option '8x4'; it has tp, pp, dp,"},
    {"training:tp=0", 0, "tp is '0'; expected 1 to"},
    {"training:tp=2,params=70", 0, "expected a count such as"},
    {"training:tp=2,layout=jax", 0, "megatron, torchtitan or deepspeed"},
    {"training:tp=4096,pp=4096,dp=4096,cp=4096", 0, "the limit is 4194304"},
    {"training:dp=6,ep=4", 0, "(1 x 4) must divide tp x cp x dp (6)"},
    {"training:dp=8,shard=3", 0, "shard (3) must divide dp (8)"},
    {"training:dp=8,shard=2,ep=4", 0, "tp x cp x shard (2)"},
    {"training:dp=8,pp=2,ep=4,order=tp-cp-pp-dp", 0, "must equal tp x cp"},
    {"training:dp=65536,ep=65536", 0, "more than the limit of"},
    {"training:dp=8", 3, "for 8 GPUs, which 3 tasks cannot share"},
    {"training:dp=8", 16, "for 8 GPUs, which 16 tasks cannot share"},
    {"stencil:8", 4, "for 8 ranks, not 4"},
};

static void check_reading(size_t i)
{
    const char *text = readings[i].text;
    struct ta_error err;
    struct ta_profile *profile = ta_profile_parse(
        text, strlen(text), "it", readings[i].ranks, NULL, &err);

    if (profile)
        ck_assert_str_eq(profile->pattern, readings[i].outcome);
    else
        ASSERT_HAS(err.message, readings[i].outcome);
    ta_profile_destroy(profile);
}

START_TEST(options_are_read_or_refused)
{
    for (size_t i = 0; i < TA_COUNT(readings); i++)
        check_reading(i);
}
END_TEST

static struct ta_profile *stored_and_read(struct ta_profile *profile,
                                          uint32_t ranks)
{
    struct ta_buffer bytes = {0};

    ck_assert_int_eq(ta_profile_encode(profile, &bytes, NULL), 0);
    ta_profile_destroy(profile);
    profile = ta_profile_parse(bytes.data, bytes.size, "it", ranks, NULL, NULL);
    ck_assert_ptr_nonnull(profile);
    ta_buffer_clear(&bytes);
    return profile;
}

static void expect_folded(const struct ta_profile *whole,
                          const struct ta_profile *folded)
{
    uint32_t each = whole->ranks / folded->ranks;

    ck_assert_uint_eq(folded->gpus, whole->ranks);
    ck_assert_uint_eq(folded->together * each % whole->together, 0);
    for (uint32_t a = 0; a < folded->ranks; a++) {
        for (uint32_t b = 0; b < folded->ranks; b++) {
            double sum = 0;

            for (uint32_t i = 0; a != b && i < each * each; i++)
                sum += sent(whole, a * each + i / each, b * each + i % each);
            ck_assert_double_eq(sent(folded, a, b), sum);
        }
    }
}

static void check_folds(size_t i)
{
    struct ta_random random = {i};
    uint32_t ep = 1 + ta_random_below(&random, 3);
    struct ta_buffer text = {0};

    ta_buffer_printf(&text, "training:ep=%u,dp=%u", ep, 2 * ep);
    ta_buffer_printf(&text, ",tp=%u", 1 + ta_random_below(&random, 3));
    ta_buffer_printf(&text, ",pp=%u", 1 + ta_random_below(&random, 3));
    ta_buffer_puts(&text, i % 2 ? ",layout=torchtitan" : ",cp=2");
    struct ta_profile *whole = parsed(text.data, 0);

    for (uint32_t tasks = 1; tasks < whole->ranks; tasks++) {
        if (whole->ranks % tasks)
            continue;
        struct ta_profile *folded =
            stored_and_read(stored_and_read(parsed(text.data, 0), tasks), 0);

        ck_assert_uint_eq(folded->ranks, tasks);
        expect_folded(whole, folded);
        ta_profile_destroy(folded);
    }
    ta_profile_destroy(whole);
    ta_buffer_clear(&text);
}

START_TEST(tasks_send_what_their_gpus_do)
{
    for (size_t i = 0; i < 12; i++)
        check_folds(i);
}
END_TEST

START_TEST(a_ring_leaves_each_node_once)
{
    struct ta_profile *gpus = parsed("training:dp=32", 0);
    struct ta_profile *nodes = parsed("training:dp=32", 4);

    ck_assert_uint_eq(matrix_of(nodes)->first[4], 4);
    ck_assert_double_eq(sent(nodes, 3, 0), sent(gpus, 0, 1));
    ta_profile_destroy(gpus);
    ta_profile_destroy(nodes);
}
END_TEST

TEST_CASE(training, groups_are_the_frameworks, the_model_sets_the_bytes,
          options_are_read_or_refused, tasks_send_what_their_gpus_do,
          a_ring_leaves_each_node_once)
