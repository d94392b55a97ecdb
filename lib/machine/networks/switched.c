/* Building a graph network, and its routes where it is a forest, as nearly all
 * of Slurm's topologies are: those need only each switch's parent. */
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/machine/networks/attachment.h"
#include "lib/machine/networks/switched_private.h"
#include "lib/machine/networks/tree.h"

const struct ta_fabric *ta_switched_fabric(const struct ta_network *network)
{
    return ta_switched_of(network)->fabric;
}

const struct ta_switched_facts *
ta_switched_facts(const struct ta_network *network)
{
    return &ta_switched_of(network)->facts;
}

/* In a forest, a node's number is that of its one port. */
static const struct ta_switch *leaf_of(const struct ta_switched *graph,
                                       uint32_t node)
{
    return &graph->switches[graph->fabric->ports.items[node].to];
}

static uint32_t forest_hops(const struct ta_network *network, uint32_t a,
                            uint32_t b)
{
    const struct ta_switched *graph = ta_switched_of(network);
    const struct ta_switch *up = leaf_of(graph, a);
    const struct ta_switch *down = leaf_of(graph, b);
    uint32_t hops = 2;

    if (up->island != down->island)
        return TA_NO_PATH;
    for (; up->depth > down->depth; hops++)
        up = &graph->switches[up->parent];
    for (; down->depth > up->depth; hops++)
        down = &graph->switches[down->parent];
    for (; up != down; hops += 2) {
        up = &graph->switches[up->parent];
        down = &graph->switches[down->parent];
    }
    return hops;
}

static size_t forest_route(const struct ta_network *network, uint32_t a,
                           uint32_t b, struct ta_share *shares, void *scratch)
{
    const struct ta_switched *graph = ta_switched_of(network);
    const struct ta_switch *up = leaf_of(graph, a);
    const struct ta_switch *down = leaf_of(graph, b);
    size_t count = 0;

    (void)scratch;
    if (up->island != down->island)
        return 0;
    shares[count++] = ta_share_leaving(a);
    while (up != down) {
        if (up->depth >= down->depth) {
            shares[count++] = (struct ta_share){up->uplink, 1};
            up = &graph->switches[up->parent];
        }
        if (down->depth > up->depth) {
            shares[count++] = (struct ta_share){down->uplink ^ 1, 1};
            down = &graph->switches[down->parent];
        }
    }
    shares[count++] = ta_share_reaching(b);
    return count;
}

static unsigned class_of(const struct ta_switched *graph,
                         const struct ta_cable *trunk)
{
    uint32_t a = graph->switches[trunk->from].level;
    uint32_t b = graph->switches[trunk->to].level;
    uint32_t lower = a < b ? a : b;

    return lower == TA_UNREACHED  ? 1
           : lower >= TA_MAX_AXES ? TA_MAX_AXES
                                  : 1 + lower;
}

static struct ta_link switched_link(const struct ta_network *network,
                                    uint32_t link)
{
    const struct ta_fabric *fabric = ta_switched_fabric(network);

    if (link / 2 < fabric->ports.count)
        return (struct ta_link){
            fabric->ports.items[link / 2].bandwidth * TA_GIGA, 0, true};
    const struct ta_cable *trunk =
        &fabric->trunks.items[link / 2 - fabric->ports.count];

    return (struct ta_link){trunk->bandwidth * TA_GIGA,
                            class_of(ta_switched_of(network), trunk), false};
}

static double switched_node_bandwidth(const struct ta_network *network,
                                      uint32_t node)
{
    const struct ta_switched *graph = ta_switched_of(network);
    double sum = 0;

    for (uint32_t p = graph->first_port[node]; p < graph->first_port[node + 1];
         p++)
        sum += graph->fabric->ports.items[p].bandwidth;
    return sum * TA_GIGA;
}

