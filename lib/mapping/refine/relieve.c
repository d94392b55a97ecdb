/* Each step takes the exchange that costs least for the overload it removes.
 * Where none removes any, the node's overload gets a higher price, until it
 * pays to pass it on: Morris's breakout method (AAAI 1993).
 *
 * Single vertices would carry a large overload off slowly, and in crumbs. So
 * halves of nodes are exchanged first, then quarters, and so on. */
#include "lib/mapping/refine/relieve.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/mapping/refine/moves.h"
#include "lib/mapping/refine/pieces.h"
#include "lib/mapping/refine/usage.h"

/* For one step: how many nodes that offer relief are compared, how many with
 * room are tried at most, and how many vertices may leave for each. */
#define OFFERS 6
#define MAX_TRIED 48
#define SHORTLIST 4

/* Work is as in anneal.h. Past a part of it, a step takes the first offer. */
#define LEAST_WORK 4e6
#define WORK_PER_VERTEX 2e4
#define CAREFUL_PART 0.25
#define WORK_PER_LOAD 4

/* Pieces must give this much relief for each vertex, and this much in all. */
#define RELIEF_IN_PIECES 0.25
#define LEAST_RELIEF_BY_PIECES 1.5
/* They are worth cutting if some excess is this part of a node's vertices. */
#define EXCESS_FOR_PIECES 0.0625

struct exchange {
    uint32_t leaves;
    uint32_t comes;
    double rating; /* lower is better */
};

struct reliever {
    struct ta_assignment assignment;
    struct ta_usage usage;
    const uint32_t *size; /* of each vertex that is a piece; or NULL */
    double least_relief;
    uint32_t *tried; /* the last step that tried each node */
    uint32_t step;
    double work;
    double max_work;
    double work_per_arc;

    /* Of this step. */
    uint32_t from;
    unsigned worst; /* the capacity that is to be relieved */
    unsigned offers_left;
    unsigned tries_left;
    struct exchange best;
};

static double excess_of(const struct reliever *reliever, uint32_t node,
                        unsigned c)
{
    return reliever->usage.excess[(size_t)node * reliever->usage.count + c];
}

static double load_of(const struct reliever *reliever, uint32_t v, unsigned c)
{
    return reliever->usage.load[(size_t)v * reliever->usage.count + c];
}

/* What the priced overload of a node falls by, as `gone` leaves and `come`
 * comes. */
static double relief_of(const struct ta_usage *usage, uint32_t node,
                        uint32_t gone, uint32_t come)
{
    size_t count = usage->count;
    double relief = 0;

    for (size_t c = 0; c < count; c++) {
        double before = usage->excess[node * count + c];
        double after = before - usage->load[gone * count + c] +
                       usage->load[come * count + c];

        relief += (1 + usage->price[node * count + c]) *
                  ((before > 0 ? before : 0) - (after > 0 ? after : 0));
    }
    return relief;
}

static double change_of(struct reliever *reliever, uint32_t v, uint32_t to)
{
    const size_t *first = reliever->assignment.graph->first;

    reliever->work +=
        (double)(first[v + 1] - first[v]) * reliever->work_per_arc;
    return ta_assignment_change(&reliever->assignment, v, to);
}

/* Of two exchanges that cost nothing, the greater gain is the better. */
static double rate(double cost, double relief)
{
    return cost > 0 ? cost / relief : cost * relief - relief;
}

/* List the vertices that are best sent to a node, if its lightest came back.
 * After dead ends, they are drawn at random. Returns how many there are. */
static unsigned shortlist(struct reliever *reliever, uint32_t to,
                          struct exchange *list)
{
    const struct ta_assignment *assignment = &reliever->assignment;
    double lightest = INFINITY;
    unsigned count = 0;

    for (uint32_t w = assignment->head[to]; w != TA_NO_VERTEX;
         w = assignment->next[w])
        if (!ta_assignment_pinned(assignment, w))
            lightest = fmin(lightest, load_of(reliever, w, reliever->worst));
    double excess = excess_of(reliever, reliever->from, reliever->worst);
    double price =
        reliever->usage.price[(size_t)reliever->from * reliever->usage.count +
                              reliever->worst];
    struct ta_random random = ta_random_stream(reliever->step, to);

    for (uint32_t v = assignment->head[reliever->from]; v != TA_NO_VERTEX;
         v = assignment->next[v]) {
        double relief =
            fmin(load_of(reliever, v, reliever->worst) - lightest, excess);

        reliever->work += 2 * WORK_PER_LOAD;
        if (relief < reliever->least_relief ||
            ta_assignment_pinned(assignment, v))
            continue;
        struct exchange entry = {
            .leaves = v,
            .rating = price > 1 ? ta_random_unit(&random)
                                : rate(change_of(reliever, v, to), relief)};

        for (unsigned i = 0; i < count; i++) {
            struct exchange listed = list[i];

            if (entry.rating < listed.rating) {
                list[i] = entry;
                entry = listed;
            }
        }
        if (count < SHORTLIST)
            list[count++] = entry;
    }
    return count;
}

