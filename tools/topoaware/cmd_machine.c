/* topoaware machine: show, query and import a machine's network. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/machine/locate.h"
#include "lib/machine/rca.h"
#include "tools/common/problem.h"
#include "tools/topoaware/commands.h"

#define MAX_CLASSES (1 + TA_MAX_AXES)
#define SHOWN_NAME_BYTES 200

/* clang-format off */
#define READING_OPTIONS(args)                                                  \
    {"topology", "NAME", "which topology, where there are several",            \
     .text = &(args)->machine_options.topology},                               \
    {"routing", "KIND", "direct, indirect or adaptive, on a dragonfly",        \
     .text = &(args)->machine_options.routing},                                \
    {"assume", "KEY=VALUE,...", "what the file does not say: node_bandwidth, " \
     "link_bandwidth, global_bandwidth, within_node_bandwidth (GB/s), "        \
     "within_node_latency, between_nodes_latency, hop_latency "                \
     "(microseconds), taper, cray, group",                                     \
     .text = &(args)->machine_options.assume}
/* clang-format on */

#define NOTES                                                                  \
    "M is slurm, for the running Slurm's topology, or a file: machine YAML,\n" \
    "topology.conf, topology.yaml, or the output of scontrol show topology,\n" \
    "ibnetdiscover, xtprocadmin, xtdb2proc or topoaware machine locate.\n"

/* The slowest and the fastest link of each class, in GB/s; 0 if it has none. */
struct speeds {
    double least[MAX_CLASSES];
    double most[MAX_CLASSES];
};

/* NULL after printing why. */
static struct ta_machine *load(struct problem_args *args, const char *name)
{
    struct problem problem = {0};

    args->machine = name;
    if (problem_load_machine(args, &problem) == CLI_OK && !problem.machine)
        cli_failf("%s: there is no network to report on", name);
    return problem.machine;
}

static struct speeds speeds_of(const struct ta_network *network)
{
    struct speeds speeds = {0};

    for (uint32_t i = 0; i < network->links; i++) {
        struct ta_link link = network->ops->link(network, i);
        double speed = link.bandwidth / TA_GIGA;

        if (speeds.most[link.class] == 0 || speed < speeds.least[link.class])
            speeds.least[link.class] = speed;
        speeds.most[link.class] = fmax(speeds.most[link.class], speed);
    }
    return speeds;
}

static int find_nodes(const struct ta_machine *machine, const char *file,
                      char *const *names, int count, uint32_t *nodes)
{
    char first[TA_HOST_BYTES];

    for (int i = 0; i < count; i++) {
        nodes[i] = ta_machine_find(machine, names[i]);
        if (nodes[i] != TA_NO_NODE)
            continue;
        ta_hostlist_name(ta_machine_nodes(machine), 0, first);
        return cli_failf("%s has no node '%s'; its first is %s", file, names[i],
                         first);
    }
    return CLI_OK;
}

/* In GB/s. */
static double within_node_bandwidth(const struct ta_network *network)
{
    return (network->within_node_bandwidth > 0
                ? network->within_node_bandwidth
                : TA_USUAL_WITHIN_NODE_BANDWIDTH) /
           TA_GIGA;
}

static void put_message_costs(const struct ta_network *network,
                              struct ta_json *json)
{
    ta_json_put_double(json, "within_node_bandwidth",
                       within_node_bandwidth(network));
    for (enum ta_latency_kind k = 0; k < TA_LATENCY_KINDS; k++)
        ta_json_put_double(json, ta_latency_info(k)->key,
                           ta_latencies_us(&network->latencies, k));
    ta_json_open_array(json, "guessed");
    if (network->guessed_bandwidth)
        ta_json_put_string(json, NULL, "link_classes");
    if (network->within_node_bandwidth == 0)
        ta_json_put_string(json, NULL, "within_node_bandwidth");
    for (enum ta_latency_kind k = 0; k < TA_LATENCY_KINDS; k++)
        if (!network->latencies.known[k])
            ta_json_put_string(json, NULL, ta_latency_info(k)->key);
    ta_json_close(json);
}

