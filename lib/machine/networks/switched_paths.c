/* Routes that split over all shortest paths.
 *
 * A switch with nodes has a row of distances to the others of its island, which
 * is filled on first use: a job pays only for its own switches. A route is
 * traced from both ends to the middle, counting paths on the way. So the core
 * switches, which have the most cables, are never searched. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/machine/networks/switched_private.h"

#define FAR UINT16_MAX
#define LEAST_PATHS 1e-100 /* of a layer's; keeps products above zero */

struct row {
    atomic_bool filled;
    uint16_t *hops; /* by place; NULL for a switch with no nodes */
};

struct ta_distances {
    pthread_mutex_t lock; /* over filling a row, and the queue */
    uint32_t *queue;
    struct row *rows;
    uint16_t *table;
};

/* A switch on one half of a route. */
struct mark {
    uint64_t visit;
    double paths; /* from its end, as a part of its layer's */
    double flow;
};

/* The switches that a share's link joins. */
struct step {
    uint32_t near;
    uint32_t far;
};

struct scratch {
    uint64_t visit;
    struct mark marks[]; /* for each half; then the steps, then a queue */
};

/* One end of a route, and the half that starts there. */
struct end {
    const struct ta_cable *ports;
    uint32_t first_port;
    uint32_t rails;
    const uint16_t *hops[TA_MAX_RAILS];
    uint32_t backwards; /* 1 at the receiving end */
    struct mark *marks;
};

struct trace {
    const struct ta_switched *graph;
    uint64_t visit;
    uint32_t length; /* in trunks */
    struct ta_share *shares;
    struct step *steps;
    size_t count;
    uint32_t *queue;
    uint32_t layer; /* the queue from here to `queued` is the last layer */
    uint32_t queued;
};

static void fill_row(const struct ta_switched *graph, uint32_t source,
                     uint16_t *hops, uint32_t *queue)
{
    uint32_t island_size = graph->island_size[graph->switches[source].island];
    uint32_t size = 1;

    memset(hops, 0xff, island_size * sizeof(*hops));
    hops[graph->switches[source].place] = 0;
    queue[0] = source;
    for (uint32_t next = 0; size < island_size; next++) {
        uint32_t here = queue[next];
        uint16_t onward = hops[graph->switches[here].place] + 1;

        for (uint32_t i = graph->first_arc[here];
             i < graph->first_arc[here + 1]; i++)
            if (hops[graph->arcs[i].place] == FAR) {
                hops[graph->arcs[i].place] = onward;
                queue[size++] = graph->arcs[i].to;
            }
    }
}

static const uint16_t *row_of(const struct ta_switched *graph, uint32_t source)
{
    struct ta_distances *distances = graph->distances;
    struct row *row = &distances->rows[source];

    if (atomic_load_explicit(&row->filled, memory_order_acquire))
        return row->hops;
    pthread_mutex_lock(&distances->lock);
    if (!atomic_load_explicit(&row->filled, memory_order_relaxed))
        fill_row(graph, source, row->hops, distances->queue);
    atomic_store_explicit(&row->filled, true, memory_order_release);
    pthread_mutex_unlock(&distances->lock);
    return row->hops;
}

static void open_end(const struct ta_switched *graph, uint32_t node,
                     struct end *end)
{
    end->first_port = graph->first_port[node];
    end->ports = &graph->fabric->ports.items[end->first_port];
    end->rails = graph->first_port[node + 1] - end->first_port;
    for (uint32_t rail = 0; rail < end->rails; rail++)
        end->hops[rail] = row_of(graph, end->ports[rail].to);
}

/* The trunks from the nearest of an end's switches to another, or FAR. */
static uint32_t trunks_from(const struct ta_switched *graph,
                            const struct end *end, uint32_t island,
                            uint32_t place)
{
    uint32_t least = FAR;

    for (uint32_t rail = 0; rail < end->rails; rail++)
        if (graph->switches[end->ports[rail].to].island == island &&
            end->hops[rail][place] < least)
            least = end->hops[rail][place];
    return least;
}

static uint32_t trunks_to_port(const struct ta_switched *graph,
                               const struct end *end, uint32_t port)
{
    const struct ta_switch *at =
        &graph->switches[graph->fabric->ports.items[port].to];

    return trunks_from(graph, end, at->island, at->place);
}

