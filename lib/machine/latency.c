#include "lib/machine/latency.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/stats/stats.h"
#include "lib/text/yaml.h"

const struct ta_latency_info *ta_latency_info(enum ta_latency_kind kind)
{
    /* The usual figures are those of shared memory and of InfiniBand. */
    static const struct ta_latency_info infos[TA_LATENCY_KINDS] = {
        {"within_node_latency", "within a node", 0.001, 0.25},
        {"between_nodes_latency", "under one switch", 0.001, 1.2},
        {"hop_latency", "each further hop", 0, 0.25},
    };

    return &infos[kind];
}

double ta_latencies_us(const struct ta_latencies *latencies,
                       enum ta_latency_kind kind)
{
    return latencies->known[kind] ? latencies->us[kind]
                                  : ta_latency_info(kind)->usual_us;
}

void ta_latencies_offer(struct ta_latencies *latencies,
                        enum ta_latency_kind kind, double us)
{
    if (latencies->known[kind])
        return;
    latencies->us[kind] = fmax(us, ta_latency_info(kind)->least_us);
    latencies->known[kind] = true;
}

void ta_latencies_write(const struct ta_latencies *latencies,
                        struct ta_buffer *yaml)
{
    for (enum ta_latency_kind k = 0; k < TA_LATENCY_KINDS; k++) {
        if (!latencies->known[k])
            continue;
        ta_buffer_printf(yaml, "%s: ", ta_latency_info(k)->key);
        ta_yaml_write_double(yaml, latencies->us[k]);
        ta_buffer_puts(yaml, " # microseconds\n");
    }
}

/* Write what each sample says of one figure, and return how many do. */
static size_t gather(const struct ta_latencies *latencies,
                     enum ta_latency_kind kind,
                     const struct ta_latency_sample *samples, size_t count,
                     double *values)
{
    double near_us = ta_latencies_us(latencies, TA_LATENCY_BETWEEN_NODES);
    size_t found = 0;

    for (size_t i = 0; i < count; i++) {
        int hops = samples[i].further_hops;

        if ((kind == TA_LATENCY_WITHIN_NODE && hops < 0) ||
            (kind == TA_LATENCY_BETWEEN_NODES && hops == 0))
            values[found++] = samples[i].us;
        else if (kind == TA_LATENCY_HOP && hops > 0)
            values[found++] = (samples[i].us - near_us) / hops;
    }
    return found;
}

int ta_latencies_fit(struct ta_latencies *latencies,
                     const struct ta_latency_sample *samples, size_t count,
                     struct ta_error *err)
{
    double *values = ta_alloc(count, sizeof(*values), err);
    int status = values ? 0 : -1;

    for (enum ta_latency_kind k = 0; !status && k < TA_LATENCY_KINDS; k++) {
        size_t found = gather(latencies, k, samples, count, values);
        struct ta_summary summary;

        if (found == 0)
            continue;
        status = ta_stats_summarise(values, found, &summary, err);
        /* No clock behind these is finer than a nanosecond. */
        if (!status)
            ta_latencies_offer(latencies, k, round(summary.median * 1e3) / 1e3);
    }
    free(values);
    return status;
}
