#!/usr/bin/env bats
# topoaware map and score.
load helper

# n1 and n3 share a switch, and n2 and n4 the other.
setup() {
    command_setup
    cat >topology.conf <<'END'
SwitchName=s0 Nodes=n[1,3]
SwitchName=s1 Nodes=n[2,4]
SwitchName=top Switches=s[0-1]
END
    matrix 4 '1 3 1000' '2 4 1000' >pairs.mtx
    matrix 4 '1 2 1000' '2 3 1000' '3 4 1000' >chain.mtx
}

# matrix RANKS ENTRY...
matrix() {
    printf '%s\n' '%%MatrixMarket matrix coordinate integer general' \
        "$1 $1 $(($# - 1))" "${@:2}"
}

map() {
    topoaware map --quiet --machine topology.conf "$@"
}

score() {
    topoaware score --json --machine topology.conf "$@"
}

counts() {
    sort "$1" | uniq -c | xargs
}

@test "score gives the figures worked out by hand" {
    same "$(field '[.hop_bytes, .internode_bytes, .ranks, .nodes]' \
        score --profile pairs.mtx --nodes n1,n2)" "[8000,2000,4,2]"
    same "$(field .hop_bytes score --profile pairs.mtx --nodes n1,n3)" 4000
    same "$(field '.link_classes[0] | [.links, .max_bytes, .histogram[7]]' \
        score --profile pairs.mtx --nodes n1,n2)" "[2,2000,2]"
}

@test "map brings pairs together, and tells the gain on stderr" {
    topoaware map --profile pairs.mtx --machine topology.conf --nodes n1,n2 \
        --pin 0 >hosts 2>said
    same "$(xargs <hosts)" "n1 n2 n1 n2"
    contains "$(<said)" "pairs.mtx: hop-bytes -100%, busiest link -100%"
}

@test "map and the report say what no order can beat" {
    echo 'SwitchName=s Nodes=n[1-8]' >topology.conf
    local cubes=(--profile 'stencil:4x4x4,bytes=1000' --machine topology.conf --nodes 'n[1-8]')
    same "$(field '[.after.hop_bytes, (.lower_bound.hop_bytes | round)]' \
        topoaware map --json --quiet "${cubes[@]}")" "[384000,384000]"
    same "$(field '.lower_bound.max_congestion / .after.max_congestion * 1000 | round' \
        topoaware report --json "${cubes[@]}")" 1000
    contains "$(topoaware report "${cubes[@]}")" "No order can lower hop-bytes further."
    contains "$(topoaware report "${cubes[@]}" --algorithm cyclic)" \
        "No order can bring hop-bytes below 384 kB, a further -"
}

@test "ranks follow switches, whatever the order of the names" {
    for nodes in 'n[1-4]' 'n[3,1,4,2]'; do
        for format in hostfile cray rankfile taskmap json; do
            map --profile chain.mtx --nodes "$nodes" --format $format -o order
            # One edge crosses the top: 2 + 4 + 2 links.
            same "$(field .hop_bytes score --profile chain.mtx \
                --nodes "$nodes" --hostfile order)" 8000
        done
    done
}

@test "an order that is not its own inverse is right in every format" {
    printf 'n2\nn3\nn1\n' >hosts
    matrix 3 >silent.mtx
    set -- --profile silent.mtx --hostfile hosts --nodes 'n[1-3]' --format
    same "$(map "$@" hostfile | xargs)" "n2 n3 n1"
    same "$(map "$@" cray | xargs)" "2 0 1"
    same "$(map "$@" taskmap)" "[[1,2,1,1],[0,1,1,1]]"
    same "$(field .node_of map "$@" json)" "[1,2,0]"
}

@test "score sets another order against the baseline" {
    echo 0,2,1,3 >MPICH_RANK_ORDER
    set -- --profile pairs.mtx --nodes n1,n2 MPICH_RANK_ORDER
    same "$(field '[.hop_bytes, .baseline.hop_bytes]' score "$@")" "[0,8000]"
    contains "$(topoaware score --machine topology.conf "$@" | tr -s ' ')" \
        "WH 0 B 8 kB -100%"
    printf 'n1\nn1\nn1\nn2\n' >MPICH_RANK_ORDER
    refuses 1 "puts 3 ranks on n1, where the job has 2" score "$@"
}

@test "unlike nodes keep their counts" {
    map --profile pairs.mtx --nodes n1,n2 --tasks-per-node 3,1 -o hosts
    same "$(counts hosts)" "3 n1 1 n2"
    map --profile stencil:7,shuffle=1 --nodes 'n[1-3]' \
        --tasks-per-node '3(x2),1' -o hosts
    same "$(counts hosts)" "3 n1 3 n2 1 n3"
}

@test "equal traffic everywhere, or none, leaves the order as it is" {
    matrix 16 >silent.mtx
    for profile in alltoall:16 silent.mtx; do
        set -- --profile $profile --nodes 'n[1-4]'
        map "$@" -o hosts
        same "$(uniq -c hosts | xargs)" "4 n1 4 n2 4 n3 4 n4"
        contains "$(topoaware map --machine topology.conf "$@" 2>&1)" \
            "the order is unchanged"
    done
}

@test "the answer does not depend on the threads" {
    set -- --profile stencil:8x8x4,shuffle=3 --nodes 'n[1-4]' --seed 5
    map "$@" --threads 1 -o one
    map "$@" --threads 3 -o three
    cmp one three
}

