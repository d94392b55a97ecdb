#!/usr/bin/env bats
# Where mapd gets the machine from, and how it follows changes. scontrol is a
# script here; tests/system/mapd.bats asks a real one.
load helper
load ../mapd/helpers

# scontrol prints the file show.WHAT, as releases before 25.05 do if there is
# no show.topoconf.
setup() {
    mapd_setup
    cat >scontrol <<END
#!/bin/sh
cd '$PWD'
echo "\$*\$SLURM_TOPO_LEN" >>calls
[ ! -e hang ] || exec sleep 600
[ ! -e complaint ] || { cat complaint >&2; exit 0; }
[ ! -e "private.\$3" ] || { echo "slurm_load_\$3 error: Access/permission denied" >&2; exit 1; }
[ -e "show.\$3" ] || { echo "invalid entity:\$3 for keyword:show" >&2; exit 1; }
cat "show.\$3"
END
    chmod +x scontrol
    show_tree 1,3 2,4
    configure "scontrol: $PWD/scontrol" 'refresh_s: 0'
}

teardown() { mapd_teardown; }

show_tree() {
    printf '%s\n' "SwitchName=s0 Level=0 LinkSpeed=1 Nodes=n[$1]" \
        "SwitchName=s1 Level=0 LinkSpeed=1 Nodes=n[$2]" \
        'SwitchName=top Level=1 LinkSpeed=1 Nodes=n[1-4] Switches=s[0-1]' \
        >show.topology
}

# A request does not wait long for a renewal, so a change may take a few.
before_is() {
    same "$(ask .before "${@:2}")" "$1"
}

error_has() {
    step >/dev/null
    contains "$(field .machine_error topoaware status --socket "$SOCKET" --json)" "$1"
}

@test "Slurm is asked at the first need, and then left alone" {
    configure "scontrol: $PWD/scontrol"
    SLURM_TOPO_LEN=10 start_mapd
    [ ! -e calls ]
    maps_pairs
    same "$(ask .machine --effort fast)" slurm
    same "$(<calls)" $'--all show topoconf\n--all show topology'
    show_tree 1,2 3,4
    reload_mapd
    eventually before_is 4000
}

@test "a changed topology is followed, and a broken or absent one is not" {
    start_mapd
    maps_pairs
    echo 'SwitchName=up Level=2 LinkSpeed=1 Nodes=n[1-4] Switches=top,s9' >>show.topology
    eventually error_has s9
    maps_pairs
    echo 'slurm_load_topo error: Unable to contact slurm controller' >complaint
    eventually error_has 'Unable to contact'
    maps_pairs
    rm complaint
    show_tree 1,2 3,4
    eventually before_is 4000
    status_is .machine_error null
}

@test "a controller that hangs does not hold up steps" {
    start_mapd
    maps_pairs
    touch hang
    maps_pairs --effort fast
}

@test "with no topology, or none to be had, ranks are grouped by node" {
    local problem=(--nodes 'n1,n2' --counts 2)
    sed -i 's/^1 2/1 3/; s/^3 4/2 4/' pairs
    echo 'slurm_load_topo error: Unable to contact slurm controller' >complaint
    start_mapd
    same "$(ask '[.machine, .before, .after]' "${problem[@]}")" '["none",4000,0]'
    contains "$(ask '.notes[]' "${problem[@]}")" 'could not get the topology'
    echo 'scontrol: error: No topology information available' >complaint
    has_no_note() {
        same "$(ask '[.machine, .after, .notes]' "${problem[@]}")" '["none",0,[]]'
    }
    eventually has_no_note
}

write_topologies() {
    cat >"$1" <<END
- topology: mixed
  cluster_default: true
  tree:
    switches:
      - {switch: top, children: "s[0-1]"}
      - {switch: s0, nodes: "n[1,3]"}
      - {switch: s1, nodes: "n[2,4]"}
- topology: sorted
  tree:
    switches:
      - {switch: top, children: "s[0-1]"}
      - {switch: s0, nodes: "n[1-2]"}
      - {switch: s1, nodes: "n[3-4]"}
- topology: level
  flat: true
END
}

@test "the job's partition picks the topology" {
    write_topologies show.topoconf
    printf 'PartitionName=%s\n   AllowGroups=ALL %s\n\n' main '' \
        gpu Topology=sorted gpu2 Topology=level >show.partitions
    start_mapd
    same "$(ask '[.topology, .before]' --partition main)" '["",8000]'
    same "$(ask '[.topology, .before]' --partition gpu)" '["sorted",4000]'
    same "$(ask '[.cause, .topology]' --partition gpu2)" '["none","level"]'
}

@test "where Slurm keeps its partitions private, the settings name their topologies" {
    write_topologies show.topoconf
    touch private.partitions
    configure "scontrol: $PWD/scontrol" 'partitions: {gpu: sorted}'
    start_mapd
    same "$(ask '[.machine, .before]' --partition main)" '["slurm",8000]'
    same "$(ask '[.topology, .before]' --partition gpu)" '["sorted",4000]'
}

@test "with a file of topologies, the settings name each partition's" {
    write_topologies topology.yaml
    configure 'partitions: {gpu: absent}'
    refuses 1 absent mapd --check --config mapd.yaml --machine topology.yaml
    configure 'partitions: {gpu: sorted}'
    start_mapd --machine topology.yaml
    before_is 8000
    before_is 4000 --partition gpu
}

@test "a file is followed, and the last good one kept while it names a missing child" {
    start_mapd --machine topology.conf
    cp topology.conf good
    for damage in 's/s\[0-1\]/&,s9/' 'd'; do
        sed "$damage" good >topology.conf
        eventually error_has topology.conf
        maps_pairs
    done
    grep 'keeping the last good one: .*topology.conf:3.*s9' log
    rm topology.conf
    eventually error_has 'No such file'
    maps_pairs
    { sed 's/1,3/1,2/; s/2,4/3,4/' good && echo SwitchName=s9; } >topology.conf
    eventually before_is 4000
    [ ! -e calls ]
}

@test "a file may include others, and a node that it lacks earns a note" {
    mv topology.conf switches.conf
    echo "Include $PWD/switches.conf" >topology.conf
    start_mapd --machine topology.conf
    maps_pairs
    contains "$(ask '.notes[]' --nodes 'n[1-3],stray')" stray
}
