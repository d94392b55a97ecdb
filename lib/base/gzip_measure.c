/* Add up the lengths in a deflate stream (RFC 1951) without copying a byte.
 * zlib cannot do that, and needs seconds to unpack its way to a limit of
 * gigabytes; the size in a gzip trailer wraps at 4 GiB. Finding damage is left
 * to zlib. */
#include <endian.h>
#include <stdbool.h>
#include <string.h>

#include "lib/base/gzip.h"

#define LONGEST_CODE_BITS 15
#define LITERAL_SYMBOLS 288
#define DISTANCE_SYMBOLS 32
#define END_OF_BLOCK 256
#define LONGEST_MATCH 285
#define NO_SYMBOL UINT16_MAX

enum {
    STORED_BLOCK,
    FIXED_BLOCK,
    DYNAMIC_BLOCK
};
enum {
    HAS_CRC = 2,
    HAS_EXTRA = 4,
    HAS_NAME = 8,
    HAS_COMMENT = 16
};

struct scan {
    const unsigned char *data;
    size_t size;
    uint64_t bit; /* the next to read; those past the end read as 0 */
    uint64_t bytes;
    uint64_t enough_bytes;
};

/* A canonical Huffman code: its symbols from the shortest code word up. */
struct code {
    uint16_t of_length[LONGEST_CODE_BITS + 1];
    uint16_t symbols[LITERAL_SYMBOLS];
};

struct codes {
    struct code literals;
    struct code distances;
};

static bool goes_on(const struct scan *scan)
{
    return scan->bit / 8 < scan->size && scan->bytes <= scan->enough_bytes;
}

/* The next 25 bits at least. */
static uint32_t peek(const struct scan *scan)
{
    uint64_t at = scan->bit / 8;
    uint32_t word = 0;

    if (at + sizeof(word) <= scan->size)
        memcpy(&word, scan->data + at, sizeof(word));
    else if (at < scan->size)
        memcpy(&word, scan->data + at, scan->size - at);
    return le32toh(word) >> scan->bit % 8;
}

static unsigned take(struct scan *scan, unsigned bits)
{
    unsigned value = peek(scan) & ((1U << bits) - 1);

    scan->bit += bits;
    return value;
}

/* From the next whole byte on. */
static void skip_bytes(struct scan *scan, uint64_t count)
{
    scan->bit = ((scan->bit + 7) / 8 + count) * 8;
}

static void make_code(struct code *code, const uint8_t *lengths, unsigned count)
{
    unsigned next[LONGEST_CODE_BITS + 1] = {0};

    memset(code->of_length, 0, sizeof(code->of_length));
    for (unsigned i = 0; i < count; i++)
        code->of_length[lengths[i]]++;
    for (unsigned bits = 1; bits < LONGEST_CODE_BITS; bits++)
        next[bits + 1] = next[bits] + code->of_length[bits];
    for (unsigned i = 0; i < count; i++)
        if (lengths[i])
            code->symbols[next[lengths[i]]++] = (uint16_t)i;
}

static unsigned take_symbol(struct scan *scan, const struct code *code)
{
    const uint16_t *symbols = code->symbols;
    uint32_t input = peek(scan);
    unsigned place = 0; /* among the words of this length and longer */

    for (unsigned bits = 1; bits <= LONGEST_CODE_BITS; bits++, input >>= 1) {
        place = 2 * place + (input & 1);
        if (place < code->of_length[bits]) {
            scan->bit += bits;
            return symbols[place];
        }
        place -= code->of_length[bits];
        symbols += code->of_length[bits];
    }
    return NO_SYMBOL;
}

static void make_fixed_codes(struct codes *codes)
{
    uint8_t lengths[LITERAL_SYMBOLS];

    memset(lengths, 8, sizeof(lengths));
    memset(lengths + 144, 9, 112);
    memset(lengths + 256, 7, 24);
    make_code(&codes->literals, lengths, LITERAL_SYMBOLS);
    memset(lengths, 5, DISTANCE_SYMBOLS);
    make_code(&codes->distances, lengths, DISTANCE_SYMBOLS);
}