@test "pinned ranks stay, under any algorithm" {
    for algorithm in auto random; do
        map --profile stencil:4x4,shuffle=2 --nodes 'n[1-4]' --pin 0,6-9 \
            --algorithm $algorithm -o hosts
        same "$(sed -n '1p;7,10p' hosts | xargs)" "n1 n2 n2 n3 n3"
    done
}

@test "a search that is cut short says so, and its answer is sound" {
    set -- --profile stencil:16x16x16,shuffle=1 --nodes 'n[1-4]' \
        --time-limit 0.000001
    map "$@" -o hosts 2>said
    contains "$(<said)" "cut short"
    same "$(counts hosts)" "1024 n1 1024 n2 1024 n3 1024 n4"
    same "$(field '.cut_short and .after.hop_bytes <= .before.hop_bytes' \
        map "$@" --json)" true
}

@test "an input that never ends costs only the time limit" {
    local writer
    mkfifo stalled
    exec {writer}<>stalled
    set -- --nodes 'n[1-2]' --tasks-per-node 2 --time-limit 0.1
    map --profile ./stalled "$@" -o hosts 2>said
    contains "$(<said)" "cut short"
    same "$(xargs <hosts)" "n1 n1 n2 n2"
    topoaware map --profile stencil:4 --machine stalled "$@" --json >placement
    same "$(jq -c '[.cut_short, .node_of, .before.hop_bytes]' placement)" \
        '[true,[0,0,1,1],null]'
    topoaware score --profile stencil:4 --machine none --hostfile placement
    exec {writer}>&-
}

@test "--pmi-bytes gives up an order whose rank map is too long" {
    set -- --profile pairs.mtx --nodes n1,n2
    topoaware map --machine none "$@" --pmi-bytes 1 -o hosts 2>said
    contains "$(<said)" "needs a PMI map of"
    same "$(xargs <hosts)" "n1 n1 n2 n2"
}

@test "--pmi pmi2 lets whole nodes move freely, and --pmi-bytes alone does not" {
    set -- --profile stencil:20x20,shuffle=1 --nodes 'n[1-400]' --effort fast --json
    printf '%s\n' 'network: tree' 'fanout: [20, 21]' 'nodes: n[1-420]' >tree.yaml
    hops() { field .after.hop_bytes map --machine tree.yaml "$@"; }
    same "$(hops "$@" --pmi pmi2)" "$(hops "$@")"
    [ "$(hops "$@" --pmi-bytes 990)" != "$(hops "$@")" ]
    refuses 2 "--pmi takes pmi2 or pmix, not 'pmi1'" map "$@" --pmi pmi1
}

@test "the surrounding job gives the nodes and their counts" {
    export SLURM_JOB_NODELIST='n[2,1]' SLURM_TASKS_PER_NODE=3,1 SLURM_NTASKS=4
    TOPOAWARE_PROFILE=pairs.mtx map --algorithm block -o hosts
    same "$(xargs <hosts)" "n2 n2 n2 n1"
    # A job that asked only for nodes has as many tasks as the profile.
    unset SLURM_NTASKS
    SLURM_TASKS_PER_NODE='8(x2)' map --profile pairs.mtx -o hosts
    same "$(counts hosts)" "2 n1 2 n2"
    SLURM_TASKS_PER_NODE='8(x2)' map --profile stencil:2d -o hosts
    same "$(counts hosts)" "8 n1 8 n2"
}

@test "a node that the machine lacks gets a warning" {
    map --profile pairs.mtx --nodes n1,stray -o hosts 2>said
    contains "$(<said)" "warning"
    contains "$(<said)" "stray"
    same "$(counts hosts)" "2 n1 2 stray"
}

@test "a failure leaves the output file as it was, and a link stays a link" {
    echo old >hosts
    refuses 1 "missing.mtx" map --profile ./missing.mtx --nodes n1 -o hosts
    same "$(<hosts)" old
    ln -s hosts link
    map --profile pairs.mtx --nodes n1 -o link
    test -L link
    same "$(counts hosts)" "4 n1"
}

@test "bad input exits with 1 and names the cause" {
    printf 'n1\nn1\nn2 n(3\n' >hosts
    refuses 1 "hosts:3: 'n(3' is not a host name" \
        map --profile pairs.mtx --hostfile hosts
    refuses 1 "4 ranks" map --profile pairs.mtx --nodes n1,n2 --tasks-per-node 3
    refuses 1 "has n1 twice" map --profile pairs.mtx --nodes n1,n1
    refuses 1 "4 ranks are too few for 5 nodes" \
        map --profile pairs.mtx --nodes 'n[1-5]'
    echo 0,1,2,3 >order
    refuses 1 "--nodes" score --profile pairs.mtx --hostfile order
}

@test "bad usage exits with 2" {
    refuses 2 "--profile is missing" map --nodes n1
    refuses 2 "--hostfile or --nodes" map --profile pairs.mtx
    refuses 2 "--machine is needed" topoaware map --profile pairs.mtx --nodes n1
    set -- --profile pairs.mtx --nodes n1,n2
    refuses 2 "balanced" map "$@" --objective speed
    refuses 2 "cyclic" map "$@" --algorithm magic
    refuses 2 "expected hostfile, cray" map "$@" --format csv
    refuses 2 "contradict" map "$@" --format cray --json
    refuses 2 "--threads must be a whole number from 1" map "$@" --threads 0
    refuses 2 "--time-limit must be a number" map "$@" --time-limit 1m
    refuses 2 "rank 4 is not among the ranks 0 to 3" map "$@" --pin 4
    refuses 2 "KEY=VALUE" map "$@" --set fast
}
