#include "lib/mapping/refine/pieces.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/graph/groups.h"
#include "lib/mapping/initial/bisect.h"

#define TRIES 2

/* index_of has each vertex's position in groups->member. */
static struct ta_subgraph *extract(const struct ta_graph *graph,
                                   const struct ta_groups *groups,
                                   const uint32_t *index_of, uint32_t piece,
                                   struct ta_error *err)
{
    uint32_t first = groups->first[piece];
    uint32_t count = groups->first[piece + 1] - first;
    const uint32_t *member = groups->member + first;
    size_t room = 1;
    uint32_t arcs = 0;

    for (uint32_t i = 0; i < count; i++)
        room += graph->first[member[i] + 1] - graph->first[member[i]];
    struct ta_subgraph *sub = ta_subgraph_create(count, room, err);

    for (uint32_t i = 0; sub && i < count; i++) {
        for (size_t e = graph->first[member[i]];
             e < graph->first[member[i] + 1]; e++) {
            uint32_t index = index_of[graph->peer[e]];

            if (index < first || index - first >= count)
                continue;
            sub->peer[arcs] = index - first;
            sub->weight[arcs++] = graph->weight[e];
        }
        sub->first[i + 1] = arcs;
        sub->size[i] = 1;
        sub->external_gain[i] = 0;
        sub->side[i] = 0;
    }
    return sub;
}

int ta_pieces_halve(const struct ta_graph *graph, uint32_t *piece_of,
                    uint32_t pieces, struct ta_error *err)
{
    uint32_t *index_of = ta_alloc(graph->vertices, sizeof(*index_of), err);
    struct ta_random random = {0};
    struct ta_groups groups = {0};
    int status = index_of ? ta_groups_init(&groups, piece_of, graph->vertices,
                                           pieces, err)
                          : -1;

    for (uint32_t i = 0; !status && i < graph->vertices; i++)
        index_of[groups.member[i]] = i;
    for (uint32_t p = 0; !status && p < pieces; p++) {
        struct ta_subgraph *sub = extract(graph, &groups, index_of, p, err);

        if (!sub)
            status = -1;
        else if (sub->vertices > 1)
            status = ta_bisect(sub,
                               &(struct ta_bisection){.size = sub->vertices / 2,
                                                      .tries = TRIES},
                               &random, err);
        for (uint32_t i = 0; !status && i < sub->vertices; i++)
            piece_of[groups.member[groups.first[p] + i]] = 2 * p + sub->side[i];
        free(sub);
    }
    ta_groups_clear(&groups);
    free(index_of);
    return status;
}
