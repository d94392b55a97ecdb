/* METIS graphs: "N M [FMT [NCON]]", then a line for each vertex, from 1. Each
 * edge is listed at both ends, so its weight counts in both directions. */
#include <inttypes.h>

#include "lib/profile/formats/cells.h"

struct header {
    uint64_t vertices;
    uint64_t edges;
    uint64_t skipped; /* a vertex's size and weights */
    bool weighted;
    uint64_t width;
};

static bool take_header(struct ta_lines *lines, struct header *header)
{
    uint64_t field[4] = {0, 0, 0, 1};
    struct ta_cells cells;
    struct ta_span cell;
    unsigned count = 0;

    if (!ta_cells_skip_titles(lines) || !ta_cells_line(lines, &cells) ||
        cells.separator)
        return false;
    while (ta_cells_next(&cells, &cell))
        if (count == 4 || !ta_span_u64(cell, &field[count++]))
            return false;
    uint64_t flags = field[2];

    *header = (struct header){field[0], field[1],
                              flags / 100 + flags / 10 % 10 * field[3],
                              flags % 10, count};
    return count >= 2 && field[0] && field[1] <= UINT32_MAX && flags <= 111 &&
           flags % 10 <= 1 && flags / 10 % 10 <= 1 && field[3] <= UINT16_MAX;
}

/* Rows of one width are more likely a table, unless every count fits. */
static bool recognise(struct ta_lines lines)
{
    struct header header;
    struct ta_cells cells;
    struct ta_span cell;
    uint64_t rows = 0;

    if (!take_header(&lines, &header))
        return false;
    for (; ta_cells_line(&lines, &cells); rows++) {
        uint64_t width = 0;

        while (ta_cells_next(&cells, &cell))
            width++;
        if (width != header.width)
            return true;
    }
    return rows ? rows == header.vertices && header.skipped <= header.width &&
                      rows * (header.width - header.skipped) ==
                          2 * header.edges * (1 + header.weighted)
                : header.edges == 0;
}

static int read_vertex(struct ta_reader *reader, const struct header *header,
                       struct ta_span line, uint64_t vertex, uint64_t *arcs,
                       struct ta_error *err)
{
    struct ta_cells cells = {.rest = line};
    struct ta_span cell;

    for (uint64_t i = 0; i < header->skipped; i++)
        if (!ta_cells_next(&cells, &cell))
            return TA_FAIL_AT(&reader->lines, err,
                              "the METIS vertex lacks its weights");
    for (; ta_cells_next(&cells, &cell); ++*arcs) {
        uint64_t peer;
        uint64_t bytes = 1;

        if (!ta_span_u64(cell, &peer) || peer - 1 >= header->vertices)
            return TA_FAIL_AT(&reader->lines, err,
                              "'%.*s' is no vertex of a METIS graph with "
                              "vertices 1 to %" PRIu64,
                              TA_SPAN_ARGS(cell), header->vertices);
        if (header->weighted && !ta_cells_next(&cells, &cell))
            return TA_FAIL_AT(&reader->lines, err,
                              "a METIS edge lacks its weight");
        if ((header->weighted && ta_reader_amount(reader, cell, &bytes, err)) ||
            ta_reader_add(reader, TA_KIND_POINT_TO_POINT, vertex, peer - 1,
                          bytes, 0, err))
            return -1;
    }
    return 0;
}

static int read_metis(struct ta_reader *reader, struct ta_error *err)
{
    struct header header = {0};
    struct ta_span line;
    uint64_t vertex = 0;
    uint64_t arcs = 0;

    take_header(&reader->lines, &header);
    if (ta_reader_start(reader, header.vertices, 2 * header.edges, err))
        return -1;
    /* An empty line is a vertex with no neighbours. */
    while (ta_lines_next(&reader->lines, &line)) {
        if (line.size && (*line.at == '%' || *line.at == '#'))
            continue;
        if (vertex >= header.vertices && line.size)
            return TA_FAIL_AT(&reader->lines, err,
                              "more than the METIS graph's %" PRIu64
                              " vertices; an empty line counts as one",
                              header.vertices);
        if (vertex < header.vertices &&
            read_vertex(reader, &header, line, vertex++, &arcs, err))
            return -1;
    }
    if (arcs != 2 * header.edges)
        return TA_FAIL_AT(&reader->lines, err,
                          "the METIS graph lists %" PRIu64
                          " ends of edges, but "
                          "its first line promises %" PRIu64,
                          arcs, 2 * header.edges);
    return 0;
}

const struct ta_profile_format ta_format_metis = {"METIS graph", recognise,
                                                  read_metis};
