/* topology.conf and `scontrol show topology`: lines of Key=Value pairs, lexed
 * as Slurm's parse_config.c does. */
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/machine/formats/slurm.h"
#include "lib/machine/formats/sources.h"
#include "lib/text/text.h"

/* The keys that can start a line come first. */
enum key {
    SWITCH_NAME,
    BLOCK_NAME,
    RING_NAME,
    TORUS_NAME,
    AGGREGATED_BLOCK,
    BLOCK_SIZES,
    BLOCK_LEVELS,
    NODES,
    SWITCHES,
    LINK_SPEED,
    LEVEL,
    BLOCK_INDEX,
    BLOCK_SIZE,
    RING_SIZE,
    DIMS,
    PLACEMENT_DIMS,
    ANCHORS,
    KEYS,
};

#define BIT(key) (1U << (key))
#define ONLY_SCONTROL                                                          \
    (BIT(LEVEL) | BIT(BLOCK_INDEX) | BIT(RING_SIZE) | BIT(TORUS_NAME))
#define OF_BLOCKS (BIT(NODES) | BIT(BLOCK_INDEX) | BIT(BLOCK_SIZE))

static const struct {
    const char *name;
    enum ta_slurm_kind kind; /* of a line that it starts */
    unsigned takes;          /* the keys that may follow it */
} keys[KEYS] = {
    {"SwitchName", TA_SLURM_TREE,
     BIT(NODES) | BIT(SWITCHES) | BIT(LINK_SPEED) | BIT(LEVEL)},
    {"BlockName", TA_SLURM_BLOCK, OF_BLOCKS},
    {"RingName", TA_SLURM_RING, BIT(NODES) | BIT(RING_SIZE)},
    {"TorusName", TA_SLURM_TORUS,
     BIT(NODES) | BIT(DIMS) | BIT(PLACEMENT_DIMS) | BIT(ANCHORS)},
    {"AggregatedBlock", TA_SLURM_BLOCK, OF_BLOCKS},
    {"BlockSizes", TA_SLURM_BLOCK, 0},
    {"BlockLevels", TA_SLURM_BLOCK, 0}, /* Slurm 23.11 only */
    {.name = "Nodes"},
    {.name = "Switches"},
    {.name = "LinkSpeed"},
    {.name = "Level"},
    {.name = "BlockIndex"},
    {.name = "BlockSize"},
    {.name = "RingSize"},
    {.name = "Dims"},
    {.name = "PlacementDims"},
    {.name = "Anchors"},
};

struct record {
    enum key first;
    unsigned given;
    const char *bare; /* the first key with nothing after its = */
    struct ta_span values[KEYS];
};

struct conf {
    struct ta_loader *loader;
    struct ta_slurm_topology topology;
    void **blocks; /* the texts and file names that units point into */
    size_t block_count;
    size_t block_capacity;
    unsigned includes;
    uint64_t included_bytes;
};

bool ta_slurm_conf_claims(struct ta_span line)
{
    struct ta_span rest = line;
    struct ta_span word;

    if (!ta_span_word(&rest, "=", &word))
        return false;
    rest = ta_span_trim(rest);
    if (ta_span_is(word, "Include"))
        return rest.size > 0;
    for (enum key key = 0; key < NODES; key++)
        if (ta_span_is(word, keys[key].name))
            return ta_span_starts(rest, "=");
    return false;
}

/* Own a block of memory until the end of reading. Accepts NULL, and fails. */
static void *keep(struct conf *conf, void *block)
{
    if (block &&
        ta_grow(&conf->blocks, &conf->block_capacity, conf->block_count + 1,
                sizeof(*conf->blocks), conf->loader->err)) {
        free(block);
        return NULL;
    }
    if (block)
        conf->blocks[conf->block_count++] = block;
    return block;
}

/* Copy a line to *out, without its comment and escapes. True if it goes on. */
static bool unescape(struct ta_span line, char **out)
{
    if (!memchr(line.at, '\\', line.size)) {
        const char *comment = memchr(line.at, '#', line.size);

        *out = mempcpy(*out, line.at,
                       comment ? (size_t)(comment - line.at) : line.size);
        return false;
    }
    for (size_t i = 0; i < line.size && line.at[i] != '#'; i++) {
        if (line.at[i] == '\\') {
            struct ta_span after = {line.at + i + 1, line.size - i - 1};
            struct ta_span next = ta_span_trim(after);

            if (next.size == 0 || (*next.at == '#' && next.at > after.at))
                return true;
            i++;
        }
        *(*out)++ = line.at[i];
    }
    return false;
}

