#include "lib/record/epochs.h"

#include <stdlib.h>

#include "lib/base/random.h"
#include "lib/base/wire.h"
#include "lib/profile/profile.h"

/* Epochs whose weights differ by more than this factor are not of one class,
 * though they have the same partners: one may be the start-up of the other. */
#define LIKE_WEIGHT 8
/* A surplus of sends or of receives is remembered only up to this. */
#define MOST_BALANCE 8
/* With this many cells in all classes, no more classes are made. */
#define MOST_CELLS 262144
/* The name of the rest, which is the same on all ranks. */
#define NO_EPOCH UINT64_MAX

/* A cell's key, from the lowest bit: a rank or a root, a channel or an
 * operation, a size bin, a group's id, and whether it counts calls. */
enum {
    WHAT_SHIFT = 22,
    BIN_SHIFT = 26,
    GROUP_SHIFT = 33,
    CALL_SHIFT = 63
};
_Static_assert(TA_MAX_RANKS <= 1 << WHAT_SHIFT, "a rank fits in a key");
_Static_assert(TA_OPERATIONS <= 1 << (BIN_SHIFT - WHAT_SHIFT), "so does this");

/* A send that follows a blocking receive, but only evens the balance, may begin
 * the next step of an exchange. Or it is relayed, and the balance is off by a
 * message that is never answered. The epoch's end tells. */
enum form {
    DIRECT,
    RELAYED,
    UNDECIDED,
    FORMS
};

struct ta_cell {
    uint64_t key;
    struct amount {
        uint64_t count;
        uint64_t bytes;
    } amount[FORMS];
    uint32_t turn;
    struct ta_cell *next;
};

static uint64_t key_part(uint64_t key, unsigned from, unsigned to)
{
    return key >> from & ((1ULL << (to - from)) - 1);
}

static uint64_t mix(uint64_t value)
{
    return ta_random_next(&(struct ta_random){value});
}

static bool is_empty(const struct ta_cell *cell)
{
    return !cell->amount[DIRECT].count && !cell->amount[RELAYED].count &&
           !cell->amount[UNDECIDED].count;
}

/* DIRECT or RELAYED, with the undecided if they count as that. */
static struct amount amount_of(const struct ta_epochs *epochs,
                               const struct ta_cell *cell, enum form form)
{
    struct amount amount = cell->amount[form];

    if (form == (epochs->balance < 0 ? RELAYED : DIRECT)) {
        amount.count += cell->amount[UNDECIDED].count;
        amount.bytes += cell->amount[UNDECIDED].bytes;
    }
    return amount;
}

void ta_epochs_clear(struct ta_epochs *epochs)
{
    ta_table_clear(&epochs->open.cells, free);
    ta_table_clear(&epochs->rest.cells, free);
    for (uint32_t i = 0; i < epochs->classes; i++)
        ta_table_clear(&epochs->class[i].cells, free);
    *epochs = (struct ta_epochs){0};
}

static struct ta_cell *cell_of(struct ta_class *class, uint64_t key,
                               struct ta_error *err)
{
    struct ta_cell *cell = ta_table_find(&class->cells, key);

    if (!cell && (cell = ta_table_add(&class->cells, key, sizeof(*cell), err)))
        cell->key = key;
    return cell;
}

static void use(struct ta_epochs *epochs, struct ta_cell *cell, enum form form,
                uint64_t bytes)
{
    if (is_empty(cell)) {
        cell->next = epochs->used;
        epochs->used = cell;
    }
    cell->amount[form].count++;
    cell->amount[form].bytes += bytes;
}

/* The balance is clamped only here, so that any number of sends is made up for
 * by as many receives. */
static void join_burst(struct ta_epochs *epochs)
{
    if (epochs->in_burst)
        return;
    epochs->in_burst = true;
    epochs->burst_turn =
        epochs->next_turn > epochs->turns ? epochs->next_turn : epochs->turns;
    if (epochs->burst_turn == TA_MAX_TURNS)
        epochs->burst_turn--;
    epochs->next_turn += epochs->next_turn < TA_MAX_TURNS;
    if (llabs(epochs->balance) > MOST_BALANCE)
        epochs->balance = epochs->balance > 0 ? MOST_BALANCE : -MOST_BALANCE;
}

static enum form count_send(struct ta_epochs *epochs)
{
    bool follows_receive = epochs->awaited > 0;

    epochs->awaited -= follows_receive;
    if (epochs->balance-- > 0)
        return RELAYED;
    return follows_receive ? UNDECIDED : DIRECT;
}

