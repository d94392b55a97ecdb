#include "lib/replay/timings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "lib/base/alloc.h"
#include "lib/text/units.h"

struct ta_timed *ta_timings_add(struct ta_timings *timings, const char *name,
                                struct ta_error *err)
{
    if (timings->count == TA_MAX_TIMED_PLACEMENTS) {
        ta_error_set(err, TA_ELIMIT, "more than %d placements",
                     TA_MAX_TIMED_PLACEMENTS);
        return NULL;
    }
    if (ta_grow(&timings->placements, &timings->capacity, timings->count + 1,
                sizeof(*timings->placements), err))
        return NULL;

    struct ta_timed *timed = &timings->placements[timings->count++];

    *timed = (struct ta_timed){0};
    snprintf(timed->name, sizeof(timed->name), "%s", name);
    for (char *c = timed->name; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            *c = '?';
    return timed;
}

int ta_timed_add_round(struct ta_timed *timed, double seconds,
                       struct ta_error *err)
{
    if (ta_grow(&timed->seconds, &timed->capacity, timed->rounds + 1,
                sizeof(seconds), err))
        return -1;
    timed->seconds[timed->rounds++] = seconds;
    return 0;
}

void ta_timings_clear(struct ta_timings *timings)
{
    for (size_t i = 0; i < timings->count; i++)
        free(timings->placements[i].seconds);
    free(timings->placements);
    *timings = (struct ta_timings){0};
}

const struct ta_timed *ta_timings_find(const struct ta_timings *timings,
                                       const char *name)
{
    for (size_t i = 0; i < timings->count; i++)
        if (!strcasecmp(timings->placements[i].name, name))
            return &timings->placements[i];
    return NULL;
}

bool ta_timings_lead(struct ta_timings *timings, const char *name)
{
    const struct ta_timed *found = ta_timings_find(timings, name);

    if (!found)
        return false;

    struct ta_timed *first = timings->placements;
    struct ta_timed leader = *found;

    memmove(first + 1, first, (size_t)(found - first) * sizeof(*first));
    *first = leader;
    return true;
}

static enum ta_outcome outcome_of(const struct ta_timed *timed,
                                  const struct ta_timings *timings)
{
    const struct ta_timed *first = timings->placements;
    size_t tests = timings->count - 1;

    if (timed == first)
        return TA_OUTCOME_BASELINE;
    if (timed->p_value < timings->level && timed->ratio != 1)
        return timed->ratio < 1 ? TA_OUTCOME_FASTER : TA_OUTCOME_SLOWER;

    double least_p = ta_stats_least_p(timed->rounds, first->rounds);

    return least_p * (double)tests < timings->level ? TA_OUTCOME_NOISE
                                                    : TA_OUTCOME_TOO_FEW;
}

int ta_timings_judge(struct ta_timings *timings, struct ta_error *err)
{
    const struct ta_timed *first = timings->placements;
    double *p_values = ta_alloc(timings->count, sizeof(*p_values), err);
    struct ta_control reference = {0};
    int status = !p_values || ta_control_init(&reference, first->seconds,
                                              first->rounds, err);

    if (!(timings->level > 0 && timings->level < TA_TIMINGS_LEVEL))
        timings->level = TA_TIMINGS_LEVEL;
    for (size_t i = 0; !status && i < timings->count; i++) {
        struct ta_timed *timed = &timings->placements[i];

        status = ta_stats_summarise(timed->seconds, timed->rounds,
                                    &timed->summary, err) ||
                 ta_stats_rank_test(&reference, timed->seconds, timed->rounds,
                                    &p_values[i], err);
    }
    if (!status && timings->count > 1)
        status = ta_stats_holm(p_values + 1, timings->count - 1, err) != 0;
    for (size_t i = 0; !status && i < timings->count; i++) {
        struct ta_timed *timed = &timings->placements[i];

        timed->ratio = timed->summary.median / first->summary.median;
        timed->p_value = p_values[i];
        timed->outcome = outcome_of(timed, timings);
    }
    free(reference.sorted);
    free(p_values);
    return -status;
}

const char *ta_outcome_name(enum ta_outcome outcome)
{
    static const char *const names[] = {"baseline", "faster", "slower",
                                        "within noise", "too few rounds"};

    return names[outcome];
}

void ta_timings_table(const struct ta_timings *timings, struct ta_buffer *out)
{
    int width = 16;

    for (size_t i = 0; i < timings->count; i++)
        width = (int)fmax(width, (double)strlen(timings->placements[i].name));
    ta_buffer_printf(out, "%-*s %9s %20s %6s %7s  %s\n", width, "placement",
                     "median", "range", "ratio", "p", "verdict");
    for (size_t i = 0; i < timings->count; i++) {
        const struct ta_timed *timed = &timings->placements[i];

        ta_buffer_printf(out, "%-*s %9s %9s - %-8s %6.2f ", width, timed->name,
                         ta_units_seconds(timed->summary.median).text,
                         ta_units_seconds(timed->summary.min).text,
                         ta_units_seconds(timed->summary.max).text,
                         timed->ratio);
        if (i == 0)
            ta_buffer_printf(out, "%7s", "");
        else if (timed->p_value < 0.001)
            ta_buffer_printf(out, "%7s", "<0.001");
        else
            ta_buffer_printf(out, "%7.3f", timed->p_value);
        ta_buffer_printf(out, "  %s\n", ta_outcome_name(timed->outcome));
    }
}

static void put_placement(const struct ta_timed *timed, struct ta_json *json)
{
    ta_json_open_object(json, NULL);
    ta_json_put_string(json, "name", timed->name);
    ta_json_put_double(json, "median_seconds", timed->summary.median);
    ta_json_put_double(json, "q1_seconds", timed->summary.q1);
    ta_json_put_double(json, "q3_seconds", timed->summary.q3);
    ta_json_put_double(json, "min_seconds", timed->summary.min);
    ta_json_put_double(json, "max_seconds", timed->summary.max);
    ta_json_put_double(json, "ratio", timed->ratio);
    ta_json_put_double(json, "p_value", timed->p_value);
    ta_json_put_string(json, "verdict", ta_outcome_name(timed->outcome));
    ta_json_open_array(json, "seconds");
    for (size_t round = 0; round < timed->rounds; round++)
        ta_json_put_double(json, NULL, timed->seconds[round]);
    ta_json_close(json);
    ta_json_open_object(json, "metrics");
    for (enum ta_metric m = 0; m < TA_METRICS; m++)
        if (timed->measured[m])
            ta_json_put_double(json, ta_metric_info(m)->key, timed->metrics[m]);
    ta_json_close(json);
    ta_json_close(json);
}

void ta_timings_json(const struct ta_timings *timings, struct ta_json *json)
{
    ta_json_open_object(json, NULL);
    ta_json_put_string(json, "format", TA_TIMINGS_FORMAT);
    ta_json_put_u64(json, "version", TA_TIMINGS_VERSION);
    ta_json_put_string(json, "profile", timings->profile);
    ta_json_put_u64(json, "ranks", timings->ranks);
    ta_json_put_u64(json, "nodes", timings->nodes);
    ta_json_put_double(json, "scale", timings->scale);
    ta_json_put_double(json, "level", timings->level);
    ta_json_open_array(json, "placements");
    for (size_t i = 0; i < timings->count; i++)
        put_placement(&timings->placements[i], json);
    ta_json_close(json);
}

/* Quoted, and never what a spreadsheet would run as a formula. */
static void put_field(struct ta_buffer *out, const char *text)
{
    ta_buffer_puts(out, *text && strchr("=+-@", *text) ? "\" " : "\"");
    for (; *text; text++)
        ta_buffer_add(out, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    ta_buffer_puts(out, "\"");
}

void ta_timings_csv(const struct ta_timings *timings, struct ta_buffer *out)
{
    const bool *measured = timings->placements[0].measured;

    ta_buffer_puts(out, "placement,round,seconds");
    for (enum ta_metric m = 0; m < TA_METRICS; m++)
        if (measured[m])
            ta_buffer_printf(out, ",%s", ta_metric_info(m)->key);
    ta_buffer_puts(out, "\n");
    for (size_t i = 0; i < timings->count; i++) {
        const struct ta_timed *timed = &timings->placements[i];

        for (size_t round = 0; round < timed->rounds; round++) {
            put_field(out, timed->name);
            ta_buffer_printf(out, ",%zu,%.9g", round + 1,
                             timed->seconds[round]);
            for (enum ta_metric m = 0; m < TA_METRICS; m++)
                if (measured[m])
                    ta_buffer_printf(out, ",%.15g", timed->metrics[m]);
            ta_buffer_puts(out, "\n");
        }
    }
}
