#include "lib/machine/networks/dragonfly.h"

#include <stdlib.h>

#include "lib/base/limits.h"

enum {
    CLASS_NODE,
    CLASS_ROW,
    CLASS_LOCAL,
    CLASS_GLOBAL,
    CLASS_POOL,
    CLASSES
};

/* With spread gateways, a pool is all of one router's links of one class, or
 * all of a group's for the traffic that only stops there. */
enum pool {
    POOL_LEAVING,
    POOL_REACHING,
    POOL_PASSING
};

/* Links are numbered: node, local (group, from, to), global (from, to), pools
 * (group, then routers leaving, routers reaching and one passing; the local
 * pool before that of the row). */
struct dragonfly {
    struct ta_network network;
    struct ta_dragonfly_shape shape;
    struct ta_divisor by_width;
    struct ta_divisor by_row;
    uint32_t first_local;
    uint32_t first_global;
    uint32_t first_pool;
    uint32_t crossing; /* the most links between two routers of a group */
    uint32_t *stops;   /* possible intermediate groups */
    uint32_t stop_count;
    double indirect; /* share of a flow routed indirectly */
    double per_stop;
};

struct place {
    uint32_t group;
    uint32_t router; /* within the group */
};

static const struct dragonfly *fly_of(const struct ta_network *network)
{
    return (const struct dragonfly *)network;
}

const struct ta_dragonfly_shape *
ta_dragonfly_shape(const struct ta_network *network)
{
    return &fly_of(network)->shape;
}

uint32_t ta_dragonfly_groups_in_use(const struct ta_network *network)
{
    return fly_of(network)->stop_count;
}

static struct place place_of(const struct dragonfly *fly, uint32_t node)
{
    uint32_t router = ta_attachment_router(&fly->shape.attachment, node);
    uint32_t group = ta_divide(router, fly->by_width);

    return (struct place){group, router - group * fly->shape.width};
}

/* The router of any group that holds its link to this one. */
static uint32_t gateway_to(const struct dragonfly *fly, uint32_t group)
{
    return group - ta_divide(group, fly->by_width) * fly->shape.width;
}

/* The router where a route turns from along its chassis to across them. */
static uint32_t corner(const struct dragonfly *fly, uint32_t from, uint32_t to)
{
    return to + (ta_divide(from, fly->by_row) - ta_divide(to, fly->by_row)) *
                    fly->shape.row;
}

static uint32_t local_hops(const struct dragonfly *fly, uint32_t from,
                           uint32_t to)
{
    if (!fly->shape.chassis)
        return from != to;
    uint32_t turn = corner(fly, from, to);

    return (from != turn) + (turn != to);
}

static uint32_t hops_between(const struct dragonfly *fly, struct place from,
                             struct place to)
{
    if (from.group == to.group)
        return 2 + local_hops(fly, from.router, to.router);
    if (fly->shape.spread)
        return 3 + 2 * fly->crossing;
    return 3 + local_hops(fly, from.router, gateway_to(fly, to.group)) +
           local_hops(fly, gateway_to(fly, from.group), to.router);
}

static uint32_t dragonfly_hops(const struct ta_network *network, uint32_t a,
                               uint32_t b)
{
    const struct dragonfly *fly = fly_of(network);

    return hops_between(fly, place_of(fly, a), place_of(fly, b));
}

/* How many groups have their links end on this router. */
static uint32_t groups_through(const struct dragonfly *fly, uint32_t router)
{
    return ta_divide(fly->shape.groups + fly->shape.width - 1 - router,
                     fly->by_width);
}

/* The local hops from a router to the gateways of all groups. */
static uint32_t hops_to_gateways(const struct dragonfly *fly, uint32_t router)
{
    const struct ta_dragonfly_shape *shape = &fly->shape;

    if (!shape->chassis)
        return shape->groups - groups_through(fly, router);
    uint32_t row_start = ta_divide(router, fly->by_row) * shape->row;
    uint32_t rounds = ta_divide(shape->groups, fly->by_width);
    uint32_t left = shape->groups - rounds * shape->width;
    uint32_t left_in_row = left > row_start ? left - row_start : 0;
    uint32_t in_row = rounds * shape->row +
                      (left_in_row < shape->row ? left_in_row : shape->row);
    uint32_t in_column = ta_divide(
        shape->groups + shape->row - 1 - (router - row_start), fly->by_row);

    return 2 * shape->groups - in_row - in_column;
}

