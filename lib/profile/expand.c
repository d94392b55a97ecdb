/* The traffic that each pattern stands for. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/profile/pattern.h"

/* Every cell sends bytes to the cell at this offset, if there is one. */
struct move {
    int32_t offset[TA_GRID_MAX_AXES];
    uint64_t bytes;
};

struct expansion {
    struct ta_pattern pattern;
    uint32_t ranks;
    uint32_t step[TA_GRID_MAX_AXES]; /* between neighbouring cells */
    struct move *moves;
    size_t count;
    size_t capacity;
    uint32_t *rank_of; /* of each cell; NULL unless shuffled */
    struct ta_builder builder;
};

static uint64_t whole_bytes(double bytes)
{
    return bytes >= 0x1p63 ? UINT64_MAX : (uint64_t)ceil(bytes - 1e-6);
}

static int add_move(struct expansion *grid, const struct move *move,
                    struct ta_error *err)
{
    if (!move->bytes)
        return 0;
    if (grid->count >= TA_MAX_ENTRIES / grid->ranks)
        return TA_FAIL(err, TA_ELIMIT,
                       "the pattern has more than the limit of %d entries",
                       TA_MAX_ENTRIES);
    if (ta_grow(&grid->moves, &grid->capacity, grid->count + 1, sizeof(*move),
                err))
        return -1;
    grid->moves[grid->count++] = *move;
    return 0;
}

/* Faces, and with diagonals all else of the 3^axes cells around one. */
static int plan_halo(struct expansion *grid, int32_t stride, double bytes,
                     struct ta_error *err)
{
    const struct ta_pattern *pattern = &grid->pattern;
    unsigned cells = 1;

    for (unsigned a = 0; a < pattern->axes; a++)
        cells *= 3;
    for (unsigned cell = 0; cell < cells; cell++) {
        struct move move = {0};
        double lightest = TA_MAX_WEIGHT;
        double share = 1;
        unsigned moved = 0;

        for (unsigned a = pattern->axes, digits = cell; a--; digits /= 3) {
            move.offset[a] = ((int32_t)(digits % 3) - 1) * stride;
            if (!move.offset[a])
                continue;
            lightest =
                pattern->extent[a] > 1 ? fmin(lightest, pattern->weight[a]) : 0;
            if (moved++)
                share *= pattern->diagonals;
        }
        move.bytes = moved ? whole_bytes(bytes * lightest * share) : 0;
        if (add_move(grid, &move, err))
            return -1;
    }
    return 0;
}

/* Each level doubles the stride and halves the block along every axis. */
static int plan_levels(struct expansion *grid, uint32_t levels,
                       struct ta_error *err)
{
    for (uint32_t level = 0; level < levels; level++)
        if (plan_halo(grid, 1 << level,
                      ldexp((double)grid->pattern.bytes,
                            -(int)(level * (grid->pattern.axes - 1))),
                      err))
            return -1;
    return 0;
}

static int plan_multicast(struct expansion *grid, struct ta_error *err)
{
    const struct ta_pattern *pattern = &grid->pattern;

    for (int64_t k = -(int64_t)pattern->reach; k <= pattern->reach; k++) {
        int64_t offset = k * pattern->stride;
        struct move move = {{(int32_t)(offset % grid->ranks)}, pattern->bytes};

        if (move.offset[0] &&
            (pattern->periodic[0] || offset == move.offset[0]) &&
            add_move(grid, &move, err))
            return -1;
    }
    return 0;
}

/* The file is a 2D array, stored by rows. A line of one tile is followed by
 * the next tile's. The last tile's is followed by the first tile's next line,
 * and at the very end by the first tile below. */
static int plan_tiles(struct expansion *grid, struct ta_error *err)
{
    struct ta_pattern *pattern = &grid->pattern;
    int32_t last = (int32_t)pattern->extent[1] - 1;
    uint64_t line = whole_bytes((double)pattern->bytes / pattern->lines);

    pattern->periodic[0] = pattern->periodic[1] = false;
    for (int32_t way = -1; way <= 1; way += 2) {
        struct move beside = {{0, way}, pattern->bytes};
        struct move back = {{0, way * last}, last ? pattern->bytes - line : 0};
        struct move below = {{way, -way * last}, line};

        if (add_move(grid, &beside, err) || add_move(grid, &back, err) ||
            add_move(grid, &below, err))
            return -1;
    }
    return 0;
}

