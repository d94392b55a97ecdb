/* verdict.h - is an order worth applying, and what is the user told? */
#ifndef TA_LAUNCH_VERDICT_H
#define TA_LAUNCH_VERDICT_H

#include "lib/base/buffer.h"
#include "lib/protocol/message.h"

/* Is the answer's order the block order? */
bool ta_verdict_is_block(const struct ta_answer *answer);

/* Succeeds if a checked answer is to be applied. If not, why_not says why. */
int ta_verdict_judge(const struct ta_answer *answer, struct ta_error *why_not);

/* Append the user's line, without "topoaware: ". reason is NULL for an order
 * that was applied. answer may be all zeros. */
void ta_verdict_line(const struct ta_request *request,
                     const struct ta_answer *answer, const char *reason,
                     double seconds, struct ta_buffer *line);

#endif
