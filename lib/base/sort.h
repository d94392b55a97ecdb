/* sort.h - sort numbers in ascending order. With none, values may be NULL. */
#ifndef TA_BASE_SORT_H
#define TA_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

void ta_sort_u32(uint32_t *values, size_t count);
void ta_sort_u64(uint64_t *values, size_t count);
void ta_sort_doubles(double *values, size_t count);

#endif
