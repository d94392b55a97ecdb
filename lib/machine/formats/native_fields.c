/* The part of native.h that reads and writes the fields of several kinds. */
#include "lib/machine/formats/native.h"

#include <inttypes.h>

int ta_native_bandwidth(const struct ta_yaml *value, double *bandwidth,
                        struct ta_error *err)
{
    return ta_yaml_double(value, TA_LEAST_BANDWIDTH, TA_MOST_BANDWIDTH,
                          bandwidth, err);
}

int ta_native_bandwidths(const struct ta_yaml *value, unsigned count,
                         double *bandwidths, struct ta_error *err)
{
    bool is_list = value && value->kind == TA_YAML_LIST;

    if (is_list && value->count != count)
        return TA_FAIL_YAML(value, err, "%zu values; expected %u", value->count,
                            count);
    for (unsigned i = 0; i < count; i++)
        if (ta_native_bandwidth(is_list ? &value->items[i] : value,
                                &bandwidths[i], err))
            return -1;
    return 0;
}

int ta_native_names(const struct ta_yaml *value, struct ta_hostlist *names,
                    struct ta_error *err)
{
    bool is_list = value && value->kind == TA_YAML_LIST;

    for (size_t i = 0; value && i < (is_list ? value->count : 1); i++) {
        const struct ta_yaml *item = is_list ? &value->items[i] : value;
        const char *text = "";

        if (ta_yaml_string(item, &text, err))
            return -1;
        if (ta_hostlist_add(names, ta_span_of(text), err)) {
            ta_yaml_blame(item, err);
            return -1;
        }
    }
    return 0;
}

int ta_native_sizes(const struct ta_yaml *value, unsigned most, uint32_t *sizes,
                    unsigned *count, struct ta_error *err)
{
    uint64_t product = 1;

    if (ta_yaml_list(value, err))
        return -1;
    if (value->count == 0 || value->count > most)
        return TA_FAIL_YAML(value, err, "%zu values; expected 1 to %u",
                            value->count, most);
    *count = (unsigned)value->count;
    for (unsigned i = 0; i < *count; i++) {
        if (ta_yaml_u32(&value->items[i], 1, TA_MAX_SWITCHES, &sizes[i], err))
            return -1;
        product *= sizes[i];
        if (product > TA_MAX_SWITCHES) {
            ta_error_set(err, TA_ELIMIT,
                         "their product is over the limit of %d",
                         TA_MAX_SWITCHES);
            ta_yaml_blame(value, err);
            return -1;
        }
    }
    return 0;
}

int ta_native_node_bandwidth(struct ta_loader *loader,
                             const struct ta_yaml *root, double *bandwidth)
{
    const struct ta_yaml *value = ta_yaml_get(root, "node_bandwidth");

    if (!value)
        *bandwidth = ta_loader_node_bandwidth(loader, TA_USUAL_BANDWIDTH);
    return ta_native_bandwidth(value, bandwidth, loader->err);
}

int ta_native_index(const struct ta_yaml *value, struct ta_hostlist *names,
                    struct ta_error *err)
{
    if (ta_hostlist_count(names) == 0)
        return TA_FAIL_YAML(value, err, "there are no names");
    if (!ta_hostlist_index(names, err))
        return 0;
    ta_yaml_blame(value, err);
    return -1;
}

int ta_native_nodes(struct ta_loader *loader, const struct ta_yaml *root,
                    uint64_t places)
{
    const struct ta_yaml *value = ta_yaml_get(root, "nodes");

    if (!value)
        return TA_FAIL_YAML(root, loader->err, "the key 'nodes' is missing");
    if (ta_native_names(value, loader->machine->nodes, loader->err) ||
        ta_native_index(value, loader->machine->nodes, loader->err))
        return -1;
    uint32_t count = ta_hostlist_count(loader->machine->nodes);

    if (count > places)
        return TA_FAIL_YAML(value, loader->err,
                            "%u nodes, but the network has places for %" PRIu64,
                            count, places);
    if (count < places)
        ta_warn(loader->warnings,
                "%s:%u: %u nodes for %" PRIu64 " places; the last are empty",
                loader->name, value->line, count, places);
    return 0;
}

static int read_router(const struct ta_yaml *at, const uint32_t *extent,
                       unsigned axes, uint32_t *router, struct ta_error *err)
{
    if (at->kind != TA_YAML_LIST || at->count != axes)
        return TA_FAIL_YAML(at, err, "expected a list of %u coordinates", axes);
    *router = 0;
    for (unsigned axis = 0; axis < axes; axis++) {
        uint32_t coordinate = 0;

        if (ta_yaml_u32(&at->items[axis], 0, extent[axis] - 1, &coordinate,
                        err))
            return -1;
        *router = *router * extent[axis] + coordinate;
    }
    return 0;
}

static int read_routers(struct ta_loader *loader, const struct ta_yaml *list,
                        const uint32_t *extent, unsigned axes,
                        struct ta_attachment *attachment)
{
    struct ta_hostlist *nodes = loader->machine->nodes;
    struct ta_error *err = loader->err;
    size_t capacity = 0;