/* Take the next line, with those that continue it, into the text at *out. */
static bool next_line(struct ta_lines *lines, char **out, struct ta_span *line,
                      size_t *number)
{
    const char *start = *out;
    struct ta_span raw;

    *number = lines->number + 1;
    for (bool more = true; more;) {
        const char *indent = lines->rest.at;

        if (!ta_lines_next(lines, &raw))
            break;
        if (*out > start && raw.at > indent)
            *(*out)++ = ' ';
        more = unescape(raw, out);
    }
    *line = ta_span_trim((struct ta_span){start, (size_t)(*out - start)});
    return lines->number >= *number;
}

static struct ta_span after(struct ta_span span, size_t skipped)
{
    return (struct ta_span){span.at + skipped, span.size - skipped};
}

static int take_value(struct ta_span *rest, const char *key,
                      struct record *record, struct ta_span *value,
                      struct ta_error *err)
{
    *rest = ta_span_trim(*rest);
    if (ta_span_starts(*rest, "\"")) {
        const char *close = memchr(rest->at + 1, '"', rest->size - 1);

        if (!close)
            return TA_FAIL(err, TA_EINPUT, "%s has no closing quote", key);
        *value = (struct ta_span){rest->at + 1, (size_t)(close - rest->at) - 1};
        *rest = after(*rest, value->size + 2);
        return 0;
    }
    struct ta_span left = *rest;

    if (ta_span_word(&left, NULL, value) &&
        !memchr(value->at, '=', value->size)) {
        *rest = left;
        return 0;
    }
    value->size = 0;
    if (!record->bare)
        record->bare = key;
    return 0;
}

static int take_pair(struct ta_span *rest, struct record *record,
                     struct ta_error *err)
{
    struct ta_span word;
    enum key key = 0;

    ta_span_word(rest, "=", &word);
    *rest = ta_span_trim(*rest);
    if (!ta_span_starts(*rest, "="))
        return TA_FAIL(err, TA_EINPUT,
                       "'%.*s' is not Key=Value; a value has no blanks",
                       TA_SPAN_ARGS(word));
    *rest = after(*rest, 1);
    while (key < KEYS && !ta_span_is(word, keys[key].name))
        key++;
    if (!record->given && key >= NODES)
        return TA_FAIL(
            err, TA_EINPUT,
            "a line starts with SwitchName, BlockName, BlockSizes or "
            "RingName, not '%.*s'",
            TA_SPAN_ARGS(word));
    if (!record->given)
        record->first = key;
    else if (record->given & BIT(key))
        return TA_FAIL(err, TA_EINPUT, "%s is given twice", keys[key].name);
    else if (key == KEYS && record->given & ONLY_SCONTROL)
        return take_value(rest, "a later Slurm's key", record, &word, err);
    else if (key == KEYS || !(keys[record->first].takes & BIT(key)))
        return TA_FAIL(err, TA_EINPUT, "%s takes no key '%.*s'",
                       keys[record->first].name, TA_SPAN_ARGS(word));
    record->given |= BIT(key);
    return take_value(rest, keys[key].name, record, &record->values[key], err);
}

/* scontrol shows a unit with no nodes as "Nodes=". In a file, Slurm would take
 * the next pair for the value. */
static int take_pairs(struct ta_span line, struct record *record,
                      struct ta_error *err)
{
    int status = 0;

    for (; !status && line.size; line = ta_span_trim(line))
        status = take_pair(&line, record, err);
    if (record->bare && !(record->given & ONLY_SCONTROL))
        return TA_FAIL(err, TA_EINPUT, "%s has no value", record->bare);
    return status;
}

static int add_block_sizes(struct ta_slurm_topology *topology,
                           struct ta_span rest, struct ta_error *err)
{
    struct ta_span word;
    uint64_t size;

    while (ta_span_word(&rest, ",", &word)) {
        if (!ta_span_u64(word, &size))
            return TA_FAIL(err, TA_EINPUT, "'%.*s' is not a block size",
                           TA_SPAN_ARGS(word));
        if (ta_slurm_add_block_size(topology, size, err))
            return -1;
    }
    return 0;
}

