#include "slurm_plugin/follow.h"

#include <stdio.h>
#include <stdlib.h>

#include "lib/base/span.h"
#include "lib/launch/follow.h"
#include "slurm_plugin/env.h"

#define FOLLOW TA_ENV_PREFIX "FOLLOW"

void ta_follow_send(const struct ta_answer *answer)
{
    char text[16];

    snprintf(text, sizeof(text), "%u", answer->follow);
    if (answer->follow)
        ta_env_set(NULL, FOLLOW, text);
}

void ta_follow_receive(spank_t remote)
{
    const char *sent = ta_env_get(remote, FOLLOW);
    unsigned long follow = sent ? strtoul(sent, NULL, 10) : 0;
    uint32_t task = 0;
    uint32_t each = 0;
    char text[32];

    if (!follow || spank_get_item(remote, S_TASK_GLOBAL_ID, &task) ||
        spank_get_item(remote, S_JOB_LOCAL_TASK_COUNT, &each) || !each)
        return;
    ta_env_set(remote, FOLLOW, NULL);
    snprintf(text, sizeof(text), "%u", task / each);
    if (follow & TA_FOLLOW_NODE_ID)
        ta_env_set(remote, TA_NODE_ID_VARIABLE, text);
    snprintf(text, sizeof(text), TA_ADDRESS_FORMAT, task);
    if (follow & TA_FOLLOW_ADDRESS && task > 0)
        ta_env_set(remote, TA_ADDRESS_VARIABLE, text);
}

void ta_follow_forget(void)
{
    const char *address = getenv(TA_ADDRESS_VARIABLE);

    if (address && ta_span_starts(ta_span_of(address), TA_ADDRESS_PREFIX))
        unsetenv(TA_ADDRESS_VARIABLE);
}
