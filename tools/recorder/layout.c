#include "tools/recorder/layout.h"

#include <stdbool.h>
#include <stdlib.h>

#include "lib/base/alloc.h"

#define MAX_DIMENSIONS 32

/* Missing from a library with MPICH's ABI that is older than MPI 4. */
#if MPI_VERSION >= 4
#pragma weak PMPI_Type_get_envelope_c
#pragma weak PMPI_Type_get_contents_c
#endif

/* The arguments that a type was made with. Its numbers are its constructor's
 * integers and then its addresses, however large their C types were. */
struct recipe {
    int combiner;
    int64_t *numbers;
    MPI_Datatype *types;
    MPI_Count type_count;
};

struct envelope {
    MPI_Count integers;
    MPI_Count addresses;
    MPI_Count large;
    MPI_Count types;
    int combiner;
};

/* The indices that one dimension of an array has: `length` in each `period`,
 * from `first` up to `size`. */
struct axis {
    int64_t size;
    int64_t first;
    int64_t length;
    int64_t period;
    int64_t stride_bytes;
};

void ta_layout_clear(struct ta_layout *layout)
{
    free(layout->pieces);
    *layout = (struct ta_layout){0};
}

static struct envelope envelope_of(MPI_Datatype type)
{
    struct envelope e = {.combiner = MPI_COMBINER_NAMED};
    int counts[3] = {0};

#if MPI_VERSION >= 4
    /* The older call is an error on a type with large counts. */
    if (PMPI_Type_get_envelope_c) {
        PMPI_Type_get_envelope_c(type, &e.integers, &e.addresses, &e.large,
                                 &e.types, &e.combiner);
        return e;
    }
#endif
    PMPI_Type_get_envelope(type, &counts[0], &counts[1], &counts[2],
                           &e.combiner);
    return (struct envelope){counts[0], counts[1], 0, counts[2], e.combiner};
}

static bool is_predefined(int combiner)
{
    return combiner == MPI_COMBINER_NAMED ||
           combiner == MPI_COMBINER_F90_REAL ||
           combiner == MPI_COMBINER_F90_COMPLEX ||
           combiner == MPI_COMBINER_F90_INTEGER;
}

static int get_contents(MPI_Datatype type, const struct envelope *e,
                        int *integers, MPI_Aint *addresses, MPI_Count *large,
                        MPI_Datatype *types)
{
#if MPI_VERSION >= 4
    if (e->large)
        return PMPI_Type_get_contents_c(type, e->integers, e->addresses,
                                        e->large, e->types, integers, addresses,
                                        large, types);
#endif
    (void)large;
    return PMPI_Type_get_contents(type, (int)e->integers, (int)e->addresses,
                                  (int)e->types, integers, addresses, types);
}

static int read_recipe(struct recipe *recipe, MPI_Datatype type,
                       const struct envelope *e)
{
    int *integers = ta_alloc(e->integers, sizeof(int), NULL);
    MPI_Aint *addresses = ta_alloc(e->addresses, sizeof(MPI_Aint), NULL);
    MPI_Count *large = ta_alloc(e->large, sizeof(MPI_Count), NULL);
    /* The integers that come before the large counts in the constructor. */
    MPI_Count leading = e->combiner == MPI_COMBINER_SUBARRAY ? 1
                        : e->combiner == MPI_COMBINER_DARRAY ? 3
                                                             : 0;
    int status = -1;

    recipe->combiner = e->combiner;
    recipe->types = ta_alloc(e->types, sizeof(MPI_Datatype), NULL);
    recipe->numbers =
        ta_alloc(e->integers + e->addresses + e->large, sizeof(int64_t), NULL);
    if (integers && addresses && large && recipe->types && recipe->numbers &&
        !get_contents(type, e, integers, addresses, large, recipe->types)) {
        for (MPI_Count i = 0; i < e->integers; i++)
            recipe->numbers[i < leading ? i : i + e->large] = integers[i];
        for (MPI_Count i = 0; i < e->large; i++)
            recipe->numbers[leading + i] = large[i];
        for (MPI_Count i = 0; i < e->addresses; i++)
            recipe->numbers[e->integers + e->large + i] = addresses[i];
        recipe->type_count = e->types;
        status = 0;
    }
    free(integers);
    free(addresses);
    free(large);
    return status;
}

