#include "lib/profile/combine_phases.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"

#define ROLE_KEYS (TA_MAX_ROLES * TA_MAX_ROLES)

/* An exchange of a part, with the phase that it has in the whole. */
struct piece {
    struct ta_exchange exchange;
    uint32_t offset;
    double weight;
};

struct merger {
    struct ta_profile *whole;
    bool beside;
    bool has_exchanges[TA_KINDS];
    bool has_roles;
    bool has_phase[TA_MAX_PHASES];
    struct piece *piece;
    size_t pieces;
    /* Lists of the communicators by first member, each number plus one. */
    uint32_t *newest;
    uint32_t *older;
    /* The part that is being added. */
    const struct ta_profile *profile;
    double weight;
    uint32_t offset;
    uint32_t first_phase;
    struct ta_error *err;
};

static uint64_t capped(uint64_t value)
{
    return value < TA_MAX_TOTAL ? value : TA_MAX_TOTAL;
}

static uint32_t phase_in_whole(const struct merger *merger, uint32_t phase)
{
    if (phase == merger->profile->phases.count)
        return merger->whole->phases.count;
    return (merger->first_phase + phase) % TA_MAX_PHASES;
}

/* Add the part's values to the whole's, or keep the larger ones. */
static int add_values(const struct merger *merger, uint64_t **sums,
                      const uint64_t *values, double weight, bool larger)
{
    if (!values)
        return 0;
    if (!*sums)
        *sums = ta_alloc(merger->whole->ranks, sizeof(**sums), merger->err);
    for (uint32_t r = 0; *sums && r < merger->profile->ranks; r++) {
        uint64_t *sum = *sums + merger->offset + r;
        uint64_t value = capped(ta_builder_weigh(values[r], weight));

        *sum = !larger ? capped(*sum + value) : value > *sum ? value : *sum;
    }
    return *sums ? 0 : -1;
}

/* Number the keys from the commonest. The rarest share the last role. */
static void number_roles(uint8_t *role, uint32_t ranks)
{
    uint32_t count[ROLE_KEYS] = {0};
    uint8_t number[ROLE_KEYS] = {0};

    for (uint32_t r = 0; r < ranks; r++)
        count[role[r]]++;
    for (unsigned a = 0; a < ROLE_KEYS; a++)
        for (unsigned b = 0; b < ROLE_KEYS && number[a] < TA_MAX_ROLES - 1; b++)
            number[a] += count[b] > count[a] || (count[b] == count[a] && b < a);
    for (uint32_t r = 0; r < ranks; r++)
        role[r] = number[role[r]];
}

/* Two ranks share a role only if they do in every part. */
static void add_roles(const struct merger *merger)
{
    const uint8_t *own = merger->profile->loads.role;
    uint8_t *role = merger->whole->loads.role + merger->offset;

    for (uint32_t r = 0; r < merger->profile->ranks; r++)
        role[r] = merger->beside ? TA_MAX_ROLES + (own ? own[r] : 0)
                                 : role[r] + TA_MAX_ROLES * (own ? own[r] : 0);
    number_roles(merger->whole->loads.role,
                 merger->offset + merger->profile->ranks);
}

/* In a sum, a weight says how often a part runs, which adds no memory. */
static int add_loads(const struct merger *merger)
{
    for (unsigned k = 0; k < TA_RESOURCES; k++) {
        bool peak = k == TA_RESOURCE_MEMORY;

        if (add_values(merger, &merger->whole->loads.use[k],
                       merger->profile->loads.use[k],
                       peak || merger->beside ? 1 : merger->weight, peak))
            return -1;
    }
    if (merger->has_roles)
        add_roles(merger);
    return 0;
}

/* The number in the whole of a communicator of the part. */
static int find_communicator(struct merger *merger,
                             const struct ta_communicator *own,
                             uint32_t *number)
{
    struct ta_phases *phases = &merger->whole->phases;
    uint32_t *newest = &merger->newest[merger->offset + own->member[0]];
    uint32_t *member =
        ta_copy(own->member, own->size, sizeof(*member), merger->err);

    if (!member)
        return -1;
    for (uint32_t i = 0; i < own->size; i++)
        member[i] += merger->offset;
    for (uint32_t at = *newest; at; at = merger->older[at - 1]) {
        const struct ta_communicator *known = &phases->communicator[at - 1];

        if (known->size == own->size && known->membership == own->membership &&
            !memcmp(known->member, member, own->size * sizeof(*member))) {
            free(member);
            *number = at - 1;
            return 0;
        }
    }
    *number = phases->communicator_count++;
    phases->communicator[*number] =
        (struct ta_communicator){own->size, member, own->membership};
    merger->older[*number] = *newest;
    *newest = *number + 1;
    return 0;
}