static double dragonfly_distance(const struct ta_network *network, uint32_t a,
                                 uint32_t b)
{
    const struct dragonfly *fly = fly_of(network);
    struct place from = place_of(fly, a);
    struct place to = place_of(fly, b);
    uint32_t direct = hops_between(fly, from, to);

    if (from.group == to.group)
        return direct;
    if (fly->shape.spread)
        return direct + fly->indirect * (1 + fly->crossing);
    uint32_t back = gateway_to(fly, from.group);
    uint32_t forth = gateway_to(fly, to.group);
    uint32_t at_ends =
        hops_to_gateways(fly, from.router) + hops_to_gateways(fly, to.router) -
        local_hops(fly, from.router, back) -
        local_hops(fly, from.router, forth) - local_hops(fly, to.router, back) -
        local_hops(fly, to.router, forth);

    return (1 - fly->indirect) * direct +
           fly->indirect * (4 + local_hops(fly, back, forth)) +
           fly->per_stop * at_ends;
}

/* Each add_ function appends to a route, and returns its new end. */
static struct ta_share *add_local(const struct dragonfly *fly,
                                  struct ta_share *share, uint32_t group,
                                  uint32_t from, uint32_t to, double part)
{
    uint32_t width = fly->shape.width;
    uint32_t first = fly->first_local + group * width * width;
    uint32_t turn = fly->shape.chassis ? corner(fly, from, to) : to;

    if (from != turn)
        *share++ = (struct ta_share){first + from * width + turn, part};
    if (turn != to)
        *share++ = (struct ta_share){first + turn * width + to, part};
    return share;
}

static struct ta_share *add_global(const struct dragonfly *fly,
                                   struct ta_share *share, uint32_t from,
                                   uint32_t to, double part)
{
    *share = (struct ta_share){
        fly->first_global + from * fly->shape.groups + to, part};
    return share + 1;
}

static struct ta_share *add_pools(const struct dragonfly *fly,
                                  struct ta_share *share, struct place place,
                                  enum pool pool, double part)
{
    uint32_t width = fly->shape.width;
    uint32_t index =
        place.group * (2 * width + 1) + pool * width + place.router;

    for (uint32_t i = 0; i < fly->crossing; i++)
        *share++ = (struct ta_share){
            fly->first_pool + index * fly->crossing + i, part};
    return share;
}

static struct ta_share *add_stops(const struct dragonfly *fly,
                                  struct ta_share *share, uint32_t from,
                                  uint32_t to)
{
    uint32_t back = gateway_to(fly, from);
    uint32_t forth = gateway_to(fly, to);
    double part = fly->per_stop;

    for (uint32_t i = 0; i < fly->stop_count; i++) {
        uint32_t stop = fly->stops[i];

        if (stop == from || stop == to)
            continue;
        share = add_global(fly, share, from, stop, part);
        share = fly->shape.spread
                    ? add_pools(fly, share, (struct place){stop, 0},
                                POOL_PASSING, part)
                    : add_local(fly, share, stop, back, forth, part);
        share = add_global(fly, share, stop, to, part);
    }
    return share;
}

/* The ways to and from the stops' gateways, each once with all its traffic. */
static struct ta_share *add_ends(const struct dragonfly *fly,
                                 struct ta_share *share, struct place from,
                                 struct place to)
{
    uint32_t back = gateway_to(fly, from.group);
    uint32_t forth = gateway_to(fly, to.group);

    for (uint32_t gate = 0; gate < fly->shape.width && gate < fly->shape.groups;
         gate++) {
        uint32_t stops =
            groups_through(fly, gate) - (gate == back) - (gate == forth);
        double part = stops * fly->per_stop;

        if (stops == 0)
            continue;
        share = add_local(fly, share, from.group, from.router, gate, part);
        share = add_local(fly, share, to.group, gate, to.router, part);
    }
    return share;
}

static struct ta_share *add_far(const struct dragonfly *fly,
                                struct ta_share *share, struct place from,
                                struct place to)
{
    double direct = 1 - fly->indirect;

