#include "lib/cost/timer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/cost/link_loads.h"
#include "lib/cost/maximum.h"
#include "lib/cost/relays.h"

/* How much slower the conditions take things to be. */
#define FABRIC_IF_DESCRIBED 3
#define FABRIC_IF_GUESSED 8

#define MAX_CLIQUE_FLOWS 1048576

struct flow {
    uint32_t to;
    uint32_t next; /* from the same node, counting from 1 */
    double bytes;
    unsigned roles; /* a bit for each at either end */
};

/* A message costs both of its ranks, so each is charged half. */
struct rank_cost {
    double copied_bytes;
    double latency_s;
};

/* Of the round so far. */
struct role_cost {
    bool active;
    double node_link_s;
    double fabric_link_s;
    double crowded_link_s;
    double copy_s;
    double longest_s;
    double overlapped_s;
};

struct ta_timer {
    const struct ta_stages *stages;
    const struct ta_allocation *allocation;
    double copy_bandwidth;
    double slow_fabric;
    struct ta_link_loads loads;
    /* Of a variant's rounds so far, the second without the fabric. */
    struct ta_link_loads all_rounds;
    double at_nodes_s[TA_MAX_ROLES];

    const uint32_t *node_of;
    struct ta_seconds *result;
    bool inside_nodes; /* the round is that between members and leaders */
    struct ta_error *err;
    bool failed;

    struct flow *flow; /* between nodes, in a list for each sender */
    size_t flows;
    size_t flow_capacity;
    uint32_t *head;
    struct flow *sum; /* to each node, while one sender's are added up */
    struct ta_node_flow *tied; /* the sums that have another route */
    size_t ties;
    size_t tied_capacity;
    struct ta_clique *clique;
    size_t cliques;
    size_t clique_capacity;
    unsigned clique_roles;
    uint32_t *members_on; /* each node's, while a clique is counted */
    struct rank_cost *rank;
    struct role_cost role[TA_MAX_ROLES];
    double latency_sum_s;
    double pairs;
    double work;
};

struct ta_timer *ta_timer_create(const struct ta_stages *stages,
                                 const struct ta_allocation *allocation,
                                 struct ta_error *err)
{
    struct ta_timer *timer = ta_alloc(1, sizeof(*timer), err);

    if (!timer)
        return NULL;
    *timer = (struct ta_timer){
        .stages = stages,
        .allocation = allocation,
        .copy_bandwidth = ta_allocation_copy_bandwidth(allocation),
        .slow_fabric = ta_allocation_guesses(allocation) & TA_GUESSED_BANDWIDTH
                           ? FABRIC_IF_GUESSED
                           : FABRIC_IF_DESCRIBED,
        .head = ta_alloc(allocation->nodes, sizeof(*timer->head), err),
        .sum = ta_alloc(allocation->nodes, sizeof(*timer->sum), err),
        .members_on = ta_alloc(allocation->nodes, sizeof(uint32_t), err),
        .rank = ta_alloc(stages->profile->ranks, sizeof(*timer->rank), err)};
    if (timer->head && timer->sum && timer->members_on && timer->rank &&
        !ta_link_loads_start(&timer->loads, allocation, err) &&
        !ta_link_loads_start(&timer->all_rounds, allocation, err))
        return timer;
    ta_timer_destroy(timer);
    return NULL;
}

void ta_timer_destroy(struct ta_timer *timer)
{
    if (!timer)
        return;
    ta_link_loads_clear(&timer->loads);
    ta_link_loads_clear(&timer->all_rounds);
    free(timer->flow);
    free(timer->head);
    free(timer->sum);
    free(timer->tied);
    free(timer->clique);
    free(timer->members_on);
    free(timer->rank);
    free(timer);
}

