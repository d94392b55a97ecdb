/* ask.h - ask for an order through a child process that can be abandoned.
 * lib/protocol/message.h describes the exchange. */
#ifndef TA_PLUGIN_ASK_H
#define TA_PLUGIN_ASK_H

#include "lib/protocol/message.h"
#include "slurm_plugin/process.h"

struct ta_ask {
    struct ta_process child;
    double limit_s; /* as the user knows it, for messages */
    bool answered;
};

/* Wait for an answer, but no longer than the request's time limit, nor past a
 * signal that asks srun to stop, unless it is record_only. An order in it has
 * passed ta_answer_check(). Whatever the result, follow with ta_ask_finish().
 */
int ta_ask(struct ta_ask *ask, const struct ta_request *request,
           struct ta_answer *answer, struct ta_error *err);

/* Tell the child the verdict, or kill it if it has not answered. */
void ta_ask_finish(struct ta_ask *ask, const struct ta_verdict *verdict);

#endif
