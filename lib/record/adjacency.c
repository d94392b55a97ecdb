#include "lib/record/adjacency.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/graph/access.h"

/* Regions become traffic this many at a time, which bounds the memory. */
#define BATCH_REGIONS 262144

struct cursor {
    struct ta_stretch rest;
    uint32_t rank;
};

struct shared_file {
    uint32_t members;
    uint32_t reports;
    uint64_t cut;
    struct cursor *heap;
    size_t count;
    size_t capacity;
};

struct sweep {
    uint32_t ranks;
    uint32_t *order; /* BATCH_REGIONS */
    size_t regions;
    double bytes; /* of those regions */
    uint64_t pieces_left;
    struct ta_builder *builder;
    uint64_t *sizes;
};

static void release_file(void *value)
{
    struct shared_file *file = value;

    free(file->heap);
    free(file);
}

void ta_adjacency_clear(struct ta_adjacency *adjacency)
{
    ta_table_clear(&adjacency->files, release_file);
}

static int add_file(struct ta_adjacency *adjacency, uint32_t rank, uint64_t key,
                    const struct ta_extents *extents, struct ta_error *err)
{
    struct shared_file *file = ta_table_find(&adjacency->files, key);

    if (!file) {
        file = ta_table_add(&adjacency->files, key, sizeof(*file), err);
        if (!file)
            return -1;
        file->members = extents->members;
        file->cut = UINT64_MAX;
    }
    file->reports++;
    if (extents->cut < file->cut)
        file->cut = extents->cut;
    if (extents->count &&
        ta_grow(&file->heap, &file->capacity, file->count + extents->count,
                sizeof(*file->heap), err))
        return -1;
    for (size_t i = 0; i < extents->count; i++)
        file->heap[file->count++] =
            (struct cursor){extents->stretches[i], rank};
    return 0;
}

int ta_adjacency_add(struct ta_adjacency *adjacency, uint32_t rank,
                     const struct ta_tally *tally, struct ta_error *err)
{
    adjacency->dropped |= tally->files_dropped;
    for (size_t i = 0; i < tally->files.capacity; i++) {
        const struct ta_slot *slot = &tally->files.slots[i];

        if (slot->value &&
            add_file(adjacency, rank, slot->key, slot->value, err))
            return -1;
    }
    return 0;
}

static bool before(const struct cursor *a, const struct cursor *b)
{
    return a->rest.offset != b->rest.offset ? a->rest.offset < b->rest.offset
                                            : a->rank < b->rank;
}

static void sift_down(struct shared_file *file, size_t at)
{
    struct cursor *heap = file->heap;
    struct cursor moved = heap[at];

    for (size_t child; (child = 2 * at + 1) < file->count; at = child) {
        if (child + 1 < file->count && before(&heap[child + 1], &heap[child]))
            child++;
        if (!before(&heap[child], &moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

/* The last region stays, to be the neighbour of the next batch's first. */
static int add_batch(struct sweep *sweep, struct ta_error *err)
{
    if (sweep->regions < 2)
        return 0;
    double mean = sweep->bytes / (double)sweep->regions;
    uint64_t boundary_bytes = (uint64_t)fmin(ceil(mean / 2), 0x1p40);
    struct ta_traffic *boundaries = ta_access_from_order(
        sweep->ranks, sweep->order, sweep->regions, 1, err);
    int status = boundaries ? 0 : -1;

    for (uint32_t r = 0; !status && r < sweep->ranks; r++) {
        for (size_t i = boundaries->first[r];
             !status && i < boundaries->first[r + 1]; i++) {
            uint64_t count = (uint64_t)boundaries->bytes[i];

            sweep->sizes[ta_size_bin(boundary_bytes)] += count;
            status = ta_builder_add(sweep->builder, r, boundaries->peer[i],
                                    count * boundary_bytes, count, err);
        }
    }
    ta_traffic_destroy(boundaries);
    sweep->order[0] = sweep->order[sweep->regions - 1];
    sweep->regions = 1;
    sweep->bytes = mean;
    return status;
}

/* What is left in the heap afterwards was not reached. */
static int sweep_file(struct sweep *sweep, struct shared_file *file,
                      struct ta_error *err)
{
    struct cursor *top = file->heap;

    sweep->regions = 0;
    sweep->bytes = 0;
    for (size_t i = file->count / 2; i--;)
        sift_down(file, i);
    for (; file->count && top->rest.offset < file->cut && sweep->pieces_left;
         sweep->pieces_left--) {
        if (!sweep->regions || sweep->order[sweep->regions - 1] != top->rank) {
            if (sweep->regions == BATCH_REGIONS && add_batch(sweep, err))
                return -1;
            sweep->order[sweep->regions++] = top->rank;
        }
        sweep->bytes += (double)top->rest.length;
        top->rest.offset += top->rest.stride;
        if (--top->rest.count == 0)
            *top = file->heap[--file->count];
        sift_down(file, 0);
    }
    return add_batch(sweep, err);
}

int ta_adjacency_finish(struct ta_adjacency *adjacency, uint32_t ranks,
                        struct ta_builder *builder,
                        uint64_t sizes[TA_SIZE_BINS],
                        struct ta_warnings *warnings, struct ta_error *err)
{
    struct sweep sweep = {
        .ranks = ranks,
        .order = ta_alloc(BATCH_REGIONS, sizeof(*sweep.order), err),
        .pieces_left = TA_MAX_FILE_PIECES,
        .builder = builder,
        .sizes = sizes,
    };
    int status = sweep.order ? 0 : -1;
    bool unmatched = false;
    bool cut = adjacency->dropped;

    for (size_t i = 0; !status && i < adjacency->files.capacity; i++) {
        struct shared_file *file = adjacency->files.slots[i].value;

        if (!file)
            continue;
        /* A missing member would make its two neighbours seem adjacent. */
        if (file->reports != file->members) {
            unmatched |= file->count > 0;
            continue;
        }
        status = sweep_file(&sweep, file, err);
        cut |= file->count || file->cut != UINT64_MAX;
    }
    free(sweep.order);
    if (unmatched)
        ta_warn(warnings, "file traffic leaves out files that some of their "
                          "ranks did not report under the same name");
    if (cut)
        ta_warn(warnings, "file traffic covers only part of the accesses: "
                          "they were too many or too irregular");
    return status;
}
