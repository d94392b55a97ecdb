/* Each kind of machine file. The samples are the fuzzer's seeds; those of
 * machine YAML pin format 1, and must load in every later release. */
#include "tests/unit/machine/helpers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/text/text.h"

static const struct sample {
    const char *file;
    const char *topology;
    const char *facts; /* source, network, nodes and switches */
    const char *hops;
} samples[] = {
    {"tree.conf", NULL, "topology.conf graph 4 4", "n1 n3 2, n1 n2 4"},
    {"parents.conf", NULL, "topology.conf graph 6 6",
     "n1 n2 2, n2 n3 2, n1 n3 4, n1 gpu08-ib -, gpu08-ib gpu09-ib 2"},
    {"cycle.conf", NULL, "topology.conf graph 2 5", "n1 n2 5"},
    {"block.conf", NULL, "topology.conf graph 8 4",
     "n1 n5 2, n1 n2 4, n3 n4 4, n2 n3 6"},
    {"ring.conf", NULL, "topology.conf torus 6 6", "n1 n4 3, n1 n6 5"},
    {"tree.scontrol", NULL, "scontrol show topology graph 4 3",
     "n1 n3 2, n1 n2 4"},
    {"block.scontrol", NULL, "scontrol show topology graph 6 3",
     "n1 n2 2, n1 n3 4, n3 n5 6"},
    {"rings.scontrol", NULL, "scontrol show topology graph 6 6",
     "n1 n4 3, n1 n3 4, n5 n6 3, n1 n5 -"},
    {"torus.scontrol", NULL, "scontrol show topology torus 16 16",
     "n01 n03 4, n01 n05 3, n01 n16 5"},
    {"slurm.yaml", NULL, "topology.yaml graph 4 3", "n1 n3 2, n1 n2 4"},
    {"slurm.yaml", "blocks", "topology.yaml graph 6 3", "n1 n2 2, n1 n5 6"},
    {"slurm.yaml", "loop", "topology.yaml torus 5 5", "n1 n5 3, n1 n4 4"},
    {"slurm.yaml", "cube", "topology.yaml torus 24 24",
     "n1 n3 4, n1 n4 3, n1 n9 3, n1 n13 3, n1 n19 6"},
    {"slurm.yaml", "patches", "topology.yaml torus 4 12",
     "n1 n2 3, n1 n3 5, n2 n4 5"},
    {"topoconf.yaml", "fat", "topology.yaml graph 4 3", "n1 n3 2, n1 n2 4"},
    {"records.ibnet", NULL, "ibnetdiscover graph 3 2",
     "n1 n2 2, n2 n3 2, n1 n3 3"},
    {"ports.ibnet", NULL, "ibnetdiscover graph 3 4", "n1 n2 4, n1 n3 -"},
    {"xc.xtprocadmin", NULL, "xtprocadmin dragonfly 6 5",
     "nid00004 nid00005 2, nid00001 nid00004 3, nid00004 nid00196 3, "
     "nid00001 nid00196 4, nid00001 nid00384 7, nid00001 nid00828 7"},
    {"xc.xtdb2proc", NULL, "xtdb2proc dragonfly 3 2",
     "nid00648 nid00649 2, nid00004 nid00648 7"},
    {"xe.xtdb2proc", NULL, "xtdb2proc torus 4 32",
     "nid00000 nid00001 2, nid00000 nid00030 3, nid00000 nid00110 4"},
    {"xnames.txt", NULL, "node locations dragonfly 5 4",
     "nid001 nid002 2, nid001 nid003 3, nid001 nid004 3, nid001 nid005 5"},
    {"hsn.txt", NULL, "node locations dragonfly 4 3",
     "nid001 nid002 2, nid001 nid003 3, nid001 nid004 5"},
    {"tree.yaml", NULL, "machine YAML tree 12 10",
     "r1n1 r1n2 2, r1n1 r1n3 4, r1n4 r2n1 6"},
    {"mesh.yaml", NULL, "machine YAML torus 3 20", "a b 2, a c 7"},
    {"dragonfly.yaml", NULL, "machine YAML dragonfly 16 16",
     "n0 n1 3, n0 n2 3, n0 n3 4, n1 n4 3, n2 n7 7"},
    {"graph.yaml", NULL, "machine YAML graph 4 4", "n1 n2 2, n1 n3 4, n1 n4 3"},
    {"matrix.yaml", NULL, "machine YAML matrix 4 2", "n1 n2 3, n1 n4 5"},
};

