/* Host files: entry i names the node of rank i. */
#include "lib/placement/codec.h"

#include <string.h>
#include <strings.h>

#include "lib/slurm/hostlist.h"

#define SEPARATORS ",;\"'"

/* The options of Open MPI's hostfile_lex.l, and then those of MPICH's Hydra. */
#define SLOTS_KEYS "slots count cpu"
#define MOST_SLOTS_KEYS                                                        \
    "max_slots max-slots slots_max slots-max max_count max-count count_max "   \
    "count-max max_cpu max-cpu cpu_max cpu-max"
#define OTHER_KEYS "username user_name user-name port binding ifhn user uid"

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

static bool is_among(struct ta_span key, const char *keys)
{
    struct ta_span rest = ta_span_of(keys);
    struct ta_span word;

    while (ta_span_word(&rest, NULL, &word))
        if (word.size == key.size && !strncasecmp(word.at, key.at, key.size))
            return true;
    return false;
}

/* Take KEY=VALUE off rest, if that comes next. Blanks may surround the sign. */
static bool take_key(struct ta_span *rest, struct ta_span *key)
{
    struct ta_span ahead = *rest;

    if (!ta_span_word(&ahead, SEPARATORS "=", key))
        return false;
    ahead = ta_span_trim(ahead);
    if (!ta_span_starts(ahead, "="))
        return false;
    *rest = after(ahead, 1);
    return true;
}

/* Take the options off what follows a host. As in Open MPI, the most slots are
 * the count where no other is given. */
static int take_options(struct ta_span *rest, uint64_t *count,
                        struct ta_error *err)
{
    uint64_t most = 1;
    struct ta_span key;
    struct ta_span value;

    while (take_key(rest, &key)) {
        bool other = is_among(key, OTHER_KEYS);

        /* Hydra's binding=user:0,1 has commas of its own. */
        ta_span_word(rest, other ? NULL : SEPARATORS, &value);
        if (other)
            continue;
        if (!is_among(key, SLOTS_KEYS " " MOST_SLOTS_KEYS))
            return TA_FAIL(
                err, TA_EINPUT,
                "'%.*s' is no option of a host; write slots=N for N ranks",
                TA_SPAN_ARGS(key));
        if (read_count(value, is_among(key, SLOTS_KEYS) ? count : &most, err))
            return -1;
    }
    *count = *count ? *count : most;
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
    /* What follows it may be a count, as in MVAPICH's HOST:N:ADAPTER. */
    if (memchr(name.at, ':', name.size))
        return TA_FAIL(err, TA_EINPUT,
                       "'%.*s' is not a host name; write HOST or HOST:N",
                       TA_SPAN_ARGS(name));
    if (ta_reading_host(reading, name, &node, err))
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
        uint64_t count = 0;

        if (split_count(&entry, &count, err) ||
            take_options(&line, &count, err) ||
            add_host(reading, entry, count, err))
            return -1;
    }
    return 0;
}

bool ta_hostfile_claims(struct ta_span word)
{
    return word.size > 0;
}

int ta_hostfile_read(struct ta_reading *reading, struct ta_error *err)
{
    if (ta_reading_each_line(reading, read_line, err))
        return -1;
    return ta_reading_merge_hosts(reading, err);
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
