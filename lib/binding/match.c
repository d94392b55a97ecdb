#include "lib/binding/match.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/binding/spread.h"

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

/* List the sets in the hardware's order. Each counts as on its first CPU. */
static int list_seats(const struct ta_cpu_set *sets, uint32_t tasks,
                      const struct ta_hardware *hardware, struct ta_seat *seats,
                      struct ta_error *err)
{
    const struct ta_cpu *cpus = hardware->cpus;
    struct slot *slots = ta_alloc(tasks, sizeof(*slots), err);

    if (!slots)
        return -1;
    for (uint32_t t = 0; t < tasks; t++) {
        uint32_t position = 0;

        while (position < hardware->count &&
               !holds(&sets[t], cpus[position].number))
            position++;
        if (position == hardware->count) {
            free(slots);
            return TA_FAIL(err, TA_EINPUT,
                           "task %u is bound to CPUs that the node's "
                           "description lacks",
                           t);
        }
        slots[t] = (struct slot){position, t};
    }
    qsort(slots, tasks, sizeof(*slots), by_position);
    for (uint32_t i = 0, domain = 0; i < tasks; i++) {
        domain += i && cpus[slots[i].position].domain[TA_LEVEL_NUMA] !=
                           cpus[slots[i - 1].position].domain[TA_LEVEL_NUMA];
        seats[i] = (struct ta_seat){.domain = domain, .owner = slots[i].task};
    }
    free(slots);
    return 0;
}

int ta_binding_match(const struct ta_cpu_set *sets, const uint32_t *place,
                     const uint32_t *loads, uint32_t tasks,
                     const struct ta_hardware *hardware, uint32_t *donor,
                     struct ta_error *err)
{
    struct ta_seat *seats = ta_alloc(tasks, sizeof(*seats), err);
    int status = seats ? list_seats(sets, tasks, hardware, seats, err) : -1;

    for (uint32_t t = 0; !status && t < tasks; t++)
        seats[place[t]].taker = t;
    if (!status && loads)
        status = ta_binding_spread(seats, loads, tasks, err);
    for (uint32_t i = 0; !status && i < tasks; i++)
        donor[seats[i].taker] = seats[i].owner;
    free(seats);
    return status;
}
