#include "lib/mapping/pmi/exchange.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/mapping/pmi/leaving.h"
#include "lib/mapping/refine/usage.h"

/* Work is counted in arcs and ranks that are looked at. */
#define NORMAL_WORK 1e8
#define WORK_PER_ARC 1e4
#define MAX_TABLE_STEPS 4000000
/* The map is measured, and the price changed, after each epoch. */
#define EPOCHS 400
#define PRICE_STEP 1.06
/* Temperatures, in prices of a triple. */
#define HOT 0.5
#define COLD 0.05
/* What a node pays, in hops, for its traffic above the ceiling. */
#define EXCESS_HOPS 8
/* The ceiling is lowered to this part, for what the graph leaves out. */
#define SAFE_PART 0.99

/* Nodes are the target's. */
struct annealer {
    struct ta_run *run;
    const struct ta_graph *graph;
    struct ta_target *target;
    struct ta_usage usage;
    struct ta_random random;
    uint32_t *node_of;
    uint32_t *outer;  /* the same, in the allocation's nodes */
    uint32_t *number; /* of each node in the map */
    double *leaving;  /* each node's, as in leaving.h */
    double ceiling;
    double cost; /* counted from the start's */
    double price;
    double temperature;
    double work;
};

struct stretch {
    uint32_t first;
    uint32_t end;
};

/* The consecutive ranks around this one that share its node. */
static struct stretch run_at(struct annealer *annealer, uint32_t rank)
{
    const uint32_t *node_of = annealer->node_of;
    struct stretch run = {rank, rank + 1};

    while (run.first > 0 && node_of[run.first - 1] == node_of[rank])
        run.first--;
    while (run.end < annealer->graph->vertices &&
           node_of[run.end] == node_of[rank])
        run.end++;
    annealer->work += 0.25 * (run.end - run.first) + 2;
    return run;
}

/* The triples that begin after the first run of a window of whole runs. */
static int count_triples(struct annealer *annealer, struct stretch window)
{
    const uint32_t *node_of = annealer->node_of;
    struct stretch run = run_at(annealer, window.first);
    int count = 0;

    while (run.end < window.end) {
        struct stretch next = run_at(annealer, run.end);

        count += next.end - next.first != run.end - run.first ||
                 annealer->number[node_of[next.first]] !=
                     annealer->number[node_of[run.first]] + 1;
        run = next;
    }
    return count;
}

static void put(struct annealer *annealer, struct stretch stretch, uint32_t to)
{
    for (uint32_t r = stretch.first; r < stretch.end; r++) {
        ta_usage_move(&annealer->usage, r, annealer->node_of[r], to);
        annealer->node_of[r] = to;
    }
}

/* The same, for a stretch of one node. Returns the triples that this adds. */
static int move(struct annealer *annealer, struct stretch stretch, uint32_t to)
{
    struct stretch window = stretch;

    /* The runs on either side may grow, and so part from their neighbours. */
    for (int i = 0; i < 2; i++) {
        if (window.first > 0)
            window.first = run_at(annealer, window.first - 1).first;
        if (window.end < annealer->graph->vertices)
            window.end = run_at(annealer, window.end).end;
    }
    int before = count_triples(annealer, window);

    put(annealer, stretch, to);
    return count_triples(annealer, window) - before;
}

/* What an exchange adds to the cost, and to the traffic that leaves each of its
 * two nodes. */
struct change {
    double cost;
    double leaving[2];
};

/* Add the part of one side's stretch, whose place the other's takes. */
static void add_change(struct annealer *annealer, const struct stretch pair[2],
                       int side, struct change *change)
{
    const struct ta_graph *graph = annealer->graph;
    const bool *pinned = annealer->run->problem->pinned;
    struct stretch own = pair[side];
    uint32_t from = annealer->node_of[own.first];
    uint32_t to = annealer->node_of[pair[!side].first];
    uint32_t length = own.end - own.first;

    for (uint32_t r = own.first; pinned && r < own.end; r++)
        if (pinned[r])
            change->cost = INFINITY;
    for (size_t e = graph->first[own.first]; e < graph->first[own.end]; e++) {
        uint32_t peer = graph->peer[e];
        uint32_t there = annealer->node_of[peer];
        double weight = graph->weight[e];

        if (peer - pair[0].first < length || peer - pair[1].first < length)
            continue;
        change->cost +=
            weight * (ta_target_distance(annealer->target, to, there) -
                      ta_target_distance(annealer->target, from, there));
        change->leaving[side] += there == from ? weight : -weight;
        change->leaving[!side] += there == to ? -weight : weight;
    }
    annealer->work +=
        (double)(graph->first[own.end] - graph->first[own.first]) + length;
}

