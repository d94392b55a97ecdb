#include "slurm_plugin/sequence.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/binding/plan.h"
#include "lib/slurm/hostlist.h"
#include "slurm_plugin/layout.h"

static int write_names(struct ta_sequence *sequence, const char *node_list,
                       struct ta_error *err)
{
    struct ta_hostlist *listed = ta_hostlist_parse(ta_span_of(node_list), err);
    struct ta_hostlist *ordered = ta_hostlist_create(err);
    int status = listed && ordered ? 0 : -1;

    if (!status && ta_hostlist_count(listed) != sequence->size)
        status = TA_FAIL(err, TA_EINPUT, "the step's node list is incomplete");
    for (uint32_t i = 0; !status && i < sequence->size; i++) {
        char name[TA_HOST_BYTES];

        ta_hostlist_name(listed, sequence->position[i], name);
        status = ta_hostlist_add_name(ordered, ta_span_of(name), err);
    }
    if (!status)
        ta_hostlist_write(ordered, &sequence->names);
    ta_hostlist_destroy(listed);
    ta_hostlist_destroy(ordered);
    return status;
}

int ta_sequence_read(struct ta_sequence *sequence,
                     const slurm_step_layout_t *layout, struct ta_error *err)
{
    uint32_t *node_of = ta_alloc(layout->task_cnt, sizeof(*node_of), err);
    bool as_listed = true;

    sequence->position = ta_alloc(layout->node_cnt, sizeof(uint32_t), err);
    sequence->counts = ta_alloc(layout->node_cnt, sizeof(uint32_t), err);
    if (!node_of || !sequence->position || !sequence->counts) {
        free(node_of);
        return -1;
    }
    ta_layout_read(layout, node_of);
    for (uint32_t rank = 0;
         rank < layout->task_cnt && sequence->size < layout->node_cnt;
         rank += layout->tasks[node_of[rank]]) {
        as_listed &= node_of[rank] == sequence->size;
        sequence->position[sequence->size] = node_of[rank];
        sequence->counts[sequence->size++] = layout->tasks[node_of[rank]];
    }
    free(node_of);
    if (sequence->size != layout->node_cnt)
        return TA_FAIL(err, TA_EUNSUPPORTED, "a node of the step has no task");
    if (as_listed)
        ta_buffer_puts(&sequence->names, layout->node_list);
    else if (write_names(sequence, layout->node_list, err))
        return -1;
    return ta_buffer_check(&sequence->names, err);
}

void ta_sequence_clear(struct ta_sequence *sequence)
{
    free(sequence->position);
    free(sequence->counts);
    ta_buffer_clear(&sequence->names);
    *sequence = (struct ta_sequence){0};
}

uint32_t *ta_sequence_positions(const struct ta_sequence *sequence,
                                const uint32_t *node_of, uint32_t ranks,
                                struct ta_error *err)
{
    uint32_t *positions = ta_alloc(ranks, sizeof(*positions), err);

    for (uint32_t rank = 0; positions && rank < ranks; rank++)
        positions[rank] = sequence->position[node_of[rank]];
    return positions;
}

int ta_sequence_write_plan(const struct ta_sequence *sequence,
                           const uint32_t *by_locality, const uint32_t *loads,
                           uint32_t ranks, struct ta_buffer *out,
                           struct ta_error *err)
{
    uint32_t nodes = sequence->size;
    uint32_t *counts = ta_alloc(nodes, sizeof(*counts), err);
    uint32_t *first = ta_alloc(nodes, sizeof(*first), err);
    uint32_t *listed = ta_alloc(ranks, sizeof(*listed), err);
    int status = -1;

    if (counts && first && listed) {
        for (uint32_t i = 0; i < nodes; i++)
            counts[sequence->position[i]] = sequence->counts[i];
        for (uint32_t i = 1; i < nodes; i++)
            first[i] = first[i - 1] + counts[i - 1];
        for (uint32_t i = 0; i < nodes; by_locality += sequence->counts[i++])
            memcpy(listed + first[sequence->position[i]], by_locality,
                   sequence->counts[i] * sizeof(*listed));
        status = ta_binding_plan_write(listed, loads, counts, nodes, out, err);
    }
    free(counts);
    free(first);
    free(listed);
    return status;
}
