#include "lib/replay/agenda.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/graph/builder.h"

/* Messages */

/* Kahn's algorithm: 1 if ranks can be put so that all send to later ones. */
static int is_acyclic(const struct ta_traffic *traffic, struct ta_error *err)
{
    uint32_t *senders =
        ta_alloc(2 * (size_t)traffic->ranks, sizeof(*senders), err);

    if (!senders)
        return -1;

    uint32_t *ready = senders + traffic->ranks;
    uint32_t count = 0;

    for (size_t e = 0; e < traffic->first[traffic->ranks]; e++)
        senders[traffic->peer[e]]++;
    for (uint32_t r = 0; r < traffic->ranks; r++)
        if (senders[r] == 0)
            ready[count++] = r;
    for (uint32_t i = 0; i < count; i++)
        for (size_t e = traffic->first[ready[i]];
             e < traffic->first[ready[i] + 1]; e++)
            if (--senders[traffic->peer[e]] == 0)
                ready[count++] = traffic->peer[e];
    free(senders);
    return count == traffic->ranks;
}

/* Finishes the builder. A turn that sends nothing is left out. */
static int add_turn(struct ta_agenda *agenda, struct ta_turn turn,
                    struct ta_builder *builder, const double *sizes,
                    double scale, struct ta_error *err)
{
    struct ta_traffic *traffic = ta_builder_finish(builder, err);
    int acyclic = traffic && turn.relayed ? is_acyclic(traffic, err) : 0;
    bool failed = !traffic || acyclic < 0 ||
                  ta_script_write(traffic, sizes, scale, &turn.script, err);
    size_t bursts = turn.script.count;

    ta_traffic_destroy(traffic);
    if (failed || bursts == 0) {
        ta_script_clear(&turn.script);
        return failed ? -1 : 0;
    }
    for (uint32_t t = 0; t < agenda->turn_count; t++)
        bursts += agenda->turns[t].script.count;
    turn.relayed = acyclic;
    agenda->turns[agenda->turn_count++] = turn;
    if (turn.script.steps > agenda->passes[turn.phase])
        agenda->passes[turn.phase] = turn.script.steps;
    return ta_script_check_count(bursts, err);
}

/* A pair's messages in one turn are taken to have one size. */
static int add_known_turns(struct ta_agenda *agenda,
                           const struct ta_profile *profile, double scale,
                           struct ta_error *err)
{
    static const double no_sizes[TA_SIZE_BINS];
    const struct ta_phases *phases = &profile->phases;
    const struct ta_exchange *all = phases->exchange;

    for (uint32_t i = 0;
         i < phases->exchange_count && all[i].phase < phases->count;) {
        const struct ta_exchange *first = &all[i];
        struct ta_builder builder;
        size_t pairs[2] = {0}; /* by whether they were relayed */

        if (ta_builder_init(&builder, profile->ranks, 0, err))
            return -1;
        for (; i < phases->exchange_count && all[i].phase == first->phase &&
               all[i].turn == first->turn;
             i++) {
            pairs[all[i].relayed] += all[i].traffic->first[profile->ranks];
            if (ta_builder_add_matrix(&builder, all[i].traffic, 0,
                                      profile->kind[all[i].kind].weight, err)) {
                ta_builder_clear(&builder);
                return -1;
            }
        }

        struct ta_turn turn = {.phase = first->phase,
                               .relayed = pairs[1] >= pairs[0]};

        if (add_turn(agenda, turn, &builder, no_sizes, scale, err))
            return -1;
    }
    return 0;
}

/* All that has no phase goes together, in sizes from the histograms. */
static int add_last_turn(struct ta_agenda *agenda,
                         const struct ta_profile *profile, double scale,
                         struct ta_error *err)
{
    const struct ta_phases *phases = &profile->phases;
    double sizes[TA_SIZE_BINS] = {0};
    struct ta_builder builder;
    int status = ta_builder_init(&builder, profile->ranks, 0, err);