static void assert_sample(const struct sample *sample, const char *text)
{
    struct ta_machine *machine = machine_of(
        text, &(struct ta_machine_options){.topology = sample->topology});
    const struct ta_network *network = ta_machine_network(machine);
    char facts[128];

    snprintf(facts, sizeof(facts), "%s %s %u %u", ta_machine_source(machine),
             network->kind, network->nodes, network->switches);
    ck_assert_msg(!strcmp(facts, sample->facts), "%s: %s", sample->file, facts);
    assert_hops(machine, sample->hops);
    ta_machine_destroy(machine);
}

START_TEST(each_sample_gives_its_facts_however_it_is_saved)
{
    for (size_t i = 0; i < TA_COUNT(samples); i++) {
        struct ta_buffer text = read_sample(samples[i].file);
        struct ta_buffer saved = {0};

        assert_sample(&samples[i], text.data);
        ta_buffer_puts(&saved, "\xef\xbb\xbf\r\n");
        for (size_t at = 0; at + 1 < text.size; at++)
            ta_buffer_printf(&saved, "%s%c", text.data[at] == '\n' ? " \r" : "",
                             text.data[at]);
        assert_sample(&samples[i], saved.data);
        ta_buffer_clear(&saved);
        ta_buffer_clear(&text);
    }
}
END_TEST

START_TEST(tables_may_come_from_a_terminal_or_a_spreadsheet)
{
    static const char *const texts[] = {
        "$ scontrol show topology\nSwitchName=s Level=0 Nodes=nid0000[4-5]\n",
        "Nodes\nNID;(HEX);NODENAME\n4;0x4;c0-0c0s1n0\n;;\n5;0x5;c0-0c0s1n1\n",
        "node,xname\nnid00004,x1c0s0b0n0\n,\n\"nid00005\",\"X1C0S1B0N0\"\n",
        "srun: job 7 queued\nx1c0s0b0n0 nid00004\nx1c0s1b0n0 nid00005\n",
        ",node,xname\n0,nid00004,x1c0s0b0n0\n1,nid00005,x1c0s1b0n0\n",
        ("+--+--+\n| xname | Aliases | State |\n+--+--+\n"
         "| x1c0s0b0n0 | nid00004 | Ready |\n"
         "| x1c0s1b0n0 | nid00005 | Off   |\n+--+--+\n"),
        ("SW 1 1 0xa1 4x EDR - CA 2 1 0xb1 ( 'Bob's leaf' - 'nid00004 HCA' )\n"
         "SW 1 2 0xa1 4x EDR - CA 3 1 0xb2 ( 'Bob's leaf' - 'nid00005 HCA' )"),
    };

    for (size_t i = 0; i < TA_COUNT(texts); i++) {
        struct ta_machine *machine = machine_of(texts[i], NULL);

        ck_assert_uint_eq(ta_machine_network(machine)->nodes, 2);
        assert_hops(machine, "nid00004 nid00005 2");
        ta_machine_destroy(machine);
    }
}
END_TEST

#define LEAF "SwitchName=s0 Nodes=n[1-2]\n"
#define SLURM_TREE "- topology: t\n  tree:\n    switches:\n"
#define SLURM_TORUS                                                            \
    "- topology: t\n  torus3d:\n    toruses:\n    - name: p\n"                 \
    "      dims: {x: 2, y: 2, z: 1}\n"
#define REGION "      - {dims: {x: 2, y: 1, z: 1}, nodes: 'n1,n2'}\n"
#define IB_SWITCH "Switch 8 \"S-a1\" # \"leaf\"\n"
#define GRAPH "network: graph\nswitches: [{name: s0, nodes: n1}]\n"

#define BLOCKS                                                                 \
    "BlockName=a Nodes=n1\nBlockName=b Nodes=n2\nBlockName=c Nodes=n3\n"       \
    "BlockName=d Nodes=n4\nBlockName=e Nodes=n5\n"