static void end_figure(bool known, const char *key, double value)
{
    if (!known)
        printf(", a guess (%s=%g)", key, value);
    putchar('\n');
}

static void print_message_costs(const struct ta_network *network)
{
    double bandwidth = within_node_bandwidth(network);

    printf("%-9s within a node: %g GB/s", "", bandwidth);
    end_figure(network->within_node_bandwidth > 0, "within_node_bandwidth",
               bandwidth);
    for (enum ta_latency_kind k = 0; k < TA_LATENCY_KINDS; k++) {
        double us = ta_latencies_us(&network->latencies, k);

        printf("%-9s %s: %g us", k ? "" : "Latency", ta_latency_info(k)->where,
               us);
        end_figure(network->latencies.known[k], ta_latency_info(k)->key, us);
    }
}

static int show_json(const struct ta_machine *machine, const char *names)
{
    const struct ta_network *network = ta_machine_network(machine);
    const struct ta_warnings *assumptions = ta_machine_assumptions(machine);
    struct speeds speeds = speeds_of(network);
    struct ta_json json = {0};

    ta_json_open_object(&json, NULL);
    ta_json_put_u64(&json, "version", 1);
    ta_json_put_string(&json, "source", ta_machine_source(machine));
    ta_json_put_string(&json, "network", network->kind);
    ta_json_put_string(&json, "shape", ta_machine_summary(machine));
    ta_json_put_u64(&json, "nodes", network->nodes);
    ta_json_put_u64(&json, "switches", network->switches);
    ta_json_put_string(&json, "node_names", names);
    ta_json_open_array(&json, "link_classes");
    for (unsigned i = 0; i < network->classes; i++) {
        if (speeds.most[i] == 0)
            continue;
        ta_json_open_object(&json, NULL);
        ta_json_put_string(&json, "name", network->class_names[i]);
        ta_json_put_double(&json, "min_bandwidth", speeds.least[i]);
        ta_json_put_double(&json, "max_bandwidth", speeds.most[i]);
        ta_json_close(&json);
    }
    ta_json_close(&json);
    put_message_costs(network, &json);
    ta_json_put_bool(&json, "time_model", ta_machine_time_model(machine));
    ta_json_open_array(&json, "assumptions");
    for (size_t i = 0; i < assumptions->count; i++)
        ta_json_put_string(&json, NULL, assumptions->lines[i]);
    return cli_output_json(&json);
}

static int show_text(const struct ta_machine *machine, const char *names)
{
    const struct ta_network *network = ta_machine_network(machine);
    const struct ta_warnings *assumptions = ta_machine_assumptions(machine);
    struct speeds speeds = speeds_of(network);

    printf("Read as   %s\n", ta_machine_source(machine));
    printf("Network   %s: %s\n", network->kind, ta_machine_summary(machine));
    printf("Nodes     %u: %.*s%s\n", network->nodes, SHOWN_NAME_BYTES, names,
           strlen(names) > SHOWN_NAME_BYTES ? "..." : "");
    printf("Switches  %u\n", network->switches);
    for (unsigned i = 0; i < network->classes; i++) {
        if (speeds.most[i] == 0)
            continue;
        printf("%-9s %s: %g", i ? "" : "Links", network->class_names[i],
               speeds.least[i]);
        if (speeds.most[i] > speeds.least[i])
            printf(" to %g", speeds.most[i]);
        puts(" GB/s");
    }
    print_message_costs(network);
    if (ta_machine_time_model(machine))
        puts("Time      a fitted model, for --objective time");
    for (size_t i = 0; i < assumptions->count; i++)
        printf("%-9s %s\n", i ? "" : "Assumed", assumptions->lines[i]);
    if (assumptions->count &&
        strcmp(ta_machine_source(machine), "machine YAML") != 0)
        puts("\nTo change a guess, give --assume KEY=VALUE, or edit the output "
             "of `machine import`.");
    return CLI_OK;
}

