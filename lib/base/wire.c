#include "lib/base/wire.h"

#include <endian.h>
#include <string.h>

void ta_wire_put_u32(struct ta_buffer *out, uint32_t value)
{
    value = htole32(value);
    ta_buffer_add(out, &value, sizeof(value));
}

void ta_wire_put_u64(struct ta_buffer *out, uint64_t value)
{
    value = htole64(value);
    ta_buffer_add(out, &value, sizeof(value));
}

void ta_wire_put_double(struct ta_buffer *out, double value)
{
    uint64_t bits;

    memcpy(&bits, &value, sizeof(bits));
    ta_wire_put_u64(out, bits);
}

void ta_wire_put_varint(struct ta_buffer *out, uint64_t value)
{
    unsigned char bytes[10];
    size_t size = 0;

    for (; value >= 0x80; value >>= 7)
        bytes[size++] = (unsigned char)(value | 0x80);
    bytes[size++] = (unsigned char)value;
    ta_buffer_add(out, bytes, size);
}

void ta_wire_put_string(struct ta_buffer *out, const char *text)
{
    size_t size = strlen(text) + 1;

    if (size > UINT32_MAX)
        out->failed = true;
    ta_wire_put_u32(out, (uint32_t)size);
    ta_buffer_add(out, text, size);
}

struct ta_wire ta_wire_over(const void *bytes, size_t size)
{
    return (struct ta_wire){.at = bytes ? bytes : "", .left = size};
}

const void *ta_wire_bytes(struct ta_wire *in, size_t size)
{
    const unsigned char *start = in->at;

    if (!ta_wire_holds(in, size, 1))
        return NULL;
    in->at += size;
    in->left -= size;
    return start;
}

static void take(struct ta_wire *in, void *value, size_t size)
{
    const void *bytes = ta_wire_bytes(in, size);

    if (bytes)
        memcpy(value, bytes, size);
}

uint32_t ta_wire_u32(struct ta_wire *in)
{
    uint32_t value = 0;

    take(in, &value, sizeof(value));
    return le32toh(value);
}

uint64_t ta_wire_u64(struct ta_wire *in)
{
    uint64_t value = 0;

    take(in, &value, sizeof(value));
    return le64toh(value);
}

double ta_wire_double(struct ta_wire *in)
{
    uint64_t bits = ta_wire_u64(in);
    double value;

    memcpy(&value, &bits, sizeof(value));
    return value;
}

uint64_t ta_wire_varint(struct ta_wire *in)
{
    uint64_t value = 0;

    for (unsigned shift = 0; in->left && !in->failed; shift += 7) {
        unsigned byte = *in->at++;

        in->left--;
        if (shift == 63 && byte > 1)
            break;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    in->failed = true;
    return 0;
}

const char *ta_wire_string(struct ta_wire *in)
{
    uint32_t size = ta_wire_u32(in);
    const char *text = ta_wire_bytes(in, size);

    if (text && size && strnlen(text, size) == size - 1)
        return text;
    in->failed = true;
    return "";
}

bool ta_wire_holds(struct ta_wire *in, uint64_t count, size_t item_bytes)
{
    uint64_t size;

    if (__builtin_mul_overflow(count, item_bytes, &size) || size > in->left)
        in->failed = true;
    return !in->failed;
}

void ta_wire_put_tagged(struct ta_buffer *out, uint64_t tag, const void *bytes,
                        size_t size)
{
    if (!size)
        return;
    ta_wire_put_varint(out, tag);
    ta_wire_put_varint(out, size);
    ta_buffer_add(out, bytes, size);
}

bool ta_wire_tagged(struct ta_wire *in, uint64_t *tag, struct ta_wire *field)
{
    if (!in->left)
        return false;
    *tag = ta_wire_varint(in);
    size_t size = ta_wire_varint(in);

    *field = ta_wire_over(ta_wire_bytes(in, size), size);
    return !in->failed;
}

void ta_wire_text(struct ta_wire in, char *text, size_t room)
{
    size_t size = in.left < room ? in.left : room - 1;

    if (size)
        memcpy(text, in.at, size);
    text[size] = '\0';
}