    if (direct > 0)
        share = add_global(fly, share, from.group, to.group, direct);
    if (fly->indirect > 0)
        share = add_stops(fly, share, from.group, to.group);
    if (fly->shape.spread) {
        share = add_pools(fly, share, from, POOL_LEAVING, 1);
        return add_pools(fly, share, to, POOL_REACHING, 1);
    }
    if (direct > 0) {
        share = add_local(fly, share, from.group, from.router,
                          gateway_to(fly, to.group), direct);
        share = add_local(fly, share, to.group, gateway_to(fly, from.group),
                          to.router, direct);
    }
    return fly->indirect > 0 ? add_ends(fly, share, from, to) : share;
}

static size_t dragonfly_route(const struct ta_network *network, uint32_t a,
                              uint32_t b, struct ta_share *shares,
                              void *scratch)
{
    const struct dragonfly *fly = fly_of(network);
    struct place from = place_of(fly, a);
    struct place to = place_of(fly, b);
    struct ta_share *share = shares;

    (void)scratch;
    *share++ = ta_share_leaving(a);
    share = from.group == to.group
                ? add_local(fly, share, from.group, from.router, to.router, 1)
                : add_far(fly, share, from, to);
    *share++ = ta_share_reaching(b);
    return (size_t)(share - shares);
}

static double dragonfly_node_bandwidth(const struct ta_network *network,
                                       uint32_t node)
{
    (void)node;
    return ta_dragonfly_shape(network)->node_bandwidth * TA_GIGA;
}

static struct ta_link pool_link(const struct dragonfly *fly, uint32_t index)
{
    const struct ta_dragonfly_shape *shape = &fly->shape;
    uint32_t rows = shape->width / shape->row;
    double along = (shape->row - 1) * shape->row_bandwidth;
    double across = (shape->chassis ? rows - 1 : shape->width - shape->row) *
                    shape->local_bandwidth;
    bool is_row = index % fly->crossing == 1;
    double bandwidth = fly->crossing == 1 ? along + across
                       : is_row           ? along
                                          : across;

    if (index / fly->crossing % (2 * shape->width + 1) == 2 * shape->width)
        bandwidth *= shape->width;
    return (struct ta_link){bandwidth * TA_GIGA, CLASS_POOL, false};
}

static struct ta_link dragonfly_link(const struct ta_network *network,
                                     uint32_t link)
{
    const struct dragonfly *fly = fly_of(network);
    const struct ta_dragonfly_shape *shape = &fly->shape;

    if (link < fly->first_local)
        return (struct ta_link){shape->node_bandwidth * TA_GIGA, CLASS_NODE,
                                true};
    if (link >= fly->first_pool)
        return pool_link(fly, link - fly->first_pool);
    if (link >= fly->first_global)
        return (struct ta_link){shape->global_bandwidth * TA_GIGA, CLASS_GLOBAL,
                                false};
    uint32_t to = (link - fly->first_local) % shape->width;
    uint32_t from = (link - fly->first_local) / shape->width % shape->width;

    if (shape->row > 1 && from / shape->row == to / shape->row)
        return (struct ta_link){shape->row_bandwidth * TA_GIGA, CLASS_ROW,
                                false};
    return (struct ta_link){shape->local_bandwidth * TA_GIGA, CLASS_LOCAL,
                            false};
}

static void dragonfly_locate(const struct ta_network *network, uint32_t node,
                             uint32_t *coordinates)
{
    const struct dragonfly *fly = fly_of(network);
    struct place place = place_of(fly, node);

    coordinates[0] = place.group;
    coordinates[1] = place.router / fly->shape.row;
    if (fly->shape.row > 1)
        coordinates[2] = place.router % fly->shape.row;
}

static void dragonfly_destroy(struct ta_network *network)
{
    free(fly_of(network)->shape.attachment.router_of);
    free(fly_of(network)->stops);
    free(network);
}

