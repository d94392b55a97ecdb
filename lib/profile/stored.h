/* stored.h - a registered profile's file: a small header, then the encoded
 * profile. topoaware-profile(5) describes it. */
#ifndef TA_PROFILE_STORED_H
#define TA_PROFILE_STORED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/hash.h"
#include "lib/profile/profile.h"

struct ta_header {
    uint32_t ranks; /* 0 for a pattern that fits many counts */
    bool of_gpus;   /* so it also serves the counts that divide ranks */
    struct ta_hash hash;
    uint64_t body_offset;
    uint64_t body_bytes;
    struct ta_about about;
};

/* Append a whole file to out. */
int ta_stored_encode(const struct ta_profile *profile, struct ta_buffer *out,
                     struct ta_error *err);

bool ta_stored_recognise(const void *bytes, size_t size);

/* Decode a whole file, as ta_profile_decode() does its body. */
struct ta_profile *ta_stored_decode(const void *bytes, size_t size,
                                    struct ta_error *err);

int ta_stored_read_header(const char *path, struct ta_header *header,
                          struct ta_error *err);

/* An open file. It stays the same profile even if its name is replaced. */
struct ta_stored;

/* Reads the header only. */
struct ta_stored *ta_stored_open(const char *path, struct ta_error *err);
const struct ta_header *ta_stored_header(const struct ta_stored *stored);

/* Read the body into the empty buffer out, and check its hash. */
int ta_stored_read_body(struct ta_stored *stored, struct ta_buffer *out,
                        struct ta_error *err);

/* Accepts NULL. */
void ta_stored_close(struct ta_stored *stored);

#endif
