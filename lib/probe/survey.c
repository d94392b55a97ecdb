#include "lib/probe/survey.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"

/* Up to here every pair is measured, if the rounds allow it. */
#define ALL_PAIRS_UP_TO 64
/* Rounds of neighbours at distances 1, 2, 4 and 8, twice each. Sites mostly
 * name the nodes of a switch consecutively. */
#define NEIGHBOUR_ROUNDS 8
/* How many nodes each one considers for a partner. */
#define CANDIDATES 256
/* One slow result may be noise, so groups meet this often before they are
 * taken to be apart. */
#define MEETINGS 3

int ta_survey_add(struct ta_survey *survey, struct ta_sample sample,
                  struct ta_error *err)
{
    if (ta_grow(&survey->samples, &survey->capacity, survey->count + 1,
                sizeof(sample), err))
        return -1;
    survey->samples[survey->count++] = sample;
    return 0;
}

void ta_survey_clear(struct ta_survey *survey)
{
    free(survey->samples);
    *survey = (struct ta_survey){.nodes = survey->nodes};
}

static long join(uint32_t *partner, uint32_t a, uint32_t b)
{
    partner[a] = b;
    partner[b] = a;
    return 1;
}

/* The circle method of round-robin tournaments, on an odd circle. */
static long plan_tournament(uint32_t nodes, unsigned round, uint32_t *partner)
{
    uint32_t circle = nodes % 2 ? nodes : nodes - 1;
    long pairs = 0;

    if (round >= circle)
        return 0;
    for (uint32_t step = 1; step <= circle / 2; step++)
        pairs += join(partner, (round + step) % circle,
                      (round + circle - step) % circle);
    if (circle < nodes)
        pairs += join(partner, round, circle);
    return pairs;
}

static long plan_neighbours(uint32_t nodes, unsigned round, uint32_t *partner)
{
    uint32_t distance = 1U << (round / 2);
    long pairs = 0;

    for (uint32_t n = 0; n + distance < nodes; n++)
        if (n / distance % 2 == round % 2)
            pairs += join(partner, n, n + distance);
    return pairs;
}

/* How often pairs of groups have met, as a hash table with room to spare. */
struct meetings {
    struct meeting {
        uint64_t key;
        unsigned count;
    } * slots;
    size_t size;
    const uint32_t *group_of; /* NULL: each node is a group */
};

/* Let the groups of a and b meet, unless they are one or have met `enough`
 * times. */
static bool meet(struct meetings *meetings, uint32_t a, uint32_t b,
                 unsigned enough)
{
    if (meetings->group_of) {
        a = meetings->group_of[a];
        b = meetings->group_of[b];
    }
    if (a == b)
        return false;

    uint64_t key = a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
    struct ta_random hash = {key};
    size_t slot = ta_random_next(&hash) % meetings->size;

    while (meetings->slots[slot].count && meetings->slots[slot].key != key)
        slot = (slot + 1) % meetings->size;
    if (meetings->slots[slot].count >= enough)
        return false;
    meetings->slots[slot].key = key;
    meetings->slots[slot].count++;
    return true;
}

static long match(struct meetings *meetings, const uint32_t *order,
                  uint32_t nodes, unsigned enough, uint32_t *partner)
{
    long pairs = 0;

    for (uint32_t i = 0; i < nodes; i++)
        for (uint32_t j = i + 1; j < nodes && j <= i + CANDIDATES &&
                                 partner[order[i]] == TA_SURVEY_IDLE;
             j++)
            if (partner[order[j]] == TA_SURVEY_IDLE &&
                meet(meetings, order[i], order[j], enough))
                pairs += join(partner, order[i], order[j]);
    return pairs;
}

static long plan_strangers(const struct ta_survey *survey, unsigned round,
                           uint32_t *partner, struct ta_error *err)
{
    struct ta_levels levels = {0};
    struct meetings meetings = {.size = 2 * (survey->count + survey->nodes)};
    struct ta_random random = ta_random_stream(0, round);
    uint32_t *order = ta_alloc(survey->nodes, sizeof(*order), err);
    long pairs = -1;

    meetings.slots = ta_alloc(meetings.size, sizeof(*meetings.slots), err);
    if (order && meetings.slots && !ta_levels_infer(survey, &levels, err)) {
        meetings.group_of = levels.group_of[0];
        for (size_t i = 0; i < survey->count; i++)
            meet(&meetings, survey->samples[i].a, survey->samples[i].b,
                 MEETINGS);
        for (uint32_t n = 0; n < survey->nodes; n++)
            order[n] = n;
        ta_random_shuffle(&random, order, survey->nodes);
        pairs = 0;
        for (unsigned enough = 1; enough <= MEETINGS; enough++)
            pairs += match(&meetings, order, survey->nodes, enough, partner);
    }
    ta_levels_clear(&levels);
    free(meetings.slots);
    free(order);
    return pairs;
}

long ta_survey_plan(const struct ta_survey *survey, unsigned round,
                    unsigned rounds, uint32_t *partner, struct ta_error *err)
{
    uint32_t nodes = survey->nodes;

    for (uint32_t n = 0; n < nodes; n++)
        partner[n] = TA_SURVEY_IDLE;
    if (round >= rounds || nodes < 2)
        return 0;
    if (nodes <= ALL_PAIRS_UP_TO && nodes - 1 + nodes % 2 <= rounds)
        return plan_tournament(nodes, round, partner);

    long pairs =
        round < NEIGHBOUR_ROUNDS ? plan_neighbours(nodes, round, partner) : 0;

    return pairs ? pairs : plan_strangers(survey, round, partner, err);
}
