#include "tools/topoaware/measures.h"

#include <stdio.h>
#include <string.h>

#include "lib/cost/saving.h"

struct ta_quantity measures_show(enum ta_metric metric, double value)
{
    const char *unit = ta_metric_info(metric)->unit;
    struct ta_quantity count;

    if (strcmp(unit, "bytes") == 0)
        return ta_units_bytes(value);
    if (strcmp(unit, "seconds") == 0)
        return ta_units_seconds(value);
    snprintf(count.text, sizeof(count.text), value < 100 ? "%.3g" : "%.0f",
             value);
    return count;
}

static void put_load(struct ta_json *json, const struct ta_class_load *load)
{
    size_t counts[MEASURES_BINS];

    ta_json_open_object(json, NULL);
    ta_json_put_string(json, "name", load->name);
    ta_json_put_u64(json, "links", load->links);
    ta_json_put_double(json, "min_bytes", load->min_bytes);
    ta_json_put_double(json, "mean_bytes", load->mean_bytes);
    ta_json_put_double(json, "max_bytes", load->max_bytes);
    ta_json_put_double(json, "max_messages", load->max_messages);
    ta_json_put_double(json, "max_seconds", load->max_seconds);
    ta_class_load_histogram(load, load->max_bytes, counts, MEASURES_BINS);
    ta_json_open_array(json, "histogram");
    for (unsigned b = 0; b < MEASURES_BINS; b++)
        ta_json_put_u64(json, NULL, counts[b]);
    ta_json_close(json);
    ta_json_close(json);
}

void measures_put(struct ta_json *json, const struct ta_metrics *metrics)
{
    for (enum ta_metric m = 0; m < TA_METRICS; m++)
        ta_json_put_double(json, ta_metric_info(m)->key, metrics->value[m]);
    ta_json_open_array(json, "link_classes");
    for (unsigned c = 0; c < metrics->classes; c++)
        put_load(json, &metrics->class_load[c]);
    ta_json_close(json);
}

void measures_print_saving(const struct ta_score *before,
                           const struct ta_score *after)
{
    const char *drawback = ta_drawback_text(ta_saving_drawback(before, after));

    printf("%s%s%s\n", ta_saving_time(before, after).text,
           drawback ? "; this order " : "", drawback ? drawback : "");
}
