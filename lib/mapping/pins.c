#include "lib/mapping/pins.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/cost/accept.h"
#include "lib/graph/groups.h"

/* Exchange each misplaced rank with a rank on its own node. */
static int exchange_ranks(const struct ta_problem *problem, uint32_t *node_of,
                          struct ta_error *err)
{
    uint32_t ranks = problem->traffic->ranks;
    uint32_t nodes = problem->allocation->nodes;
    const bool *pinned = problem->pinned;
    struct ta_groups slots = {0};

    uint32_t *slot_of = ta_alloc(ranks, sizeof(*slot_of), err);

    if (!slot_of || ta_groups_init(&slots, node_of, ranks, nodes, err)) {
        free(slot_of);
        return -1;
    }
    for (uint32_t s = 0; s < ranks; s++)
        slot_of[slots.member[s]] = s;
    for (uint32_t r = 0; r < ranks; r++) {
        uint32_t home = problem->initial[r];

        if (!pinned[r] || node_of[r] == home)
            continue;
        /* Slots before first[home] hold ranks that are pinned there. */
        uint32_t other = slots.member[slots.first[home]];

        while (pinned[other] && problem->initial[other] == home)
            other = slots.member[++slots.first[home]];
        slots.member[slot_of[r]] = other;
        slot_of[other] = slot_of[r];
        node_of[other] = node_of[r];
        slots.member[slots.first[home]] = r;
        node_of[r] = home;
    }
    free(slot_of);
    ta_groups_clear(&slots);
    return 0;
}

/* Exchange the contents of a misplaced rank's node with those of its own, if
 * they are as many. The first pinned rank of each node decides. */
static int exchange_nodes(const struct ta_run *run, uint32_t *node_of,
                          struct ta_error *err)
{
    const struct ta_problem *problem = run->problem;
    uint32_t ranks = problem->traffic->ranks;
    uint32_t nodes = problem->allocation->nodes;
    /* Of the ranks that began on each node, and of the node itself. */
    struct {
        uint32_t place;
        uint32_t holds;
        bool settled;
    } *node = ta_alloc(nodes, sizeof(*node), err);

    if (!node)
        return -1;
    for (uint32_t n = 0; n < nodes; n++)
        node[n].place = node[n].holds = n;
    for (uint32_t r = 0; r < ranks; r++) {
        uint32_t home = problem->initial[r];
        uint32_t now = node[node_of[r]].place;

        if (!problem->pinned[r] || node[now].settled || node[home].settled ||
            run->slots[now] != run->slots[home])
            continue;
        node[now].holds = node[home].holds;
        node[node[now].holds].place = now;
        node[home].holds = node_of[r];
        node[node_of[r]].place = home;
        node[home].settled = true;
    }
    for (uint32_t r = 0; r < ranks; r++)
        node_of[r] = node[node_of[r]].place;
    free(node);
    return 0;
}

static bool breaks_pins(const struct ta_problem *problem,
                        const uint32_t *node_of)
{
    for (uint32_t r = 0; problem->pinned && r < problem->traffic->ranks; r++)
        if (problem->pinned[r] && node_of[r] != problem->initial[r])
            return true;
    return false;
}

static int pin_and_score(const struct ta_problem *problem, uint32_t *node_of,
                         struct ta_score *score, struct ta_error *err)
{
    if (breaks_pins(problem, node_of) && exchange_ranks(problem, node_of, err))
        return -1;
    return ta_score_placement(problem->traffic, problem->allocation, node_of,
                              score, err);
}

int ta_pins_restore(struct ta_run *run, struct ta_error *err)
{
    const struct ta_problem *problem = run->problem;
    size_t bytes = problem->traffic->ranks * sizeof(*run->node_of);
    struct ta_score score;

    if (!breaks_pins(problem, run->node_of))
        return pin_and_score(problem, run->node_of, &run->after, err);
    uint32_t *whole = ta_copy(run->node_of, 1, bytes, err);
    bool failed = !whole || exchange_nodes(run, whole, err) ||
                  pin_and_score(problem, whole, &score, err) ||
                  pin_and_score(problem, run->node_of, &run->after, err);

    if (!failed && ta_objective_compare(run->options->objective, &run->before,
                                        &score, &run->after) < 0) {
        memcpy(run->node_of, whole, bytes);
        run->after = score;
    }
    free(whole);
    return failed ? -1 : 0;
}
