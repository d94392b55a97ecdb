/* Pairs of bars, before and after: the phases' times, and the nodes' loads. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/report/figures.h"
#include "lib/report/svg.h"
#include "lib/text/units.h"

#define MAX_PAIRS 12
#define PAIR_HEIGHT 42
#define BAR_HEIGHT 14
#define BAR_LEFT 210
#define BAR_WIDTH 480

struct pair {
    char name[48];
    struct ta_quantity (*unit)(double);
    double value[2];
};

/* A full bar stands for `most`, or if that is 0 for the larger of its pair. */
static void draw_pairs(const struct ta_report *report, struct ta_buffer *svg,
                       const char *title, const struct pair *pairs,
                       unsigned count, double most)
{
    ta_svg_open(svg, 34 + count * PAIR_HEIGHT, title);
    ta_svg_key(svg,
               ta_svg_key(svg, BAR_LEFT, 17, TA_SVG_BEFORE,
                          ta_svg_label(report->baseline).text),
               17, TA_SVG_AFTER, ta_svg_label(report->method).text);
    for (unsigned i = 0; i < count; i++) {
        const double *value = pairs[i].value;
        double full = most > 0 ? most : fmax(value[0], value[1]);
        double top = 34 + i * PAIR_HEIGHT;

        ta_svg_text(svg, BAR_LEFT - 10, top + 20, TA_SVG_END, "%s",
                    pairs[i].name);
        for (int after = 0; after < 2; after++) {
            struct ta_rect bar = {BAR_LEFT, top + after * (BAR_HEIGHT + 2),
                                  fmax(1, BAR_WIDTH * value[after] / full),
                                  BAR_HEIGHT};

            ta_svg_rect(svg, bar, after ? TA_SVG_AFTER : TA_SVG_BEFORE);
            ta_svg_text(svg, bar.x + bar.width + 6, bar.y + 11, TA_SVG_SMALL,
                        "%s", pairs[i].unit(value[after]).text);
        }
        ta_svg_text(svg, TA_SVG_WIDTH - 14, top + 20, TA_SVG_END, "%s",
                    ta_units_change(value[0], value[1]).text);
    }
    ta_svg_close(svg);
}

static void name_phase(struct pair *pair, const struct ta_phases *phases,
                       uint32_t phase)
{
    if (phase == phases->count)
        snprintf(pair->name, sizeof(pair->name), "%s",
                 phase ? "Of no known phase" : "The whole run");
    else if (ta_phase_outside_loop(&phases->phase[phase]))
        snprintf(pair->name, sizeof(pair->name), "Phase %u, %s", phase + 1,
                 ta_phase_outside_loop(&phases->phase[phase]));
    else if (phases->phase[phase].repeats <= 1)
        snprintf(pair->name, sizeof(pair->name), "Phase %u, once", phase + 1);
    else
        snprintf(pair->name, sizeof(pair->name), "Phase %u, %llu times",
                 phase + 1, (unsigned long long)phases->phase[phase].repeats);
}

/* seconds holds each phase's time before, and then each one's after. */
static void draw_phases(const struct ta_report *report, const double *seconds,
                        struct ta_buffer *svg, struct ta_buffer *caption)
{
    const struct ta_stages *stages = report->problem->judge->stages;
    struct pair pairs[MAX_PAIRS];
    unsigned count = 0;
    double most_s = 0;

    for (uint32_t p = 0; p < stages->phases; p++) {
        double before_s = seconds[p];
        double after_s = fmax(0, seconds[stages->phases + p]);

        if (before_s <= 0 && after_s <= 0)
            continue;
        if (count < MAX_PAIRS) {
            pairs[count] = (struct pair){.unit = ta_units_seconds};
            name_phase(&pairs[count++], &stages->profile->phases, p);
        } else {
            snprintf(pairs[count - 1].name, sizeof(pairs->name),
                     "All later phases");
        }
        double *value = pairs[count - 1].value;

        value[0] += before_s;
        value[1] += after_s;
        most_s = fmax(most_s, fmax(value[0], value[1]));
    }
    if (count)
        draw_pairs(report, svg, "Communication time by phase", pairs, count,
                   most_s);
    ta_buffer_puts(caption,
                   count ? "The expected time in communication of each phase "
                           "of the recorded run, over all its repeats. Phases "
                           "take turns, so their times add up."
                         : "No phase spends time in communication.");
}

