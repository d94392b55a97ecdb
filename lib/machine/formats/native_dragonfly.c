/* Dragonflies in machine YAML. */
#include <stdlib.h>

#include "lib/machine/formats/native.h"
#include "lib/machine/networks/dragonfly.h"

static const char *const routing_names[] = {"direct", "indirect", "adaptive"};

static const char *row_name(const struct ta_dragonfly_shape *shape)
{
    return shape->chassis ? "chassis" : "drawer";
}

/* A router's coordinates are group and router, or group, chassis and slot. */
static unsigned extent_of(const struct ta_dragonfly_shape *shape,
                          uint32_t extent[3])
{
    extent[0] = shape->groups;
    extent[1] = shape->chassis ? shape->width / shape->row : shape->width;
    extent[2] = shape->row;
    return shape->chassis ? 3 : 2;
}

static int read_sizes(const struct ta_yaml *root,
                      struct ta_dragonfly_shape *shape, struct ta_error *err)
{
    const struct ta_yaml *drawer = ta_yaml_get(root, "routers_per_drawer");
    const struct ta_yaml *chassis = ta_yaml_get(root, "routers_per_chassis");

    shape->chassis = chassis != NULL;
    if (ta_yaml_u32(ta_yaml_get(root, "groups"), 1, TA_MAX_SWITCHES,
                    &shape->groups, err) ||
        ta_yaml_u32(ta_yaml_get(root, "routers_per_group"), 1,
                    TA_MAX_SWITCHES / shape->groups, &shape->width, err) ||
        ta_yaml_u32(chassis ? chassis : drawer, 1, shape->width, &shape->row,
                    err))
        return -1;
    if (chassis && drawer)
        return TA_FAIL_YAML(chassis, err,
                            "give this or routers_per_drawer, not both");
    if (chassis && shape->width % shape->row)
        return TA_FAIL_YAML(chassis, err, "%u does not divide a group of %u",
                            shape->row, shape->width);
    return 0;
}

static int read_routing(struct ta_loader *loader, const struct ta_yaml *root,
                        struct ta_dragonfly_shape *shape)
{
    const struct ta_yaml *given = ta_yaml_get(root, "routing");
    unsigned routing = TA_ROUTING_ADAPTIVE;
    unsigned spread = 0;

    if (ta_yaml_choice(given, TA_ROUTINGS, &routing, loader->err) ||
        ta_yaml_choice(ta_yaml_get(root, "gateways"), "fixed spread", &spread,
                       loader->err) ||
        ta_yaml_double(ta_yaml_get(root, "indirect_share"), 0, 1,
                       &shape->indirect_share, loader->err))
        return -1;
    shape->spread = spread;
    shape->routing = loader->routing < 0 ? routing : (unsigned)loader->routing;
    if (!given && loader->routing < 0)
        ta_loader_note(loader, TA_USUAL_ROUTING_NOTE);
    return 0;
}

static int read_bandwidths(struct ta_loader *loader, const struct ta_yaml *root,
                           struct ta_dragonfly_shape *shape)
{
    const struct ta_yaml *map = ta_yaml_get(root, "bandwidth");
    struct ta_error *err = loader->err;

    if (ta_native_node_bandwidth(loader, root, &shape->node_bandwidth) ||
        ta_yaml_keys(map, "",
                     shape->chassis ? "chassis local global"
                                    : "drawer local global",
                     err) ||
        ta_native_bandwidth(ta_yaml_get(map, row_name(shape)),
                            &shape->row_bandwidth, err) ||
        ta_native_bandwidth(ta_yaml_get(map, "local"), &shape->local_bandwidth,
                            err) ||
        ta_native_bandwidth(ta_yaml_get(map, "global"),
                            &shape->global_bandwidth, err))
        return -1;
    if (shape->local_bandwidth == 0)
        shape->local_bandwidth =
            ta_loader_link_bandwidth(loader, shape->node_bandwidth);
    if (shape->global_bandwidth == 0)
        shape->global_bandwidth =
            ta_loader_global_bandwidth(loader, shape->local_bandwidth);
    if (shape->row_bandwidth == 0 && shape->row > 1)
        ta_loader_note(loader, "links in a %s are as fast as other local ones",
                       row_name(shape));
    if (shape->row_bandwidth == 0)
        shape->row_bandwidth = shape->local_bandwidth;
    return 0;
}

