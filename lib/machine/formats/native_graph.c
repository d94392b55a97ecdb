/* Any graph of switches in machine YAML. */
#include "lib/machine/formats/native.h"
#include "lib/machine/networks/switched.h"

struct graph_loader {
    struct ta_loader *loader;
    const struct ta_yaml *root;
    struct ta_fabric *fabric;
    /* The defaults for one cable; 0 until they are needed. */
    double node_bandwidth;
    double link_bandwidth;
};

static struct ta_hostlist *read_names(const struct ta_yaml *value,
                                      struct ta_error *err)
{
    struct ta_hostlist *names = ta_hostlist_create(err);

    if (names && !ta_native_names(value, names, err) &&
        !ta_native_index(value, names, err))
        return names;
    ta_hostlist_destroy(names);
    return NULL;
}

static int default_bandwidth(struct graph_loader *graph, bool is_port,
                             double *bandwidth)
{
    const struct ta_yaml *given = ta_yaml_get(graph->root, "link_bandwidth");
    struct ta_loader *loader = graph->loader;

    if (!graph->node_bandwidth && (is_port || !given) &&
        ta_native_node_bandwidth(loader, graph->root, &graph->node_bandwidth))
        return -1;
    if (!graph->link_bandwidth && !is_port)
        graph->link_bandwidth =
            ta_loader_link_bandwidth(loader, graph->node_bandwidth);
    *bandwidth = is_port ? graph->node_bandwidth : graph->link_bandwidth;
    return 0;
}

static int read_cable(struct graph_loader *graph, const struct ta_yaml *count,
                      const struct ta_yaml *bandwidth, bool is_port,
                      struct ta_cable *cable)
{
    struct ta_error *err = graph->loader->err;

    cable->count = 1;
    if (ta_yaml_u32(count, 1, TA_MAX_PARALLEL, &cable->count, err))
        return -1;
    if (bandwidth)
        return ta_native_bandwidth(bandwidth, &cable->bandwidth, err);
    if (default_bandwidth(graph, is_port, &cable->bandwidth))
        return -1;
    cable->bandwidth *= cable->count;
    return 0;
}

static int add_switches(struct ta_fabric *fabric,
                        const struct ta_hostlist *names, bool implied,
                        uint32_t *last, struct ta_error *err)
{
    char name[TA_HOST_BYTES];

    for (uint32_t i = 0; i < ta_hostlist_count(names); i++) {
        size_t size = ta_hostlist_name(names, i, name);

        if (ta_fabric_add_switch(fabric, (struct ta_span){name, size}, implied,
                                 last, err))
            return -1;
    }
    return 0;
}

static int read_switch(struct graph_loader *graph, const struct ta_yaml *item)
{
    const struct ta_yaml *value = ta_yaml_get(item, "nodes");
    struct ta_error *err = graph->loader->err;
    struct ta_hostlist *names = NULL;
    struct ta_hostlist *nodes = NULL;
    struct ta_cable port = {0};
    bool implied = false;
    int status = -1;

    if (ta_yaml_keys(item, "name", "nodes node_bandwidth implied", err) ||
        ta_yaml_bool(ta_yaml_get(item, "implied"), &implied, err) ||
        (value && read_cable(graph, NULL, ta_yaml_get(item, "node_bandwidth"),
                             true, &port)))
        return -1;
    names = read_names(ta_yaml_get(item, "name"), err);
    nodes = names && value ? read_names(value, err) : NULL;
    if (!names || (value && !nodes))
        goto out;
    if (nodes && ta_hostlist_count(names) > 1)
        ta_error_set(err, TA_EINPUT,
                     "an entry with nodes names one switch; put nodes on "
                     "several under links");
    else if (!add_switches(graph->fabric, names, implied, &port.to, err))
        status =
            nodes ? ta_fabric_add_ports(graph->fabric, nodes, port, err) : 0;
    if (status)
        ta_yaml_blame(item, err);
out:
    ta_hostlist_destroy(names);
    ta_hostlist_destroy(nodes);
    return status;
}

/* Join each of `from` to each of `to`. A pair that both lists hold is joined
 * once, so that one list given twice makes a complete graph. */
static int join_all(struct ta_fabric *fabric, const struct ta_hostlist *from,
                    const struct ta_hostlist *to, bool is_port,
                    struct ta_cable cable, struct ta_error *err)
{
    uint64_t pairs = (uint64_t)ta_hostlist_count(from) * ta_hostlist_count(to);
    char near[TA_HOST_BYTES];
    char far[TA_HOST_BYTES];

