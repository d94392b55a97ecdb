/* The part of machine YAML that is the same for every kind of network. */
#include "lib/machine/formats/native.h"

#include <float.h>
#include <string.h>

#include "lib/machine/time_model.h"

#define FORMAT 1
#define KINDS "torus mesh tree dragonfly graph matrix"

static const struct {
    const char *name;
    const struct ta_native_kind *kind;
} kinds[] = {{"torus", &ta_native_torus}, {"mesh", &ta_native_torus},
             {"tree", &ta_native_tree},   {"dragonfly", &ta_native_dragonfly},
             {"graph", &ta_native_graph}, {"matrix", &ta_native_matrix}};

static const struct ta_native_kind *kind_of(const struct ta_network *network)
{
    size_t i = 0;

    while (i + 1 < TA_COUNT(kinds) && strcmp(kinds[i].name, network->kind) != 0)
        i++;
    return kinds[i].kind;
}

static int read_assumptions(struct ta_loader *loader,
                            const struct ta_yaml *list)
{
    if (ta_yaml_list(list, loader->err))
        return -1;
    for (size_t i = 0; list && i < list->count; i++) {
        const char *text = "";

        if (ta_yaml_string(&list->items[i], &text, loader->err))
            return -1;
        if (loader->routing < 0 || strcmp(text, TA_USUAL_ROUTING_NOTE) != 0)
            ta_loader_note(loader, "%s", text);
    }
    return 0;
}

static int read_time_model(struct ta_machine *machine,
                           const struct ta_yaml *map, struct ta_error *err)
{
    if (!map)
        return 0;
    machine->time_model = ta_alloc(1, sizeof(*machine->time_model), err);
    if (!machine->time_model || ta_yaml_map(map, err))
        return -1;
    for (size_t i = 0; i < map->count; i++) {
        const struct ta_yaml *item = &map->items[i];
        double value = 0;

        if (ta_yaml_double(item, -DBL_MAX, DBL_MAX, &value, err))
            return -1;
        if (ta_time_model_set(machine->time_model, item->key, value, err)) {
            ta_yaml_blame(item, err);
            return -1;
        }
    }
    return 0;
}

int ta_native_read(struct ta_loader *loader, const struct ta_yaml *root)
{
    const struct ta_yaml *format = ta_yaml_get(root, "format");
    const struct ta_yaml *network = ta_yaml_get(root, "network");
    struct ta_error *err = loader->err;
    uint32_t version = FORMAT;
    unsigned kind = 0;
    double *within_node = &loader->machine->within_node_bandwidth;

    loader->machine->source = "machine YAML";
    if (ta_yaml_u32(format, 1, UINT32_MAX, &version, err))
        return -1;
    if (version != FORMAT)
        return TA_FAIL_YAML(
            format, err, "this release reads format %d; %u needs a newer one",
            FORMAT, version);
    if (!network)
        return TA_FAIL_YAML(root, err,
                            "the key 'network' is missing; it is one of (%s)",
                            KINDS);
    if (ta_yaml_choice(network, KINDS, &kind, err) ||
        read_assumptions(loader, ta_yaml_get(root, "assumptions")) ||
        kinds[kind].kind->read(loader, root) ||
        ta_native_bandwidth(ta_yaml_get(root, "within_node_bandwidth"),
                            within_node, err) ||
        ta_native_latencies(loader, root))
        return -1;
    if (*within_node > 0)
        loader->machine->network->within_node_bandwidth =
            *within_node * TA_GIGA;
    return read_time_model(loader->machine, ta_yaml_get(root, "time_model"),
                           err);
}

void ta_native_describe(struct ta_machine *machine)
{
    kind_of(machine->network)->describe(machine->network, &machine->summary);
}

int ta_machine_write(const struct ta_machine *machine,
                     const struct ta_time_model *model, struct ta_buffer *out,
                     struct ta_error *err)
{
    ta_buffer_printf(out, "format: %d\nnetwork: %s\n", FORMAT,
                     machine->network->kind);
    for (size_t i = 0; i < machine->assumptions.count; i++) {
        ta_buffer_puts(out, i ? "  - " : "assumptions:\n  - ");
        ta_yaml_write_string(out, machine->assumptions.lines[i]);
        ta_buffer_puts(out, "\n");
    }
    kind_of(machine->network)->write(machine, out);
    if (machine->within_node_bandwidth > 0)
        ta_native_write_number(out, "within_node_bandwidth",
                               machine->within_node_bandwidth);
    ta_latencies_write(&machine->latencies, out);
    if (machine->measurements.size)
        ta_buffer_puts(out, machine->measurements.data);
    if (model || machine->time_model)
        ta_time_model_write(model ? model : machine->time_model, out);
    return ta_buffer_check(out, err);
}
