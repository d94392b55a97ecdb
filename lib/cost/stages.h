/* stages.h - a profile as the parts of its traffic that take turns. A run's
 * time in communication is the sum of its stages' times.
 *
 * What a stage really sends is not always known, so each has variants: the
 * algorithms of a collective, or the ways in which messages may overlap. */
#ifndef TA_COST_STAGES_H
#define TA_COST_STAGES_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/cost/chains.h"
#include "lib/profile/profile.h"

#define TA_MAX_VARIANTS 10
/* A recording is often a short run. In a long one, what repeats in the main
 * loop is taken to do so this many times as often. */
#define TA_LONG_RUN 100

enum ta_variant_kind {
    TA_VARIANT_IN_TURNS,    /* exchanges, one turn after another */
    TA_VARIANT_AT_ONCE,     /* the same, with all turns overlapping */
    TA_VARIANT_IN_CHAINS,   /* relayed messages wait for each other */
    TA_VARIANT_IN_PIPELINE, /* and all keep the pace of the slowest rank */
    TA_VARIANT_AS_RING,     /* guessed pairs, where a ring was used instead */
    TA_VARIANT_FLAT,        /* calls, by a schedule over all members */
    TA_VARIANT_NODE_AWARE,  /* the same, over one leader on each node */
};

struct ta_variant {
    enum ta_variant_kind kind;
    const struct ta_schedule *schedule; /* of calls */
};

/* Either exchanges, or like calls on communicators that share no rank. */
struct ta_stage {
    uint32_t phase;
    double growth; /* in a long run: from 1, as for start-up, to TA_LONG_RUN */
    bool guessed;  /* a placement can lose by it, but gets no credit for it */
    const struct ta_exchange *exchange; /* by turn */
    uint32_t exchange_count;
    struct ta_chains chains;
    const struct ta_calls *calls;
    uint32_t calls_count;
    /* The settings of lib/mpi/protect.h, which an order gets if it parts the
     * ranks of a node, may take these calls' node-aware algorithm away. Each
     * node-aware variant follows the flat one that would replace it. */
    bool loses_leaders;
    /* They also keep a broadcast in one piece. Otherwise this part of its time
     * inside the nodes, or of that between them, might overlap the other. */
    double loses_overlap;
    struct ta_variant variant[TA_MAX_VARIANTS];
    unsigned variants;
};

struct ta_stages {
    const struct ta_profile *profile;
    struct ta_stage *stage;
    uint32_t count;
    uint32_t phases; /* the profile's, and one for traffic of no known phase */
    unsigned roles;
    const uint8_t *role_of; /* NULL with one role */
    /* The median rank's, at [phase * roles + role]. */
    double *compute_s;
    struct ta_exchange *exchanges; /* what the stages point into */
    struct ta_calls *calls;
};

/* False for a profile that has only bytes between pairs: there is then nothing
 * to price but its score. */
bool ta_stages_apply(const struct ta_profile *profile);

/* The profile must outlive the result. */
struct ta_stages *ta_stages_create(const struct ta_profile *profile,
                                   struct ta_error *err);

/* Accepts NULL. */
void ta_stages_destroy(struct ta_stages *stages);

static inline bool ta_variant_is_serial(const struct ta_variant *variant)
{
    return variant->kind == TA_VARIANT_IN_CHAINS ||
           variant->kind == TA_VARIANT_IN_PIPELINE;
}

static inline unsigned ta_stages_role(const struct ta_stages *stages,
                                      uint32_t rank)
{
    return stages->role_of ? stages->role_of[rank] : 0;
}

#endif
