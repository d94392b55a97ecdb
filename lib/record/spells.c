#include "lib/record/spells.h"

/* How far joining a spell with the next would misplace their epochs. Spells of
 * different classes may overlap. */
static double blur(const struct ta_spell *spell)
{
    if (spell[1].first <= spell->last + 1)
        return 0;
    return (double)(spell[1].first - spell->last) *
           (double)(spell->count + spell[1].count);
}

void ta_spells_add(struct ta_spells *spells, struct ta_spell spell)
{
    struct ta_spell *end = &spells->at[spells->count++];
    struct ta_spell *at = end;

    for (; at > spells->at && at[-1].first > spell.first; at--)
        *at = at[-1];
    *at = spell;
    struct ta_spell *nearest = spells->at;

    for (at = nearest + 1; at < end; at++)
        if (blur(at) < blur(nearest))
            nearest = at;
    if (nearest == end || (spells->count <= TA_MAX_SPELLS && blur(nearest) > 0))
        return;
    if (nearest[1].last > nearest->last)
        nearest->last = nearest[1].last;
    nearest->count += nearest[1].count;
    for (at = nearest + 1; at < end; at++)
        *at = at[1];
    spells->count--;
}

void ta_spells_put(struct ta_buffer *out, const struct ta_spells *spells)
{
    ta_wire_put_varint(out, spells->count);
    for (uint32_t i = 0; i < spells->count; i++) {
        ta_wire_put_varint(out, spells->at[i].first);
        ta_wire_put_varint(out, spells->at[i].last);
        ta_wire_put_varint(out, spells->at[i].count);
    }
}

bool ta_spells_take(struct ta_wire *in, uint64_t epochs,
                    struct ta_spells *spells)
{
    uint64_t count = ta_wire_varint(in);

    for (spells->count = 0; count <= TA_MAX_SPELLS && spells->count < count;) {
        struct ta_spell *spell = &spells->at[spells->count++];

        spell->first = ta_wire_varint(in);
        spell->last = ta_wire_varint(in);
        spell->count = ta_wire_varint(in);
        if (spell->first > spell->last || spell->count > epochs)
            return false;
        epochs -= spell->count;
    }
    return !in->failed && !epochs;
}
