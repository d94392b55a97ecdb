#include "lib/record/main_loop.h"

#include <math.h>

#include "lib/profile/phases.h"

/* Start-up may have traffic among peers, up to this part of all that repeats.
 */
#define START_UP_PART (1.0 / 32)
/* Repeats outside it are a loop too if they compute this part of what it does,
 * and for longer than it takes to parse an input. */
#define COMPUTING_PART 0.5
#define LEAST_COMPUTE_S 0.05

static double part_of(const struct ta_activity *activity,
                      const struct ta_spell *spell)
{
    return (double)spell->count / (double)activity->epochs;
}

/* The weight among peers of the spells that begin before an epoch, and in which
 * something came more than so many times. */
static double weigh_spells(const struct ta_activity *list, size_t count,
                           uint64_t before, double times)
{
    double weight = 0;

    for (const struct ta_activity *one = list; one < list + count; one++)
        for (uint32_t i = 0; i < one->spells.count; i++) {
            double part = part_of(one, &one->spells.at[i]);

            if (one->spells.at[i].first < before &&
                part * one->peer_repeats > times)
                weight += part * one->peer_weight;
        }
    return weight;
}

/* The last epoch with no more than that weight before it. */
static uint64_t find_first(const struct ta_activity *list, size_t count,
                           double weight)
{
    uint64_t first = 0;

    for (uint64_t bit = 1ULL << 63; bit; bit >>= 1)
        if (weigh_spells(list, count, first | bit, 0) <= weight)
            first |= bit;
    return first;
}

/* Programs start with all sorts of traffic, but end only with output and a sum
 * or two. So even light traffic among peers prolongs the loop. */
static uint64_t find_last(const struct ta_activity *list, size_t count,
                          double weight)
{
    uint64_t last = 0;

    for (const struct ta_activity *one = list; one < list + count; one++)
        for (uint32_t i = 0; i < one->spells.count; i++) {
            const struct ta_spell *spell = &one->spells.at[i];
            double part = part_of(one, spell);

            if (spell->last > last && (part * one->peer_weight > weight ||
                                       part * one->peer_count > TA_ONCE))
                last = spell->last;
        }
    return last;
}

static void take_in_compute(struct ta_main_loop *loop,
                            const struct ta_activity *one, double least_s)
{
    for (uint32_t i = 0; i < one->spells.count; i++) {
        const struct ta_spell *spell = &one->spells.at[i];
        double part = part_of(one, spell);

        if (part * one->repeats <= TA_ONCE || part * one->compute_s < least_s)
            continue;
        if (spell->first < loop->first)
            loop->first = spell->first;
        if (spell->last > loop->last)
            loop->last = spell->last;
    }
}

struct ta_main_loop ta_main_loop_find(const struct ta_activity *list,
                                      size_t count)
{
    double light =
        START_UP_PART * weigh_spells(list, count, UINT64_MAX, TA_ONCE);
    double compute_s = 0;

    if (light == 0)
        return (struct ta_main_loop){.last = UINT64_MAX};
    struct ta_main_loop loop = {find_first(list, count, light),
                                find_last(list, count, light)};

    for (size_t i = 0; i < count; i++) {
        double before;
        double after;

        ta_main_loop_divide(loop, &list[i], &before, &after);
        compute_s += (1 - before - after) * list[i].compute_s;
    }
    for (size_t i = 0; i < count; i++)
        take_in_compute(&loop, &list[i],
                        fmax(COMPUTING_PART * compute_s, LEAST_COMPUTE_S));
    return loop;
}

/* A spell's epochs are taken to be evenly spread. */
void ta_main_loop_divide(struct ta_main_loop loop,
                         const struct ta_activity *activity, double *before,
                         double *after)
{
    *before = *after = 0;
    for (uint32_t i = 0; i < activity->spells.count; i++) {
        const struct ta_spell *spell = &activity->spells.at[i];
        double length = (double)(spell->last - spell->first) + 1;
        double part = part_of(activity, spell);

        if (spell->first < loop.first)
            *before +=
                part * fmin((double)(loop.first - spell->first) / length, 1);
        if (spell->last > loop.last)
            *after +=
                part * fmin((double)(spell->last - loop.last) / length, 1);
    }
}
