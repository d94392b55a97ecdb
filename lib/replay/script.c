#include "lib/replay/script.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/graph/builder.h"

/* A bound on what one rank has under way in a step. */
#define STEP_MESSAGES 1024
/* The bins up to TA_SCRIPT_MAX_MESSAGE_BYTES. */
#define BINS 25

/* The bins of the histogram that hold something. */
struct histogram {
    unsigned bins;
    unsigned bin[BINS];
    double count[BINS];
    double size[BINS]; /* the middle of the bin */
};

static struct histogram condense(const double sizes[TA_SIZE_BINS])
{
    struct histogram h = {0};

    for (unsigned b = 0; b < BINS; b++) {
        double count = sizes[b];

        for (unsigned above = BINS; b == BINS - 1 && above < TA_SIZE_BINS;
             above++)
            count += sizes[above];
        if (count > 0) {
            h.bin[h.bins] = b;
            h.count[h.bins] = count;
            h.size[h.bins++] = b < 2 ? b : ldexp(0.75, (int)b);
        }
    }
    return h;
}

/* Weigh bin b by tilt^b. Fills each bin's share and returns the mean size. */
static double tilted(const struct histogram *h, double tilt, double *share)
{
    double power = 1;
    double total = 0;
    double bytes = 0;

    for (unsigned i = 0, b = 0; i < h->bins; i++) {
        for (; b < h->bin[i]; b++)
            power *= tilt;
        share[i] = h->count[i] * power;
        total += share[i];
        bytes += share[i] * h->size[i];
    }
    for (unsigned i = 0; i < h->bins; i++)
        share[i] /= total;
    return bytes / total;
}

/* The profile has one histogram for all pairs. Of the distributions with this
 * pair's mean, the tilted one is that histogram bent as little as may be. */
static void shape_to_mean(const struct histogram *h, double mean, double *share)
{
    double low = 1e-9;
    double high = 1e9;

    for (int halving = 0; halving < 18; halving++) {
        double middle = sqrt(low * high);

        if (tilted(h, middle, share) < mean)
            low = middle;
        else
            high = middle;
    }
}

int ta_script_check_count(size_t bursts, struct ta_error *err)
{
    if (bursts <= TA_MAX_ENTRIES)
        return 0;
    return TA_FAIL(
        err, TA_ELIMIT,
        "too many pairs and sizes to replay; give a smaller --scale");
}

static int add_burst(struct ta_script *script, const struct ta_flow *pair,
                     double size, double count, struct ta_error *err)
{
    double pieces = fmax(1, ceil(size / TA_SCRIPT_MAX_MESSAGE_BYTES));

    if (count * pieces > TA_SCRIPT_MAX_STEPS)
        return TA_FAIL(err, TA_ELIMIT,
                       "rank %u would send rank %u over %.0f messages; give a "
                       "smaller --scale",
                       pair->from, pair->to, TA_SCRIPT_MAX_STEPS);
    if (ta_script_check_count(script->count + 1, err) ||
        ta_grow(&script->bursts, &script->capacity, script->count + 1,
                sizeof(*script->bursts), err))
        return -1;

    /* Rare messages must not all fall in one step, yet like pairs should send
     * together, as neighbours in an application do. */
    uint32_t stride =
        pair->from > pair->to ? pair->from - pair->to : pair->to - pair->from;
    struct ta_random hash =
        ta_random_stream(stride, ta_size_bin((uint64_t)size));

    script->bursts[script->count++] = (struct ta_burst){
        pair->from, pair->to, (uint32_t)round(size / pieces),
        (uint32_t)(count * pieces), (uint32_t)ta_random_next(&hash)};
    return 0;
}

static int add_pair(struct ta_script *script, const struct histogram *h,
                    const struct ta_flow *pair, struct ta_error *err)
{
    double count[BINS];
    double exact = 0;
    double placed = 0;
    double bytes = 0;

    if (h->bins > 1)
        shape_to_mean(h, pair->bytes / pair->messages, count);
    /* Rounding the running sum keeps the total. */
    for (unsigned i = 0; h->bins > 1 && i < h->bins; i++) {
        exact += count[i] * pair->messages;
        count[i] = round(exact) - placed;
        placed += count[i];
        bytes += count[i] * h->size[i];
    }
    if (bytes == 0)
        return add_burst(script, pair, pair->bytes / pair->messages,
                         pair->messages, err);
    for (unsigned i = 0; i < h->bins; i++)
        if (count[i] > 0 &&
            add_burst(script, pair, h->size[i] * pair->bytes / bytes, count[i],
                      err))
            return -1;
    return 0;
}

