/* Slurm's trees and blocks as a graph, with the bandwidths that they lack. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/machine/formats/slurm.h"

/* Without block sizes, Slurm joins 2, 4, 8 and 16 blocks. */
#define USUAL_BLOCK_SPANS 0x1f

int ta_slurm_add_unit(struct ta_slurm_topology *topology,
                      const struct ta_slurm_unit *unit, struct ta_error *err)
{
    if (topology->count == TA_MAX_SWITCHES) {
        ta_error_set(err, TA_ELIMIT, "more than the limit of %d switches",
                     TA_MAX_SWITCHES);
        return ta_slurm_blame(unit, err);
    }
    if (ta_grow(&topology->units, &topology->capacity, topology->count + 1,
                sizeof(*unit), err))
        return -1;
    topology->units[topology->count++] = *unit;
    return 0;
}

int ta_slurm_add_block_size(struct ta_slurm_topology *topology, uint64_t size,
                            struct ta_error *err)
{
    if (topology->base_size == 0)
        topology->base_size = size;
    uint64_t span = size ? size / topology->base_size : 0;

    if (span == 0 || span > UINT32_MAX || span & (span - 1) ||
        size % topology->base_size)
        return TA_FAIL(err, TA_EINPUT,
                       "each block size must be above 0, and the first times a "
                       "power of two");
    topology->block_spans |= (uint32_t)span;
    return 0;
}

int ta_slurm_escape(struct ta_span text, bool is_list, struct ta_buffer *out,
                    struct ta_error *err)
{
    for (const char *at = text.at; at < text.at + text.size; at++)
        if (ta_hostlist_is_name((struct ta_span){at, 1}) ||
            strchr(is_list ? "[], \t\n" : "[],", *at))
            ta_buffer_add(out, at, 1);
        else
            ta_buffer_printf(out, "%%%02X", (unsigned char)*at);
    return ta_buffer_check(out, err);
}

static int add_nodes(struct ta_fabric *fabric, const struct ta_slurm_unit *unit,
                     struct ta_error *err)
{
    struct ta_cable port = {.count = 1};
    struct ta_buffer name = {0};
    bool failed = ta_slurm_escape(unit->name, false, &name, err) ||
                  ta_fabric_add_switch(fabric, ta_span_of(name.data), false,
                                       &port.to, err);

    ta_buffer_clear(&name);
    if (failed)
        return -1;
    if (unit->nodes.size == 0)
        return 0;
    struct ta_hostlist *nodes = ta_hostlist_parse(unit->nodes, err);
    int status = nodes ? ta_fabric_add_ports(fabric, nodes, port, err) : -1;

    ta_hostlist_destroy(nodes);
    return status;
}

static int add_children(struct ta_fabric *fabric,
                        const struct ta_slurm_unit *unit, uint32_t parent,
                        struct ta_error *err)
{
    struct ta_cable trunk = {.to = parent, .count = 1};
    struct ta_buffer names = {0};
    struct ta_hostlist *children =
        ta_slurm_escape(unit->children, true, &names, err)
            ? NULL
            : ta_hostlist_parse(ta_span_of(names.data), err);
    int status = children ? 0 : -1;

    ta_buffer_clear(&names);
    for (uint32_t i = 0; !status && i < ta_hostlist_count(children); i++)
        if (ta_fabric_find_switch(fabric, children, i, &trunk.from, err) ||
            ta_fabric_add_trunk(fabric, trunk, err))
            status = -1;
    ta_hostlist_destroy(children);
    return status;
}

/* Put an implied switch over each `fanout` of the count switches from first. */
static int add_block_level(struct ta_fabric *fabric, uint32_t first,
                           uint32_t count, uint32_t fanout,
                           struct ta_error *err)
{
    struct ta_cable trunk = {.count = 1};
    char name[32];

    for (uint32_t i = 0; i < count; i++) {
        trunk.from = first + i;
        snprintf(name, sizeof(name), "blocks~%u",
                 ta_names_count(fabric->switches));
        if ((i % fanout == 0 && ta_fabric_add_switch(fabric, ta_span_of(name),
                                                     true, &trunk.to, err)) ||
            ta_fabric_add_trunk(fabric, trunk, err))
            return -1;
    }
    return 0;
}