static void add_flow(struct ta_timer *timer, uint32_t a, uint32_t b,
                     double bytes, unsigned roles)
{
    struct flow *last =
        timer->head[a] ? &timer->flow[timer->head[a] - 1] : NULL;

    if (last && last->to == b) {
        last->bytes += bytes;
        last->roles |= roles;
    } else if (timer->flows == timer->flow_capacity &&
               ta_grow(&timer->flow, &timer->flow_capacity, timer->flows + 1,
                       sizeof(*timer->flow), timer->err)) {
        timer->failed = true;
    } else {
        timer->flow[timer->flows++] =
            (struct flow){b, timer->head[a], bytes, roles};
        timer->head[a] = (uint32_t)timer->flows;
    }
}

/* Returns the bit of the rank's role. */
static unsigned charge(struct ta_timer *timer, uint32_t rank,
                       struct rank_cost more, double longest_s)
{
    unsigned number = ta_stages_role(timer->stages, rank);

    timer->rank[rank].copied_bytes += more.copied_bytes;
    timer->rank[rank].latency_s += more.latency_s;
    timer->role[number].active = true;
    ta_keep_max(&timer->role[number].longest_s, longest_s);
    return 1U << number;
}

static void send_pair(void *context, uint32_t from, uint32_t to, double bytes,
                      double messages)
{
    struct ta_timer *timer = context;
    uint32_t a = timer->node_of[from];
    uint32_t b = timer->node_of[to];
    double latency_s =
        messages * ta_allocation_latency(timer->allocation, a, b);
    struct rank_cost half = {a == b ? bytes / 2 : 0, latency_s / 2};
    unsigned roles = charge(timer, from, half, latency_s) |
                     charge(timer, to, half, latency_s);

    timer->latency_sum_s += latency_s;
    timer->pairs++;
    if (a != b && bytes > 0)
        add_flow(timer, a, b, bytes, roles);
}

/* A member's partners on other nodes are all taken to be as far away as the
 * farthest of a few. */
static double latency_across(const struct ta_timer *timer,
                             const struct ta_clique *clique, uint32_t node)
{
    double latency_s = 0;

    for (uint64_t k = 0; k < 4; k++) {
        uint32_t member = clique->member[k * (clique->size - 1) / 3];

        ta_keep_max(&latency_s, ta_allocation_latency(timer->allocation, node,
                                                      timer->node_of[member]));
    }
    return latency_s;
}

static void send_clique(void *context, const struct ta_clique *clique)
{
    struct ta_timer *timer = context;
    const uint32_t *node_of = timer->node_of;
    double inside_s = ta_allocation_latency(timer->allocation, 0, 0);
    double across_s = 0;

    if (ta_grow(&timer->clique, &timer->clique_capacity, timer->cliques + 1,
                sizeof(*clique), timer->err)) {
        timer->failed = true;
        return;
    }
    timer->clique[timer->cliques++] = *clique;
    for (uint32_t i = 0; i < clique->size; i++)
        if (!timer->members_on[node_of[clique->member[i]]]++)
            ta_keep_max(&across_s, latency_across(timer, clique,
                                                  node_of[clique->member[i]]));
    for (uint32_t i = 0; i < clique->size; i++) {
        uint32_t near = timer->members_on[node_of[clique->member[i]]] - 1;
        uint32_t far = clique->size - 1 - near;
        struct rank_cost cost = {near * clique->bytes,
                                 clique->messages *
                                     (near * inside_s + far * across_s)};

        timer->clique_roles |=
            charge(timer, clique->member[i], cost, clique->messages * across_s);
    }
    for (uint32_t i = 0; i < clique->size; i++)
        timer->members_on[node_of[clique->member[i]]] = 0;
}

static void add_clique_flow(void *context, uint32_t a, uint32_t b, double bytes,
                            double messages)
{
    struct ta_timer *timer = context;

    (void)messages;
    add_flow(timer, a, b, bytes, timer->clique_roles);
}

