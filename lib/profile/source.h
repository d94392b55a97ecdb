/* source.h - find a step's profile and its hash, without parsing it. */
#ifndef TA_PROFILE_SOURCE_H
#define TA_PROFILE_SOURCE_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/application/command.h"
#include "lib/base/buffer.h"
#include "lib/base/hash.h"
#include "lib/profile/stored.h"

struct ta_source {
    char name[TA_MAX_NAME_BYTES + 1]; /* for the user */
    struct ta_hash hash;              /* ta_hash_of() the bytes */
    struct ta_about about;            /* of a registered profile; else zeros */
    bool arguments_differ;            /* from those that were recorded */
    struct ta_buffer bytes;   /* for ta_profile_parse(), once they are read */
    struct ta_stored *stored; /* open until then */
};

/* spec and ranks are as in load.h. With a NULL or empty spec, take the profile
 * for command and ranks, as choice.h does. command may be NULL with a spec.
 * Of registered profiles it reads only headers. A failure needs no clear. */
int ta_source_find(struct ta_source *source, const char *spec, uint32_t ranks,
                   const struct ta_command *command, struct ta_error *err);

/* The stored profile at path, under a name for the user. */
int ta_source_open(struct ta_source *source, const char *path, const char *name,
                   struct ta_error *err);

/* Make a stored profile one of the others that an order must suit; see
 * profile.h. This reads both, and clears other. A failure leaves source whole.
 */
int ta_source_join(struct ta_source *source, struct ta_source *other,
                   struct ta_error *err);

/* No traffic, for an algorithm that needs none. */
int ta_source_blank(struct ta_source *source, uint32_t ranks,
                    struct ta_error *err);

/* Fill source->bytes, and check them against the hash. */
int ta_source_read(struct ta_source *source, struct ta_error *err);

/* Accepts one that is all zeros. */
void ta_source_clear(struct ta_source *source);

#endif
