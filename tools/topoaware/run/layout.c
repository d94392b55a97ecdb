#include "tools/topoaware/run/layout.h"

#include <string.h>

#include "lib/base/alloc.h"

#define MAX_OUTPUT_BYTES ((uint64_t)TA_MAX_RANKS * 512)

enum word {
    RANK,
    SIZE,
    PART,
    HOSTNAME,
    NODENAME,
    BINDING,
    THREADS,
    FAULTS,
    WORDS
};

/* Some launchers give a task the variables of the node where they started, so
 * the host's own name comes first. */
static uint32_t find_node(const struct ta_hostlist *job_nodes,
                          char *const words[WORDS])
{
    const struct ta_span names[] = {
        ta_span_of(words[HOSTNAME]),
        {words[HOSTNAME], strcspn(words[HOSTNAME], ".")},
        ta_span_of(words[NODENAME])};
    uint32_t node = TA_NO_HOST;

    for (size_t i = 0; i < TA_COUNT(names) && node == TA_NO_HOST; i++)
        node = ta_hostlist_find(job_nodes, names[i]);
    return node;
}

/* The slot's node is its index in the job, for now. */
static int read_slot(struct layout *layout, char *line, unsigned parts,
                     const struct ta_hostlist *job_nodes, struct ta_error *err)
{
    char *words[WORDS];
    uint64_t number[PART + 1];
    bool sound = true;

    for (unsigned i = 0; i < WORDS && sound; i++) {
        words[i] = strsep(&line, " ");
        sound = words[i] &&
                (i > PART || ta_span_u64(ta_span_of(words[i]), &number[i]));
    }
    if (!sound || number[RANK] >= number[SIZE] || number[PART] >= parts ||
        number[SIZE] > TA_MAX_RANKS ||
        (layout->ranks &&
         (number[SIZE] != layout->ranks || layout->slots[number[RANK]].host)))
        return TA_FAIL(err, TA_EINPUT, "its tasks did not tell their ranks");
    if (!layout->ranks) {
        layout->slots = ta_alloc(number[SIZE], sizeof(*layout->slots), err);
        if (!layout->slots)
            return -1;
        layout->ranks = (uint32_t)number[SIZE];
    }
    uint32_t node = find_node(job_nodes, words);

    if (node == TA_NO_HOST)
        return TA_FAIL(err, TA_EINPUT, "%.60s is not one of the job's nodes",
                       words[HOSTNAME]);
    layout->slots[number[RANK]] =
        (struct slot){layout->job_hosts[node], node, (uint32_t)number[PART],
                      words[BINDING], words[THREADS]};
    layout->unprotected |= *words[FAULTS] != '0';
    return 0;
}

static int number_nodes(struct layout *layout, uint32_t job_size,
                        unsigned parts, struct ta_error *err)
{
    uint32_t *seen = ta_alloc(job_size, sizeof(*seen), err); /* from 1 */
    uint32_t rank = 0;

    layout->hosts = ta_alloc(job_size, sizeof(*layout->hosts), err);
    layout->counts = ta_alloc(job_size, sizeof(*layout->counts), err);
    layout->part_counts = ta_alloc(parts, sizeof(*layout->part_counts), err);
    if (!seen || !layout->hosts || !layout->counts || !layout->part_counts) {
        free(seen);
        return -1;
    }
    for (; rank < layout->ranks && layout->slots[rank].host; rank++) {
        struct slot *slot = &layout->slots[rank];

        if (!seen[slot->node])
            seen[slot->node] = ++layout->nodes;
        slot->node = seen[slot->node] - 1;
        layout->hosts[slot->node] = slot->host;
        layout->counts[slot->node]++;
        layout->part_counts[slot->part]++;
    }
    free(seen);
    if (!rank || rank < layout->ranks)
        return TA_FAIL(err, TA_EINPUT, "rank %u did not report", rank);
    return 0;
}

/* The first line with a letter in it that is no warning. */
static int quote_failure(const struct ta_buffer *errors, struct ta_error *err)
{
    struct ta_lines lines = {.rest = {errors->data, errors->size}};
    struct ta_span line;

    while (ta_lines_next(&lines, &line))
        if (line.size && *line.at != '-' &&
            !ta_span_starts(line, "srun: warning"))
            return TA_FAIL(err, TA_ESYSTEM, "the launcher failed: %.*s",
                           (int)(line.size < 160 ? line.size : 160), line.at);
    return TA_FAIL(err, TA_ESYSTEM, "the launcher failed");
}

struct roll_call {
    size_t read; /* bytes of the output */
    uint64_t ranks;
    uint64_t answers;
};

