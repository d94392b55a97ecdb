#include "lib/metrics/score.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"

/* The links with a load, so that a small job need not scan a large machine. */
struct used_links {
    uint32_t *link;
    size_t count;
};

static int spread(const struct ta_traffic *flows,
                  const struct ta_allocation *allocation, double *bytes,
                  double *messages, struct used_links *used,
                  struct ta_error *err)
{
    struct ta_route route;

    if (ta_route_init(&route, allocation, err))
        return -1;
    for (uint32_t a = 0; a < flows->ranks; a++) {
        for (size_t e = flows->first[a]; e < flows->first[a + 1]; e++) {
            double count = flows->messages ? flows->messages[e] : 1;

            ta_route_find(&route, allocation, a, flows->peer[e]);
            for (size_t i = 0; i < route.count; i++) {
                struct ta_share share = route.shares[i];
                double part = flows->bytes[e] * share.part;

                if (used && bytes[share.link] == 0 && part > 0)
                    used->link[used->count++] = share.link;
                bytes[share.link] += part;
                if (messages)
                    messages[share.link] += count * share.part;
            }
        }
    }
    ta_route_clear(&route);
    return 0;
}

int ta_score_link_loads(const struct ta_traffic *between_nodes,
                        const struct ta_allocation *allocation, double *bytes,
                        double *messages, struct ta_error *err)
{
    return spread(between_nodes, allocation, bytes, messages, NULL, err);
}

static void sum_flows(const struct ta_traffic *flows,
                      const struct ta_allocation *allocation,
                      struct ta_score *score)
{
    for (uint32_t a = 0; a < flows->ranks; a++) {
        for (size_t e = flows->first[a]; e < flows->first[a + 1]; e++) {
            score->internode_bytes += flows->bytes[e];
            score->hop_bytes +=
                flows->bytes[e] *
                ta_allocation_distance(allocation, a, flows->peer[e]);
        }
    }
}

static void find_busiest(const struct ta_allocation *allocation,
                         const double *bytes, const struct used_links *used,
                         struct ta_score *score)
{
    for (size_t i = 0; i < used->count; i++) {
        struct ta_link link = ta_allocation_link(allocation, used->link[i]);
        double seconds = bytes[used->link[i]] / link.bandwidth;

        if (seconds > score->max_congestion)
            score->max_congestion = seconds;
        if (!link.at_node && seconds > score->max_fabric_congestion)
            score->max_fabric_congestion = seconds;
    }
}

/* Relative to the busiest link, so that the powers stay in range. */
static double norm_of(const struct ta_allocation *allocation,
                      const double *bytes, const struct used_links *used,
                      double busiest_s)
{
    double sum = 0;

    for (size_t i = 0; busiest_s > 0 && i < used->count; i++) {
        struct ta_link link = ta_allocation_link(allocation, used->link[i]);
        double part = bytes[used->link[i]] / link.bandwidth / busiest_s;

        part *= part;
        part *= part;
        sum += part * part;
    }
    return busiest_s * sqrt(sqrt(sqrt(sum)));
}

int ta_score_placement(const struct ta_traffic *traffic,
                       const struct ta_allocation *allocation,
                       const uint32_t *node_of, struct ta_score *score,
                       struct ta_error *err)
{
    struct ta_traffic *flows =
        ta_traffic_fold(traffic, node_of, allocation->nodes, err);
    double *bytes = ta_alloc(allocation->links, sizeof(*bytes), err);
    struct used_links used = {
        .link = ta_alloc(allocation->links, sizeof(*used.link), err)};
    int status = -1;

    *score = (struct ta_score){0};
    if (flows && bytes && used.link &&
        !spread(flows, allocation, bytes, NULL, &used, err)) {
        sum_flows(flows, allocation, score);
        find_busiest(allocation, bytes, &used, score);
        score->congestion_norm =
            norm_of(allocation, bytes, &used, score->max_congestion);
        status = 0;
    }
    ta_traffic_destroy(flows);
    free(bytes);
    free(used.link);
    return status;
}
