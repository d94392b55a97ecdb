/* topology.yaml, and `scontrol show topoconf`, which prints every kind's key
 * for every topology and leaves the others empty. */
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/machine/formats/slurm.h"

struct slurm_yaml {
    struct ta_loader *loader;
    struct ta_slurm_topology topology;
    bool from_scontrol;
    struct ta_error *err;
};

static const struct {
    const char *key;
    const char *list;
    const char *others; /* keys beside the list */
    const char *required;
    const char *optional;
} kinds[] = {
    [TA_SLURM_NONE] = {.key = "flat"},
    [TA_SLURM_TREE] = {"tree", "switches", "", "switch", "children nodes"},
    [TA_SLURM_BLOCK] = {"block", "blocks", "block_sizes", "block", "nodes"},
    [TA_SLURM_RING] = {"ring", "rings", "", "ring", "nodes"},
    [TA_SLURM_TORUS] = {"torus3d", "toruses", "", "name dims",
                        "nodes regions placements"},
};

/* A key that a person wrote and we do not know is a mistake. One that Slurm
 * printed is from a later release. */
static int check_keys(const struct slurm_yaml *yaml, const struct ta_yaml *map,
                      const char *required, const char *optional)
{
    return ta_yaml_keys(map, required, yaml->from_scontrol ? NULL : optional,
                        yaml->err);
}

/* The items of a list. Slurm also takes one item alone in its place. */
struct items {
    const struct ta_yaml *at;
    size_t count;
};

static struct items items_of(const struct ta_yaml *value)
{
    if (value && value->kind == TA_YAML_LIST)
        return (struct items){value->items, value->count};
    return (struct items){value, value != NULL};
}

static int read_span(const struct ta_yaml *value, struct ta_span *span,
                     struct ta_error *err)
{
    const char *text = "";

    if (ta_yaml_string(value, &text, err))
        return -1;
    *span = ta_span_of(text);
    return 0;
}

static int read_box(const struct slurm_yaml *yaml, const struct ta_yaml *map,
                    uint32_t least, struct ta_slurm_box *box)
{
    static const char *const axes[] = {"x", "y", "z"};

    if (check_keys(yaml, map, least ? "x y z" : "", least ? "" : "x y z"))
        return -1;
    for (unsigned axis = 0; axis < 3; axis++)
        if (ta_yaml_u32(ta_yaml_get(map, axes[axis]), least, UINT16_MAX,
                        &box->at[axis], yaml->err))
            return -1;
    return 0;
}

static int read_torus(struct slurm_yaml *yaml, const struct ta_yaml *item,
                      struct ta_slurm_unit *unit)
{
    struct items regions = items_of(ta_yaml_get(item, "regions"));

    if (read_box(yaml, ta_yaml_get(item, "dims"), 1, &unit->dims))
        return -1;
    if (regions.count == 0) {
        unit->region = unit->dims;
        unit->partial = unit->nodes.size == 0;
        return ta_slurm_add_unit(&yaml->topology, unit, yaml->err);
    }
    if (unit->nodes.size)
        return TA_FAIL_YAML(regions.at, yaml->err,
                            "a torus has nodes or regions, not both");
    for (size_t i = 0; i < regions.count; i++) {
        const struct ta_yaml *region = &regions.at[i];
        struct ta_slurm_unit part = *unit;

        part.line = region->line;
        part.continues = i > 0;
        if (check_keys(yaml, region, "dims nodes", "anchor") ||
            read_box(yaml, ta_yaml_get(region, "anchor"), 0, &part.anchor) ||
            read_box(yaml, ta_yaml_get(region, "dims"), 1, &part.region) ||
            read_span(ta_yaml_get(region, "nodes"), &part.nodes, yaml->err) ||
            ta_slurm_add_unit(&yaml->topology, &part, yaml->err))
            return -1;
    }
    return 0;
}

static int read_unit(struct slurm_yaml *yaml, const struct ta_yaml *item)
{
    enum ta_slurm_kind kind = yaml->topology.kind;
    const char *name = kind == TA_SLURM_TORUS ? "name" : kinds[kind].required;
    struct ta_slurm_unit unit = {.file = item->file, .line = item->line};

    if (check_keys(yaml, item, kinds[kind].required, kinds[kind].optional) ||
        read_span(ta_yaml_get(item, name), &unit.name, yaml->err) ||
        read_span(ta_yaml_get(item, "nodes"), &unit.nodes, yaml->err) ||
        read_span(ta_yaml_get(item, "children"), &unit.children, yaml->err))
        return -1;
    if (unit.children.size && unit.nodes.size) {
        if (!yaml->from_scontrol)
            return TA_FAIL_YAML(item, yaml->err,
                                "a switch has nodes or children, not both");
        unit.nodes.size = 0;
    }
    if (kind == TA_SLURM_TORUS)
        return read_torus(yaml, item, &unit);
    return ta_slurm_add_unit(&yaml->topology, &unit, yaml->err);
}

static int read_block_sizes(struct slurm_yaml *yaml, struct items sizes)
{
    for (size_t i = 0; i < sizes.count; i++) {
        uint64_t size = 0;

        if (ta_yaml_u64(&sizes.at[i], 1, UINT32_MAX, &size, yaml->err))
            return -1;
        if (ta_slurm_add_block_size(&yaml->topology, size, yaml->err)) {
            ta_yaml_blame(&sizes.at[i], yaml->err);
            return -1;
        }
    }
    return 0;
}

