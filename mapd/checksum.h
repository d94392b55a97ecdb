/* checksum.h - a cache file: its content, then a hash of that content and of
 * the entry's key. A torn, damaged or misplaced file has the wrong checksum. */
#ifndef MAPD_CHECKSUM_H
#define MAPD_CHECKSUM_H

#include <stdbool.h>

#include "lib/base/hash.h"

#define CHECKSUM_BYTES TA_HASH_BYTES

/* Write to an empty file, which a failure leaves empty. */
int checksum_write(int fd, const struct ta_hash *key, const void *content,
                   size_t size);

/* Check a whole file. Its content is all but the last CHECKSUM_BYTES. */
bool checksum_matches(const struct ta_hash *key, const void *file, size_t size);

#endif
