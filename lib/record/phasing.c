#include "lib/record/phasing.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/record/main_loop.h"

enum {
    FORM_DIRECT,
    FORM_RELAYED,
    FORM_CALL
};

/* The classes of one name, on one rank or on all. */
struct ta_named_class {
    uint64_t name;
    double weight;
    /* That of the heaviest rank says when they came. */
    double heaviest;
    uint32_t rank;
    uint64_t first;
    struct ta_activity activity;
    double before; /* their parts outside the main loop */
    double after;
    uint32_t slot; /* the phase, before phases are put in order */
};

void ta_phasing_clear(struct ta_phasing *phasing)
{
    ta_table_clear(&phasing->named, free);
    free(phasing->share);
    free(phasing->pair);
    free(phasing->call);
    *phasing = (struct ta_phasing){0};
}

static int malformed(struct ta_error *err)
{
    return TA_FAIL(err, TA_EINPUT, "the phases are malformed");
}

int ta_phasing_add_pair(struct ta_phasing *phasing, struct ta_counted_pair pair,
                        struct ta_error *err)
{
    if (phasing->pairs == TA_MAX_ENTRIES)
        return TA_FAIL(err, TA_ELIMIT, "more than the limit of %d entries",
                       TA_MAX_ENTRIES);
    if (ta_grow(&phasing->pair, &phasing->pair_capacity, phasing->pairs + 1,
                sizeof(pair), err))
        return -1;
    phasing->pair[phasing->pairs++] = pair;
    return 0;
}

static void weigh(struct ta_named_class *own, double weight, uint64_t count,
                  bool among_peers)
{
    struct ta_activity *activity = &own->activity;

    own->weight += weight;
    activity->repeats = fmax(activity->repeats, (double)count);
    if (!among_peers)
        return;
    activity->peer_weight += weight;
    activity->peer_count += (double)count;
    activity->peer_repeats = fmax(activity->peer_repeats, (double)count);
}

static int add_call(struct ta_phasing *phasing, struct ta_named_class *own,
                    struct ta_counted_call call, struct ta_error *err)
{
    double members = call.group->communicator.size;
    double weight = (double)call.count * TA_MESSAGE_WEIGHT;

    if (call.root >= (ta_operation_has_root(call.operation) ? members : 1))
        return malformed(err);
    if (ta_grow(&phasing->call, &phasing->call_capacity, phasing->calls + 1,
                sizeof(call), err))
        return -1;
    phasing->call[phasing->calls++] = call;
    call.group->call_bytes +=
        (double)call.bytes * (call.operation == TA_OP_ALLTOALLV ? 1 : members);
    if (call.operation == TA_OP_ALLTOALLV)
        weight = weight * members + (double)call.bytes;
    else if (call.operation == TA_OP_ALLTOALL ||
             call.operation == TA_OP_ALLGATHER ||
             call.operation == TA_OP_REDUCE_SCATTER)
        weight = (weight + members * (double)call.bytes) * members;
    else
        weight = (weight + (double)call.bytes) * members;
    weigh(own, weight, call.count,
          !ta_operation_has_root(call.operation) &&
              call.operation != TA_OP_BARRIER);
    return 0;
}

static int read_cell(struct ta_phasing *phasing, const struct ta_roster *roster,
                     struct ta_named_class *own, uint64_t count,
                     struct ta_wire *in, struct ta_error *err)
{
    uint32_t share = (uint32_t)phasing->shares - 1;
    uint64_t bytes = ta_wire_varint(in);
    uint64_t form = ta_wire_varint(in);
    uint64_t what = ta_wire_varint(in);
    uint64_t rank = ta_wire_varint(in);
    uint64_t where = ta_wire_varint(in);

    if (in->failed || form > FORM_CALL || rank >= roster->ranks)
        return malformed(err);
    if (form == FORM_CALL) {
        struct ta_counted_call call = {.share = share,
                                       .operation = (enum ta_operation)what,
                                       .root = (uint32_t)rank,
                                       .group =
                                           ta_table_find(&roster->by_id, where),
                                       .count = count,
                                       .bytes = bytes};

        return call.group && what < TA_OPERATIONS
                   ? add_call(phasing, own, call, err)
                   : malformed(err);
    }
    if (what >= TA_CHANNEL_ORDERED || where >= TA_MAX_TURNS)
        return malformed(err);
    weigh(own, (double)count * TA_MESSAGE_WEIGHT + (double)bytes, count,
          own->rank && rank && rank != own->rank);
    return ta_phasing_add_pair(
        phasing,
        (struct ta_counted_pair){share, (uint32_t)rank, (uint8_t)what,
                                 (uint8_t)where, form == FORM_RELAYED, count,
                                 bytes},
        err);
}

