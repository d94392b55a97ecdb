#include "lib/launch/move.h"

#include <stdlib.h>
#include <string.h>

bool ta_move_names_gpus(const char *resources)
{
    return resources &&
           (strcasestr(resources, "gpu") || strcasestr(resources, "shard") ||
            strcasestr(resources, "mps"));
}

enum ta_gpus ta_move_gpus_bound(const char *how)
{
    if (!how)
        return TA_GPUS_SHARED;
    if (!strncasecmp(how, "verbose,", 8))
        how += 8;
    if (!strncasecmp(how, "per_task:", 9) ||
        (!strncasecmp(how, "single:", 7) && strtol(how + 7, NULL, 0) == 1))
        return TA_GPUS_OWN;
    return !strncasecmp(how, "map", 3) || !strncasecmp(how, "mask", 4)
               ? TA_GPUS_LISTED
               : TA_GPUS_SHARED;
}

bool ta_move_is_list(const char *binding)
{
    const char *entries = binding ? strpbrk(binding, ":=") : NULL;

    return entries && strchr(entries, ',');
}

const char *ta_move_risk(enum ta_gpus gpus, bool binds_by_list)
{
    if (gpus == TA_GPUS_SHARED)
        return "tasks share their node's GPUs";
    /* Slurm deals a list out by a task's place among those of its node. */
    if (gpus == TA_GPUS_LISTED)
        return "tasks are bound to GPUs by a list";
    if (binds_by_list)
        return "tasks are bound to CPUs or memory by a list";
    return NULL;
}

bool ta_move_parts_a_node(struct ta_numbers counts, const uint32_t *node_of)
{
    for (uint32_t n = 0; n < counts.count; n++) {
        uint32_t node = *node_of;

        for (uint32_t i = 0; i < counts.at[node]; i++)
            if (*node_of++ != node)
                return true;
    }
    return false;
}