    if (status)
        return -1;
    for (unsigned k = 0; !status && k < TA_KINDS; k++) {
        const struct ta_kind_traffic *kind = &profile->kind[k];

        for (int bin = 0; bin < TA_SIZE_BINS; bin++)
            sizes[bin] += kind->weight * (double)kind->sizes[bin];
        if (kind->matrix && !ta_phases_have_kind(phases, k))
            status = ta_builder_add_matrix(&builder, kind->matrix, 0,
                                           kind->weight, err);
    }
    for (uint32_t i = 0; !status && i < phases->exchange_count; i++) {
        const struct ta_exchange *exchange = &phases->exchange[i];

        if (exchange->phase == phases->count)
            status = ta_builder_add_matrix(&builder, exchange->traffic, 0,
                                           profile->kind[exchange->kind].weight,
                                           err);
    }
    if (!status)
        return add_turn(agenda, (struct ta_turn){.phase = phases->count},
                        &builder, sizes, scale, err);
    ta_builder_clear(&builder);
    return -1;
}

/* Calls */

uint64_t ta_agenda_call_bytes(const struct ta_collective *call)
{
    return call->bytes *
           (ta_operation_has_blocks(call->operation) ? call->members : 1);
}

/* As a script scales a pair's messages. The count may become 0. */
static int scale_calls(struct ta_calls *calls, uint32_t members, double scale,
                       struct ta_error *err)
{
    double blocks = ta_operation_has_blocks(calls->operation) ? members : 1;
    double wanted = (double)calls->count * scale;
    double bytes = (double)calls->bytes * wanted;

    if (wanted < 1 && bytes * blocks < TA_SCRIPT_SMALL_BYTES) {
        /* Like calls on other communicators draw the same lot. */
        struct ta_random lot = ta_random_stream(
            calls->phase * TA_OPERATIONS + calls->operation, calls->root);

        wanted = ta_random_unit(&lot) < wanted;
        bytes = (double)calls->bytes * wanted;
    }

    double count = wanted > 0 ? fmax(1, round(wanted)) : 0;

    if (count > 0)
        count *= fmax(1, ceil(bytes / count * blocks / TA_SCRIPT_STEP_BYTES));
    if (count > TA_SCRIPT_MAX_STEPS)
        return TA_FAIL(
            err, TA_ELIMIT,
            "%s would be called over %.0f times; give a smaller --scale",
            ta_operation_name(calls->operation), TA_SCRIPT_MAX_STEPS);
    calls->count = (uint64_t)count;
    calls->bytes = bytes > 0 ? (uint64_t)fmax(1, round(bytes / count)) : 0;
    return 0;
}

/* Give each communicator the first layer in which it shares no rank with
 * another, counting from 1. Calls go layer by layer. Otherwise a grid's second
 * row might wait for its first column, and that for the first row. */
static int find_layers(const struct ta_agenda *agenda, uint8_t *layer,
                       struct ta_error *err)
{
    struct seat {
        uint64_t layers;
        uint32_t communicators;
    } *seats = ta_alloc(agenda->ranks, sizeof(*seats), err);
    int status = seats ? 0 : -1;

    for (uint32_t i = 0; !status && i < agenda->calls_count; i++) {
        uint32_t c = agenda->calls[i].communicator;
        const struct ta_communicator *group =
            &agenda->recorded->communicator[c];
        uint64_t taken = 0;

        if (layer[c])
            continue;
        for (uint32_t m = 0; m < group->size; m++)
            taken |= seats[group->member[m]].layers;
        layer[c] = (uint8_t)(1 + __builtin_ctzll(~taken | 1ULL << 63));
        for (uint32_t m = 0; !status && m < group->size; m++) {
            struct seat *seat = &seats[group->member[m]];

            seat->layers |= 1ULL << (layer[c] - 1);
            if (++seat->communicators > TA_MAX_REPLAYED_COMMUNICATORS)
                status = TA_FAIL(
                    err, TA_ELIMIT,
                    "rank %u is in over %d communicators, too many to replay",
                    group->member[m], TA_MAX_REPLAYED_COMMUNICATORS);
        }
    }
    free(seats);
    return status;
}

static int by_layer(const void *left, const void *right, void *context)
{
    const uint8_t *layer = context;
    const struct ta_calls *a = left;
    const struct ta_calls *b = right;
    const uint64_t keys[][2] = {
        {a->phase, b->phase},
        {layer[a->communicator], layer[b->communicator]},
        {a->operation, b->operation},
        {a->root, b->root},
        {a->bytes, b->bytes},
        {a->communicator, b->communicator},
        {a->count, b->count}};

    for (size_t k = 0; k < TA_COUNT(keys); k++)
        if (keys[k][0] != keys[k][1])
            return keys[k][0] < keys[k][1] ? -1 : 1;
    return 0;
}

