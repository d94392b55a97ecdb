#include "lib/mapping/papers/congestion.h"

#include "lib/mapping/papers/common.h"

#define ROUNDING 1e-9

/* A task takes the load of its node's own link along to any other node, so no
 * swap could relieve such a link. The search is over the fabric's links. */
struct state {
    uint32_t busiest; /* an index into the known links */
    double most;
    int64_t at_most; /* how many links are that busy */
    double sum;
    int64_t used;
    double ceiling; /* the highest load, node links included */
};

static bool is_at_most(const struct state *state, double load)
{
    return load >= state->most * (1 - ROUNDING);
}

static struct state survey(const struct ta_task_loads *loads)
{
    struct state state = {0};

    for (uint32_t i = 0; i < loads->known_count; i++) {
        const struct ta_load *link = &loads->known[i];

        if (link->load > state.ceiling)
            state.ceiling = link->load;
        if (link->at_node || link->flows == 0)
            continue;
        state.sum += link->load;
        state.used++;
        if (link->load > state.most) {
            state.most = link->load;
            state.busiest = i;
        }
    }
    for (uint32_t i = 0; i < loads->known_count; i++)
        state.at_most += !loads->known[i].at_node &&
                         is_at_most(&state, loads->known[i].load);
    return state;
}

/* Where several links tie for busiest, relieving one of them is a gain. */
static bool trial_gains(const struct ta_task_loads *loads,
                        const struct state *now)
{
    struct state next = *now;

    for (uint32_t i = 0; i < loads->trial_count; i++) {
        const struct ta_load *link = &loads->known[loads->trial[i]];
        double load = link->load + link->change;

        if (load >
            (link->at_node ? now->ceiling : now->most) * (1 + ROUNDING / 1000))
            return false;
        if (link->at_node)
            continue;
        next.at_most += is_at_most(now, load) - is_at_most(now, link->load);
        next.sum += link->change;
        next.used += (link->flows + link->flows_change > 0) - (link->flows > 0);
    }
    if (next.at_most != now->at_most)
        return next.at_most < now->at_most;
    return next.sum * (double)now->used <
           now->sum * (double)next.used * (1 - ROUNDING);
}

static bool swap_if_better(struct ta_task_loads *loads,
                           const struct state *state, uint32_t a, uint32_t b)
{
    ta_task_loads_try(loads, a, TA_UNPLACED, -1);
    ta_task_loads_try(loads, b, a, -1);
    ta_tasks_swap(loads->tasks, a, b);
    ta_task_loads_try(loads, a, TA_UNPLACED, 1);
    ta_task_loads_try(loads, b, a, 1);
    if (trial_gains(loads, state)) {
        ta_task_loads_keep(loads, a, b);
        return true;
    }
    ta_tasks_swap(loads->tasks, a, b);
    ta_task_loads_drop(loads);
    return false;
}

/* The tasks are asked in a ring from *next, so that those which have just
 * failed come last. False if none on the busiest link has a swap that gains. */
static bool relieve(struct ta_task_loads *loads, uint32_t wanted,
                    uint32_t *next)
{
    struct ta_tasks *tasks = loads->tasks;
    struct state state = survey(loads);

    for (uint32_t asked = 0; state.used > 0 && asked < tasks->count; asked++) {
        uint32_t task = (*next + asked) % tasks->count;

        if (!ta_task_loads_crosses(loads, task, state.busiest))
            continue;
        uint32_t count = ta_tasks_choose_swaps(tasks, task, wanted);

        for (uint32_t i = 0; i < count; i++) {
            if (ta_run_expired(tasks->run))
                return false;
            if (swap_if_better(loads, &state, task,
                               tasks->task_on[tasks->candidates[i].node])) {
                *next = task + 1;
                return true;
            }
        }
    }
    return false;
}

int ta_congestion_refine(struct ta_tasks *tasks, enum ta_load_unit unit,
                         uint32_t candidates, struct ta_error *err)
{
    struct ta_task_loads loads;
    uint32_t next = 0;
    int status = ta_task_loads_init(&loads, tasks, unit, err);

    while (!status && !ta_run_expired(tasks->run) &&
           relieve(&loads, candidates, &next))
        continue;
    ta_task_loads_clear(&loads);
    return status;
}
