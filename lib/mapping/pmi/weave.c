#include "lib/mapping/pmi/weave.h"

#include <stddef.h>

struct loom {
    const struct ta_weave *weave;
    uint32_t *scratch;
    uint32_t nodes;
    uint32_t *next; /* the node of the next rank goes here */
};

struct band {
    uint32_t first;
    uint32_t end;
    uint32_t chunk;
    uint32_t last_chunk;
};

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static uint32_t divide(const struct ta_weave *weave, uint32_t stride,
                       uint32_t by)
{
    return (stride + (weave->seam ? by - 1 : by / 2)) / by;
}

uint32_t ta_weave_width(const struct ta_weave *weave)
{
    return weave->levels ? divide(weave, weave->stride[0], weave->chunk[0]) : 1;
}

/* If too few nodes are left, they take longer chunks in fewer passes. */
static struct band next_band(const struct ta_weave *weave, unsigned level,
                             uint32_t first, uint32_t end)
{
    uint32_t stride = weave->stride[level];
    uint32_t chunk = weave->chunk[level];

    if (divide(weave, stride, chunk) > end - first)
        chunk = divide(weave, stride, end - first);
    uint32_t width = least(divide(weave, stride, chunk), end - first);

    return (struct band){first, first + width, chunk,
                         weave->seam ? stride - (width - 1) * chunk : chunk};
}

/* Each node's part of one pass. The last pass takes all that is left. */
static uint32_t part_of(const struct band *band, const uint32_t *share,
                        uint32_t node, uint32_t pass)
{
    uint32_t chunk = node + 1 == band->end ? band->last_chunk : band->chunk;
    uint32_t left = share[node] - least(share[node], pass * chunk);

    return (pass + 1) * band->chunk >= share[band->first] ? left
                                                          : least(left, chunk);
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes as deep as the weave's levels. */
static void deal(struct loom *loom, unsigned level, const uint32_t *share,
                 uint32_t first, uint32_t end)
{
    const struct ta_weave *weave = loom->weave;
    uint32_t banded = level < weave->levels ? end : first;

    if (level + 1 == weave->levels && weave->first_plain)
        banded = least(end, weave->first_plain);
    while (first < banded) {
        uint32_t *part = loom->scratch + (size_t)level * loom->nodes;
        struct band band = next_band(weave, level, first, end);
        uint32_t pass = 0;

        do {
            for (uint32_t node = first; node < band.end; node++)
                part[node] = part_of(&band, share, node, pass);
            deal(loom, level + 1, part, first, band.end);
        } while (++pass * band.chunk < share[first]);
        first = band.end;
    }
    for (uint32_t node = first; node < end; node++)
        for (uint32_t i = share[node]; i > 0; i--)
            *loom->next++ = node;
}

uint32_t *ta_weave_lay(const struct ta_weave *weave, const uint32_t *slots,
                       uint32_t first, uint32_t end, uint32_t *scratch,
                       uint32_t *node_of)
{
    struct loom loom = {.weave = weave, .nodes = end};

    loom.scratch = scratch;
    loom.next = node_of;
    deal(&loom, 0, slots, first, end);
    return loom.next;
}