/* The mpirun of Open MPI 5 now and then hangs once its tasks have ended. */
static bool all_reported(const struct ta_buffer *output, void *context)
{
    struct roll_call *call = context;
    const char *line = output->data + call->read;

    for (const char *end; (end = strchr(line, '\n')); line = end + 1) {
        const char *mark =
            memmem(line, end - line, SLOT_MARK " ", sizeof(SLOT_MARK));
        const char *size = mark ? strchr(mark + sizeof(SLOT_MARK), ' ') : NULL;

        if (size) {
            call->ranks = strtoull(size, NULL, 10);
            call->answers++;
        }
    }
    call->read = line - output->data;
    return call->ranks && call->answers >= call->ranks;
}

int layout_rehearse(struct layout *layout, struct launch *launch,
                    unsigned parts, const struct ta_hostlist *job_nodes,
                    double deadline_s, struct ta_error *err)
{
    struct roll_call call = {0};

    layout->output.is_complete = all_reported;
    layout->output.context = &call;
    layout->job_hosts = ta_hostlist_expand(job_nodes, err);
    if (!layout->job_hosts ||
        launch_capture(launch, deadline_s, MAX_OUTPUT_BYTES, &layout->output,
                       err))
        return -1;
    if (layout->output.status)
        return quote_failure(&layout->output.errors, err);

    char *rest = layout->output.output.data;

    /* A launcher may put labels before a line, and print lines of its own. */
    for (char *line; (line = strsep(&rest, "\n"));) {
        char *mark = strstr(line, SLOT_MARK " ");

        if (mark &&
            read_slot(layout, mark + sizeof(SLOT_MARK), parts, job_nodes, err))
            return -1;
    }
    return number_nodes(layout, ta_hostlist_count(job_nodes), parts, err);
}

void layout_clear(struct layout *layout)
{
    free(layout->slots);
    free(layout->hosts);
    free(layout->counts);
    free(layout->part_counts);
    free(layout->job_hosts);
    ta_program_clear(&layout->output);
    *layout = (struct layout){0};
}

bool layout_is_block(const struct layout *layout)
{
    for (uint32_t rank = 1; rank < layout->ranks; rank++)
        if (layout->slots[rank].node < layout->slots[rank - 1].node)
            return false;
    return true;
}

bool layout_follows(const struct layout *layout,
                    const struct ta_hostlist *job_nodes)
{
    for (uint32_t n = 2; n < layout->nodes; n++)
        if (ta_hostlist_find(job_nodes, ta_span_of(layout->hosts[n])) <
            ta_hostlist_find(job_nodes, ta_span_of(layout->hosts[n - 1])))
            return false;
    return true;
}

uint32_t *layout_deal(const struct layout *layout, const uint32_t *node_of,
                      struct ta_error *err)
{
    uint32_t *slot_of =
        ta_alloc((size_t)layout->ranks + layout->nodes, sizeof(*slot_of), err);

    if (!slot_of)
        return NULL;
    uint32_t *next = slot_of + layout->ranks;

    for (uint32_t n = 1; n < layout->nodes; n++)
        next[n] = next[n - 1] + layout->counts[n - 1];
    for (uint32_t rank = 0; rank < layout->ranks; rank++)
        slot_of[rank] = node_of ? next[node_of[rank]]++ : rank;
    return slot_of;
}

int layout_compare(const struct layout *layout, const uint32_t *slot_of,
                   const struct layout *found, struct ta_error *err)
{
    if (found->ranks != layout->ranks)
        return TA_FAIL(err, TA_EINPUT, "%u ranks started, not %u", found->ranks,
                       layout->ranks);
    for (uint32_t rank = 0; rank < layout->ranks; rank++) {
        const struct slot *planned = &layout->slots[slot_of[rank]];
        const struct slot *slot = &found->slots[rank];

        if (strcmp(slot->host, planned->host) != 0)
            return TA_FAIL(err, TA_EINPUT, "rank %u went to %s, not %s", rank,
                           slot->host, planned->host);
        if (strcmp(slot->binding, planned->binding) != 0)
            return TA_FAIL(err, TA_EINPUT, "rank %u was bound to %s, not %s",
                           rank, slot->binding, planned->binding);
        if (slot->part != layout->slots[rank].part)
            return TA_FAIL(err, TA_EINPUT, "rank %u ran another program", rank);
    }
    return 0;
}

void layout_write_hosts(const struct layout *layout, const uint32_t *slot_of,
                        struct ta_buffer *out)
{
    for (uint32_t rank = 0; rank < layout->ranks; rank++)
        ta_buffer_printf(out, "%s\n", layout->slots[slot_of[rank]].host);
}
