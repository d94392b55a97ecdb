#include "lib/cost/stages.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/sort.h"

/* Calls whose sizes agree in all but this many low bits of their logarithm are
 * priced together, at their mean size. */
#define SIZE_CLASS_BITS 2
/* Calls are dropped, lightest first, while they are this part of all calls. */
#define NEGLIGIBLE_PART 0.002
/* The bytes that cost as much as one message, to tell what is negligible. */
#define BYTES_PER_MESSAGE 4096
/* Open MPI's coll_han_bcast_segsize, unless it is set. */
#define BROADCAST_SEGMENT_BYTES 65536

bool ta_stages_apply(const struct ta_profile *profile)
{
    bool counted = false;

    for (unsigned k = 0; k < TA_KINDS && !profile->pattern; k++)
        counted |= profile->kind[k].matrix && profile->kind[k].matrix->messages;
    return counted || profile->phases.count;
}

static bool happens_once(const struct ta_traffic *traffic)
{
    size_t entries = traffic->first[traffic->ranks];
    double messages = 0;

    for (size_t e = 0; traffic->messages && e < entries; e++)
        messages += (double)traffic->messages[e];
    return traffic->messages && messages <= TA_ONCE * (double)entries;
}

static double growth_of(const struct ta_phases *phases, uint32_t phase,
                        bool once)
{
    if (once)
        return 1;
    if (phase == phases->count)
        return TA_LONG_RUN;
    return 1 + (TA_LONG_RUN - 1) * ta_phase_part_in_loop(&phases->phase[phase]);
}

static void add_variant(struct ta_stage *stage, enum ta_variant_kind kind,
                        const struct ta_schedule *schedule)
{
    stage->variant[stage->variants++] = (struct ta_variant){kind, schedule};
}

/* Exchanges */

struct exchanges {
    struct ta_exchange *at;
    uint32_t count;
};

/* Without phases, and for files, a kind's total is all that is known. */
static struct exchanges list_exchanges(const struct ta_profile *profile,
                                       struct ta_error *err)
{
    const struct ta_phases *phases = &profile->phases;
    struct exchanges list = {
        ta_alloc(phases->exchange_count + TA_KINDS, sizeof(*list.at), err), 0};
    bool told[TA_KINDS] = {false};

    for (uint32_t i = 0; list.at && i < phases->exchange_count; i++) {
        told[phases->exchange[i].kind] = true;
        list.at[list.count++] = phases->exchange[i];
    }
    for (unsigned k = 0; list.at && k < TA_KINDS; k++)
        if (!told[k] && profile->kind[k].matrix)
            list.at[list.count++] =
                (struct ta_exchange){.phase = phases->count,
                                     .kind = k,
                                     .traffic = profile->kind[k].matrix};
    return list;
}

/* Pairs of collectives that come without their calls are the recorder's model,
 * or one library's choice for one placement. */
static bool is_guess(const struct ta_profile *profile,
                     const struct ta_exchange *exchange)
{
    return exchange->kind == TA_KIND_COLLECTIVE &&
           exchange->phase == profile->phases.count;
}

