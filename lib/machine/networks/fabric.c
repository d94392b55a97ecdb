#include "lib/machine/networks/fabric.h"

#include <stdlib.h>

#include "lib/base/alloc.h"

struct ta_fabric *ta_fabric_create(struct ta_error *err)
{
    struct ta_fabric *fabric = ta_alloc(1, sizeof(*fabric), err);

    if (!fabric)
        return NULL;
    fabric->nodes = ta_names_create(err);
    fabric->switches = ta_names_create(err);
    if (fabric->nodes && fabric->switches)
        return fabric;
    ta_fabric_destroy(fabric);
    return NULL;
}

void ta_fabric_destroy(struct ta_fabric *fabric)
{
    if (!fabric)
        return;
    ta_names_destroy(fabric->nodes);
    ta_names_destroy(fabric->switches);
    free(fabric->implied);
    free(fabric->ports.items);
    free(fabric->trunks.items);
    free(fabric);
}

int ta_fabric_add_switch(struct ta_fabric *fabric, struct ta_span name,
                         bool implied, uint32_t *number, struct ta_error *err)
{
    uint32_t known = ta_names_count(fabric->switches);

    if (!ta_hostlist_is_name(name))
        return TA_FAIL(err, TA_EINPUT, "'%.*s' is not the name of one switch",
                       TA_SPAN_ARGS(name));
    if (known == TA_MAX_SWITCHES)
        return TA_FAIL(err, TA_ELIMIT, "more than the limit of %d switches",
                       TA_MAX_SWITCHES);
    if (ta_grow(&fabric->implied, &fabric->implied_capacity, (size_t)known + 1,
                sizeof(*fabric->implied), err) ||
        ta_names_add(fabric->switches, name.at, name.size, number, err))
        return -1;
    if (*number < known)
        return TA_FAIL(err, TA_EINPUT, "%.*s is defined twice",
                       TA_SPAN_ARGS(name));
    fabric->implied[known] = implied;
    return 0;
}

int ta_fabric_find_switch(const struct ta_fabric *fabric,
                          const struct ta_hostlist *names, uint32_t index,
                          uint32_t *number, struct ta_error *err)
{
    char name[TA_HOST_BYTES];
    size_t size = ta_hostlist_name(names, index, name);

    *number = ta_names_find(fabric->switches, name, size);
    if (*number == TA_NO_NAME)
        return TA_FAIL(err, TA_EINPUT, "the switch %s is not defined", name);
    return 0;
}

static int add_cable(struct ta_cables *cables, struct ta_cable cable,
                     struct ta_error *err)
{
    if (cables->count == TA_MAX_CABLES)
        return TA_FAIL(err, TA_ELIMIT, "more than the limit of %d cables",
                       TA_MAX_CABLES);
    if (ta_grow(&cables->items, &cables->capacity, cables->count + 1,
                sizeof(cable), err))
        return -1;
    cables->items[cables->count++] = cable;
    return 0;
}

int ta_fabric_add_trunk(struct ta_fabric *fabric, struct ta_cable trunk,
                        struct ta_error *err)
{
    if (trunk.from == trunk.to)
        return TA_FAIL(err, TA_EINPUT, "the switch %s is linked to itself",
                       ta_names_get(fabric->switches, trunk.to));
    return add_cable(&fabric->trunks, trunk, err);
}

int ta_fabric_add_port(struct ta_fabric *fabric, struct ta_span node,
                       struct ta_cable port, struct ta_error *err)
{
    if (ta_names_add(fabric->nodes, node.at, node.size, &port.from, err))
        return -1;
    if (port.from >= TA_MAX_NODES)
        return TA_FAIL(err, TA_ELIMIT, "more than the limit of %d nodes",
                       TA_MAX_NODES);
    return add_cable(&fabric->ports, port, err);
}

int ta_fabric_add_ports(struct ta_fabric *fabric,
                        const struct ta_hostlist *nodes, struct ta_cable port,
                        struct ta_error *err)
{
    char name[TA_HOST_BYTES];

    for (uint32_t i = 0; i < ta_hostlist_count(nodes); i++) {
        size_t size = ta_hostlist_name(nodes, i, name);

        if (ta_fabric_add_port(fabric, (struct ta_span){name, size}, port, err))
            return -1;
    }
    return 0;
}

static uint64_t ends_of(const struct ta_cable *cable, bool either_way)
{
    if (either_way && cable->from > cable->to)
        return (uint64_t)cable->to << 32 | cable->from;
    return (uint64_t)cable->from << 32 | cable->to;
}

/* A total order, so that sums do not depend on the sorting method. */
static int compare(const struct ta_cable *a, const struct ta_cable *b,
                   bool either_way)
{
    if (ends_of(a, either_way) != ends_of(b, either_way))
        return ends_of(a, either_way) < ends_of(b, either_way) ? -1 : 1;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    return (a->bandwidth > b->bandwidth) - (a->bandwidth < b->bandwidth);
}

static int compare_ports(const void *a, const void *b)
{
    return compare(a, b, false);
}

static int compare_trunks(const void *a, const void *b)
{
    return compare(a, b, true);
}

static void merge(struct ta_cables *cables, bool either_way)
{
    struct ta_cable *items = cables->items;
    size_t kept = 1;

    while (kept < cables->count && ends_of(&items[kept - 1], either_way) <
                                       ends_of(&items[kept], either_way))
        kept++;
    if (kept >= cables->count)
        return;
    qsort(items, cables->count, sizeof(*items),
          either_way ? compare_trunks : compare_ports);
    kept = 1;
    for (size_t i = 1; i < cables->count; i++) {
        struct ta_cable *last = &items[kept - 1];

        if (ends_of(last, either_way) != ends_of(&items[i], either_way)) {
            items[kept++] = items[i];
            continue;
        }
        last->bandwidth += items[i].bandwidth;
        last->count += items[i].count;
        if (last->count > TA_MAX_PARALLEL)
            last->count = TA_MAX_PARALLEL;
    }
    cables->count = kept;
}

void ta_fabric_merge(struct ta_fabric *fabric)
{
    merge(&fabric->ports, false);
    merge(&fabric->trunks, true);
}

/* A switch in ta_fabric_climb(). Lists of trunks hold an index plus 1. */
struct rung {
    uint32_t waiting; /* trunks into it that are not yet passed */
    uint32_t first_up;
};

uint32_t *ta_fabric_climb(const struct ta_fabric *fabric, size_t *count,
                          struct ta_error *err)
{
    const struct ta_cables *trunks = &fabric->trunks;
    struct rung *rungs =
        ta_alloc(ta_names_count(fabric->switches), sizeof(*rungs), err);
    uint32_t *next_up = ta_alloc(trunks->count, sizeof(*next_up), err);
    uint32_t *order =
        rungs && next_up ? ta_alloc(trunks->count, sizeof(*order), err) : NULL;

    *count = 0;
    for (uint32_t t = 0; order && t < trunks->count; t++) {
        rungs[trunks->items[t].to].waiting++;
        next_up[t] = rungs[trunks->items[t].from].first_up;
        rungs[trunks->items[t].from].first_up = t + 1;
    }
    for (uint32_t t = 0; order && t < trunks->count; t++)
        if (rungs[trunks->items[t].from].waiting == 0)
            order[(*count)++] = t;
    for (size_t i = 0; i < *count; i++) {
        struct rung *upper = &rungs[trunks->items[order[i]].to];

        if (--upper->waiting == 0)
            for (uint32_t up = upper->first_up; up; up = next_up[up - 1])
                order[(*count)++] = up - 1;
    }
    free(rungs);
    free(next_up);
    return order;
}