int ta_epochs_message(struct ta_epochs *epochs, enum ta_channel channel,
                      uint32_t rank, uint64_t bytes, struct ta_error *err)
{
    uint64_t key = (uint64_t)channel << WHAT_SHIFT | rank;
    struct ta_cell *cell = cell_of(&epochs->open, key, err);

    if (!cell)
        return -1;
    join_burst(epochs);
    if (is_empty(cell)) {
        cell->turn = epochs->burst_turn;
        epochs->turns = cell->turn + 1;
        epochs->open.signature += mix(key);
    }
    epochs->next_turn = cell->turn + 1;
    use(epochs, cell, channel == TA_CHANNEL_SEND ? count_send(epochs) : DIRECT,
        bytes);
    epochs->open.weight += TA_MESSAGE_WEIGHT + (double)bytes;
    return 0;
}

void ta_epochs_send_nothing(struct ta_epochs *epochs)
{
    join_burst(epochs);
    count_send(epochs);
}

int ta_epochs_call(struct ta_epochs *epochs, struct ta_group *group,
                   enum ta_operation operation, uint32_t root, uint64_t bytes,
                   struct ta_error *err)
{
    bool own_share = operation == TA_OP_ALLTOALLV;
    uint64_t key = 1ULL << CALL_SHIFT | (uint64_t)group->id << GROUP_SHIFT |
                   (uint64_t)operation << WHAT_SHIFT;
    double weight = TA_MESSAGE_WEIGHT + ta_call_bytes(group, operation, bytes);

    if (group->epoch != epochs->open.name)
        group->epoch_operations = 0;
    if (!(group->epoch_operations & 1U << operation))
        epochs->open.signature += mix(key);
    group->epoch = epochs->open.name;
    group->epoch_operations |= 1U << operation;
    group->calls++;
    group->weight += weight;
    epochs->open.weight += weight;
    /* The leader counts for all, where all make the same call. */
    if (!group->runs.size && !own_share)
        return 0;
    if (ta_operation_has_root(operation))
        key |= ta_group_fold_root(group, root);
    if (!own_share)
        key |= (uint64_t)ta_size_bin(bytes) << BIN_SHIFT;
    struct ta_cell *cell = cell_of(&epochs->open, key, err);

    if (cell)
        use(epochs, cell, DIRECT, bytes);
    return cell ? 0 : -1;
}

static int add_cell(const struct ta_epochs *epochs, struct ta_class *class,
                    const struct ta_cell *cell, struct ta_error *err)
{
    struct ta_cell *sum = cell_of(class, cell->key, err);

    if (!sum)
        return -1;
    if (is_empty(sum))
        sum->turn = cell->turn;
    for (enum form form = DIRECT; form <= RELAYED; form++) {
        struct amount amount = amount_of(epochs, cell, form);

        sum->amount[form].count += amount.count;
        sum->amount[form].bytes += amount.bytes;
    }
    return 0;
}

static void add_totals(struct ta_class *class, const struct ta_class *part)
{
    if (!class->repeats || mix(part->name) < mix(class->name))
        class->name = part->name;
    for (uint32_t i = 0; i < part->spells.count; i++)
        ta_spells_add(&class->spells, part->spells.at[i]);
    class->last = part->last;
    class->repeats += part->repeats;
    class->weight += part->weight;
    class->compute_ns += part->compute_ns;
}

/* The lightest class that has not come up lately goes to the rest. So a loop
 * finds room for its classes, however many came before it. */
static struct ta_class *make_room(struct ta_epochs *epochs,
                                  struct ta_error *err)
{
    struct ta_class *lightest = NULL;

    for (uint32_t i = 0; i < epochs->classes; i++) {
        struct ta_class *class = &epochs->class[i];

        if (class->last + TA_MAX_CLASSES / 2 < epochs->open.name &&
            (!lightest || class->weight < lightest->weight))
            lightest = class;
    }
    for (size_t i = 0; lightest && i < lightest->cells.capacity; i++)
        if (lightest->cells.slots[i].value &&
            add_cell(epochs, &epochs->rest, lightest->cells.slots[i].value,
                     err))
            return NULL;
    if (lightest) {
        add_totals(&epochs->rest, lightest);
        ta_table_clear(&lightest->cells, free);
    }
    return lightest;
}

static struct ta_class *find_class(struct ta_epochs *epochs,
                                   struct ta_error *err)
{
    const struct ta_class *open = &epochs->open;
    size_t cells = 0;

    for (uint32_t i = 0; i < epochs->classes; i++) {
        struct ta_class *class = &epochs->class[i];

        if (class->signature == open->signature &&
            open->weight <= LIKE_WEIGHT * class->first_weight &&
            class->first_weight <= LIKE_WEIGHT * open->weight)
            return class;
        cells += class->cells.count;
    }
    if (cells >= MOST_CELLS)
        return &epochs->rest;
    struct ta_class *class = epochs->classes < TA_MAX_CLASSES
                                 ? &epochs->class[epochs->classes++]
                                 : make_room(epochs, err);

    if (class)
        *class = (struct ta_class){.signature = open->signature,
                                   .first_weight = open->weight};
    return class;
}

