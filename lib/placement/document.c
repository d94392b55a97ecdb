/* Our own JSON document. Readers ignore keys that they do not know. */
#include "lib/placement/codec.h"

#include <inttypes.h>
#include <string.h>

#define FORMAT_NAME "topoaware-placement"
#define FORMAT_VERSION 1

static int check_heading(const struct ta_json_value *root, struct ta_error *err)
{
    const char *format = ta_json_string(ta_json_member(root, "format"));
    uint64_t version;

    if (!format || strcmp(format, FORMAT_NAME) != 0)
        return TA_FAIL(err, TA_EINPUT,
                       "this JSON is neither a task map nor a placement that "
                       "'topoaware map' wrote");
    if (!ta_json_u64(ta_json_member(root, "version"), &version))
        return TA_FAIL(err, TA_EINPUT, "its version is not a whole number");
    if (version != FORMAT_VERSION)
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "it is a placement of version %" PRIu64
                       ", and this release reads version %d",
                       version, FORMAT_VERSION);
    return 0;
}

static int read_nodes(struct ta_reading *reading,
                      const struct ta_json_value *nodes, struct ta_error *err)
{
    for (size_t i = 0; i < ta_json_length(nodes); i++) {
        const char *name = ta_json_string(ta_json_item(nodes, i));
        uint32_t node;

        if (!name)
            return TA_FAIL(err, TA_EINPUT, "nodes[%zu] is not a name", i);
        if (ta_reading_node(reading, ta_span_of(name), &node, err))
            return -1;
        if (node != i)
            return TA_FAIL(err, TA_EINPUT, "nodes has %s twice", name);
    }
    return 0;
}

int ta_document_read(struct ta_reading *reading,
                     const struct ta_json_value *root, struct ta_error *err)
{
    const struct ta_json_value *nodes = ta_json_member(root, "nodes");
    const struct ta_json_value *node_of = ta_json_member(root, "node_of");

    if (check_heading(root, err) || read_nodes(reading, nodes, err))
        return -1;
    for (size_t r = 0; r < ta_json_length(node_of); r++) {
        uint64_t node;

        if (!ta_json_u64(ta_json_item(node_of, r), &node) ||
            node >= ta_json_length(nodes))
            return TA_FAIL(err, TA_EINPUT,
                           "node_of[%zu] is not an index into nodes", r);
        if (ta_reading_append(reading, (uint32_t)node, 1, err))
            return -1;
    }
    return 0;
}

void ta_placement_open_json(const struct ta_placement *placement,
                            struct ta_json *json)
{
    ta_json_open_object(json, NULL);
    ta_json_put_string(json, "format", FORMAT_NAME);
    ta_json_put_u64(json, "version", FORMAT_VERSION);
    ta_json_open_array(json, "nodes");
    for (uint32_t n = 0; n < ta_names_count(placement->nodes); n++)
        ta_json_put_string(json, NULL, ta_names_get(placement->nodes, n));
    ta_json_close(json);
    ta_json_open_array(json, "node_of");
    for (uint32_t r = 0; r < placement->ranks; r++)
        ta_json_put_u64(json, NULL, placement->node_of[r]);
    ta_json_close(json);
}

int ta_document_write(const struct ta_placement *placement,
                      struct ta_buffer *out, struct ta_error *err)
{
    struct ta_json json = {0};

    ta_placement_open_json(placement, &json);
    return ta_json_print(&json, TA_JSON_ONE_LINE, out, err);
}
