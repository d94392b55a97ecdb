#include "lib/mapping/initial/bisect.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/heap.h"

#define NONE UINT32_MAX
#define COARSEST_VERTICES 24
#define MAX_LEVELS 40
#define MAX_PASSES 4
/* A pass ends after this many fruitless moves, times the root of the count of
 * vertices: enough to shift a boundary by a layer. */
#define PATIENCE 2

/* Working room, sized for the finest graph. */
struct cutter {
    const struct ta_bisection *wanted;
    struct ta_random *random;
    struct ta_heap heap[2]; /* the vertices that may leave each side */
    float *gain;
    uint32_t *moved;
    uint32_t seen; /* in moved: what the last pass moved, then what it queued */
    uint8_t *locked;
    uint8_t *best_side;
    int64_t surplus; /* on side 1 */
    int64_t slack;
    double cost;
};

struct ta_subgraph *ta_subgraph_create(uint32_t vertices, size_t arcs,
                                       struct ta_error *err)
{
    size_t words = 3 * (size_t)vertices + 1 + 2 * arcs;
    struct ta_subgraph *sub = malloc(sizeof(*sub) + 4 * words + vertices);

    if (!sub) {
        ta_error_set(err, TA_ENOMEM, "no memory for a graph of %zu arcs", arcs);
        return NULL;
    }
    sub->vertices = vertices;
    sub->first = (uint32_t *)(sub + 1);
    sub->size = sub->first + vertices + 1;
    sub->peer = sub->size + vertices;
    sub->weight = (float *)(sub->peer + arcs);
    sub->external_gain = sub->weight + arcs;
    sub->side = (uint8_t *)(sub->external_gain + vertices);
    sub->first[0] = 0;
    return sub;
}

/* Pair each vertex with its heaviest free neighbour. Returns the number of
 * pairs and loners, whose first members are listed in lead. */
static uint32_t match(const struct ta_subgraph *fine, uint32_t max_size,
                      struct ta_random *random, uint32_t *mate, uint32_t *lead)
{
    uint32_t count = 0;
    uint32_t lonely = NONE;

    for (uint32_t v = 0; v < fine->vertices; v++) {
        mate[v] = NONE;
        lead[v] = v;
    }
    /* Shuffling in windows keeps the visits near each other in memory. */
    for (uint32_t v = 0; v < fine->vertices; v += 256)
        ta_random_shuffle(random, lead + v,
                          fine->vertices - v < 256 ? fine->vertices - v : 256);
    for (uint32_t i = 0; i < fine->vertices; i++) {
        uint32_t v = lead[i];
        uint32_t best = v;
        float heaviest = 0;

        if (mate[v] != NONE)
            continue;
        for (uint32_t e = fine->first[v]; e < fine->first[v + 1]; e++) {
            uint32_t u = fine->peer[e];
            float rating = fine->weight[e] / (float)fine->size[u];
            bool fits =
                (mate[u] == NONE) & (fine->size[u] + fine->size[v] <= max_size);

            rating = fits ? rating : 0;
            best = rating > heaviest ? u : best;
            heaviest = rating > heaviest ? rating : heaviest;
        }
        if (fine->first[v] == fine->first[v + 1] &&
            2 * fine->size[v] <= max_size) {
            best = lonely == NONE ? v : lonely;
            lonely = lonely == NONE ? v : NONE;
        }
        mate[v] = best;
        mate[best] = v;
    }
    for (uint32_t v = 0; v < fine->vertices; v++)
        if (mate[v] >= v)
            lead[count++] = v;
    return count;
}

static void contract(const struct ta_subgraph *fine, const uint32_t *mate,
                     const uint32_t *lead, uint32_t *parent, uint32_t *place,
                     struct ta_subgraph *coarse)
{
    uint32_t arcs = 0;

    for (uint32_t c = 0; c < coarse->vertices; c++) {
        parent[lead[c]] = parent[mate[lead[c]]] = c;
        place[c] = 0;
    }
    for (uint32_t c = 0; c < coarse->vertices; c++) {
        uint32_t start = arcs;
        unsigned members = lead[c] == mate[lead[c]] ? 1 : 2;

        coarse->size[c] = 0;
        coarse->external_gain[c] = 0;
        for (unsigned i = 0; i < members; i++) {
            uint32_t v = i ? mate[lead[c]] : lead[c];

            coarse->size[c] += fine->size[v];
            coarse->external_gain[c] += fine->external_gain[v];
            for (uint32_t e = fine->first[v]; e < fine->first[v + 1]; e++) {
                uint32_t other = parent[fine->peer[e]];

                if (other == c)
                    continue;
                /* Without a branch: whether the arc is new is unpredictable. */
                bool fresh = place[other] <= start;

                coarse->peer[arcs] = other;
                coarse->weight[arcs] = 0;
                arcs += fresh;
                place[other] = fresh ? arcs : place[other];
                coarse->weight[place[other] - 1] += fine->weight[e];
            }
        }
        coarse->first[c + 1] = arcs;
    }
}

