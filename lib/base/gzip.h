/* gzip.h - gzip files (RFC 1952), of any number of members. */
#ifndef TA_BASE_GZIP_H
#define TA_BASE_GZIP_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/error.h"

/* Append what packed unpacks to, if that is at most max_bytes. name is for
 * messages. */
int ta_gzip_unpack(const struct ta_buffer *packed, const char *name,
                   uint64_t max_bytes, struct ta_buffer *out,
                   struct ta_error *err);

/* How many bytes a sound file unpacks to, found in a time that depends on its
 * packed size alone. Counting ends once it has passed enough_bytes. For a
 * damaged file the answer means nothing. */
uint64_t ta_gzip_measure(const void *packed, size_t size,
                         uint64_t enough_bytes);

#endif