/* Enough steps that a typical byte's pair sends one message in each, as an
 * application's time steps would, and that no rank has too much under way. */
static int choose_steps(struct ta_script *script, struct ta_error *err)
{
    struct ta_traffic *sent = ta_script_traffic(script, err);
    double *load = ta_alloc(script->ranks, sizeof(*load), err);
    double bytes = 0;
    double weighted = 0;
    double steps = 1;
    int status = sent && load ? 0 : -1;

    for (uint32_t r = 0; !status && r < script->ranks; r++) {
        for (size_t e = sent->first[r]; e < sent->first[r + 1]; e++) {
            double part = fmax((double)sent->messages[e] / STEP_MESSAGES,
                               (double)sent->bytes[e] / TA_SCRIPT_STEP_BYTES);

            steps = fmax(steps, load[r] += part);
            steps = fmax(steps, load[sent->peer[e]] += part);
            bytes += sent->bytes[e];
            weighted += sent->bytes[e] * log(sent->messages[e]);
        }
    }
    if (bytes > 0)
        steps = fmax(ceil(steps), round(exp(weighted / bytes)));
    script->steps = (uint64_t)fmin(ceil(steps), TA_SCRIPT_MAX_STEPS);
    ta_traffic_destroy(sent);
    free(load);
    return status;
}

int ta_script_write(const struct ta_traffic *traffic,
                    const double sizes[TA_SIZE_BINS], double scale,
                    struct ta_script *script, struct ta_error *err)
{
    struct histogram h =
        traffic->messages ? condense(sizes) : (struct histogram){0};
    struct ta_random random = {0};
    int status = 0;

    *script = (struct ta_script){.ranks = traffic->ranks};
    for (uint32_t r = 0; !status && r < traffic->ranks; r++) {
        for (size_t e = traffic->first[r]; !status && e < traffic->first[r + 1];
             e++) {
            struct ta_flow pair = {r, traffic->peer[e],
                                   traffic->bytes[e] * scale, 0};
            double messages =
                traffic->messages && traffic->messages[e] > 0
                    ? traffic->messages[e] * scale
                    : ceil(pair.bytes / TA_SCRIPT_UNCOUNTED_BYTES);

            /* Rare small messages must not grow in number as the rest shrink,
             * so they are kept by lot. Large ones shrink instead. */
            if (messages < 1 && pair.bytes < TA_SCRIPT_SMALL_BYTES) {
                if (ta_random_unit(&random) >= messages)
                    continue;
                pair.bytes /= messages;
            }
            pair.messages = fmax(1, round(messages));
            status = add_pair(script, &h, &pair, err);
        }
    }
    if (status || choose_steps(script, err)) {
        ta_script_clear(script);
        return -1;
    }
    return 0;
}

struct ta_traffic *ta_script_traffic(const struct ta_script *script,
                                     struct ta_error *err)
{
    struct ta_flow *flows = ta_alloc(script->count, sizeof(*flows), err);

    if (!flows)
        return NULL;
    for (size_t i = 0; i < script->count; i++) {
        struct ta_burst b = script->bursts[i];

        flows[i] = (struct ta_flow){
            b.from, b.to, (double)b.size * (double)b.count, (double)b.count};
    }

    struct ta_traffic *traffic =
        ta_traffic_from_flows(script->ranks, flows, script->count, err);

    free(flows);
    return traffic;
}

uint64_t ta_burst_share(const struct ta_burst *burst, uint64_t step,
                        uint64_t steps)
{
    uint64_t before = burst->count * step + burst->offset % steps;

    return (before + burst->count) / steps - before / steps;
}

void ta_script_clear(struct ta_script *script)
{
    free(script->bursts);
    *script = (struct ta_script){0};
}
