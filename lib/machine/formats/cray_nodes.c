/* An XE or XK is a torus. An XC is a dragonfly whose groups are two cabinets:
 * six chassis of 16 blades, each a router. Its "mesh" coordinates are group,
 * chassis and blade. An EX is a dragonfly whose groups are fully joined. */
#include "lib/machine/formats/cray_nodes.h"

#include <math.h>
#include <stdlib.h>

#include "lib/machine/networks/dragonfly.h"
#include "lib/machine/networks/torus.h"

#define XC_CHASSIS 6
#define XC_BLADES 16
#define XC_NODES 4 /* on a blade */
#define XE_BLADES 8
#define EX_SWITCHES 32 /* the most in a group */
#define EX_CHASSIS 8

/* Nominal rates, in GB/s. */
#define XE_NODE 6.0
#define XE_XZ 9.375 /* the links along y are half as wide */
#define XC_NODE 10.0
#define XC_LINK 5.25
#define XC_LINKS_ACROSS 3 /* between two chassis */
#define EX_ADAPTER 25.0

bool ta_cray_match(struct ta_span word, const char *pattern, uint32_t *numbers)
{
    size_t at = 0;

    for (; *pattern; pattern++) {
        size_t start = at;
        uint64_t number;

        if (*pattern != '#') {
            if (at == word.size || (word.at[at++] | 0x20) != *pattern)
                return false;
            continue;
        }
        while (at < word.size && word.at[at] >= '0' && word.at[at] <= '9')
            at++;
        if (!ta_span_u64((struct ta_span){word.at + start, at - start},
                         &number) ||
            number > TA_CRAY_MAX_NUMBER)
            return false;
        *numbers++ = (uint32_t)number;
    }
    return at == word.size;
}

struct ta_cray_node *ta_cray_node(struct ta_cray *cray, struct ta_span name,
                                  size_t line)
{
    struct ta_loader *loader = cray->loader;
    uint32_t known = ta_names_count(cray->names);
    uint32_t number;

    if (ta_grow(&cray->nodes, &cray->capacity, (size_t)known + 1,
                sizeof(*cray->nodes), loader->err) ||
        ta_names_add(cray->names, name.at, name.size, &number, loader->err))
        return NULL;
    if (number == known) {
        cray->nodes[number] = (struct ta_cray_node){.line = line};
        if (ta_hostlist_add_name(loader->machine->nodes, name, loader->err))
            return NULL;
    }
    return &cray->nodes[number];
}

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static int check_routers(const struct ta_loader *loader, uint64_t routers)
{
    if (routers <= TA_MAX_SWITCHES)
        return 0;
    return TA_FAIL(loader->err, TA_ELIMIT,
                   "%s: its coordinates span more than the limit of %d routers",
                   loader->name, TA_MAX_SWITCHES);
}

static int build_torus(const struct ta_cray *cray,
                       struct ta_attachment attachment)
{
    struct ta_loader *loader = cray->loader;
    struct ta_torus_shape shape = {.axes = 3, .attachment = attachment};
    uint64_t routers = 1;

    shape.node_bandwidth = ta_loader_node_bandwidth(loader, XE_NODE);
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t extent = cray->extent[axis];

        for (uint32_t n = 0; n < attachment.nodes; n++)
            extent = larger(extent, cray->nodes[n].mesh[axis] + 1);
        for (uint32_t n = 0; n < attachment.nodes; n++)
            attachment.router_of[n] =
                attachment.router_of[n] * extent + cray->nodes[n].mesh[axis];
        shape.extent[axis] = extent;
        shape.wraps[axis] = true;
        shape.bandwidth[axis] =
            ta_loader_link_bandwidth(loader, XE_XZ) / (axis == 1 ? 2 : 1);
        routers *= extent;
    }
    ta_loader_note(loader, "it is a Cray XE or XK (cray=xe): every axis wraps, "
                           "and links along y have half the bandwidth");
    if (!cray->extent[0])
        ta_loader_note(loader, "the torus ends at the highest coordinates");
    if (check_routers(loader, routers))
        return -1;
    loader->machine->network = ta_torus_create(&shape, loader->err);
    return loader->machine->network ? 0 : -1;
}

/* The shape has its width, its nodes' routers and its inner bandwidths. */
static int build_dragonfly(struct ta_loader *loader,
                           struct ta_dragonfly_shape *shape)
{
    const struct ta_attachment *attachment = &shape->attachment;
    double used = 0;

    for (uint32_t n = 0; n < attachment->nodes; n++)
        shape->groups =
            larger(shape->groups, attachment->router_of[n] / shape->width + 1);
    if (check_routers(loader, (uint64_t)shape->groups * shape->width))
        return -1;
    uint32_t *members = ta_alloc(shape->groups, sizeof(*members), loader->err);
    uint32_t most = 0;

