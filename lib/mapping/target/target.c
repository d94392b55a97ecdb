#include "lib/mapping/target/target.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"

#define MAX_TABLE_ROWS 4096 /* 16 MiB */

static int ask_machine(const struct ta_target *target, uint32_t a, uint32_t b)
{
    double distance =
        target->hop * ta_allocation_distance(target->allocation,
                                             target->deco.order[a],
                                             target->deco.order[b]);

    return (int)(distance + 0.5);
}

int ta_target_measure(const struct ta_target *target, uint32_t a, uint32_t b)
{
    if (!target->leaf_table)
        return ask_machine(target, a, b);
    return a == b
               ? 0
               : target->leaf_table[(size_t)target->leaf[a] * target->leaves +
                                    target->leaf[b]];
}

/* A checksum of the links between switches on the route; 0 if there are none.
 */
static double fingerprint(const struct ta_target *target,
                          struct ta_route *route, uint32_t from, uint32_t to)
{
    const uint32_t *order = target->deco.order;
    double sum = 0;

    ta_route_find(route, target->allocation, order[from], order[to]);
    for (size_t i = 0; i < route->count; i++)
        if (!ta_allocation_link(target->allocation, route->shares[i].link)
                 .at_node)
            sum += (route->shares[i].link + 1.0) * route->shares[i].part;
    return sum;
}

/* Equal coordinates are not enough: a host may have a second rail, and a
 * measured machine has a link for each pair. */
static bool same_leaf(const struct ta_target *target, struct ta_route *route,
                      uint32_t a, uint32_t b)
{
    uint32_t witness = a > 0 ? 0 : target->nodes - 1;

    if (ta_decomposition_shared_axes(&target->deco, a, b) < target->deco.axes)
        return false;
    if (target->deco.lattice)
        return true;
    return fingerprint(target, route, a, b) == 0 &&
           fingerprint(target, route, witness, a) ==
               fingerprint(target, route, witness, b);
}

static double bandwidth_of(const struct ta_target *target, uint32_t node)
{
    return ta_allocation_node_bandwidth(target->allocation,
                                        target->deco.order[node]);
}

static int find_leaves(struct ta_target *target, struct ta_error *err)
{
    struct ta_route route;

    if (ta_route_init(&route, target->allocation, err))
        return -1;
    for (uint32_t n = 0; n < target->nodes; n++) {
        if (n == 0 || !same_leaf(target, &route,
                                 target->leaf_node[target->leaves - 1], n))
            target->leaf_node[target->leaves++] = n;
        target->leaf[n] = target->leaves - 1;
        bool is_twin = n > 0 && target->leaf[n] == target->leaf[n - 1] &&
                       bandwidth_of(target, n) == bandwidth_of(target, n - 1);

        target->twin[n] = is_twin ? target->twin[n - 1] : n;
    }
    ta_route_clear(&route);
    return 0;
}

/* A route by way of a stop is two direct ones at most. */
static uint32_t longest_distance(const struct ta_network *network)
{
    if (!network || network->diameter < 2)
        return 2;
    return network->diameter * (network->ops->distance ? 2 : 1);
}

static void fill_table(struct ta_target *target)
{
    size_t nodes = target->nodes;

    for (uint32_t a = 0; a < nodes; a++) {
        uint8_t *row = target->table + a * nodes;
        uint32_t lead = target->leaf_node[target->leaf[a]];

        if (a != lead) {
            memcpy(row, target->table + lead * nodes, nodes * sizeof(*row));
            row[lead] = row[a];
            row[a] = 0;
            continue;
        }
        for (uint32_t b = 0; b < nodes; b++) {
            if (b > 0 && b != a + 1 && target->leaf[b] == target->leaf[b - 1])
                row[b] = row[b - 1];
            else
                row[b] = (uint8_t)ask_machine(target, a, b);
        }
    }
}

/* From each leaf's first node to each one's last, which is another node if the
 * leaf has two. */
static void fill_leaf_table(struct ta_target *target)
{
    uint8_t *entry = target->leaf_table;

    for (uint32_t a = 0; a < target->leaves; a++) {
        for (uint32_t b = 1; b <= target->leaves; b++) {
            uint32_t end =
                b < target->leaves ? target->leaf_node[b] : target->nodes;

            *entry++ =
                (uint8_t)ask_machine(target, target->leaf_node[a], end - 1);
        }
    }
}

static int make_table(struct ta_target *target, struct ta_error *err)
{
    size_t rows =
        target->nodes <= MAX_TABLE_ROWS ? target->nodes : target->leaves;
    uint8_t *table = ta_alloc(rows * rows, sizeof(*table), err);

    if (!table)
        return -1;
    if (target->nodes <= MAX_TABLE_ROWS) {
        target->table = table;
        fill_table(target);
    } else {
        target->leaf_table = table;
        fill_leaf_table(target);
    }
    return 0;
}

struct ta_target *ta_target_create(const struct ta_allocation *allocation,
                                   const uint32_t *slots, size_t table_steps,
                                   struct ta_error *err)
{
    uint32_t nodes = allocation->nodes;
    struct ta_target *target = ta_alloc(1, sizeof(*target), err);

    if (!target)
        return NULL;
    target->allocation = allocation;
    target->nodes = nodes;
    target->number = ta_alloc(nodes, sizeof(uint32_t), err);
    target->slots = ta_alloc(nodes, sizeof(uint32_t), err);
    target->leaf = ta_alloc(nodes, sizeof(uint32_t), err);
    target->leaf_node = ta_alloc(nodes, sizeof(uint32_t), err);
    target->twin = ta_alloc(nodes, sizeof(uint32_t), err);
    if (!target->number || !target->slots || !target->leaf ||
        !target->leaf_node || !target->twin ||
        ta_decomposition_init(&target->deco, allocation, err) ||
        find_leaves(target, err))
        goto fail;
    for (uint32_t n = 0; n < nodes; n++) {
        target->number[target->deco.order[n]] = n;
        target->slots[n] = slots[target->deco.order[n]];
    }
    uint32_t longest = longest_distance(allocation->network);

    target->hop = longest < UINT8_MAX ? (int)(UINT8_MAX / longest) : 1;
    if (target->leaves <= MAX_TABLE_ROWS && longest <= UINT8_MAX &&
        (size_t)target->leaves * target->leaves <= table_steps &&
        make_table(target, err))
        goto fail;
    return target;
fail:
    ta_target_destroy(target);
    return NULL;
}

void ta_target_destroy(struct ta_target *target)
{
    if (!target)
        return;
    ta_decomposition_clear(&target->deco);
    free(target->number);
    free(target->slots);
    free(target->leaf);
    free(target->leaf_node);
    free(target->twin);
    free(target->table);
    free(target->leaf_table);
    free(target);
}