static void join(struct ta_named_class *class, const struct ta_named_class *own)
{
    struct ta_activity *all = &class->activity;
    const struct ta_activity *one = &own->activity;

    if (!all->epochs || own->weight > class->heaviest ||
        (own->weight == class->heaviest && own->rank < class->rank)) {
        class->heaviest = own->weight;
        class->rank = own->rank;
        class->first = own->first;
        all->spells = one->spells;
        all->epochs = one->epochs;
    }
    class->name = own->name;
    class->weight += own->weight;
    all->compute_s += one->compute_s;
    all->peer_weight += one->peer_weight;
    all->peer_count = fmax(all->peer_count, one->peer_count);
    all->peer_repeats = fmax(all->peer_repeats, one->peer_repeats);
    all->repeats = fmax(all->repeats, one->repeats);
}

/* spells is NULL for a tally that has none. */
static int read_class(struct ta_phasing *phasing,
                      const struct ta_roster *roster, uint32_t rank,
                      struct ta_wire *in, struct ta_wire *spells,
                      struct ta_error *err)
{
    struct ta_named_class own = {.rank = rank};
    struct ta_activity *activity = &own.activity;

    own.name = ta_wire_varint(in);
    own.first = ta_wire_varint(in);
    activity->epochs = ta_wire_varint(in);
    uint64_t compute_ns = ta_wire_varint(in);

    if (!activity->epochs || activity->epochs > TA_MAX_TOTAL ||
        compute_ns > TA_MAX_TOTAL / (TA_MAX_CLASSES + 2) ||
        (spells &&
         !ta_spells_take(spells, activity->epochs, &activity->spells)))
        return malformed(err);
    activity->compute_s = (double)compute_ns * 1e-9 / roster->ranks;
    struct ta_named_class *class = ta_table_find(&phasing->named, own.name);

    if (!class)
        class = ta_table_add(&phasing->named, own.name, sizeof(*class), err);
    if (!class || ta_grow(&phasing->share, &phasing->share_capacity,
                          phasing->shares + 1, sizeof(*phasing->share), err))
        return -1;
    phasing->share[phasing->shares++] = (struct ta_phase_share){
        .rank = rank, .class = class, .compute_ns = compute_ns};
    for (uint64_t count; (count = ta_wire_varint(in));)
        if (read_cell(phasing, roster, &own, count, in, err))
            return -1;
    join(class, &own);
    return in->failed ? malformed(err) : 0;
}

int ta_phasing_add(struct ta_phasing *phasing, const struct ta_roster *roster,
                   uint32_t rank, const struct ta_tally *tally,
                   struct ta_error *err)
{
    struct ta_wire in = tally->encoded_epochs;
    struct ta_wire spells = tally->encoded_spells;
    bool has_spells = spells.left;

    for (unsigned classes = 0; in.left; classes++) {
        /* Beside its classes, a rank has the rest and the open epoch. */
        if (classes == TA_MAX_CLASSES + 2)
            return malformed(err);
        if (read_class(phasing, roster, rank, &in, has_spells ? &spells : NULL,
                       err))
            return -1;
    }
    return 0;
}

static int heaviest_first(const void *a, const void *b)
{
    const struct ta_named_class *x = *(struct ta_named_class *const *)a;
    const struct ta_named_class *y = *(struct ta_named_class *const *)b;

    if (x->weight != y->weight)
        return x->weight > y->weight ? -1 : 1;
    return (x->name > y->name) - (x->name < y->name);
}

static int place_in_run(struct ta_named_class **list, size_t count,
                        struct ta_error *err)
{
    struct ta_activity *activities = ta_alloc(count, sizeof(*activities), err);

    if (!activities)
        return -1;
    for (size_t i = 0; i < count; i++)
        activities[i] = list[i]->activity;
    struct ta_main_loop loop = ta_main_loop_find(activities, count);

    for (size_t i = 0; i < count; i++)
        ta_main_loop_divide(loop, &activities[i], &list[i]->before,
                            &list[i]->after);
    free(activities);
    return 0;
}

