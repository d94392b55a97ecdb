#include "lib/base/sort.h"

#include <stdlib.h>

#define ORDER(type, a, b)                                                      \
    ((*(const type *)(a) > *(const type *)(b)) -                               \
     (*(const type *)(a) < *(const type *)(b)))

static int order_u32(const void *a, const void *b)
{
    return ORDER(uint32_t, a, b);
}

static int order_u64(const void *a, const void *b)
{
    return ORDER(uint64_t, a, b);
}

static int order_doubles(const void *a, const void *b)
{
    return ORDER(double, a, b);
}

void ta_sort_u32(uint32_t *values, size_t count)
{
    if (count > 1)
        qsort(values, count, sizeof(*values), order_u32);
}

void ta_sort_u64(uint64_t *values, size_t count)
{
    if (count > 1)
        qsort(values, count, sizeof(*values), order_u64);
}

void ta_sort_doubles(double *values, size_t count)
{
    if (count > 1)
        qsort(values, count, sizeof(*values), order_doubles);
}
