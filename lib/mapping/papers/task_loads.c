/* The paper lists the tasks on each link. Routes that split can cross hundreds
 * of links, so a filter of fixed size for each task stands in for the lists. */
#include "lib/mapping/papers/task_loads.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/graph/builder.h"
#include "lib/mapping/papers/common.h"

#define FILTER_WORDS 128

static uint64_t *filter_word(const struct ta_task_loads *loads, uint32_t task,
                             uint32_t index)
{
    return &loads->crossed[(size_t)task * FILTER_WORDS +
                           index / 64 % FILTER_WORDS];
}

static uint64_t filter_bit(uint32_t index)
{
    return 1ULL << index % 64;
}

static uint32_t index_of(struct ta_task_loads *loads, uint32_t link)
{
    if (!loads->place[link]) {
        struct ta_link about =
            ta_allocation_link(loads->tasks->run->problem->allocation, link);

        loads->known[loads->known_count] = (struct ta_load){
            .scale = loads->unit == TA_LOAD_SECONDS ? 1 / about.bandwidth : 1,
            .link = link,
            .at_node = about.at_node};
        loads->place[link] = ++loads->known_count;
    }
    return loads->place[link] - 1;
}

/* With sign 0, the flow is only entered in its two tasks' filters. */
static void add_flow(struct ta_task_loads *loads, uint32_t from, uint32_t to,
                     double amount, int sign)
{
    const struct ta_tasks *tasks = loads->tasks;

    ta_route_find(&loads->route, tasks->run->problem->allocation,
                  tasks->node_of[from], tasks->node_of[to]);
    for (size_t i = 0; i < loads->route.count; i++) {
        struct ta_share share = loads->route.shares[i];
        uint32_t index = index_of(loads, share.link);
        struct ta_load *load = &loads->known[index];

        if (sign == 0) {
            *filter_word(loads, from, index) |= filter_bit(index);
            *filter_word(loads, to, index) |= filter_bit(index);
            continue;
        }
        if (!load->in_trial)
            loads->trial[loads->trial_count++] = index;
        load->in_trial = true;
        load->change += sign * amount * share.part * load->scale;
        load->flows_change += sign;
    }
}

static void add_row(struct ta_task_loads *loads, const struct ta_traffic *flows,
                    uint32_t task, uint32_t except, int sign)
{
    const uint64_t *amount =
        loads->unit == TA_LOAD_SECONDS ? flows->bytes : flows->messages;
    bool out = flows == loads->sent;

    for (size_t e = flows->first[task]; e < flows->first[task + 1]; e++) {
        uint32_t peer = flows->peer[e];

        if (peer != except && amount && amount[e] > 0)
            add_flow(loads, out ? task : peer, out ? peer : task, amount[e],
                     sign);
    }
}

void ta_task_loads_try(struct ta_task_loads *loads, uint32_t task,
                       uint32_t except, int sign)
{
    add_row(loads, loads->sent, task, except, sign);
    add_row(loads, loads->received, task, except, sign);
}

void ta_task_loads_drop(struct ta_task_loads *loads)
{
    while (loads->trial_count > 0) {
        struct ta_load *load =
            &loads->known[loads->trial[--loads->trial_count]];

        load->change = 0;
        load->flows_change = 0;
        load->in_trial = false;
    }
}

static void apply(struct ta_task_loads *loads)
{
    for (uint32_t i = 0; i < loads->trial_count; i++) {
        struct ta_load *load = &loads->known[loads->trial[i]];

        load->flows += load->flows_change;
        load->load = load->flows ? load->load + load->change : 0;
    }
    ta_task_loads_drop(loads);
}

static void refresh_filter(struct ta_task_loads *loads, uint32_t task)
{
    memset(filter_word(loads, task, 0), 0, FILTER_WORDS * sizeof(uint64_t));
    ta_task_loads_try(loads, task, TA_UNPLACED, 0);
}

void ta_task_loads_keep(struct ta_task_loads *loads, uint32_t a, uint32_t b)
{
    apply(loads);
    refresh_filter(loads, a);
    refresh_filter(loads, b);
}

bool ta_task_loads_crosses(struct ta_task_loads *loads, uint32_t task,
                           uint32_t index)
{
    if (!(*filter_word(loads, task, index) & filter_bit(index)))
        return false;
    ta_task_loads_try(loads, task, TA_UNPLACED, -1);
    bool crosses = loads->known[index].in_trial;

    ta_task_loads_drop(loads);
    if (!crosses)
        refresh_filter(loads, task);
    return crosses;
}

static struct ta_traffic *transpose(const struct ta_traffic *traffic,
                                    struct ta_error *err)
{
    size_t count = traffic->first[traffic->ranks];
    struct ta_flow *flows = ta_alloc(count, sizeof(*flows), err);

    if (!flows)
        return NULL;
    for (uint32_t r = 0; r < traffic->ranks; r++)
        for (size_t e = traffic->first[r]; e < traffic->first[r + 1]; e++)
            flows[e] = (struct ta_flow){traffic->peer[e], r, traffic->bytes[e],
                                        traffic->messages[e]};
    struct ta_traffic *result =
        ta_traffic_from_flows(traffic->ranks, flows, count, err);

    free(flows);
    return result;
}

int ta_task_loads_init(struct ta_task_loads *loads, struct ta_tasks *tasks,
                       enum ta_load_unit unit, struct ta_error *err)
{
    const struct ta_problem *problem = tasks->run->problem;
    uint32_t links = problem->allocation->links;

    *loads = (struct ta_task_loads){
        .tasks = tasks,
        .unit = unit,
        .sent = ta_traffic_fold(problem->traffic, tasks->task_of, tasks->count,
                                err),
        .known = ta_alloc(links, sizeof(struct ta_load), err),
        .place = ta_alloc(links, sizeof(uint32_t), err),
        .trial = ta_alloc(links, sizeof(uint32_t), err),
        .crossed = ta_alloc(tasks->count, FILTER_WORDS * sizeof(uint64_t), err),
    };
    loads->received = loads->sent ? transpose(loads->sent, err) : NULL;
    if (!loads->received || !loads->known || !loads->place || !loads->trial ||
        !loads->crossed ||
        ta_route_init(&loads->route, problem->allocation, err))
        return -1;
    for (uint32_t t = 0; t < tasks->count && !ta_run_expired(tasks->run); t++) {
        add_row(loads, loads->sent, t, TA_UNPLACED, 1);
        add_row(loads, loads->sent, t, TA_UNPLACED, 0);
    }
    apply(loads);
    return 0;
}

void ta_task_loads_clear(struct ta_task_loads *loads)
{
    ta_traffic_destroy(loads->sent);
    ta_traffic_destroy(loads->received);
    ta_route_clear(&loads->route);
    free(loads->known);
    free(loads->place);
    free(loads->trial);
    free(loads->crossed);
    *loads = (struct ta_task_loads){0};
}
