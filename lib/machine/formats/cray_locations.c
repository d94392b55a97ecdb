/* Lines that give a node's name and then where it is: those of `topoaware
 * machine locate`, and any listing of xnames or hsn addresses. Other words are
 * passed over, and a node may have several lines. */
#include <ctype.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/machine/formats/cray_nodes.h"
#include "lib/machine/formats/sources.h"

#define SEPARATORS TA_CRAY_SEPARATORS "'"
#define XNAME "x#c#s#b#n#"
#define HSN_START "02:00:00:"
#define HSN_BYTES 17

/* What one line says. */
struct location {
    struct ta_span name;
    struct ta_cray_node node;
    uint32_t extent[3];
    struct ta_span damaged; /* a word that only starts as a location does */
};

/* Slingshot writes a port's place into the last three bytes of its address. */
static bool parse_address(struct ta_span word, uint64_t *address)
{
    *address = 0;
    if (word.size != HSN_BYTES)
        return false;
    for (size_t at = strlen(HSN_START); at < HSN_BYTES; at += 3) {
        uint64_t byte;

        if (word.at[at - 1] != ':' ||
            !ta_loader_hex((struct ta_span){word.at + at, 2}, &byte))
            return false;
        *address = *address << 8 | byte;
    }
    return true;
}

static void add_adapter(struct ta_cray_node *node, uint64_t address)
{
    /* Nine bits of group and five of switch, over six of port. */
    uint32_t at = (uint32_t)(address >> 6) & 0x3fff;

    if (!(node->facts & TA_CRAY_HSN) || at < node->hsn_switch)
        node->hsn_switch = at;
    node->facts |= TA_CRAY_HSN;
    for (uint32_t i = 0; i < node->adapters; i++)
        if (node->hsn_seen[i] == address)
            return;
    if (node->adapters < TA_COUNT(node->hsn_seen))
        node->hsn_seen[node->adapters++] = address;
}

/* False for a word that is not a location. */
static bool parse_word(struct ta_span word, struct location *location)
{
    const char *equals = memchr(word.at, '=', word.size);
    struct ta_span key = {word.at, equals ? (size_t)(equals - word.at) : 0};
    struct ta_span value =
        equals ? (struct ta_span){equals + 1, word.size - key.size - 1} : word;
    struct ta_cray_node *node = &location->node;
    uint32_t xname[5];
    uint64_t number = 0;
    bool sound = true;

    if (ta_cray_match(value, XNAME, xname)) {
        memcpy(node->xname, xname, sizeof(xname));
        node->facts |= TA_CRAY_XNAME;
    } else if (ta_span_starts(value, HSN_START)) {
        sound = parse_address(value, &number);
        add_adapter(node, number);
    } else if (ta_span_is(key, "mesh")) {
        sound = ta_cray_match(value, "#/#/#", node->mesh);
        node->facts |= TA_CRAY_MESH;
    } else if (ta_span_is(key, "extent")) {
        sound = ta_cray_match(value, "#/#/#", location->extent);
    } else if (ta_span_is(key, "cname")) {
        sound = ta_cray_match(value, "c#-#c#s#n#", node->cname);
        node->facts |= TA_CRAY_CNAME;
    } else if (ta_span_is(key, "nid")) {
        sound = ta_span_u64(value, &number) && number < TA_MAX_NODES;
        node->nid = (uint32_t)number;
        node->facts |= TA_CRAY_NID;
    } else if (ta_span_is(key, "xname")) {
        sound = false;
    } else {
        return false;
    }
    if (!sound)
        location->damaged = word;
    return true;
}

/* Take a word, without the colon that pdsh or `srun -l` puts after it. */
static bool take_label(struct ta_span *rest, struct ta_span *word)
{
    if (!ta_span_word(rest, SEPARATORS, word))
        return false;
    word->size -= word->at[word->size - 1] == ':';
    return true;
}

/* Is the word after an xname the node's name, as in `sat status`? */
static bool is_alias(struct ta_span word, struct ta_span rest)
{
    struct ta_span next;

    return ta_hostlist_is_name(word) &&
           (!ta_span_word(&rest, SEPARATORS, &next) ||
            (isalpha((unsigned char)*word.at) &&
             isdigit((unsigned char)word.at[word.size - 1]) &&
             !ta_span_starts(word, "hsn")));
}

/* The name is the first word, or the alias after it if that is an xname. */
static bool parse_named(struct ta_span rest, struct location *location)
{
    struct ta_span word;

    *location = (struct location){0};
    if (!take_label(&rest, &word) || !ta_hostlist_is_name(word))
        return false;
    location->name = word;
    bool is_xname = parse_word(word, location);

    if (location->node.facts & TA_CRAY_HSN)
        return false;
    for (bool second = true; ta_span_word(&rest, SEPARATORS, &word);
         second = false)
        if (!parse_word(word, location) && is_xname && second &&
            is_alias(word, rest))
            location->name = word;
    return location->node.facts & ~(unsigned)TA_CRAY_NID ||
           location->damaged.size;
}

/* A number before a name is a task's label or a row's. */
static bool parse_line(struct ta_span line, struct location *location)
{
    struct ta_span rest = line;
    struct ta_span word;
    uint64_t number;
    uint32_t xname[5];

    if (!take_label(&rest, &word) || !ta_span_u64(word, &number))
        return parse_named(line, location);
    if (word.at + word.size < rest.at)
        return parse_named(rest, location);
    return (parse_named(rest, location) &&
            !ta_cray_match(location->name, XNAME, xname)) ||
           parse_named(line, location);
}

bool ta_locations_claims(struct ta_span line)
{
    struct location location;

    return parse_line(line, &location);
}

/* Copy one fact to a node's record. False if it holds another value. */
static bool agree(struct ta_cray_node *node, const struct ta_cray_node *found,
                  enum ta_cray_fact fact, void *to, const void *from,
                  size_t bytes)
{
    if (!(found->facts & fact))
        return true;
    if (node->facts & fact)
        return !memcmp(to, from, bytes);
    node->facts |= fact;
    memcpy(to, from, bytes);
    return true;
}

#define AGREE(fact, member)                                                    \
    agree(node, found, fact, &node->member, &found->member,                    \
          sizeof(node->member))

static int read_line(struct ta_cray *cray, struct ta_span line, size_t number)
{
    struct location location;
    const struct ta_cray_node *found = &location.node;

    if (!parse_line(line, &location))
        return 1;
    if (location.damaged.size)
        return TA_FAIL(cray->loader->err, TA_EINPUT,
                       "'%.*s' is not a valid location",
                       TA_SPAN_ARGS(location.damaged));
    struct ta_cray_node *node = ta_cray_node(cray, location.name, number);

    if (!node)
        return -1;
    if (!AGREE(TA_CRAY_NID, nid) || !AGREE(TA_CRAY_CNAME, cname) ||
        !AGREE(TA_CRAY_MESH, mesh) || !AGREE(TA_CRAY_XNAME, xname))
        return TA_FAIL(cray->loader->err, TA_EINPUT,
                       "line %zu puts %.*s somewhere else", node->line,
                       TA_SPAN_ARGS(location.name));
    for (uint32_t i = 0; i < found->adapters; i++)
        add_adapter(node, found->hsn_seen[i]);
    if (location.extent[0])
        memcpy(cray->extent, location.extent, sizeof(cray->extent));
    return 0;
}

int ta_locations_read(struct ta_loader *loader)
{
    loader->machine->source = "node locations";
    return ta_cray_read_nodes(loader, read_line);
}