/* Returns whether some exchange of v with a vertex on `to` gives relief. */
static bool try_vertex(struct reliever *reliever, uint32_t v, uint32_t to)
{
    struct ta_assignment *assignment = &reliever->assignment;
    const struct ta_usage *usage = &reliever->usage;
    uint32_t from = reliever->from;
    double change = change_of(reliever, v, to);
    bool found = false;

    assignment->node_of[v] = to;
    for (uint32_t w = assignment->head[to]; w != TA_NO_VERTEX;
         w = assignment->next[w]) {
        double relief =
            relief_of(usage, from, v, w) + relief_of(usage, to, w, v);

        reliever->work += WORK_PER_LOAD * usage->count;
        if (relief < reliever->least_relief ||
            (reliever->size && reliever->size[v] != reliever->size[w]) ||
            ta_assignment_pinned(assignment, w))
            continue;
        double rating = rate(change + change_of(reliever, w, from), relief);

        found = true;
        if (rating < reliever->best.rating)
            reliever->best = (struct exchange){v, w, rating};
    }
    assignment->node_of[v] = from;
    return found;
}

/* Returns whether the step should try more nodes. */
static bool try_node(struct reliever *reliever, uint32_t to)
{
    const struct ta_usage *usage = &reliever->usage;
    const double *price = usage->price + reliever->worst;
    struct exchange list[SHORTLIST];
    bool found = false;

    reliever->work++;
    if (reliever->tried[to] == reliever->step ||
        (excess_of(reliever, to, reliever->worst) > -reliever->least_relief &&
         price[(size_t)to * usage->count] >=
             price[(size_t)reliever->from * usage->count]))
        return true;
    reliever->tried[to] = reliever->step;
    unsigned count = shortlist(reliever, to, list);

    for (unsigned i = 0; i < count; i++)
        found |= try_vertex(reliever, list[i].leaves, to);
    reliever->offers_left -= found;
    reliever->tries_left -= count > 0;
    return reliever->offers_left && reliever->tries_left;
}

/* First the nodes of neighbours, then the others by distance in number. */
static void try_nodes(struct reliever *reliever)
{
    const struct ta_assignment *assignment = &reliever->assignment;
    const struct ta_graph *graph = assignment->graph;
    uint32_t nodes = assignment->target->nodes;
    uint32_t from = reliever->from;

    for (uint32_t v = assignment->head[from]; v != TA_NO_VERTEX;
         v = assignment->next[v])
        for (size_t e = graph->first[v];
             e < graph->first[v + 1] &&
             load_of(reliever, v, reliever->worst) > 0;
             e++)
            if (!try_node(reliever, assignment->node_of[graph->peer[e]]))
                return;
    /* With an offer at hand, a far node is not worth the walk. */
    for (uint32_t off = 1;
         off < (reliever->best.rating < INFINITY ? MAX_TRIED : nodes); off++)
        if ((off <= from && !try_node(reliever, from - off)) ||
            (from + off < nodes && !try_node(reliever, from + off)))
            return;
}

static void move(struct reliever *reliever, uint32_t v, uint32_t to)
{
    ta_usage_move(&reliever->usage, v, reliever->assignment.node_of[v], to);
    ta_assignment_move(&reliever->assignment, v, to);
}

/* Make one step for a node. Returns false if it needs none, or pieces give
 * none. */
static bool relieve_node(struct reliever *reliever, uint32_t node)
{
    struct ta_usage *usage = &reliever->usage;
    unsigned worst = 0;

    for (unsigned c = 1; c < usage->count; c++)
        if (excess_of(reliever, node, c) > excess_of(reliever, node, worst))
            worst = c;
    reliever->work += usage->count;
    if (excess_of(reliever, node, worst) <= reliever->least_relief)
        return false;
    reliever->from = node;
    reliever->worst = worst;
    reliever->offers_left =
        reliever->work < CAREFUL_PART * reliever->max_work ? OFFERS : 1;
    reliever->tries_left = MAX_TRIED;
    reliever->best.rating = INFINITY;
    reliever->tried[node] = ++reliever->step;
    try_nodes(reliever);
    if (reliever->best.rating < INFINITY) {
        move(reliever, reliever->best.leaves,
             reliever->assignment.node_of[reliever->best.comes]);
        move(reliever, reliever->best.comes, node);
    } else if (reliever->size) {
        return false;
    } else {
        usage->price[(size_t)node * usage->count + worst]++;
    }
    return true;
}

/* The nodes take turns, so that none uses up the room near another. */
static bool relieve_all(struct reliever *reliever, double deadline_s)
{
    uint32_t nodes = reliever->assignment.target->nodes;

    for (uint32_t n = 0, sound = 0; sound < nodes;
         n = n + 1 < nodes ? n + 1 : 0) {
        sound = relieve_node(reliever, n) ? 0 : sound + 1;
        if (!sound && (reliever->work > reliever->max_work ||
                       ta_clock_passed(deadline_s)))
            return false;
    }
    return true;
}

