/* phasing.h - join the classes of all ranks' epochs into phases. Classes of
 * one name are one phase; see epochs.h. */
#ifndef TA_RECORD_PHASING_H
#define TA_RECORD_PHASING_H

#include "lib/record/roster.h"

/* One rank's part in a phase. */
struct ta_phase_share {
    uint32_t rank;
    uint32_t phase; /* set by ta_phasing_finish() */
    const struct ta_named_class *class;
    uint64_t compute_ns;
};

struct ta_counted_pair {
    uint32_t share;
    uint32_t peer;
    uint8_t channel;
    uint8_t turn;
    bool relayed;
    uint64_t count;
    uint64_t bytes;
};

struct ta_counted_call {
    uint32_t share;
    uint32_t phase; /* these two are the share's, for sorting */
    uint32_t rank;
    enum ta_operation operation;
    uint32_t root;
    struct ta_roster_group *group;
    uint64_t count;
    uint64_t bytes; /* the sum over the calls */
};

/* Start from all zeros. */
struct ta_phasing {
    struct ta_table named; /* struct ta_named_class, by name */
    struct ta_phase_share *share;
    size_t shares;
    size_t share_capacity;
    struct ta_counted_pair *pair;
    size_t pairs;
    size_t pair_capacity;
    struct ta_counted_call *call;
    size_t calls;
    size_t call_capacity;
};

void ta_phasing_clear(struct ta_phasing *phasing);

/* Add a decoded tally, just after the roster has had it. */
int ta_phasing_add(struct ta_phasing *phasing, const struct ta_roster *roster,
                   uint32_t rank, const struct ta_tally *tally,
                   struct ta_error *err);

int ta_phasing_add_pair(struct ta_phasing *phasing, struct ta_counted_pair pair,
                        struct ta_error *err);

/* List the phases with their compute times, and give each share its phase. */
int ta_phasing_finish(struct ta_phasing *phasing, struct ta_profile *profile,
                      struct ta_error *err);

#endif
