#include "lib/probe/findings.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/machine/latency.h"
#include "lib/text/yaml.h"

#define GB 1e9

/* The switch above a node at a level. Past the last level there is one. */
static void put_switch(struct ta_buffer *out, const struct ta_levels *levels,
                       unsigned level, uint32_t node)
{
    if (level < levels->count)
        ta_buffer_printf(out, "level%u-%u", level + 1,
                         levels->group_of[level][node]);
    else
        ta_buffer_puts(out, "top");
}

static void put_switches(const struct ta_levels *levels, struct ta_buffer *out)
{
    ta_buffer_puts(out, "switches:\n");
    for (unsigned level = 0; level < levels->count; level++)
        for (uint32_t group = 0; group < levels->groups[level]; group++)
            ta_buffer_printf(out, "  - {name: level%u-%u}\n", level + 1, group);
    ta_buffer_puts(out, "  - {name: top}\n");
}

static void put_links(const struct ta_findings *findings, const double *best,
                      struct ta_buffer *out)
{
    const struct ta_levels *levels = findings->levels;
    uint32_t nodes = findings->survey->nodes;

    ta_buffer_puts(out, "links:\n");
    for (uint32_t n = 0; n < nodes; n++) {
        ta_buffer_puts(out, "  - {node: ");
        ta_yaml_write_string(out, findings->names[n]);
        ta_buffer_puts(out, ", to: ");
        put_switch(out, levels, 0, n);
        ta_buffer_printf(out, ", bandwidth: %.3g}\n", best[n] / GB);
    }
    for (unsigned level = 0; level < levels->count; level++) {
        for (uint32_t n = 0, group = 0; n < nodes; n++) {
            if (levels->group_of[level][n] != group)
                continue;
            ta_buffer_puts(out, "  - {from: ");
            put_switch(out, levels, level, n);
            ta_buffer_puts(out, ", to: ");
            put_switch(out, levels, level + 1, n);
            ta_buffer_printf(out, ", bandwidth: %.3g}\n",
                             findings->uplink[level][group++] / GB);
        }
    }
}

static void put_samples(const struct ta_findings *findings,
                        struct ta_buffer *out)
{
    ta_buffer_puts(out, "# from, to, GB/s, microseconds\nmeasurements:\n");
    for (size_t i = 0; i < findings->survey->count; i++) {
        struct ta_sample sample = findings->survey->samples[i];

        ta_buffer_puts(out, "  - [");
        ta_yaml_write_string(out, findings->names[sample.a]);
        ta_buffer_puts(out, ", ");
        ta_yaml_write_string(out, findings->names[sample.b]);
        ta_buffer_printf(out, ", %.3g, %.4g]\n", sample.bandwidth / GB,
                         sample.latency_s * 1e6);
    }
}

/* Each level that parts two nodes adds a link up and a link down. */
static int fit_latencies(const struct ta_findings *findings,
                         struct ta_latencies *latencies, struct ta_error *err)
{
    const struct ta_survey *survey = findings->survey;
    const struct ta_levels *levels = findings->levels;
    size_t count = survey->count;
    struct ta_latency_sample *samples =
        ta_alloc(count + 1, sizeof(*samples), err);

    if (!samples)
        return -1;
    for (size_t i = 0; i < count; i++) {
        struct ta_sample pair = survey->samples[i];

        samples[i].us = pair.latency_s / TA_MICRO;
        for (unsigned level = 0; level < levels->count; level++)
            if (levels->group_of[level][pair.a] !=
                levels->group_of[level][pair.b])
                samples[i].further_hops += 2;
    }
    if (findings->within_bandwidth > 0)
        samples[count++] = (struct ta_latency_sample){
            -1, findings->within_latency_s / TA_MICRO};

    int status = ta_latencies_fit(latencies, samples, count, err);

    free(samples);
    return status;
}

int ta_findings_yaml(const struct ta_findings *findings, struct ta_buffer *out,
                     struct ta_error *err)
{
    const struct ta_survey *survey = findings->survey;
    struct ta_latencies latencies = {0};

    if (fit_latencies(findings, &latencies, err))
        return -1;

    double *best = ta_alloc(survey->nodes, sizeof(*best), err);

    if (!best)
        return -1;
    for (size_t i = 0; i < survey->count; i++) {
        struct ta_sample sample = survey->samples[i];

        best[sample.a] = fmax(best[sample.a], sample.bandwidth);
        best[sample.b] = fmax(best[sample.b], sample.bandwidth);
    }
    ta_buffer_puts(out, "# Measured by topoaware probe, which inferred the "
                        "switches.\nformat: 1\nnetwork: graph\n");
    if (findings->within_bandwidth > 0)
        ta_buffer_printf(out, "within_node_bandwidth: %.3g\n",
                         findings->within_bandwidth / GB);
    ta_latencies_write(&latencies, out);
    put_switches(findings->levels, out);
    put_links(findings, best, out);
    put_samples(findings, out);
    free(best);
    return ta_buffer_check(out, err);
}

static void put_level(const struct ta_findings *findings, unsigned level,
                      struct ta_json *json)
{
    const struct ta_levels *levels = findings->levels;

    ta_json_open_array(json, NULL);
    for (uint32_t group = 0; group < levels->groups[level]; group++) {
        ta_json_open_object(json, NULL);
        ta_json_open_array(json, "nodes");
        for (uint32_t n = 0; n < findings->survey->nodes; n++)
            if (levels->group_of[level][n] == group)
                ta_json_put_string(json, NULL, findings->names[n]);
        ta_json_close(json);
        ta_json_put_double(json, "uplink_bytes_per_second",
                           findings->uplink[level][group]);
        ta_json_close(json);
    }
    ta_json_close(json);
}

static void put_speed(struct ta_json *json, double bandwidth, double latency_s)
{
    ta_json_put_double(json, "bytes_per_second", bandwidth);
    ta_json_put_double(json, "latency_seconds", latency_s);
    ta_json_close(json);
}

void ta_findings_json(const struct ta_findings *findings, struct ta_json *json)
{
    const struct ta_levels *levels = findings->levels;

    ta_json_open_object(json, NULL);
    ta_json_put_u64(json, "version", 1);
    ta_json_put_u64(json, "nodes", findings->survey->nodes);
    ta_json_put_string(json, "grouped_by",
                       !levels->count       ? NULL
                       : levels->by_latency ? "latency"
                                            : "bandwidth");
    ta_json_open_array(json, "levels");
    for (unsigned level = 0; level < levels->count; level++)
        put_level(findings, level, json);
    ta_json_close(json);
    if (findings->within_bandwidth > 0) {
        ta_json_open_object(json, "within_node");
        put_speed(json, findings->within_bandwidth, findings->within_latency_s);
    }
    ta_json_open_array(json, "pairs");
    for (size_t i = 0; i < findings->survey->count; i++) {
        struct ta_sample sample = findings->survey->samples[i];

        ta_json_open_object(json, NULL);
        ta_json_put_string(json, "from", findings->names[sample.a]);
        ta_json_put_string(json, "to", findings->names[sample.b]);
        put_speed(json, sample.bandwidth, sample.latency_s);
    }
}