static int number_links(struct dragonfly *fly, struct ta_error *err)
{
    uint64_t groups = fly->shape.groups;
    uint64_t width = fly->shape.width;
    uint64_t local = 2 * (uint64_t)fly->network.nodes;
    uint64_t global = local + groups * width * width;
    uint64_t pool = global + groups * groups;
    uint64_t end =
        pool +
        (fly->shape.spread ? groups * (2 * width + 1) * fly->crossing : 0);

    if (end > TA_MAX_LINKS)
        return TA_FAIL(err, TA_ELIMIT,
                       "the dragonfly has more than the limit of %d links",
                       TA_MAX_LINKS);
    fly->first_local = (uint32_t)local;
    fly->first_global = (uint32_t)global;
    fly->first_pool = (uint32_t)pool;
    fly->network.links = (uint32_t)end;
    return 0;
}

/* Where nodes are listed router by router, the numbers may have gaps: only
 * routers with nodes are counted and, with spread gateways, only groups with
 * nodes are stops. */
static int find_stops(struct dragonfly *fly, struct ta_error *err)
{
    const struct ta_dragonfly_shape *shape = &fly->shape;
    const uint32_t *router_of = shape->attachment.router_of;
    bool *used = ta_alloc(router_of ? fly->network.switches : 0, 1, err);

    fly->stops = ta_alloc(shape->groups, sizeof(*fly->stops), err);
    if (!used || !fly->stops) {
        free(used);
        return -1;
    }
    if (router_of)
        fly->network.switches = 0;
    for (uint32_t n = 0; router_of && n < shape->attachment.nodes; n++) {
        fly->network.switches += !used[router_of[n]];
        used[router_of[n]] = true;
        fly->stops[router_of[n] / shape->width] = 1;
    }
    for (uint32_t group = 0; group < shape->groups; group++)
        if (!router_of || !shape->spread || fly->stops[group])
            fly->stops[fly->stop_count++] = group;
    free(used);
    return 0;
}

#define COMMON_OPS                                                             \
    .hops = dragonfly_hops, .route = dragonfly_route, .link = dragonfly_link,  \
    .node_bandwidth = dragonfly_node_bandwidth, .locate = dragonfly_locate,    \
    .destroy = dragonfly_destroy

static void choose_routing(struct dragonfly *fly)
{
    static const struct ta_network_ops indirect_ops = {
        COMMON_OPS, .distance = dragonfly_distance};
    const struct ta_dragonfly_shape *shape = &fly->shape;

    if (shape->routing == TA_ROUTING_DIRECT || fly->stop_count < 3)
        return;
    fly->indirect =
        shape->routing == TA_ROUTING_INDIRECT ? 1 : shape->indirect_share;
    fly->per_stop = fly->indirect / (fly->stop_count - 2);
    fly->network.ops = &indirect_ops;
    fly->network.diameter += 1 + fly->crossing;
    fly->network.max_route += (size_t)fly->stop_count * (2 + fly->crossing) +
                              (size_t)2 * shape->width * fly->crossing;
}

struct ta_network *ta_dragonfly_create(const struct ta_dragonfly_shape *shape,
                                       struct ta_error *err)
{
    static const struct ta_network_ops ops = {COMMON_OPS};
    static const char *const class_names[][CLASSES] = {
        {"node", "drawer", "local", "global", "pooled"},
        {"node", "chassis", "local", "global", "pooled"}};
    struct dragonfly *fly = ta_alloc(1, sizeof(*fly), err);

    if (!fly)
        return NULL;
    fly->shape = *shape;
    fly->by_width = ta_divisor_of(shape->width);
    fly->by_row = ta_divisor_of(shape->row);
    fly->crossing = shape->chassis
                        ? (shape->row > 1) + (shape->width > shape->row)
                        : shape->width > 1;
    fly->network =
        (struct ta_network){.ops = &ops,
                            .kind = "dragonfly",
                            .nodes = shape->attachment.nodes,
                            .switches = shape->groups * shape->width,
                            .diameter = 3 + 2 * fly->crossing,
                            .max_route = 3 + 2 * fly->crossing,
                            .classes = shape->spread ? CLASSES : CLASS_POOL,
                            .class_names = class_names[shape->chassis],
                            .axes = shape->row > 1 ? 3 : 2};
    if (ta_attachment_keep(&fly->shape.attachment, err) ||
        number_links(fly, err) || find_stops(fly, err)) {
        dragonfly_destroy(&fly->network);
        return NULL;
    }
    choose_routing(fly);
    return &fly->network;
}
