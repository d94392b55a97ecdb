/* Several tori or rings are the islands of one graph, whose coordinates only
 * name groups. A job that lies in one of them gets that lattice's instead.
 *
 * A lattice is known by its cables, so it survives import, and an edit that
 * breaks it leaves a plain graph. Its switches are numbered as a torus's are.
 */
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/machine/networks/switched_private.h"

/* It borrows all of the graph's memory. */
struct view {
    struct ta_switched graph;
    struct ta_network_ops ops;
    uint32_t first; /* of the island's switches */
    uint32_t size;
};

static uint32_t switch_of(const struct ta_switched *graph, uint32_t node)
{
    return graph->fabric->ports.items[graph->first_port[node]].to;
}

static bool are_joined(const struct view *view, uint32_t a, uint32_t b)
{
    const uint32_t *first_arc = view->graph.first_arc + view->first;

    for (uint32_t i = first_arc[a]; i < first_arc[a + 1]; i++)
        if (view->graph.arcs[i].to == view->first + b)
            return true;
    return false;
}

/* Is each switch joined to the next on an axis? Count the arcs that takes. */
static bool axis_wraps(const struct view *view, uint32_t stride,
                       uint32_t extent, size_t *arcs)
{
    for (uint32_t s = 0; s < view->size; s++) {
        uint32_t at = s / stride % extent;

        if (!are_joined(view, s, s - at * stride + (at + 1) % extent * stride))
            return false;
    }
    *arcs += (size_t)view->size * (extent > 2 ? 2 : 1);
    return true;
}

static bool find_lattice(struct view *view)
{
    struct ta_network *network = &view->graph.network;
    const uint32_t *first_arc = view->graph.first_arc + view->first;
    uint32_t extents[TA_MAX_AXES]; /* the fastest first */
    unsigned axes = 0;
    size_t arcs = 0;

    for (uint32_t stride = 1; stride < view->size; stride *= extents[axes++]) {
        uint32_t extent = 1;

        while (extent * stride < view->size &&
               are_joined(view, (extent - 1) * stride, extent * stride))
            extent++;
        if (axes == TA_MAX_AXES || extent == 1 ||
            view->size % (extent * stride) ||
            !axis_wraps(view, stride, extent, &arcs))
            return false;
        extents[axes] = extent;
    }
    network->lattice = true;
    network->axes = axes;
    for (unsigned axis = 0; axis < axes; axis++) {
        network->extent[axis] = extents[axes - 1 - axis];
        network->wraps[axis] = true;
    }
    return axes > 0 && arcs == first_arc[view->size] - first_arc[0];
}

/* Find the run of switches around the nodes. False unless it is their whole
 * island. */
static bool find_island(struct view *view, const uint32_t *positions,
                        uint32_t count)
{
    const struct ta_switched *graph = &view->graph;
    uint32_t island = 0;

    for (uint32_t n = 0; n < count; n++) {
        if (positions[n] >= graph->network.nodes)
            continue;
        view->first = switch_of(graph, positions[n]);
        if (island && graph->switches[view->first].island != island)
            return false;
        island = graph->switches[view->first].island;
    }
    while (view->first > 0 && graph->switches[view->first - 1].island == island)
        view->first--;
    while (view->first + view->size < graph->count &&
           graph->switches[view->first + view->size].island == island)
        view->size++;
    return island && view->size == graph->island_size[island];
}

static void view_locate(const struct ta_network *network, uint32_t node,
                        uint32_t *coordinates)
{
    const struct view *view = (const struct view *)network;
    uint32_t rest = switch_of(&view->graph, node) - view->first;

    for (unsigned axis = network->axes; axis-- > 0;
         rest /= network->extent[axis])
        coordinates[axis] = rest % network->extent[axis];
}

static void view_destroy(struct ta_network *network)
{
    free(network);
}

int ta_switched_narrow(const struct ta_network *network,
                       const uint32_t *positions, uint32_t count,
                       struct ta_network **result, struct ta_error *err)
{
    struct view found = {.graph = *ta_switched_of(network),
                         .ops = *network->ops};

    if (found.graph.facts.islands < 2 || found.graph.facts.multi_rail_nodes ||
        !find_island(&found, positions, count) || !find_lattice(&found))
        return 0;
    struct view *view = ta_copy(&found, 1, sizeof(found), err);

    if (!view)
        return -1;
    view->ops.locate = view_locate;
    view->ops.narrow = NULL;
    view->ops.destroy = view_destroy;
    view->graph.network.ops = &view->ops;
    *result = &view->graph.network;
    return 0;
}
