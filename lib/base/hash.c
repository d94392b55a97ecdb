#include "lib/base/hash.h"

#include <nettle/sha2.h>

struct ta_hash ta_hash_of(const void *bytes, size_t size)
{
    struct sha256_ctx context;
    struct ta_hash hash;

    sha256_init(&context);
    if (size)
        sha256_update(&context, size, bytes);
    sha256_digest(&context, sizeof(hash.bytes), hash.bytes);
    return hash;
}

void ta_hash_text(const struct ta_hash *hash, char text[TA_HASH_TEXT_BYTES])
{
    static const char digits[] = "0123456789abcdef";

    for (size_t i = 0; i < TA_HASH_BYTES; i++) {
        text[2 * i] = digits[hash->bytes[i] >> 4];
        text[2 * i + 1] = digits[hash->bytes[i] & 15];
    }
    text[TA_HASH_TEXT_BYTES - 1] = '\0';
}