/* Move the exchanges that belong with the first into a new stage. */
static int take_exchanges(struct ta_stages *stages, struct exchanges *left,
                          uint32_t *taken, struct ta_error *err)
{
    struct ta_stage *stage = &stages->stage[stages->count++];
    bool once = happens_once(left->at->traffic);
    uint32_t kept = 0;

    *stage = (struct ta_stage){
        .phase = left->at->phase,
        .growth = growth_of(&stages->profile->phases, left->at->phase, once),
        .guessed = is_guess(stages->profile, left->at),
        .exchange = stages->exchanges + *taken};
    for (uint32_t i = 0; i < left->count; i++) {
        struct ta_exchange exchange = left->at[i];

        if (exchange.phase == stage->phase &&
            is_guess(stages->profile, &exchange) == stage->guessed &&
            happens_once(exchange.traffic) == once)
            stages->exchanges[*taken + stage->exchange_count++] = exchange;
        else
            left->at[kept++] = exchange;
    }
    left->count = kept;
    *taken += stage->exchange_count;
    if (ta_chains_init(&stage->chains, stage->exchange, stage->exchange_count,
                       err))
        return -1;
    add_variant(stage, TA_VARIANT_IN_TURNS, NULL);
    if (stage->exchange->turn !=
        stage->exchange[stage->exchange_count - 1].turn)
        add_variant(stage, TA_VARIANT_AT_ONCE, NULL);
    if (stage->chains.count) {
        add_variant(stage, TA_VARIANT_IN_CHAINS, NULL);
        add_variant(stage, TA_VARIANT_IN_PIPELINE, NULL);
    }
    if (stage->guessed)
        add_variant(stage, TA_VARIANT_AS_RING, NULL);
    return 0;
}

static int stage_exchanges(struct ta_stages *stages, struct ta_error *err)
{
    struct exchanges left = list_exchanges(stages->profile, err);
    uint32_t taken = 0;

    stages->exchanges = ta_alloc(left.count, sizeof(*left.at), err);
    int status = left.at && stages->exchanges ? 0 : -1;

    while (!status && left.count)
        status = take_exchanges(stages, &left, &taken, err);
    free(left.at);
    return status;
}

/* Calls */

enum {
    PHASE,
    OPERATION,
    SIZE_CLASS,
    MEMBERSHIP,
    MEMBERS,
    STRIDE,
    FAMILY_KEYS
};

/* Calls with equal keys can share a stage. The stride keeps the rows of a grid
 * apart from its columns. */
struct series {
    struct ta_calls calls;
    uint64_t key[FAMILY_KEYS];
    double weight;
};

static struct series describe(const struct ta_phases *phases,
                              const struct ta_calls *calls)
{
    const struct ta_communicator *group =
        &phases->communicator[calls->communicator];
    double blocks = ta_operation_has_blocks(calls->operation) ? group->size : 1;

    return (struct series){
        *calls,
        {calls->phase, calls->operation,
         ta_size_bin(calls->bytes) >> SIZE_CLASS_BITS, group->membership,
         group->size, group->member[1] - group->member[0]},
        (double)calls->count * group->size *
            (BYTES_PER_MESSAGE + blocks * (double)calls->bytes)};
}

static int compare_keys(const struct series *x, const struct series *y)
{
    for (int k = 0; k < FAMILY_KEYS; k++)
        if (x->key[k] != y->key[k])
            return x->key[k] < y->key[k] ? -1 : 1;
    return 0;
}

static int by_family(const void *a, const void *b)
{
    const struct series *x = a;
    const struct series *y = b;

    if (compare_keys(x, y))
        return compare_keys(x, y);
    if (x->calls.communicator != y->calls.communicator)
        return x->calls.communicator < y->calls.communicator ? -1 : 1;
    if (x->weight != y->weight)
        return x->weight > y->weight ? -1 : 1;
    return (x->calls.root > y->calls.root) - (x->calls.root < y->calls.root);
}

/* The heavier one, which comes first, lends its root to both. */
static void absorb(struct series *series, const struct series *other)
{
    struct ta_calls *calls = &series->calls;
    double share = (double)other->calls.count /
                   ((double)calls->count + (double)other->calls.count);
    double bytes =
        (1 - share) * (double)calls->bytes + share * (double)other->calls.bytes;

    calls->bytes = (uint64_t)fmin(bytes + 0.5, 0x1p63);
    if (__builtin_add_overflow(calls->count, other->calls.count, &calls->count))
        calls->count = UINT64_MAX;
    series->weight += other->weight;
}