    if (!members)
        return -1;
    for (uint32_t n = 0; n < attachment->nodes; n++) {
        uint32_t count = ++members[attachment->router_of[n] / shape->width];

        used += count == 1;
        most = larger(most, count);
    }
    free(members);
    shape->global_bandwidth = ta_loader_between_groups(
        loader, most / fmax(1, used - 1), shape->node_bandwidth);
    shape->spread = true;
    shape->indirect_share = TA_USUAL_INDIRECT_SHARE;
    shape->routing = loader->routing < 0 ? TA_ROUTING_ADAPTIVE
                                         : (enum ta_routing)loader->routing;
    if (loader->routing < 0)
        ta_loader_note(loader, TA_USUAL_ROUTING_NOTE);
    ta_loader_note(loader, "the cables between groups are spread evenly over "
                           "the routers");
    loader->machine->network = ta_dragonfly_create(shape, loader->err);
    if (loader->machine->network)
        return 0;
    ta_error_prefix(loader->err, "%s", loader->name);
    return -1;
}

/* The group, chassis and blade that a cname gives on an XC. */
static void place_by_cname(const struct ta_cray_node *node, uint32_t per_row,
                           uint32_t at[3])
{
    at[0] = node->cname[1] * per_row + node->cname[0] / 2;
    at[1] = node->cname[0] % 2 * (XC_CHASSIS / 2) + node->cname[2];
    at[2] = node->cname[3];
}

static int build_xc(const struct ta_cray *cray, struct ta_attachment attachment,
                    unsigned facts)
{
    struct ta_loader *loader = cray->loader;
    struct ta_dragonfly_shape shape = {.width = XC_CHASSIS * XC_BLADES,
                                       .row = XC_BLADES,
                                       .chassis = true,
                                       .attachment = attachment};
    uint32_t per_row = 0;

    for (uint32_t n = 0; n < attachment.nodes; n++)
        per_row = larger(per_row, cray->nodes[n].cname[0] / 2 + 1);
    for (uint32_t n = 0; n < attachment.nodes; n++) {
        const struct ta_cray_node *node = &cray->nodes[n];
        uint32_t at[3] = {node->mesh[0], node->mesh[1], node->mesh[2]};

        if (!(facts & TA_CRAY_MESH))
            place_by_cname(node, per_row, at);
        if (at[0] > TA_CRAY_MAX_NUMBER || at[1] >= XC_CHASSIS ||
            at[2] >= XC_BLADES ||
            (!(facts & TA_CRAY_MESH) && node->cname[2] >= XC_CHASSIS / 2))
            return TA_FAIL_LINE(loader, node->line,
                                "a Cray XC has no such chassis or slot");
        attachment.router_of[n] =
            (at[0] * XC_CHASSIS + at[1]) * XC_BLADES + at[2];
    }
    shape.node_bandwidth = ta_loader_node_bandwidth(loader, XC_NODE);
    shape.row_bandwidth = ta_loader_link_bandwidth(loader, XC_LINK);
    shape.local_bandwidth = XC_LINKS_ACROSS * shape.row_bandwidth;
    ta_loader_note(loader,
                   "it is a Cray XC (cray=xc): a group is two cabinets, "
                   "and three links join two of its chassis");
    return build_dragonfly(loader, &shape);
}

/* Do a node's facts relate as they do only on an XC? */
static bool fits_xc(const struct ta_cray_node *node, unsigned facts)
{
    uint32_t blade = node->nid / XC_NODES % (XC_CHASSIS * XC_BLADES);
    uint32_t at[3] = {0, blade / XC_BLADES, blade % XC_BLADES};
    uint32_t other[3] = {0, node->mesh[1], node->mesh[2]};

    if (facts & TA_CRAY_CNAME)
        place_by_cname(node, 0, facts & TA_CRAY_MESH ? at : other);
    else if (!(facts & TA_CRAY_NID))
        return false;
    return at[1] == other[1] && at[2] == other[2];
}

static bool is_xc(const struct ta_cray *cray, uint32_t nodes, unsigned facts)
{
    bool all_fit = true;

    if (cray->loader->assume.cray != TA_CRAY_ANY)
        return cray->loader->assume.cray == TA_CRAY_XC;
    for (uint32_t n = 0; n < nodes; n++) {
        if (cray->nodes[n].cname[3] >= XE_BLADES)
            return true;
        all_fit = all_fit && fits_xc(&cray->nodes[n], facts);
    }
    return all_fit;
}

/* Groups are numbered in the order of their cabinets. A node's switches are in
 * its own chassis, and depend on its board. */
static int seat_by_xname(const struct ta_cray *cray,
                         struct ta_dragonfly_shape *shape)
{
    struct ta_loader *loader = cray->loader;
    uint32_t chassis = loader->assume.group_is_chassis ? 1 : EX_CHASSIS;
    uint32_t places = (TA_CRAY_MAX_NUMBER + 1) * EX_CHASSIS;
    uint32_t boards = 2;

    for (uint32_t n = 0; n < shape->attachment.nodes; n++) {
        const uint32_t *xname = cray->nodes[n].xname;

        if (xname[1] >= EX_CHASSIS || xname[3] >= EX_SWITCHES)
            return TA_FAIL_LINE(loader, cray->nodes[n].line,
                                "a Cray EX has no such chassis or board");
        boards = larger(boards, xname[3] + 1);
        shape->attachment.router_of[n] = xname[0] * EX_CHASSIS + xname[1];
    }
    uint32_t *group = ta_alloc(places, sizeof(*group), loader->err);

