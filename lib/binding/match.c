#include "lib/binding/match.h"

#include <stdlib.h>

#include "lib/base/alloc.h"

#define WORD_BITS (8 * sizeof(unsigned long))

struct slot {
    uint32_t position; /* of its first CPU in the hardware's order */
    uint32_t task;
};

void ta_cpu_set_add(struct ta_cpu_set *set, uint32_t cpu)
{
    set->words[cpu / WORD_BITS] |= 1UL << cpu % WORD_BITS;
}

static bool holds(const struct ta_cpu_set *set, uint32_t cpu)
{
    return cpu < TA_MAX_CPUS &&
           set->words[cpu / WORD_BITS] >> cpu % WORD_BITS & 1;
}

static int by_position(const void *a, const void *b)
{
    const struct slot *x = a;
    const struct slot *y = b;

    if (x->position != y->position)
        return x->position < y->position ? -1 : 1;
    return (x->task > y->task) - (x->task < y->task);
}

int ta_binding_match(const struct ta_cpu_set *sets, const uint32_t *place,
                     uint32_t tasks, const uint32_t *cpus, uint32_t cpu_count,
                     uint32_t *donor, struct ta_error *err)
{
    struct slot *slots = ta_alloc(tasks, sizeof(*slots), err);

    if (!slots)
        return -1;
    for (uint32_t t = 0; t < tasks; t++) {
        uint32_t position = 0;

        while (position < cpu_count && !holds(&sets[t], cpus[position]))
            position++;
        if (position == cpu_count) {
            free(slots);
            return TA_FAIL(err, TA_EINPUT,
                           "task %u is bound to CPUs that the node's "
                           "description lacks",
                           t);
        }
        slots[t] = (struct slot){position, t};
    }
    qsort(slots, tasks, sizeof(*slots), by_position);
    for (uint32_t t = 0; t < tasks; t++)
        donor[t] = slots[place[t]].task;
    free(slots);
    return 0;
}
