/* Routes, against slow and plain ways of finding them, on seeded networks. */
#include "tests/unit/machine/helpers.h"

#include <pthread.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "tests/unit/machine/laws.h"

#define SEEDS 60
#define MOST_LINKS 2048

/* Add `weight` times the flow from a to b to the load of each link. */
static void add_flow(const struct ta_machine *machine, uint32_t a, uint32_t b,
                     double weight, double load[MOST_LINKS])
{
    const struct ta_network *network = ta_machine_network(machine);
    struct ta_route route;

    if (network->links > MOST_LINKS ||
        ta_route_init(&route, &(struct ta_allocation){.network = network},
                      NULL))
        abort();
    size_t count = a == b ? 0
                          : network->ops->route(network, a, b, route.shares,
                                                route.scratch);

    for (size_t i = 0; i < count; i++)
        load[route.shares[i].link] += weight * route.shares[i].part;
    ta_route_clear(&route);
}

/* Where links differ in bandwidth, this sum tells one route from another. */
static double signature(const struct ta_machine *machine, uint32_t a,
                        uint32_t b)
{
    const struct ta_network *network = ta_machine_network(machine);
    double load[MOST_LINKS] = {0};
    double sum = 0;

    add_flow(machine, a, b, 1, load);
    for (uint32_t i = 0; i < network->links; i++)
        if (load[i] > 0)
            sum += load[i] * network->ops->link(network, i).bandwidth;
    return sum / TA_GIGA;
}

#define NODES 5
#define PLACES (NODES + 7) /* the nodes, then the switches */

struct graph {
    uint32_t cables[PLACES][PLACES];
    double bandwidth[PLACES][PLACES];
};

static void add_cables(struct graph *graph, struct ta_random *random,
                       uint32_t a, uint32_t b, struct ta_buffer *text)
{
    if (a == b || graph->cables[a][b])
        return;
    graph->cables[a][b] = graph->cables[b][a] = 1 + ta_random_below(random, 3);
    graph->bandwidth[a][b] = graph->bandwidth[b][a] =
        1 + ta_random_below(random, 1000);
    ta_buffer_printf(text, "- {%s%u, to: s%u, count: %u, bandwidth: %g}\n",
                     a < NODES ? "node: n" : "from: s", a, b,
                     graph->cables[a][b], graph->bandwidth[a][b]);
}

/* Few cables make forests and islands; many make cycles and rails. */
static void draw_graph(struct graph *graph, struct ta_random *random,
                       struct ta_buffer *text)
{
    uint32_t switches = PLACES - NODES;
    uint32_t rails = NODES + 2 * ta_random_below(random, 2);

    ta_buffer_printf(text,
                     "network: graph\nswitches: [{name: 's[%d-%d]'}]\nlinks:\n",
                     NODES, PLACES - 1);
    for (uint32_t i = 0; i < rails; i++)
        add_cables(graph, random, i % NODES,
                   NODES + ta_random_below(random, switches), text);
    for (uint32_t left = 4 + ta_random_below(random, 12); left > 0; left--) {
        uint32_t a = NODES + ta_random_below(random, switches);

        add_cables(graph, random, a, NODES + ta_random_below(random, switches),
                   text);
    }
}

struct walks {
    double count;
    double bandwidths; /* summed along each, and over all */
};

/* All walks of exactly `left` links that pass through no node. */
static struct walks walk(const struct graph *graph, uint32_t from, uint32_t to,
                         uint32_t left, uint32_t visited)
{
    struct walks all = {.count = left == 0 && from == to};

    for (uint32_t next = 0; left > 0 && next < PLACES; next++) {
        uint32_t cables = graph->cables[from][next];

        if (!cables || visited >> next & 1 || (next < NODES && left > 1))
            continue;
        struct walks rest =
            walk(graph, next, to, left - 1, visited | 1U << next);

        all.count += cables * rest.count;
        all.bandwidths += cables * (rest.bandwidths +
                                    rest.count * graph->bandwidth[from][next]);
    }
    return all;
}