START_TEST(what_slurm_takes_or_prints_is_read)
{
    static const char *const cases[][2] = {
        {BLOCKS, "n1 n2 4, n1 n3 6, n1 n5 8"},
        {BLOCKS "BlockLevels=0,2", "n1 n2 4, n1 n4 4, n1 n5 6"},
        {BLOCKS "BlockLevels=0-1", "n1 n2 4, n1 n3 6, n1 n5 6"},
        {BLOCKS "BlockSizes=1,2\nBlockSizes=3,12", "n1 n4 4, n1 n5 6"},
        {LEAF "SwitchName=MF0;s1:X/U1 Nodes=n3 LinkSpeed=UNLIMITED\n"
              "SwitchName=(top) Switches=s0,MF0;s[1]:X/U1",
         "n1 n3 4"},
        {"RingName=r*1 Nodes=n[1-3]\nRingName=r*2 Nodes=n4", "n1 n3 3"},
        {"SwitchName=s Level=0 LinkSpeed=1 Nodes=n[1-2]\n"
         "SwitchName=e Level=0 LinkSpeed=1 Nodes=\n"
         "SwitchName=m Level=1 LinkSpeed=1 Nodes= Switches=e\n",
         "n1 n2 2"},
        {"BlockName=a BlockIndex=0 Nodes=n[1-2] BlockSize=2\n"
         "BlockName=b BlockIndex=1 Nodes= BlockSize=2\n",
         "n1 n2 2"},
        {"RingName=r Nodes=n[1-2] RingSize=2\nRingName=e Nodes= RingSize=0",
         "n1 n2 3"},
        {"TorusName=t Dims=2x1x1 Nodes=n[1-2]\nTorusName=e Dims=2x1x1 Nodes=",
         "n1 n2 3"},
        {"topology: t\ntree: {switches: {switch: s, nodes: 'n1,n2'}}",
         "n1 n2 2"},
        {"- topology: t\n  block:\n    block_sizes: 1\n    blocks:\n"
         "    - {block: rack 1, nodes: n1}\n    - {block: rack 2, nodes: n2}",
         "n1 n2 4"},
        {SLURM_TORUS "      regions: {dims: {x: 2, y: 1, z: 1}, nodes: 'a,b'}",
         "a b 3"},
        {"# saved today\n%YAML 1.1\n---\n" SLURM_TREE
         "    - {switch: s, nodes: 'n1,n2', later_key: 1}",
         "n1 n2 2"},
    };

    for (size_t i = 0; i < TA_COUNT(cases); i++) {
        struct ta_machine *machine = machine_of(cases[i][0], NULL);

        assert_hops(machine, cases[i][1]);
        ta_machine_destroy(machine);
    }
}
END_TEST