static void route_flow(struct ta_timer *timer, struct ta_node_flow flow)
{
    ta_link_loads_add(&timer->loads, flow.a, flow.b, flow.bytes, flow.marks);
    if (!ta_route_find_other(&timer->loads.route, timer->allocation, flow.a,
                             flow.b))
        return;
    if (ta_grow(&timer->tied, &timer->tied_capacity, timer->ties + 1,
                sizeof(flow), timer->err))
        timer->failed = true;
    else
        timer->tied[timer->ties++] = flow;
}

/* Each pair of nodes is routed once. */
static void route_flows(struct ta_timer *timer)
{
    for (uint32_t a = 0; timer->flows && a < timer->allocation->nodes; a++) {
        for (uint32_t i = timer->head[a]; i; i = timer->flow[i - 1].next) {
            struct flow flow = timer->flow[i - 1];

            timer->sum[flow.to].bytes += flow.bytes;
            timer->sum[flow.to].roles |= flow.roles;
        }
        for (uint32_t i = timer->head[a]; i; i = timer->flow[i - 1].next) {
            uint32_t b = timer->flow[i - 1].to;

            if (timer->sum[b].roles)
                route_flow(timer,
                           (struct ta_node_flow){a, b, timer->sum[b].bytes,
                                                 timer->sum[b].roles});
            timer->sum[b] = (struct flow){0};
        }
        timer->head[a] = 0;
    }
    timer->flows = 0;
}

/* Raise the times of each role's links. Returns that of the busiest of all. */
static double find_busiest(const struct ta_timer *timer,
                           const struct ta_link_loads *loads,
                           struct role_cost *role)
{
    double busiest_s = 0;

    for (size_t i = 0; i < loads->used_count; i++) {
        struct ta_link link =
            ta_allocation_link(timer->allocation, loads->used[i]);
        double seconds = loads->bytes[loads->used[i]] / link.bandwidth;

        ta_keep_max(&busiest_s, seconds);
        for (unsigned r = 0; r < timer->stages->roles; r++)
            if (loads->marks[loads->used[i]] >> r & 1)
                ta_keep_max(link.at_node ? &role[r].node_link_s
                                         : &role[r].fabric_link_s,
                            seconds);
    }
    return busiest_s;
}

static void time_links(struct ta_timer *timer)
{
    struct role_cost rerouted[TA_MAX_ROLES] = {0};
    const struct role_cost *role = timer->ties ? rerouted : timer->role;
    double busiest_s = find_busiest(timer, &timer->loads, timer->role);

    ta_link_loads_merge(&timer->all_rounds, &timer->loads);
    if (timer->ties) {
        ta_link_loads_reroute(&timer->loads, timer->tied, timer->ties);
        busiest_s = find_busiest(timer, &timer->loads, rerouted);
    }
    double crowding =
        busiest_s > 0 ? ta_link_loads_norm(&timer->loads, busiest_s) / busiest_s
                      : 1;

    for (unsigned r = 0; r < timer->stages->roles; r++)
        timer->role[r].crowded_link_s =
            crowding * fmax(role[r].node_link_s, role[r].fabric_link_s);
    ta_link_loads_reset(&timer->loads);
    timer->ties = 0;
}

static void find_slowest_ranks(struct ta_timer *timer)
{
    for (uint32_t r = 0; r < timer->stages->profile->ranks; r++) {
        struct role_cost *role = &timer->role[ta_stages_role(timer->stages, r)];

        ta_keep_max(&role->copy_s,
                    timer->rank[r].copied_bytes / timer->copy_bandwidth);
        ta_keep_max(&role->overlapped_s, timer->rank[r].latency_s);
        timer->rank[r] = (struct rank_cost){0};
    }
}

/* A ring has a message under way from every member, so its busiest link keeps
 * sending while latencies pass. Any other pipeline must fill first. */
static double combine(double bytes_s, double latency_s, double depth)
{
    return depth == 1 ? fmax(bytes_s, latency_s) : bytes_s + latency_s;
}

