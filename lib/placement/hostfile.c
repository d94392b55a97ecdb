/* Host files: entry i names the node of rank i. */
#include "lib/placement/codec.h"

#include <string.h>

#include "lib/base/hostlist.h"

#define SEPARATORS ",;\"'"

static struct ta_span after(struct ta_span span, size_t size)
{
    return (struct ta_span){span.at + size, span.size - size};
}

static int read_count(struct ta_span text, uint64_t *count,
                      struct ta_error *err)
{
    if (ta_span_u64(text, count) && *count > 0)
        return 0;
    return TA_FAIL(err, TA_EINPUT, "'%.*s' is not a count of ranks",
                   TA_SPAN_ARGS(text));
}

/* Take the count off Slurm's HOST*N or MPICH's HOST:N. */
static int split_count(struct ta_span *entry, uint64_t *count,
                       struct ta_error *err)
{
    size_t digits = entry->size;

    while (digits && entry->at[digits - 1] >= '0' &&
           entry->at[digits - 1] <= '9')
        digits--;
    if (!digits ||
        (entry->at[digits - 1] != '*' && entry->at[digits - 1] != ':'))
        return 0;
    struct ta_span text = after(*entry, digits);

    entry->size = digits - 1;
    return read_count(text, count, err);
}

/* Take Open MPI's slots=N, and its max_slots=N, off what follows a host. */
static int take_slots(struct ta_span *rest, uint64_t *count,
                      struct ta_error *err)
{
    struct ta_span ahead = *rest;
    struct ta_span word;

    for (; ta_span_word(&ahead, SEPARATORS, &word); *rest = ahead) {
        if (ta_span_starts(word, "slots=")) {
            if (read_count(after(word, strlen("slots=")), count, err))
                return -1;
        } else if (!ta_span_starts(word, "max_slots=") &&
                   !ta_span_starts(word, "max-slots=")) {
            break;
        }
    }
    return 0;
}

static int add_host(struct ta_reading *reading, struct ta_span name,
                    uint64_t count, struct ta_error *err)
{
    uint64_t number;
    uint32_t node;

    /* It would be a rank or a count in a column of its own. */
    if (ta_span_u64(name, &number))
        return TA_FAIL(err, TA_EINPUT,
                       "'%.*s' is a number, not a host name; write HOST*N for "
                       "N ranks on a host",
                       TA_SPAN_ARGS(name));
    if (ta_reading_node(reading, name, &node, err))
        return -1;
    return ta_reading_append(reading, node, count, err);
}

static int read_hostlist(struct ta_reading *reading, struct ta_span line,
                         struct ta_error *err)
{
    struct ta_hostlist *list = ta_hostlist_parse(line, err);
    int status = list ? 0 : -1;

    for (uint32_t i = 0; status == 0 && i < ta_hostlist_count(list); i++) {
        char name[TA_HOST_BYTES];
        struct ta_span entry = {name, ta_hostlist_name(list, i, name)};
        uint64_t count = 1;

        if (split_count(&entry, &count, err) ||
            add_host(reading, entry, count, err))
            status = -1;
    }
    ta_hostlist_destroy(list);
    return status;
}

static int read_line(struct ta_reading *reading, struct ta_span line,
                     struct ta_error *err)
{
    /* Nearly every line is just a name that came before. */
    uint32_t node =
        ta_names_find(reading->placement->nodes, line.at, line.size);
    struct ta_span entry;

    if (node != TA_NO_NAME)
        return ta_reading_append(reading, node, 1, err);
    if (memchr(line.at, '[', line.size))
        return read_hostlist(reading, line, err);
    while (ta_span_word(&line, SEPARATORS, &entry)) {
        uint64_t count = 1;

        if (split_count(&entry, &count, err) ||
            take_slots(&line, &count, err) ||
            add_host(reading, entry, count, err))
            return -1;
    }
    return 0;
}

int ta_hostfile_read(struct ta_reading *reading, struct ta_error *err)
{
    return ta_reading_each_line(reading, read_line, err);
}

int ta_hostfile_write(const struct ta_placement *placement,
                      struct ta_buffer *out, struct ta_error *err)
{
    for (uint32_t r = 0; r < placement->ranks; r++) {
        const char *name =
            ta_names_get(placement->nodes, placement->node_of[r]);
        size_t size = strlen(name);
        char *line = ta_buffer_extend(out, size + 1);

        if (!line)
            break;
        memcpy(line, name, size + 1);
        line[size] = '\n';
    }
    return ta_buffer_check(out, err);
}
