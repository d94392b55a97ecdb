/* alloc.h - arrays with checked sizes. Release them with free(). */
#ifndef TA_BASE_ALLOC_H
#define TA_BASE_ALLOC_H

#include <stddef.h>

#include "lib/base/error.h"

#define TA_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed, and never NULL on success, even for a count of 0. */
void *ta_alloc(size_t count, size_t size, struct ta_error *err)
    __attribute__((malloc));

void *ta_copy(const void *items, size_t count, size_t size,
              struct ta_error *err);

/* Make room for `needed` items in the array whose address is given, as in
 * ta_grow(&items, &capacity, n + 1, sizeof(*items), err). New room is not
 * zeroed. A failure leaves the array as it was. */
int ta_grow(void *array_address, size_t *capacity, size_t needed, size_t size,
            struct ta_error *err);

/* Keep a few megabytes of freed memory for reuse: faulting in fresh pages costs
 * more than copying a message. It affects the whole process, so only a main
 * function may call it. */
void ta_alloc_keep_freed(void);

#endif
