#include "lib/profile/fold.h"

#include <stdio.h>
#include <stdlib.h>

#include "lib/base/alloc.h"

static struct ta_traffic *fold_bytes(const struct ta_profile *profile,
                                     uint32_t tasks, uint32_t each,
                                     struct ta_error *err)
{
    struct ta_traffic *total = ta_profile_total(profile, err);
    uint32_t *task_of = ta_alloc(profile->ranks, sizeof(*task_of), err);
    struct ta_traffic *folded = NULL;

    if (total && task_of) {
        for (uint32_t r = 0; r < tasks * each; r++)
            task_of[r] = r / each;
        folded = ta_traffic_fold(total, task_of, tasks, err);
    }
    /* A task's messages do not take turns, so they tell nothing of its time. */
    if (folded) {
        free(folded->messages);
        folded->messages = NULL;
    }
    free(task_of);
    ta_traffic_destroy(total);
    return folded;
}

struct ta_profile *ta_profile_fold(const struct ta_profile *profile,
                                   uint32_t tasks, struct ta_error *err)
{
    uint32_t each = profile->ranks / tasks;
    struct ta_profile *folded = ta_profile_create(tasks, err);

    if (!folded)
        return NULL;
    folded->kind->matrix = fold_bytes(profile, tasks, each, err);
    folded->pins = ta_alloc(profile->pin_count, sizeof(*folded->pins), err);
    if (!folded->kind->matrix || !folded->pins) {
        ta_profile_destroy(folded);
        return NULL;
    }
    for (uint32_t i = 0; i < profile->pin_count; i++)
        if (!i || profile->pins[i] / each != profile->pins[i - 1] / each)
            folded->pins[folded->pin_count++] = profile->pins[i] / each;
    folded->gpus = profile->gpus;
    folded->together = profile->together > 0;
    while (folded->together &&
           (uint64_t)folded->together * each % profile->together)
        folded->together++;
    folded->about = profile->about;
    if (profile->pattern)
        snprintf(folded->about.origin, sizeof(folded->about.origin),
                 "%s, with %u GPUs as one rank", profile->pattern, each);
    return folded;
}