int ta_figure_phases(const struct ta_report *report, struct ta_buffer *svg,
                     struct ta_buffer *caption, struct ta_error *err)
{
    const struct ta_judge *judge = report->problem->judge;
    struct ta_forecast forecast;
    struct ta_price price = {0};

    if (!judge) {
        ta_buffer_puts(caption, "The profile has only bytes.");
        return 0;
    }

    size_t phases = judge->stages->phases;
    double *seconds = ta_alloc(2 * phases, sizeof(*seconds), err);
    bool failed =
        !seconds || ta_judge_forecast(judge, report->node_of, TA_NO_DEADLINE,
                                      &forecast, &price, err);

    if (!failed) {
        ta_price_forecast(&judge->baseline, &judge->baseline, &forecast,
                          seconds);
        ta_price_forecast(&judge->baseline, &price, &forecast,
                          seconds + phases);
        draw_phases(report, seconds, svg, caption);
    }
    ta_price_clear(&price);
    free(seconds);
    return -failed;
}

static struct ta_quantity show_nanoseconds(double nanoseconds)
{
    return ta_units_seconds(1e-9 * nanoseconds);
}

static struct ta_quantity show_count(double count)
{
    struct ta_quantity quantity;

    snprintf(quantity.text, sizeof(quantity.text), "%.0f", count);
    return quantity;
}

/* Set the pair's values to the most that a node has of `use`, or with none of
 * the ranks of that role. False if it is nothing. sum has room for each node.
 */
static bool find_fullest(const struct ta_report *report, const uint64_t *use,
                         unsigned role, double *sum, struct pair *pair)
{
    const struct ta_problem *problem = report->problem;
    const uint8_t *role_of = problem->judge->stages->profile->loads.role;

    for (int after = 0; after < 2; after++) {
        const uint32_t *node_of = after ? report->node_of : problem->initial;

        for (uint32_t n = 0; n < problem->allocation->nodes; n++)
            sum[n] = 0;
        for (uint32_t r = 0; r < problem->traffic->ranks; r++) {
            sum[node_of[r]] += use ? (double)use[r] : role_of[r] == role;
            pair->value[after] = fmax(pair->value[after], sum[node_of[r]]);
        }
    }
    return pair->value[0] > 0;
}

int ta_figure_load(const struct ta_report *report, struct ta_buffer *svg,
                   struct ta_buffer *caption, struct ta_error *err)
{
    static const struct pair resources[TA_RESOURCES] = {
        [TA_RESOURCE_MEMORY] = {"Peak memory", ta_units_bytes, {0}},
        [TA_RESOURCE_COMPUTE] = {"Compute time", show_nanoseconds, {0}},
        [TA_RESOURCE_FILES] = {"Bytes of files", ta_units_bytes, {0}}};
    const struct ta_judge *judge = report->problem->judge;
    const struct ta_rank_loads *loads =
        judge ? &judge->stages->profile->loads : &(struct ta_rank_loads){0};
    double *sum =
        ta_alloc(report->problem->allocation->nodes, sizeof(*sum), err);
    struct pair pairs[MAX_PAIRS];
    unsigned count = 0;

    if (!sum)
        return -1;
    for (unsigned k = 0; k < TA_RESOURCES; k++) {
        pairs[count] = resources[k];
        if (loads->use[k] &&
            find_fullest(report, loads->use[k], 0, sum, &pairs[count]))
            count++;
    }
    for (unsigned role = 1;
         loads->role && role < TA_MAX_ROLES && count < MAX_PAIRS; role++) {
        pairs[count] = (struct pair){.unit = show_count};
        snprintf(pairs[count].name, sizeof(pairs->name), "Ranks of role %u",
                 role);
        if (find_fullest(report, NULL, role, sum, &pairs[count]))
            count++;
    }
    free(sum);
    if (count)
        draw_pairs(report, svg, "The load on the fullest node", pairs, count,
                   0);
    ta_buffer_puts(caption,
                   count ? "The most that the ranks of any one node took in "
                           "the recorded run. A rise within the noise of "
                           "measuring is no overload."
                         : "The profile does not have the ranks' loads.");
    return 0;
}