static void find_steps(struct expansion *grid)
{
    const struct ta_pattern *pattern = &grid->pattern;
    uint32_t step = 1;

    for (unsigned i = 0; i < pattern->axes; i++) {
        unsigned a = pattern->first_fastest ? i : pattern->axes - 1 - i;

        grid->step[a] = step;
        step *= pattern->extent[a];
    }
}

static int plan(struct expansion *grid, struct ta_error *err)
{
    const struct ta_pattern *pattern = &grid->pattern;

    switch (pattern->rule) {
    case TA_RULE_MULTIGRID:
        return plan_levels(grid, pattern->levels, err);
    case TA_RULE_MULTICAST:
        return plan_multicast(grid, err);
    case TA_RULE_TILEIO:
        return plan_tiles(grid, err);
    default:
        return plan_levels(grid, 1, err);
    }
}

/* False if the move leaves the grid. */
static bool follow(const struct expansion *grid, const int32_t *at,
                   const struct move *move, uint32_t *cell)
{
    *cell = 0;
    for (unsigned a = 0; a < grid->pattern.axes; a++) {
        int32_t extent = (int32_t)grid->pattern.extent[a];
        int32_t there = at[a] + move->offset[a];

        if (there < 0 || there >= extent) {
            if (!grid->pattern.periodic[a])
                return false;
            there = (there % extent + extent) % extent;
        }
        *cell += (uint32_t)there * grid->step[a];
    }
    return true;
}

static int add_cell(struct expansion *grid, uint32_t cell, struct ta_error *err)
{
    const uint32_t *rank_of = grid->rank_of;
    int32_t at[TA_GRID_MAX_AXES] = {0};
    uint32_t other;

    for (unsigned a = 0; a < grid->pattern.axes; a++)
        at[a] = (int32_t)(cell / grid->step[a] % grid->pattern.extent[a]);
    for (size_t m = 0; m < grid->count; m++)
        if (follow(grid, at, &grid->moves[m], &other) && other != cell &&
            ta_builder_add(&grid->builder, rank_of ? rank_of[cell] : cell,
                           rank_of ? rank_of[other] : other,
                           grid->moves[m].bytes, 0, err))
            return -1;
    return 0;
}

static int shuffle(struct expansion *grid, struct ta_error *err)
{
    struct ta_random random = {grid->pattern.shuffle};

    grid->rank_of = ta_alloc(grid->ranks, sizeof(uint32_t), err);
    if (!grid->rank_of)
        return -1;
    for (uint32_t cell = 0; cell < grid->ranks; cell++)
        grid->rank_of[cell] = cell;
    ta_random_shuffle(&random, grid->rank_of, grid->ranks);
    return 0;
}

static int build_matrix(struct expansion *grid, struct ta_profile *profile,
                        struct ta_error *err)
{
    struct ta_kind_traffic *kind =
        &profile->kind[grid->pattern.rule == TA_RULE_TILEIO
                           ? TA_KIND_FILE
                           : TA_KIND_POINT_TO_POINT];

    if (plan(grid, err) || ta_builder_init(&grid->builder, grid->ranks,
                                           grid->count * grid->ranks, err))
        return -1;
    for (uint32_t cell = 0; cell < grid->ranks; cell++)
        if (add_cell(grid, cell, err))
            return -1;
    ta_traffic_destroy(kind->matrix);
    kind->matrix = ta_builder_finish(&grid->builder, err);
    return kind->matrix ? 0 : -1;
}

/* One call on each line of cells along the axis. */
static int add_lines(const struct expansion *grid, unsigned axis,
                     struct ta_phases *phases, struct ta_error *err)
{
    uint32_t size = grid->pattern.extent[axis];
    uint32_t step = grid->step[axis];
    uint64_t bytes =
        whole_bytes((double)grid->pattern.bytes * grid->pattern.weight[axis]);

    for (uint32_t cell = 0; bytes && size > 1 && cell < grid->ranks; cell++) {
        if (cell / step % size)
            continue;
        uint32_t *member = ta_alloc(size, sizeof(*member), err);

        if (!member)
            return -1;
        for (uint32_t i = 0, at = cell; i < size; i++, at += step)
            member[i] = grid->rank_of ? grid->rank_of[at] : at;
        phases->calls[phases->calls_count++] =
            (struct ta_calls){.communicator = phases->communicator_count,
                              .operation = TA_OP_ALLTOALLV,
                              .bytes = bytes,
                              .count = 1};
        phases->communicator[phases->communicator_count++] =
            (struct ta_communicator){size, member, TA_MEMBERS_FIXED};
    }
    return 0;
}

