#include "lib/machine/networks/measured.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/sort.h"
#include "lib/machine/networks/attachment.h"

/* Noise in a ping-pong test stays well below this ratio. */
#define LEAST_GAP 1.3

enum {
    CLASS_NODE,
    CLASS_PAIR,
    CLASS_GROUP,
    CLASSES
};

/* Links are numbered: node, pair (from, to), group (out, in). */
struct matrix {
    struct ta_network network;
    double *pair;
    double *of_node;  /* that of its fastest pair */
    double *of_group; /* that of all its nodes */
    uint32_t *group;
    uint64_t unknown;
};

static const struct matrix *matrix_of(const struct ta_network *network)
{
    return (const struct matrix *)network;
}

uint64_t ta_measured_unknown(const struct ta_network *network)
{
    return matrix_of(network)->unknown;
}

static uint32_t matrix_hops(const struct ta_network *network, uint32_t a,
                            uint32_t b)
{
    return matrix_of(network)->group[a] == matrix_of(network)->group[b] ? 3 : 5;
}

static size_t matrix_route(const struct ta_network *network, uint32_t a,
                           uint32_t b, struct ta_share *shares, void *scratch)
{
    const uint32_t *group = matrix_of(network)->group;
    uint32_t nodes = network->nodes;
    size_t count = 0;

    (void)scratch;
    shares[count++] = ta_share_leaving(a);
    shares[count++] = (struct ta_share){(2 + a) * nodes + b, 1};
    if (group[a] != group[b]) {
        uint32_t first = (2 + nodes) * nodes;

        shares[count++] = (struct ta_share){first + 2 * group[a], 1};
        shares[count++] = (struct ta_share){first + 2 * group[b] + 1, 1};
    }
    shares[count++] = ta_share_reaching(b);
    return count;
}

static double matrix_node_bandwidth(const struct ta_network *network,
                                    uint32_t node)
{
    return matrix_of(network)->of_node[node] * TA_GIGA;
}

static struct ta_link matrix_link(const struct ta_network *network,
                                  uint32_t link)
{
    const struct matrix *matrix = matrix_of(network);
    uint32_t nodes = network->nodes;

    if (link < 2 * nodes)
        return (struct ta_link){matrix_node_bandwidth(network, link / 2),
                                CLASS_NODE, true};
    link -= 2 * nodes;
    if (link < nodes * nodes)
        return (struct ta_link){matrix->pair[link] * TA_GIGA, CLASS_PAIR,
                                false};
    return (struct ta_link){matrix->of_group[(link - nodes * nodes) / 2] *
                                TA_GIGA,
                            CLASS_GROUP, false};
}

static void matrix_locate(const struct ta_network *network, uint32_t node,
                          uint32_t *coordinates)
{
    if (network->axes)
        coordinates[0] = matrix_of(network)->group[node];
}

static void matrix_destroy(struct ta_network *network)
{
    struct matrix *matrix = (struct matrix *)network;

    free(matrix->pair);
    free(matrix->of_node);
    free(matrix->of_group);
    free(matrix->group);
    free(matrix);
}

/* Fill in reverses, and list each measured pair's better direction, sorted. */
static size_t gather(struct matrix *matrix, double *sorted)
{
    size_t nodes = matrix->network.nodes;
    size_t count = 0;

    for (size_t a = 0; a < nodes; a++)
        for (size_t b = 0; b < a; b++) {
            double *forth = &matrix->pair[a * nodes + b];
            double *back = &matrix->pair[b * nodes + a];
            double better = fmax(*forth, *back);

            if (*forth == 0 || *back == 0)
                *forth = *back = better;
            if (better > 0)
                sorted[count++] = better;
            else
                matrix->unknown++;
        }
    ta_sort_doubles(sorted, count);
    return count;
}

