/* Slurm's rings and tori, with a router for each node. One alone is a torus
 * network. Several are the islands of a graph. */
#include <stdio.h>
#include <stdlib.h>

#include "lib/machine/formats/slurm.h"
#include "lib/machine/networks/torus.h"

/* One ring or torus, and the names of its nodes. */
struct lattice {
    struct ta_torus_shape shape;
    struct ta_hostlist *nodes;
    size_t capacity; /* of router_of */
    uint32_t routers;
};

static uint64_t volume_of(const struct ta_slurm_box *box)
{
    uint64_t face = (uint64_t)box->at[0] * box->at[1];

    return face > TA_MAX_SWITCHES ? face : face * box->at[2];
}

/* Slurm fills a region with x fastest. */
static int seat_region(struct lattice *lattice,
                       const struct ta_slurm_unit *unit, bool *taken,
                       struct ta_error *err)
{
    struct ta_attachment *attachment = &lattice->shape.attachment;
    uint32_t count = ta_hostlist_count(lattice->nodes) - attachment->nodes;

    for (unsigned axis = 0; axis < 3; axis++)
        if (unit->anchor.at[axis] + unit->region.at[axis] > unit->dims.at[axis])
            return TA_FAIL(err, TA_EINPUT, "the region leaves its torus");
    uint32_t places = (uint32_t)volume_of(&unit->region);

    if (count > places || (count < places && !unit->partial))
        return TA_FAIL(err, TA_EINPUT, "%u nodes for %u places", count, places);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t router = 0;

        for (uint32_t axis = 0, rest = i; axis < 3;
             rest /= unit->region.at[axis++])
            router = router * unit->dims.at[axis] + unit->anchor.at[axis] +
                     rest % unit->region.at[axis];
        if (taken[router])
            return TA_FAIL(err, TA_EINPUT, "the region overlaps another");
        taken[router] = true;
        attachment->router_of[attachment->nodes++] = router;
    }
    return 0;
}

static int seat_torus(struct lattice *lattice,
                      const struct ta_slurm_unit *units, size_t count,
                      struct ta_error *err)
{
    if (volume_of(&units->dims) > TA_MAX_SWITCHES) {
        ta_error_set(err, TA_ELIMIT, "more than the limit of %d routers",
                     TA_MAX_SWITCHES);
        return ta_slurm_blame(units, err);
    }
    lattice->routers = (uint32_t)volume_of(&units->dims);
    lattice->shape.axes = 3;
    for (unsigned axis = 0; axis < 3; axis++)
        lattice->shape.extent[axis] = units->dims.at[axis];
    bool *taken = ta_alloc(lattice->routers, sizeof(*taken), err);
    int status = taken ? 0 : -1;

    for (size_t i = 0; !status && i < count; i++)
        if (ta_hostlist_add(lattice->nodes, units[i].nodes, err) ||
            ta_grow(&lattice->shape.attachment.router_of, &lattice->capacity,
                    ta_hostlist_count(lattice->nodes), sizeof(uint32_t), err) ||
            seat_region(lattice, &units[i], taken, err))
            status = ta_slurm_blame(&units[i], err);
    free(taken);
    return status;
}

static int seat_ring(struct lattice *lattice, const struct ta_slurm_unit *unit,
                     struct ta_error *err)
{
    if (ta_hostlist_add(lattice->nodes, unit->nodes, err))
        return ta_slurm_blame(unit, err);
    lattice->routers = ta_hostlist_count(lattice->nodes);
    lattice->shape.axes = 1;
    lattice->shape.extent[0] = lattice->routers;
    lattice->shape.attachment =
        (struct ta_attachment){.nodes = lattice->routers, .per_router = 1};
    return 0;
}

/* lattice->nodes is an empty list. Free router_of, also after a failure. */
static int read_lattice(struct ta_loader *loader, enum ta_slurm_kind kind,
                        const struct ta_slurm_unit *units, size_t count,
                        struct lattice *lattice)
{
    struct ta_torus_shape *shape = &lattice->shape;

