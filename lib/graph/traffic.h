/* traffic.h - who sends how much to whom. Immutable; builder.h makes one. */
#ifndef TA_GRAPH_TRAFFIC_H
#define TA_GRAPH_TRAFFIC_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/graph/clique.h"

/* A sparse directed matrix by rows. Row r is entries first[r] up to
 * first[r + 1], with peers ascending, none repeated and none equal to r.
 * An entry has bytes, messages or both. Rows are ranks, or nodes after
 * ta_traffic_fold(). */
struct ta_traffic {
    uint32_t ranks;
    size_t *first; /* ranks + 1 */
    uint32_t *peer;
    uint64_t *bytes;
    uint64_t *messages;  /* NULL when they were not counted */
    uint64_t self_bytes; /* all that ranks sent to themselves */
    /* More traffic, on top of the rows. Only ta_profile_total() makes any, and
     * whoever reads the rows of its result must count these too. */
    struct ta_cliques cliques;
    /* Above 1 if each run of so many ranks belongs in one NVLink domain. */
    uint32_t together;
};

/* An entry whose messages were not counted has one. */
static inline uint64_t ta_traffic_messages(const struct ta_traffic *traffic,
                                           size_t entry)
{
    return traffic->messages && traffic->messages[entry]
               ? traffic->messages[entry]
               : 1;
}

/* The entries, if each clique's pairs were listed too. */
double ta_traffic_pairs(const struct ta_traffic *traffic);

/* The traffic between groups, where rank r is in group_of[r]. The result
 * always has message counts, and no cliques. Those with more than
 * TA_MAX_ENTRIES pairs may be sampled, as ta_cliques_fold() says. */
struct ta_traffic *ta_traffic_fold(const struct ta_traffic *traffic,
                                   const uint32_t *group_of, uint32_t groups,
                                   struct ta_error *err);

/* Accepts NULL. */
void ta_traffic_destroy(struct ta_traffic *traffic);

#endif