/* Nothing happens outside the window of a recording. */
static bool has_happened(const struct ta_class *class)
{
    return class->weight > 0 || class->compute_ns;
}

/* The open epoch, as a class of its own. */
static void count_once(struct ta_class *open)
{
    open->repeats = open->spells.count = 1;
    open->last = open->name;
    open->spells.at[0] = (struct ta_spell){open->name, open->name, 1};
}

int ta_epochs_end(struct ta_epochs *epochs, struct ta_error *err)
{
    struct ta_class *open = &epochs->open;

    if (has_happened(open)) {
        struct ta_class *class = find_class(epochs, err);

        if (!class)
            return -1;
        for (struct ta_cell *cell; (cell = epochs->used);) {
            if (add_cell(epochs, class, cell, err))
                return -1;
            epochs->used = cell->next;
            *cell = (struct ta_cell){.key = cell->key};
        }
        count_once(open);
        add_totals(class, open);
    }
    open->name++;
    open->signature = open->compute_ns = 0;
    open->weight = 0;
    epochs->turns = epochs->next_turn = 0;
    epochs->in_burst = false;
    epochs->balance = epochs->posted = epochs->awaited = 0;
    return 0;
}

static bool is_dropped(const struct ta_cell *cell,
                       const struct ta_table *dropped)
{
    return cell && cell->key >> CALL_SHIFT &&
           ta_table_find(dropped, key_part(cell->key, GROUP_SHIFT, CALL_SHIFT));
}

static void drop_cells(struct ta_table *cells, const struct ta_table *dropped)
{
    /* A removal may move a later cell into the slot. */
    for (size_t i = 0; i < cells->capacity; i++)
        while (is_dropped(cells->slots[i].value, dropped))
            free(ta_table_remove(cells, cells->slots[i].key));
}

void ta_epochs_drop_groups(struct ta_epochs *epochs,
                           const struct ta_table *dropped)
{
    for (struct ta_cell **link = &epochs->used; *link;)
        if (is_dropped(*link, dropped))
            *link = (*link)->next;
        else
            link = &(*link)->next;
    drop_cells(&epochs->open.cells, dropped);
    drop_cells(&epochs->rest.cells, dropped);
    for (uint32_t i = 0; i < epochs->classes; i++)
        drop_cells(&epochs->class[i].cells, dropped);
}

static void encode_cell(const struct ta_epochs *epochs,
                        const struct ta_cell *cell, struct ta_buffer *out)
{
    bool is_call = cell->key >> CALL_SHIFT;

    for (enum form form = DIRECT; form <= RELAYED; form++) {
        struct amount amount = amount_of(epochs, cell, form);

        if (!amount.count)
            continue;
        ta_wire_put_varint(out, amount.count);
        ta_wire_put_varint(out, amount.bytes);
        ta_wire_put_varint(out, is_call ? 2 : form);
        ta_wire_put_varint(out, key_part(cell->key, WHAT_SHIFT, BIN_SHIFT));
        ta_wire_put_varint(out, key_part(cell->key, 0, WHAT_SHIFT));
        ta_wire_put_varint(
            out, is_call ? key_part(cell->key, GROUP_SHIFT, CALL_SHIFT)
                         : cell->turn);
    }
}

static void encode_class(const struct ta_epochs *epochs,
                         const struct ta_class *class, uint64_t name,
                         struct ta_buffer *out)
{
    if (!has_happened(class))
        return;
    ta_wire_put_varint(out, name);
    ta_wire_put_varint(out, class->spells.at->first);
    ta_wire_put_varint(out, class->repeats);
    ta_wire_put_varint(out, class->compute_ns);
    for (size_t i = 0; i < class->cells.capacity; i++)
        if (class->cells.slots[i].value)
            encode_cell(epochs, class->cells.slots[i].value, out);
    ta_wire_put_varint(out, 0);
}

void ta_epochs_encode(const struct ta_epochs *epochs, struct ta_buffer *out)
{
    struct ta_class open = epochs->open;

    count_once(&open);
    for (uint32_t i = 0; i < epochs->classes; i++)
        encode_class(epochs, &epochs->class[i], epochs -> class[i].name, out);
    encode_class(epochs, &epochs->rest, NO_EPOCH, out);
    encode_class(epochs, &open, open.name, out);
}

static void encode_spells(const struct ta_class *class, struct ta_buffer *out)
{
    if (has_happened(class))
        ta_spells_put(out, &class->spells);
}

void ta_epochs_encode_spells(const struct ta_epochs *epochs,
                             struct ta_buffer *out)
{
    struct ta_class open = epochs->open;

    count_once(&open);
    for (uint32_t i = 0; i < epochs->classes; i++)
        encode_spells(&epochs->class[i], out);
    encode_spells(&epochs->rest, out);
    encode_spells(&open, out);
}
