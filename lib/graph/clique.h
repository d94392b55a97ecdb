/* clique.h - groups of ranks in which each sends the same to every other, held
 * without a pair for each. */
#ifndef TA_GRAPH_CLIQUE_H
#define TA_GRAPH_CLIQUE_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"

struct ta_clique {
    const uint32_t *member;
    uint32_t size;
    double bytes;    /* of each ordered pair */
    double messages; /* 0 if they were not counted */
};

/* Cliques that own their members. All zeros is none. */
struct ta_cliques {
    struct ta_clique *at;
    size_t count;
    uint32_t *members;
    size_t member_count;
};

/* Make room for so many cliques, with so many members in all. */
int ta_cliques_init(struct ta_cliques *cliques, size_t count, size_t members,
                    struct ta_error *err);

/* Copy a clique into that room. */
void ta_cliques_add(struct ta_cliques *cliques, struct ta_clique clique);

void ta_cliques_clear(struct ta_cliques *cliques);

static inline double ta_clique_pairs(const struct ta_clique *clique)
{
    return (double)clique->size * (clique->size - 1);
}

/* A pair whose messages were not counted has one. */
static inline double ta_clique_messages(const struct ta_clique *clique)
{
    return clique->messages > 0 ? clique->messages : 1;
}

/* The cliques' traffic inside groups, where rank r is in group_of[r]: a clique
 * for each group that holds two or more members of one. */
int ta_cliques_inside(const struct ta_cliques *cliques,
                      const uint32_t *group_of, struct ta_cliques *inside,
                      struct ta_error *err);

typedef void ta_flow_fn(void *context, uint32_t from, uint32_t to, double bytes,
                        double messages);

/* Give `flow` the cliques' traffic between different groups, where rank r is in
 * group_of[r]. A pair of groups may come more than once. If that would take
 * more than about max_flows calls, each group's bytes go to an evenly spread
 * sample of the others. */
int ta_cliques_fold(const struct ta_clique *cliques, size_t count,
                    const uint32_t *group_of, size_t max_flows,
                    ta_flow_fn *flow, void *context, struct ta_error *err);

#endif
