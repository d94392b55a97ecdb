/* chains.h - the sets of ranks that relayed messages connect. A line solver or
 * a wavefront passes each message on only when the one before has come, so its
 * time is that of a path through the set, not that of one rank. */
#ifndef TA_COST_CHAINS_H
#define TA_COST_CHAINS_H

#include <stdint.h>

#include "lib/profile/phases.h"

#define TA_NO_CHAIN UINT32_MAX

struct ta_chain {
    uint32_t length; /* the pairs between its two farthest ranks */
    uint32_t pairs;  /* all of them, each counted once */
    uint32_t ranks;
};

/* There are none where no relayed message is passed on. */
struct ta_chains {
    uint32_t count;
    struct ta_chain *chain;
    uint32_t *chain_of; /* each rank's, or TA_NO_CHAIN */
};

int ta_chains_init(struct ta_chains *chains, const struct ta_exchange *exchange,
                   uint32_t count, struct ta_error *err);
void ta_chains_clear(struct ta_chains *chains);

#endif