START_TEST(a_graph_splits_evenly_over_its_shortest_paths)
{
    unsigned parted = 0;

    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct graph graph = {0};
        struct ta_buffer text = {0};

        draw_graph(&graph, &(struct ta_random){seed}, &text);
        struct ta_machine *machine = machine_of(text.data, NULL);
        const struct ta_network *network = ta_machine_network(machine);
        bool sound = true;

        for (uint32_t pair = 0; pair < NODES * NODES; pair++) {
            uint32_t a = pair / NODES;
            uint32_t b = pair % NODES;
            struct walks walks = {0};
            uint32_t hops = 0;

            if (a == b)
                continue;
            while (walks.count == 0 && hops < PLACES)
                walks = walk(&graph, a, b, ++hops, 1U << a);
            parted += walks.count == 0;
            sound = sound &&
                    network->ops->hops(network, a, b) ==
                        (walks.count > 0 ? hops : TA_NO_PATH) &&
                    nearly(signature(machine, a, b) * walks.count,
                           walks.bandwidths);
        }
        ck_assert_msg(sound, "%s", text.data);
        ta_machine_destroy(machine);
        ta_buffer_clear(&text);
    }
    ck_assert_uint_gt(parted, 0);
}
END_TEST

START_TEST(a_lattice_goes_the_short_way_along_each_axis)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct ta_random random = {seed};
        struct ta_buffer text = {0};
        uint32_t x = 1 + ta_random_below(&random, 6);
        uint32_t y = 1 + ta_random_below(&random, 6);
        uint32_t a = ta_random_below(&random, 2 * x * y);
        bool sound = true;

        ta_buffer_printf(&text,
                         "{network: torus, dims: [%u, %u], wrap: [yes, no], "
                         "bandwidth: [100, 10], node_bandwidth: 1, "
                         "nodes_per_router: 2, nodes: 'n[1-%u]'}",
                         x, y, 2 * x * y);
        struct ta_machine *machine = machine_of(text.data, NULL);

        for (uint32_t b = 0; b < 2 * x * y; b++) {
            int along_x = abs((int)(a / 2 / y) - (int)(b / 2 / y));
            int along_y = abs((int)(a / 2 % y) - (int)(b / 2 % y));

            sound = sound &&
                    (a == b || nearly(signature(machine, a, b),
                                      2 + 10 * along_y +
                                          100 * fmin(along_x, x - along_x)));
        }
        ck_assert_msg(sound, "%s", text.data);
        ta_machine_destroy(machine);
        ta_buffer_clear(&text);
    }
}
END_TEST

START_TEST(a_regular_tree_is_the_same_in_slurms_words)
{
    struct ta_machine *ours = machine_of(
        "{network: tree, fanout: [3, 2, 2], nodes: 'n[0-11]'}", NULL);
    struct ta_machine *slurms =
        machine_of("SwitchName=a Nodes=n[0-2]\nSwitchName=b Nodes=n[3-5]\n"
                   "SwitchName=c Nodes=n[6-8]\nSwitchName=d Nodes=n[9-11]\n"
                   "SwitchName=e Switches=a,b\nSwitchName=f Switches=c,d\n"
                   "SwitchName=g Switches=e,f\n",
                   NULL);

    ck_assert_pstr_eq(broken_pairs((const struct ta_machine *[]){ours, slurms}),
                      NULL);
    ck_assert_double_eq(signature(slurms, 0, 11), 2 * (12.5 + 18.75 + 37.5));
    ta_machine_destroy(ours);
    ta_machine_destroy(slurms);
}
END_TEST

/* With one node on each router, node links come first and are left out. */
static bool same_fabric_loads(const double *a, const double *b, uint32_t nodes)
{
    for (uint32_t i = 2 * nodes; i < MOST_LINKS; i++)
        if (fabs(a[i] - b[i]) > 1e-9)
            return false;
    return true;
}

/* The traffic that stops in a group lands on the router of its incoming link,
 * and goes on from there by the direct route. */
static bool mixes_routes(const struct ta_machine *direct,
                         const struct ta_machine *machine, double share,
                         uint32_t width, struct ta_random *random)
{
    uint32_t nodes = ta_machine_network(direct)->nodes;
    uint32_t groups = nodes / width;
    uint32_t a = ta_random_below(random, nodes);
    uint32_t b = ta_random_below(random, nodes);
    double expected[MOST_LINKS] = {0};
    double load[MOST_LINKS] = {0};

    if (groups < 3 || a / width == b / width)
        share = 0;
    add_flow(direct, a, b, 1 - share, expected);
    for (uint32_t stop = 0; share > 0 && stop < groups; stop++) {
        uint32_t landing = stop * width + a / width % width;

        if (stop == a / width || stop == b / width)
            continue;
        add_flow(direct, a, landing, share / (groups - 2), expected);
        add_flow(direct, landing, b, share / (groups - 2), expected);
    }
    add_flow(machine, a, b, 1, load);
    return same_fabric_loads(load, expected, nodes);
}

