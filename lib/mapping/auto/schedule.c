#include "lib/mapping/auto/schedule.h"

#include <math.h>

#include "lib/base/alloc.h"
#include "lib/mapping/objective.h"

/* A small problem gets the work of this many more arcs. */
#define FREE_ARCS 2500

/* What a start costs, for each arc. */
#define WORK_PER_SPLIT_LEVEL 90
#define WORK_PER_SCOTCH 1800

/* What reading, starting and scoring cost in all, for each arc. It comes off
 * the ceiling, down to this part of it. */
#define WORK_AROUND_ANNEALING 500
#define LEAST_PART_OF_CEILING 0.5

/* With less work for each arc, a pass over ranks would only measure them. */
#define MIN_WORK_FOR_RANKS 40
#define MIN_WORK_FOR_LINKS 200
/* And another pass over nodes would cost less than folding and scoring. */
#define MIN_WORK_FOR_NODES 40
/* With less work for each arc, more than two chains could not settle. */
#define MIN_WORK_FOR_BREADTH 8000

#define LOG2_P_FOR_PEAK 3

/* Off a lattice, no move of a node costs more than a few hops. */
#define HEAT_OFF_LATTICE 0.55

/* A step's work is a part of the whole, before it is shared among chains. */
struct step {
    unsigned chains; /* above 0 to open a stage */
    struct ta_schedule_pass pass;
};

struct recipe {
    const struct step *step;
    size_t steps;
};

#define RECIPE(steps)                                                          \
    {                                                                          \
        steps, TA_COUNT(steps)                                                 \
    }

static const struct step quick_hops[] = {
    {1, {TA_MOVES_NODES, 0.35, 0.6, 0.1, 0, 0}},
    {0, {TA_MOVES_SHIFTS, 0.65, 1.2, 0.2, 0, 0}},
};

static const struct step quick_links[] = {
    {1, {TA_MOVES_NODES, 0.5, 0.1, 0.03, 3, 4}},
    {0, {TA_MOVES_SWAPS, 0.5, 0.1, 0.03, 4, 4}},
};

/* Shifts fit the ranks on a node to its place, after which it has a better
 * place; so the two alternate. */
static const struct step mesh_hops[] = {
    {6, {TA_MOVES_NODES, 0.10, 1.5, 0.2, 0, 0}},
    {0, {TA_MOVES_SHIFTS, 0.15, 1.5, 0.3, 0, 0}},
    {2, {TA_MOVES_NODES, 0.15, 1.0, 0.2, 0, 0}},
    {0, {TA_MOVES_SHIFTS, 0.45, 1.5, 0.25, 0, 0}},
    {0, {TA_MOVES_NODES, 0.05, 0.5, 0.1, 0, 0}},
    {2, {TA_MOVES_SWAPS, 0.10, 0.3, 0.05, 0, 0}},
};

/* Tiles have good shapes already, so most goes to placing them. */
static const struct step grid_hops[] = {
    {4, {TA_MOVES_NODES, 0.40, 1.4, 0.25, 0, 0}},
    {2, {TA_MOVES_NODES, 0.20, 1.0, 0.2, 0, 0}},
    {2, {TA_MOVES_SHIFTS, 0.28, 1.3, 0.25, 0, 0}},
    {0, {TA_MOVES_NODES, 0.04, 0.5, 0.1, 0, 0}},
    {2, {TA_MOVES_SWAPS, 0.08, 0.3, 0.05, 0, 0}},
};

/* A low power first spreads the load; a high one then shaves the peak. */
static const struct step links[] = {
    {2, {TA_MOVES_NODES, 0.30, 0.5, 0.05, 2, 4}},
    {2, {TA_MOVES_SHIFTS, 0.30, 0.5, 0.15, 2, 4}},
    {0, {TA_MOVES_SWAPS, 0.10, 0.2, 0.05, 4, 4}},
    {2, {TA_MOVES_SWAPS, 0.22, 0.2, 0.02, 4, 5}},
    {0, {TA_MOVES_NODES, 0.08, 0.1, 0.02, 5, 5}},
};

/* Work grows with the graph, up to what a launch can wait for. */
static const struct effort {
    double work_per_arc;
    double max_work;
    unsigned tries;
    unsigned splits;
    unsigned tilings;
    unsigned breadth; /* multiplies the chains */
} efforts[] = {
    [TA_EFFORT_FAST] = {250, 3e8, 2, 1, 1, 1},
    [TA_EFFORT_NORMAL] = {14000, 2.5e9, 4, 4, 3, 1},
    [TA_EFFORT_BEST] = {170000, 4e10, 8, 16, 6, 2},
};

size_t ta_schedule_table_steps(size_t arcs, enum ta_effort effort)
{
    return (effort == TA_EFFORT_FAST ? 4 : 200) * (arcs + FREE_ARCS);
}

static void add_starts(struct ta_schedule *schedule, ta_start_fn *make,
                       unsigned count)
{
    for (unsigned variant = 0; variant < count; variant++)
        schedule->start[schedule->starts++] =
            (struct ta_schedule_start){make, variant};
}

