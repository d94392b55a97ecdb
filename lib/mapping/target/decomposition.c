#include "lib/mapping/target/decomposition.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"

#define NODE_LINKS 2

struct cutter {
    struct ta_decomposition *deco;
    uint32_t *tally; /* nodes at each coordinate of one axis */
    uint32_t *spare; /* room for a domain's nodes */
};

struct cut {
    unsigned axis;
    uint32_t below;
    double merit;
};

static void open_ring(struct cutter *cutter, const struct ta_allocation *nodes,
                      unsigned axis)
{
    struct ta_decomposition *deco = cutter->deco;
    uint32_t length = deco->ring[axis];
    uint32_t start = 0;
    uint32_t widest = 0;

    memset(cutter->tally, 0, length * sizeof(*cutter->tally));
    for (uint32_t n = 0; n < nodes->nodes; n++)
        cutter->tally[deco->place[n][axis]] += !deco->place[n][0];
    for (uint32_t i = 0, gap = 0; i < 2 * length; i++) {
        if (!cutter->tally[i % length]) {
            gap++;
            continue;
        }
        if (gap > widest) {
            widest = gap;
            start = i % length;
        }
        gap = 0;
    }
    for (uint32_t n = 0; n < nodes->nodes; n++)
        deco->place[n][axis] = (deco->place[n][axis] + length - start) % length;
}

/* Otsu's rule on one axis, held to nearly even cuts where there are any. */
static void try_axis(struct cutter *cutter, const struct ta_domain *domain,
                     unsigned axis, struct cut *best)
{
    struct ta_decomposition *deco = cutter->deco;
    const uint32_t *nodes = deco->order + domain->first;
    uint32_t low = UINT32_MAX;
    uint32_t high = 0;
    double sum = 0;

    for (uint32_t i = 0; i < domain->count; i++) {
        uint32_t at = deco->place[nodes[i]][axis];

        low = at < low ? at : low;
        high = at > high ? at : high;
        sum += at;
    }
    memset(cutter->tally + low, 0, (high - low + 1) * sizeof(*cutter->tally));
    for (uint32_t i = 0; i < domain->count; i++)
        cutter->tally[deco->place[nodes[i]][axis]]++;

    double left = 0;
    double left_sum = 0;

    for (uint32_t at = low; at < high; at++) {
        left += cutter->tally[at];
        left_sum += (double)cutter->tally[at] * at;
        double right = domain->count - left;
        double gap = (sum - left_sum) / right - left_sum / left;
        double evenness = 4 * left * right / domain->count / domain->count;
        double merit = gap * gap * evenness * evenness * evenness;

        if (merit > best->merit)
            *best = (struct cut){axis, at + 1, merit};
    }
}

/* Returns the size of the first half, which it moves to the front. */
static uint32_t cut_lattice(struct cutter *cutter,
                            const struct ta_domain *domain)
{
    struct ta_decomposition *deco = cutter->deco;
    uint32_t *nodes = deco->order + domain->first;
    struct cut best = {0};
    uint32_t front = 0;
    uint32_t back = 0;

    for (unsigned axis = 0; axis < deco->axes; axis++) {
        try_axis(cutter, domain, axis, &best);
        if (axis == 0 && best.merit > 0)
            break;
    }
    if (best.merit == 0)
        return domain->count / 2;
    for (uint32_t i = 0; i < domain->count; i++) {
        if (deco->place[nodes[i]][best.axis] < best.below)
            nodes[front++] = nodes[i];
        else
            cutter->spare[back++] = nodes[i];
    }
    memcpy(nodes + front, cutter->spare, back * sizeof(*nodes));
    return front;
}

static uint32_t cut_groups(const struct ta_decomposition *deco,
                           const struct ta_domain *domain)
{
    uint32_t first = domain->first;
    uint32_t count = domain->count;
    unsigned shared =
        ta_decomposition_shared_axes(deco, first, first + count - 1);

    for (uint32_t off = 0; shared < deco->axes; off++) {
        uint32_t tries[] = {(count + 1) / 2 + off, (count + 1) / 2 - off - 1};

        for (size_t t = 0; t < TA_COUNT(tries); t++)
            if (tries[t] > 0 && tries[t] < count &&
                ta_decomposition_shared_axes(deco, first + tries[t] - 1,
                                             first + tries[t]) == shared)
                return tries[t];
    }
    return count / 2;
}