    if (pairs > TA_MAX_CABLES)
        return TA_FAIL(err, TA_ELIMIT, "more than the limit of %d cables",
                       TA_MAX_CABLES);
    for (uint32_t i = 0; i < ta_hostlist_count(from); i++) {
        struct ta_span name = {near, ta_hostlist_name(from, i, near)};
        bool in_both =
            !is_port && pairs > 1 && ta_hostlist_find(to, name) != TA_NO_HOST;

        if (!is_port &&
            ta_fabric_find_switch(fabric, from, i, &cable.from, err))
            return -1;
        for (uint32_t j = 0; j < ta_hostlist_count(to); j++) {
            struct ta_span other = {far, ta_hostlist_name(to, j, far)};

            if (in_both && ta_hostlist_find(from, other) <= i)
                continue;
            if (ta_fabric_find_switch(fabric, to, j, &cable.to, err) ||
                (is_port ? ta_fabric_add_port(fabric, name, cable, err)
                         : ta_fabric_add_trunk(fabric, cable, err)))
                return -1;
        }
    }
    return 0;
}

static int read_link(struct graph_loader *graph, const struct ta_yaml *item)
{
    const struct ta_yaml *node = ta_yaml_get(item, "node");
    struct ta_error *err = graph->loader->err;
    struct ta_cable cable = {0};

    if (ta_yaml_keys(item, node ? "node to" : "from to",
                     node ? "bandwidth count" : "node bandwidth count", err) ||
        read_cable(graph, ta_yaml_get(item, "count"),
                   ta_yaml_get(item, "bandwidth"), node != NULL, &cable))
        return -1;
    struct ta_hostlist *from =
        read_names(node ? node : ta_yaml_get(item, "from"), err);
    struct ta_hostlist *to =
        from ? read_names(ta_yaml_get(item, "to"), err) : NULL;
    int status =
        to ? join_all(graph->fabric, from, to, node != NULL, cable, err) : -1;

    if (to && status)
        ta_yaml_blame(item, err);
    ta_hostlist_destroy(from);
    ta_hostlist_destroy(to);
    return status;
}

static int read_graph(struct ta_loader *loader, const struct ta_yaml *root)
{
    const struct ta_yaml *switches = ta_yaml_get(root, "switches");
    const struct ta_yaml *links = ta_yaml_get(root, "links");
    struct graph_loader graph = {.loader = loader, .root = root};
    struct ta_error *err = loader->err;

    if (ta_yaml_keys(root, "switches",
                     TA_NATIVE_KEYS "links link_bandwidth measurements", err) ||
        ta_yaml_list(switches, err) || ta_yaml_list(links, err) ||
        ta_native_bandwidth(ta_yaml_get(root, "node_bandwidth"),
                            &graph.node_bandwidth, err) ||
        ta_native_bandwidth(ta_yaml_get(root, "link_bandwidth"),
                            &graph.link_bandwidth, err))
        return -1;
    graph.fabric = ta_fabric_create(err);
    int status = graph.fabric ? 0 : -1;

    for (size_t i = 0; !status && i < switches->count; i++)
        status = read_switch(&graph, &switches->items[i]);
    for (size_t i = 0; !status && links && i < links->count; i++)
        status = read_link(&graph, &links->items[i]);
    if (ta_loader_finish_fabric(loader, graph.fabric, status))
        return -1;
    return ta_native_measurements(loader, root, NULL);
}

/* The commonest bandwidth of one cable, by a majority vote. */
static double usual_bandwidth(const struct ta_cables *cables)
{
    double usual = 0;
    size_t lead = 0;

    for (size_t i = 0; i < cables->count; i++) {
        double each = cables->items[i].bandwidth / cables->items[i].count;

        if (lead == 0)
            usual = each;
        lead = each == usual ? lead + 1 : lead - 1;
    }
    return usual;
}

static void write_name(const struct ta_fabric *fabric, const char *before,
                       uint32_t number, struct ta_buffer *out)
{
    ta_buffer_puts(out, before);
    ta_yaml_write_string(out, ta_names_get(fabric->switches, number));
}

static void write_cable_end(const struct ta_fabric *fabric,
                            const struct ta_cable *cable, double usual,
                            struct ta_buffer *out)
{
    write_name(fabric, ", to: ", cable->to, out);
    if (cable->count > 1)
        ta_buffer_printf(out, ", count: %u", cable->count);
    if (cable->bandwidth != usual * cable->count) {
        ta_buffer_puts(out, ", bandwidth: ");
        ta_yaml_write_double(out, cable->bandwidth);
    }
    ta_buffer_puts(out, "}\n");
}