static int compare_names(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

static int write_sorted(const struct ta_hostlist *nodes, struct ta_buffer *out,
                        struct ta_error *err)
{
    const char **names = ta_hostlist_expand(nodes, err);

    if (!names)
        return -1;
    qsort(names, ta_hostlist_count(nodes), sizeof(*names), compare_names);
    int status =
        ta_hostlist_compress(names, ta_hostlist_count(nodes), out, err);

    free(names);
    return status;
}

static int show_machine(const struct ta_machine *machine, bool as_json)
{
    struct ta_buffer names = {0};
    struct ta_error err;
    int status = write_sorted(ta_machine_nodes(machine), &names, &err)
                     ? cli_fail(&err)
                 : as_json ? show_json(machine, names.data)
                           : show_text(machine, names.data);

    ta_buffer_clear(&names);
    return status;
}

static int show_nothing(bool as_json)
{
    struct ta_json json = {0};

    if (!as_json) {
        puts("Network   none: all nodes count as under one switch");
        return CLI_OK;
    }
    ta_json_open_object(&json, NULL);
    ta_json_put_u64(&json, "version", 1);
    ta_json_put_string(&json, "network", "none");
    ta_json_put_u64(&json, "nodes", 0);
    ta_json_put_u64(&json, "switches", 0);
    return cli_output_json(&json);
}

static int show_node(const struct ta_machine *machine, char *const *operands,
                     bool as_json)
{
    const struct ta_network *network = ta_machine_network(machine);
    struct ta_json json = {0};
    uint32_t at[TA_MAX_AXES];
    uint32_t node;

    if (find_nodes(machine, operands[0], operands + 1, 1, &node))
        return CLI_FAILED;
    double bandwidth = network->ops->node_bandwidth(network, node) / TA_GIGA;

    network->ops->locate(network, node, at);
    if (!as_json) {
        printf("%s: at (", operands[1]);
        for (unsigned axis = 0; axis < network->axes; axis++)
            printf("%s%u", axis ? "," : "", at[axis]);
        printf("), %g GB/s\n", bandwidth);
        return CLI_OK;
    }
    ta_json_open_object(&json, NULL);
    ta_json_put_u64(&json, "version", 1);
    ta_json_put_string(&json, "node", operands[1]);
    ta_json_put_double(&json, "bandwidth", bandwidth);
    ta_json_open_array(&json, "coordinates");
    for (unsigned axis = 0; axis < network->axes; axis++)
        ta_json_put_u64(&json, NULL, at[axis]);
    return cli_output_json(&json);
}

static int machine_show(int argc, char **argv)
{
    struct problem_args args = {0};
    bool json = false;
    const struct ta_option options[] = {
        READING_OPTIONS(&args), CLI_JSON_OPTION(&json), {0}};
    const struct ta_usage usage = {
        .program = "topoaware machine show",
        .operands = "M [NODE]",
        .summary =
            "Show what was understood of a machine and what was guessed, "
            "or where one node is.",
        .options = options,
        .min_operands = 1,
        .max_operands = 2,
        .notes = NOTES};
    int count = cli_parse(&usage, argc, argv);
    struct problem problem = {0};

    args.machine = argv[0];
    int status = problem_load_machine(&args, &problem);

    if (status == CLI_OK)
        status = !problem.machine ? show_nothing(json)
                 : count == 2     ? show_node(problem.machine, argv, json)
                                  : show_machine(problem.machine, json);
    problem_clear(&problem);
    return status;
}

static int print_hops(const struct ta_machine *machine, char *const *operands,
                      bool as_json)
{
    const struct ta_network *network = ta_machine_network(machine);
    struct ta_json json = {0};
    uint32_t nodes[2] = {0};

    if (find_nodes(machine, operands[0], operands + 1, 2, nodes))
        return CLI_FAILED;
    uint32_t hops = nodes[0] == nodes[1]
                        ? 0
                        : network->ops->hops(network, nodes[0], nodes[1]);

    if (hops == TA_NO_PATH)
        return cli_failf("%s has no path from %s to %s", operands[0],
                         operands[1], operands[2]);
    if (!as_json) {
        printf("%u\n", hops);
        return CLI_OK;
    }
    ta_json_open_object(&json, NULL);
    ta_json_put_u64(&json, "version", 1);
    ta_json_put_u64(&json, "hops", hops);
    ta_json_put_double(&json, "routed_hops",
                       hops && network->ops->distance
                           ? network->ops->distance(network, nodes[0], nodes[1])
                           : hops);
    return cli_output_json(&json);
}

static int machine_hops(int argc, char **argv)
{
    struct problem_args args = {0};
    bool json = false;
    const struct ta_option options[] = {
        READING_OPTIONS(&args), CLI_JSON_OPTION(&json), {0}};
    const struct ta_usage usage = {
        .program = "topoaware machine hops",
        .operands = "M NODE NODE",
        .summary = "Count the links on the direct route between two nodes: 2 "
                   "under one switch.",
        .options = options,
        .min_operands = 3,
        .max_operands = 3,
        .notes = NOTES};

    cli_parse(&usage, argc, argv);
    struct ta_machine *machine = load(&args, argv[0]);
    int status = machine ? print_hops(machine, argv, json) : CLI_FAILED;

    ta_machine_destroy(machine);
    return status;
}

static int machine_import(int argc, char **argv)
{
    struct problem_args args = {0};
    const char *output = NULL;
    const struct ta_option options[] = {
        READING_OPTIONS(&args), CLI_OUTPUT_OPTION(&output), {0}};
    const struct ta_usage usage = {
        .program = "topoaware machine import",
        .operands = "M",
        .summary = "Write a machine as machine YAML, to keep or to edit.",
        .options = options,
        .min_operands = 1,
        .max_operands = 1,
        .notes = NOTES};
    struct ta_buffer text = {0};
    struct ta_error err;

    cli_parse(&usage, argc, argv);
    struct ta_machine *machine = load(&args, argv[0]);
    int status = !machine ? CLI_FAILED
                 : ta_machine_write(machine, NULL, &text, &err)
                     ? cli_fail(&err)
                     : cli_output(&text, output);

    ta_buffer_clear(&text);
    ta_machine_destroy(machine);
    return status;
}

/* Slurm's name for this node, else its short host name. */
static const char *own_name(char host[TA_HOST_BYTES])
{
    const char *name = getenv("SLURMD_NODENAME");

    if (name && *name)
        return name;
    if (gethostname(host, TA_HOST_BYTES - 1) == 0)
        host[strcspn(host, ".")] = '\0';
    return host;
}

static int machine_locate(int argc, char **argv)
{
    const char *root = "";
    bool all = false;
    const struct ta_option options[] = {
        {"all", NULL, "ask Cray RCA for every node, with no srun",
         .flag = &all},
        {"root", "DIR", "where the node's /etc, /proc and /sys are",
         .text = &root},
        {0}};
    const struct ta_usage usage = {
        .program = "topoaware machine locate",
        .summary = "Print where this node of a Cray is, as a line of a machine "
                   "file.",
        .options = options,
        .notes = "To describe a whole machine:\n  srun -N NODES "
                 "--ntasks-per-node=1 topoaware machine locate >machine.txt\n"};
    char host[TA_HOST_BYTES] = "";
    struct ta_buffer text = {0};
    struct ta_error err;

    cli_parse(&usage, argc, argv);
    int failed = all ? ta_rca_write_all(&text, &err)
                     : ta_locate_node(own_name(host), root, &text, &err);
    int status = failed ? cli_fail(&err) : cli_output(&text, NULL);

    ta_buffer_clear(&text);
    return status;
}

int cmd_machine(int argc, char **argv)
{
    static const struct cli_command commands[] = {
        {"show", "tell what was understood and what was guessed", machine_show},
        {"hops", "count the links between two nodes", machine_hops},
        {"import", "write any machine as machine YAML", machine_import},
        {"locate", "print where this node of a Cray is", machine_locate},
        {0},
    };

    return cli_dispatch("topoaware machine",
                        "Show, query and import a machine's network.", commands,
                        argc, argv);
}