START_TEST(adaptive_routing_lies_between_direct_and_indirect)
{
    static const char *const rows[] = {"drawer", "chassis"};

    for (uint64_t seed = 0; seed < SEEDS / 2; seed++) {
        struct ta_random random = {seed};
        struct ta_buffer text = {0};
        uint32_t groups = 2 + ta_random_below(&random, 8);
        uint32_t row = 1 + ta_random_below(&random, 3);
        uint32_t width = row * (1 + ta_random_below(&random, 3));
        bool sound = true;

        ta_buffer_printf(&text,
                         "network: dragonfly\ngroups: %u\nrouters_per_group: "
                         "%u\nrouters_per_%s: %u\nindirect_share: 0.25\n"
                         "nodes: n[1-%u]\n",
                         groups, width, rows[seed % 2], row, groups * width);
        struct ta_machine *adaptive = machine_of(text.data, NULL);
        struct ta_machine *direct = machine_of(
            text.data, &(struct ta_machine_options){.routing = "direct"});
        struct ta_machine *indirect = machine_of(
            text.data, &(struct ta_machine_options){.routing = "indirect"});

        for (int i = 0; i < 8; i++)
            sound = sound &&
                    mixes_routes(direct, indirect, 1, width, &random) &&
                    mixes_routes(direct, adaptive, 0.25, width, &random);
        ck_assert_msg(sound, "%s", text.data);
        ta_buffer_puts(&text, "gateways: spread\n");
        ta_machine_destroy(machine_of(text.data, NULL));
        ta_machine_destroy(adaptive);
        ta_machine_destroy(direct);
        ta_machine_destroy(indirect);
        ta_buffer_clear(&text);
    }
}
END_TEST

START_TEST(strangers_and_other_islands_are_farthest)
{
    static const char *const names[] = {"a1", "a2", "b1", "c1", "stranger"};
    struct ta_machine *machine =
        machine_of("SwitchName=a Nodes=a[1-2]\nSwitchName=b Nodes=b1\n"
                   "SwitchName=top Switches=a,b\nSwitchName=c Nodes=c1\n",
                   NULL);
    struct ta_warnings warnings = {0};
    struct ta_allocation *allocation =
        ta_allocation_create(machine, names, 5, &warnings, NULL);
    static const double distances[] = {0, 2, 4, 6, 6};

    for (uint32_t n = 0; n < 5; n++)
        ck_assert_double_eq(ta_allocation_distance(allocation, 0, n),
                            distances[n]);
    ck_assert_uint_eq(warnings.count, 2);
    ck_assert_ptr_nonnull(strstr(warnings.lines[0], "no path from a1 to c1"));
    ck_assert_ptr_nonnull(strstr(warnings.lines[1], "stranger first"));
    ta_allocation_destroy(allocation);
    ta_machine_destroy(machine);
}
END_TEST

START_TEST(an_odd_host_does_not_merge_pods)
{
    static const char *const odd[] = {"", "- {node: ufm, to: c0}",
                                      "- {node: store, to: 'a0,b0'}",
                                      "- {node: ufm, to: 'c0,c1'}"};

    for (size_t i = 0; i < TA_COUNT(odd); i++) {
        struct ta_buffer text = {0};
        uint32_t at[3][TA_MAX_AXES];

        ta_buffer_printf(&text,
                         "network: graph\nswitches:\n"
                         "- {name: a0, nodes: 'n[0-7]'}\n"
                         "- {name: a1, nodes: 'n[8-15]'}\n"
                         "- {name: b0, nodes: 'n[16-23]'}\n"
                         "- {name: b1, nodes: 'n[24-31]'}\n"
                         "- {name: 'A[0-1],B[0-1],c[0-1]'}\nlinks:\n"
                         "- {from: 'a[0-1]', to: 'A[0-1]'}\n"
                         "- {from: 'b[0-1]', to: 'B[0-1]'}\n"
                         "- {from: 'A0,B0', to: c0}\n"
                         "- {from: 'A1,B1', to: c1}\n%s",
                         odd[i]);
        struct ta_machine *machine = machine_of(text.data, NULL);
        const struct ta_network *network = ta_machine_network(machine);

        for (uint32_t leaf = 0; leaf < 3; leaf++)
            network->ops->locate(network, 8 * leaf, at[leaf]);
        ck_assert_msg(network->axes == 2 && at[0][0] == at[1][0] &&
                          at[0][0] != at[2][0],
                      "%s", odd[i]);
        ta_machine_destroy(machine);
        ta_buffer_clear(&text);
    }
}
END_TEST

