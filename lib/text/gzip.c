#include "lib/text/gzip.h"

#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>

#define ZLIB_CONST
#include <zlib.h>

#define CHUNK_BYTES 65536
/* Deflate packs at most this many bytes into one. */
#define BEST_RATIO 1032
/* Counting up to a limit of gigabytes takes many seconds, so past this much a
 * file is judged by its ratio so far. */
#define SAMPLE_BYTES 268435456

/* With no out, only count. */
static int unpack(const struct ta_buffer *packed, const char *name,
                  uint64_t max_bytes, struct ta_buffer *out,
                  struct ta_error *err)
{
    unsigned char chunk[CHUNK_BYTES];
    const unsigned char *end = (unsigned char *)packed->data + packed->size;
    z_stream stream = {.next_in = (unsigned char *)packed->data};
    uint64_t total = 0;
    bool on_course = true;
    int state = inflateInit2(&stream, 16 + MAX_WBITS);

    /* Checksums would take most of the time of counting. */
    inflateValidate(&stream, out != NULL);
    while (state == Z_OK && total <= max_bytes && on_course) {
        size_t left = (size_t)(end - stream.next_in);

        stream.avail_in = left < UINT_MAX ? (unsigned)left : UINT_MAX;
        stream.next_out = chunk;
        stream.avail_out = sizeof(chunk);
        state = inflate(&stream, Z_NO_FLUSH);
        total += sizeof(chunk) - stream.avail_out;
        if (out)
            ta_buffer_add(out, chunk, sizeof(chunk) - stream.avail_out);
        if (out && ta_buffer_check(out, NULL))
            state = Z_MEM_ERROR;
        /* Tape archives pad with zeros; anything else is another member. */
        while (state == Z_STREAM_END && stream.next_in < end &&
               !*stream.next_in)
            stream.next_in++;
        if (state == Z_STREAM_END && stream.next_in < end)
            state = inflateReset(&stream);
        double part = 1 - (double)(end - stream.next_in) / (double)packed->size;

        on_course = out || total < SAMPLE_BYTES ||
                    (double)total <= part * (double)max_bytes;
    }
    inflateEnd(&stream);
    if (total > max_bytes)
        return TA_FAIL(err, TA_ELIMIT,
                       "%s: unpacks to more than the limit of %" PRIu64
                       " bytes",
                       name, max_bytes);
    if (!on_course)
        return TA_FAIL(err, TA_ELIMIT,
                       "%s: judging by its start, it unpacks to more than the "
                       "limit of %" PRIu64 " bytes; if not, unpack it first",
                       name, max_bytes);
    if (state == Z_MEM_ERROR)
        return TA_FAIL(err, TA_ENOMEM, "%s: no memory to unpack it", name);
    if (state != Z_STREAM_END)
        return TA_FAIL(err, TA_EINPUT, "%s: the gzip data is %s", name,
                       state == Z_BUF_ERROR ? "cut short" : "damaged");
    return 0;
}

int ta_gzip_unpack(const struct ta_buffer *packed, const char *name,
                   uint64_t max_bytes, struct ta_buffer *out,
                   struct ta_error *err)
{
    /* The size in the trailer is no help: it wraps at 4 GiB. */
    if (packed->size > max_bytes / BEST_RATIO &&
        unpack(packed, name, max_bytes, NULL, err))
        return -1;
    return unpack(packed, name, max_bytes, out, err);
}
