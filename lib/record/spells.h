/* spells.h - when something happened, as a few ranges of epochs. Where there
 * would be more, the nearest and smallest are joined. */
#ifndef TA_RECORD_SPELLS_H
#define TA_RECORD_SPELLS_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/wire.h"

#define TA_MAX_SPELLS 4

struct ta_spell {
    uint64_t first;
    uint64_t last;
    uint64_t count; /* of the epochs in it that it happened in */
};

/* Start from all zeros. */
struct ta_spells {
    struct ta_spell at[TA_MAX_SPELLS + 1]; /* by first; one is spare */
    uint32_t count;
};

void ta_spells_add(struct ta_spells *spells, struct ta_spell spell);

void ta_spells_put(struct ta_buffer *out, const struct ta_spells *spells);

/* False unless they are sound, and of that many epochs in all. */
bool ta_spells_take(struct ta_wire *in, uint64_t epochs,
                    struct ta_spells *spells);

#endif