enum sort {
    OUTSIDE, /* the main loop, for the most part */
    RARE,
    REPEATED,
    SORTS
};

static enum sort sort_of(const struct ta_named_class *class)
{
    if (class->before + class->after > 0.5)
        return OUTSIDE;
    return class->activity.epochs <= TA_ONCE ? RARE : REPEATED;
}

struct slot {
    uint64_t first;
    uint64_t repeats;
    double weight;
    double before; /* these two are parts of the weight */
    double after;
};

static void add_to_slot(struct slot *slot, const struct ta_named_class *class)
{
    /* A class may have nothing but compute time. */
    double weight = fmax(class->weight, 1);

    if (slot->weight == 0 || class->first < slot->first)
        slot->first = class->first;
    if (class->activity.epochs > slot->repeats)
        slot->repeats = class->activity.epochs;
    slot->weight += weight;
    slot->before += weight * class->before;
    slot->after += weight * class->after;
}

/* The heaviest classes are phases of their own. The others are merged, but only
 * with those of their sort. Returns the count of phases. */
static uint32_t fill_slots(struct ta_named_class **list, size_t count,
                           struct slot slots[TA_MAX_PHASES])
{
    size_t left[SORTS] = {0};
    struct slot *merged[SORTS] = {NULL};
    uint32_t used = 0;

    for (size_t i = 0; i < count; i++)
        left[sort_of(list[i])]++;
    for (size_t i = 0; i < count; i++) {
        enum sort sort = sort_of(list[i]);
        struct slot *slot = merged[sort] ? merged[sort] : &slots[used++];
        uint32_t waiting = 0;

        left[sort]--;
        for (unsigned other = 0; other < SORTS; other++)
            waiting += other != sort && left[other] && !merged[other];
        if (used + waiting == TA_MAX_PHASES)
            merged[sort] = slot;
        list[i]->slot = (uint32_t)(slot - slots);
        add_to_slot(slot, list[i]);
    }
    return used;
}

static uint32_t thousandths(double part, double whole)
{
    return (uint32_t)lround(TA_WHOLE_PHASE * part / whole);
}

static int list_phases(struct ta_phasing *phasing, struct ta_named_class **list,
                       struct ta_profile *profile, struct ta_error *err)
{
    struct ta_phases *phases = &profile->phases;
    struct slot slots[TA_MAX_PHASES] = {0};
    uint32_t phase_of[TA_MAX_PHASES] = {0};
    uint32_t count = fill_slots(list, phasing->named.count, slots);

    phases->phase = ta_alloc(count, sizeof(*phases->phase), err);
    if (!phases->phase)
        return -1;
    phases->count = count;
    for (uint32_t i = 0; i < count; i++) {
        const struct slot *slot = &slots[i];

        for (uint32_t j = 0; j < count; j++)
            phase_of[i] += slots[j].first < slot->first ||
                           (slots[j].first == slot->first && j < i);
        struct ta_phase *phase = &phases->phase[phase_of[i]];

        phase->repeats = slot->repeats;
        phase->start_up = thousandths(slot->before, slot->weight);
        phase->ending = thousandths(slot->before + slot->after, slot->weight) -
                        phase->start_up;
        phase->compute_ns = ta_alloc(profile->ranks, sizeof(uint64_t), err);
        if (!phase->compute_ns)
            return -1;
    }
    for (size_t i = 0; i < phasing->shares; i++) {
        struct ta_phase_share *share = &phasing->share[i];

        share->phase = phase_of[share->class->slot];
        phases->phase[share->phase].compute_ns[share->rank] +=
            share->compute_ns;
    }
    return 0;
}

int ta_phasing_finish(struct ta_phasing *phasing, struct ta_profile *profile,
                      struct ta_error *err)
{
    const struct ta_table *named = &phasing->named;
    struct ta_named_class **list = ta_alloc(named->count, sizeof(void *), err);
    size_t count = 0;

    if (!list)
        return -1;
    for (size_t i = 0; i < named->capacity; i++)
        if (named->slots[i].value)
            list[count++] = named->slots[i].value;
    qsort(list, count, sizeof(void *), heaviest_first);
    int status = place_in_run(list, count, err) ||
                 list_phases(phasing, list, profile, err);

    free(list);
    return -status;
}