/* No piece spans two nodes. */
static int exchange_pieces(struct reliever *fine, const uint32_t *piece_of,
                           uint32_t pieces, double least_relief,
                           double deadline_s, struct ta_error *err)
{
    const struct ta_assignment *ranks = &fine->assignment;
    size_t count = fine->usage.count;
    struct ta_graph *graph = ta_graph_fold(ranks->graph, piece_of, pieces, err);
    uint32_t *size = ta_alloc(pieces, 3 * sizeof(*size), err);
    struct reliever coarse = *fine;
    int status = -1;

    coarse.usage.load = ta_alloc(pieces, count * sizeof(double), err);
    if (!graph || !size || !coarse.usage.load)
        goto out;
    uint32_t *pin = size + pieces;
    uint32_t *node_of = pin + pieces;

    /* A piece with no vertex stays on node 0, where it changes nothing. */
    for (uint32_t p = 0; p < pieces; p++)
        pin[p] = TA_NO_NODE;
    for (uint32_t v = 0; v < ranks->graph->vertices; v++) {
        uint32_t p = piece_of[v];

        size[p]++;
        node_of[p] = ranks->node_of[v];
        if (ta_assignment_pinned(ranks, v))
            pin[p] = node_of[p];
        for (size_t c = 0; c < count; c++)
            coarse.usage.load[p * count + c] += fine->usage.load[v * count + c];
    }
    if (ta_assignment_init(&coarse.assignment, graph, ranks->target, pin,
                           node_of, err))
        goto out;
    coarse.size = size;
    coarse.least_relief = least_relief;
    relieve_all(&coarse, deadline_s);
    fine->step = coarse.step;
    fine->work = coarse.work;
    /* The two share their excesses, so those are up to date. */
    for (uint32_t v = 0; v < ranks->graph->vertices; v++)
        ta_assignment_move(&fine->assignment, v, node_of[piece_of[v]]);
    ta_assignment_clear(&coarse.assignment);
    status = 0;
out:
    ta_graph_destroy(graph);
    free(size);
    free(coarse.usage.load);
    return status;
}

static double most_excess(const struct reliever *reliever)
{
    size_t values =
        (size_t)reliever->assignment.target->nodes * reliever->usage.count;
    double most = 0;

    for (size_t i = 0; i < values; i++)
        most = fmax(most, reliever->usage.excess[i]);
    return most;
}

static int relieve_in_pieces(struct reliever *reliever, double deadline_s,
                             struct ta_error *err)
{
    const struct ta_graph *graph = reliever->assignment.graph;

    if (most_excess(reliever) * reliever->assignment.target->nodes <
        EXCESS_FOR_PIECES * graph->vertices)
        return 0;
    uint32_t *piece_of = ta_copy(reliever->assignment.node_of, graph->vertices,
                                 sizeof(*piece_of), err);
    int status = piece_of ? 0 : -1;

    for (uint32_t pieces = 2 * reliever->assignment.target->nodes;
         !status && pieces <= graph->vertices / 2 &&
         most_excess(reliever) > LEAST_RELIEF_BY_PIECES &&
         !ta_clock_passed(deadline_s);
         pieces *= 2) {
        double least = fmax(RELIEF_IN_PIECES * graph->vertices / pieces,
                            LEAST_RELIEF_BY_PIECES);

        status = ta_pieces_halve(graph, piece_of, pieces / 2, err);
        if (!status && most_excess(reliever) > least)
            status = exchange_pieces(reliever, piece_of, pieces, least,
                                     deadline_s, err);
    }
    free(piece_of);
    return status;
}

int ta_relieve(const struct ta_graph *graph, const struct ta_target *target,
               const uint32_t *pin, const struct ta_capacities *capacities,
               double deadline_s, uint32_t *node_of, struct ta_error *err)
{
    if (!capacities || !capacities->count)
        return 1;
    struct reliever reliever = {
        .tried = ta_alloc(target->nodes, sizeof(uint32_t), err),
        .least_relief = TA_USAGE_ROUNDING,
        .max_work = LEAST_WORK + WORK_PER_VERTEX * graph->vertices,
        .work_per_arc = ta_moves_work_per_arc(target)};
    int status = -1;

    if (reliever.tried &&
        !ta_assignment_init(&reliever.assignment, graph, target, pin, node_of,
                            err) &&
        !ta_usage_init(&reliever.usage, capacities, &reliever.assignment,
                       err) &&
        !relieve_in_pieces(&reliever, deadline_s, err))
        status = relieve_all(&reliever, deadline_s);
    ta_usage_clear(&reliever.usage);
    ta_assignment_clear(&reliever.assignment);
    free(reliever.tried);
    return status;
}
