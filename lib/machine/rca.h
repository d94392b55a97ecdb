/* rca.h - coordinates from the RCA library of a Cray XE, XK or XC, as the text
 * of locate.h. */
#ifndef TA_MACHINE_RCA_H
#define TA_MACHINE_RCA_H

#include "lib/base/buffer.h"
#include "lib/base/error.h"

/* Append the words that place this node; nothing if RCA cannot. */
void ta_rca_write_own(struct ta_buffer *out);

/* Append a line for every node. A build without RCA gives TA_EUNSUPPORTED. */
int ta_rca_write_all(struct ta_buffer *out, struct ta_error *err);

#endif