static void end_round(void *context, double depth)
{
    struct ta_timer *timer = context;

    if (timer->cliques &&
        ta_cliques_fold(timer->clique, timer->cliques, timer->node_of,
                        MAX_CLIQUE_FLOWS, add_clique_flow, timer, timer->err))
        timer->failed = true;
    timer->work += timer->pairs + (double)timer->flows;
    route_flows(timer);
    find_slowest_ranks(timer);
    time_links(timer);
    for (unsigned r = 0; r < timer->stages->roles; r++) {
        const struct role_cost *role = &timer->role[r];
        double *seconds = timer->result[r].under;
        double at_nodes_s = fmax(role->node_link_s, role->copy_s);
        double bytes_s = fmax(at_nodes_s, role->fabric_link_s);
        double latency_s = (1 - TA_OVERLAPPED_SHARE) * role->longest_s +
                           TA_OVERLAPPED_SHARE * role->overlapped_s;

        if (!role->active)
            continue;
        if (depth > 0 && timer->pairs > 0)
            latency_s = depth * timer->latency_sum_s / timer->pairs;
        seconds[TA_AS_DESCRIBED] += combine(bytes_s, latency_s, depth);
        seconds[TA_SLOW_FABRIC] +=
            combine(fmax(bytes_s, timer->slow_fabric * role->fabric_link_s),
                    latency_s, depth);
        seconds[TA_SLOW_MESSAGES] +=
            combine(bytes_s, TA_SLOWER_MESSAGES * latency_s, depth);
        seconds[TA_CROWDED_LINKS] +=
            combine(fmax(role->copy_s, role->crowded_link_s), latency_s, depth);
        seconds[TA_MINGLED_ROUNDS] +=
            combine(bytes_s, latency_s, depth) - bytes_s + at_nodes_s;
        timer->at_nodes_s[r] += at_nodes_s;
        if (timer->inside_nodes)
            memcpy(timer->result[r].inside, seconds,
                   sizeof(timer->result->inside));
    }
    timer->inside_nodes = false;
    memset(timer->role, 0, sizeof(timer->role));
    timer->cliques = 0;
    timer->clique_roles = 0;
    timer->latency_sum_s = timer->pairs = 0;
}

/* Exchanges have a variant of their own for turns that overlap. */
static void mingle_rounds(struct ta_timer *timer, const struct ta_stage *stage)
{
    struct role_cost role[TA_MAX_ROLES] = {0};

    find_busiest(timer, &timer->all_rounds, role);
    ta_link_loads_reset(&timer->all_rounds);
    for (unsigned r = 0; r < timer->stages->roles; r++) {
        double *seconds = timer->result[r].under;

        seconds[TA_MINGLED_ROUNDS] +=
            fmax(role[r].fabric_link_s - timer->at_nodes_s[r], 0);
        if (stage->exchange)
            seconds[TA_MINGLED_ROUNDS] = seconds[TA_AS_DESCRIBED];
        timer->at_nodes_s[r] = 0;
    }
}

double ta_timer_work(const struct ta_timer *timer)
{
    return timer->work;
}

int ta_timer_run(struct ta_timer *timer, const struct ta_stage *stage,
                 const struct ta_variant *variant, const uint32_t *node_of,
                 struct ta_seconds *of_role, struct ta_error *err)
{
    struct ta_listener listener = {send_pair, send_clique, end_round, timer};

    timer->node_of = node_of;
    timer->result = of_role;
    timer->inside_nodes = variant->kind == TA_VARIANT_NODE_AWARE;
    timer->err = err;
    memset(of_role, 0, timer->stages->roles * sizeof(*of_role));
    if (ta_variant_walk(timer->stages, stage, variant, node_of,
                        timer->allocation->nodes, &listener, err) ||
        timer->failed)
        return -1;
    mingle_rounds(timer, stage);
    if (!ta_variant_is_serial(variant))
        return 0;
    return ta_relays_time(timer->stages, stage,
                          variant->kind == TA_VARIANT_IN_PIPELINE,
                          timer->allocation, node_of, of_role, err);
}
