#include "lib/mapping/partition.h"

#include "lib/mapping/initial/bipartition.h"
#include "lib/mapping/refine/anneal.h"
#include "lib/mapping/refine/balance.h"

#define SLACK 0.01
#define TRIES 4
#define POLISH_PER_ARC 600

int ta_partition(const struct ta_graph *graph, const uint32_t *sizes,
                 uint32_t parts, uint64_t seed, double deadline_s,
                 uint32_t *part_of, struct ta_error *err)
{
    /* With no machine all nodes are equally far apart, and keep their order. */
    struct ta_allocation *flat =
        ta_allocation_create(NULL, NULL, parts, NULL, err);
    struct ta_target *target =
        flat ? ta_target_create(flat, sizes, 1, err) : NULL;
    int status = -1;

    if (target) {
        struct ta_bipartition split = {.graph = graph,
                                       .deco = &target->deco,
                                       .slots = sizes,
                                       .slack = SLACK,
                                       .tries = TRIES,
                                       .seed = seed,
                                       .deadline_s = deadline_s};

        struct ta_anneal polish = {
            .graph = graph,
            .target = target,
            .goal = {0, INFINITY, INFINITY},
            .pass = {TA_MOVES_SHIFTS, .hot = 1.5, .cold = 0.3,
                     .work = POLISH_PER_ARC *
                             (double)graph->first[graph->vertices]},
            .seed = seed,
            .deadline_s = deadline_s};

        if (!ta_bipartition(&split, part_of, err) &&
            !ta_balance(graph, target, NULL, deadline_s, part_of, err))
            status = ta_anneal(&polish, part_of, err);
    }
    ta_target_destroy(target);
    ta_allocation_destroy(flat);
    return status;
}
