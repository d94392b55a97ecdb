#include "lib/mapping/auto/schedule.h"

#include <math.h>

#include "lib/base/alloc.h"
#include "lib/cost/accept.h"

/* A small problem gets the work of this many more arcs. */
#define FREE_ARCS 2500

/* What a start costs, for each arc. */
#define WORK_PER_SPLIT_LEVEL 90
#define WORK_PER_SCOTCH 1800

/* What reading, starting and scoring cost in all, for each arc. It comes off
 * the ceiling, down to this part of it. */
#define WORK_AROUND_ANNEALING 250
#define LEAST_PART_OF_CEILING 0.5

/* With less work for each arc, a pass over ranks would only measure them. */
#define MIN_WORK_FOR_RANKS 40
#define MIN_WORK_FOR_LINKS 200
/* And another pass over nodes would cost less than folding and scoring. */
#define MIN_WORK_FOR_NODES 40
/* With less work for each arc, more than two chains could not settle. */
#define MIN_WORK_FOR_BREADTH 50000
/* And a second would cost more in folding and scoring than it anneals. */
#define MIN_WORK_FOR_TWO_CHAINS 100

/* With less work for each arc, a third tiling would cost more than it gains. */
#define MIN_WORK_FOR_TILINGS 1000
/* With less, annealing could not spread a compact start out in time. */
#define MIN_WORK_FOR_SPREADING 700
/* Scattering moves quarters of nodes. It adds this part to the work on links
 * where it takes the place of annealing, or else this. */
#define SCATTER_HALVINGS 2
#define SCATTER_PART 0.55
#define SCATTER_PART_OF_START 0.2

/* A stage that starts at this exponent picks its chains by the busiest link. */
#define LOG2_P_FOR_PEAK 3

/* How far behind the best a start, and later a chain, may still catch up. */
#define FIRST_LAG 0.15
#define LATER_LAG 0.02

/* Off a lattice, no move of a node costs more than a few hops. */
#define HEAT_OFF_LATTICE 0.55

/* One pass of a recipe, which ends with a row of zeros. This file's numbers are
 * empirical. Judge a change by `make bench`: stencils, halos, multigrid and
 * meshes, on scattered nodes of a torus, a tree and a dragonfly. */
struct step {
    enum ta_moves moves;
    unsigned chains;    /* above 0 to open a stage with so many */
    double work;        /* a part of the recipe's, shared among the chains */
    double heat[2];     /* the first and last temperature, as in anneal.h */
    unsigned log2_p[2]; /* likewise the norm's exponent; 0 to ignore links */
};

#define NODES TA_MOVES_NODES
#define SHIFTS TA_MOVES_SHIFTS
#define SWAPS TA_MOVES_SWAPS

static const struct step quick_hops[] = {
    {NODES, .chains = 1, .work = 0.35, .heat = {0.6, 0.1}},
    {SHIFTS, .work = 0.65, .heat = {1.2, 0.2}},
    {0},
};

static const struct step quick_links[] = {
    {NODES, .chains = 1, .work = 0.5, .heat = {0.1, 0.03}, .log2_p = {3, 4}},
    {SWAPS, .work = 0.5, .heat = {0.1, 0.03}, .log2_p = {4, 4}},
    {0},
};

/* Shifts change what a node holds, and so where that is best placed. Hence
 * the two kinds of pass alternate. */
static const struct step mesh_hops[] = {
    {NODES, .chains = 3, .work = 0.10, .heat = {1.8, 0.2}},
    {SHIFTS, .work = 0.15, .heat = {1.5, 0.3}},
    {NODES, .chains = 2, .work = 0.15, .heat = {1.2, 0.2}},
    {SHIFTS, .work = 0.45, .heat = {1.5, 0.25}},
    {NODES, .work = 0.05, .heat = {0.6, 0.1}},
    {SWAPS, .chains = 2, .work = 0.10, .heat = {0.3, 0.05}},
    {0},
};

