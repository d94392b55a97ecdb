/* checksum.h - a cache file: its content, then a hash of that content and of
 * the entry's key. A torn, damaged or misplaced file has the wrong seal. */
#ifndef MAPD_CHECKSUM_H
#define MAPD_CHECKSUM_H

#include <stdbool.h>

#include "lib/base/hash.h"

#define SEAL_BYTES TA_HASH_BYTES

/* Write to an empty file, which a failure leaves empty. */
int seal_write(int fd, const struct ta_hash *key, const void *content,
               size_t size);

/* Check a whole file. Its content is all but the last SEAL_BYTES. */
bool seal_is_whole(const struct ta_hash *key, const void *file, size_t size);

#endif
