#include "lib/mapping/target/target.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"

#define MAX_TABLE_ROWS 4096 /* 16 MiB */

static int ask_machine(const struct ta_site *site, uint32_t a, uint32_t b)
{
    double distance = site->hop * ta_allocation_distance(
                                      site->allocation, site->halving.order[a],
                                      site->halving.order[b]);

    return (int)(distance + 0.5);
}

int ta_site_measure(const struct ta_site *site, uint32_t a, uint32_t b)
{
    if (!site->port_table)
        return ask_machine(site, a, b);
    return a == b ? 0
                  : site->port_table[(size_t)site->port[a] * site->ports +
                                     site->port[b]];
}

/* A sum that tells one way through the fabric from another. */
static double fingerprint(const struct ta_site *site, struct ta_route *route,
                          uint32_t from, uint32_t to)
{
    const uint32_t *order = site->halving.order;
    double sum = 0;

    ta_route_find(route, site->allocation, order[from], order[to]);
    for (size_t i = 0; i < route->count; i++)
        if (!ta_allocation_link(site->allocation, route->shares[i].link)
                 .at_node)
            sum += (route->shares[i].link + 1.0) * route->shares[i].part;
    return sum;
}

/* Equal coordinates are not enough: a host may have a second rail, and a
 * measured machine has a link for each pair. */
static bool same_port(const struct ta_site *site, struct ta_route *route,
                      uint32_t a, uint32_t b)
{
    uint32_t witness = a > 0 ? 0 : site->nodes - 1;

    if (ta_halving_shared_axes(&site->halving, a, b) < site->halving.axes)
        return false;
    if (site->halving.lattice)
        return true;
    return fingerprint(site, route, a, b) == 0 &&
           fingerprint(site, route, witness, a) ==
               fingerprint(site, route, witness, b);
}

static int find_ports(struct ta_site *site, struct ta_error *err)
{
    struct ta_route route;

    if (ta_route_init(&route, site->allocation, err))
        return -1;
    for (uint32_t n = 0; n < site->nodes; n++) {
        if (n == 0 ||
            !same_port(site, &route, site->port_node[site->ports - 1], n))
            site->port_node[site->ports++] = n;
        site->port[n] = site->ports - 1;
    }
    ta_route_clear(&route);
    return 0;
}

/* A route by way of a stop is two direct ones at most. */
static uint32_t longest_distance(const struct ta_network *network)
{
    if (!network || network->diameter < 2)
        return 2;
    return network->diameter * (network->ops->distance ? 2 : 1);
}

static void fill_table(struct ta_site *site)
{
    size_t nodes = site->nodes;

    for (uint32_t a = 0; a < nodes; a++) {
        uint8_t *row = site->table + a * nodes;
        uint32_t lead = site->port_node[site->port[a]];

        if (a != lead) {
            memcpy(row, site->table + lead * nodes, nodes * sizeof(*row));
            row[lead] = row[a];
            row[a] = 0;
            continue;
        }
        for (uint32_t b = 0; b < nodes; b++) {
            if (b > 0 && b != a + 1 && site->port[b] == site->port[b - 1])
                row[b] = row[b - 1];
            else
                row[b] = (uint8_t)ask_machine(site, a, b);
        }
    }
}

/* From each port's first node to each one's last, which is another node if the
 * port has two. */
static void fill_port_table(struct ta_site *site)
{
    uint8_t *entry = site->port_table;

    for (uint32_t a = 0; a < site->ports; a++) {
        for (uint32_t b = 1; b <= site->ports; b++) {
            uint32_t end = b < site->ports ? site->port_node[b] : site->nodes;

            *entry++ = (uint8_t)ask_machine(site, site->port_node[a], end - 1);
        }
    }
}

static int make_table(struct ta_site *site, struct ta_error *err)
{
    size_t rows = site->nodes <= MAX_TABLE_ROWS ? site->nodes : site->ports;
    uint8_t *table = ta_alloc(rows * rows, sizeof(*table), err);

    if (!table)
        return -1;
    if (site->nodes <= MAX_TABLE_ROWS) {
        site->table = table;
        fill_table(site);
    } else {
        site->port_table = table;
        fill_port_table(site);
    }
    return 0;
}

struct ta_site *ta_site_create(const struct ta_allocation *allocation,
                               const uint32_t *slots, size_t table_steps,
                               struct ta_error *err)
{
    uint32_t nodes = allocation->nodes;
    struct ta_site *site = ta_alloc(1, sizeof(*site), err);

    if (!site)
        return NULL;
    site->allocation = allocation;
    site->nodes = nodes;
    site->number = ta_alloc(nodes, sizeof(uint32_t), err);
    site->slots = ta_alloc(nodes, sizeof(uint32_t), err);
    site->port = ta_alloc(nodes, sizeof(uint32_t), err);
    site->port_node = ta_alloc(nodes, sizeof(uint32_t), err);
    if (!site->number || !site->slots || !site->port || !site->port_node ||
        ta_halving_init(&site->halving, allocation, err) ||
        find_ports(site, err))
        goto fail;
    for (uint32_t n = 0; n < nodes; n++) {
        site->number[site->halving.order[n]] = n;
        site->slots[n] = slots[site->halving.order[n]];
    }
    uint32_t longest = longest_distance(allocation->network);

    site->hop = longest < UINT8_MAX ? (int)(UINT8_MAX / longest) : 1;
    if (site->ports <= MAX_TABLE_ROWS && longest <= UINT8_MAX &&
        (size_t)site->ports * site->ports <= table_steps &&
        make_table(site, err))
        goto fail;
    return site;
fail:
    ta_site_destroy(site);
    return NULL;
}

void ta_site_destroy(struct ta_site *site)
{
    if (!site)
        return;
    ta_halving_clear(&site->halving);
    free(site->number);
    free(site->slots);
    free(site->port);
    free(site->port_node);
    free(site->table);
    free(site->port_table);
    free(site);
}
