#include "lib/machine/networks/torus.h"

#include <stdlib.h>

#include "lib/base/alloc.h"

struct torus {
    struct ta_network network;
    struct ta_torus_shape shape;
    uint32_t stride[TA_MAX_AXES];
    struct ta_divisor by_stride[TA_MAX_AXES];
    /* An axis's circumference. An open axis gets one so long that no route
     * wraps. */
    uint32_t around[TA_MAX_AXES];
};

static const struct torus *torus_of(const struct ta_network *network)
{
    return (const struct torus *)network;
}

const struct ta_torus_shape *ta_torus_shape(const struct ta_network *network)
{
    return &torus_of(network)->shape;
}

/* Take the next coordinate off what is left of a router's number. */
static uint32_t take(const struct torus *torus, unsigned axis, uint32_t *rest)
{
    uint32_t coordinate = ta_divide(*rest, torus->by_stride[axis]);

    *rest -= coordinate * torus->stride[axis];
    return coordinate;
}

static uint32_t torus_hops(const struct ta_network *network, uint32_t a,
                           uint32_t b)
{
    const struct torus *torus = torus_of(network);
    uint32_t from = ta_attachment_router(&torus->shape.attachment, a);
    uint32_t to = ta_attachment_router(&torus->shape.attachment, b);
    uint32_t hops = 2;

    for (unsigned axis = 0; axis < network->axes; axis++) {
        uint32_t gap = (uint32_t)abs((int)take(torus, axis, &from) -
                                     (int)take(torus, axis, &to));
        uint32_t other_way = torus->around[axis] - gap;

        hops += gap < other_way ? gap : other_way;
    }
    return hops;
}

/* After the node links, each axis has two links for each router: the one that
 * leaves it the positive way, then the other. */
static inline size_t walk(const struct ta_network *network, uint32_t a,
                          uint32_t b, bool ties_back, struct ta_share *shares)
{
    const struct torus *torus = torus_of(network);
    uint32_t router = ta_attachment_router(&torus->shape.attachment, a);
    uint32_t from = router;
    uint32_t to = ta_attachment_router(&torus->shape.attachment, b);
    struct ta_share *share = shares;

    *share++ = ta_share_leaving(a);
    for (unsigned axis = 0; axis < network->axes; axis++) {
        uint32_t here = take(torus, axis, &from);
        uint32_t goal = take(torus, axis, &to);
        uint32_t around = torus->around[axis];
        uint32_t stride = torus->stride[axis];
        uint32_t last = network->extent[axis] - 1;
        uint32_t origin = router - here * stride;
        uint32_t base =
            2 * (network->nodes + axis * network->switches + origin);
        uint32_t forward = goal >= here ? goal - here : around - (here - goal);

        if (forward + ties_back <= around - forward)
            for (; here != goal; here = here == last ? 0 : here + 1)
                *share++ = (struct ta_share){base + 2 * here * stride, 1};
        else
            for (; here != goal; here = here ? here - 1 : last)
                *share++ = (struct ta_share){base + 2 * here * stride + 1, 1};
        router = origin + goal * stride;
    }
    *share++ = ta_share_reaching(b);
    return (size_t)(share - shares);
}

static size_t torus_route(const struct ta_network *network, uint32_t a,
                          uint32_t b, struct ta_share *shares, void *scratch)
{
    (void)scratch;
    return walk(network, a, b, false, shares);
}

static size_t torus_other_route(const struct ta_network *network, uint32_t a,
                                uint32_t b, struct ta_share *shares)
{
    const struct torus *torus = torus_of(network);
    uint32_t from = ta_attachment_router(&torus->shape.attachment, a);
    uint32_t to = ta_attachment_router(&torus->shape.attachment, b);

    for (unsigned axis = 0; axis < network->axes; axis++) {
        uint32_t gap = (uint32_t)abs((int)take(torus, axis, &from) -
                                     (int)take(torus, axis, &to));

        if (gap == torus->around[axis] - gap)
            return walk(network, a, b, true, shares);
    }
    return 0;
}

static double torus_node_bandwidth(const struct ta_network *network,
                                   uint32_t node)
{
    (void)node;
    return ta_torus_shape(network)->node_bandwidth * TA_GIGA;
}

static struct ta_link torus_link(const struct ta_network *network,
                                 uint32_t link)
{
    if (link / 2 < network->nodes)
        return (struct ta_link){torus_node_bandwidth(network, 0), 0, true};
    unsigned axis = (link / 2 - network->nodes) / network->switches;

    return (struct ta_link){ta_torus_shape(network)->bandwidth[axis] * TA_GIGA,
                            1 + axis, false};
}

static void torus_locate(const struct ta_network *network, uint32_t node,
                         uint32_t *coordinates)
{
    const struct torus *torus = torus_of(network);
    uint32_t rest = ta_attachment_router(&torus->shape.attachment, node);

    for (unsigned axis = 0; axis < network->axes; axis++)
        coordinates[axis] = take(torus, axis, &rest);
}

static void torus_destroy(struct ta_network *network)
{
    free(ta_torus_shape(network)->attachment.router_of);
    free(network);
}

struct ta_network *ta_torus_create(const struct ta_torus_shape *shape,
                                   struct ta_error *err)
{
    static const struct ta_network_ops ops = {.hops = torus_hops,
                                              .route = torus_route,
                                              .other_route = torus_other_route,
                                              .link = torus_link,
                                              .node_bandwidth =
                                                  torus_node_bandwidth,
                                              .locate = torus_locate,
                                              .destroy = torus_destroy};
    static const char *const class_names[1 + TA_MAX_AXES] = {
        "node", "x", "y", "z", "axis4", "axis5", "axis6", "axis7", "axis8"};
    struct torus *torus = ta_alloc(1, sizeof(*torus), err);

    if (!torus)
        return NULL;
    struct ta_network *network = &torus->network;

    *network = (struct ta_network){.ops = &ops,
                                   .kind = "mesh",
                                   .nodes = shape->attachment.nodes,
                                   .switches = 1,
                                   .diameter = 2,
                                   .classes = 1 + shape->axes,
                                   .class_names = class_names,
                                   .lattice = true,
                                   .axes = shape->axes};
    for (unsigned axis = shape->axes; axis-- > 0;) {
        uint32_t extent = shape->extent[axis];
        bool wraps = shape->wraps[axis];

        torus->stride[axis] = network->switches;
        torus->by_stride[axis] = ta_divisor_of(network->switches);
        torus->around[axis] = wraps ? extent : UINT32_MAX;
        network->extent[axis] = extent;
        network->wraps[axis] = wraps;
        network->switches *= extent;
        network->diameter += wraps ? extent / 2 : extent - 1;
        if (wraps)
            network->kind = "torus";
    }
    network->links = 2 * (network->nodes + shape->axes * network->switches);
    network->max_route = network->diameter;
    torus->shape = *shape;
    if (!ta_attachment_keep(&torus->shape.attachment, err))
        return network;
    free(torus);
    return NULL;
}