/* A group that follows the nodes costs the same wherever its ranks are. */
static uint32_t list_series(const struct ta_phases *phases, struct series *list)
{
    uint32_t count = 0;
    uint32_t kept = 0;

    for (uint32_t i = 0; i < phases->calls_count; i++) {
        const struct ta_calls *calls = &phases->calls[i];
        const struct ta_communicator *group =
            &phases->communicator[calls->communicator];

        if (calls->count && group->size > 1 &&
            group->membership != TA_MEMBERS_FOLLOW_NODES)
            list[count++] = describe(phases, calls);
    }
    qsort(list, count, sizeof(*list), by_family);
    for (uint32_t i = 0; i < count; i++) {
        if (kept && !compare_keys(&list[kept - 1], &list[i]) &&
            list[kept - 1].calls.communicator == list[i].calls.communicator)
            absorb(&list[kept - 1], &list[i]);
        else
            list[kept++] = list[i];
    }
    return kept;
}

static void add_schedules(struct ta_stage *stage,
                          const struct ta_phases *phases)
{
    struct ta_collective call = ta_calls_one(phases, stage->calls);
    /* Between nodes, an all-to-all sends the same bytes either way. */
    bool has_leaders =
        call.operation != TA_OP_ALLTOALL && call.operation != TA_OP_ALLTOALLV;
    const struct ta_schedule *schedule;

    stage->loses_leaders =
        call.operation == TA_OP_ALLGATHER || call.operation == TA_OP_GATHER ||
        call.operation == TA_OP_SCATTER || call.operation == TA_OP_REDUCE;
    if (call.operation == TA_OP_BCAST && call.bytes > BROADCAST_SEGMENT_BYTES)
        stage->loses_overlap = 1 - BROADCAST_SEGMENT_BYTES / (double)call.bytes;
    for (size_t i = 0; (schedule = ta_schedule_at(call.operation, i)); i++) {
        if (ta_schedule_suits(schedule, &call))
            add_variant(stage, TA_VARIANT_FLAT, schedule);
        if (ta_schedule_suits(schedule, &call) && has_leaders)
            add_variant(stage, TA_VARIANT_NODE_AWARE, schedule);
    }
}

static bool claim(const struct ta_communicator *group, uint32_t *claimed_by,
                  uint32_t stage)
{
    for (uint32_t i = 0; i < group->size; i++)
        if (claimed_by[group->member[i]] == stage)
            return false;
    for (uint32_t i = 0; i < group->size; i++)
        claimed_by[group->member[i]] = stage;
    return true;
}

/* Move those of a family that share no rank into a new stage, and return how
 * many are left. */
static uint32_t take_calls(struct ta_stages *stages, struct series *family,
                           uint32_t count, uint32_t *claimed_by,
                           struct ta_calls **room)
{
    const struct ta_phases *phases = &stages->profile->phases;
    struct ta_stage *stage = &stages->stage[stages->count++];
    uint32_t left = 0;
    bool once = true;

    *stage = (struct ta_stage){.phase = family->calls.phase,
                               .guessed = family->key[MEMBERSHIP] ==
                                          TA_MEMBERS_MAY_FOLLOW,
                               .calls = *room};
    for (uint32_t i = 0; i < count; i++) {
        const struct ta_calls *calls = &family[i].calls;

        if (claim(&phases->communicator[calls->communicator], claimed_by,
                  stages->count)) {
            once &= calls->count <= TA_ONCE;
            (*room)[stage->calls_count++] = *calls;
        } else {
            family[left++] = family[i];
        }
    }
    *room += stage->calls_count;
    stage->growth = growth_of(phases, stage->phase, once);
    add_schedules(stage, phases);
    return left;
}

static uint32_t family_size(const struct series *list, uint32_t count,
                            double *weight)
{
    uint32_t size = 0;

    for (*weight = 0; size < count && !compare_keys(list, &list[size]); size++)
        *weight += list[size].weight;
    return size;
}