    if (ta_yaml_list(list, err))
        return -1;
    for (size_t i = 0; i < list->count; i++) {
        const struct ta_yaml *item = &list->items[i];
        uint32_t router = 0;

        if (ta_yaml_keys(item, "at nodes", "", err) ||
            read_router(ta_yaml_get(item, "at"), extent, axes, &router, err) ||
            ta_native_names(ta_yaml_get(item, "nodes"), nodes, err) ||
            ta_grow(&attachment->router_of, &capacity, ta_hostlist_count(nodes),
                    sizeof(*attachment->router_of), err))
            return -1;
        while (attachment->nodes < ta_hostlist_count(nodes))
            attachment->router_of[attachment->nodes++] = router;
    }
    return ta_native_index(list, nodes, err);
}

int ta_native_attachment(struct ta_loader *loader, const struct ta_yaml *root,
                         const uint32_t *extent, unsigned axes,
                         struct ta_attachment *attachment)
{
    const struct ta_yaml *routers = ta_yaml_get(root, "routers");
    const struct ta_yaml *per_router = ta_yaml_get(root, "nodes_per_router");

    if (routers && (per_router || ta_yaml_get(root, "nodes")))
        return TA_FAIL_YAML(
            routers, loader->err,
            "give this, or nodes and nodes_per_router, not both");
    if (routers)
        return read_routers(loader, routers, extent, axes, attachment);
    attachment->per_router = 1;
    if (ta_yaml_u32(per_router, 1, TA_MAX_NODES, &attachment->per_router,
                    loader->err))
        return -1;
    uint64_t places = attachment->per_router;

    for (unsigned axis = 0; axis < axes; axis++)
        places *= extent[axis];
    if (ta_native_nodes(loader, root, places))
        return -1;
    attachment->nodes = ta_hostlist_count(loader->machine->nodes);
    return 0;
}

void ta_native_write_number(struct ta_buffer *out, const char *key,
                            double value)
{
    ta_buffer_printf(out, "%s: ", key);
    ta_yaml_write_double(out, value);
    ta_buffer_puts(out, "\n");
}

void ta_native_write_numbers(struct ta_buffer *out, const char *key,
                             const double *values, unsigned count)
{
    ta_buffer_printf(out, "%s: [", key);
    for (unsigned i = 0; i < count; i++) {
        ta_buffer_puts(out, i ? ", " : "");
        ta_yaml_write_double(out, values[i]);
    }
    ta_buffer_puts(out, "]\n");
}

static void write_list(struct ta_buffer *out, const uint32_t *values,
                       unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        ta_buffer_printf(out, "%s%u", i ? ", " : "[", values[i]);
    ta_buffer_puts(out, "]");
}

void ta_native_write_sizes(struct ta_buffer *out, const char *key,
                           const uint32_t *sizes, unsigned count)
{
    ta_buffer_printf(out, "%s: ", key);
    write_list(out, sizes, count);
    ta_buffer_puts(out, "\n");
}

/* A hostlist holds nothing that needs an escape between double quotes. */
static void write_hostlist(const struct ta_hostlist *list,
                           struct ta_buffer *out)
{
    ta_buffer_puts(out, "\"");
    ta_hostlist_write(list, out);
    ta_buffer_puts(out, "\"");
}

void ta_native_write_range(const struct ta_machine *machine, uint32_t first,
                           uint32_t count, struct ta_buffer *out)
{
    struct ta_hostlist *list = ta_hostlist_create(NULL);
    char name[TA_HOST_BYTES];
    int status = list ? 0 : -1;

    for (uint32_t n = first; !status && n < first + count; n++) {
        size_t size = ta_hostlist_name(machine->nodes, n, name);

        status = ta_hostlist_add_name(list, (struct ta_span){name, size}, NULL);
    }
    if (status)
        out->failed = true;
    else
        write_hostlist(list, out);
    ta_hostlist_destroy(list);
}

void ta_native_write_nodes(const struct ta_machine *machine,
                           struct ta_buffer *out)
{
    ta_buffer_puts(out, "nodes: ");
    write_hostlist(machine->nodes, out);
    ta_buffer_puts(out, "\n");
}

void ta_native_write_attachment(const struct ta_machine *machine,
                                const struct ta_attachment *attachment,
                                const uint32_t *extent, unsigned axes,
                                struct ta_buffer *out)
{
    if (!attachment->router_of) {
        ta_buffer_printf(out, "nodes_per_router: %u\n", attachment->per_router);
        ta_native_write_nodes(machine, out);
        return;
    }
    ta_buffer_puts(out, "routers:\n");
    for (uint32_t first = 0, end = 0; first < attachment->nodes; first = end) {
        uint32_t router = attachment->router_of[first];
        uint32_t at[TA_MAX_AXES];

        while (end < attachment->nodes && attachment->router_of[end] == router)
            end++;
        for (unsigned axis = axes; axis-- > 0; router /= extent[axis])
            at[axis] = router % extent[axis];
        ta_buffer_puts(out, "  - {at: ");
        write_list(out, at, axes);
        ta_buffer_puts(out, ", nodes: ");
        ta_native_write_range(machine, first, end - first, out);
        ta_buffer_puts(out, "}\n");
    }
}
