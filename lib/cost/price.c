#include "lib/cost/price.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"

static struct ta_seconds *seconds_of(const struct ta_price *price,
                                     uint32_t stage, unsigned variant)
{
    return price->seconds +
           ((size_t)stage * TA_MAX_VARIANTS + variant) * price->stages->roles;
}

/* However short its chains, a stage is no faster than if all of it overlapped.
 */
static void bound_serial_variants(const struct ta_price *price, uint32_t s)
{
    const struct ta_stage *stage = &price->stages->stage[s];
    const struct ta_seconds *overlapped = NULL;

    for (unsigned v = 0; v < stage->variants; v++) {
        struct ta_seconds *seconds = seconds_of(price, s, v);

        if (!overlapped || !ta_variant_is_serial(&stage->variant[v])) {
            overlapped = seconds;
            continue;
        }
        for (unsigned r = 0; r < price->stages->roles; r++)
            for (unsigned c = 0; c < TA_CONDITIONS; c++)
                seconds[r].under[c] =
                    fmax(seconds[r].under[c], overlapped[r].under[c]);
    }
}

int ta_price_init(struct ta_price *price, const struct ta_stages *stages,
                  const struct ta_allocation *allocation,
                  const uint32_t *node_of, double deadline_s,
                  struct ta_error *err)
{
    struct ta_timer *timer = ta_timer_create(stages, allocation, err);

    *price = (struct ta_price){
        .stages = stages,
        .seconds =
            ta_alloc((size_t)stages->count * TA_MAX_VARIANTS * stages->roles,
                     sizeof(*price->seconds), err)};
    int status = timer && price->seconds ? 0 : -1;

    for (uint32_t s = 0; !status && s < stages->count; s++) {
        const struct ta_stage *stage = &stages->stage[s];

        for (unsigned v = 0; !status && v < stage->variants; v++)
            status =
                ta_clock_passed(deadline_s)
                    ? TA_FAIL(err, TA_ETIMEOUT, "no time to price an order")
                    : ta_timer_run(timer, stage, &stage->variant[v], node_of,
                                   seconds_of(price, s, v), err);
        bound_serial_variants(price, s);
    }
    price->work = timer ? ta_timer_work(timer) : 0;
    ta_timer_destroy(timer);
    return status;
}

void ta_price_clear(struct ta_price *price)
{
    free(price->seconds);
    price->seconds = NULL;
}

struct scenario {
    enum ta_condition condition;
    bool long_run;
    bool computes;
};

/* Seconds of communication. */
struct outcome {
    double before;
    double expected;
    double worst;
};

/* The baseline is taken to have the best variant. A stage's expected loss is
 * its mean one, but it gains only what all variants agree on. */
static struct outcome weigh_stage(const struct ta_price *baseline,
                                  const struct ta_price *price, uint32_t s,
                                  unsigned role, enum ta_condition condition)
{
    const struct ta_stage *stage = &price->stages->stage[s];
    /* While nodes stay whole, a program makes the same groups of them. */
    bool guessed = stage->guessed && (stage->exchange || price->parts_nodes);
    double before = INFINITY;
    double mean = 0;
    double worst = guessed ? 0 : -INFINITY;

    for (unsigned v = 0; v < stage->variants; v++) {
        const struct ta_seconds *old = &seconds_of(baseline, s, v)[role];
        double old_s = old->under[condition];
        double inside_s = old->inside[condition];
        bool is_protected = price->parts_nodes &&
                            stage->variant[v].kind == TA_VARIANT_NODE_AWARE;
        unsigned then = v - (is_protected && stage->loses_leaders);
        double change =
            seconds_of(price, s, then)[role].under[condition] - old_s;

        if (is_protected)
            change += stage->loses_overlap * fmin(inside_s, old_s - inside_s);
        before = fmin(before, old_s);
        mean += change / stage->variants;
        worst = fmax(worst, change);
    }
    return (struct outcome){before, before + fmax(mean, fmin(worst, 0)),
                            before + worst};
}

/* The compute time of the role that was slowest is left out of the result. */
static struct outcome weigh_phase(const struct ta_price *baseline,
                                  const struct ta_price *price, uint32_t phase,
                                  struct scenario scenario)
{
    const struct ta_stages *stages = price->stages;
    struct outcome slowest = {0};
    double communication_s = 0;

    for (unsigned role = 0; role < stages->roles; role++) {
        struct outcome sum = {0};
        double growth = 1;

        for (uint32_t s = 0; s < stages->count; s++) {
            if (stages->stage[s].phase != phase)
                continue;
            double times = scenario.long_run ? stages->stage[s].growth : 1;
            struct outcome one =
                weigh_stage(baseline, price, s, role, scenario.condition);

            growth = fmax(growth, times);
            sum.before += times * one.before;
            sum.expected += times * one.expected;
            sum.worst += times * one.worst;
        }
        double compute_s = scenario.computes * growth *
                           stages->compute_s[phase * stages->roles + role];

        if (compute_s + sum.before >= slowest.before)
            communication_s = sum.before;
        slowest.before = fmax(slowest.before, compute_s + sum.before);
        slowest.expected = fmax(slowest.expected, compute_s + sum.expected);
        slowest.worst = fmax(slowest.worst, compute_s + sum.worst);
    }
    double compute_s = slowest.before - communication_s;