    if (!group)
        return -1;
    for (uint32_t n = 0; n < shape->attachment.nodes; n++)
        group[shape->attachment.router_of[n] / chassis] = 1;
    for (uint32_t i = 1; i < places; i++)
        group[i] += group[i - 1];
    shape->width = chassis * boards;
    for (uint32_t n = 0; n < shape->attachment.nodes; n++) {
        uint32_t *router = &shape->attachment.router_of[n];

        *router = (group[*router / chassis] - 1) * shape->width +
                  *router % chassis * boards + cray->nodes[n].xname[3];
    }
    free(group);
    ta_loader_note(loader,
                   "the nodes of one board number in a chassis share their "
                   "switches, and a group is one %s",
                   chassis == 1 ? "chassis (group=chassis)"
                                : "cabinet (group=cabinet)");
    return 0;
}

static int build_ex(const struct ta_cray *cray, struct ta_attachment attachment,
                    unsigned facts)
{
    struct ta_loader *loader = cray->loader;
    struct ta_dragonfly_shape shape = {
        .width = EX_SWITCHES, .row = 1, .attachment = attachment};
    uint32_t adapters = 1;

    for (uint32_t n = 0; n < attachment.nodes; n++) {
        attachment.router_of[n] = cray->nodes[n].hsn_switch;
        adapters = larger(adapters, cray->nodes[n].adapters);
    }
    if (!(facts & TA_CRAY_HSN) && seat_by_xname(cray, &shape))
        return -1;
    if (facts & TA_CRAY_HSN && adapters > 1)
        ta_loader_note(loader, "a node's switches count as one, which has the "
                               "lowest of their numbers");
    shape.node_bandwidth =
        ta_loader_node_bandwidth(loader, adapters * EX_ADAPTER);
    shape.local_bandwidth =
        ta_loader_link_bandwidth(loader, shape.node_bandwidth);
    shape.row_bandwidth = shape.local_bandwidth;
    return build_dragonfly(loader, &shape);
}

static int build(const struct ta_cray *cray, struct ta_attachment attachment)
{
    struct ta_loader *loader = cray->loader;
    unsigned facts = ~0U; /* that every node has */

    for (uint32_t n = 0; n < attachment.nodes; n++) {
        facts &= cray->nodes[n].facts;
        if (!(facts & ~(unsigned)TA_CRAY_NID))
            return TA_FAIL_LINE(loader, cray->nodes[n].line,
                                "%s lacks the kind of location that the nodes "
                                "before it have",
                                ta_names_get(cray->names, n));
    }
    if (facts & (TA_CRAY_HSN | TA_CRAY_XNAME))
        return build_ex(cray, attachment, facts);
    if (is_xc(cray, attachment.nodes, facts))
        return build_xc(cray, attachment, facts);
    if (facts & TA_CRAY_MESH)
        return build_torus(cray, attachment);
    return TA_FAIL(loader->err, TA_EINPUT,
                   "%s: this looks like a Cray XE or XK, whose cnames do not "
                   "give its torus: use xtdb2proc or `topoaware machine locate`"
                   ", or assume cray=xc",
                   loader->name);
}

static int finish(const struct ta_cray *cray)
{
    struct ta_loader *loader = cray->loader;
    struct ta_attachment attachment = {.nodes = ta_names_count(cray->names)};

    if (!cray->nodes) {
        ta_loader_no_nodes(loader);
        return -1;
    }
    if (ta_hostlist_index(loader->machine->nodes, loader->err))
        return -1;
    attachment.router_of =
        ta_alloc(attachment.nodes, sizeof(*attachment.router_of), loader->err);
    int status = attachment.router_of ? build(cray, attachment) : -1;

    free(attachment.router_of);
    return status;
}

int ta_cray_read_nodes(struct ta_loader *loader,
                       int (*read_line)(struct ta_cray *cray,
                                        struct ta_span line, size_t number))
{
    struct ta_cray cray = {.loader = loader,
                           .names = ta_names_create(loader->err)};
    struct ta_lines lines = {.rest = loader->text};
    struct ta_span line;
    int status = cray.names ? 0 : -1;

    while (!status && ta_lines_next(&lines, &line)) {
        struct ta_span rest = line;
        struct ta_span word;

        /* A spreadsheet's empty row is its separators, and a table has rules.
         */
        if (!ta_span_word(&rest, TA_CRAY_SEPARATORS "+-=:", &word) ||
            *word.at == '#')
            continue;
        status = read_line(&cray, line, lines.number);
        if (status > 0 && ta_names_count(cray.names) == 0) {
            ta_loader_skip_line(loader, loader->name, lines.number, line);
            status = 0;
        } else if (status > 0) {
            status = TA_FAIL_LINE(loader, lines.number,
                                  "'%.*s' does not give a node's location",
                                  TA_SPAN_ARGS(line));
        } else if (status < 0) {
            ta_loader_at_line(loader, lines.number);
        }
    }
    if (!status)
        status = finish(&cray);
    ta_names_destroy(cray.names);
    free(cray.nodes);
    return status;
}
