#include "lib/binding/crossing.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/parallel.h"
#include "lib/binding/loads.h"
#include "lib/binding/match.h"
#include "lib/binding/order.h"
#include "lib/graph/groups.h"

/* A task's first CPU is given as an index into hardware->cpus. */
struct node_type {
    const struct ta_hardware *hardware;
    uint32_t tasks;     /* that fit */
    uint32_t *in_block; /* each task's first CPU */
    uint32_t *in_turn;
    struct ta_cpu_set *sets; /* of in_turn; the first CPU stands for all */
    uint32_t *place;         /* these three are scratch for one node */
    uint32_t *loads;
    uint32_t *donor;
};

static void distribute(struct node_type *type, uint32_t task_cores)
{
    const struct ta_cpu *cpus = type->hardware->cpus;
    uint32_t dealt = 0;

    for (uint32_t i = type->hardware->count; i--;) {
        uint32_t core = cpus[i].domain[TA_LEVEL_CORE];

        if (core % task_cores == 0 && core / task_cores < type->tasks)
            type->in_block[core / task_cores] = i;
    }
    for (uint32_t round = 0; dealt < type->tasks; round++) {
        for (uint32_t t = 0, depth = 0; t < type->tasks; t++, depth++) {
            const struct ta_cpu *cpu = &cpus[type->in_block[t]];

            if (t && cpu->domain[TA_LEVEL_SOCKET] !=
                         cpus[type->in_block[t - 1]].domain[TA_LEVEL_SOCKET])
                depth = 0;
            if (depth != round)
                continue;
            ta_cpu_set_add(&type->sets[dealt], cpu->number);
            type->in_turn[dealt++] = type->in_block[t];
        }
    }
}

static int type_init(struct node_type *type, uint32_t task_cores,
                     struct ta_error *err)
{
    uint32_t tasks = type->hardware->domains[TA_LEVEL_CORE] / task_cores;

    type->tasks = tasks;
    type->loads = ta_alloc(tasks, TA_LOADS_EACH * sizeof(uint32_t), err);
    type->in_block = ta_alloc(tasks, sizeof(uint32_t), err);
    type->in_turn = ta_alloc(tasks, sizeof(uint32_t), err);
    type->sets = ta_alloc(tasks, sizeof(*type->sets), err);
    type->place = ta_alloc(tasks, sizeof(uint32_t), err);
    type->donor = ta_alloc(tasks, sizeof(uint32_t), err);
    if (!type->loads || !type->in_block || !type->in_turn || !type->sets ||
        !type->place || !type->donor)
        return -1;
    distribute(type, task_cores);
    return 0;
}

static void type_clear(struct node_type *type)
{
    free(type->loads);
    free(type->in_block);
    free(type->in_turn);
    free(type->sets);
    free(type->place);
    free(type->donor);
}

struct first_cpus {
    uint32_t under[TA_BINDINGS];
};

static int seat_node(const struct node_type *type, const uint32_t *ranks,
                     uint32_t count, const uint32_t *place,
                     const uint32_t *loads, struct first_cpus *first_cpus,
                     struct ta_error *err)
{
    if (count > type->tasks)
        return TA_FAIL(err, TA_EINPUT,
                       "a node has %u ranks, but its %u cores hold only %u",
                       count, type->hardware->domains[TA_LEVEL_CORE],
                       type->tasks);
    for (uint32_t t = 0; t < count; t++)
        type->place[t] = place[ranks[t]];
    for (size_t t = 0; loads && t < count; t++)
        memcpy(type->loads + t * TA_LOADS_EACH,
               loads + (size_t)ranks[t] * TA_LOADS_EACH,
               TA_LOADS_EACH * sizeof(*loads));
    if (ta_binding_match(type->sets, type->place, type->loads, count,
                         type->hardware, type->donor, err))
        return -1;
    for (uint32_t t = 0; t < count; t++)
        first_cpus[ranks[t]] = (struct first_cpus){
            {[TA_BINDING_CYCLIC] = type->in_turn[t],
             [TA_BINDING_BLOCK] = type->in_block[t],
             [TA_BINDING_LOCALITY] = type->in_turn[type->donor[t]]}};
    return 0;
}

static void add_flow(const struct ta_cpu *cpus, const struct first_cpus *from,
                     const struct first_cpus *to, double bytes,
                     struct ta_crossing *crossing)
{
    crossing->within_nodes += bytes;
    for (unsigned b = 0; b < TA_BINDINGS; b++)
        for (unsigned level = 0; level < TA_LEVELS; level++)
            if (cpus[from->under[b]].domain[level] !=
                cpus[to->under[b]].domain[level])
                crossing->bytes[b][level] += bytes;
}

static int add_cliques(const struct ta_traffic *traffic,
                       const uint32_t *node_of, const struct ta_cpu *cpus,
                       const struct first_cpus *first_cpus,
                       struct ta_crossing *crossing, struct ta_error *err)
{
    struct ta_cliques inside;

    if (ta_cliques_inside(&traffic->cliques, node_of, &inside, err))
        return -1;
    for (size_t c = 0; c < inside.count; c++) {
        const struct ta_clique *clique = &inside.at[c];

        for (uint32_t a = 0; a < clique->size; a++)
            for (uint32_t b = 0; b < a; b++)
                add_flow(cpus, &first_cpus[clique->member[a]],
                         &first_cpus[clique->member[b]], 2 * clique->bytes,
                         crossing);
    }
    ta_cliques_clear(&inside);
    return 0;
}

int ta_crossing_count(const struct ta_traffic *traffic,
                      const struct ta_rank_loads *recorded,
                      const uint32_t *node_of, uint32_t nodes,
                      const struct ta_hardware *hardware, uint32_t task_cores,
                      struct ta_crossing *crossing, struct ta_error *err)
{
    struct node_type type = {.hardware = hardware};
    struct ta_groups groups = {0};
    uint32_t *loads = NULL;
    uint32_t *place = ta_alloc(traffic->ranks, sizeof(*place), err);
    struct first_cpus *first_cpus =
        ta_alloc(traffic->ranks, sizeof(*first_cpus), err);
    int status = !place || !first_cpus || type_init(&type, task_cores, err) ||
                 ta_groups_init(&groups, node_of, traffic->ranks, nodes, err) ||
                 ta_binding_loads(recorded, traffic->ranks, node_of, nodes,
                                  &loads, err) ||
                 ta_binding_order(traffic, node_of, nodes, ta_parallel_cpus(),
                                  place, err);

    for (uint32_t n = 0; !status && n < nodes; n++)
        status = seat_node(&type, groups.member + groups.first[n],
                           groups.first[n + 1] - groups.first[n], place, loads,
                           first_cpus, err);
    *crossing = (struct ta_crossing){0};
    for (uint32_t r = 0; !status && r < traffic->ranks; r++)
        for (size_t e = traffic->first[r]; e < traffic->first[r + 1]; e++)
            if (node_of[traffic->peer[e]] == node_of[r])
                add_flow(hardware->cpus, &first_cpus[r],
                         &first_cpus[traffic->peer[e]], traffic->bytes[e],
                         crossing);
    status = status || add_cliques(traffic, node_of, hardware->cpus, first_cpus,
                                   crossing, err);
    type_clear(&type);
    ta_groups_clear(&groups);
    free(loads);
    free(place);
    free(first_cpus);
    return status ? -1 : 0;
}
