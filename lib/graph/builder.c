#include "lib/graph/builder.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/limits.h"

/* Rows up to this long are sorted by insertion. */
#define SHORT_ROW 48

void ta_builder_clear(struct ta_builder *builder)
{
    ta_traffic_destroy(builder->matrix);
    free(builder->sender);
    *builder = (struct ta_builder){0};
}

static int too_many_entries(struct ta_error *err)
{
    return TA_FAIL(err, TA_ELIMIT, "more than the limit of %d entries",
                   TA_MAX_ENTRIES);
}

static int too_much_traffic(struct ta_error *err)
{
    return TA_FAIL(err, TA_ELIMIT,
                   "the traffic adds up to more than the limit of 2^63 - 1");
}

/* Every array of entries has the same capacity. */
static int reserve(struct ta_builder *builder, size_t needed,
                   struct ta_error *err)
{
    struct ta_traffic *matrix = builder->matrix;
    const size_t old = builder->capacity;
    size_t room[] = {old, old, old, old};

    if (needed > TA_MAX_ENTRIES)
        return too_many_entries(err);
    if (ta_grow(&matrix->peer, &room[0], needed, sizeof(uint32_t), err) ||
        ta_grow(&matrix->bytes, &room[1], needed, sizeof(uint64_t), err) ||
        (matrix->messages &&
         ta_grow(&matrix->messages, &room[2], needed, sizeof(uint64_t), err)) ||
        (builder->sender &&
         ta_grow(&builder->sender, &room[3], needed, sizeof(uint32_t), err)))
        return -1;
    builder->capacity = room[0] < TA_MAX_ENTRIES ? room[0] : TA_MAX_ENTRIES;
    return 0;
}

int ta_builder_init(struct ta_builder *builder, uint32_t ranks, size_t expected,
                    struct ta_error *err)
{
    *builder = (struct ta_builder){0};
    if (ranks == 0 || ranks > TA_MAX_RANKS)
        return TA_FAIL(err, ranks ? TA_ELIMIT : TA_EINPUT,
                       "%u ranks; expected 1 to %d", ranks, TA_MAX_RANKS);
    builder->matrix = ta_alloc(1, sizeof(*builder->matrix), err);
    if (!builder->matrix)
        return -1;
    builder->matrix->ranks = ranks;
    builder->matrix->first = ta_alloc((size_t)ranks + 1, sizeof(size_t), err);
    if (builder->matrix->first &&
        !reserve(builder, expected ? expected : 1, err))
        return 0;
    ta_builder_clear(builder);
    return -1;
}

/* Until now the rows came in order, so their lengths told the senders. */
static int list_senders(struct ta_builder *builder, struct ta_error *err)
{
    const struct ta_traffic *matrix = builder->matrix;
    size_t entry = 0;

    builder->sender = ta_alloc(builder->capacity, sizeof(uint32_t), err);
    if (!builder->sender)
        return -1;
    for (uint32_t r = 0; entry < builder->count; r++)
        for (size_t i = 0; i < matrix->first[r + 1]; i++)
            builder->sender[entry++] = r;
    return 0;
}

static int make_room(struct ta_builder *builder, uint32_t from, bool counted,
                     struct ta_error *err)
{
    struct ta_traffic *matrix = builder->matrix;

    if (reserve(builder, builder->count + 1, err))
        return -1;
    if (counted && !matrix->messages) {
        matrix->messages = ta_alloc(builder->capacity, sizeof(uint64_t), err);
        if (!matrix->messages)
            return -1;
    }
    if (!builder->sender && from < builder->last_pair >> 32)
        return list_senders(builder, err);
    return 0;
}

int ta_builder_add(struct ta_builder *builder, uint32_t from, uint32_t to,
                   uint64_t bytes, uint64_t messages, struct ta_error *err)
{
    struct ta_traffic *matrix = builder->matrix;
    uint64_t pair = (uint64_t)from << 32 | to;
    size_t entry = builder->count;

    if (from >= matrix->ranks || to >= matrix->ranks)
        return TA_FAIL(err, TA_EINPUT,
                       "traffic from rank %u to %u, but ranks are 0 to %u",
                       from, to, matrix->ranks - 1);
    if (bytes > TA_MAX_TOTAL - builder->total_bytes ||
        messages > TA_MAX_TOTAL - builder->total_messages)
        return too_much_traffic(err);
    builder->total_bytes += bytes;
    builder->total_messages += messages;
    if (from == to)
        matrix->self_bytes += bytes;
    if (from == to || !(bytes | messages))
        return 0;
    if ((entry == builder->capacity || (messages && !matrix->messages) ||
         (!builder->sender && from < builder->last_pair >> 32)) &&
        make_room(builder, from, messages > 0, err))
        return -1;
    builder->shuffled |= pair <= builder->last_pair;
    builder->last_pair = pair;
    builder->count++;
    if (builder->sender)
        builder->sender[entry] = from;
    if (matrix->messages)
        matrix->messages[entry] = messages;
    matrix->first[from + 1]++;
    matrix->peer[entry] = to;
    matrix->bytes[entry] = bytes;
    return 0;
}

static uint64_t round_count(double count)
{
    if (count >= 0x1p63)
        return UINT64_MAX;
    return count > 0 && count < 1 ? 1 : (uint64_t)(count + 0.5);
}

uint64_t ta_builder_weigh(uint64_t count, double weight)
{
    return weight == 1 ? count : round_count((double)count * weight);
}

