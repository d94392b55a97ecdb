/* hostlist.h - Slurm's lists of names, such as n[01-16,20], and of counts.
 *
 * A list keeps its order and its repeats, and holds ranges as ranges. Names are
 * ASCII letters, digits and -_.:+@/%~, and n08 is not n8. */
#ifndef TA_SLURM_HOSTLIST_H
#define TA_SLURM_HOSTLIST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/error.h"
#include "lib/base/limits.h"
#include "lib/base/span.h"

#define TA_NO_HOST UINT32_MAX
#define TA_HOST_BYTES (TA_MAX_NAME_BYTES + 1)

struct ta_hostlist;

struct ta_hostlist *ta_hostlist_create(struct ta_error *err);
/* Accepts NULL. */
void ta_hostlist_destroy(struct ta_hostlist *list);

/* Append an expression, whose items are parted by commas or blanks. Several
 * brackets multiply, the last fastest. More than TA_MAX_NODES names in the
 * list is TA_ELIMIT. A failure may leave some of the names appended. */
int ta_hostlist_add(struct ta_hostlist *list, struct ta_span text,
                    struct ta_error *err);
/* Append one plain name. */
int ta_hostlist_add_name(struct ta_hostlist *list, struct ta_span name,
                         struct ta_error *err);
/* Create and add. The result may be empty. */
struct ta_hostlist *ta_hostlist_parse(struct ta_span text,
                                      struct ta_error *err);

bool ta_hostlist_is_name(struct ta_span name);

uint32_t ta_hostlist_count(const struct ta_hostlist *list);
/* Write the name at index, and return its length. */
size_t ta_hostlist_name(const struct ta_hostlist *list, uint32_t index,
                        char name[TA_HOST_BYTES]);
/* Every name and then NULL, in one block for free(). */
const char **ta_hostlist_expand(const struct ta_hostlist *list,
                                struct ta_error *err);

/* Append a short expression for the list, in its order, that every release of
 * Slurm reads. */
void ta_hostlist_write(const struct ta_hostlist *list, struct ta_buffer *out);
/* The same for an array of names. */
int ta_hostlist_compress(const char *const *names, size_t count,
                         struct ta_buffer *out, struct ta_error *err);

/* Prepare a finished list for ta_hostlist_find(), in time that depends on its
 * ranges, not its names. A repeated name is an error that names it. */
int ta_hostlist_index(struct ta_hostlist *list, struct ta_error *err);
/* A name's index, or TA_NO_HOST. */
uint32_t ta_hostlist_find(const struct ta_hostlist *list, struct ta_span name);

/* Fill counts, which has a place for each of `nodes` nodes, from one number
 * for all of them or from Slurm's 32(x3),16. Each is 1 to TA_MAX_RANKS. */
int ta_counts_parse(struct ta_span text, uint32_t nodes, uint32_t *counts,
                    struct ta_error *err);
void ta_counts_write(const uint32_t *counts, uint32_t nodes,
                     struct ta_buffer *out);

#endif
