/* Scotch's source graphs (.grf): "0", "VERTICES ARCS", "BASE FLAGS", and for
 * each vertex "[LABEL] [LOAD] DEGREE" and its arcs, "[WEIGHT] NEIGHBOUR".
 * A vertex is the rank of its place in the file, whatever its label. */
#include <inttypes.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/profile/formats/cells.h"

struct label {
    uint64_t label;
    uint64_t rank;
};

struct graph {
    struct ta_reader *reader;
    struct ta_span line; /* what is left of it */
    uint64_t vertices;
    uint64_t base;
    bool loaded;
    bool weighted;
    struct label *labels; /* NULL for a graph without */
};

static int take(struct graph *graph, const char *what, uint64_t *value,
                struct ta_error *err)
{
    struct ta_lines *lines = &graph->reader->lines;
    struct ta_span word;

    while (!ta_span_word(&graph->line, NULL, &word))
        if (!ta_reader_line(lines, TA_CELL_COMMENTS, &graph->line))
            return TA_FAIL_AT(lines, err, "the Scotch graph ends before %s",
                              what);
    if (!ta_span_u64(word, value))
        return TA_FAIL_AT(lines, err, "'%.*s' is not %s of a Scotch graph",
                          TA_SPAN_ARGS(word), what);
    return 0;
}

static int by_label(const void *a, const void *b)
{
    const struct label *x = a;
    const struct label *y = b;

    return (x->label > y->label) - (x->label < y->label);
}

static int add_arc(struct graph *graph, uint64_t rank, uint64_t neighbour,
                   uint64_t bytes, struct ta_error *err)
{
    struct label key = {neighbour, neighbour - graph->base};
    const struct label *peer =
        graph->labels ? bsearch(&key, graph->labels, graph->vertices,
                                sizeof(key), by_label)
                      : &key;

    if (!peer || peer->rank >= graph->vertices)
        return TA_FAIL_AT(&graph->reader->lines, err,
                          "the Scotch graph has no vertex %" PRIu64, neighbour);
    return ta_reader_add(graph->reader, TA_KIND_POINT_TO_POINT, rank,
                         peer->rank, bytes, 0, err);
}

/* Either note the labels, or add the arcs. */
static int walk(struct graph *graph, bool labels_only, uint64_t *arcs,
                struct ta_error *err)
{
    *arcs = 0;
    for (uint64_t rank = 0; rank < graph->vertices; rank++) {
        uint64_t label = 0;
        uint64_t degree;
        uint64_t neighbour;
        uint64_t bytes = 1;

        if ((graph->labels && take(graph, "a label", &label, err)) ||
            (graph->loaded && take(graph, "a load", &degree, err)) ||
            take(graph, "a degree", &degree, err))
            return -1;
        if (labels_only)
            graph->labels[rank] = (struct label){label, rank};
        for (; degree; degree--, ++*arcs)
            if ((graph->weighted && take(graph, "a weight", &bytes, err)) ||
                take(graph, "a neighbour", &neighbour, err) ||
                (!labels_only && add_arc(graph, rank, neighbour, bytes, err)))
                return -1;
    }
    return 0;
}

static int read_labels(struct graph *graph, struct ta_error *err)
{
    struct ta_lines start = graph->reader->lines;
    struct ta_span line = graph->line;
    uint64_t arcs;

    graph->labels = ta_alloc(graph->vertices, sizeof(*graph->labels), err);
    if (!graph->labels || walk(graph, true, &arcs, err))
        return -1;
    qsort(graph->labels, graph->vertices, sizeof(*graph->labels), by_label);
    for (uint64_t i = 1; i < graph->vertices; i++)
        if (graph->labels[i].label == graph->labels[i - 1].label)
            return TA_FAIL_AT(&start, err,
                              "two Scotch vertices have the label %" PRIu64,
                              graph->labels[i].label);
    graph->reader->lines = start;
    graph->line = line;
    return 0;
}

static int read_graph(struct graph *graph, struct ta_error *err)
{
    struct ta_lines *lines = &graph->reader->lines;
    uint64_t promised;
    uint64_t flags;
    uint64_t arcs;

    if (take(graph, "the version", &flags, err) ||
        take(graph, "the number of vertices", &graph->vertices, err) ||
        take(graph, "the number of arcs", &promised, err) ||
        take(graph, "the base", &graph->base, err) ||
        take(graph, "the flags", &flags, err))
        return -1;
    if (graph->base > 1 || flags > 999)
        return TA_FAIL_AT(lines, err,
                          "expected a Scotch graph's base, 0 or 1, and its "
                          "three flags");
    graph->loaded = flags % 10;
    graph->weighted = flags / 10 % 10;
    if (ta_reader_start(graph->reader, graph->vertices, promised, err) ||
        (flags >= 100 && read_labels(graph, err)) ||
        walk(graph, false, &arcs, err))
        return -1;
    if (arcs != promised)
        return TA_FAIL_AT(lines, err,
                          "the Scotch graph has %" PRIu64
                          " arcs, but promises %" PRIu64,
                          arcs, promised);
    if (graph->line.size ||
        ta_reader_line(lines, TA_CELL_COMMENTS, &graph->line))
        return TA_FAIL_AT(lines, err,
                          "more than the Scotch graph's %" PRIu64 " vertices",
                          graph->vertices);
    return 0;
}

static int read_scotch(struct ta_reader *reader, struct ta_error *err)
{
    struct graph graph = {.reader = reader};

    ta_cells_skip_titles(&reader->lines);
    int status = read_graph(&graph, err);

    free(graph.labels);
    return status;
}

static bool recognise(struct ta_lines lines)
{
    struct ta_cells cells;

    return ta_cells_skip_titles(&lines) && ta_cells_line(&lines, &cells) &&
           ta_span_is(cells.rest, "0") && ta_cells_line(&lines, &cells);
}

const struct ta_profile_format ta_format_scotch = {"Scotch graph", recognise,
                                                   read_scotch};
