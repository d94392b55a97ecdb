/* collector.h - make a profile from the dumps of a job's nodes. */
#ifndef TA_RECORD_COLLECTOR_H
#define TA_RECORD_COLLECTOR_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/profile/profile.h"

struct ta_collector;

struct ta_collector *ta_collector_create(struct ta_error *err);
/* Accepts NULL. */
void ta_collector_destroy(struct ta_collector *collector);

/* Add the latest snapshot of each rank in one node's dump. It fails on ranks of
 * two jobs, and on a rank whose recorder gave up. */
int ta_collector_add(struct ta_collector *collector, const void *bytes,
                     size_t size, struct ta_error *err);

/* An argv that points into strings, which each end in NUL. Free it. */
char **ta_strings_split(const struct ta_buffer *strings, struct ta_error *err);

/* The ranks that have left nothing, and the lowest of them. */
uint32_t ta_collector_missing(const struct ta_collector *collector,
                              uint32_t *first);

/* Call once. The profile is partial unless every rank reached MPI_Finalize,
 * and has rank 0's application. With no snapshot at all it fails with
 * TA_ENOTFOUND, and with no bytes between ranks with TA_EUNSUPPORTED. */
struct ta_profile *ta_collector_finish(struct ta_collector *collector,
                                       struct ta_warnings *warnings,
                                       struct ta_error *err);

/* In its place, for a run that was only checked. The sketch is known only if
 * all of the sample left theirs. */
int ta_collector_finish_sample(struct ta_collector *collector,
                               struct ta_about *about, struct ta_error *err);

#endif
