/* Measured bandwidths and latencies in machine YAML. They are kept as text for
 * writing back, since the network holds guesses beside them. */
#include <inttypes.h>
#include <stdlib.h>

#include "lib/machine/formats/native.h"
#include "lib/machine/networks/measured.h"

/* Read a number that may be ~, which gives 0, and keep its text. */
static int read_figure(struct ta_loader *loader, const struct ta_yaml *value,
                       double most, double *figure)
{
    struct ta_buffer *kept = &loader->machine->measurements;

    *figure = 0;
    if (value->kind == TA_YAML_EMPTY) {
        ta_buffer_puts(kept, "~");
        return 0;
    }
    if (ta_yaml_double(value, 0, most, figure, loader->err))
        return -1;
    ta_buffer_puts(kept, value->text);
    return 0;
}

static int read_end(struct ta_loader *loader, const struct ta_yaml *value,
                    uint32_t *node)
{
    const char *name = "";

    if (ta_yaml_string(value, &name, loader->err))
        return -1;
    *node = ta_machine_find(loader->machine, name);
    if (*node == TA_NO_NODE)
        return TA_FAIL_YAML(value, loader->err,
                            "the machine has no node '%.60s'", name);
    ta_yaml_write_string(&loader->machine->measurements, name);
    ta_buffer_puts(&loader->machine->measurements, ", ");
    return 0;
}

static int read_measurement(struct ta_loader *loader,
                            const struct ta_yaml *item, double *pairs)
{
    struct ta_buffer *kept = &loader->machine->measurements;
    uint32_t from;
    uint32_t to;
    double bandwidth;
    double latency;

    if (item->kind != TA_YAML_LIST || item->count < 3 || item->count > 4)
        return TA_FAIL_YAML(item, loader->err,
                            "expected [from, to, GB/s] or [from, to, GB/s, "
                            "microseconds]");
    ta_buffer_puts(kept, "  - [");
    if (read_end(loader, &item->items[0], &from) ||
        read_end(loader, &item->items[1], &to) ||
        read_figure(loader, &item->items[2], TA_MOST_BANDWIDTH, &bandwidth))
        return -1;
    if (item->count == 4) {
        ta_buffer_puts(kept, ", ");
        if (read_figure(loader, &item->items[3], TA_MOST_MICROSECONDS,
                        &latency))
            return -1;
    }
    ta_buffer_puts(kept, "]\n");
    if (pairs && bandwidth > 0)
        pairs[(size_t)from * ta_hostlist_count(loader->machine->nodes) + to] =
            bandwidth;
    return 0;
}

int ta_native_measurements(struct ta_loader *loader, const struct ta_yaml *root,
                           double *pairs)
{
    const struct ta_yaml *list = ta_yaml_get(root, "measurements");

    if (ta_yaml_list(list, loader->err))
        return -1;
    if (list && list->count)
        ta_buffer_puts(&loader->machine->measurements, "measurements:\n");
    for (size_t i = 0; list && i < list->count; i++)
        if (read_measurement(loader, &list->items[i], pairs))
            return -1;
    return ta_buffer_check(&loader->machine->measurements, loader->err);
}

/* Read the root's square table of this name into cells, which may be NULL. */
static int read_table(struct ta_loader *loader, const struct ta_yaml *root,
                      const char *key, double most, double *cells)
{
    const struct ta_yaml *rows = ta_yaml_get(root, key);
    struct ta_buffer *kept = &loader->machine->measurements;
    size_t nodes = ta_hostlist_count(loader->machine->nodes);

    if (!rows)
        return 0;
    if (rows->kind != TA_YAML_LIST || rows->count != nodes)
        return TA_FAIL_YAML(rows, loader->err,
                            "expected a list of %zu rows, one for each node",
                            nodes);
    ta_buffer_printf(kept, "%s:\n", key);
    for (size_t a = 0; a < nodes; a++) {
        const struct ta_yaml *row = &rows->items[a];

        if (row->kind != TA_YAML_LIST || row->count != nodes)
            return TA_FAIL_YAML(row, loader->err,
                                "expected a row of %zu numbers", nodes);
        for (size_t b = 0; b < nodes; b++) {
            double figure;

            ta_buffer_puts(kept, b ? ", " : "  - [");
            if (read_figure(loader, &row->items[b], most, &figure))
                return -1;
            if (cells)
                cells[a * nodes + b] = figure;
        }
        ta_buffer_puts(kept, "]\n");
    }
    return 0;
}

static double mean_of_diagonal(const double *pairs, size_t nodes)
{
    double sum = 0;
    double count = 0;

    for (size_t a = 0; a < nodes; a++) {
        sum += pairs[a * nodes + a];
        count += pairs[a * nodes + a] > 0;
    }
    return count > 0 ? sum / count : 0;
}

static int read_matrix(struct ta_loader *loader, const struct ta_yaml *root)
{
    const struct ta_yaml *value = ta_yaml_get(root, "nodes");
    struct ta_machine *machine = loader->machine;
    struct ta_error *err = loader->err;

    if (ta_yaml_keys(root, "nodes",
                     TA_NATIVE_COMMON_KEYS "bandwidth latency measurements",
                     err) ||
        ta_native_names(value, machine->nodes, err) ||
        ta_native_index(value, machine->nodes, err))
        return -1;
    uint32_t nodes = ta_hostlist_count(machine->nodes);

    if (nodes > TA_MAX_MATRIX_NODES) {
        ta_error_set(err, TA_ELIMIT, "%u are over a matrix's limit of %d",
                     nodes, TA_MAX_MATRIX_NODES);
        ta_yaml_blame(value, err);
        return -1;
    }
    double *pairs = ta_alloc((size_t)nodes * nodes, sizeof(*pairs), err);

    if (!pairs ||
        read_table(loader, root, "bandwidth", TA_MOST_BANDWIDTH, pairs) ||
        read_table(loader, root, "latency", TA_MOST_MICROSECONDS, NULL) ||
        ta_native_measurements(loader, root, pairs)) {
        free(pairs);
        return -1;
    }
    double within_node = mean_of_diagonal(pairs, nodes);

    machine->network = ta_measured_create(nodes, pairs, err);
    if (!machine->network)
        return ta_loader_at_line(loader, root->line);
    machine->network->pair_hops = 1;
    machine->network->within_node_bandwidth = within_node * TA_GIGA;
    if (ta_measured_unknown(machine->network))
        ta_loader_note(loader, "a pair that was not measured is as fast as "
                               "the median pair of its kind");
    return 0;
}

static void describe_matrix(const struct ta_network *network,
                            struct ta_buffer *out)
{
    uint64_t pairs = (uint64_t)network->nodes * (network->nodes - 1) / 2;

    ta_buffer_printf(out,
                     "%" PRIu64 " of %" PRIu64 " pairs measured, which show ",
                     pairs - ta_measured_unknown(network), pairs);
    if (network->switches > 1)
        ta_buffer_printf(out, "%u groups", network->switches);
    else
        ta_buffer_puts(out, "no groups");
}

const struct ta_native_kind ta_native_matrix = {
    read_matrix, ta_native_write_nodes, describe_matrix};
