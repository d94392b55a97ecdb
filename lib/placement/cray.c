/* MPICH_RANK_ORDER: the ranks that fill the slots of block order, in turn. */
#include "lib/placement/codec.h"

#include "lib/placement/ranks.h"

/* Until the slots have been counted, node_of holds each rank's slot. */
static int read_line(struct ta_reading *reading, struct ta_span line,
                     struct ta_error *err)
{
    struct ta_span item;

    while (ta_span_word(&line, ",;\"", &item)) {
        uint64_t low;
        uint64_t high;

        if (ta_ranks_range(item, &low, &high, err))
            return -1;
        for (uint64_t rank = low; rank <= high; rank++) {
            if (ta_reading_assign(reading, rank, reading->assigned, err))
                return -1;
        }
    }
    return 0;
}

static int slots_to_nodes(struct ta_reading *reading,
                          const struct ta_placement *block,
                          struct ta_error *err)
{
    struct ta_placement *placement = reading->placement;

    if (block->ranks != placement->ranks)
        return TA_FAIL(err, TA_EINPUT,
                       "it orders %u ranks, but the job has %u tasks",
                       placement->ranks, block->ranks);
    for (uint32_t r = 0; r < placement->ranks; r++) {
        uint32_t *entry = &placement->node_of[r];

        if (ta_reading_job_node(reading, block->node_of[*entry], entry, err))
            return -1;
    }
    return 0;
}

bool ta_cray_claims(struct ta_span word)
{
    uint64_t low;
    uint64_t high;

    return ta_ranks_range(word, &low, &high, NULL) == 0;
}

int ta_cray_read(struct ta_reading *reading, struct ta_error *err)
{
    const struct ta_job *job = reading->job;

    if (ta_reading_each_line(reading, read_line, err) ||
        ta_reading_check_gaps(reading, err))
        return -1;
    if (!job->nodes)
        return TA_FAIL(err, TA_EINPUT,
                       "%s: a rank order names no nodes, so it needs the "
                       "job's (--nodes)",
                       reading->lines.name);
    struct ta_placement *block = ta_placement_block(
        job->nodes, job->counts, reading->placement->ranks, err);
    int status = block ? slots_to_nodes(reading, block, err) : -1;

    if (status)
        ta_error_prefix(err, "%s", reading->lines.name);
    ta_placement_destroy(block);
    return status;
}

int ta_cray_write(const struct ta_placement *placement, struct ta_buffer *out,
                  struct ta_error *err)
{
    return ta_ranks_write_by_node(placement->node_of, placement->ranks,
                                  ta_names_count(placement->nodes), out, err);
}
