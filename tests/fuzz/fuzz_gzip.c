/* A gzip file: where zlib finds it sound, our measure of it must agree. */
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

#include "lib/base/gzip.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint64_t measured = ta_gzip_measure(data, size, UINT64_MAX);
    struct ta_buffer packed = {0};
    struct ta_buffer plain = {0};

    ta_buffer_add(&packed, data, size);
    if (!ta_gzip_unpack(&packed, "", UINT64_MAX, &plain, NULL) &&
        plain.size != measured)
        abort();
    ta_buffer_clear(&packed);
    ta_buffer_clear(&plain);
    return 0;
}
