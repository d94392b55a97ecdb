/* hostlist_private.h - what the list and its parser share. */
#ifndef TA_SLURM_HOSTLIST_PRIVATE_H
#define TA_SLURM_HOSTLIST_PRIVATE_H

#include "lib/slurm/hostlist.h"

#define MAX_DIGITS 18 /* any such number fits in 64 bits */

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline struct ta_span part(const char *from, const char *to)
{
    return (struct ta_span){from, (size_t)(to - from)};
}

static inline uint32_t digits_of(uint64_t number)
{
    uint32_t digits = 1;

    for (; number >= 10; number /= 10)
        digits++;
    return digits;
}

static inline void put_number(char *at, uint64_t number, uint32_t digits)
{
    for (; digits > 0; number /= 10)
        at[--digits] = (char)('0' + number % 10);
}

static inline int too_long(struct ta_span name, struct ta_error *err)
{
    return TA_FAIL(err, TA_ELIMIT, "the name '%.*s...' is over %d bytes long",
                   TA_SPAN_ARGS(name), TA_MAX_NAME_BYTES);
}

static inline int too_many(struct ta_error *err)
{
    return TA_FAIL(err, TA_ELIMIT, "a list has more than the limit of %d names",
                   TA_MAX_NODES);
}

/* Append name and the count - 1 after it, whose numbers are as long. */
int ta_hostlist_append(struct ta_hostlist *list, struct ta_span name,
                       uint64_t count, struct ta_error *err);

#endif
