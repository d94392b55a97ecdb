#include "lib/profile/phases.h"

#include <stdlib.h>

double ta_phase_part_in_loop(const struct ta_phase *phase)
{
    return (double)(TA_WHOLE_PHASE - phase->start_up - phase->ending) /
           TA_WHOLE_PHASE;
}

const char *ta_phase_outside_loop(const struct ta_phase *phase)
{
    if (ta_phase_part_in_loop(phase) >= 0.5)
        return NULL;
    if (!phase->ending)
        return "start-up";
    return phase->start_up ? "start-up and ending" : "ending";
}

void ta_phases_clear(struct ta_phases *phases)
{
    for (uint32_t i = 0; i < phases->count; i++)
        free(phases->phase[i].compute_ns);
    for (uint32_t i = 0; i < phases->exchange_count; i++)
        ta_traffic_destroy(phases->exchange[i].traffic);
    for (uint32_t i = 0; i < phases->communicator_count; i++)
        free(phases->communicator[i].member);
    free(phases->phase);
    free(phases->exchange);
    free(phases->communicator);
    free(phases->calls);
    *phases = (struct ta_phases){0};
}

void ta_rank_loads_clear(struct ta_rank_loads *loads)
{
    for (unsigned k = 0; k < TA_RESOURCES; k++)
        free(loads->use[k]);
    free(loads->role);
    *loads = (struct ta_rank_loads){0};
}

bool ta_phases_have_kind(const struct ta_phases *phases, unsigned kind)
{
    for (uint32_t i = 0; i < phases->exchange_count; i++)
        if (phases->exchange[i].kind == kind)
            return true;
    return false;
}

bool ta_rank_loads_known(const struct ta_rank_loads *loads)
{
    bool known = loads->role;

    for (unsigned k = 0; k < TA_RESOURCES; k++)
        known |= loads->use[k] != NULL;
    return known;
}

struct ta_collective ta_calls_one(const struct ta_phases *phases,
                                  const struct ta_calls *calls)
{
    return (struct ta_collective){
        calls->operation, phases->communicator[calls->communicator].size,
        calls->root, calls->bytes};
}
