/* variant.h - the messages of one variant of a stage, round by round. */
#ifndef TA_COST_VARIANT_H
#define TA_COST_VARIANT_H

#include "lib/cost/stages.h"
#include "lib/graph/clique.h"

/* Ranks are the world's. Bytes and messages are those of the whole run, times
 * the profile's weight for their kind. */
struct ta_listener {
    ta_flow_fn *send;
    void (*clique)(void *context, const struct ta_clique *clique);
    /* All since the last call is under way together. depth is as in
     * struct ta_round. May be NULL. */
    void (*end_round)(void *context, double depth);
    void *context;
};

/* Only a node-aware variant looks at node_of, whose nodes are below `nodes`. A
 * serial one leaves the relayed messages out. */
int ta_variant_walk(const struct ta_stages *stages,
                    const struct ta_stage *stage,
                    const struct ta_variant *variant, const uint32_t *node_of,
                    uint32_t nodes, const struct ta_listener *listener,
                    struct ta_error *err);

/* Give `send` each pair of one exchange. */
void ta_exchange_walk(const struct ta_stages *stages,
                      const struct ta_exchange *exchange, ta_flow_fn *send,
                      void *context);

#endif