static uint32_t trunks_to_node(const struct ta_switched *graph,
                               const struct end *end, uint32_t node)
{
    uint32_t least = FAR;

    for (uint32_t p = graph->first_port[node]; p < graph->first_port[node + 1];
         p++) {
        uint32_t trunks = trunks_to_port(graph, end, p);

        if (trunks < least)
            least = trunks;
    }
    return least;
}

uint32_t ta_paths_hops(const struct ta_network *network, uint32_t a, uint32_t b)
{
    const struct ta_switched *graph = ta_switched_of(network);
    struct end from;

    open_end(graph, a, &from);
    uint32_t trunks = trunks_to_node(graph, &from, b);

    return trunks == FAR ? TA_NO_PATH : 2 + trunks;
}

/* Add a link that brings so many paths to a switch of the next layer. */
static void reach(struct trace *trace, const struct end *end, struct step step,
                  uint32_t link, double paths)
{
    struct mark *mark = &end->marks[step.far];

    if (mark->visit != trace->visit) {
        *mark = (struct mark){.visit = trace->visit};
        trace->queue[trace->queued++] = step.far;
    }
    mark->paths += paths;
    trace->steps[trace->count] = step;
    trace->shares[trace->count++] =
        (struct ta_share){link ^ end->backwards, paths};
}

/* Make each new share the part of its far switch's paths that it brings. */
static void close_layer(struct trace *trace, const struct end *end,
                        size_t first_share)
{
    double all = 0;

    for (size_t i = first_share; i < trace->count; i++) {
        all += trace->shares[i].part;
        trace->shares[i].part /= end->marks[trace->steps[i].far].paths;
    }
    for (uint32_t i = trace->layer; i < trace->queued; i++) {
        double *paths = &end->marks[trace->queue[i]].paths;

        *paths = *paths > all * LEAST_PATHS ? *paths / all : LEAST_PATHS;
    }
}

static void leave_switch(struct trace *trace, const struct end *end,
                         const struct end *other, uint32_t here, uint32_t left)
{
    const struct ta_switched *graph = trace->graph;
    uint32_t island = graph->switches[here].island;

    for (uint32_t i = graph->first_arc[here]; i < graph->first_arc[here + 1];
         i++) {
        const struct ta_arc *arc = &graph->arcs[i];
        uint32_t trunks = other->rails == 1
                              ? other->hops[0][arc->place]
                              : trunks_from(graph, other, island, arc->place);

        if (trunks == left)
            reach(trace, end, (struct step){here, arc->to}, arc->link,
                  end->marks[here].paths * arc->count);
    }
}

/* Follow every shortest path from an end over its first `depth` trunks. */
static void trace_half(struct trace *trace, const struct end *end,
                       const struct end *other, uint32_t depth)
{
    size_t first_share = trace->count;

    trace->layer = trace->queued = 0;
    for (uint32_t rail = 0; rail < end->rails; rail++) {
        uint32_t port = end->first_port + rail;

        if (trunks_to_port(trace->graph, other, port) == trace->length)
            reach(trace, end, (struct step){TA_UNREACHED, end->ports[rail].to},
                  2 * port, end->ports[rail].count);
    }
    close_layer(trace, end, first_share);
    for (uint32_t done = 1; done <= depth; done++) {
        uint32_t next_layer = trace->queued;

        first_share = trace->count;
        for (; trace->layer < next_layer; trace->layer++)
            leave_switch(trace, end, other, trace->queue[trace->layer],
                         trace->length - done);
        close_layer(trace, end, first_share);
    }
}

/* Both halves end on the same layer, and a path is one way to it from each. */
static void meet(const struct trace *trace, struct mark *from, struct mark *to)
{
    double all = 0;

    for (uint32_t i = trace->layer; i < trace->queued; i++)
        all += from[trace->queue[i]].paths * to[trace->queue[i]].paths;
    for (uint32_t i = trace->layer; i < trace->queued; i++) {
        uint32_t s = trace->queue[i];

        from[s].flow = to[s].flow = from[s].paths * to[s].paths / all;
    }
}

