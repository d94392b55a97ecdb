/* schedule.h - what auto tries, and how much work each step gets. */
#ifndef TA_MAPPING_AUTO_SCHEDULE_H
#define TA_MAPPING_AUTO_SCHEDULE_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/mapping/initial/start.h"
#include "lib/mapping/map.h"
#include "lib/mapping/refine/anneal.h"

#define TA_SCHEDULE_MAX_STARTS 32
#define TA_SCHEDULE_MAX_PASSES 4
#define TA_SCHEDULE_MAX_STAGES 8

struct ta_schedule_start {
    ta_start_fn *make; /* NULL for the baseline */
    unsigned variant;
};

/* The best placements so far go through the passes, side by side. */
struct ta_schedule_stage {
    unsigned chains;
    bool by_peak;   /* chains are chosen by ta_rating's peak, not its norm */
    double max_lag; /* a chain rated this much worse gives way to the best */
    size_t passes;
    struct ta_pass pass[TA_SCHEDULE_MAX_PASSES];
};

struct ta_schedule {
    struct ta_goal goal;
    unsigned tries;      /* for each cut */
    bool one_wide_split; /* the only costly start, so it gets all threads */
    size_t starts;
    struct ta_schedule_start start[TA_SCHEDULE_MAX_STARTS];
    size_t stages;
    struct ta_schedule_stage stage[TA_SCHEDULE_MAX_STAGES];
};

/* All that the schedule depends on, besides the options. The threads do not
 * count, so neither do they change the answer. */
struct ta_problem_shape {
    size_t arcs;
    uint32_t ranks;
    uint32_t nodes;
    bool grid;
    bool lattice;
    bool flat; /* all nodes are under one switch */
    struct ta_score before;
};

void ta_schedule_make(struct ta_schedule *schedule,
                      const struct ta_problem_shape *shape,
                      const struct ta_map_options *options);

/* How many distances a target may compute in advance, for its table. */
size_t ta_schedule_table_steps(size_t arcs, enum ta_effort effort);

#endif
