#include "lib/mapping/pins.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/graph/groups.h"

int ta_pins_restore(const struct ta_problem *problem, uint32_t *node_of,
                    struct ta_error *err)
{
    uint32_t ranks = problem->traffic->ranks;
    uint32_t nodes = problem->allocation->nodes;
    const bool *pinned = problem->pinned;
    struct ta_groups seats = {0};

    if (!pinned)
        return 0;
    uint32_t *seat_of = ta_alloc(ranks, sizeof(*seat_of), err);

    if (!seat_of || ta_groups_init(&seats, node_of, ranks, nodes, err)) {
        free(seat_of);
        return -1;
    }
    for (uint32_t s = 0; s < ranks; s++)
        seat_of[seats.member[s]] = s;
    for (uint32_t r = 0; r < ranks; r++) {
        uint32_t home = problem->initial[r];

        if (!pinned[r] || node_of[r] == home)
            continue;
        /* Seats before first[home] hold ranks that are pinned there. */
        uint32_t other = seats.member[seats.first[home]];

        while (pinned[other] && problem->initial[other] == home)
            other = seats.member[++seats.first[home]];
        seats.member[seat_of[r]] = other;
        seat_of[other] = seat_of[r];
        node_of[other] = node_of[r];
        seats.member[seats.first[home]] = r;
        node_of[r] = home;
    }
    free(seat_of);
    ta_groups_clear(&seats);
    return 0;
}