/* A weight changes how many calls there are. Their size takes up the rounding,
 * so that the bytes are right. */
static int weigh_calls(struct ta_calls *calls, double weight,
                       struct ta_error *err)
{
    uint64_t count = ta_builder_weigh(calls->count, weight);

    if (count && weight != 1)
        calls->bytes = ta_builder_weigh(
            calls->bytes, (double)calls->count * weight / (double)count);
    calls->count = count;
    if (count > TA_MAX_TOTAL || calls->bytes > TA_MAX_TOTAL)
        return TA_FAIL(
            err, TA_ELIMIT,
            "the traffic adds up to more than the limit of 2^63 - 1");
    return 0;
}

static int add_calls(struct merger *merger)
{
    const struct ta_profile *profile = merger->profile;
    const struct ta_phases *own = &profile->phases;
    struct ta_phases *phases = &merger->whole->phases;
    double weight =
        merger->weight * profile->kind[ta_profile_calls_kind(profile)].weight;
    uint32_t *number =
        ta_alloc(own->communicator_count, sizeof(*number), merger->err);
    int status = number ? 0 : -1;

    for (uint32_t c = 0; !status && c < own->communicator_count; c++)
        status = find_communicator(merger, &own->communicator[c], &number[c]);
    for (uint32_t i = 0; !status && i < own->calls_count; i++) {
        struct ta_calls calls = own->calls[i];

        calls.phase = phase_in_whole(merger, calls.phase);
        calls.communicator = number[calls.communicator];
        status = weigh_calls(&calls, weight, merger->err);
        if (calls.count)
            phases->calls[phases->calls_count++] = calls;
    }
    free(number);
    return status;
}

static void add_piece(struct merger *merger, struct ta_exchange exchange)
{
    exchange.phase = phase_in_whole(merger, exchange.phase);
    merger->piece[merger->pieces++] = (struct piece){
        exchange, merger->offset,
        merger->weight * merger->profile->kind[exchange.kind].weight};
}

/* Phases that are joined are as much of the main loop as either was. */
static void add_time(struct merger *merger, uint32_t number,
                     const struct ta_phase *own)
{
    struct ta_phase *phase = &merger->whole->phases.phase[number];

    if (!merger->has_phase[number] ||
        ta_phase_part_in_loop(own) > ta_phase_part_in_loop(phase)) {
        phase->start_up = own->start_up;
        phase->ending = own->ending;
    }
    merger->has_phase[number] = true;
}

static int add_part(struct merger *merger)
{
    const struct ta_profile *profile = merger->profile;
    const struct ta_phases *own = &profile->phases;
    struct ta_phases *phases = &merger->whole->phases;

    phases->follows_nodes |= own->follows_nodes;
    for (uint32_t i = 0; i < own->count; i++) {
        struct ta_phase *phase = &phases->phase[phase_in_whole(merger, i)];
        uint64_t repeats =
            capped(ta_builder_weigh(own->phase[i].repeats, merger->weight));

        phase->repeats = repeats > phase->repeats ? repeats : phase->repeats;
        add_time(merger, phase_in_whole(merger, i), &own->phase[i]);
        if (add_values(merger, &phase->compute_ns, own->phase[i].compute_ns,
                       merger->weight, false))
            return -1;
    }
    for (uint32_t i = 0; i < own->exchange_count; i++)
        add_piece(merger, own->exchange[i]);
    for (unsigned k = 0; k < TA_KINDS; k++)
        if (merger->has_exchanges[k] && profile->kind[k].matrix &&
            !ta_phases_have_kind(own, k))
            add_piece(merger,
                      (struct ta_exchange){.phase = own->count,
                                           .kind = k,
                                           .traffic = profile->kind[k].matrix});
    return add_calls(merger) || add_loads(merger) ? -1 : 0;
}

static int compare_keys(const uint64_t *x, const uint64_t *y, size_t count)
{
    for (size_t k = 0; k < count; k++)
        if (x[k] != y[k])
            return x[k] < y[k] ? -1 : 1;
    return 0;
}

static int by_turn(const void *a, const void *b)
{
    const struct ta_exchange *x = &((const struct piece *)a)->exchange;
    const struct ta_exchange *y = &((const struct piece *)b)->exchange;
    const uint64_t first[] = {x->phase, x->turn, x->kind, x->relayed};
    const uint64_t second[] = {y->phase, y->turn, y->kind, y->relayed};

    return compare_keys(first, second, TA_COUNT(first));
}