static int join_blocks(struct ta_loader *loader, struct ta_fabric *fabric,
                       uint32_t spans)
{
    uint32_t first = 0;
    uint32_t count = ta_names_count(fabric->switches);
    unsigned below = 0;

    for (unsigned level = 1; count > 1; level++) {
        if (level < TA_SLURM_BLOCK_LEVELS && !(spans >> level & 1))
            continue;
        uint32_t fanout =
            level < TA_SLURM_BLOCK_LEVELS ? 1U << (level - below) : count;

        if (add_block_level(fabric, first, count, fanout, loader->err))
            return -1;
        first += count;
        count = ta_names_count(fabric->switches) - first;
        below = level;
        ta_loader_note(loader, TA_BLOCKS_NOTE);
    }
    return 0;
}

/* What a switch has under it and above it. */
struct tally {
    double nodes;
    uint32_t parents;
};

static void size_trunk(const struct ta_loader *loader, struct tally *tallies,
                       struct ta_cable *trunk, double node_bandwidth)
{
    const struct tally *child = &tallies[trunk->from];
    double nodes = child->nodes / child->parents;

    tallies[trunk->to].nodes += nodes;
    trunk->count = 1;
    trunk->bandwidth =
        ta_loader_uplink_bandwidth(loader, nodes, node_bandwidth);
}

/* A switch's nodes are shared out among its parents. */
static int assume_bandwidths(struct ta_loader *loader, struct ta_fabric *fabric)
{
    double node_bandwidth =
        ta_loader_node_bandwidth(loader, TA_USUAL_BANDWIDTH);
    struct ta_cables *trunks = &fabric->trunks;
    struct tally *tallies = ta_alloc(ta_names_count(fabric->switches),
                                     sizeof(*tallies), loader->err);
    size_t climbed;
    uint32_t *order =
        tallies ? ta_fabric_climb(fabric, &climbed, loader->err) : NULL;

    if (!order) {
        free(tallies);
        return -1;
    }
    for (size_t p = 0; p < fabric->ports.count; p++) {
        fabric->ports.items[p].count = 1;
        fabric->ports.items[p].bandwidth = node_bandwidth;
        tallies[fabric->ports.items[p].to].nodes++;
    }
    for (size_t t = 0; t < trunks->count; t++)
        tallies[trunks->items[t].from].parents++;
    for (size_t i = 0; i < climbed; i++)
        size_trunk(loader, tallies, &trunks->items[order[i]], node_bandwidth);
    for (size_t t = 0; t < trunks->count; t++)
        if (trunks->items[t].bandwidth == 0)
            size_trunk(loader, tallies, &trunks->items[t], node_bandwidth);
    if (trunks->count)
        ta_loader_note_uplinks(loader);
    free(tallies);
    free(order);
    return 0;
}

static int warn_of_cycles(struct ta_loader *loader,
                          const struct ta_fabric *fabric)
{
    size_t climbed;
    uint32_t *order = ta_fabric_climb(fabric, &climbed, loader->err);

    if (!order)
        return -1;
    if (climbed < fabric->trunks.count)
        ta_warn(loader->warnings,
                "%s: some switches are below themselves, which Slurm refuses; "
                "reading them as plain cables",
                loader->name);
    free(order);
    return 0;
}

static int fill_fabric(struct ta_loader *loader, struct ta_fabric *fabric,
                       const struct ta_slurm_topology *topology)
{
    const struct ta_slurm_unit *units = topology->units;

    for (uint32_t i = 0; i < topology->count; i++)
        if (add_nodes(fabric, &units[i], loader->err))
            return ta_slurm_blame(&units[i], loader->err);
    for (uint32_t i = 0; i < topology->count; i++)
        if (units[i].children.size &&
            add_children(fabric, &units[i], i, loader->err))
            return ta_slurm_blame(&units[i], loader->err);
    if (topology->kind == TA_SLURM_BLOCK &&
        join_blocks(loader, fabric,
                    topology->block_spans ? topology->block_spans
                                          : USUAL_BLOCK_SPANS))
        return ta_slurm_blame(units, loader->err);
    if (warn_of_cycles(loader, fabric))
        return -1;
    ta_fabric_merge(fabric);
    return assume_bandwidths(loader, fabric);
}

int ta_slurm_build(struct ta_loader *loader,
                   const struct ta_slurm_topology *topology)
{
    if (topology->count == 0)
        return TA_FAIL(loader->err, TA_EINPUT,
                       "%s: the topology has no switch, block, ring or torus",
                       loader->name);
    if (topology->kind == TA_SLURM_RING || topology->kind == TA_SLURM_TORUS)
        return ta_slurm_build_lattices(loader, topology);
    struct ta_fabric *fabric = ta_fabric_create(loader->err);

    return ta_loader_finish_fabric(
        loader, fabric, fabric ? fill_fabric(loader, fabric, topology) : -1);
}
