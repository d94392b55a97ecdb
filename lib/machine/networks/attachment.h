/* attachment.h - which router each node of a regular network is on. */
#ifndef TA_MACHINE_NETWORKS_ATTACHMENT_H
#define TA_MACHINE_NETWORKS_ATTACHMENT_H

#include <stdint.h>

#include "lib/base/alloc.h"
#include "lib/machine/network.h"

#define TA_DIVISOR_SHIFT 42

/* Division by a multiplication, exact while both numbers are below 2^21, as
 * the numbers of nodes and switches are. */
struct ta_divisor {
    uint64_t reciprocal;
};

static inline struct ta_divisor ta_divisor_of(uint32_t value)
{
    return (struct ta_divisor){(1ULL << TA_DIVISOR_SHIFT) / value + 1};
}

static inline uint32_t ta_divide(uint32_t number, struct ta_divisor divisor)
{
    return (uint32_t)((number * divisor.reciprocal) >> TA_DIVISOR_SHIFT);
}

struct ta_attachment {
    uint32_t nodes;
    uint32_t *router_of; /* of each node; NULL if they fill routers in order */
    uint32_t per_router; /* without router_of */
    struct ta_divisor divisor; /* of per_router */
};

/* Make a network's copy of an attachment its own, with router_of for free(). */
static inline int ta_attachment_keep(struct ta_attachment *attachment,
                                     struct ta_error *err)
{
    if (!attachment->router_of) {
        attachment->divisor = ta_divisor_of(attachment->per_router);
        return 0;
    }
    attachment->router_of = ta_copy(attachment->router_of, attachment->nodes,
                                    sizeof(*attachment->router_of), err);
    return attachment->router_of ? 0 : -1;
}

static inline uint32_t
ta_attachment_router(const struct ta_attachment *attachment, uint32_t node)
{
    return attachment->router_of ? attachment->router_of[node]
                                 : ta_divide(node, attachment->divisor);
}

/* Where each node has one link, those come first: up, then down. */
static inline struct ta_share ta_share_leaving(uint32_t node)
{
    return (struct ta_share){2 * node, 1};
}

static inline struct ta_share ta_share_reaching(uint32_t node)
{
    return (struct ta_share){2 * node + 1, 1};
}

#endif
