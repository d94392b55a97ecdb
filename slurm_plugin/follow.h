/* follow.h - have launchers inside the tasks follow the order. The variables
 * are in lib/launch/follow.h. */
#ifndef TA_PLUGIN_FOLLOW_H
#define TA_PLUGIN_FOLLOW_H

#include <slurm/spank.h>

#include "lib/protocol/message.h"

/* In srun, for an answer that came from the child. */
void ta_follow_send(const struct ta_answer *answer);

/* In each task. */
void ta_follow_receive(spank_t remote);

/* In a command that such a task starts: its jobs must not get that address. */
void ta_follow_forget(void);

#endif
