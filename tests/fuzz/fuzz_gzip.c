/* A gzip file: it never unpacks to more than the limit. */
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

#include "lib/text/gzip.h"

#define LIMIT_BYTES 65536

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ta_buffer packed = {0};
    struct ta_buffer plain = {0};

    ta_buffer_add(&packed, data, size);
    if (!ta_gzip_unpack(&packed, "", LIMIT_BYTES, &plain, NULL) &&
        plain.size > LIMIT_BYTES)
        abort();
    ta_buffer_clear(&packed);
    ta_buffer_clear(&plain);
    return 0;
}
