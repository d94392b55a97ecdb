#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/random.h"
#include "lib/graph/builder.h"
#include "lib/graph/groups.h"
#include "lib/mapping/partition.h"
#include "tests/bench/papers/inputs.h"

#define ROWS_A_RANK 24
#define ENTRIES_A_ROW 16 /* on average, away from the walls */
#define BYTES_A_VALUE 8

/* Points in the unit cube, sorted into cells at least a radius wide. */
struct cloud {
    uint32_t points;
    unsigned dimensions;
    double radius;
    uint32_t side;
    double (*at)[MOST_DIMENSIONS];
    struct ta_groups cells;
};

struct flows {
    struct ta_flow *flow;
    size_t count;
    size_t capacity;
};

static int add_flow(struct flows *flows, uint32_t from, uint32_t to,
                    struct ta_error *err)
{
    if (ta_grow(&flows->flow, &flows->capacity, flows->count + 1,
                sizeof(*flows->flow), err))
        return -1;
    flows->flow[flows->count++] = (struct ta_flow){from, to, BYTES_A_VALUE, 0};
    return 0;
}

/* The point's cell, moved by -1, 0 or 1 on each axis as the digits of `move` in
 * base 3 say. Negative outside the cube. */
static int64_t cell_near(const struct cloud *cloud, uint32_t point,
                         unsigned move)
{
    int64_t cell = 0;

    for (unsigned d = 0; d < cloud->dimensions; d++, move /= 3) {
        int64_t index =
            (int64_t)(cloud->at[point][d] * cloud->side) + (move + 1) % 3 - 1;

        if (index < 0 || index >= cloud->side)
            return -1;
        cell = cell * cloud->side + index;
    }
    return cell;
}

static int scatter(struct cloud *cloud, uint64_t seed, struct ta_error *err)
{
    struct ta_random random = {seed};
    double half = cloud->dimensions / 2.0;
    double unit_ball = pow(M_PI, half) / tgamma(half + 1);
    uint32_t *cell_of = ta_alloc(cloud->points, sizeof(*cell_of), err);
    int status = -1;

    cloud->radius = pow(ENTRIES_A_ROW / unit_ball / cloud->points, 0.5 / half);
    cloud->side = (uint32_t)fmax(1, 1 / cloud->radius);
    cloud->at = ta_alloc(cloud->points, sizeof(*cloud->at), err);
    if (cell_of && cloud->at) {
        for (uint32_t p = 0; p < cloud->points; p++) {
            for (unsigned d = 0; d < cloud->dimensions; d++)
                cloud->at[p][d] = ta_random_unit(&random);
            cell_of[p] = (uint32_t)cell_near(cloud, p, 0);
        }
        status = ta_groups_init(
            &cloud->cells, cell_of, cloud->points,
            (uint32_t)lround(pow(cloud->side, cloud->dimensions)), err);
    }
    free(cell_of);
    return status;
}

/* Rows are numbered in the order of the cells, which is kind to the cache. */
static int join_row(const struct cloud *cloud, uint32_t row,
                    struct flows *entries, struct ta_error *err)
{
    const struct ta_groups *cells = &cloud->cells;
    const double *here = cloud->at[cells->member[row]];
    unsigned moves = (unsigned)lround(pow(3, cloud->dimensions));

    for (unsigned move = 0; move < moves; move++) {
        int64_t cell = cell_near(cloud, cells->member[row], move);

        if (cell < 0)
            continue;
        for (uint32_t i = cells->first[cell];
             i < cells->first[cell + 1] && i < row; i++) {
            const double *there = cloud->at[cells->member[i]];
            double squares = 0;

            for (unsigned d = 0; d < cloud->dimensions; d++)
                squares += (here[d] - there[d]) * (here[d] - there[d]);
            if (squares < cloud->radius * cloud->radius &&
                add_flow(entries, row, i, err))
                return -1;
        }
    }
    return 0;
}

static struct ta_graph *make_matrix(uint32_t rows, unsigned dimensions,
                                    uint64_t seed, struct ta_error *err)
{
    struct cloud cloud = {.points = rows, .dimensions = dimensions};
    struct flows entries = {0};
    int status = scatter(&cloud, seed, err);

    for (uint32_t row = 0; !status && row < rows; row++)
        status = join_row(&cloud, row, &entries, err);
    struct ta_traffic *lower =
        status ? NULL
               : ta_traffic_from_flows(rows, entries.flow, entries.count, err);
    struct ta_graph *matrix = lower ? ta_graph_from_traffic(lower, err) : NULL;

    ta_traffic_destroy(lower);
    free(entries.flow);
    free(cloud.at);
    ta_groups_clear(&cloud.cells);
    return matrix;
}

/* A row's owner sends its value once to each other rank that needs it. */
static int print_traffic(const struct ta_graph *matrix, const uint32_t *owner,
                         uint32_t ranks, struct ta_error *err)
{
    uint32_t *served = ta_alloc(ranks, sizeof(*served), err);
    struct flows flows = {0};
    int status = served ? 0 : -1;

    for (uint32_t row = 0; !status && row < matrix->vertices; row++) {
        for (size_t e = matrix->first[row];
             !status && e < matrix->first[row + 1]; e++) {
            uint32_t to = owner[matrix->peer[e]];

            if (served[to] != row + 1)
                status = add_flow(&flows, owner[row], to, err);
            served[to] = row + 1;
        }
    }
    struct ta_traffic *traffic =
        status ? NULL
               : ta_traffic_from_flows(ranks, flows.flow, flows.count, err);

    free(served);
    free(flows.flow);
    if (!traffic)
        return -1;
    printf("%%%%MatrixMarket matrix coordinate integer general\n%u %u %zu\n",
           ranks, ranks, traffic->first[ranks]);
    for (uint32_t r = 0; r < ranks; r++)
        for (size_t e = traffic->first[r]; e < traffic->first[r + 1]; e++)
            printf("%u %u %.0f\n", r + 1, traffic->peer[e] + 1,
                   (double)traffic->bytes[e]);
    ta_traffic_destroy(traffic);
    return 0;
}

int print_mesh(uint32_t ranks, unsigned dimensions, uint64_t seed,
               struct ta_error *err)
{
    struct ta_graph *matrix =
        make_matrix(ranks * ROWS_A_RANK, dimensions, seed, err);
    uint32_t *sizes = ta_alloc(ranks, sizeof(*sizes), err);
    uint32_t *owner = ta_alloc(ranks, ROWS_A_RANK * sizeof(*owner), err);
    int status = -1;

    for (uint32_t r = 0; sizes && r < ranks; r++)
        sizes[r] = ROWS_A_RANK;
    if (matrix && sizes && owner &&
        !ta_partition(matrix, sizes, ranks, seed, TA_NO_DEADLINE, owner, err))
        status = print_traffic(matrix, owner, ranks, err);
    ta_graph_destroy(matrix);
    free(sizes);
    free(owner);
    return status;
}
