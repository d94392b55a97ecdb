#include "lib/cost/metrics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/cost/link_loads.h"
#include "lib/cost/maximum.h"
#include "lib/graph/builder.h"

/* Add what each rank sends in the cliques to sent. */
static int measure_cliques(const struct ta_cliques *cliques,
                           const uint32_t *node_of,
                           struct ta_bandwidths *bandwidths,
                           struct ta_flow *sent, double *value,
                           struct ta_error *err)
{
    struct ta_cliques inside;

    if (ta_cliques_inside(cliques, node_of, &inside, err))
        return -1;
    for (size_t c = 0; c < cliques->count; c++) {
        const struct ta_clique *clique = &cliques->at[c];

        for (uint32_t i = 0; i < clique->size; i++) {
            sent[clique->member[i]].bytes += (clique->size - 1) * clique->bytes;
            sent[clique->member[i]].messages +=
                (clique->size - 1) * ta_clique_messages(clique);
        }
    }
    for (size_t c = 0; c < inside.count; c++) {
        uint32_t node = node_of[inside.at[c].member[0]];

        value[TA_METRIC_BOB] +=
            ta_clique_pairs(&inside.at[c]) * inside.at[c].bytes *
            ta_bandwidths_seconds_per_byte(bandwidths, node, node);
    }
    ta_cliques_clear(&inside);
    return 0;
}

static int measure_ranks(const struct ta_traffic *traffic,
                         const uint32_t *node_of,
                         struct ta_bandwidths *bandwidths, double *value,
                         struct ta_error *err)
{
    struct ta_flow *sent = ta_alloc(traffic->ranks, sizeof(*sent), err);
    int status = sent ? measure_cliques(&traffic->cliques, node_of, bandwidths,
                                        sent, value, err)
                      : -1;

    for (uint32_t r = 0; !status && r < traffic->ranks; r++) {
        double bytes = sent[r].bytes;
        double messages = sent[r].messages;
        double within_node = 0;

        for (size_t e = traffic->first[r]; e < traffic->first[r + 1]; e++) {
            bytes += traffic->bytes[e];
            messages += ta_traffic_messages(traffic, e);
            if (node_of[traffic->peer[e]] == node_of[r])
                within_node += traffic->bytes[e];
        }
        value[TA_METRIC_TV] += bytes;
        value[TA_METRIC_TM] += messages;
        ta_keep_max(&value[TA_METRIC_MSV], bytes);
        ta_keep_max(&value[TA_METRIC_MSM], messages);
        value[TA_METRIC_BOB] +=
            within_node *
            ta_bandwidths_seconds_per_byte(bandwidths, node_of[r], node_of[r]);
    }
    free(sent);
    return status;
}

static int measure_flows(const struct ta_link_loads *loads,
                         const struct ta_allocation *allocation, double *value,
                         struct ta_error *err)
{
    const struct ta_traffic *flows = loads->flows;
    struct ta_flow *into = ta_alloc(flows->ranks, sizeof(*into), err);

    if (!into)
        return -1;
    value[TA_METRIC_WH] = loads->hop_bytes;
    value[TA_METRIC_ICV] = loads->internode_bytes;
    for (uint32_t a = 0; a < flows->ranks; a++) {
        for (size_t e = flows->first[a]; e < flows->first[a + 1]; e++) {
            uint32_t b = flows->peer[e];
            double bytes = flows->bytes[e];
            double messages = flows->messages[e];

            value[TA_METRIC_TH] +=
                messages * ta_allocation_distance(allocation, a, b);
            value[TA_METRIC_ICM] += messages;
            value[TA_METRIC_BOB] += bytes * loads->seconds_per_byte[e];
            ta_keep_max(&value[TA_METRIC_MNRV], into[b].bytes += bytes);
            ta_keep_max(&value[TA_METRIC_MNRM], into[b].messages += messages);
        }
    }
    free(into);
    return 0;
}

static void add_to_class(struct ta_class_load *load, double bytes,
                         double messages, double seconds)
{
    if (load->links == 0 || bytes < load->min_bytes)
        load->min_bytes = bytes;
    load->bytes[load->links++] = bytes;
    load->mean_bytes += (bytes - load->mean_bytes) / (double)load->links;
    ta_keep_max(&load->max_bytes, bytes);
    ta_keep_max(&load->max_messages, messages);
    ta_keep_max(&load->max_seconds, seconds);
}

