/* The recorder's flattening of random nested types, against MPI_Pack. Where
 * MPI has large-count constructors, half the types are made with those. */
#include <stdio.h>
#include <string.h>

#include "lib/base/random.h"
#include "tests/recorder/traffic.h"
#include "tools/recorder/layout.h"

#define TYPES 500
#define DEPTH 3

#define COUNTS(...) ((int[]){__VA_ARGS__})
#define LARGE(...) ((MPI_Count[]){__VA_ARGS__})

static struct ta_random generator = {5};

static int pick(int low, int high)
{
    return low + (int)ta_random_below(&generator, high - low + 1);
}

#if MPI_VERSION >= 4
static MPI_Datatype wrap_large(MPI_Datatype item, int a, int b, int extent)
{
    MPI_Datatype type;

    switch (pick(0, 4)) {
    case 0:
        MPI_Type_vector_c(a, b, 4, item, &type);
        break;
    case 1:
        MPI_Type_indexed_c(2, LARGE(a, b), LARGE(5, 1), item, &type);
        break;
    case 2:
        MPI_Type_create_struct_c(2, LARGE(a, b), LARGE(0, 4 * extent),
                                 (MPI_Datatype[]){item, MPI_INT}, &type);
        break;
    case 3:
        MPI_Type_create_subarray_c(2, LARGE(4, 5), LARGE(a, b), LARGE(1, 2),
                                   MPI_ORDER_FORTRAN, item, &type);
        break;
    default:
        MPI_Type_create_darray_c(
            4, a, 2, LARGE(4, 5),
            COUNTS(MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC),
            COUNTS(MPI_DISTRIBUTE_DFLT_DARG, b), COUNTS(2, 2), MPI_ORDER_C,
            item, &type);
    }
    return type;
}
#endif

static MPI_Datatype wrap(MPI_Datatype item)
{
    int order = pick(0, 1) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    int a = pick(1, 3);
    int b = pick(1, 3);
    MPI_Aint lower;
    MPI_Aint extent;
    MPI_Datatype type;

    MPI_Type_get_extent(item, &lower, &extent);
#if MPI_VERSION >= 4
    if (pick(0, 1))
        return wrap_large(item, a, b, (int)extent);
#endif
    switch (pick(0, 7)) {
    case 0:
        MPI_Type_contiguous(a, item, &type);
        break;
    case 1:
        MPI_Type_vector(a, b, 4, item, &type);
        break;
    case 2:
        MPI_Type_create_hvector(a, b, 3 * extent + 4, item, &type);
        break;
    case 3:
        MPI_Type_indexed(3, COUNTS(a, 0, b), COUNTS(5, 4, 1), item, &type);
        break;
    case 4:
        MPI_Type_create_struct(2, COUNTS(a, b), (MPI_Aint[]){16, 0},
                               (MPI_Datatype[]){item, MPI_INT}, &type);
        break;
    case 5:
        MPI_Type_create_resized(item, 0, extent + 4 * a, &type);
        break;
    case 6:
        MPI_Type_create_subarray(2, COUNTS(4, 5), COUNTS(a, b), COUNTS(1, 2),
                                 order, item, &type);
        break;
    default:
        MPI_Type_create_darray(
            4, a, 2, COUNTS(5, 4),
            COUNTS(MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_BLOCK),
            COUNTS(b, MPI_DISTRIBUTE_DFLT_DARG), COUNTS(2, 2), order, item,
            &type);
    }
    return type;
}

static int agrees(MPI_Datatype type)
{
    struct ta_layout layout = {0};
    int packed = 0;

    MPI_Pack(out, 1, type, in, BUFFER_BYTES, &packed, MPI_COMM_SELF);
    int same = !ta_layout_read(&layout, type) && layout.size == packed;

    for (size_t i = 0; same && i < layout.count; i++) {
        const struct ta_piece *piece = &layout.pieces[i];

        same = !memcmp(in + piece->before, out + piece->offset, piece->length);
    }
    ta_layout_clear(&layout);
    return same;
}

void case_layouts(void)
{
    int agreed = 0;

    for (int i = 0; i < BUFFER_BYTES; i++)
        out[i] = (char)pick(0, 127);
    for (int i = 0; i < TYPES; i++) {
        MPI_Datatype type = MPI_INT;

        for (int depth = pick(1, DEPTH); depth; depth--) {
            MPI_Datatype item = type;

            type = wrap(item);
            if (item != MPI_INT)
                MPI_Type_free(&item);
        }
        MPI_Type_commit(&type);
        agreed += agrees(type);
        MPI_Type_free(&type);
    }
    printf("%d types agree\n", agreed);
}