static int add_calls(struct ta_agenda *agenda, const struct ta_profile *profile,
                     double scale, struct ta_error *err)
{
    const struct ta_phases *phases = &profile->phases;
    double weight = profile->kind[ta_profile_calls_kind(profile)].weight;

    for (uint32_t i = 0; i < phases->calls_count; i++) {
        struct ta_calls calls = phases->calls[i];
        uint32_t members = phases->communicator[calls.communicator].size;

        if (scale_calls(&calls, members, scale * weight, err))
            return -1;
        if (calls.count == 0 || members < 2)
            continue;
        agenda->calls[agenda->calls_count++] = calls;
        if (calls.count > agenda->passes[calls.phase])
            agenda->passes[calls.phase] = calls.count;
    }

    uint8_t *layer = ta_alloc(phases->communicator_count, 1, err);
    int status = layer ? find_layers(agenda, layer, err) : -1;

    if (!status)
        qsort_r(agenda->calls, agenda->calls_count, sizeof(*agenda->calls),
                by_layer, layer);
    free(layer);
    return status;
}

/* The whole */

static bool has_traffic(const struct ta_profile *profile)
{
    for (unsigned k = 0; k < TA_KINDS; k++) {
        const struct ta_kind_traffic *kind = &profile->kind[k];
        bool has_calls = k == ta_profile_calls_kind(profile) &&
                         profile->phases.calls_count && profile->ranks > 1;

        if (kind->weight > 0 &&
            (has_calls ||
             (kind->matrix && kind->matrix->first[profile->ranks])))
            return true;
    }
    return false;
}

int ta_agenda_write(const struct ta_profile *profile, double scale,
                    struct ta_agenda *agenda, struct ta_error *err)
{
    const struct ta_phases *phases = &profile->phases;

    *agenda = (struct ta_agenda){
        .ranks = profile->ranks,
        .turns =
            ta_alloc(phases->exchange_count + 1, sizeof(struct ta_turn), err),
        .calls = ta_alloc(phases->calls_count, sizeof(struct ta_calls), err),
        .recorded = phases};

    bool failed = !agenda->turns || !agenda->calls ||
                  add_known_turns(agenda, profile, scale, err) ||
                  add_last_turn(agenda, profile, scale, err) ||
                  add_calls(agenda, profile, scale, err);

    if (!failed && (agenda->turn_count || agenda->calls_count))
        return 0;
    if (!failed)
        ta_error_set(err, TA_EINPUT,
                     has_traffic(profile)
                         ? "at this scale, nothing is sent"
                         : "the profile has no traffic to replay");
    ta_agenda_clear(agenda);
    return -1;
}

struct ta_traffic *ta_agenda_traffic(const struct ta_agenda *agenda,
                                     struct ta_error *err)
{
    /* It borrows all that it holds. */
    struct ta_profile played = {.ranks = agenda->ranks,
                                .phases = *agenda->recorded};
    struct ta_builder builder;
    int status = ta_builder_init(&builder, agenda->ranks, 0, err);

    if (status)
        return NULL;
    for (uint32_t t = 0; !status && t < agenda->turn_count; t++) {
        struct ta_traffic *sent =
            ta_script_traffic(&agenda->turns[t].script, err);

        status = sent ? ta_builder_add_matrix(&builder, sent, 0, 1, err) : -1;
        ta_traffic_destroy(sent);
    }

    struct ta_traffic *messages =
        status ? NULL : ta_builder_finish(&builder, err);

    ta_builder_clear(&builder);
    if (!messages || agenda->calls_count == 0)
        return messages;
    played.kind[TA_KIND_POINT_TO_POINT].matrix = messages;
    played.kind[TA_KIND_POINT_TO_POINT].weight = 1;
    played.kind[TA_KIND_COLLECTIVE].weight = 1;
    played.phases.calls = agenda->calls;
    played.phases.calls_count = agenda->calls_count;

    struct ta_traffic *total = ta_profile_total(&played, err);

    ta_traffic_destroy(messages);
    return total;
}

void ta_agenda_clear(struct ta_agenda *agenda)
{
    for (uint32_t t = 0; t < agenda->turn_count; t++)
        ta_script_clear(&agenda->turns[t].script);
    free(agenda->turns);
    free(agenda->calls);
    *agenda = (struct ta_agenda){0};
}