/* The slowest come first, so that the threads finish together. */
static void choose_starts(struct ta_schedule *schedule,
                          const struct ta_problem_shape *shape,
                          const struct effort *effort, double work_per_arc)
{
    double spare = work_per_arc / 4;
    double split_work = WORK_PER_SPLIT_LEVEL * log2(shape->nodes);
    double affordable = spare / split_work;
    unsigned splits = (unsigned)fmin(affordable, effort->splits);

    /* Cuts this large vary little, so a second try would only cost time. */
    schedule->one_wide_split =
        !shape->grid && !shape->lattice &&
        split_work * (double)shape->arcs > effort->max_work;
    if (shape->grid)
        splits /= 2;
    else if (schedule->one_wide_split)
        splits = 1;
    else if (splits < 2)
        splits = effort->splits < 2 ? 1 : 2;
    add_starts(schedule, ta_start_scotch, spare >= WORK_PER_SCOTCH);
    add_starts(schedule, ta_start_bipartition, splits);
    if (shape->grid) {
        add_starts(schedule, ta_start_tiles, effort->tilings);
        add_starts(schedule, ta_start_wrap, 1);
    }
}

/* Steps that cannot change anything give their work to the others. */
static bool applies(const struct step *step, bool first, double work,
                    const struct ta_problem_shape *shape,
                    const struct ta_map_options *options)
{
    double work_per_arc = work * step->pass.work / (double)shape->arcs;

    if (step->pass.moves == TA_MOVES_NODES)
        return !shape->flat && (first || work_per_arc >= MIN_WORK_FOR_NODES);
    double least =
        step->pass.last_log2_p ? MIN_WORK_FOR_LINKS : MIN_WORK_FOR_RANKS;

    return options->move == TA_MOVE_RANKS && shape->ranks > shape->nodes &&
           (shape->flat || work_per_arc >= least);
}

static void add_steps(struct ta_schedule *schedule, struct recipe recipe,
                      double work, unsigned max_chains,
                      const struct ta_problem_shape *shape,
                      const struct ta_map_options *options)
{
    double parts = 0;
    unsigned chains = 0;
    bool opens = false;

    for (size_t i = 0; i < recipe.steps; i++)
        if (applies(&recipe.step[i], i == 0, work, shape, options))
            parts += recipe.step[i].pass.work;
    for (size_t i = 0; work > 0 && i < recipe.steps; i++) {
        const struct step *step = &recipe.step[i];
        struct ta_schedule_pass pass = step->pass;

        if (step->chains) {
            chains = step->chains * efforts[options->effort].breadth;
            chains = chains < max_chains ? chains : max_chains;
            opens = true;
        }
        if (!applies(step, i == 0, work, shape, options))
            continue;
        if (opens)
            schedule->stage[schedule->stages++] = (struct ta_schedule_stage){
                .chains = chains,
                .by_peak = pass.first_log2_p >= LOG2_P_FOR_PEAK};
        opens = false;
        pass.work *= work / parts / chains;

        if (!shape->lattice && pass.moves == TA_MOVES_NODES &&
            !pass.last_log2_p) {
            pass.hot *= HEAT_OFF_LATTICE;
            pass.cold *= HEAT_OFF_LATTICE;
        }

        struct ta_schedule_stage *stage =
            &schedule->stage[schedule->stages - 1];

        stage->pass[stage->passes++] = pass;
    }
}

void ta_schedule_make(struct ta_schedule *schedule,
                      const struct ta_problem_shape *shape,
                      const struct ta_map_options *options)
{
    static const double link_parts[] = {[TA_OBJECTIVE_BALANCED] = 0.5,
                                        [TA_OBJECTIVE_HOPS] = 0,
                                        [TA_OBJECTIVE_CONGESTION] = 0.75};
    const struct effort *effort = &efforts[options->effort];
    double size = (double)shape->arcs + FREE_ARCS;
    double ceiling = fmax(effort->max_work - WORK_AROUND_ANNEALING * size,
                          LEAST_PART_OF_CEILING * effort->max_work);
    double work = fmin(effort->work_per_arc * size, ceiling);
    double link_work = work * link_parts[options->objective];
    unsigned max_chains =
        work / size < MIN_WORK_FOR_BREADTH ? 2 : TA_SCHEDULE_MAX_STARTS;
    struct recipe hops = shape->grid ? (struct recipe)RECIPE(grid_hops)
                                     : (struct recipe)RECIPE(mesh_hops);
    struct recipe rest = RECIPE(links);

    *schedule = (struct ta_schedule){
        .goal = ta_objective_goal(options->objective, &shape->before),
        .tries = effort->tries};
    if (options->move == TA_MOVE_RANKS)
        choose_starts(schedule, shape, effort, work / size);
    add_starts(schedule, NULL, 1);
    if (options->effort == TA_EFFORT_FAST) {
        hops = (struct recipe)RECIPE(quick_hops);
        rest = (struct recipe)RECIPE(quick_links);
        link_work *= 4;
        work += link_work;
    }
    add_steps(schedule, hops, work - link_work, max_chains, shape, options);
    add_steps(schedule, rest, link_work, max_chains, shape, options);
}