/* Group the nodes that pairs of at least this bandwidth join. */
static void join_groups(struct matrix *matrix, double least, uint32_t *queue)
{
    size_t nodes = matrix->network.nodes;
    uint32_t groups = 0;

    for (size_t a = 0; a < nodes; a++)
        matrix->group[a] = UINT32_MAX;
    for (uint32_t seed = 0; seed < nodes; seed++) {
        size_t size = 1;

        if (matrix->group[seed] != UINT32_MAX)
            continue;
        queue[0] = seed;
        matrix->group[seed] = groups++;
        for (size_t next = 0; next < size; next++)
            for (uint32_t a = queue[next], b = 0; b < nodes; b++)
                if (matrix->group[b] == UINT32_MAX &&
                    fmax(matrix->pair[a * nodes + b],
                         matrix->pair[b * nodes + a]) >= least) {
                    matrix->group[b] = matrix->group[a];
                    queue[size++] = b;
                }
    }
    matrix->network.switches = groups;
}

/* Where the fast measurements start, or 0 if they are all alike. A gap is
 * weighted by the number of values on its smaller side, so that one outlier
 * does not decide. */
static size_t find_gap(const double *sorted, size_t count)
{
    double best = 0;
    size_t gap = 0;

    for (size_t i = 1; i < count; i++) {
        double ratio = sorted[i] / sorted[i - 1];
        double weight = (double)(i < count - i ? i : count - i);

        if (ratio >= LEAST_GAP && (1 - 1 / ratio) * weight > best) {
            best = (1 - 1 / ratio) * weight;
            gap = i;
        }
    }
    return gap;
}

static void complete(struct matrix *matrix, double within, double between)
{
    size_t nodes = matrix->network.nodes;

    for (size_t a = 0; a < nodes; a++)
        for (size_t b = 0; b < nodes; b++) {
            double *pair = &matrix->pair[a * nodes + b];

            if (*pair == 0 || a == b)
                *pair = matrix->group[a] == matrix->group[b] ? within : between;
            if (a == b)
                continue;
            matrix->of_node[a] = fmax(matrix->of_node[a], *pair);
            matrix->of_node[b] = fmax(matrix->of_node[b], *pair);
        }
    for (size_t a = 0; a < nodes; a++)
        matrix->of_group[matrix->group[a]] += matrix->of_node[a];
}

static int infer(struct matrix *matrix, struct ta_error *err)
{
    size_t nodes = matrix->network.nodes;
    double *sorted = ta_alloc(nodes * nodes / 2, sizeof(*sorted), err);
    uint32_t *queue = ta_alloc(nodes, sizeof(*queue), err);
    size_t count = sorted && queue ? gather(matrix, sorted) : 0;

    if (count > 0) {
        size_t gap = find_gap(sorted, count);

        join_groups(matrix, gap ? sorted[gap] : 0, queue);
        complete(matrix, sorted[gap + (count - gap) / 2], sorted[gap / 2]);
    } else if (sorted && queue) {
        ta_error_set(err, TA_EINPUT, "no pair of nodes has a bandwidth");
    }
    free(sorted);
    free(queue);
    return count > 0 ? 0 : -1;
}

struct ta_network *ta_measured_create(uint32_t nodes, double *measured,
                                      struct ta_error *err)
{
    static const struct ta_network_ops ops = {.hops = matrix_hops,
                                              .route = matrix_route,
                                              .link = matrix_link,
                                              .node_bandwidth =
                                                  matrix_node_bandwidth,
                                              .locate = matrix_locate,
                                              .destroy = matrix_destroy};
    static const char *const class_names[CLASSES] = {"node", "pair", "group"};
    struct matrix *matrix = ta_alloc(1, sizeof(*matrix), err);

    if (!matrix) {
        free(measured);
        return NULL;
    }
    struct ta_network *network = &matrix->network;

    *network = (struct ta_network){.ops = &ops,
                                   .kind = "matrix",
                                   .nodes = nodes,
                                   .classes = CLASSES,
                                   .class_names = class_names};
    matrix->pair = measured;
    matrix->of_node = ta_alloc(nodes, sizeof(*matrix->of_node), err);
    matrix->of_group = ta_alloc(nodes, sizeof(*matrix->of_group), err);
    matrix->group = ta_alloc(nodes, sizeof(*matrix->group), err);
    if (!matrix->of_node || !matrix->of_group || !matrix->group ||
        infer(matrix, err)) {
        matrix_destroy(network);
        return NULL;
    }
    network->axes = network->switches > 1;
    network->links = (2 + nodes) * nodes + 2 * network->switches;
    network->diameter = network->axes ? 5 : 3;
    network->max_route = network->diameter;
    return network;
}
