#!/usr/bin/env bats
# topoaware machine, and the example machines.
# shellcheck disable=SC2154 # bats sets stderr
load helper

setup() {
    command_setup
    SAMPLES=$BATS_TEST_DIRNAME/../fuzz/seeds/machine
    EXAMPLES=$(dirname "$(command -v topoaware)")/../share/topoaware/machines
}

machine() {
    topoaware machine "$@"
}

use_own_scontrol() {
    chmod +x bin/scontrol
    PATH=$PWD/bin:$PATH
}

@test "show tells what was understood and what was guessed" {
    same "$(machine show "$SAMPLES/tree.scontrol" --assume taper=1)" "$(
        cat <<'END'
Read as   scontrol show topology
Network   graph: 2 levels of switches, no cycles
Nodes     4: n[1-4]
Switches  3
Links     node: 12.5 GB/s
          level1: 25 GB/s
          within a node: 25 GB/s, a guess (within_node_bandwidth=25)
Latency   within a node: 0.25 us, a guess (within_node_latency=0.25)
          under one switch: 1.2 us, a guess (between_nodes_latency=1.2)
          each further hop: 0.25 us, a guess (hop_latency=0.25)
Assumed   a node's link carries 12.5 GB/s each way (node_bandwidth=12.5)
          a switch's uplinks carry 1/1 of the bandwidth of the nodes below it, and at least one node's (taper=1), as given

To change a guess, give --assume KEY=VALUE, or edit the output of `machine import`.
END
    )"
    same "$(field '[.version, .nodes, .switches, .assumptions[1]]' \
        machine show --json "$SAMPLES/records.ibnet")" \
        '[1,3,2,"adapters that name no host, 1 in all, are left out"]'
    same "$(machine show "$SAMPLES/slurm.yaml" n5 --topology cube)" \
        'n5: at (0,1,0), 12.5 GB/s'
}

@test "hops is one number, and a Cray's dragonfly routes adaptively" {
    set -- "$SAMPLES/xc.xtprocadmin" nid00001 nid00384
    same "$(machine hops "$@")" 7
    same "$(field .routed_hops machine hops --json "$@")" 8.5
    same "$(field .routed_hops machine hops --json "$@" --routing direct)" 7
    same "$(field .routed_hops machine hops --json "$@" --routing indirect)" 10
    refuses 1 'no path from n1 to n3' machine hops "$SAMPLES/ports.ibnet" n1 n3
    refuses 1 "no node 'n9'" machine hops "$SAMPLES/ports.ibnet" n1 n9
    refuses 2 'topoaware machine hops' machine hops "$SAMPLES/ports.ibnet" n1
}