/* The weight up to which families are negligible. */
static double find_cut(const struct series *list, uint32_t count,
                       double *weights)
{
    uint32_t families = 0;
    double allowed = 0;

    for (uint32_t i = 0; i < count; allowed += weights[families++])
        i += family_size(list + i, count - i, &weights[families]);
    ta_sort_doubles(weights, families);
    allowed *= NEGLIGIBLE_PART;
    for (uint32_t i = 0; i < families; allowed -= weights[i++])
        if (weights[i] > allowed)
            return weights[i];
    return 0;
}

static int stage_calls(struct ta_stages *stages, struct ta_error *err)
{
    const struct ta_phases *phases = &stages->profile->phases;
    struct series *list = ta_alloc(phases->calls_count, sizeof(*list), err);
    double *weights = ta_alloc(phases->calls_count, sizeof(*weights), err);
    uint32_t *claimed_by =
        ta_alloc(stages->profile->ranks, sizeof(*claimed_by), err);
    struct ta_calls *room = ta_alloc(phases->calls_count, sizeof(*room), err);
    int status = list && weights && claimed_by && room ? 0 : -1;
    uint32_t count = status ? 0 : list_series(phases, list);
    double cut = find_cut(list, count, weights);

    stages->calls = room;
    for (uint32_t i = 0, size; i < count; i += size) {
        double weight;

        size = family_size(list + i, count - i, &weight);
        /* However light, what repeats may be all of a long run. */
        bool matters = weight * growth_of(phases, list[i].calls.phase,
                                          list[i].calls.count <= TA_ONCE) >=
                       cut;

        for (uint32_t left = matters ? size : 0; left;)
            left = take_calls(stages, list + i, left, claimed_by, &room);
    }
    free(list);
    free(weights);
    free(claimed_by);
    return status;
}

/* Roles */

static int find_compute(struct ta_stages *stages, struct ta_error *err)
{
    const struct ta_profile *profile = stages->profile;
    double *seconds = ta_alloc(profile->ranks, sizeof(*seconds), err);

    stages->compute_s =
        ta_alloc((size_t)stages->phases * stages->roles, sizeof(double), err);
    int status = seconds && stages->compute_s ? 0 : -1;

    for (uint32_t i = 0; !status && i < profile->phases.count * stages->roles;
         i++) {
        const uint64_t *ns =
            profile->phases.phase[i / stages->roles].compute_ns;
        uint32_t count = 0;

        for (uint32_t r = 0; ns && r < profile->ranks; r++)
            if (ta_stages_role(stages, r) == i % stages->roles)
                seconds[count++] = (double)ns[r] * 1e-9;
        ta_sort_doubles(seconds, count);
        stages->compute_s[i] = count ? seconds[count / 2] : 0;
    }
    free(seconds);
    return status;
}

struct ta_stages *ta_stages_create(const struct ta_profile *profile,
                                   struct ta_error *err)
{
    const struct ta_phases *phases = &profile->phases;
    struct ta_stages *stages = ta_alloc(1, sizeof(*stages), err);

    if (!stages)
        return NULL;
    *stages =
        (struct ta_stages){.profile = profile,
                           .stage = ta_alloc((size_t)phases->exchange_count +
                                                 TA_KINDS + phases->calls_count,
                                             sizeof(*stages->stage), err),
                           .phases = phases->count + 1,
                           .roles = 1,
                           .role_of = profile->loads.role};
    for (uint32_t r = 0; r < profile->ranks; r++)
        if (ta_stages_role(stages, r) >= stages->roles)
            stages->roles = ta_stages_role(stages, r) + 1;
    if (stages->stage && !stage_exchanges(stages, err) &&
        !stage_calls(stages, err) && !find_compute(stages, err))
        return stages;
    ta_stages_destroy(stages);
    return NULL;
}

void ta_stages_destroy(struct ta_stages *stages)
{
    if (!stages)
        return;
    for (uint32_t s = 0; s < stages->count; s++)
        ta_chains_clear(&stages->stage[s].chains);
    free(stages->stage);
    free(stages->compute_s);
    free(stages->exchanges);
    free(stages->calls);
    free(stages);
}