static void clear_recipe(struct recipe *recipe)
{
    for (MPI_Count i = 0; i < recipe->type_count; i++)
        if (!is_predefined(envelope_of(recipe->types[i]).combiner))
            PMPI_Type_free(&recipe->types[i]);
    free(recipe->types);
    free(recipe->numbers);
}

static int add_piece(struct ta_layout *layout, int64_t offset, int64_t length)
{
    struct ta_piece *last =
        layout->count ? &layout->pieces[layout->count - 1] : NULL;

    if (length <= 0)
        return 0;
    if (last && last->offset + last->length == offset)
        last->length += length;
    else if (layout->count == TA_MAX_LAYOUT_PIECES ||
             ta_grow(&layout->pieces, &layout->capacity, layout->count + 1,
                     sizeof(*last), NULL))
        return -1;
    else
        layout->pieces[layout->count++] =
            (struct ta_piece){offset, length, layout->size};
    layout->size += length;
    return 0;
}

/* Add `copies` of item, one after the other from offset on. */
static int add_items(struct ta_layout *layout, const struct ta_layout *item,
                     int64_t offset, int64_t copies)
{
    if (item->count == 1 && item->size == item->extent)
        return add_piece(layout, offset + item->pieces[0].offset,
                         copies * item->size);
    for (int64_t c = 0; item->count && c < copies; c++, offset += item->extent)
        for (size_t i = 0; i < item->count; i++)
            if (add_piece(layout, offset + item->pieces[i].offset,
                          item->pieces[i].length))
                return -1;
    return 0;
}

/* The axes are in order from the slowest. */
static int add_array(struct ta_layout *layout, const struct ta_layout *item,
                     const struct axis *axis, int64_t axes, int64_t offset)
{
    int status = 0;

    for (int64_t at = axis->first; !status && at < axis->size;
         at += axis->period) {
        int64_t end =
            at + axis->length < axis->size ? at + axis->length : axis->size;

        if (axes == 1)
            status = add_items(layout, item, offset + at * axis->stride_bytes,
                               end - at);
        for (int64_t i = at; !status && axes > 1 && i < end; i++)
            status = add_array(layout, item, axis + 1, axes - 1,
                               offset + i * axis->stride_bytes);
    }
    return status;
}

/* The numbers of a subarray: dimensions, sizes, subsizes, starts, order. */
static struct axis subarray_axis(const int64_t *n, int64_t d)
{
    int64_t size = n[1 + d];

    return (struct axis){size, n[1 + 2 * n[0] + d], n[1 + n[0] + d], size, 0};
}

/* Those of a distributed array: processes, rank, dimensions, sizes,
 * distributions, their arguments, the process grid, order. */
static struct axis darray_axis(const int64_t *n, int64_t d)
{
    int64_t axes = n[2];
    int64_t size = n[3 + d];
    int64_t distribution = n[3 + axes + d];
    int64_t length = n[3 + 2 * axes + d];
    const int64_t *grid = &n[3 + 3 * axes];
    int64_t place = n[1];

    for (int64_t later = d + 1; later < axes; later++)
        place /= grid[later];
    if (distribution == MPI_DISTRIBUTE_NONE)
        return (struct axis){size, 0, size, size, 0};
    if (length == MPI_DISTRIBUTE_DFLT_DARG)
        length = distribution == MPI_DISTRIBUTE_CYCLIC
                     ? 1
                     : (size + grid[d] - 1) / grid[d];
    return (struct axis){size, place % grid[d] * length, length,
                         grid[d] * length, 0};
}

