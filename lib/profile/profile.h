/* profile.h - an application's traffic, and where the knowledge came from. */
#ifndef TA_PROFILE_PROFILE_H
#define TA_PROFILE_PROFILE_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/application/about.h"
#include "lib/base/error.h"
#include "lib/base/limits.h"
#include "lib/graph/builder.h"
#include "lib/profile/phases.h"

/* Stored files hold these numbers: add new kinds at the end. */
enum ta_kind {
    TA_KIND_POINT_TO_POINT, /* also all traffic of no stated kind */
    TA_KIND_COLLECTIVE,
    TA_KIND_ONE_SIDED,
    TA_KIND_FILE, /* between ranks that are neighbours in a file */
    TA_KINDS,
};

/* "point-to-point", "collective", "one-sided" or "file". */
const char *ta_kind_name(enum ta_kind kind);

/* Bin 0 counts empty messages, and bin b those of 2^(b-1) to 2^b - 1 bytes. */
#define TA_SIZE_BINS 65

static inline unsigned ta_size_bin(uint64_t bytes)
{
    return bytes ? 64 - (unsigned)__builtin_clzll(bytes) : 0;
}

struct ta_profile {
    /* 0 only for a pattern that fits many rank counts and was given none. */
    uint32_t ranks;
    struct ta_kind_traffic {
        struct ta_traffic *matrix;    /* owned; NULL for none */
        double weight;                /* from 0 to TA_MAX_WEIGHT */
        uint64_t sizes[TA_SIZE_BINS]; /* of its messages, not of calls */
    } kind[TA_KINDS];
    struct ta_phases phases; /* their exchanges add up to the kinds' matrices */
    struct ta_rank_loads loads;
    uint32_t *pins; /* owned: ranks that stay on the node Slurm gave them */
    uint32_t pin_count;
    /* Above 0 if the ranks are a training job's GPUs, or stand for this many of
     * them. Such a profile also serves any rank count that divides its own. */
    uint32_t gpus;
    /* Above 1 if each run of so many ranks holds whole tensor and expert
     * groups, and so belongs in one NVLink domain. */
    uint32_t together;
    char *pattern; /* owned: the one-line pattern behind it, or NULL */
    struct ta_about about;
    /* Owned: a list of other recordings of the same command and ranks. The run
     * may be like any of them, so an order must suit all. */
    struct ta_profile *other;
};

/* No traffic, and every weight 1. Fill it in with ta_builder_finish(). */
struct ta_profile *ta_profile_create(uint32_t ranks, struct ta_error *err);

/* Accepts NULL. */
void ta_profile_destroy(struct ta_profile *profile);

/* The kind whose weight the calls take: collective, except in a pattern. */
enum ta_kind ta_profile_calls_kind(const struct ta_profile *profile);

/* Make the matrix of each kind that has exchanges their sum. */
int ta_profile_sum_exchanges(struct ta_profile *profile, struct ta_error *err);

/* The sum of all kinds and calls by their weights, as a new matrix. Large
 * all-to-all rounds are its cliques. See also total.h. */
struct ta_traffic *ta_profile_total(const struct ta_profile *profile,
                                    struct ta_error *err);

/* Fails if a pin is past the ranks, as one of a pattern may turn out to be. */
int ta_profile_check_pins(const struct ta_profile *profile,
                          struct ta_error *err);

/* Set pinned[r] for each of the profile's pins. */
void ta_profile_mark_pins(const struct ta_profile *profile, bool *pinned);

#endif
