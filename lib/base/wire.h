/* wire.h - little-endian fields, and the one bounds-checked reader. */
#ifndef TA_BASE_WIRE_H
#define TA_BASE_WIRE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/buffer.h"

void ta_wire_put_u32(struct ta_buffer *out, uint32_t value);
void ta_wire_put_u64(struct ta_buffer *out, uint64_t value);
void ta_wire_put_double(struct ta_buffer *out, double value);
/* Seven bits a byte, lowest first (LEB128). */
void ta_wire_put_varint(struct ta_buffer *out, uint64_t value);
/* A u32 length, then the bytes and a NUL that the length counts. */
void ta_wire_put_string(struct ta_buffer *out, const char *text);
/* A field that readers may skip: a varint tag, a varint size and the bytes.
 * One with no bytes is left out. */
void ta_wire_put_tagged(struct ta_buffer *out, uint64_t tag, const void *bytes,
                        size_t size);

/* A read past the end sets failed and gives 0, NULL or "", as do later ones. */
struct ta_wire {
    const unsigned char *at;
    size_t left;
    bool failed;
};

struct ta_wire ta_wire_over(const void *bytes, size_t size);
uint32_t ta_wire_u32(struct ta_wire *in);
uint64_t ta_wire_u64(struct ta_wire *in);
double ta_wire_double(struct ta_wire *in);
uint64_t ta_wire_varint(struct ta_wire *in);
/* These two point into the bytes being read. */
const void *ta_wire_bytes(struct ta_wire *in, size_t size);
const char *ta_wire_string(struct ta_wire *in);
/* Take the next tagged field. False at the end, and on failure. */
bool ta_wire_tagged(struct ta_wire *in, uint64_t *tag, struct ta_wire *field);
/* Copy all that is left as a string, cut to fit room. */
void ta_wire_text(struct ta_wire in, char *text, size_t room);

/* Can count items of at least item_bytes each still follow? Ask before
 * allocating for a count that was read. A no sets failed. */
bool ta_wire_holds(struct ta_wire *in, uint64_t count, size_t item_bytes);

#endif