/* Hand the flow from the middle back to an end, over shares first to last. */
static void hand_back(struct trace *trace, struct mark *marks, size_t first,
                      size_t last)
{
    while (last-- > first) {
        struct step step = trace->steps[last];

        trace->shares[last].part *= marks[step.far].flow;
        if (step.near != TA_UNREACHED)
            marks[step.near].flow += trace->shares[last].part;
    }
}

size_t ta_paths_route(const struct ta_network *network, uint32_t a, uint32_t b,
                      struct ta_share *shares, void *scratch)
{
    const struct ta_switched *graph = ta_switched_of(network);
    struct scratch *room = scratch;
    struct step *steps =
        (struct step *)(room->marks + 2 * (size_t)graph->count);
    struct trace trace = {.graph = graph,
                          .visit = ++room->visit,
                          .shares = shares,
                          .steps = steps,
                          .queue = (uint32_t *)(steps + network->max_route)};
    struct end from;
    struct end to;

    open_end(graph, a, &from);
    trace.length = trunks_to_node(graph, &from, b);
    if (trace.length == FAR)
        return 0;
    open_end(graph, b, &to);
    from.backwards = 0;
    from.marks = room->marks;
    to.backwards = 1;
    to.marks = room->marks + graph->count;
    trace_half(&trace, &from, &to, trace.length / 2);
    size_t half = trace.count;

    trace_half(&trace, &to, &from, trace.length - trace.length / 2);
    meet(&trace, from.marks, to.marks);
    hand_back(&trace, from.marks, 0, half);
    hand_back(&trace, to.marks, half, trace.count);
    return trace.count;
}

static int measure_table(const struct ta_switched *graph, uint64_t *entries,
                         struct ta_error *err)
{
    for (uint32_t s = 0; s < graph->count; s++) {
        const struct ta_switch *at = &graph->switches[s];

        if (at->depth > TA_MAX_SWITCH_DEPTH)
            return TA_FAIL(err, TA_ELIMIT,
                           "a path is longer than the limit of %d switches",
                           TA_MAX_SWITCH_DEPTH);
        if (at->level == 0)
            *entries += graph->island_size[at->island];
    }
    if (*entries > TA_MAX_SWITCH_PAIRS)
        return TA_FAIL(
            err, TA_ELIMIT,
            "a graph with cycles has more than the limit of %d pairs "
            "of switches; describe it as a torus or a dragonfly",
            TA_MAX_SWITCH_PAIRS);
    return 0;
}

int ta_paths_prepare(struct ta_switched *graph, struct ta_error *err)
{
    struct ta_network *network = &graph->network;
    uint64_t entries = 0;

    if (measure_table(graph, &entries, err))
        return -1;
    struct ta_distances *distances = ta_alloc(1, sizeof(*distances), err);

    if (!distances)
        return -1;
    graph->distances = distances;
    pthread_mutex_init(&distances->lock, NULL);
    distances->queue = ta_alloc(graph->count, sizeof(*distances->queue), err);
    distances->rows = ta_alloc(graph->count, sizeof(*distances->rows), err);
    distances->table = ta_alloc(entries, sizeof(*distances->table), err);
    if (!distances->queue || !distances->rows || !distances->table)
        return -1;
    entries = 0;
    for (uint32_t s = 0; s < graph->count; s++)
        if (graph->switches[s].level == 0) {
            distances->rows[s].hops = distances->table + entries;
            entries += graph->island_size[graph->switches[s].island];
        }
    for (uint32_t i = 0; i < graph->first_arc[graph->count]; i++)
        graph->arcs[i].place = graph->switches[graph->arcs[i].to].place;
    network->max_route = graph->fabric->trunks.count + 2 * TA_MAX_RAILS;
    network->scratch_bytes =
        sizeof(struct scratch) + network->max_route * sizeof(struct step) +
        graph->count * (2 * sizeof(struct mark) + sizeof(uint32_t));
    return 0;
}

void ta_paths_release(struct ta_distances *distances)
{
    if (!distances)
        return;
    pthread_mutex_destroy(&distances->lock);
    free(distances->queue);
    free(distances->rows);
    free(distances->table);
    free(distances);
}
