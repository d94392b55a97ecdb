/* The node tables of a Cray XE, XK or XC: xtprocadmin and xtdb2proc. Service
 * nodes and those that are down are kept, since their places do not change. */
#include <stdio.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/machine/formats/cray_nodes.h"
#include "lib/machine/formats/sources.h"

/* Slurm's name for a node is nid and five digits. */
static int add_node(struct ta_cray *cray, const struct ta_cray_node *found)
{
    char name[24];

    snprintf(name, sizeof(name), "nid%05u", found->nid);
    struct ta_cray_node *node =
        ta_cray_node(cray, ta_span_of(name), found->line);

    if (!node)
        return -1;
    if (node->facts)
        return TA_FAIL(cray->loader->err, TA_EINPUT,
                       "%s is on line %zu already", name, node->line);
    *node = *found;
    return 0;
}

/* NID (HEX) NODENAME TYPE STATUS MODE */
static bool parse_row(struct ta_span rest, struct ta_cray_node *node)
{
    struct ta_span word;
    uint64_t nid;
    uint64_t again;

    if (!ta_span_word(&rest, TA_CRAY_SEPARATORS, &word) ||
        !ta_span_u64(word, &nid) || nid >= TA_MAX_NODES ||
        !ta_span_word(&rest, TA_CRAY_SEPARATORS, &word) ||
        !ta_loader_hex(word, &again) || again != nid ||
        !ta_span_word(&rest, TA_CRAY_SEPARATORS, &word))
        return false;
    node->nid = (uint32_t)nid;
    node->facts = TA_CRAY_NID | TA_CRAY_CNAME;
    return ta_cray_match(word, "c#-#c#s#n#", node->cname);
}

static bool is_heading(struct ta_span rest)
{
    struct ta_span word;

    return ta_span_word(&rest, TA_CRAY_SEPARATORS, &word) &&
           ta_span_is(word, "NID") &&
           ta_span_word(&rest, TA_CRAY_SEPARATORS, &word) &&
           ta_span_is(word, "(HEX)");
}

bool ta_xtprocadmin_claims(struct ta_span line)
{
    struct ta_cray_node node;

    return is_heading(line) || parse_row(line, &node);
}

static int read_row(struct ta_cray *cray, struct ta_span line, size_t number)
{
    struct ta_cray_node node = {.line = number};

    if (is_heading(line))
        return 0;
    if (parse_row(line, &node))
        return add_node(cray, &node);
    if (*line.at < '0' || *line.at > '9')
        return 1;
    return TA_FAIL(
        cray->loader->err, TA_EINPUT,
        "expected a NID, the same in hexadecimal, and a cname such as "
        "c0-0c1s2n3");
}

int ta_xtprocadmin_read(struct ta_loader *loader)
{
    loader->machine->source = "xtprocadmin";
    return ta_cray_read_nodes(loader, read_row);
}

static const char *const fields[] = {"processor_id", "cab_position", "cab_row",
                                     "cage",         "slot",         "x_coord",
                                     "y_coord",      "z_coord"};

enum {
    FIELD_NID = 0x01,
    FIELDS_CNAME = 0x1e,
    FIELDS_MESH = 0xe0,
};

/* The index of the field that a key=value sets, or the count of fields. */
static size_t field_of(struct ta_span pair, struct ta_span *value)
{
    const char *equals = memchr(pair.at, '=', pair.size);
    size_t field = 0;

    if (!equals)
        return TA_COUNT(fields);
    struct ta_span key = {pair.at, (size_t)(equals - pair.at)};

    *value = (struct ta_span){equals + 1, pair.size - key.size - 1};
    while (field < TA_COUNT(fields) && !ta_span_is(key, fields[field]))
        field++;
    return field;
}

bool ta_xtdb2proc_claims(struct ta_span line)
{
    struct ta_span pair;
    struct ta_span value;

    while (ta_span_word(&line, TA_CRAY_SEPARATORS, &pair))
        if (field_of(pair, &value) == 0)
            return true;
    return false;
}

static int read_record(struct ta_cray *cray, struct ta_span line, size_t number)
{
    struct ta_cray_node node = {.line = number};
    uint32_t *const targets[TA_COUNT(fields)] = {
        &node.nid,      &node.cname[0], &node.cname[1], &node.cname[2],
        &node.cname[3], &node.mesh[0],  &node.mesh[1],  &node.mesh[2]};
    struct ta_error *err = cray->loader->err;
    struct ta_span pair;
    unsigned given = 0;

    while (ta_span_word(&line, TA_CRAY_SEPARATORS, &pair)) {
        struct ta_span value;
        size_t field = field_of(pair, &value);
        uint64_t figure;

        if (field == TA_COUNT(fields) || ta_span_is(value, "null"))
            continue;
        if (!ta_span_u64(value, &figure) ||
            figure > (field ? TA_CRAY_MAX_NUMBER : TA_MAX_NODES - 1))
            return TA_FAIL(err, TA_EINPUT, "'%.*s' is not a valid %s",
                           TA_SPAN_ARGS(value), fields[field]);
        if (given >> field & 1)
            return TA_FAIL(err, TA_EINPUT, "%s is given twice", fields[field]);
        given |= 1U << field;
        *targets[field] = (uint32_t)figure;
    }
    if (!given)
        return 1;
    node.facts = ((given & FIELDS_CNAME) == FIELDS_CNAME ? TA_CRAY_CNAME : 0) |
                 ((given & FIELDS_MESH) == FIELDS_MESH ? TA_CRAY_MESH : 0);
    if (!(given & FIELD_NID) || !node.facts)
        return TA_FAIL(err, TA_EINPUT,
                       "a record needs processor_id, with x_coord, y_coord and "
                       "z_coord or with cab_position, cab_row, cage and slot");
    node.facts |= TA_CRAY_NID;
    return add_node(cray, &node);
}

int ta_xtdb2proc_read(struct ta_loader *loader)
{
    loader->machine->source = "xtdb2proc";
    return ta_cray_read_nodes(loader, read_record);
}