static int64_t imbalance(const struct cutter *cutter)
{
    int64_t beyond = llabs(cutter->surplus) - cutter->slack;

    return beyond > 0 ? beyond : 0;
}

/* Work out the cost and every gain from the sides, and list the boundary. */
static void compute_gains(struct cutter *cutter, const struct ta_subgraph *sub)
{
    static const float sign[] = {-1, 1};

    cutter->surplus = -(int64_t)cutter->wanted->size;
    cutter->cost = 0;
    cutter->seen = 0;
    for (uint32_t v = 0; v < sub->vertices; v++) {
        unsigned side = sub->side[v];
        float all = 0;
        float net = 0;

        for (uint32_t e = sub->first[v]; e < sub->first[v + 1]; e++) {
            all += sub->weight[e];
            net += sub->weight[e] * sign[sub->side[sub->peer[e]] ^ side];
        }
        cutter->gain[v] = net - sign[side] * sub->external_gain[v];
        cutter->cost += (all + net) / 4 - (float)side * sub->external_gain[v];
        cutter->surplus += side * sub->size[v];
        cutter->moved[cutter->seen] = v;
        cutter->seen += net != -all || cutter->gain[v] >= 0;
    }
}

static void flip(struct cutter *cutter, struct ta_subgraph *sub, uint32_t v,
                 bool queue)
{
    static const float change[] = {-2, 2};
    unsigned side = sub->side[v] ^= 1;

    cutter->surplus += side ? sub->size[v] : -(int64_t)sub->size[v];
    cutter->cost -= cutter->gain[v];
    cutter->gain[v] = -cutter->gain[v];
    for (uint32_t e = sub->first[v]; e < sub->first[v + 1]; e++) {
        uint32_t u = sub->peer[e];

        cutter->gain[u] += change[sub->side[u] ^ side] * sub->weight[e];
        if (queue && !cutter->locked[u])
            ta_heap_set(&cutter->heap[sub->side[u]], u, cutter->gain[u]);
    }
}

/* The best vertex to move, from the side that can spare one. */
static uint32_t choose(struct cutter *cutter, const struct ta_subgraph *sub,
                       uint32_t *cursor)
{
    struct ta_heap *heap = cutter->heap;
    unsigned from = cutter->surplus > 0;

    if (llabs(cutter->surplus) < cutter->slack + !cutter->surplus &&
        heap[!from].count &&
        (!heap[from].count ||
         heap[!from].entry[0].key > heap[from].entry[0].key))
        from = !from;
    if (heap[from].count)
        return ta_heap_pop(&heap[from]);
    /* The side is too large, and none of it touches the other. */
    for (; imbalance(cutter) && *cursor < sub->vertices; ++*cursor)
        if (sub->side[*cursor] == from && !cutter->locked[*cursor])
            return *cursor;
    return NONE;
}

/* One pass over the queued vertices. Returns whether it gained anything. */
static bool pass(struct cutter *cutter, struct ta_subgraph *sub,
                 uint32_t patience)
{
    int64_t best_misfit = imbalance(cutter);
    double best_cost = cutter->cost;
    uint32_t kept = 0;
    uint32_t moves = 0;
    uint32_t cursor = 0;

    memset(cutter->locked, 0, sub->vertices);
    for (uint32_t v; moves - kept <= patience &&
                     (v = choose(cutter, sub, &cursor)) != NONE;) {
        cutter->locked[v] = 1;
        cutter->moved[moves++] = v;
        flip(cutter, sub, v, true);
        if (imbalance(cutter) < best_misfit ||
            (imbalance(cutter) == best_misfit &&
             cutter->cost < best_cost - 1e-6 * fabs(best_cost))) {
            best_misfit = imbalance(cutter);
            best_cost = cutter->cost;
            kept = moves;
        }
    }
    cutter->seen = moves;
    for (struct ta_heap *heap = cutter->heap; heap < cutter->heap + 2; heap++) {
        for (uint32_t i = 0; i < heap->count; i++)
            if (!cutter->locked[heap->entry[i].item])
                cutter->moved[cutter->seen++] = heap->entry[i].item;
        ta_heap_empty(heap);
    }
    while (moves > kept)
        flip(cutter, sub, cutter->moved[--moves], false);
    return kept > 0;
}

static void refine(struct cutter *cutter, struct ta_subgraph *sub)
{
    uint32_t patience = (uint32_t)(PATIENCE * sqrt(sub->vertices));

    compute_gains(cutter, sub);
    for (int i = 0; i < MAX_PASSES; i++) {
        for (uint32_t at = 0; at < cutter->seen; at++) {
            uint32_t v = cutter->moved[at];

            ta_heap_set(&cutter->heap[sub->side[v]], v, cutter->gain[v]);
        }
        if (!pass(cutter, sub, patience))
            break;
    }
}

