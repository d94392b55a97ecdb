/* gzip.h - gzip files (RFC 1952), of any number of members. */
#ifndef TA_TEXT_GZIP_H
#define TA_TEXT_GZIP_H

#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/error.h"

/* Append what packed unpacks to, if that is at most max_bytes. A larger
 * file is refused without taking memory, and so is one that would be larger at
 * the ratio of its first 256 MiB or more. name is for messages. */
int ta_gzip_unpack(const struct ta_buffer *packed, const char *name,
                   uint64_t max_bytes, struct ta_buffer *out,
                   struct ta_error *err);

#endif