    return (struct outcome){communication_s, slowest.expected - compute_s,
                            slowest.worst - compute_s};
}

static struct outcome weigh_run(const struct ta_price *baseline,
                                const struct ta_price *price,
                                struct scenario scenario)
{
    struct outcome run = {0};

    for (uint32_t p = 0; p < price->stages->phases; p++) {
        struct outcome phase = weigh_phase(baseline, price, p, scenario);

        run.before += phase.before;
        run.expected += phase.expected;
        run.worst += phase.worst;
    }
    return run;
}

/* Roles may wait for each other, or send on the same links. Then no role's
 * stages hide behind those of a slower one. */
static struct outcome weigh_in_series(const struct ta_price *baseline,
                                      const struct ta_price *price,
                                      struct scenario scenario)
{
    const struct ta_stages *stages = price->stages;
    struct outcome run = {0};

    for (uint32_t s = 0; s < stages->count; s++) {
        double times = scenario.long_run ? stages->stage[s].growth : 1;
        struct outcome slowest = {0};

        for (unsigned role = 0; role < stages->roles; role++) {
            struct outcome one =
                weigh_stage(baseline, price, s, role, scenario.condition);

            slowest.before = fmax(slowest.before, one.before);
            slowest.worst = fmax(slowest.worst, one.worst);
        }
        run.before += times * slowest.before;
        run.worst += times * slowest.worst;
    }
    return run;
}

static double ratio_of(double after, double before)
{
    return before > 0 ? after / before : 1;
}

/* Most fabrics are tapered, so where no bandwidths are given a slow one is
 * twice as likely as any other condition. Mingled rounds are only a bound. */
static double likelihood(const struct ta_forecast *forecast,
                         enum ta_condition condition)
{
    double more = forecast->guesses_bandwidth;

    if (condition == TA_MINGLED_ROUNDS)
        return 0;
    return (1 + more * (condition == TA_SLOW_FABRIC)) /
           (TA_CONDITIONS - 1 + more);
}

static void forecast_phases(const struct ta_price *baseline,
                            const struct ta_price *price,
                            const struct ta_forecast *forecast, double *phase_s)
{
    for (uint32_t p = 0; p < price->stages->phases; p++) {
        struct scenario scenario = {.computes = true};
        double before_s = weigh_phase(baseline, price, p, scenario).before;

        phase_s[p] = 0;
        for (; scenario.condition < TA_CONDITIONS; scenario.condition++) {
            struct outcome phase = weigh_phase(baseline, price, p, scenario);

            phase_s[p] += before_s * ratio_of(phase.expected, phase.before) *
                          likelihood(forecast, scenario.condition);
        }
    }
}

void ta_price_forecast(const struct ta_price *baseline,
                       const struct ta_price *price,
                       struct ta_forecast *forecast, double *phase_s)
{
    double ratio[2] = {0, 0};

    forecast->priced = true;
    forecast->worst_ratio = 0;
    for (unsigned i = 0; i < 4 * TA_CONDITIONS; i++) {
        struct scenario scenario = {i / 4, i & 1, i & 2};
        struct outcome run = weigh_run(baseline, price, scenario);

        forecast->worst_ratio =
            fmax(forecast->worst_ratio, ratio_of(run.worst, run.before));
        if (scenario.computes)
            ratio[scenario.long_run] +=
                ratio_of(run.expected, run.before) *
                likelihood(forecast, scenario.condition);
        if (scenario.computes || price->stages->roles == 1)
            continue;
        run = weigh_in_series(baseline, price, scenario);
        forecast->worst_ratio =
            fmax(forecast->worst_ratio, ratio_of(run.worst, run.before));
    }
    forecast->seconds =
        ratio[0] *
        weigh_run(baseline, price, (struct scenario){.computes = true}).before;
    forecast->long_run_ratio = ratio[1];
    if (phase_s)
        forecast_phases(baseline, price, forecast, phase_s);
}

int ta_price_worst_variant(const struct ta_price *baseline,
                           const struct ta_price *price, uint32_t stage)
{
    const struct ta_stages *stages = price->stages;
    double most_s = 0;
    int worst = -1;

    for (unsigned v = 0; v < stages->stage[stage].variants; v++) {
        double loss_s = 0;

        for (unsigned r = 0; r < stages->roles; r++)
            for (unsigned c = 0; c < TA_CONDITIONS; c++)
                loss_s += seconds_of(price, stage, v)[r].under[c] -
                          seconds_of(baseline, stage, v)[r].under[c];
        if (loss_s > most_s) {
            most_s = loss_s;
            worst = (int)v;
        }
    }
    return worst;
}
