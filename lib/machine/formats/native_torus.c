/* Tori and meshes in machine YAML. */
#include <stdlib.h>

#include "lib/machine/formats/native.h"
#include "lib/machine/networks/torus.h"

static int read_wraps(const struct ta_yaml *root, struct ta_torus_shape *shape,
                      struct ta_error *err)
{
    const struct ta_yaml *value = ta_yaml_get(root, "wrap");
    bool is_torus =
        ta_span_is(ta_span_of(ta_yaml_get(root, "network")->text), "torus");

    if (value && (value->kind != TA_YAML_LIST || value->count != shape->axes))
        return TA_FAIL_YAML(value, err,
                            "expected a list with true or false for each of "
                            "the %u dims",
                            shape->axes);
    for (unsigned axis = 0; axis < shape->axes; axis++) {
        shape->wraps[axis] = is_torus;
        if (value &&
            ta_yaml_bool(&value->items[axis], &shape->wraps[axis], err))
            return -1;
    }
    return 0;
}

static int read_torus(struct ta_loader *loader, const struct ta_yaml *root)
{
    const struct ta_yaml *bandwidth = ta_yaml_get(root, "bandwidth");
    struct ta_error *err = loader->err;
    struct ta_torus_shape shape = {0};

    if (ta_yaml_keys(root, "dims",
                     TA_NATIVE_KEYS
                     "wrap bandwidth nodes_per_router nodes routers",
                     err) ||
        ta_native_sizes(ta_yaml_get(root, "dims"), TA_MAX_AXES, shape.extent,
                        &shape.axes, err) ||
        read_wraps(root, &shape, err) ||
        ta_native_node_bandwidth(loader, root, &shape.node_bandwidth) ||
        ta_native_bandwidths(bandwidth, shape.axes, shape.bandwidth, err))
        return -1;
    for (unsigned axis = 0; !bandwidth && axis < shape.axes; axis++)
        shape.bandwidth[axis] =
            ta_loader_link_bandwidth(loader, shape.node_bandwidth);
    if (!ta_native_attachment(loader, root, shape.extent, shape.axes,
                              &shape.attachment))
        loader->machine->network = ta_torus_create(&shape, err);
    free(shape.attachment.router_of);
    return loader->machine->network ? 0 : -1;
}

static bool is_mixed(const struct ta_network *network)
{
    for (unsigned axis = 1; axis < network->axes; axis++)
        if (network->wraps[axis] != network->wraps[0])
            return true;
    return false;
}

static void write_torus(const struct ta_machine *machine, struct ta_buffer *out)
{
    const struct ta_torus_shape *shape = ta_torus_shape(machine->network);

    ta_native_write_sizes(out, "dims", shape->extent, shape->axes);
    if (is_mixed(machine->network)) {
        for (unsigned axis = 0; axis < shape->axes; axis++)
            ta_buffer_printf(out, "%s%s", axis ? ", " : "wrap: [",
                             shape->wraps[axis] ? "true" : "false");
        ta_buffer_puts(out, "]\n");
    }
    ta_native_write_numbers(out, "bandwidth", shape->bandwidth, shape->axes);
    ta_native_write_number(out, "node_bandwidth", shape->node_bandwidth);
    ta_native_write_attachment(machine, &shape->attachment, shape->extent,
                               shape->axes, out);
}

static void describe_torus(const struct ta_network *network,
                           struct ta_buffer *out)
{
    for (unsigned axis = 0; axis < network->axes; axis++)
        ta_buffer_printf(
            out, "%s%u%s", axis ? " x " : "", network->extent[axis],
            is_mixed(network) && !network->wraps[axis] ? " (open)" : "");
    ta_buffer_puts(out, " routers, routed axis by axis");
}

const struct ta_native_kind ta_native_torus = {read_torus, write_torus,
                                               describe_torus};
