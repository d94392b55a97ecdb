/* The paper searches the whole matrix for each merge, in cubic time. Following
 * a chain of nearest neighbours to a mutual pair builds the same tree, because
 * a merge never brings two clusters closer. */
#include "lib/mapping/papers/join.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/mapping/papers/common.h"

#define STEPS_BETWEEN_CLOCKS 16

/* Each cluster's leaves are a list that starts at its own number. */
struct leaf {
    uint32_t next;
    uint32_t last; /* of the cluster with this number */
    bool merged;   /* into a lower cluster */
    bool in_chain;
};

struct joiner {
    struct ta_run *run;
    const struct ta_clusters *clusters;
    struct leaf *leaf;
    uint32_t *chain;
    uint32_t steps;
};

static int merge(struct joiner *joiner, uint32_t a, uint32_t b,
                 struct ta_error *err)
{
    struct leaf *leaf = joiner->leaf;
    uint32_t low = a < b ? a : b;
    uint32_t high = a < b ? b : a;

    leaf[leaf[low].last].next = high;
    leaf[low].last = leaf[high].last;
    leaf[high].merged = true;
    leaf[low].in_chain = false;
    return joiner->clusters->merge(joiner->clusters->context, low, high, err);
}

/* Merge until the cluster `root`, the lowest of those left, has no neighbour.
 */
static int complete(struct joiner *joiner, uint32_t root, struct ta_error *err)
{
    const struct ta_clusters *clusters = joiner->clusters;
    uint32_t *chain = joiner->chain;
    uint32_t length = 0;

    while (joiner->steps++ % STEPS_BETWEEN_CLOCKS ||
           !ta_run_expired(joiner->run)) {
        if (length == 0)
            chain[length++] = root;
        uint32_t tip = chain[length - 1];
        uint32_t before = length > 1 ? chain[length - 2] : TA_NO_CLUSTER;
        uint32_t next = clusters->nearest(clusters->context, tip, before);

        if (next == TA_NO_CLUSTER)
            break;
        joiner->leaf[tip].in_chain = true;
        if (!joiner->leaf[next].in_chain) {
            chain[length++] = next;
            continue;
        }
        /* Only rounding can lead further back than to `before`. */
        length -= 2;
        if (merge(joiner, tip, before, err))
            return -1;
    }
    return 0;
}

int ta_join_order(struct ta_run *run, const struct ta_clusters *clusters,
                  uint32_t *order, struct ta_error *err)
{
    uint32_t items = clusters->items;
    struct joiner joiner = {.run = run,
                            .clusters = clusters,
                            .leaf = ta_alloc(items, sizeof(struct leaf), err),
                            .chain = ta_alloc(items, sizeof(uint32_t), err)};
    int status = joiner.leaf && joiner.chain ? 0 : -1;
    uint32_t end = 0;

    for (uint32_t i = 0; !status && i < items; i++)
        joiner.leaf[i] = (struct leaf){.next = TA_NO_CLUSTER, .last = i};
    for (uint32_t root = 0; !status && root < items; root++) {
        if (joiner.leaf[root].merged)
            continue;
        if (!run->cut_short)
            status = complete(&joiner, root, err);
        for (uint32_t i = root; i != TA_NO_CLUSTER; i = joiner.leaf[i].next)
            order[end++] = i;
    }
    free(joiner.leaf);
    free(joiner.chain);
    return status;
}