static void add_domain(struct ta_decomposition *deco, uint32_t first,
                       uint32_t count)
{
    struct ta_domain *domain = &deco->domain[deco->domains++];

    *domain = (struct ta_domain){.first = first, .count = count};
    for (unsigned axis = 0; deco->lattice && axis < deco->axes; axis++) {
        double sum = 0;

        for (uint32_t i = first; i < first + count; i++)
            sum += deco->place[deco->order[i]][axis];
        domain->centre[axis] = (float)(sum / count);
    }
}

static int by_place(const void *a, const void *b, void *context)
{
    const struct ta_decomposition *deco = context;
    uint32_t m = *(const uint32_t *)a;
    uint32_t n = *(const uint32_t *)b;

    for (unsigned axis = 0; axis < deco->axes; axis++)
        if (deco->place[m][axis] != deco->place[n][axis])
            return deco->place[m][axis] < deco->place[n][axis] ? -1 : 1;
    return (m > n) - (m < n);
}

/* Returns the largest coordinate that a lattice can have. */
static uint32_t locate_nodes(struct ta_decomposition *deco,
                             const struct ta_allocation *allocation)
{
    const struct ta_network *network = allocation->network;
    uint32_t largest = 1;

    deco->lattice = network && network->lattice;
    deco->axes = 1 + (network ? network->axes : 0);
    for (uint32_t n = 0; n < allocation->nodes; n++) {
        deco->order[n] = n;
        if (network && allocation->position[n] != TA_NO_NODE)
            network->ops->locate(network, allocation->position[n],
                                 deco->place[n] + 1);
        else
            deco->place[n][0] = 1;
    }
    for (unsigned axis = 1; deco->lattice && axis < deco->axes; axis++) {
        uint32_t extent = network->extent[axis - 1];

        deco->ring[axis] = network->wraps[axis - 1] ? extent : 0;
        largest = extent > largest ? extent : largest;
    }
    return largest;
}

int ta_decomposition_init(struct ta_decomposition *deco,
                          const struct ta_allocation *allocation,
                          struct ta_error *err)
{
    uint32_t nodes = allocation->nodes;
    struct cutter cutter = {.deco = deco};
    int status = -1;

    *deco = (struct ta_decomposition){
        .order = ta_alloc(nodes, sizeof(*deco->order), err),
        .domain = ta_alloc(2 * (size_t)nodes, sizeof(*deco->domain), err),
        .place = ta_alloc(nodes, sizeof(*deco->place), err)};
    if (!deco->order || !deco->domain || !deco->place)
        goto out;
    cutter.tally = ta_alloc((size_t)locate_nodes(deco, allocation) + 1,
                            sizeof(uint32_t), err);
    cutter.spare = ta_alloc(nodes, sizeof(uint32_t), err);
    if (!cutter.tally || !cutter.spare)
        goto out;
    for (unsigned axis = 1; axis < deco->axes; axis++)
        if (deco->ring[axis])
            open_ring(&cutter, allocation, axis);
    if (!deco->lattice)
        qsort_r(deco->order, nodes, sizeof(uint32_t), by_place, deco);
    add_domain(deco, 0, nodes);
    for (uint32_t d = 0; d < deco->domains; d++) {
        struct ta_domain *domain = &deco->domain[d];

        if (domain->count == 1)
            continue;
        uint32_t front = deco->lattice ? cut_lattice(&cutter, domain)
                                       : cut_groups(deco, domain);

        domain->half = deco->domains;
        add_domain(deco, domain->first, front);
        add_domain(deco, domain->first + front, domain->count - front);
    }
    status = 0;
out:
    free(cutter.tally);
    free(cutter.spare);
    if (status)
        ta_decomposition_clear(deco);
    return status;
}

void ta_decomposition_clear(struct ta_decomposition *deco)
{
    free(deco->order);
    free(deco->domain);
    free(deco->place);
    *deco = (struct ta_decomposition){0};
}

float ta_decomposition_distance(const struct ta_decomposition *deco, uint32_t a,
                                uint32_t b)
{
    float hops = NODE_LINKS;

    for (unsigned axis = 1; axis < deco->axes; axis++) {
        float gap =
            fabsf(deco->domain[a].centre[axis] - deco->domain[b].centre[axis]);
        float around = (float)deco->ring[axis] - gap;

        hops += deco->ring[axis] && around < gap ? around : gap;
    }
    return hops;
}

unsigned ta_decomposition_shared_axes(const struct ta_decomposition *deco,
                                      uint32_t i, uint32_t j)
{
    const uint32_t *a = deco->place[deco->order[i]];
    const uint32_t *b = deco->place[deco->order[j]];
    unsigned axis = 0;

    while (axis < deco->axes && a[axis] == b[axis])
        axis++;
    return axis;
}