/* scontrol prints only a name for a topology that comes from topology.conf. */
static bool is_blank(const struct ta_yaml *item)
{
    for (size_t i = 0; i < item->count; i++)
        if (item->items[i].count)
            return false;
    return true;
}

/* The value of the one kind's key that is in use, or NULL after an error. */
static const struct ta_yaml *find_kind(struct slurm_yaml *yaml,
                                       const struct ta_yaml *item)
{
    const struct ta_yaml *found = NULL;

    for (unsigned kind = 0; kind < TA_COUNT(kinds); kind++) {
        const struct ta_yaml *value = ta_yaml_get(item, kinds[kind].key);
        bool in_use = value && (value->count || value->text);

        if (in_use && kind == TA_SLURM_NONE && value->text &&
            ta_yaml_bool(value, &in_use, yaml->err))
            return NULL;
        if (!in_use)
            continue;
        if (found) {
            (void)TA_FAIL_YAML(value, yaml->err,
                               "a topology is of one kind, and has %s already",
                               found->key);
            return NULL;
        }
        found = value;
        yaml->topology.kind = kind;
    }
    if (!found && yaml->from_scontrol && is_blank(item)) {
        (void)TA_FAIL_YAML(
            item, yaml->err,
            "scontrol show topoconf is blank where Slurm has no "
            "topology.yaml; give scontrol show topology instead");
        return NULL;
    }
    if (!found)
        found = ta_yaml_get(item, "flat");
    if (!found)
        (void)TA_FAIL_YAML(item, yaml->err,
                           "expected tree, block, ring, torus3d or flat");
    return found;
}

static int read_topology(struct slurm_yaml *yaml, const struct ta_yaml *item)
{
    const struct ta_yaml *body = find_kind(yaml, item);
    enum ta_slurm_kind kind = yaml->topology.kind;

    if (!body)
        return -1;
    if (kind == TA_SLURM_NONE)
        return TA_FAIL(
            yaml->err, TA_EUNSUPPORTED,
            "%s: the topology %.60s is flat: it describes no network",
            item->file, ta_yaml_get(item, "topology")->text);
    struct items units = items_of(ta_yaml_get(body, kinds[kind].list));

    if (check_keys(yaml, body, kinds[kind].list, kinds[kind].others) ||
        read_block_sizes(yaml, items_of(ta_yaml_get(body, "block_sizes"))))
        return -1;
    for (size_t i = 0; i < units.count; i++)
        if (read_unit(yaml, &units.at[i]))
            return -1;
    /* A cloud's topology is empty until its nodes are started. */
    yaml->loader->may_be_empty = true;
    if (units.count > 0)
        return ta_slurm_build(yaml->loader, &yaml->topology);
    ta_loader_no_nodes(yaml->loader);
    return -1;
}

/* The topology asked for, else the first default, else the first. Lists all
 * their names. */
static int choose(const struct slurm_yaml *yaml, const struct ta_yaml *root,
                  const struct ta_yaml **chosen, struct ta_buffer *names)
{
    const char *wanted = yaml->loader->topology;
    struct items topologies = items_of(root);

    for (size_t i = 0; i < topologies.count; i++) {
        const struct ta_yaml *item = &topologies.at[i];
        const char *name = "";
        bool is_default = false;

        if (check_keys(yaml, item, "topology",
                       "cluster_default tree block ring torus3d flat") ||
            ta_yaml_string(ta_yaml_get(item, "topology"), &name, yaml->err) ||
            ta_yaml_bool(ta_yaml_get(item, "cluster_default"), &is_default,
                         yaml->err))
            return -1;
        ta_buffer_printf(names, "%s%s", i ? ", " : "", name);
        if (!*chosen && (wanted ? !strcmp(name, wanted) : is_default))
            *chosen = item;
    }
    if (ta_buffer_check(names, yaml->err))
        return -1;
    if (!*chosen && !wanted && topologies.count)
        *chosen = topologies.at;
    if (*chosen)
        return 0;
    return TA_FAIL(yaml->err, TA_EINPUT, "%s: no topology %.60s among (%s)",
                   root->file, wanted ? wanted : "is", names->data);
}

/* scontrol starts with a directive that people do not write. */
static bool is_from_scontrol(struct ta_span text)
{
    struct ta_lines lines = {.rest = text};
    struct ta_span line;

    while (ta_lines_next(&lines, &line))
        if (line.size && *line.at != '#')
            return ta_span_starts(line, "%YAML");
    return false;
}

int ta_slurm_yaml_read(struct ta_loader *loader, const struct ta_yaml *root)
{
    struct slurm_yaml yaml = {.loader = loader,
                              .from_scontrol = is_from_scontrol(loader->text),
                              .err = loader->err};
    const struct ta_yaml *chosen = NULL;
    struct ta_buffer names = {0};
    int status = choose(&yaml, root, &chosen, &names);

    loader->machine->source = "topology.yaml";
    if (!status && items_of(root).count > 1 && !loader->topology)
        ta_loader_note(loader, "the topology is %.60s, out of %s",
                       ta_yaml_get(chosen, "topology")->text, names.data);
    if (!status)
        status = read_topology(&yaml, chosen);
    ta_buffer_clear(&names);
    free(yaml.topology.units);
    return status;
}