int ta_builder_add_matrix(struct ta_builder *builder,
                          const struct ta_traffic *matrix, uint32_t offset,
                          double weight, struct ta_error *err)
{
    for (uint32_t r = 0; r < matrix->ranks; r++)
        for (size_t e = matrix->first[r]; e < matrix->first[r + 1]; e++)
            if (ta_builder_add(
                    builder, offset + r, offset + matrix->peer[e],
                    ta_builder_weigh(matrix->bytes[e], weight),
                    matrix->messages
                        ? ta_builder_weigh(matrix->messages[e], weight)
                        : 0,
                    err))
                return -1;
    return ta_builder_add(builder, offset, offset,
                          ta_builder_weigh(matrix->self_bytes, weight), 0, err);
}

/* Replace an array by one that has item i at place[i]. */
static int scatter(void *array_address, size_t size, const uint32_t *place,
                   size_t count, struct ta_error *err)
{
    char *from;

    memcpy(&from, array_address, sizeof(from));
    if (!from)
        return 0;
    char *to = ta_alloc(count, size, err);

    if (!to)
        return -1;
    for (size_t i = 0; i < count; i++)
        memcpy(to + place[i] * size, from + i * size, size);
    memcpy(array_address, &to, sizeof(to));
    free(from);
    return 0;
}

/* A counting sort, one array at a time to keep the peak of memory low. */
static int gather_rows(struct ta_builder *builder, struct ta_error *err)
{
    struct ta_traffic *matrix = builder->matrix;
    uint32_t *place = builder->sender;
    size_t count = builder->count;

    for (size_t i = 0; i < count; i++)
        place[i] = (uint32_t)matrix->first[place[i]]++;
    memmove(matrix->first + 1, matrix->first, matrix->ranks * sizeof(size_t));
    matrix->first[0] = 0;
    if (scatter(&matrix->peer, sizeof(uint32_t), place, count, err) ||
        scatter(&matrix->bytes, sizeof(uint64_t), place, count, err))
        return -1;
    return scatter(&matrix->messages, sizeof(uint64_t), place, count, err);
}

struct entry {
    uint32_t peer;
    uint64_t bytes;
    uint64_t messages;
};

static int by_peer(const void *a, const void *b)
{
    const struct entry *x = a;
    const struct entry *y = b;

    return (x->peer > y->peer) - (x->peer < y->peer);
}

static void copy_sorted(const struct ta_traffic *matrix, size_t start,
                        size_t count, struct entry *row)
{
    bool ascending = true;

    for (size_t i = 0, e = start; i < count; i++, e++) {
        uint32_t peer = matrix->peer[e];
        size_t at = i;

        while (count <= SHORT_ROW && at > 0 && row[at - 1].peer > peer) {
            row[at] = row[at - 1];
            at--;
        }
        ascending &= at == 0 || row[at - 1].peer <= peer;
        row[at] = (struct entry){peer, matrix->bytes[e],
                                 matrix->messages ? matrix->messages[e] : 0};
    }
    if (!ascending)
        qsort(row, count, sizeof(*row), by_peer);
}

/* Sort each row by peer, and add up its repeats. */
static int tidy_rows(struct ta_traffic *matrix, struct ta_error *err)
{
    size_t longest = 0;
    size_t start = 0;
    size_t kept = 0;

    for (uint32_t r = 0; r < matrix->ranks; r++)
        if (matrix->first[r + 1] - matrix->first[r] > longest)
            longest = matrix->first[r + 1] - matrix->first[r];
    struct entry *row = ta_alloc(longest, sizeof(*row), err);

    if (!row)
        return -1;
    for (uint32_t r = 0; r < matrix->ranks; r++) {
        size_t count = matrix->first[r + 1] - start;

        copy_sorted(matrix, start, count, row);
        for (size_t i = 0; i < count; i++) {
            if (i + 1 < count && row[i + 1].peer == row[i].peer) {
                row[i + 1].bytes += row[i].bytes;
                row[i + 1].messages += row[i].messages;
                continue;
            }
            if (matrix->messages)
                matrix->messages[kept] = row[i].messages;
            matrix->peer[kept] = row[i].peer;
            matrix->bytes[kept++] = row[i].bytes;
        }
        start += count;
        matrix->first[r + 1] = kept;
    }
    free(row);
    return 0;
}

struct ta_traffic *ta_builder_finish(struct ta_builder *builder,
                                     struct ta_error *err)
{
    struct ta_traffic *matrix = builder->matrix;

    for (uint32_t r = 0; r < matrix->ranks; r++)
        matrix->first[r + 1] += matrix->first[r];
    if ((builder->sender && gather_rows(builder, err)) ||
        (builder->shuffled && tidy_rows(matrix, err)))
        matrix = NULL;
    else
        builder->matrix = NULL;
    ta_builder_clear(builder);
    return matrix;
}

struct ta_traffic *ta_traffic_from_flows(uint32_t ranks,
                                         const struct ta_flow *flows,
                                         size_t count, struct ta_error *err)
{
    struct ta_builder builder;
    int status = ta_builder_init(&builder, ranks, count, err);

    for (size_t i = 0; !status && i < count; i++)
        status = ta_builder_add(&builder, flows[i].from, flows[i].to,
                                round_count(flows[i].bytes),
                                round_count(flows[i].messages), err);
    if (!status)
        return ta_builder_finish(&builder, err);
    ta_builder_clear(&builder);
    return NULL;
}
