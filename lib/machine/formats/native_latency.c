/* The part of native.h that reads latencies: stated, or else measured. */
#include <stdlib.h>

#include "lib/machine/formats/native.h"

struct samples {
    const struct ta_network *network;
    struct ta_latency_sample *items;
    size_t count;
    size_t capacity;
};

/* A figure that is ~ or 0 was not measured. */
static int add(struct samples *samples, uint32_t a, uint32_t b,
               const struct ta_yaml *figure, struct ta_error *err)
{
    const struct ta_network *network = samples->network;
    uint32_t hops = a == b ? 0 : network->ops->hops(network, a, b);
    double us = 0;

    if (figure->kind == TA_YAML_EMPTY || hops == TA_NO_PATH)
        return 0;
    if (ta_yaml_double(figure, 0, TA_MOST_MICROSECONDS, &us, err) ||
        ta_grow(&samples->items, &samples->capacity, samples->count + 1,
                sizeof(*samples->items), err))
        return -1;
    if (us > 0)
        samples->items[samples->count++] = (struct ta_latency_sample){
            (int)hops - (int)ta_network_least_hops(network), us};
    return 0;
}

static int gather(struct ta_loader *loader, const struct ta_yaml *root,
                  struct samples *samples)
{
    const struct ta_yaml *table = ta_yaml_get(root, "latency");
    const struct ta_yaml *list = ta_yaml_get(root, "measurements");

    for (uint32_t a = 0; table && a < table->count; a++)
        for (uint32_t b = 0; b < table->count; b++)
            if (add(samples, a, b, &table->items[a].items[b], loader->err))
                return -1;
    for (size_t i = 0; list && i < list->count; i++) {
        const struct ta_yaml *fields = list->items[i].items;

        if (list->items[i].count == 4 &&
            add(samples, ta_machine_find(loader->machine, fields[0].text),
                ta_machine_find(loader->machine, fields[1].text), &fields[3],
                loader->err))
            return -1;
    }
    return 0;
}

int ta_native_latencies(struct ta_loader *loader, const struct ta_yaml *root)
{
    struct ta_machine *machine = loader->machine;
    struct samples samples = {.network = machine->network};

    for (enum ta_latency_kind k = 0; k < TA_LATENCY_KINDS; k++) {
        const struct ta_latency_info *info = ta_latency_info(k);
        const struct ta_yaml *value = ta_yaml_get(root, info->key);

        if (ta_yaml_double(value, info->least_us, TA_MOST_MICROSECONDS,
                           &machine->latencies.us[k], loader->err))
            return -1;
        machine->latencies.known[k] = value != NULL;
    }
    machine->network->latencies = machine->latencies;

    bool failed = gather(loader, root, &samples) ||
                  ta_latencies_fit(&machine->network->latencies, samples.items,
                                   samples.count, loader->err);

    free(samples.items);
    return failed ? -1 : 0;
}
