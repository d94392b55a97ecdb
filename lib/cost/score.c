#include "lib/cost/score.h"

#include "lib/cost/link_loads.h"
#include "lib/graph/traffic.h"
#include "lib/machine/allocation.h"

static void find_busiest(const struct ta_allocation *allocation,
                         const struct ta_link_loads *loads,
                         struct ta_score *score)
{
    for (size_t i = 0; i < loads->used_count; i++) {
        struct ta_link link = ta_allocation_link(allocation, loads->used[i]);
        double seconds = loads->bytes[loads->used[i]] / link.bandwidth;

        if (seconds > score->max_congestion)
            score->max_congestion = seconds;
        if (!link.at_node && seconds > score->max_fabric_congestion)
            score->max_fabric_congestion = seconds;
    }
}

static uint32_t count_splits(const struct ta_traffic *traffic,
                             const struct ta_allocation *allocation,
                             const uint32_t *node_of)
{
    uint32_t size = traffic->together;
    uint32_t splits = 0;

    if (size < 2 || !ta_allocation_has_domains(allocation))
        return 0;
    for (uint32_t first = 0; first < traffic->ranks; first += size) {
        uint32_t r = first + 1;

        while (r < first + size && ta_allocation_share_domain(
                                       allocation, node_of[first], node_of[r]))
            r++;
        splits += r < first + size;
    }
    return splits;
}

int ta_score_placement(const struct ta_traffic *traffic,
                       const struct ta_allocation *allocation,
                       const uint32_t *node_of, struct ta_score *score,
                       struct ta_error *err)
{
    struct ta_link_loads loads;
    int status =
        ta_link_loads_init(&loads, traffic, allocation, node_of, NULL, err);

    *score = (struct ta_score){.hop_bytes = loads.hop_bytes,
                               .internode_bytes = loads.internode_bytes};
    find_busiest(allocation, &loads, score);
    score->split_groups = count_splits(traffic, allocation, node_of);
    score->congestion_norm = ta_link_loads_norm(&loads, score->max_congestion);
    ta_link_loads_clear(&loads);
    return status;
}