/* Tiles have good shapes already, so most goes to placing them. */
static const struct step grid_hops[] = {
    {NODES, .chains = 3, .work = 0.40, .heat = {1.7, 0.25}},
    {NODES, .chains = 2, .work = 0.20, .heat = {1.2, 0.2}},
    {SHIFTS, .chains = 2, .work = 0.28, .heat = {1.3, 0.25}},
    {NODES, .work = 0.04, .heat = {0.6, 0.1}},
    {SWAPS, .chains = 2, .work = 0.08, .heat = {0.3, 0.05}},
    {0},
};

/* A low exponent first spreads the load; a high one then lowers the peak. */
static const struct step links[] = {
    {NODES, .chains = 2, .work = 0.30, .heat = {0.65, 0.05}, .log2_p = {2, 4}},
    {SHIFTS, .chains = 2, .work = 0.30, .heat = {1.2, 0.15}, .log2_p = {2, 4}},
    {SWAPS, .work = 0.10, .heat = {0.4, 0.05}, .log2_p = {4, 4}},
    {SWAPS, .chains = 2, .work = 0.22, .heat = {0.4, 0.02}, .log2_p = {4, 5}},
    {NODES, .work = 0.08, .heat = {0.13, 0.02}, .log2_p = {5, 5}},
    {0},
};

/* Scattered ranks load all links alike, which suits a dragonfly. Where that is
 * worse, as on a tree, it soon shows, and the chain anneals instead. */
static const struct step scattered_links[] = {
    {TA_MOVES_SCATTER, .chains = 2, .work = SCATTER_PART, .log2_p = {3, 3}},
    {NODES, .work = 0.7, .heat = {0.3, 0.05}, .log2_p = {3, 4}},
    {NODES, .work = 0.3, .heat = {0.1, 0.02}, .log2_p = {5, 5}},
    {0},
};

/* The same as a start for the recipe `links`. */
static const struct step scattering[] = {
    {TA_MOVES_SCATTER, .chains = 2, .work = 1, .log2_p = {3, 3}},
    {0},
};

/* Work grows with the graph, up to what a launch can wait for. */
static const struct effort {
    double work_per_arc;
    double max_work;
    unsigned tries;   /* for each cut */
    unsigned splits;  /* starts by recursive bipartitioning, at most */
    unsigned tilings; /* starts by tiling a grid */
    unsigned breadth; /* multiplies the chains */
    double daring;    /* adds to the optimism and heat of ranks' link passes */
} efforts[] = {
    [TA_EFFORT_FAST] = {250, 3e8, 2, 1, 1, 1, 0},
    [TA_EFFORT_NORMAL] = {8500, 1.5e9, 4, 2, 3, 1, 0},
    [TA_EFFORT_BEST] = {400000, 4e10, 8, 16, 6, 2, 1.5},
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
    /* Scotch seldom wins, so it gets half of what is spare at most. */
    add_starts(schedule, ta_start_scotch, spare / 2 >= WORK_PER_SCOTCH);
    add_starts(schedule, ta_start_bipartition, splits);
    if (shape->grid) {
        unsigned tilings = effort->tilings;

        if (work_per_arc < MIN_WORK_FOR_TILINGS && tilings > 2)
            tilings = 2;
        add_starts(schedule, ta_start_tiles, tilings);
        add_starts(schedule, ta_start_wrap, 1);
    }
}

/* Steps that cannot change anything give their work to the others. */
static bool applies(const struct step *step, bool first, double work,
                    const struct ta_problem_shape *shape,
                    const struct ta_map_options *options)
{
    double work_per_arc = work * step->work / (double)shape->arcs;

    if (step->moves == TA_MOVES_SCATTER)
        return true;
    if (step->moves == TA_MOVES_NODES)
        return !shape->flat && (first || work_per_arc >= MIN_WORK_FOR_NODES);
    double least = step->log2_p[1] ? MIN_WORK_FOR_LINKS : MIN_WORK_FOR_RANKS;

    return options->move == TA_MOVE_RANKS && shape->ranks > shape->nodes &&
           (shape->flat || work_per_arc >= least);
}

