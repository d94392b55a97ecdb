/* slurmstepd reads this text as root, from the user's environment. */
#include <stdlib.h>

#include "lib/binding/plan.h"
#include "tests/fuzz/fuzz.h"

#define MOST 4

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ta_span plan = {(const char *)data, size};

    for (uint32_t i = 0; i < MOST * MOST; i++) {
        uint32_t tasks = 1 + i % MOST;
        uint32_t place[MOST];
        uint32_t loads[MOST * TA_LOADS_EACH];
        struct ta_seat seats[MOST];
        unsigned taken = 0;

        if (ta_binding_plan_read(plan, i / MOST, tasks, place, loads, NULL))
            continue;
        for (uint32_t t = 0; t < tasks; t++)
            seats[t] = (struct ta_seat){t / 2, t, place[t]};
        if (ta_binding_spread(seats, loads, tasks, NULL))
            abort();
        for (uint32_t t = 0; t < tasks; t++)
            taken |= 1U << seats[t].taker;
        if (taken != (1U << tasks) - 1)
            abort();
    }
    return 0;
}