static double excess_cost(const struct annealer *annealer, double leaving)
{
    return leaving > annealer->ceiling ? EXCESS_HOPS * annealer->target->hop *
                                             (leaving - annealer->ceiling)
                                       : 0;
}

static bool is_overloaded(const struct ta_usage *usage, size_t node)
{
    for (size_t c = 0; c < usage->count; c++)
        if (usage->excess[node * usage->count + c] > TA_USAGE_ROUNDING)
            return true;
    return false;
}

static void try_exchange(struct annealer *annealer,
                         const struct stretch pair[2])
{
    uint32_t node[] = {annealer->node_of[pair[0].first],
                       annealer->node_of[pair[1].first]};
    struct change change = {0};
    double allowed =
        -annealer->temperature * log(1 - ta_random_unit(&annealer->random));

    add_change(annealer, pair, 0, &change);
    add_change(annealer, pair, 1, &change);
    for (int side = 0; side < 2; side++) {
        double leaving = annealer->leaving[node[side]];

        change.cost += excess_cost(annealer, leaving + change.leaving[side]) -
                       excess_cost(annealer, leaving);
    }
    /* An exchange seldom saves more than two triples. */
    if (change.cost > allowed + 2 * annealer->price)
        return;
    int triples = move(annealer, pair[0], node[1]);

    triples += move(annealer, pair[1], node[0]);
    bool taken = change.cost + triples * annealer->price <= allowed &&
                 !is_overloaded(&annealer->usage, node[0]) &&
                 !is_overloaded(&annealer->usage, node[1]);

    annealer->cost += taken ? change.cost : 0;
    for (int side = 0; side < 2; side++) {
        if (taken)
            annealer->leaving[node[side]] += change.leaving[side];
        else
            put(annealer, pair[side], node[side]);
    }
}

/* A partner of the rank, or the rank just outside one end of its run. */
static uint32_t draw_near(struct annealer *annealer, uint32_t rank)
{
    const struct ta_graph *graph = annealer->graph;
    uint32_t peers = (uint32_t)(graph->first[rank + 1] - graph->first[rank]);
    uint32_t way = ta_random_below(&annealer->random, 6);

    if (way > 1 && peers)
        return graph->peer[graph->first[rank] +
                           ta_random_below(&annealer->random, peers)];
    struct stretch run = run_at(annealer, rank);

    if (way % 2)
        return run.first > 0 ? run.first - 1 : rank;
    return run.end < graph->vertices ? run.end : rank;
}

/* An end of a run costs fewer triples than its middle. */
static struct stretch draw_part(struct annealer *annealer, struct stretch run,
                                uint32_t length)
{
    uint32_t spare = run.end - run.first - length;
    uint32_t way = ta_random_below(&annealer->random, 5);
    uint32_t first =
        run.first +
        (way ? way % 2 * spare : ta_random_below(&annealer->random, spare + 1));

    return (struct stretch){first, first + length};
}

static void step(struct annealer *annealer)
{
    struct ta_random *random = &annealer->random;
    uint32_t rank = ta_random_below(random, annealer->graph->vertices);
    uint32_t other = draw_near(annealer, rank);

    annealer->work += 8;
    while (ta_random_below(random, 2))
        other = draw_near(annealer, other);
    if (annealer->node_of[rank] == annealer->node_of[other])
        return;
    struct stretch a = run_at(annealer, rank);
    struct stretch b = run_at(annealer, other);
    uint32_t length =
        a.end - a.first < b.end - b.first ? a.end - a.first : b.end - b.first;

    while (ta_random_below(random, 5) > 1)
        length = 1 + ta_random_below(random, length);
    a = draw_part(annealer, a, length);
    b = draw_part(annealer, b, length);
    try_exchange(annealer, (struct stretch[]){a, b});
}