@test "each installed example lowers hop-bytes, and its import maps the same" {
    local file job=(--profile stencil:16x16 --nodes 'n[001-004,041-044,081-088]')
    same "$(cd "$EXAMPLES" && echo *)" "$(cd "$BATS_TEST_DIRNAME/../../etc/machines" && echo *)"
    for file in "$EXAMPLES"/*; do
        same "$(field .node_names machine show --json "$file" 2>warnings)" 'n[001-128]'
        same "$(<warnings)" ''
        machine import "$file" -o copy.yaml
        topoaware map --quiet --effort fast "${job[@]}" --machine "$file" -o hosts
        same "$(topoaware map --quiet --effort fast "${job[@]}" --machine copy.yaml)" "$(<hosts)"
        same "$(field '.hop_bytes < .baseline.hop_bytes' \
            topoaware score --json "${job[@]}" --machine copy.yaml hosts)" true
    done
}

@test "latencies are assumed, shown and imported, and guesses stay guesses" {
    local figures='[.within_node_bandwidth, .between_nodes_latency, .hop_latency, .guessed]'
    local want='[40,30,0.25,["link_classes","within_node_latency","hop_latency"]]'
    set -- "$SAMPLES/tree.conf" --assume between_nodes_latency=30,within_node_bandwidth=40
    same "$(field "$figures" machine show --json "$@")" "$want"
    machine import "$@" -o copy.yaml
    same "$(field "$figures" machine show --json copy.yaml)" "$want"
    contains "$(machine show copy.yaml)" $'under one switch: 30 us\n'
    run -0 --separate-stderr machine show copy.yaml --assume between_nodes_latency=2
    contains "$stderr" 'assuming between_nodes_latency=2 changes nothing'
    refuses 1 'expected a number from 0.001' machine show "$1" --assume within_node_latency=2e-7
    refuses 1 'or group=cabinet|chassis' machine show "$1" --assume latency=2
}

@test "an option that changes nothing earns a warning" {
    machine import "$SAMPLES/tree.conf" --assume node_bandwidth=25 -o copy.yaml
    run -0 --separate-stderr machine hops copy.yaml n1 n2 --assume node_bandwidth=25
    same "$stderr" ''
    run -0 --separate-stderr machine hops copy.yaml n1 n2 --assume node_bandwidth=50 \
        --routing indirect --topology fat
    contains "$stderr" 'assuming node_bandwidth=50 changes nothing'
    contains "$stderr" 'only a dragonfly has a choice of routing'
    contains "$stderr" 'one topology, with no name'
    refuses 1 "cannot assume 'speed=1'" machine show copy.yaml --assume speed=1
    refuses 1 'no topology thin among (blocks, fat,' \
        machine show "$SAMPLES/slurm.yaml" --topology thin
}

@test "a missing child is named where it is included, and an empty one loads" {
    mkdir etc
    printf 'SwitchName=s0 Nodes=n[1,3]\nSwitchName=s1 Nodes=n[2,4]\ninclude top.conf\n' >etc/topology.conf
    printf '# the root\nSwitchName=top Switches=s[0-1,9]\n' >etc/top.conf
    refuses 1 'etc/top.conf:2: the switch s9 is not defined' machine show etc/topology.conf
    echo SwitchName=s9 >>etc/topology.conf
    same "$(machine hops etc/topology.conf n1 n2)" 4
}

@test "the job's partition picks among the topologies that Slurm is running" {
    mkdir bin
    cp "$SAMPLES/slurm.yaml" topoconf
    printf 'PartitionName=%s\n   Topology=%s\n' usual '(null)' gpu cube small level >partitions
    # shellcheck disable=SC2016 # expanded by the script
    printf '#!/bin/sh\ncat "$3"\n' >bin/scontrol
    use_own_scontrol
    same "$(SLURM_JOB_PARTITION=usual field .nodes machine show --json slurm)" 4
    same "$(SLURM_JOB_PARTITION=gpu field .nodes machine show --json slurm)" 24
    same "$(SLURM_JOB_PARTITION=gpu field .nodes machine show --json slurm --topology loop)" 5
    same "$(SLURM_JOB_PARTITION=small field .network machine show --json slurm)" none
}

@test "where Slurm keeps its partitions private, its topologies are still read" {
    mkdir bin
    cp "$SAMPLES/slurm.yaml" topoconf
    echo 'slurm_load_partitions error: Access/permission denied' >complaint
    # shellcheck disable=SC2016 # expanded by the script
    printf '#!/bin/sh\n[ "$3" != partitions ] || { cat complaint >&2; exit 1; }\ncat "$3"\n' >bin/scontrol
    use_own_scontrol
    same "$(SLURM_JOB_PARTITION=gpu field .nodes machine show --json slurm 2>said)" 4
    contains "$(<said)" 'its default topology is used; --topology picks another'
    same "$(field .nodes machine show --json slurm --topology cube)" 24
    echo 'slurm_load_partitions error: Unable to contact slurm controller' >complaint
    refuses 1 'Unable to contact' machine show slurm
}

@test "locate prints a node's xname and hsn addresses as a machine file" {
    mkdir -p node/etc/cray node/sys/class/net/hsn{0,1}
    export SLURMD_NODENAME=nid7
    echo x1000c2s3b1n0 >node/etc/cray/xname
    echo 02:00:00:00:28:c5 >node/sys/class/net/hsn0/address
    echo 02:00:00:00:28:85 >node/sys/class/net/hsn1/address
    machine locate --root node >found
    contains "$(<found)" 'nid7 xname=x1000c2s3b1n0 hsn0=02:00:00:00:28:c5 hsn1=02:00:00:00:28:85'
    same "$(machine show found nid7)" 'nid7: at (5,2), 50 GB/s'
    echo 'two words' >node/etc/cray/xname
    refuses 1 'node/etc/cray/xname: expected one word' machine locate --root node
}

@test "100,000 nodes load, and more than the limits is refused, in 200 MB" {
    local case
    ulimit -v 200000
    awk 'BEGIN {
        for (s = 0; s < 2000; s++) print "SwitchName=s" s, "Nodes=n[" 50 * s "-" 50 * s + 49 "]"
        for (s = 0; s < 2; s++) print "SwitchName=top" s, "Switches=s[0-1999]"
    }' >large.conf
    same "$(machine hops large.conf n0 n99999)" 4
    for case in 'SwitchName=s Nodes=n[1-99999999999]' \
        'SwitchName=s Nodes=a[1-1000]b[1-1000]c[1-1000]' \
        'TorusName=t Dims=9999x9999x9999' \
        'Include huge' \
        'n1 mesh=9999/9999/9999' \
        '{network: torus, dims: [1000, 1000, 1000], nodes: n1}' \
        '{network: dragonfly, groups: 100000, routers_per_group: 10, nodes: n1}' \
        '{network: matrix, nodes: "n[1-100000]"}' \
        '{network: graph, switches: [name: &s "s[1-9999]"], links: [{from: *s, to: *s}]}'; do
        echo "$case" >huge
        refuses 1 'limit of' machine show huge
    done
    truncate --size=257M huge
    refuses 1 'huge: larger than the limit' machine show huge
}
