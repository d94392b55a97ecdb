/* cray_nodes.h - where a Cray's nodes are, and the network that follows from
 * it. */
#ifndef TA_MACHINE_FORMATS_CRAY_NODES_H
#define TA_MACHINE_FORMATS_CRAY_NODES_H

#include "lib/machine/formats/loader.h"

#define TA_CRAY_MAX_NUMBER 9999    /* of a cabinet, a slot or a coordinate */
#define TA_CRAY_SEPARATORS ",;\"|" /* of columns, beside blanks */

/* What a file tells of a node. */
enum ta_cray_fact {
    TA_CRAY_NID = 1,
    TA_CRAY_CNAME = 2,
    TA_CRAY_MESH = 4,
    TA_CRAY_XNAME = 8,
    TA_CRAY_HSN = 16,
};

struct ta_cray_node {
    size_t line;
    unsigned facts;
    uint32_t nid;
    uint32_t cname[5]; /* column, row, chassis, slot, node */
    uint32_t mesh[3];
    uint32_t xname[5];    /* cabinet, chassis, slot, board, node */
    uint32_t hsn_switch;  /* the lowest of its adapters' group * 32 + switch */
    uint64_t hsn_seen[8]; /* its adapters' addresses */
    uint32_t adapters;
};

struct ta_cray {
    struct ta_loader *loader;
    struct ta_names *names;
    struct ta_cray_node *nodes; /* numbered as the names are */
    size_t capacity;
    uint32_t extent[3]; /* of the mesh, where the file gives it */
};

/* Read a file through read_line, which gets every line but blank ones and
 * comments, and returns 1 for one that holds no node. Then build the machine.
 */
int ta_cray_read_nodes(struct ta_loader *loader,
                       int (*read_line)(struct ta_cray *cray,
                                        struct ta_span line, size_t number));

/* A node's record, new and empty unless it has one. Valid until the next call.
 */
struct ta_cray_node *ta_cray_node(struct ta_cray *cray, struct ta_span name,
                                  size_t line);

/* Does the word fit a pattern such as "c#-#c#s#n#", where # is a number? */
bool ta_cray_match(struct ta_span word, const char *pattern, uint32_t *numbers);

#endif
