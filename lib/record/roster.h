/* roster.h - what the groups of all ranks tell: the job's communicators, which
 * of them follow the nodes, and each rank's role. */
#ifndef TA_RECORD_ROSTER_H
#define TA_RECORD_ROSTER_H

#include "lib/record/tally.h"

struct ta_roster_group {
    /* Its members are NULL if the leader told of none. */
    struct ta_communicator communicator;
    double exact_bytes;
    double call_bytes; /* of all members; for phasing.h to add up */
    bool is_chore;
    bool is_node;
    bool one_a_node;
    uint64_t nodes_key; /* of the set that it has members on */
    uint64_t order;     /* the same in every reading of a recording */
    uint32_t number;    /* in the profile, plus 1; 0 until it is there */
};

struct ta_roster {
    uint32_t ranks;
    struct ta_table groups; /* by key */
    struct ta_table by_id;  /* those of the rank that was added last */
    struct ta_roster_rank {
        uint32_t node; /* from 1; 0 if the rank is missing */
        bool uses_mpi_io;
        uint64_t listed_in; /* the last group, to find a repeated member */
        /* Its group with the most bytes a member, short of all ranks. */
        const struct ta_roster_group *team;
        size_t first_use;
        size_t uses;
    } * rank;
    struct ta_roster_use {
        const struct ta_roster_group *group;
        uint32_t kinds;
    } * use;
    size_t use_count;
    size_t use_capacity;
    uint32_t nodes;
    uint64_t members; /* in all lists */
    bool splits_by_node;
    bool shares_window;
    double dropped_calls;
};

int ta_roster_init(struct ta_roster *roster, uint32_t ranks,
                   struct ta_error *err);
/* Accepts one that is all zeros. */
void ta_roster_clear(struct ta_roster *roster);

/* Add a decoded tally. Nodes come in turn, and are numbered from 1. */
int ta_roster_add(struct ta_roster *roster, uint32_t rank, uint32_t node,
                  const struct ta_tally *tally, struct ta_error *err);

/* Settle each group's membership, and set the profile's roles and
 * follows_nodes. */
int ta_roster_finish(struct ta_roster *roster, struct ta_profile *profile,
                     struct ta_error *err);

#endif
