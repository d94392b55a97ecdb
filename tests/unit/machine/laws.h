/* laws.h - what holds of every machine, for the unit tests and the fuzzer. */
#ifndef TA_TEST_MACHINE_LAWS_H
#define TA_TEST_MACHINE_LAWS_H

#include <math.h>
#include <string.h>

#include "lib/base/random.h"
#include "lib/machine/allocation.h"

#define LAW_PAIRS 24

static inline bool nearly(double a, double b)
{
    return fabs(a - b) <= 1e-9 * fmax(fabs(a), fabs(b));
}

/* A route's sums, which do not depend on how its links are numbered. */
struct sums {
    uint32_t hops;
    double distance;
    double seconds;
};

static inline const char *broken_route(const struct ta_network *network,
                                       struct ta_route *route, uint32_t a,
                                       uint32_t b, struct sums *sums)
{
    size_t count =
        network->ops->route(network, a, b, route->shares, route->scratch);
    double at_nodes = 0;

    *sums = (struct sums){.hops = network->ops->hops(network, a, b)};
    if (sums->hops != network->ops->hops(network, b, a))
        return "the way back has other hops";
    if (sums->hops == TA_NO_PATH)
        return count ? "a route with no path" : NULL;
    if (sums->hops > network->diameter || count > network->max_route)
        return "a route is longer than the network's bound";
    for (size_t i = 0; i < count; i++) {
        struct ta_share share = route->shares[i];

        if (share.link >= network->links || !(share.part >= 0))
            return "a share has no such link, or no part";
        struct ta_link link = network->ops->link(network, share.link);

        if (!(link.bandwidth > 0) || link.class >= network->classes)
            return "a link has no bandwidth, or no class";
        at_nodes += link.at_node ? share.part : 0;
        sums->distance += share.part;
        sums->seconds += share.part / link.bandwidth;
    }
    if (!nearly(at_nodes, 2))
        return "a flow does not cross exactly two node links";
    if (!nearly(sums->distance, network->ops->distance
                                    ? network->ops->distance(network, a, b)
                                    : sums->hops))
        return "a route's parts do not sum to its distance";
    return NULL;
}

static inline const char *broken_pairs(const struct ta_machine *const both[2])
{
    struct ta_allocation views[2] = {{.network = ta_machine_network(both[0])},
                                     {.network = ta_machine_network(both[1])}};
    uint32_t nodes = views[0].network->nodes;
    struct ta_route routes[2] = {0};
    struct ta_random random = {1};
    const char *broken = NULL;

    if (ta_route_init(&routes[0], &views[0], NULL) ||
        ta_route_init(&routes[1], &views[1], NULL))
        broken = "no memory";
    for (int i = 0; !broken && nodes > 1 && i < LAW_PAIRS; i++) {
        uint32_t a = ta_random_below(&random, nodes);
        uint32_t b = (a + 1 + ta_random_below(&random, nodes - 1)) % nodes;
        struct sums sums[2] = {0};
        char name[TA_HOST_BYTES];

        ta_hostlist_name(ta_machine_nodes(both[0]), a, name);
        for (int m = 0; !broken && m < 2; m++)
            broken = ta_machine_find(both[m], name) != a
                         ? "a name does not find its node"
                         : broken_route(views[m].network, &routes[m], a, b,
                                        &sums[m]);
        if (!broken && (sums[0].hops != sums[1].hops ||
                        !nearly(sums[0].distance, sums[1].distance) ||
                        !nearly(sums[0].seconds, sums[1].seconds)))
            broken = "its YAML has other routes";
    }
    ta_route_clear(&routes[0]);
    ta_route_clear(&routes[1]);
    return broken;
}

/* Routes must be sound, and the machine's YAML must read back as the same
 * machine. Returns what does not hold, or NULL. */
static inline const char *broken_law(const struct ta_machine *machine)
{
    static struct ta_error err;
    const struct ta_network *network = ta_machine_network(machine);
    struct ta_buffer yaml = {0};
    struct ta_machine *copy =
        ta_machine_write(machine, NULL, &yaml, &err)
            ? NULL
            : ta_machine_parse(yaml.data, yaml.size, "its YAML", NULL, NULL,
                               &err);
    const char *broken = err.message;

    if (copy &&
        (ta_machine_network(copy)->nodes != network->nodes ||
         ta_machine_network(copy)->switches != network->switches ||
         strcmp(ta_machine_summary(copy), ta_machine_summary(machine)) != 0))
        broken = "its YAML has another shape";
    else if (copy)
        broken = broken_pairs((const struct ta_machine *[]){machine, copy});
    ta_machine_destroy(copy);
    ta_buffer_clear(&yaml);
    return broken;
}

#endif
