#include "lib/machine/networks/tree.h"

#include <stdlib.h>

#include "lib/machine/networks/attachment.h"

const char *const ta_tree_class_names[1 + TA_MAX_AXES] = {
    "node",   "level1", "level2", "level3", "level4",
    "level5", "level6", "level7", "level8"};

/* The network has an axis for each level below the root. */
struct tree {
    struct ta_network network;
    struct ta_tree_shape shape;
    struct ta_divisor by_span[TA_MAX_AXES]; /* the nodes under one switch */
    uint32_t first_link[TA_MAX_AXES];
};

static const struct tree *tree_of(const struct ta_network *network)
{
    return (const struct tree *)network;
}

const struct ta_tree_shape *ta_tree_shape(const struct ta_network *network)
{
    return &tree_of(network)->shape;
}

static uint32_t tree_hops(const struct ta_network *network, uint32_t a,
                          uint32_t b)
{
    const struct ta_divisor *by_span = tree_of(network)->by_span;
    uint32_t apart = 1;

    for (unsigned level = 0; level < network->axes; level++)
        apart += ta_divide(a, by_span[level]) != ta_divide(b, by_span[level]);
    return 2 * apart;
}

static size_t tree_route(const struct ta_network *network, uint32_t a,
                         uint32_t b, struct ta_share *shares, void *scratch)
{
    const struct tree *tree = tree_of(network);
    size_t count = 0;

    (void)scratch;
    shares[count++] = ta_share_leaving(a);
    for (unsigned level = 0; level < network->axes; level++) {
        uint32_t up = ta_divide(a, tree->by_span[level]);
        uint32_t down = ta_divide(b, tree->by_span[level]);
        uint32_t first = tree->first_link[level];

        if (up == down)
            break;
        shares[count++] = (struct ta_share){first + 2 * up, 1};
        shares[count++] = (struct ta_share){first + 2 * down + 1, 1};
    }
    shares[count++] = ta_share_reaching(b);
    return count;
}

static double tree_node_bandwidth(const struct ta_network *network,
                                  uint32_t node)
{
    (void)node;
    return ta_tree_shape(network)->node_bandwidth * TA_GIGA;
}

static struct ta_link tree_link(const struct ta_network *network, uint32_t link)
{
    const struct tree *tree = tree_of(network);

    for (unsigned level = network->axes; level-- > 0;)
        if (link >= tree->first_link[level])
            return (struct ta_link){tree->shape.bandwidth[level] * TA_GIGA,
                                    1 + level, false};
    return (struct ta_link){tree_node_bandwidth(network, 0), 0, true};
}

static void tree_locate(const struct ta_network *network, uint32_t node,
                        uint32_t *coordinates)
{
    const struct tree *tree = tree_of(network);

    for (unsigned level = 0; level < network->axes; level++)
        coordinates[network->axes - 1 - level] =
            ta_divide(node, tree->by_span[level]) %
            tree->shape.fanout[level + 1];
}

static void tree_destroy(struct ta_network *network)
{
    free(network);
}

struct ta_network *ta_tree_create(const struct ta_tree_shape *shape,
                                  struct ta_error *err)
{
    static const struct ta_network_ops ops = {.hops = tree_hops,
                                              .route = tree_route,
                                              .link = tree_link,
                                              .node_bandwidth =
                                                  tree_node_bandwidth,
                                              .locate = tree_locate,
                                              .destroy = tree_destroy};
    struct tree *tree = ta_alloc(1, sizeof(*tree), err);
    uint32_t span = 1;

    if (!tree)
        return NULL;
    tree->shape = *shape;
    tree->network = (struct ta_network){.ops = &ops,
                                        .kind = "tree",
                                        .nodes = shape->nodes,
                                        .switches = 1,
                                        .links = 2 * shape->nodes,
                                        .diameter = 2 * shape->levels,
                                        .max_route = 2 * shape->levels,
                                        .classes = shape->levels,
                                        .class_names = ta_tree_class_names,
                                        .axes = shape->levels - 1};
    for (unsigned level = 0; level + 1 < shape->levels; level++) {
        span *= shape->fanout[level];
        uint32_t switches = (shape->nodes + span - 1) / span;

        tree->by_span[level] = ta_divisor_of(span);
        tree->first_link[level] = tree->network.links;
        tree->network.links += 2 * switches;
        tree->network.switches += switches;
    }
    return &tree->network;
}
