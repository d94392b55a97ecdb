/* schedule.h - what auto tries, and how much work each step gets. */
#ifndef TA_MAPPING_AUTO_SCHEDULE_H
#define TA_MAPPING_AUTO_SCHEDULE_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/mapping/map.h"
#include "lib/mapping/refine/anneal.h"
#include "lib/mapping/initial/start.h"

#define TA_PLAN_MAX_STARTS 32
#define TA_PLAN_MAX_PASSES 4
#define TA_PLAN_MAX_STAGES 8

struct ta_plan_start {
    ta_start_fn *make; /* NULL for the order to beat */
    unsigned variant;
};

struct ta_plan_pass {
    enum ta_moves moves;
    double work; /* for each placement */
    double hot;
    double cold;
    /* Both 0 for a pass that sees only hop-bytes, whatever the goal. */
    unsigned first_squarings;
    unsigned last_squarings;
};

/* The best placements so far go through the passes, side by side. */
struct ta_plan_stage {
    unsigned lanes;
    bool shaves; /* it works on the busiest link, not on all of them */
    size_t passes;
    struct ta_plan_pass pass[TA_PLAN_MAX_PASSES];
};

struct ta_plan {
    struct ta_goal goal;
    unsigned tries;      /* for each cut */
    bool one_wide_split; /* the only costly start, so it gets all threads */
    size_t starts;
    struct ta_plan_start start[TA_PLAN_MAX_STARTS];
    size_t stages;
    struct ta_plan_stage stage[TA_PLAN_MAX_STAGES];
};

/* All that the plan depends on, besides the options. The threads do not count,
 * so neither do they change the answer. */
struct ta_plan_facts {
    size_t arcs;
    uint32_t ranks;
    uint32_t nodes;
    bool grid;
    bool lattice;
    bool flat; /* all nodes are under one switch */
    struct ta_score before;
};

void ta_plan_make(struct ta_plan *plan, const struct ta_plan_facts *facts,
                  const struct ta_map_options *options);

/* The distances that a site may spend on its table. */
size_t ta_plan_table_steps(size_t arcs, enum ta_effort effort);

#endif