/* Such as 0-1,3, where level k is 2^k blocks. */
static int add_block_levels(struct ta_slurm_topology *topology,
                            struct ta_span rest, struct ta_error *err)
{
    struct ta_span range;

    while (ta_span_word(&rest, ",", &range)) {
        const char *dash = memchr(range.at, '-', range.size);
        struct ta_span first = {range.at,
                                dash ? (size_t)(dash - range.at) : range.size};
        uint64_t low;
        uint64_t high;

        if (!ta_span_u64(first, &low) ||
            !ta_span_u64(dash ? after(range, first.size + 1) : first, &high) ||
            low > high || high >= TA_SLURM_BLOCK_LEVELS)
            return TA_FAIL(err, TA_EINPUT,
                           "'%.*s' is not a block level, or a range of them",
                           TA_SPAN_ARGS(range));
        while (low <= high)
            topology->block_spans |= 1U << low++;
    }
    return 0;
}

static int read_aggregation(struct ta_slurm_topology *topology,
                            const struct record *record, struct ta_error *err)
{
    /* Of two such lines, Slurm takes the later. */
    if (record->first == BLOCK_SIZES || record->first == BLOCK_LEVELS)
        topology->base_size = topology->block_spans = 0;
    if (record->given & BIT(BLOCK_INDEX))
        topology->block_spans |= 1;
    if (add_block_sizes(topology, record->values[BLOCK_SIZES], err) ||
        add_block_sizes(topology, record->values[BLOCK_SIZE], err))
        return -1;
    return add_block_levels(topology, record->values[BLOCK_LEVELS], err);
}

static int read_dims(struct ta_loader *loader, struct ta_span rest,
                     struct ta_slurm_unit *unit)
{
    struct ta_span word;
    uint64_t size;

    for (unsigned axis = 0; axis < 3; axis++) {
        if (!ta_span_word(&rest, "xX", &word) || !ta_span_u64(word, &size) ||
            size == 0 || size > TA_MAX_SWITCHES || (axis == 2 && rest.size))
            return TA_FAIL(loader->err, TA_EINPUT,
                           "expected Dims such as 4x4x2");
        unit->dims.at[axis] = (uint32_t)size;
    }
    unit->region = unit->dims;
    unit->partial = true;
    ta_loader_note(loader, "nodes fill a torus in the order shown, x fastest; "
                           "scontrol show topoconf has their true places");
    return 0;
}

static int read_switch(struct ta_loader *loader, const struct record *record,
                       struct ta_slurm_unit *unit)
{
    uint64_t number;

    if (record->given & BIT(LINK_SPEED) &&
        !ta_span_is(record->values[LINK_SPEED], "1"))
        ta_loader_note(loader, "LinkSpeed has no unit, and is not used");
    if (!(record->given & BIT(LEVEL))) {
        if (unit->nodes.size && unit->children.size)
            return TA_FAIL(loader->err, TA_EINPUT,
                           "a switch has Nodes or Switches, not both");
        return 0;
    }
    if (!ta_span_u64(record->values[LEVEL], &number))
        return TA_FAIL(loader->err, TA_EINPUT, "Level is not a whole number");
    if (number > 0 && unit->nodes.size && !unit->children.size)
        return TA_FAIL(loader->err, TA_EINPUT,
                       "an upper switch has no Switches; was the line cut, as "
                       "by SLURM_TOPO_LEN?");
    /* scontrol shows all the nodes below an upper switch. */
    if (unit->children.size)
        unit->nodes.size = 0;
    return 0;
}

/* Fill in the unit, and leave its name empty if the line makes none. */
static int read_record(struct conf *conf, struct ta_span line,
                       struct ta_slurm_unit *unit)
{
    struct ta_slurm_topology *topology = &conf->topology;
    struct ta_error *err = conf->loader->err;
    struct record record = {0};