START_TEST(a_broken_file_gets_its_line_and_cause)
{
    static const char *const cases[][2] = {
        {"# nothing\n", "f: it is empty"},
        {"\nhello world\n", "f:2: 'hello world' starts no known kind"},
        {LEAF "SwitchName=t Switches=s[0,9]", "f:2: the switch s9 is not def"},
        {LEAF "SwitchName=t Level=1 Switches=s9", "f:2: the switch s9 is not"},
        {SLURM_TREE "    - {switch: t, children: s9}", "f:4: the switch s9 is"},
        {GRAPH "links:\n- {from: s0, to: s9}", "f:4: links: the switch s9 is"},
        {LEAF LEAF, "f:2: s0 is defined twice"},
        {LEAF "SwitchName=t Switches=t", "f:2: the switch t is linked to its"},
        {LEAF "SwitchName=t Nodes=n3 Switches=s0",
         "f:2: a switch has Nodes or"},
        {"SwitchName=s Nodes= LinkSpeed=1", "f:1: Nodes has no value"},
        {"SwitchName=s Nodes=n1, n2", "f:1: 'n2' is not Key=Value"},
        {"SwitchName=s Node=n1", "f:1: SwitchName takes no key 'Node'"},
        {"\nSwitchName=s \\\nNodes=n[1-", "f:2: 'n[1-' has no closing bracket"},
        {LEAF "SwitchName=t Level=1 Nodes=n1", "f:2: an upper switch has no"},
        {LEAF "BlockName=b Nodes=n3", "f:2: BlockName belongs to another"},
        {"BlockName=b Nodes=n1\nBlockSizes=2,6", "f:2: each block size must"},
        {BLOCKS "BlockLevels=0-32", "f:6: '0-32' is not a block level"},
        {"SwitchName=s Level=1 Nodes=n1 Switches=", "f:1: an upper switch has"},
        {"%YAML 1.1\n---\n- {topology: default, tree: {}, flat: false}",
         "f:3: scontrol show topoconf is blank"},
        {"RingName=r Nodes=n[1,2,1]", "f:1: n1 is listed twice"},
        {"SwitchName=s", "f: it has no nodes"},
        {LEAF "Include more.conf", "f:2: Include cannot be followed"},
        {SLURM_TREE "    - {switch: s, node: n1}", "f:4: node: unknown key"},
        {SLURM_TREE "    - switch: s\n  flat: true",
         "f:2: tree: a topology is"},
        {SLURM_TORUS "      nodes: n[1-3]", "f:4: 3 nodes for 4 places"},
        {SLURM_TORUS "      regions:\n" REGION REGION, "f:8: the region overl"},
        {IB_SWITCH "[1] \"H-b1\"[1] # \"n1 HC", "f:2: the description has no"},
        {IB_SWITCH "[1] \"H-xyz\"[1]", "f:2: 'xyz' is not a GUID"},
        {"CA 1 1 0xb1 4x EDR - SW 2 1 0xa1 ( 'n1", "f:1: the line ends before"},
        {"4 0x4 c0-0c0s1n0\n5 0x6 c0-0c0s1n1", "f:2: expected a NID"},
        {"4 0x4 c0-0c0s1n0\n4 0x4 c0-0c0s1n0", "f:2: nid00004 is on line 1"},
        {"30 0x1e c0-0c0s0n2", "f: this looks like a Cray XE or XK"},
        {"processor_id=1,x_coord=1,y_coord=2", "f:1: a record needs"},
        {"a x1c0s0b0n0\na x2c0s0b0n0", "f:2: line 1 puts a somewhere else"},
        {"a x1c0s0b0n0\nb xname=x1c0", "f:2: 'xname=x1c0' is not a valid"},
        {"a x1c0s0b0n0\nb hsn0=02:00:00:00:28:45", "f:2: b lacks the kind"},
        {"a x1c0s0b0n0\nsrun: error: b", "f:2: 'srun: error: b' does not give"},
        {"format: 2\nnetwork: tree", "f:1: format: this release reads format"},
        {"network: tree\nfanout: [2]\nnodes: n[1-3]",
         "f:3: nodes: 3 nodes, but"},
        {"network: tree\nfanout: [2]\nnodes: a,a",
         "f:3: nodes: a is listed tw"},
        {"network: torus\ndims: [2]\nbandwidth: 1,5",
         "f:3: bandwidth: expected"},
        {"network: mesh\ndims: [2]\nrouters:\n- {at: [2], nodes: a}",
         "f:4: at: expected a whole number from 0 to 1"},
        {GRAPH "Switches: []", "f:3: Switches: the key is given twice"},
    };
    struct ta_error err;

    for (size_t i = 0; i < TA_COUNT(cases); i++) {
        const char *text = cases[i][0];

        ck_assert_msg(
            !ta_machine_parse(text, strlen(text), "f", NULL, NULL, &err),
            "it loaded: %s", text);
        ck_assert_msg(ta_span_starts(ta_span_of(err.message), cases[i][1]) &&
                          err.code == TA_EINPUT,
                      "%s, not %s", err.message, cases[i][1]);
    }
}
END_TEST

/* mapd goes on with no machine for these, and serves the other partitions. */
START_TEST(a_flat_or_empty_topology_is_sound_but_no_network)
{
    static const char *const texts[] = {
        "- {topology: t, flat: true}",
        "- {topology: t, flat: {alpha_step_rank: true}}",
        "- {topology: t, tree: {switches: []}}",
        "- {topology: t, block: {blocks: [block: b]}}",
        "- {topology: t, ring: {rings: [ring: r]}}",
        SLURM_TREE "    - {switch: top, children: s}\n    - switch: s",
        SLURM_TORUS,
        "SwitchName=s Level=0 LinkSpeed=1 Nodes=",
    };
    struct ta_error err;

    for (size_t i = 0; i < TA_COUNT(texts); i++) {
        ck_assert_ptr_null(ta_machine_parse(texts[i], strlen(texts[i]), "f",
                                            NULL, NULL, &err));
        ck_assert_msg(err.code == TA_EUNSUPPORTED, "%s", err.message);
    }
}
END_TEST

/* In GB/s: the slowest link of a class. */
static double slowest(const struct ta_machine *machine, const char *class)
{
    const struct ta_network *network = ta_machine_network(machine);
    double least = 0;

    for (uint32_t i = 0; i < network->links; i++) {
        struct ta_link link = network->ops->link(network, i);

        if (!strcmp(network->class_names[link.class], class) &&
            (least == 0 || link.bandwidth < least))
            least = link.bandwidth;
    }
    return least / TA_GIGA;
}

