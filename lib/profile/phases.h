/* phases.h - a program's traffic in the order that it takes turns: exact
 * messages by phase, and collectives as calls on their communicators. */
#ifndef TA_PROFILE_PHASES_H
#define TA_PROFILE_PHASES_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/graph/traffic.h"
#include "lib/profile/collective.h"

/* What happens no more often than this does not repeat. */
#define TA_ONCE 2
#define TA_WHOLE_PHASE 1000

/* Would the program make the same group after its ranks have moved? Stored
 * files hold these numbers. */
enum ta_membership {
    TA_MEMBERS_FIXED,
    /* It coincided with a node, or had one member on each, maybe by chance. */
    TA_MEMBERS_MAY_FOLLOW,
    /* It came from MPI_Comm_split_type, or from a communicator that did. */
    TA_MEMBERS_FOLLOW_NODES,
    TA_MEMBERSHIPS,
};

struct ta_communicator {
    uint32_t size;
    uint32_t *member; /* ranks of the world, in the communicator's order */
    enum ta_membership membership;
};

/* Calls of one operation, root and range of sizes, in one phase. */
struct ta_calls {
    uint32_t phase;
    uint32_t communicator;
    enum ta_operation operation;
    uint32_t root;  /* a member's number; 0 where there is none */
    uint64_t bytes; /* the mean size, as in collective.h */
    uint64_t count;
};

/* Exact messages that are under way together. A rank that sends to some
 * partners, waits, and then sends to others has those in two turns. */
struct ta_exchange {
    /* It may be the count of phases, which stands for an unknown one. That is
     * also the phase of a kind's matrix if the kind has no exchanges. Pairs of
     * kind collective in it are a guess. */
    uint32_t phase;
    uint32_t turn;
    unsigned kind; /* an enum ta_kind, but not that of files */
    /* Each sender first waited for a message that it had not yet answered
     * with one of its own, so the delays may add up along chains of ranks. */
    bool relayed;
    struct ta_traffic *traffic;
};

/* Stretches of the run, between calls that all ranks make together, in which
 * the ranks do the same things. */
struct ta_phase {
    uint64_t repeats;
    uint64_t *compute_ns; /* each rank's CPU time outside MPI; or NULL */
    /* The thousandths of its traffic that came before the run's main loop, and
     * after it. Both are 0 if that is not known. */
    uint32_t start_up;
    uint32_t ending;
};

/* From 0 to 1. */
double ta_phase_part_in_loop(const struct ta_phase *phase);

/* "start-up", "ending" or "start-up and ending" for a phase that lies mostly
 * outside the main loop, and else NULL. */
const char *ta_phase_outside_loop(const struct ta_phase *phase);

/* All zeros for a profile that has only totals. All arrays are owned. */
struct ta_phases {
    struct ta_phase *phase; /* in order of first appearance */
    uint32_t count;
    struct ta_exchange *exchange; /* by phase, then by turn */
    uint32_t exchange_count;
    struct ta_communicator *communicator;
    uint32_t communicator_count;
    struct ta_calls *calls; /* by phase */
    uint32_t calls_count;
    /* The exact messages depend on which ranks share a node, as where ranks
     * exchange data through a shared window. */
    bool follows_nodes;
};

/* What a rank takes from its node. Stored files hold these numbers. */
enum ta_resource {
    TA_RESOURCE_MEMORY,  /* peak resident bytes */
    TA_RESOURCE_COMPUTE, /* nanoseconds of CPU time outside MPI */
    TA_RESOURCE_FILES,   /* bytes read and written */
    TA_RESOURCES,
};

/* Each array is owned and has a value for each rank, or is NULL if unknown. */
struct ta_rank_loads {
    uint64_t *use[TA_RESOURCES];
    /* Ranks of one role make the same kinds of call on groups of the same
     * sizes. Roles are below TA_MAX_ROLES, and 0 is the commonest. */
    uint8_t *role;
};

void ta_phases_clear(struct ta_phases *phases);
void ta_rank_loads_clear(struct ta_rank_loads *loads);

/* Is any exchange of that kind? */
bool ta_phases_have_kind(const struct ta_phases *phases, unsigned kind);

/* Is anything known? */
bool ta_rank_loads_known(const struct ta_rank_loads *loads);

/* One of the calls. */
struct ta_collective ta_calls_one(const struct ta_phases *phases,
                                  const struct ta_calls *calls);

#endif