    if (take_pairs(line, &record, err))
        return -1;
    if (topology->kind && topology->kind != keys[record.first].kind)
        return TA_FAIL(err, TA_EINPUT,
                       "%s belongs to another kind of topology than the lines "
                       "before it",
                       keys[record.first].name);
    topology->kind = keys[record.first].kind;
    if (record.given & ONLY_SCONTROL) {
        conf->loader->machine->source = "scontrol show topology";
        conf->loader->may_be_empty = true;
    }
    if (read_aggregation(topology, &record, err))
        return -1;
    if (record.first > TORUS_NAME || record.given & BIT(PLACEMENT_DIMS))
        return 0;
    unit->name = record.values[record.first];
    unit->nodes = record.values[NODES];
    unit->children = record.values[SWITCHES];
    if (unit->name.size == 0)
        return TA_FAIL(err, TA_EINPUT, "%s is empty", keys[record.first].name);
    if (record.first == TORUS_NAME)
        return read_dims(conf->loader, record.values[DIMS], unit);
    return record.first == SWITCH_NAME
               ? read_switch(conf->loader, &record, unit)
               : 0;
}

static int read_text(struct conf *conf, const char *file, struct ta_span text,
                     unsigned depth);

/* A relative path starts from the folder of the outermost file. */
static const char *include_path(struct conf *conf, struct ta_span name)
{
    const char *outer = conf->loader->name;
    const char *slash = *name.at == '/' ? NULL : strrchr(outer, '/');
    size_t folder = slash ? (size_t)(slash - outer) + 1 : 0;
    char *path =
        keep(conf, ta_alloc(folder + name.size + 1, 1, conf->loader->err));

    if (path)
        memcpy(mempcpy(path, outer, folder), name.at, name.size);
    return path;
}

static int include(struct conf *conf, const struct ta_slurm_unit *at,
                   struct ta_span name, unsigned depth)
{
    struct ta_error *err = conf->loader->err;
    struct ta_buffer text = {0};
    const char *path = NULL;
    int status = -1;

    if (!conf->loader->may_open_files)
        ta_error_set(err, TA_EINPUT,
                     "Include cannot be followed here; give the output of "
                     "`topoaware machine import` instead");
    else if (depth == TA_MAX_INCLUDE_DEPTH ||
             ++conf->includes > TA_MAX_INCLUDES)
        ta_error_set(err, TA_ELIMIT,
                     "Include goes past the limit of %d deep or %d files",
                     TA_MAX_INCLUDE_DEPTH, TA_MAX_INCLUDES);
    else
        path = include_path(conf, name);
    if (!path || ta_text_load(path, TA_MAX_MACHINE_BYTES - conf->included_bytes,
                              &text, err)) {
        ta_slurm_blame(at, err);
    } else {
        conf->included_bytes += text.size;
        status = read_text(conf, path, (struct ta_span){text.data, text.size},
                           depth + 1);
    }
    ta_buffer_clear(&text);
    return status;
}

static int read_text(struct conf *conf, const char *file, struct ta_span text,
                     unsigned depth)
{
    struct ta_error *err = conf->loader->err;
    struct ta_lines lines = {.name = file, .rest = text};
    char *out = keep(conf, ta_alloc(text.size + 1, 1, err));
    struct ta_span line;
    size_t number;

    if (!out)
        return -1;
    while (next_line(&lines, &out, &line, &number)) {
        struct ta_slurm_unit unit = {.file = file, .line = number};
        struct ta_span rest = line;
        struct ta_span word;

        if (!ta_span_word(&rest, "=", &word) && line.size == 0)
            continue;
        if (ta_span_is(word, "Include") && rest.size) {
            if (include(conf, &unit, ta_span_trim(rest), depth))
                return -1;
        } else if (!conf->topology.kind && !memchr(line.at, '=', line.size)) {
            ta_loader_skip_line(conf->loader, file, number, line);
        } else if (read_record(conf, line, &unit)) {
            return ta_slurm_blame(&unit, err);
        } else if (unit.name.size &&
                   ta_slurm_add_unit(&conf->topology, &unit, err)) {
            return -1;
        }
    }
    return 0;
}

int ta_slurm_conf_read(struct ta_loader *loader)
{
    struct conf conf = {.loader = loader};

    loader->machine->source = "topology.conf";
    int status = read_text(&conf, loader->name, loader->text, 0);

    if (!status)
        status = ta_slurm_build(loader, &conf.topology);
    for (size_t i = 0; i < conf.block_count; i++)
        free(conf.blocks[i]);
    free(conf.blocks);
    free(conf.topology.units);
    return status;
}