static int build_calls(const struct expansion *grid, struct ta_phases *phases,
                       struct ta_error *err)
{
    const struct ta_pattern *pattern = &grid->pattern;
    size_t lines = 0;

    for (unsigned a = 0; a < pattern->axes; a++)
        lines += pattern->extent[a] > 1 ? grid->ranks / pattern->extent[a] : 0;
    ta_phases_clear(phases);
    phases->phase = ta_alloc(1, sizeof(*phases->phase), err);
    phases->communicator = ta_alloc(lines, sizeof(*phases->communicator), err);
    phases->calls = ta_alloc(lines, sizeof(*phases->calls), err);
    if (!phases->phase || !phases->communicator || !phases->calls)
        return -1;
    phases->phase[phases->count++].repeats = 1;
    for (unsigned a = 0; a < pattern->axes; a++)
        if (add_lines(grid, a, phases, err))
            return -1;
    return 0;
}

static int build(struct expansion *grid, struct ta_profile *profile,
                 struct ta_error *err)
{
    int status = grid->pattern.shuffle ? shuffle(grid, err) : 0;

    find_steps(grid);
    if (!status)
        status = grid->pattern.rule == TA_RULE_ALLTOALL
                     ? build_calls(grid, &profile->phases, err)
                     : build_matrix(grid, profile, err);
    ta_builder_clear(&grid->builder);
    free(grid->moves);
    free(grid->rank_of);
    return status;
}

/* Were the extents that open leaves to the rank count chosen as it allows? */
static int check_guess(const struct ta_pattern *open, const uint32_t *extent,
                       struct ta_error *err)
{
    uint32_t product = 1;
    uint32_t previous = 0;
    unsigned chosen = 0;
    bool equal = true;

    for (unsigned a = 0; a < open->axes; a++) {
        if (open->extent[a])
            continue;
        equal &= !chosen++ || extent[a] == previous;
        previous = extent[a];
        product *= extent[a];
    }
    if (chosen < 2 || open->guess == TA_GUESS_ALWAYS ||
        (open->guess == TA_GUESS_REGULAR &&
         (equal || !(product & (product - 1)))))
        return 0;
    return TA_FAIL(err, TA_EINPUT,
                   "the rank count does not tell this program's grid; give "
                   "it after the profile's name, as NAME:%.*s",
                   (int)(2 * open->axes - 1), "XxYxZxTxU");
}

static int choose_extents(struct ta_pattern *pattern, uint32_t ranks,
                          struct ta_warnings *warnings, struct ta_error *err)
{
    struct ta_pattern other = *pattern;

    if (ranks > TA_MAX_RANKS)
        return TA_FAIL(err, TA_ELIMIT, "%u ranks; the limit is %d", ranks,
                       TA_MAX_RANKS);
    if (ta_dims_create(ranks, pattern->axes, pattern->split, pattern->extent,
                       err) ||
        check_guess(&other, pattern->extent, err) ||
        ta_dims_create(ranks, other.axes, TA_SPLIT_OPENMPI, other.extent, err))
        return -1;
    if (!pattern->split_stated &&
        memcmp(pattern->extent, other.extent, sizeof(other.extent)) != 0)
        ta_warn(warnings,
                "Open MPI's MPI_Dims_create splits %u ranks less evenly than "
                "this pattern; add split=openmpi if the program calls it, "
                "else split=balanced",
                ranks);
    return 0;
}

int ta_pattern_expand(struct ta_profile *profile, uint32_t ranks,
                      struct ta_warnings *warnings, struct ta_error *err)
{
    struct expansion grid = {.ranks = profile->ranks ? profile->ranks : ranks};
    struct ta_buffer text = {0};

    if (ta_pattern_parse(&grid.pattern, ta_span_of(profile->pattern), err))
        return -1;
    if (grid.pattern.rule == TA_RULE_TRAINING)
        return ta_training_expand(&grid.pattern.training, profile, err);
    if (!grid.ranks)
        return 0;
    if (choose_extents(&grid.pattern, grid.ranks, warnings, err))
        return -1;
    grid.pattern.split = TA_SPLIT_BALANCED;
    grid.pattern.split_stated = false;
    grid.pattern.guess = TA_GUESS_ALWAYS;
    ta_pattern_format(&grid.pattern, &text);
    if (ta_buffer_check(&text, err) || build(&grid, profile, err)) {
        ta_buffer_clear(&text);
        return -1;
    }
    free(profile->pattern);
    profile->pattern = text.data;
    profile->ranks = grid.ranks;
    return 0;
}
