#include "lib/cost/relays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/cost/maximum.h"

struct relay_cost {
    double bytes_s;
    double latency_s;
};

/* What each rank spends on the messages that it relays, one after another. */
struct relays {
    const struct ta_stages *stages;
    const struct ta_allocation *allocation;
    const uint32_t *node_of;
    struct relay_cost *of_rank;
};

static void send_in_series(void *context, uint32_t from, uint32_t to,
                           double bytes, double messages)
{
    struct relays *relays = context;
    uint32_t a = relays->node_of[from];
    uint32_t b = relays->node_of[to];
    double bandwidth = ta_allocation_copy_bandwidth(relays->allocation);

    if (a != b)
        bandwidth = fmin(bandwidth,
                         ta_allocation_node_bandwidth(relays->allocation, a));
    relays->of_rank[from].bytes_s += bytes / bandwidth;
    relays->of_rank[from].latency_s +=
        messages * ta_allocation_latency(relays->allocation, a, b);
}

/* A chain takes its length times the time of a pair: its mean pair's, or in a
 * pipeline the mean pair's of its slowest rank. `sum` has room for each chain.
 */
static void add_longest_chain(const struct relays *relays,
                              const struct ta_chains *chains, bool pipelined,
                              enum ta_condition condition, double *sum,
                              struct ta_seconds *of_role)
{
    const struct relay_cost *of_rank = relays->of_rank;
    double slower = condition == TA_SLOW_MESSAGES ? TA_SLOWER_MESSAGES : 1;
    double longest_s[TA_MAX_ROLES] = {0};
    uint32_t ranks = relays->stages->profile->ranks;

    memset(sum, 0, chains->count * sizeof(*sum));
    for (uint32_t r = 0; r < ranks; r++) {
        uint32_t c = chains->chain_of[r];
        double seconds = of_rank[r].bytes_s + slower * of_rank[r].latency_s;

        if (c != TA_NO_CHAIN)
            sum[c] = pipelined ? fmax(sum[c], seconds * chains->chain[c].ranks)
                               : sum[c] + seconds;
    }
    for (uint32_t r = 0; r < ranks; r++) {
        uint32_t c = chains->chain_of[r];

        if (c != TA_NO_CHAIN)
            ta_keep_max(&longest_s[ta_stages_role(relays->stages, r)],
                        sum[c] * chains->chain[c].length /
                            chains->chain[c].pairs);
    }
    for (unsigned role = 0; role < relays->stages->roles; role++)
        of_role[role].under[condition] += longest_s[role];
}

int ta_relays_time(const struct ta_stages *stages, const struct ta_stage *stage,
                   bool pipelined, const struct ta_allocation *allocation,
                   const uint32_t *node_of, struct ta_seconds *of_role,
                   struct ta_error *err)
{
    struct relays relays = {
        stages, allocation, node_of,
        ta_alloc(stages->profile->ranks, sizeof(*relays.of_rank), err)};
    double *sum = ta_alloc(stage->chains.count, sizeof(*sum), err);
    bool ready = relays.of_rank && sum;

    for (uint32_t i = 0; ready && i < stage->exchange_count; i++)
        if (stage->exchange[i].relayed)
            ta_exchange_walk(stages, &stage->exchange[i], send_in_series,
                             &relays);
    for (unsigned c = 0; ready && c < TA_CONDITIONS; c++)
        add_longest_chain(&relays, &stage->chains, pipelined, c, sum, of_role);
    free(relays.of_rank);
    free(sum);
    return ready ? 0 : -1;
}
