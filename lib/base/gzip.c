#include "lib/base/gzip.h"

#include <inttypes.h>
#include <limits.h>

#define ZLIB_CONST
#include <zlib.h>

#define CHUNK_BYTES 32768
/* Deflate packs at most this many bytes into one. */
#define BEST_RATIO 1032

static int too_large(const char *name, uint64_t max_bytes, struct ta_error *err)
{
    return TA_FAIL(err, TA_ELIMIT,
                   "%s: unpacks to more than the limit of %" PRIu64 " bytes",
                   name, max_bytes);
}

int ta_gzip_unpack(const struct ta_buffer *packed, const char *name,
                   uint64_t max_bytes, struct ta_buffer *out,
                   struct ta_error *err)
{
    if (packed->size > max_bytes / BEST_RATIO &&
        ta_gzip_measure(packed->data, packed->size, max_bytes) > max_bytes)
        return too_large(name, max_bytes, err);

    unsigned char chunk[CHUNK_BYTES];
    const unsigned char *end = (unsigned char *)packed->data + packed->size;
    z_stream stream = {.next_in = (unsigned char *)packed->data};
    uint64_t total = 0;
    int state = inflateInit2(&stream, 16 + MAX_WBITS);

    while (state == Z_OK && total <= max_bytes) {
        size_t left = (size_t)(end - stream.next_in);

        stream.avail_in = left < UINT_MAX ? (unsigned)left : UINT_MAX;
        stream.next_out = chunk;
        stream.avail_out = sizeof(chunk);
        state = inflate(&stream, Z_NO_FLUSH);
        total += sizeof(chunk) - stream.avail_out;
        ta_buffer_add(out, chunk, sizeof(chunk) - stream.avail_out);
        if (ta_buffer_check(out, NULL))
            state = Z_MEM_ERROR;
        /* Tape archives pad with zeros; anything else is another member. */
        while (state == Z_STREAM_END && stream.next_in < end &&
               !*stream.next_in)
            stream.next_in++;
        if (state == Z_STREAM_END && stream.next_in < end)
            state = inflateReset(&stream);
    }
    inflateEnd(&stream);
    if (total > max_bytes)
        return too_large(name, max_bytes, err);
    if (state == Z_MEM_ERROR)
        return TA_FAIL(err, TA_ENOMEM, "%s: no memory to unpack it", name);
    if (state != Z_STREAM_END)
        return TA_FAIL(err, TA_EINPUT, "%s: the gzip data is %s", name,
                       state == Z_BUF_ERROR ? "cut short" : "damaged");
    return 0;
}