static int add_array_type(struct ta_layout *layout,
                          const struct ta_layout *item,
                          const struct recipe *recipe)
{
    const int64_t *n = recipe->numbers;
    bool sub = recipe->combiner == MPI_COMBINER_SUBARRAY;
    int64_t count = sub ? n[0] : n[2];
    int64_t order = sub ? n[1 + 3 * count] : n[3 + 4 * count];
    int64_t stride_bytes = item->extent;
    struct axis axes[MAX_DIMENSIONS];

    if (count < 1 || count > MAX_DIMENSIONS)
        return -1;
    for (int64_t i = count; i--;) {
        int64_t d = order == MPI_ORDER_C ? i : count - 1 - i;

        axes[i] = sub ? subarray_axis(n, d) : darray_axis(n, d);
        if (axes[i].period <= 0)
            return -1;
        axes[i].stride_bytes = stride_bytes;
        stride_bytes *= axes[i].size;
    }
    return add_array(layout, item, axes, count, 0);
}

/* Block i of a type whose first number counts its blocks. */
static int add_block(struct ta_layout *layout, const struct ta_layout *item,
                     const struct recipe *recipe, int64_t i)
{
    const int64_t *n = recipe->numbers;

    switch (recipe->combiner) {
    case MPI_COMBINER_VECTOR:
        return add_items(layout, item, i * n[2] * item->extent, n[1]);
    case MPI_COMBINER_HVECTOR:
        return add_items(layout, item, i * n[2], n[1]);
    case MPI_COMBINER_INDEXED_BLOCK:
        return add_items(layout, item, n[2 + i] * item->extent, n[1]);
    case MPI_COMBINER_HINDEXED_BLOCK:
        return add_items(layout, item, n[2 + i], n[1]);
    case MPI_COMBINER_INDEXED:
        return add_items(layout, item, n[1 + n[0] + i] * item->extent,
                         n[1 + i]);
    case MPI_COMBINER_HINDEXED:
    case MPI_COMBINER_STRUCT:
        return add_items(layout, item, n[1 + n[0] + i], n[1 + i]);
    default:
        return -1;
    }
}

static int add_recipe(struct ta_layout *layout, const struct recipe *recipe)
{
    const MPI_Datatype *types = recipe->types;
    struct ta_layout item = {0};
    int status = 0;

    /* Only a struct of nothing is made from no type. */
    if (!recipe->type_count)
        return 0;
    if (ta_layout_read(&item, types[0]))
        status = -1;
    else if (recipe->combiner == MPI_COMBINER_DUP ||
             recipe->combiner == MPI_COMBINER_RESIZED)
        status = add_items(layout, &item, 0, 1);
    else if (recipe->combiner == MPI_COMBINER_CONTIGUOUS)
        status = add_items(layout, &item, 0, recipe->numbers[0]);
    else if (recipe->combiner == MPI_COMBINER_SUBARRAY ||
             recipe->combiner == MPI_COMBINER_DARRAY)
        status = add_array_type(layout, &item, recipe);
    else
        for (int64_t i = 0; !status && i < recipe->numbers[0]; i++) {
            if (i && i < recipe->type_count && types[i] != types[i - 1]) {
                ta_layout_clear(&item);
                status = ta_layout_read(&item, types[i]);
            }
            if (!status)
                status = add_block(layout, &item, recipe, i);
        }
    ta_layout_clear(&item);
    return status;
}

int ta_layout_read(struct ta_layout *layout, MPI_Datatype type)
{
    struct envelope envelope = envelope_of(type);
    struct recipe recipe = {0};
    MPI_Count size = 0;
    MPI_Count lower = 0;
    MPI_Count extent = 0;

    PMPI_Type_size_x(type, &size);
    PMPI_Type_get_extent_x(type, &lower, &extent);
    layout->extent = extent;
    if (!size || is_predefined(envelope.combiner))
        return add_piece(layout, 0, size);
    int status = read_recipe(&recipe, type, &envelope);

    if (!status)
        status = add_recipe(layout, &recipe);
    clear_recipe(&recipe);
    /* A layout that disagrees with MPI is worse than none. */
    return status || layout->size != size ? -1 : 0;
}
