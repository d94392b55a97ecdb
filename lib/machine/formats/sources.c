/* The first line that any format knows decides which one a file is in. */
#include "lib/machine/formats/sources.h"

#include "lib/machine/formats/native.h"
#include "lib/machine/formats/slurm.h"

static bool yaml_claims(struct ta_span line)
{
    static const char *const keys[] = {"format",  "network",        "topology",
                                       "nodes",   "switches",       "links",
                                       "routers", "cluster_default"};
    struct ta_span word;

    /* Past the marks of a list, of flow style and of JSON. */
    if (!ta_span_word(&line, "-[{\"':", &word))
        return false;
    while (line.size && (*line.at == '"' || *line.at == '\''))
        line = (struct ta_span){line.at + 1, line.size - 1};
    for (size_t i = 0; i < TA_COUNT(keys); i++)
        if (ta_span_is(word, keys[i]))
            return ta_span_starts(ta_span_trim(line), ":");
    return false;
}

static int read_tree(struct ta_loader *loader, struct ta_yaml *root)
{
    bool is_slurms =
        root->kind == TA_YAML_LIST ||
        (ta_yaml_get(root, "topology") && !ta_yaml_get(root, "network") &&
         !ta_yaml_get(root, "nodes"));
    int status = is_slurms ? ta_slurm_yaml_read(loader, root)
                           : ta_native_read(loader, root);

    ta_yaml_destroy(root);
    return status;
}

static int yaml_read(struct ta_loader *loader)
{
    struct ta_yaml *root =
        ta_yaml_parse(loader->text, loader->name, loader->err);

    return root ? read_tree(loader, root) : -1;
}

#define ROW(name) {ta_##name##_claims, ta_##name##_read},
static const struct {
    bool (*claims)(struct ta_span line);
    int (*read)(struct ta_loader *loader);
} sources[] = {{yaml_claims, yaml_read}, TA_MACHINE_FORMATS(ROW)};

/* YAML that no line gave away: it is on one line, or lacks its first keys. */
static int read_unclaimed(struct ta_loader *loader, struct ta_span first,
                          size_t number)
{
    if (number == 0)
        return TA_FAIL(loader->err, TA_EINPUT,
                       "%s: it is empty, or holds only comments", loader->name);
    struct ta_yaml *root = ta_yaml_parse(loader->text, loader->name, NULL);

    if (root && root->count)
        return read_tree(loader, root);
    ta_yaml_destroy(root);
    return TA_FAIL_LINE(loader, number,
                        "'%.*s' starts no known kind of machine file; see "
                        "topoaware-machine(1)",
                        TA_SPAN_ARGS(first));
}

int ta_sources_read(struct ta_loader *loader)
{
    struct ta_lines lines = {.rest = loader->text};
    struct ta_span first = {0};
    struct ta_span line;
    size_t first_number = 0;

    while (ta_lines_next(&lines, &line)) {
        if (line.size == 0 || *line.at == '#')
            continue;
        for (size_t i = 0; i < TA_COUNT(sources); i++)
            if (sources[i].claims(line))
                return sources[i].read(loader);
        if (first_number == 0) {
            first = line;
            first_number = lines.number;
        }
    }
    return read_unclaimed(loader, first, first_number);
}