static void add_steps(struct ta_schedule *schedule, const struct step *recipe,
                      double work, unsigned max_chains,
                      const struct ta_problem_shape *shape,
                      const struct ta_map_options *options)
{
    double parts = 0;
    unsigned chains = 0;
    bool opens = false;

    for (size_t i = 0; recipe[i].work > 0; i++)
        if (applies(&recipe[i], i == 0, work, shape, options))
            parts += recipe[i].work;
    for (size_t i = 0; work > 0 && recipe[i].work > 0; i++) {
        const struct step *step = &recipe[i];
        struct ta_pass pass = {.moves = step->moves,
                               .hot = step->heat[0],
                               .cold = step->heat[1],
                               .first_log2_p = step->log2_p[0],
                               .last_log2_p = step->log2_p[1],
                               .work = step->work};

        if (step->chains) {
            chains = step->chains * efforts[options->effort].breadth;
            chains = chains < max_chains ? chains : max_chains;
            opens = true;
        }
        if (!applies(step, i == 0, work, shape, options))
            continue;
        double max_lag = schedule->stages ? LATER_LAG : FIRST_LAG;

        if (opens)
            schedule->stage[schedule->stages++] = (struct ta_schedule_stage){
                .max_lag = max_lag,
                .chains = chains,
                .by_peak = pass.first_log2_p >= LOG2_P_FOR_PEAK};
        opens = false;
        pass.work *= work / parts / chains;

        if (pass.moves == TA_MOVES_SCATTER) {
            pass.halvings =
                options->move == TA_MOVE_RANKS ? SCATTER_HALVINGS : 0;
        } else if (pass.last_log2_p && pass.moves != TA_MOVES_NODES) {
            pass.optimism = efforts[options->effort].daring;
            pass.hot *= 1 + pass.optimism;
        }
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
    static const double link_parts[] = {[TA_OBJECTIVE_BALANCED] = 0.65,
                                        [TA_OBJECTIVE_HOPS] = 0,
                                        [TA_OBJECTIVE_CONGESTION] = 0.8};
    const struct effort *effort = &efforts[options->effort];
    double size = (double)shape->arcs + FREE_ARCS;
    double ceiling = fmax(effort->max_work - WORK_AROUND_ANNEALING * size,
                          LEAST_PART_OF_CEILING * effort->max_work);
    double work = fmin(effort->work_per_arc * size, ceiling);
    double link_work = work * link_parts[options->objective];
    unsigned max_chains = work / size < MIN_WORK_FOR_TWO_CHAINS ? 1
                          : work / size < MIN_WORK_FOR_BREADTH
                              ? 2
                              : TA_SCHEDULE_MAX_STARTS;
    const struct step *hops = shape->grid ? grid_hops : mesh_hops;
    const struct step *rest = links;
    bool scatters = options->objective == TA_OBJECTIVE_CONGESTION &&
                    options->effort != TA_EFFORT_FAST && !shape->flat &&
                    !shape->lattice;

    *schedule = (struct ta_schedule){
        .goal = ta_objective_goal(options->objective, &shape->before),
        .tries = effort->tries};
    if (options->move == TA_MOVE_RANKS)
        choose_starts(schedule, shape, effort, work / size);
    add_starts(schedule, NULL, 1);
    if (options->effort == TA_EFFORT_FAST) {
        hops = quick_hops;
        rest = quick_links;
        link_work *= 3;
        work += link_work;
    } else if (scatters && work / size < MIN_WORK_FOR_SPREADING) {
        rest = scattered_links;
        work = link_work = (1 + SCATTER_PART) * work;
    }
    add_steps(schedule, hops, work - link_work, max_chains, shape, options);
    if (scatters && rest == links)
        add_steps(schedule, scattering, SCATTER_PART_OF_START * link_work, 2,
                  shape, options);
    add_steps(schedule, rest, link_work, max_chains, shape, options);
}
