/* training.h - the pattern "training": a job that trains a model on many GPUs.
 * Rank r is the GPU of that global rank. topoaware-profile(5) has the options
 * and the bytes. */
#ifndef TA_PROFILE_TRAINING_H
#define TA_PROFILE_TRAINING_H

#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/span.h"
#include "lib/profile/profile.h"

enum ta_framework {
    TA_MEGATRON = 1,
    TA_TORCHTITAN,
    TA_DEEPSPEED,
};

enum ta_axis_order {
    TA_PIPELINE_LAST = 1,
    TA_DATA_LAST,
};

enum ta_sequence_parallel {
    TA_SEQUENCE_WHOLE = 1,
    TA_SEQUENCE_SPLIT,
};

/* The options as they were given, under their own names; 0 for the others. */
struct ta_training {
    uint64_t tp, pp, dp, cp, ep, etp, shard, vpp;
    uint64_t layout; /* an enum ta_framework */
    uint64_t order;  /* an enum ta_axis_order */
    uint64_t sp;     /* an enum ta_sequence_parallel */
    uint64_t params, layers, hidden, kv, seq, batch, topk, grad;
};

int ta_training_set(struct ta_training *training, struct ta_span key,
                    struct ta_span value, struct ta_error *err);

/* Fails unless the options are those of a job that its framework would run.
 * The functions below need that. */
int ta_training_check(const struct ta_training *training, struct ta_error *err);

/* Append the options that were given. */
void ta_training_format(const struct ta_training *training,
                        struct ta_buffer *out);

uint32_t ta_training_gpus(const struct ta_training *training);

/* The options, with a default or an estimate in place of each 0. */
struct ta_training ta_training_complete(const struct ta_training *given);

/* Give a profile the bytes of one training step. */
int ta_training_expand(const struct ta_training *given,
                       struct ta_profile *profile, struct ta_error *err);

#endif
