/* hash.h - SHA-256, which names profiles and cached answers. */
#ifndef TA_BASE_HASH_H
#define TA_BASE_HASH_H

#include <stddef.h>

#define TA_HASH_BYTES 32
#define TA_HASH_TEXT_BYTES (2 * TA_HASH_BYTES + 1)

struct ta_hash {
    unsigned char bytes[TA_HASH_BYTES];
};

struct ta_hash ta_hash_of(const void *bytes, size_t size);

/* Lower-case hexadecimal. */
void ta_hash_text(const struct ta_hash *hash, char text[TA_HASH_TEXT_BYTES]);

#endif
