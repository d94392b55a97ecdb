/* locate.h - where this node of a Cray is. The lines of all its nodes together
 * are a machine file. */
#ifndef TA_MACHINE_LOCATE_H
#define TA_MACHINE_LOCATE_H

#include "lib/base/buffer.h"
#include "lib/base/error.h"

/* Append one line: name, and all that the node's files and RCA tell. The files
 * are looked for under root, which may be "". */
int ta_locate_node(const char *name, const char *root, struct ta_buffer *out,
                   struct ta_error *err);

#endif
