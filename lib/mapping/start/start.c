#include "lib/mapping/start/start.h"

#include "lib/mapping/refine/balance.h"
#include "lib/mapping/start/scotch.h"
#include "lib/mapping/start/split.h"
#include "lib/mapping/start/wrap.h"
#include "lib/mapping/tune.h"

/* Pass on what a method returned, with the counts and pins of its placement
 * put right. */
static int balanced(const struct ta_start *start, int made, uint32_t *node_of,
                    struct ta_error *err)
{
    if (made > 0 &&
        ta_balance(start->graph, start->site, start->home, node_of, err))
        return -1;
    return made;
}

int ta_start_split(const struct ta_start *start, uint32_t *node_of,
                   struct ta_error *err)
{
    /* Slack gives cleaner cuts, for more than the repair costs; but not when
     * nodes are so small that every repair moves most of one. */
    bool roomy = start->graph->vertices >= 4 * (uint64_t)start->site->nodes;
    struct ta_split split = {
        .graph = start->graph,
        .halving = &start->site->halving,
        .slots = start->site->slots,
        .home = start->home,
        .slack = roomy && start->variant % 2 == 0 ? TUNE(SLACK, 0.01) : 0,
        .tries = start->tries,
        .seed = start->seed,
        .deadline_s = start->deadline_s};

    return balanced(start, ta_split(&split, node_of, err) ? -1 : 1, node_of,
                    err);
}

int ta_start_wrap(const struct ta_start *start, uint32_t *node_of,
                  struct ta_error *err)
{
    if (!start->grid)
        return 0;
    return balanced(start, ta_wrap(start->grid, start->site, node_of, err),
                    node_of, err);
}

int ta_start_scotch(const struct ta_start *start, uint32_t *node_of,
                    struct ta_error *err)
{
    return balanced(start,
                    ta_scotch_map(start->graph, start->site, start->seed,
                                  start->deadline_s, node_of, err),
                    node_of, err);
}