/* The job's lattice and its first node's place, such as "4x3 at 1,0". */
static void assert_lattice(const char *text, const char *a, const char *b,
                           const char *expected)
{
    struct ta_machine *machine = machine_of(text, NULL);
    struct ta_allocation *allocation =
        ta_allocation_create(machine, (const char *[]){a, b}, 2, NULL, NULL);
    const struct ta_network *network = allocation->network;
    struct ta_buffer found = {0};
    uint32_t at[TA_MAX_AXES];

    network->ops->locate(network, allocation->position[0], at);
    ta_buffer_puts(&found, "");
    for (unsigned i = 0; network->lattice && i < network->axes; i++)
        ta_buffer_printf(&found, "%s%u", i ? "x" : "", network->extent[i]);
    for (unsigned i = 0; network->lattice && i < network->axes; i++)
        ta_buffer_printf(&found, "%s%u", i ? "," : " at ", at[i]);
    ck_assert_str_eq(found.data, expected);
    ta_buffer_clear(&found);
    ta_allocation_destroy(allocation);
    ta_machine_destroy(machine);
}

START_TEST(a_job_in_one_of_several_tori_has_its_coordinates)
{
    static const char tori[] = "TorusName=a Dims=4x1x3 Nodes=a[0-11]\n"
                               "TorusName=b Dims=3x2x4 Nodes=b[0-23]\n"
                               "TorusName=c Dims=1x5x1 Nodes=c[0-4]\n";
    struct ta_machine *machine = machine_of(tori, NULL);
    struct ta_buffer yaml = {0};

    assert_lattice(tori, "a7", "stranger", "4x3 at 3,1");
    assert_lattice(tori, "b23", "b0", "3x2x4 at 2,1,3");
    assert_lattice(tori, "c2", "c0", "5 at 2");
    assert_lattice(tori, "a7", "b0", "");
    ck_assert(!ta_machine_write(machine, NULL, &yaml, NULL));
    assert_lattice(yaml.data, "b23", "b0", "3x2x4 at 2,1,3");
    ta_buffer_puts(&yaml, "  - {from: b~5, to: b~22}\n");
    assert_lattice(yaml.data, "b23", "b0", "");
    ta_buffer_clear(&yaml);
    ta_machine_destroy(machine);
}
END_TEST

static void *check_pairs(void *machine)
{
    return (void *)broken_pairs(
        (const struct ta_machine *[]){machine, machine});
}

/* A graph's distances are filled in on first use, by whichever thread. */
START_TEST(threads_share_a_fresh_graph)
{
    struct ta_buffer text = {0};
    pthread_t threads[4];

    for (int leaf = 0; leaf < 16; leaf++)
        ta_buffer_printf(&text, "SwitchName=l%d Nodes=n%d\n", leaf, leaf);
    ta_buffer_puts(&text, "SwitchName=a Switches=l[0-15]\n"
                          "SwitchName=b Switches=l[0-15]\n");
    struct ta_machine *machine =
        ta_machine_parse(text.data, text.size, "f", NULL, NULL, NULL);

    for (size_t t = 0; t < TA_COUNT(threads); t++)
        ck_assert(!pthread_create(&threads[t], NULL, check_pairs, machine));
    for (size_t t = 0; t < TA_COUNT(threads); t++) {
        void *broken;

        pthread_join(threads[t], &broken);
        ck_assert_pstr_eq(broken, NULL);
    }
    ta_machine_destroy(machine);
    ta_buffer_clear(&text);
}
END_TEST

TEST_CASE(networks, a_graph_splits_evenly_over_its_shortest_paths,
          a_lattice_goes_the_short_way_along_each_axis,
          a_regular_tree_is_the_same_in_slurms_words,
          adaptive_routing_lies_between_direct_and_indirect,
          an_odd_host_does_not_merge_pods,
          a_job_in_one_of_several_tori_has_its_coordinates,
          strangers_and_other_islands_are_farthest)

TEST_CASE(threads, threads_share_a_fresh_graph)
