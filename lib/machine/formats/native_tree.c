/* Regular fat trees in machine YAML. */
#include "lib/machine/formats/native.h"
#include "lib/machine/networks/tree.h"

static int read_tree(struct ta_loader *loader, const struct ta_yaml *root)
{
    const struct ta_yaml *bandwidth = ta_yaml_get(root, "bandwidth");
    struct ta_error *err = loader->err;
    struct ta_tree_shape shape = {0};
    uint32_t span = 1;

    if (ta_yaml_keys(root, "fanout nodes", TA_NATIVE_KEYS "bandwidth", err) ||
        ta_native_sizes(ta_yaml_get(root, "fanout"), TA_MAX_TREE_LEVELS,
                        shape.fanout, &shape.levels, err) ||
        ta_native_node_bandwidth(loader, root, &shape.node_bandwidth) ||
        ta_native_bandwidths(bandwidth, shape.levels - 1, shape.bandwidth, err))
        return -1;
    for (unsigned level = 0; level < shape.levels; level++) {
        span *= shape.fanout[level];
        if (bandwidth || level + 1 == shape.levels)
            continue;
        shape.bandwidth[level] =
            ta_loader_uplink_bandwidth(loader, span, shape.node_bandwidth);
        ta_loader_note_uplinks(loader);
    }
    if (ta_native_nodes(loader, root, span))
        return -1;
    shape.nodes = ta_hostlist_count(loader->machine->nodes);
    loader->machine->network = ta_tree_create(&shape, err);
    return loader->machine->network ? 0 : -1;
}

static void write_tree(const struct ta_machine *machine, struct ta_buffer *out)
{
    const struct ta_tree_shape *shape = ta_tree_shape(machine->network);

    ta_native_write_sizes(out, "fanout", shape->fanout, shape->levels);
    ta_native_write_numbers(out, "bandwidth", shape->bandwidth,
                            shape->levels - 1);
    ta_native_write_number(out, "node_bandwidth", shape->node_bandwidth);
    ta_native_write_nodes(machine, out);
}

static void describe_tree(const struct ta_network *network,
                          struct ta_buffer *out)
{
    const struct ta_tree_shape *shape = ta_tree_shape(network);

    for (unsigned level = 0; level < shape->levels; level++)
        ta_buffer_printf(out, "%s%u", level ? " x " : "fanout ",
                         shape->fanout[level]);
    ta_buffer_puts(out, ", from the leaves up");
}

const struct ta_native_kind ta_native_tree = {read_tree, write_tree,
                                              describe_tree};
