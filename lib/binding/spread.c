#include "lib/binding/spread.h"

#include <float.h>
#include <stdbool.h>
#include <stdlib.h>

#include "lib/base/alloc.h"

#define KINDS (TA_LOAD_LEVELS + TA_LOAD_ROLES)

/* The part of a domain's sum of levels that may be noise. */
#define NOISE 0.01
#define LEAST_RELIEF 1e-9
/* The tasks wait for this, and their loads come from the user. */
#define MAX_PAIRS 20000000

struct spreader {
    struct ta_seat *seats;
    const uint32_t *loads;
    uint32_t tasks;
    uint32_t domains;
    double (*sum)[KINDS]; /* of each domain */
    double limit[KINDS];
    int64_t pairs_left;
};

/* A whole task of a role counts as much as the top level of a resource. */
static double amount(uint32_t load, unsigned kind)
{
    if (kind < TA_LOAD_LEVELS)
        return load >> kind * TA_LOAD_LEVEL_BITS & TA_LOAD_TOP_LEVEL;
    return load >> TA_LOAD_LEVELS * TA_LOAD_LEVEL_BITS == kind - TA_LOAD_LEVELS
               ? TA_LOAD_TOP_LEVEL
               : 0;
}

static uint32_t load_of(const struct spreader *spreader, uint32_t task,
                        enum ta_load_of which)
{
    return spreader->loads[(size_t)task * TA_LOADS_EACH + which];
}

/* Fill the sums, for the seats' owners or their takers. */
static void add_up(struct spreader *spreader, bool owners,
                   enum ta_load_of which)
{
    for (unsigned k = 0; k < KINDS; k++) {
        for (uint32_t d = 0; d < spreader->domains; d++)
            spreader->sum[d][k] = 0;
        for (uint32_t i = 0; i < spreader->tasks; i++) {
            const struct ta_seat *seat = &spreader->seats[i];

            spreader->sum[seat->domain][k] += amount(
                load_of(spreader, owners ? seat->owner : seat->taker, which),
                k);
        }
    }
}

static void allow(struct spreader *spreader, unsigned kind, double sum)
{
    sum *= kind < TA_LOAD_LEVELS ? 1 + NOISE : 1;
    if (sum > spreader->limit[kind])
        spreader->limit[kind] = sum;
}

static void allow_slurms(struct spreader *spreader, enum ta_load_of which)
{
    add_up(spreader, true, which);
    for (uint32_t d = 0; d < spreader->domains; d++)
        for (unsigned k = 0; k < KINDS; k++)
            allow(spreader, k, spreader->sum[d][k]);
}

static void allow_even_share(struct spreader *spreader)
{
    for (unsigned k = 0; k < KINDS; k++) {
        double all = 0;

        for (uint32_t t = 0; t < spreader->tasks; t++)
            all += amount(load_of(spreader, t, TA_LOAD_OWN), k);
        allow(spreader, k, all / spreader->domains);
    }
}

/* Squared, so that it pays to spread what cannot be removed. */
static double overload(const struct spreader *spreader, uint32_t domain,
                       unsigned kind, double added)
{
    double over = spreader->sum[domain][kind] + added - spreader->limit[kind];

    return over > 0 ? over * over : 0;
}

/* Exchange two seats' takers if that gives enough relief. Returns the relief.
 */
static double try_pair(struct spreader *spreader, struct ta_seat *a,
                       struct ta_seat *b, double enough)
{
    uint32_t taker = a->taker;
    uint32_t leaves = load_of(spreader, taker, TA_LOAD_OWN);
    uint32_t comes = load_of(spreader, b->taker, TA_LOAD_OWN);
    double added[KINDS];
    double relief = 0;

    if (a->domain == b->domain || leaves == comes)
        return 0;
    for (unsigned k = 0; k < KINDS; k++) {
        added[k] = amount(comes, k) - amount(leaves, k);
        if (added[k] != 0)
            relief += (overload(spreader, a->domain, k, 0) +
                       overload(spreader, b->domain, k, 0)) -
                      (overload(spreader, a->domain, k, added[k]) +
                       overload(spreader, b->domain, k, -added[k]));
    }
    if (relief < enough)
        return relief;
    for (unsigned k = 0; k < KINDS; k++) {
        spreader->sum[a->domain][k] += added[k];
        spreader->sum[b->domain][k] -= added[k];
    }
    a->taker = b->taker;
    b->taker = taker;
    return relief;
}

/* Near pairs come first, so that runs of the order move together. Returns the
 * most relief that a pair offered. */
static double sweep(struct spreader *spreader, double enough)
{
    struct ta_seat *seats = spreader->seats;
    double most = 0;

    for (uint32_t gap = 1; gap < spreader->tasks && spreader->pairs_left > 0;
         gap++) {
        for (uint32_t i = gap; i < spreader->tasks; i++) {
            double relief =
                try_pair(spreader, &seats[i - gap], &seats[i], enough);

            most = relief > most ? relief : most;
        }
        spreader->pairs_left -= spreader->tasks - gap;
    }
    return most;
}

static bool is_within_limits(const struct spreader *spreader)
{
    for (uint32_t d = 0; d < spreader->domains; d++)
        for (unsigned k = 0; k < KINDS; k++)
            if (spreader->sum[d][k] > spreader->limit[k])
                return false;
    return true;
}

/* A few exchanges of much relief part fewer neighbours than many of little. */
static bool relieve(struct spreader *spreader)
{
    double most = DBL_MAX;

    add_up(spreader, false, TA_LOAD_OWN);
    while (most > LEAST_RELIEF && !is_within_limits(spreader))
        most = sweep(spreader, most / 2);
    return is_within_limits(spreader);
}

int ta_binding_spread(struct ta_seat *seats, const uint32_t *loads,
                      uint32_t tasks, struct ta_error *err)
{
    uint32_t domains = tasks ? seats[tasks - 1].domain + 1 : 1;
    struct spreader spreader = {
        .seats = seats,
        .loads = loads,
        .tasks = tasks,
        .domains = domains,
        .sum = ta_alloc(domains, sizeof(*spreader.sum), err),
        .pairs_left = MAX_PAIRS};

    if (!spreader.sum)
        return -1;
    allow_slurms(&spreader, TA_LOAD_IN_BLOCK);
    allow_even_share(&spreader);
    bool sound = relieve(&spreader);

    if (!sound) {
        allow_slurms(&spreader, TA_LOAD_OWN);
        sound = relieve(&spreader);
    }
    for (uint32_t i = 0; !sound && i < tasks; i++)
        seats[i].taker = seats[i].owner;
    free(spreader.sum);
    return 0;
}