/* Bring `outer` and the nodes' numbers up to date. Returns as ta_run_fits(). */
static int take_stock(struct annealer *annealer, struct ta_error *err)
{
    const struct ta_target *target = annealer->target;
    bool renumbers = annealer->run->options->within.renumbers;
    uint32_t seen = 0;

    memset(annealer->number, 0, target->nodes * sizeof(*annealer->number));
    for (uint32_t r = 0; r < annealer->graph->vertices; r++) {
        uint32_t node = annealer->node_of[r];

        annealer->outer[r] = target->deco.order[node];
        if (!annealer->number[node])
            annealer->number[node] =
                renumbers ? ++seen : annealer->outer[r] + 1;
    }
    return ta_run_fits(annealer->run, annealer->outer, err);
}

static int anneal(struct annealer *annealer, double work, uint32_t *best,
                  struct ta_error *err)
{
    double least = INFINITY;

    for (unsigned epoch = 0;; epoch++) {
        int fits = take_stock(annealer, err);

        if (fits > 0 && annealer->cost < least) {
            least = annealer->cost;
            memcpy(best, annealer->outer,
                   annealer->graph->vertices * sizeof(*best));
        }
        if (fits < 0 || epoch == EPOCHS || ta_run_expired(annealer->run))
            return fits < 0 ? -1 : 0;
        annealer->price *= fits ? 1 / PRICE_STEP : PRICE_STEP;
        annealer->temperature =
            annealer->price * HOT * pow(COLD / HOT, (double)epoch / EPOCHS);
        while (annealer->work < work * (epoch + 1) / EPOCHS)
            step(annealer);
    }
}

static int prepare(struct annealer *annealer, const uint32_t *start,
                   struct ta_error *err)
{
    const struct ta_run *run = annealer->run;
    struct ta_assignment assignment = {.graph = annealer->graph,
                                       .target = annealer->target,
                                       .node_of = annealer->node_of};

    for (uint32_t r = 0; r < annealer->graph->vertices; r++)
        annealer->node_of[r] = annealer->target->number[start[r]];
    annealer->ceiling =
        SAFE_PART * ta_leaving_ceiling(run, annealer->graph, annealer->leaving);
    ta_leaving_count(annealer->graph, annealer->node_of,
                     annealer->target->nodes, annealer->leaving);
    /* As if the whole map could take the whole cost away. */
    annealer->price = ta_assignment_cost(annealer->graph, annealer->target,
                                         annealer->node_of) /
                      (double)run->options->within.bytes;
    return ta_usage_init(&annealer->usage, run->problem->capacities,
                         &assignment, err);
}

int ta_exchange_stretches(struct ta_run *run, const struct ta_graph *graph,
                          uint32_t *node_of, struct ta_error *err)
{
    static const double effort[] = {
        [TA_EFFORT_FAST] = 0.1, [TA_EFFORT_NORMAL] = 1, [TA_EFFORT_BEST] = 10};
    const struct ta_allocation *allocation = run->problem->allocation;
    double arcs = (double)graph->first[graph->vertices];
    struct annealer annealer = {
        .run = run,
        .graph = graph,
        .target =
            ta_target_create(allocation, run->slots, MAX_TABLE_STEPS, err),
        .random = ta_random_stream(run->options->seed, 0),
        .node_of = ta_alloc(graph->vertices, sizeof(uint32_t), err),
        .outer = ta_alloc(graph->vertices, sizeof(uint32_t), err),
        .leaving = ta_alloc(allocation->nodes, sizeof(double), err),
        .number = ta_alloc(allocation->nodes, sizeof(uint32_t), err)};
    bool failed = !annealer.target || !annealer.node_of || !annealer.outer ||
                  !annealer.leaving || !annealer.number ||
                  prepare(&annealer, node_of, err) ||
                  anneal(&annealer,
                         effort[run->options->effort] *
                             fmin(NORMAL_WORK, WORK_PER_ARC * arcs),
                         node_of, err);

    ta_usage_clear(&annealer.usage);
    ta_target_destroy(annealer.target);
    free(annealer.node_of);
    free(annealer.outer);
    free(annealer.leaving);
    free(annealer.number);
    return failed ? -1 : 0;
}