static int read_dragonfly(struct ta_loader *loader, const struct ta_yaml *root)
{
    struct ta_dragonfly_shape shape = {.groups = 1,
                                       .width = 1,
                                       .row = 1,
                                       .indirect_share =
                                           TA_USUAL_INDIRECT_SHARE};
    uint32_t extent[3];

    if (ta_yaml_keys(root, "groups routers_per_group",
                     TA_NATIVE_KEYS "routers_per_drawer routers_per_chassis "
                                    "gateways routing indirect_share bandwidth "
                                    "nodes_per_router nodes routers",
                     loader->err) ||
        read_sizes(root, &shape, loader->err) ||
        read_routing(loader, root, &shape) ||
        read_bandwidths(loader, root, &shape))
        return -1;
    if (!ta_native_attachment(loader, root, extent, extent_of(&shape, extent),
                              &shape.attachment)) {
        loader->machine->network = ta_dragonfly_create(&shape, loader->err);
        if (!loader->machine->network)
            ta_yaml_blame(ta_yaml_get(root, "groups"), loader->err);
    }
    free(shape.attachment.router_of);
    return loader->machine->network ? 0 : -1;
}

static void write_dragonfly(const struct ta_machine *machine,
                            struct ta_buffer *out)
{
    const struct ta_dragonfly_shape *shape =
        ta_dragonfly_shape(machine->network);
    uint32_t extent[3];

    ta_buffer_printf(out, "groups: %u\nrouters_per_group: %u\n", shape->groups,
                     shape->width);
    if (shape->row > 1 || shape->chassis)
        ta_buffer_printf(out, "routers_per_%s: %u\n", row_name(shape),
                         shape->row);
    ta_buffer_printf(out, "gateways: %s\nrouting: %s\n",
                     shape->spread ? "spread" : "fixed",
                     routing_names[shape->routing]);
    if (shape->routing == TA_ROUTING_ADAPTIVE ||
        shape->indirect_share != TA_USUAL_INDIRECT_SHARE)
        ta_native_write_number(out, "indirect_share", shape->indirect_share);
    ta_buffer_puts(out, "bandwidth:\n");
    if (shape->row > 1) {
        ta_buffer_puts(out, "  ");
        ta_native_write_number(out, row_name(shape), shape->row_bandwidth);
    }
    ta_native_write_number(out, "  local", shape->local_bandwidth);
    ta_native_write_number(out, "  global", shape->global_bandwidth);
    ta_native_write_number(out, "node_bandwidth", shape->node_bandwidth);
    ta_native_write_attachment(machine, &shape->attachment, extent,
                               extent_of(shape, extent), out);
}

static void describe_dragonfly(const struct ta_network *network,
                               struct ta_buffer *out)
{
    const struct ta_dragonfly_shape *shape = ta_dragonfly_shape(network);
    uint32_t groups = ta_dragonfly_groups_in_use(network);

    ta_buffer_printf(out, "%u group%s of %u routers", groups,
                     groups == 1 ? "" : "s", shape->width);
    if (shape->row > 1)
        ta_buffer_printf(out, ", %u to a %s", shape->row, row_name(shape));
    ta_buffer_printf(out, ", %s routing", routing_names[shape->routing]);
    if (shape->routing == TA_ROUTING_ADAPTIVE)
        ta_buffer_printf(out, " (%.0f%% indirect)",
                         100 * shape->indirect_share);
}

const struct ta_native_kind ta_native_dragonfly = {
    read_dragonfly, write_dragonfly, describe_dragonfly};