static void switched_locate(const struct ta_network *network, uint32_t node,
                            uint32_t *coordinates)
{
    const struct ta_switched *graph = ta_switched_of(network);
    uint32_t own = graph->fabric->ports.items[graph->first_port[node]].to;

    for (unsigned axis = 0; axis < network->axes; axis++)
        coordinates[axis] = graph->groups[network->axes - 1 - axis][own];
}

static void switched_destroy(struct ta_network *network)
{
    struct ta_switched *graph = (struct ta_switched *)network;

    ta_paths_release(graph->distances);
    for (unsigned axis = 0; axis < TA_MAX_AXES; axis++)
        free(graph->groups[axis]);
    free(graph->switches);
    free(graph->island_size);
    free(graph->first_port);
    free(graph->first_arc);
    free(graph->arcs);
    ta_fabric_destroy(graph->fabric);
    free(graph);
}

static int index_ports(struct ta_switched *graph, struct ta_error *err)
{
    const struct ta_cables *ports = &graph->fabric->ports;
    uint32_t *first =
        ta_alloc((size_t)graph->network.nodes + 1, sizeof(*first), err);

    graph->first_port = first;
    if (!first)
        return -1;
    for (uint32_t p = 0; p < ports->count; p++)
        first[ports->items[p].from + 1] = p + 1;
    for (uint32_t node = 0; node < graph->network.nodes; node++) {
        uint32_t rails = first[node + 1] - first[node];

        if (rails > TA_MAX_RAILS)
            return TA_FAIL(
                err, TA_ELIMIT, "%s is on more than the limit of %d switches",
                ta_names_get(graph->fabric->nodes, node), TA_MAX_RAILS);
        graph->facts.multi_rail_nodes += rails > 1;
    }
    return 0;
}

static int index_trunks(struct ta_switched *graph, struct ta_error *err)
{
    const struct ta_cables *trunks = &graph->fabric->trunks;
    uint32_t *first = ta_alloc((size_t)graph->count + 1, sizeof(*first), err);

    graph->first_arc = first;
    graph->arcs = ta_alloc(2 * trunks->count, sizeof(*graph->arcs), err);
    if (!first || !graph->arcs)
        return -1;
    for (size_t t = 0; t < trunks->count; t++) {
        first[trunks->items[t].from]++;
        first[trunks->items[t].to]++;
    }
    for (uint32_t s = 0; s < graph->count; s++)
        first[s + 1] += first[s];
    for (size_t t = trunks->count; t-- > 0;) {
        const struct ta_cable *trunk = &trunks->items[t];
        uint32_t link = (uint32_t)(2 * (graph->fabric->ports.count + t));

        graph->arcs[--first[trunk->from]] =
            (struct ta_arc){trunk->to, link, trunk->count, 0};
        graph->arcs[--first[trunk->to]] =
            (struct ta_arc){trunk->from, link + 1, trunk->count, 0};
    }
    return 0;
}

/* Make a breadth-first tree from root, mark it with a new number in `island`,
 * and list it in queue. Returns its size. */
static uint32_t explore(struct ta_switched *graph, uint32_t root,
                        uint32_t island, uint32_t *queue)
{
    uint32_t size = 1;

    queue[0] = root;
    graph->switches[root].island = island;
    graph->switches[root].depth = 0;
    for (uint32_t place = 0; place < size; place++) {
        uint32_t here = queue[place];

        graph->switches[here].place = place;
        for (uint32_t i = graph->first_arc[here];
             i < graph->first_arc[here + 1]; i++) {
            struct ta_switch *next = &graph->switches[graph->arcs[i].to];

            if (next->island == island)
                continue;
            next->island = island;
            next->parent = here;
            next->uplink = graph->arcs[i].link ^ 1;
            next->depth = graph->switches[here].depth + 1;
            queue[size++] = graph->arcs[i].to;
        }
    }
    return size;
}