/* Grow a side from a random vertex, several times, and keep the best. */
static void cut_coarsest(struct cutter *cutter, struct ta_subgraph *sub)
{
    int64_t best_misfit = INT64_MAX;
    double best_cost = 0;

    for (unsigned i = 0; i < cutter->wanted->tries; i++) {
        memset(sub->side, (int)(i % 2), sub->vertices);
        sub->side[ta_random_below(cutter->random, sub->vertices)] ^= 1;
        refine(cutter, sub);
        if (imbalance(cutter) < best_misfit ||
            (imbalance(cutter) == best_misfit && cutter->cost < best_cost)) {
            best_misfit = imbalance(cutter);
            best_cost = cutter->cost;
            memcpy(cutter->best_side, sub->side, sub->vertices);
        }
    }
    memcpy(sub->side, cutter->best_side, sub->vertices);
}

static void set_slack(struct cutter *cutter, const struct ta_subgraph *sub)
{
    uint32_t largest = 0;

    for (uint32_t v = 0; v < sub->vertices; v++)
        largest = sub->size[v] > largest ? sub->size[v] : largest;
    cutter->slack = cutter->wanted->slack + largest / 2;
}

/* Returns the number of levels, or 0 if there is no memory. The finest is
 * level[0], and parent[i] leads from level i to level i + 1. */
static unsigned coarsen(struct cutter *cutter, struct ta_subgraph **level,
                        uint32_t **parent, struct ta_error *err)
{
    uint32_t max_size = 1 + 2 * cutter->wanted->whole / COARSEST_VERTICES;
    uint32_t *mate = cutter->moved;
    uint32_t *lead = (uint32_t *)cutter->heap[0].entry;
    uint32_t *place = (uint32_t *)cutter->heap[1].entry;
    unsigned top = 0;

    for (; top + 1 < MAX_LEVELS && level[top]->vertices > COARSEST_VERTICES;
         top++) {
        const struct ta_subgraph *fine = level[top];
        uint32_t count = match(fine, max_size, cutter->random, mate, lead);

        if (count > fine->vertices - fine->vertices / 8)
            break;
        parent[top] = ta_alloc(fine->vertices, sizeof(uint32_t), err);
        level[top + 1] =
            ta_subgraph_create(count, fine->first[fine->vertices] + 1, err);
        if (!parent[top] || !level[top + 1])
            return 0;
        contract(fine, mate, lead, parent[top], place, level[top + 1]);
    }
    return top + 1;
}

int ta_subgraph_cluster(const struct ta_subgraph *sub, uint32_t max_size,
                        struct ta_random *random, uint32_t *cluster_of,
                        uint32_t *clusters, struct ta_error *err)
{
    size_t n = sub->vertices;
    uint32_t *mate = ta_alloc(n, 4 * sizeof(uint32_t), err);
    const struct ta_subgraph *fine = sub;
    struct ta_subgraph *own = NULL;

    if (!mate)
        return -1;
    uint32_t *lead = mate + n;
    uint32_t *parent = mate + 2 * n;

    for (uint32_t v = 0; v < n; v++)
        cluster_of[v] = v;
    *clusters = sub->vertices;
    for (uint32_t size = 2; fine && size <= max_size; size *= 2) {
        *clusters = match(fine, max_size, random, mate, lead);
        struct ta_subgraph *coarse =
            ta_subgraph_create(*clusters, fine->first[fine->vertices] + 1, err);

        if (coarse)
            contract(fine, mate, lead, parent, mate + 3 * n, coarse);
        for (uint32_t v = 0; coarse && v < n; v++)
            cluster_of[v] = parent[cluster_of[v]];
        free(own);
        fine = own = coarse;
    }
    int status = fine ? 0 : -1;

    free(own);
    free(mate);
    return status;
}

int ta_bisect(struct ta_subgraph *sub, const struct ta_bisection *wanted,
              struct ta_random *random, struct ta_error *err)
{
    size_t n = sub->vertices;
    struct ta_subgraph *level[MAX_LEVELS] = {sub};
    uint32_t *parent[MAX_LEVELS] = {0};
    uint32_t *room = ta_alloc(n, 8 * sizeof(uint32_t), err);

    if (!room)
        return -1;
    /* A vertex is in one heap at most, so the two share their places. */
    struct cutter cutter = {.wanted = wanted,
                            .random = random,
                            .heap = {{(void *)room, room + 4 * n, 0},
                                     {(void *)(room + 2 * n), room + 4 * n, 0}},
                            .gain = (float *)(room + 5 * n),
                            .moved = room + 6 * n,
                            .locked = (uint8_t *)(room + 7 * n),
                            .best_side = (uint8_t *)(room + 7 * n) + n};
    unsigned levels = n ? coarsen(&cutter, level, parent, err) : 0;

    for (unsigned i = levels; i-- > 0;) {
        set_slack(&cutter, level[i]);
        if (i == levels - 1) {
            cut_coarsest(&cutter, level[i]);
            continue;
        }
        for (uint32_t v = 0; v < level[i]->vertices; v++)
            level[i]->side[v] = level[i + 1]->side[parent[i][v]];
        refine(&cutter, level[i]);
    }
    for (unsigned i = 1; i < MAX_LEVELS; i++) {
        free(level[i]);
        free(parent[i - 1]);
    }
    free(room);
    return levels || !n ? 0 : -1;
}