static void add_to_metrics(double *value, bool at_node, double bytes,
                           double messages, double seconds)
{
    value[TA_METRIC_AC] += seconds;
    value[TA_METRIC_AMC] += messages;
    ta_keep_max(&value[TA_METRIC_MC], seconds);
    ta_keep_max(&value[TA_METRIC_MMC], messages);
    if (at_node)
        return;
    value[TA_METRIC_FWH] += bytes;
    ta_keep_max(&value[TA_METRIC_FMC], seconds);
    ta_keep_max(&value[TA_METRIC_FMMC], messages);
}

static int name_classes(struct ta_metrics *metrics,
                        const struct ta_network *network, struct ta_error *err)
{
    unsigned own = network ? network->classes : 0;

    metrics->class_load = ta_alloc(own + 1, sizeof(struct ta_class_load), err);
    if (!metrics->class_load)
        return -1;
    for (unsigned c = 0; c < own; c++)
        metrics->class_load[c].name = network->class_names[c];
    metrics->class_load[own].name = network ? "unknown" : "node";
    metrics->classes = own + 1;
    return 0;
}

static int measure_links(struct ta_metrics *metrics,
                         const struct ta_allocation *allocation,
                         const struct ta_link_loads *links,
                         struct ta_error *err)
{
    const struct ta_network *network = allocation->network;
    unsigned spare = metrics->classes - 1;
    size_t *capacity = ta_alloc(metrics->classes, sizeof(*capacity), err);
    double used = 0;

    if (!capacity)
        return -1;
    for (uint32_t l = 0; l < allocation->links; l++) {
        double bytes = links->bytes[l];
        double messages = links->messages[l];

        if (bytes == 0 && messages == 0)
            continue;
        struct ta_link link = ta_allocation_link(allocation, l);
        unsigned c = network && l < network->links ? link.class : spare;
        struct ta_class_load *load = &metrics->class_load[c];

        if (ta_grow(&load->bytes, &capacity[c], load->links + 1, sizeof(double),
                    err)) {
            free(capacity);
            return -1;
        }
        add_to_class(load, bytes, messages, bytes / link.bandwidth);
        add_to_metrics(metrics->value, link.at_node, bytes, messages,
                       bytes / link.bandwidth);
        used++;
    }
    if (used > 0) {
        metrics->value[TA_METRIC_AC] /= used;
        metrics->value[TA_METRIC_AMC] /= used;
    }
    if (network && metrics->class_load[spare].links == 0)
        metrics->classes--;
    free(capacity);
    return 0;
}

struct ta_metrics *ta_metrics_create(const struct ta_traffic *traffic,
                                     const struct ta_allocation *allocation,
                                     const uint32_t *node_of,
                                     struct ta_error *err)
{
    struct ta_metrics *metrics = ta_alloc(1, sizeof(*metrics), err);
    struct ta_bandwidths bandwidths = {0};
    struct ta_link_loads loads = {0};
    bool failed = !metrics || name_classes(metrics, allocation->network, err) ||
                  ta_bandwidths_init(&bandwidths, allocation, err) ||
                  ta_link_loads_init(&loads, traffic, allocation, node_of,
                                     &bandwidths, err);

    if (failed ||
        measure_ranks(traffic, node_of, &bandwidths, metrics->value, err) ||
        measure_flows(&loads, allocation, metrics->value, err) ||
        measure_links(metrics, allocation, &loads, err)) {
        ta_metrics_destroy(metrics);
        metrics = NULL;
    }
    ta_link_loads_clear(&loads);
    ta_bandwidths_clear(&bandwidths);
    return metrics;
}

void ta_metrics_destroy(struct ta_metrics *metrics)
{
    if (!metrics)
        return;
    for (unsigned c = 0; c < metrics->classes; c++)
        free(metrics->class_load[c].bytes);
    free(metrics->class_load);
    free(metrics);
}

void ta_class_load_histogram(const struct ta_class_load *load, double top_bytes,
                             size_t *counts, unsigned bins)
{
    memset(counts, 0, bins * sizeof(*counts));
    for (size_t i = 0; bins > 0 && i < load->links; i++) {
        double bytes = load->bytes[i];
        double bin = bytes > top_bytes ? bins
                     : bytes > 0       ? ceil(bytes * bins / top_bytes)
                                       : 1;

        counts[(size_t)fmin(fmax(bin, 1), bins) - 1]++;
    }
}