/* Can the nodes be listed under their switches, and keep their order? */
static bool ports_are_plain(const struct ta_cables *ports, double usual)
{
    for (size_t p = 0; p < ports->count; p++) {
        const struct ta_cable *port = &ports->items[p];

        if (port->from != p || port->count > 1 || port->bandwidth != usual ||
            (p > 0 && port->to < port[-1].to))
            return false;
    }
    return true;
}

static void write_switches(const struct ta_machine *machine, bool with_nodes,
                           struct ta_buffer *out)
{
    const struct ta_fabric *fabric = ta_switched_fabric(machine->network);
    uint32_t end = 0;

    ta_buffer_puts(out, "switches:\n");
    for (uint32_t s = 0; s < ta_names_count(fabric->switches); s++) {
        uint32_t first = end;

        while (with_nodes && end < fabric->ports.count &&
               fabric->ports.items[end].to == s)
            end++;
        write_name(fabric, "  - {name: ", s, out);
        if (end > first) {
            ta_buffer_puts(out, ", nodes: ");
            ta_native_write_range(machine, first, end - first, out);
        }
        ta_buffer_puts(out, fabric->implied[s] ? ", implied: true}\n" : "}\n");
    }
}

/* Is the node whose ports start at `other` cabled as the one at `first`? */
static bool same_ports(const struct ta_cables *ports, size_t first,
                       size_t other, size_t rails)
{
    const struct ta_cable *a = &ports->items[first];

    if (other + rails > ports->count)
        return false;
    const struct ta_cable *b = &ports->items[other];

    for (size_t i = 0; i < rails; i++)
        if (b[i].from != b->from || a[i].to != b[i].to ||
            a[i].count != b[i].count || a[i].bandwidth != b[i].bandwidth)
            return false;
    return other + rails == ports->count || b[rails].from != b->from;
}

static void write_ports(const struct ta_machine *machine, double usual,
                        struct ta_buffer *out)
{
    const struct ta_fabric *fabric = ta_switched_fabric(machine->network);
    const struct ta_cables *ports = &fabric->ports;

    for (size_t first = 0; first < ports->count;) {
        uint32_t node = ports->items[first].from;
        uint32_t nodes = 1;
        size_t rails = 1;

        while (first + rails < ports->count &&
               ports->items[first + rails].from == node)
            rails++;
        while (same_ports(ports, first, first + nodes * rails, rails))
            nodes++;
        for (size_t i = 0; i < rails; i++) {
            ta_buffer_puts(out, "  - {node: ");
            ta_native_write_range(machine, node, nodes, out);
            write_cable_end(fabric, &ports->items[first + i], usual, out);
        }
        first += nodes * rails;
    }
}

static void write_graph(const struct ta_machine *machine, struct ta_buffer *out)
{
    const struct ta_fabric *fabric = ta_switched_fabric(machine->network);
    double node_bandwidth = usual_bandwidth(&fabric->ports);
    double link_bandwidth = usual_bandwidth(&fabric->trunks);
    bool plain = ports_are_plain(&fabric->ports, node_bandwidth);

    ta_native_write_number(out, "node_bandwidth", node_bandwidth);
    if (fabric->trunks.count)
        ta_native_write_number(out, "link_bandwidth", link_bandwidth);
    write_switches(machine, plain, out);
    if (fabric->trunks.count || !plain)
        ta_buffer_puts(out, "links:\n");
    for (size_t t = 0; t < fabric->trunks.count; t++) {
        write_name(fabric, "  - {from: ", fabric->trunks.items[t].from, out);
        write_cable_end(fabric, &fabric->trunks.items[t], link_bandwidth, out);
    }
    if (!plain)
        write_ports(machine, node_bandwidth, out);
}

static void describe_graph(const struct ta_network *network,
                           struct ta_buffer *out)
{
    const struct ta_switched_facts *facts = ta_switched_facts(network);

    ta_buffer_printf(out, "%u level%s of switches, %s", facts->levels,
                     facts->levels == 1 ? "" : "s",
                     facts->has_cycles ? "with several paths" : "no cycles");
    if (facts->islands > 1)
        ta_buffer_printf(out, ", %u separate islands", facts->islands);
    if (facts->multi_rail_nodes)
        ta_buffer_printf(out, ", %u node%s on several switches",
                         facts->multi_rail_nodes,
                         facts->multi_rail_nodes == 1 ? "" : "s");
}

const struct ta_native_kind ta_native_graph = {read_graph, write_graph,
                                               describe_graph};