START_TEST(bandwidths_are_read_or_assumed_or_overridden)
{
    static const struct {
        const char *file;
        const char *assume;
        const char *class;
        double bandwidth;
        bool idle; /* the assumption changes nothing, and earns a warning */
    } cases[] = {
        {"tree.scontrol", NULL, "node", 12.5, false},
        {"tree.scontrol", "node_bandwidth=40", "level1", 40, false},
        {"tree.scontrol", "taper=1", "level1", 25, false},
        {"tree.scontrol", "link_bandwidth=7", "level1", 7, false},
        {"tree.scontrol", "global_bandwidth=7", "level1", 12.5, true},
        {"block.scontrol", "taper=0.5", "level2", 50, false},
        {"ring.conf", "link_bandwidth=3", "x", 3, false},
        {"records.ibnet", NULL, "node", 4, false},
        {"records.ibnet", NULL, "level1", 37.5, false},
        {"records.ibnet", "node_bandwidth=1", "node", 4, true},
        {"ports.ibnet", "node_bandwidth=1", "node", 1, false},
        {"ports.ibnet", NULL, "level1", 50, false},
        {"xe.xtdb2proc", "link_bandwidth=8,cray=xk", "y", 4, false},
        {"xe.xtdb2proc", "cray=xc", "chassis", 5.25, false},
        {"hsn.txt", NULL, "node", 50, false},
        {"hsn.txt", "taper=1", "global", 150, false},
        {"xnames.txt", "global_bandwidth=9,group=chassis", "global", 9, false},
        {"tree.yaml", "node_bandwidth=1", "node", 10, true},
        {"graph.yaml", NULL, "level1", 7, false},
    };

    for (size_t i = 0; i < TA_COUNT(cases); i++) {
        struct ta_buffer text = read_sample(cases[i].file);
        struct ta_machine_options options = {.assume = cases[i].assume};
        struct ta_warnings warnings = {0};
        struct ta_machine *machine = ta_machine_parse(
            text.data, text.size, "f", &options, &warnings, NULL);
        double bandwidth = slowest(machine, cases[i].class);

        ck_assert_msg(bandwidth == cases[i].bandwidth &&
                          warnings.count == cases[i].idle,
                      "case %zu: %g GB/s; %s", i, bandwidth, warnings.lines[0]);
        ta_machine_destroy(machine);
        ta_buffer_clear(&text);
    }
}
END_TEST

START_TEST(infiniband_speeds_are_read_in_both_forms)
{
    static const struct {
        const char *speed;
        double bandwidth;
    } cases[] = {{"1xSDR", 0.25}, {"4xFDR10", 5}, {"12xQDR", 12},
                 {"2xNDR", 25},   {"4xXDR", 100}, {"4x XDR", 100}};

    for (size_t i = 0; i < 2 * TA_COUNT(cases); i++) {
        char text[128];

        snprintf(text, sizeof(text),
                 i % 2 ? "CA 1 1 0xb1 %s - SW 2 1 0xa1 ( 'n1' - 'leaf' )"
                       : IB_SWITCH "[1] \"H-b1\"[1] # \"n1\" lid 1 %s s=1 w=2",
                 cases[i / 2].speed);
        struct ta_machine *machine = machine_of(text, NULL);

        ck_assert_double_eq(slowest(machine, "node"), cases[i / 2].bandwidth);
        ta_machine_destroy(machine);
    }
}
END_TEST

START_TEST(a_name_on_adapters_all_over_the_fabric_is_no_host)
{
    struct ta_buffer text = {0};

    for (unsigned leaf = 0; leaf <= TA_MAX_RAILS; leaf++)
        ta_buffer_printf(&text,
                         "Switch 8 \"S-a%u\"\n"
                         "[1] \"H-b%u\"[1] # \"debian HCA-1\"\n"
                         "[2] \"H-c%u\"[1] # \"n%u HCA-1\"\n",
                         leaf, leaf, leaf, leaf);
    struct ta_machine *machine = machine_of(text.data, NULL);

    ck_assert_uint_eq(ta_machine_network(machine)->nodes, TA_MAX_RAILS + 1);
    ck_assert_uint_eq(ta_machine_find(machine, "debian"), TA_NO_NODE);
    ta_machine_destroy(machine);
    ta_buffer_clear(&text);
}
END_TEST

TEST_CASE(formats, each_sample_gives_its_facts_however_it_is_saved,
          tables_may_come_from_a_terminal_or_a_spreadsheet,
          what_slurm_takes_or_prints_is_read,
          a_broken_file_gets_its_line_and_cause,
          infiniband_speeds_are_read_in_both_forms,
          a_name_on_adapters_all_over_the_fabric_is_no_host,
          a_flat_or_empty_topology_is_sound_but_no_network,
          bandwidths_are_read_or_assumed_or_overridden)