static int by_phase(const void *a, const void *b)
{
    const struct ta_calls *x = a;
    const struct ta_calls *y = b;
    const uint64_t first[] = {x->phase, x->communicator, x->operation,
                              x->root,  x->bytes,        x->count};
    const uint64_t second[] = {y->phase, y->communicator, y->operation,
                               y->root,  y->bytes,        y->count};

    return compare_keys(first, second, TA_COUNT(first));
}

/* Pieces of the same turn become one exchange. */
static int join_pieces(struct merger *merger)
{
    struct ta_phases *phases = &merger->whole->phases;
    const struct piece *end = merger->piece + merger->pieces;

    qsort(merger->piece, merger->pieces, sizeof(*end), by_turn);
    for (const struct piece *piece = merger->piece; piece < end;) {
        const struct piece *first = piece;
        struct ta_exchange exchange = first->exchange;
        struct ta_builder builder;
        int status =
            ta_builder_init(&builder, merger->whole->ranks, 0, merger->err);

        for (; !status && piece < end && !by_turn(first, piece); piece++)
            status = ta_builder_add_matrix(&builder, piece->exchange.traffic,
                                           piece->offset, piece->weight,
                                           merger->err);
        exchange.traffic =
            status ? NULL : ta_builder_finish(&builder, merger->err);
        ta_builder_clear(&builder);
        if (!exchange.traffic)
            return -1;
        phases->exchange[phases->exchange_count++] = exchange;
    }
    return ta_profile_sum_exchanges(merger->whole, merger->err);
}

static int make_room(struct merger *merger, const struct ta_part *parts,
                     size_t count)
{
    struct ta_profile *whole = merger->whole;
    struct ta_phases *phases = &whole->phases;
    struct ta_error *err = merger->err;
    size_t wanted = 0, longest = 0, pieces = 0, groups = 0, calls = 0;

    for (size_t i = 0; i < count; i++) {
        const struct ta_phases *own = &parts[i].profile->phases;

        wanted += own->count;
        longest = own->count > longest ? own->count : longest;
        pieces += own->exchange_count + TA_KINDS;
        groups += own->communicator_count;
        calls += own->calls_count;
        merger->has_roles |= parts[i].profile->loads.role != NULL;
        for (unsigned k = 0; k < TA_KINDS; k++)
            merger->has_exchanges[k] |= ta_phases_have_kind(own, k);
    }
    wanted = merger->beside ? longest : wanted;
    phases->phase = ta_alloc(TA_MAX_PHASES, sizeof(*phases->phase), err);
    phases->exchange = ta_alloc(pieces, sizeof(*phases->exchange), err);
    phases->communicator = ta_alloc(groups, sizeof(*phases->communicator), err);
    phases->calls = ta_alloc(calls, sizeof(*phases->calls), err);
    merger->piece = ta_alloc(pieces, sizeof(*merger->piece), err);
    merger->newest = ta_alloc(whole->ranks, sizeof(*merger->newest), err);
    merger->older = ta_alloc(groups, sizeof(*merger->older), err);
    if (merger->has_roles)
        whole->loads.role = ta_alloc(whole->ranks, 1, err);
    if (!phases->phase || !phases->exchange || !phases->communicator ||
        !phases->calls || !merger->piece || !merger->newest || !merger->older ||
        (merger->has_roles && !whole->loads.role))
        return -1;
    phases->count = wanted < TA_MAX_PHASES ? (uint32_t)wanted : TA_MAX_PHASES;
    return 0;
}

int ta_combine_phases(struct ta_profile *whole, const struct ta_part *parts,
                      size_t count, enum ta_combination how,
                      struct ta_error *err)
{
    struct merger merger = {
        .whole = whole, .beside = how == TA_COMBINE_SIDE_BY_SIDE, .err = err};
    int status = make_room(&merger, parts, count);

    for (size_t i = 0; !status && i < count; i++) {
        merger.profile = parts[i].profile;
        merger.weight = parts[i].weight;
        status = add_part(&merger);
        if (merger.beside)
            merger.offset += merger.profile->ranks;
        else
            merger.first_phase += merger.profile->phases.count;
    }
    if (!status) {
        qsort(whole->phases.calls, whole->phases.calls_count,
              sizeof(*whole->phases.calls), by_phase);
        status = join_pieces(&merger);
    }
    free(merger.piece);
    free(merger.newest);
    free(merger.older);
    return status;
}