    if (kind == TA_SLURM_RING ? seat_ring(lattice, units, loader->err)
                              : seat_torus(lattice, units, count, loader->err))
        return -1;
    if (ta_hostlist_index(lattice->nodes, loader->err))
        return ta_slurm_blame(units, loader->err);
    shape->node_bandwidth =
        ta_loader_node_bandwidth(loader, TA_USUAL_BANDWIDTH);
    for (unsigned axis = 0; axis < shape->axes; axis++) {
        shape->wraps[axis] = true;
        shape->bandwidth[axis] =
            ta_loader_link_bandwidth(loader, shape->node_bandwidth);
    }
    return 0;
}

/* Join each router to the next on each axis. */
static int add_trunks(struct ta_fabric *fabric, const struct lattice *lattice,
                      uint32_t first, struct ta_error *err)
{
    uint32_t stride = lattice->routers;

    for (unsigned axis = 0; stride && axis < lattice->shape.axes; axis++) {
        uint32_t extent = lattice->shape.extent[axis];

        stride /= extent;
        for (uint32_t router = 0; router < lattice->routers; router++) {
            bool is_last = router / stride % extent == extent - 1;
            uint32_t next =
                is_last ? router - (extent - 1) * stride : router + stride;
            struct ta_cable trunk = {first + router, first + next, 1,
                                     lattice->shape.bandwidth[axis]};

            if ((!is_last || extent > 2) &&
                ta_fabric_add_trunk(fabric, trunk, err))
                return -1;
        }
    }
    return 0;
}

static int add_island(struct ta_fabric *fabric, const struct lattice *lattice,
                      const char *label, struct ta_error *err)
{
    const struct ta_attachment *attachment = &lattice->shape.attachment;
    uint32_t first = ta_names_count(fabric->switches);
    struct ta_cable port = {.count = 1,
                            .bandwidth = lattice->shape.node_bandwidth};
    char name[TA_HOST_BYTES];

    for (uint32_t router = 0; router < lattice->routers; router++) {
        snprintf(name, sizeof(name), "%.240s~%u", label, router);
        if (ta_fabric_add_switch(fabric, ta_span_of(name), false, &port.to,
                                 err))
            return -1;
    }
    for (uint32_t n = 0; n < attachment->nodes; n++) {
        size_t size = ta_hostlist_name(lattice->nodes, n, name);

        port.to =
            first + (attachment->router_of ? attachment->router_of[n] : n);
        if (ta_fabric_add_port(fabric, (struct ta_span){name, size}, port, err))
            return -1;
    }
    return add_trunks(fabric, lattice, first, err);
}

static size_t end_of_lattice(const struct ta_slurm_topology *topology,
                             size_t first)
{
    size_t end = first + 1;

    while (end < topology->count && topology->units[end].continues)
        end++;
    return end;
}

static int build_islands(struct ta_loader *loader,
                         const struct ta_slurm_topology *topology)
{
    struct ta_fabric *fabric = ta_fabric_create(loader->err);
    int status = fabric ? 0 : -1;

    for (size_t first = 0, end; !status && first < topology->count;
         first = end) {
        const struct ta_slurm_unit *unit = &topology->units[first];
        struct lattice lattice = {.nodes = ta_hostlist_create(loader->err)};
        struct ta_buffer label = {0};

        end = end_of_lattice(topology, first);
        status = lattice.nodes ? read_lattice(loader, topology->kind, unit,
                                              end - first, &lattice)
                               : -1;
        if (!status &&
            (ta_slurm_escape(unit->name, false, &label, loader->err) ||
             add_island(fabric, &lattice, label.data, loader->err)))
            status = ta_slurm_blame(unit, loader->err);
        ta_buffer_clear(&label);
        free(lattice.shape.attachment.router_of);
        ta_hostlist_destroy(lattice.nodes);
    }
    return ta_loader_finish_fabric(loader, fabric, status);
}

int ta_slurm_build_lattices(struct ta_loader *loader,
                            const struct ta_slurm_topology *topology)
{
    struct ta_machine *machine = loader->machine;
    struct lattice lattice = {.nodes = machine->nodes};

    if (end_of_lattice(topology, 0) < topology->count)
        return build_islands(loader, topology);
    if (!read_lattice(loader, topology->kind, topology->units, topology->count,
                      &lattice)) {
        if (lattice.shape.attachment.nodes)
            machine->network = ta_torus_create(&lattice.shape, loader->err);
        else
            ta_loader_no_nodes(loader);
    }
    free(lattice.shape.attachment.router_of);
    return machine->network ? 0 : -1;
}
