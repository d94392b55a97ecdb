/* What the readers of all formats share. */
#include "lib/placement/codec.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/slurm/hostlist.h"

#define UNASSIGNED UINT32_MAX

bool ta_reading_next(struct ta_lines *lines, struct ta_span *line)
{
    while (ta_lines_next(lines, line)) {
        const char *comment = memchr(line->at, '#', line->size);
        const char *slashes = memmem(line->at, line->size, "//", 2);

        if (slashes && (!comment || slashes < comment))
            comment = slashes;
        if (comment)
            *line = ta_span_trim(
                (struct ta_span){line->at, (size_t)(comment - line->at)});
        if (line->size)
            return true;
    }
    return false;
}

int ta_reading_each_line(struct ta_reading *reading,
                         int (*read_line)(struct ta_reading *reading,
                                          struct ta_span line,
                                          struct ta_error *err),
                         struct ta_error *err)
{
    struct ta_lines *lines = &reading->lines;
    struct ta_span line;

    while (ta_reading_next(lines, &line)) {
        if (read_line(reading, line, err)) {
            ta_error_prefix(err, "%s:%zu", lines->name, lines->number);
            return -1;
        }
    }
    return 0;
}

static uint32_t find(const struct ta_names *nodes, struct ta_span name)
{
    return ta_names_find(nodes, name.at, name.size);
}

/* Where the job's own names have domains, ta_placement_renumber() decides. */
static bool is_stranger(const struct ta_reading *reading, struct ta_span name)
{
    return reading->known && !reading->job->assumed &&
           find(reading->known->nodes, name) == TA_NO_NAME &&
           find(reading->known->nodes, ta_placement_short_name(name)) ==
               TA_NO_NAME &&
           !reading->job_has_domains;
}

int ta_reading_node(struct ta_reading *reading, struct ta_span name,
                    uint32_t *node, struct ta_error *err)
{
    struct ta_names *nodes = reading->placement->nodes;

    *node = ta_names_find(nodes, name.at, name.size);
    if (*node != TA_NO_NAME)
        return 0;
    if (!ta_hostlist_is_name(name))
        return TA_FAIL(err, TA_EINPUT, "'%.*s' is not a host name",
                       TA_SPAN_ARGS(name));
    if (is_stranger(reading, name))
        return TA_FAIL(err, TA_EINPUT, "%.*s is not one of the job's nodes",
                       (int)name.size, name.at);
    if (ta_names_count(nodes) == TA_MAX_NODES)
        return TA_FAIL(err, TA_ELIMIT, "more nodes than the limit of %d",
                       TA_MAX_NODES);
    return ta_names_add(nodes, name.at, name.size, node, err);
}

int ta_reading_job_node(struct ta_reading *reading, uint64_t index,
                        uint32_t *node, struct ta_error *err)
{
    if (!reading->known)
        return TA_FAIL(err, TA_EINPUT,
                       "it counts nodes and does not name them, so it needs "
                       "the job's nodes (--nodes)");
    const struct ta_names *nodes = reading->known->nodes;

    if (index >= ta_names_count(nodes))
        return TA_FAIL(err, TA_EINPUT,
                       "it uses node %" PRIu64 ", but the job's are 0 to %u",
                       index, ta_names_count(nodes) - 1);
    return ta_reading_node(
        reading, ta_span_of(ta_names_get(nodes, (uint32_t)index)), node, err);
}

int ta_reading_host(struct ta_reading *reading, struct ta_span host,
                    uint32_t *node, struct ta_error *err)
{
    const char *at = memrchr(host.at, '@', host.size);
    uint64_t index;

    if (at)
        host = (struct ta_span){at + 1, (size_t)(host.at + host.size - at - 1)};
    if (ta_span_starts(host, "+n") &&
        ta_span_u64((struct ta_span){host.at + 2, host.size - 2}, &index))
        return ta_reading_job_node(reading, index, node, err);
    if (ta_span_starts(host, "+"))
        return TA_FAIL(err, TA_EINPUT,
                       "'%.*s' names no certain node; write its name, or +nK",
                       TA_SPAN_ARGS(host));
    return ta_reading_node(reading, host, node, err);
}

int ta_reading_merge_hosts(struct ta_reading *reading, struct ta_error *err)
{
    struct ta_placement *placement = reading->placement;
    uint32_t nodes = ta_names_count(placement->nodes);
    uint32_t *number = ta_alloc(nodes, sizeof(*number), err);
    struct ta_names *merged = number ? ta_names_create(err) : NULL;
    int status = merged ? 0 : -1;

    for (uint32_t n = 0; status == 0 && n < nodes; n++) {
        struct ta_span name = ta_span_of(ta_names_get(placement->nodes, n));
        struct ta_span host = ta_placement_short_name(name);

        if (find(placement->nodes, host) != TA_NO_NAME &&
            !(reading->known &&
              find(reading->known->nodes, host) != TA_NO_NAME &&
              find(reading->known->nodes, name) != TA_NO_NAME))
            name = host;
        status = ta_names_add(merged, name.at, name.size, &number[n], err);
    }
    if (status == 0) {
        for (uint32_t r = 0; r < placement->ranks; r++)
            placement->node_of[r] = number[placement->node_of[r]];
        ta_names_destroy(placement->nodes);
        placement->nodes = merged;
        merged = NULL;
    }
    ta_names_destroy(merged);
    free(number);
    return status;
}

int ta_reading_append(struct ta_reading *reading, uint32_t node, uint64_t count,
                      struct ta_error *err)
{
    struct ta_placement *placement = reading->placement;

    if (count > TA_MAX_RANKS - placement->ranks)
        return TA_FAIL(err, TA_ELIMIT, "more ranks than the limit of %d",
                       TA_MAX_RANKS);
    if (ta_grow(&placement->node_of, &reading->capacity,
                placement->ranks + count, sizeof(*placement->node_of), err))
        return -1;
    while (count--)
        placement->node_of[placement->ranks++] = node;
    return 0;
}

int ta_reading_assign(struct ta_reading *reading, uint64_t rank, uint32_t node,
                      struct ta_error *err)
{
    struct ta_placement *placement = reading->placement;
    uint64_t needed = (rank < TA_MAX_RANKS ? rank : TA_MAX_RANKS) + 1;

    if (needed > placement->ranks &&
        ta_reading_append(reading, UNASSIGNED, needed - placement->ranks, err))
        return -1;
    if (placement->node_of[rank] != UNASSIGNED)
        return TA_FAIL(err, TA_EINPUT, "rank %" PRIu64 " comes twice", rank);
    placement->node_of[rank] = node;
    reading->assigned++;
    return 0;
}

int ta_reading_check_gaps(const struct ta_reading *reading,
                          struct ta_error *err)
{
    const struct ta_placement *placement = reading->placement;

    for (uint32_t r = 0; r < placement->ranks; r++) {
        if (placement->node_of[r] == UNASSIGNED)
            return TA_FAIL(err, TA_EINPUT, "%s: rank %u of 0 to %u is missing",
                           reading->lines.name, r, placement->ranks - 1);
    }
    return 0;
}