/* Root the island of a switch at its highest, and return its size. */
static uint32_t root_island(struct ta_switched *graph, uint32_t member,
                            uint32_t island, uint32_t *queue)
{
    uint32_t size = explore(graph, member, TA_UNREACHED, queue);
    uint32_t root = member;
    bool has_nodes = false;

    for (uint32_t i = 0; i < size; i++)
        if (graph->switches[queue[i]].level > graph->switches[root].level)
            root = queue[i];
    explore(graph, root, island, queue);
    for (uint32_t i = 0; i < size; i++) {
        const struct ta_switch *at = &graph->switches[queue[i]];

        has_nodes = has_nodes || at->level == 0;
        if (at->level == 0 && 2 + 2 * at->depth > graph->network.diameter)
            graph->network.diameter = 2 + 2 * at->depth;
        if (at->level != TA_UNREACHED && at->level >= graph->facts.levels)
            graph->facts.levels = at->level + 1;
    }
    graph->facts.islands += has_nodes;
    return size;
}

/* Islands are numbered from 1. */
static int find_islands(struct ta_switched *graph, struct ta_error *err)
{
    uint32_t *queue = ta_alloc(graph->count, sizeof(*queue), err);
    uint32_t islands = 0;

    graph->island_size =
        ta_alloc((size_t)graph->count + 1, sizeof(*graph->island_size), err);
    if (!queue || !graph->island_size) {
        free(queue);
        return -1;
    }
    for (uint32_t s = 0; s < graph->count; s++)
        if (graph->switches[s].island == 0) {
            islands++;
            graph->island_size[islands] = root_island(graph, s, islands, queue);
        }
    free(queue);
    graph->facts.has_cycles =
        graph->fabric->trunks.count > graph->count - islands;
    /* A pair with no path counts as the diameter, and must be the farthest. */
    if (graph->facts.islands > 1)
        graph->network.diameter += 2;
    return 0;
}

#define COMMON_OPS                                                             \
    .link = switched_link, .node_bandwidth = switched_node_bandwidth,          \
    .locate = switched_locate, .destroy = switched_destroy

static int build(struct ta_switched *graph, struct ta_error *err)
{
    static const struct ta_network_ops paths_ops = {
        COMMON_OPS, .hops = ta_paths_hops, .route = ta_paths_route,
        .narrow = ta_switched_narrow};
    const struct ta_fabric *fabric = graph->fabric;
    struct ta_network *network = &graph->network;

    graph->switches = ta_alloc(graph->count, sizeof(*graph->switches), err);
    if (!graph->switches || index_ports(graph, err) ||
        index_trunks(graph, err) || ta_switched_find_levels(graph, err) ||
        find_islands(graph, err) || ta_switched_find_groups(graph, err))
        return -1;
    for (uint32_t s = 0; s < graph->count; s++)
        network->switches += !fabric->implied[s];
    for (size_t t = 0; t < fabric->trunks.count; t++)
        if (class_of(graph, &fabric->trunks.items[t]) >= network->classes)
            network->classes = class_of(graph, &fabric->trunks.items[t]) + 1;
    network->max_route = network->diameter;
    if (!graph->facts.has_cycles && !graph->facts.multi_rail_nodes)
        return 0;
    network->ops = &paths_ops;
    return ta_paths_prepare(graph, err);
}

struct ta_network *ta_switched_create(struct ta_fabric *fabric,
                                      struct ta_error *err)
{
    static const struct ta_network_ops forest_ops = {
        COMMON_OPS, .hops = forest_hops, .route = forest_route};
    struct ta_switched *graph = ta_alloc(1, sizeof(*graph), err);

    if (!graph) {
        ta_fabric_destroy(fabric);
        return NULL;
    }
    graph->fabric = fabric;
    graph->count = ta_names_count(fabric->switches);
    graph->network = (struct ta_network){
        .ops = &forest_ops,
        .kind = "graph",
        .nodes = ta_names_count(fabric->nodes),
        .links = (uint32_t)(2 * (fabric->ports.count + fabric->trunks.count)),
        .classes = 1,
        .class_names = ta_tree_class_names};
    if (!build(graph, err))
        return &graph->network;
    switched_destroy(&graph->network);
    return NULL;
}