static bool take_lengths(struct scan *scan, const struct code *code,
                         uint8_t *lengths, unsigned count)
{
    for (unsigned at = 0, run; at < count; at += run) {
        unsigned symbol = take_symbol(scan, code);
        unsigned length = 0;

        if (symbol <= LONGEST_CODE_BITS) {
            length = symbol;
            run = 1;
        } else if (symbol == 16 && at > 0) {
            length = lengths[at - 1];
            run = 3 + take(scan, 2);
        } else if (symbol == 17) {
            run = 3 + take(scan, 3);
        } else if (symbol == 18) {
            run = 11 + take(scan, 7);
        } else {
            return false;
        }
        if (run > count - at)
            return false;
        memset(lengths + at, (int)length, run);
    }
    return true;
}

static bool take_codes(struct scan *scan, struct codes *codes)
{
    static const uint8_t order[] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                    11, 4,  12, 3, 13, 2, 14, 1, 15};
    uint8_t lengths[LITERAL_SYMBOLS + DISTANCE_SYMBOLS] = {0};
    unsigned literals = 257 + take(scan, 5);
    unsigned distances = 1 + take(scan, 5);
    unsigned given = 4 + take(scan, 4);
    struct code of_lengths = {0};

    for (unsigned i = 0; i < given; i++)
        lengths[order[i]] = (uint8_t)take(scan, 3);
    make_code(&of_lengths, lengths, sizeof(order));
    if (!take_lengths(scan, &of_lengths, lengths, literals + distances))
        return false;
    make_code(&codes->literals, lengths, literals);
    make_code(&codes->distances, lengths + literals, distances);
    return true;
}

static unsigned take_match_length(struct scan *scan, unsigned symbol)
{
    unsigned step = symbol - (END_OF_BLOCK + 1);

    if (symbol == LONGEST_MATCH)
        return 258;
    if (step < 8)
        return 3 + step;
    return 3 + ((4 + step % 4) << (step / 4 - 1)) + take(scan, step / 4 - 1);
}

static bool count_coded(struct scan *scan, const struct codes *codes)
{
    while (goes_on(scan)) {
        unsigned symbol = take_symbol(scan, &codes->literals);

        if (symbol < END_OF_BLOCK) {
            scan->bytes++;
            continue;
        }
        if (symbol == END_OF_BLOCK || symbol > LONGEST_MATCH)
            return symbol == END_OF_BLOCK;
        scan->bytes += take_match_length(scan, symbol);
        symbol = take_symbol(scan, &codes->distances);
        if (symbol == NO_SYMBOL)
            return false;
        scan->bit += symbol < 4 ? 0 : symbol / 2 - 1;
    }
    return false;
}

static bool count_stored(struct scan *scan)
{
    skip_bytes(scan, 0);
    unsigned length = take(scan, 16);

    if ((length ^ take(scan, 16)) != UINT16_MAX)
        return false;
    scan->bytes += length;
    skip_bytes(scan, length);
    return true;
}

static bool count_blocks(struct scan *scan, const struct codes *fixed)
{
    struct codes own = {0};
    bool sound = true;

    for (bool last = false; sound && !last && goes_on(scan);) {
        last = take(scan, 1);
        unsigned kind = take(scan, 2);

        if (kind == STORED_BLOCK)
            sound = count_stored(scan);
        else if (kind == FIXED_BLOCK)
            sound = count_coded(scan, fixed);
        else
            sound = kind == DYNAMIC_BLOCK && take_codes(scan, &own) &&
                    count_coded(scan, &own);
    }
    return sound;
}

static void skip_string(struct scan *scan)
{
    while (take(scan, 8))
        ;
}

static bool skip_header(struct scan *scan)
{
    if (take(scan, 24) != 0x088b1f)
        return false;
    unsigned flags = take(scan, 8);

    skip_bytes(scan, 6);
    if (flags & HAS_EXTRA)
        skip_bytes(scan, take(scan, 16));
    if (flags & HAS_NAME)
        skip_string(scan);
    if (flags & HAS_COMMENT)
        skip_string(scan);
    if (flags & HAS_CRC)
        skip_bytes(scan, 2);
    return true;
}

uint64_t ta_gzip_measure(const void *packed, size_t size, uint64_t enough_bytes)
{
    struct scan scan = {
        .data = packed, .size = size, .enough_bytes = enough_bytes};
    struct codes fixed = {0};

    make_fixed_codes(&fixed);
    while (goes_on(&scan) && skip_header(&scan) &&
           count_blocks(&scan, &fixed)) {
        /* The trailer, and any padding. */
        skip_bytes(&scan, 8);
        while (goes_on(&scan) && !scan.data[scan.bit / 8])
            skip_bytes(&scan, 1);
    }
    return scan.bytes;
}
