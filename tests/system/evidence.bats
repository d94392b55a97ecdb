# probe, replay and explain on a cluster whose uplinks are a real bottleneck.
# Gains are judged by the bytes that cross an uplink, never by the clock.
# shellcheck disable=SC2154 # bats sets $stderr
load ../cluster/helpers
load ../command/helper

setup_file() {
    # Uplinks so slow that no load on this machine can hide them from probe.
    sed 's/^UPLINK_RATE=.*/UPLINK_RATE=4mbit/; s/^NODE_RATE=.*/NODE_RATE=1gbit/' \
        "$BATS_TEST_DIRNAME/../cluster/shaped.sh" >"$BATS_FILE_TMPDIR/hook"
    cluster_up --nodes 6 --cores 2 --interleaved --hook "$BATS_FILE_TMPDIR/hook"
}

teardown_file() {
    cluster_down
}

mpi() {
    alice env OMPI_MCA_btl_tcp_if_include=data \
        "$(dirname "$CLUSTER_SCRIPT")/mpi-srun" -Q "$@"
}

uplink_bytes() {
    on head root tc -s -json qdisc show dev up0 | jq '.[0].bytes'
}

# crossing COMMAND...: the bytes that leave the first switch while it runs.
crossing() {
    local before
    before=$(uplink_bytes)
    "$@" >&2 && echo $(($(uplink_bytes) - before))
}

ring=stencil:6x2,weights=1x1,bytes=64k

@test "probe finds the switch groups, in a file that map can use" {
    mpi -N 6 -n 12 topoaware probe --bytes 65536 --repeats 3 -o probed.yaml
    local node hops=()
    for node in n2 n3 n4 n5 n6; do
        hops+=("$(alice topoaware machine hops probed.yaml n1 $node)")
    done
    # Noise may add a level inside a group, but never joins the two.
    ((hops[1] < hops[0] && hops[3] < hops[0]))
    same "${hops[2]} ${hops[4]}" "${hops[0]} ${hops[0]}"
    same "$(alice grep -cE '^(within_node_bandwidth|[a-z_]+_latency):' probed.yaml)" 4
    same "$(alice topoaware machine show --json probed.yaml | jq -c .guessed)" '[]'
    same "$(alice grep -c '^  - \[' probed.yaml)" 15
}

@test "replay sends the profile's bytes where each placement says" {
    # In block order six flows of the ring, each of two ranks, leave a switch.
    # At best, two do.
    local flow=$((2 * 65536)) block both
    block=$(crossing mpi -N 6 -n 12 topoaware replay --profile $ring \
        --algorithms block --rounds 1)
    both=$(crossing mpi -N 6 -n 12 topoaware replay --profile $ring \
        --rounds 1 --json -o times.json)
    echo "block: $block, block and auto: $both, a flow: $flow"
    ((block >= 6 * flow && block < 7 * flow))
    ((both >= 8 * flow && both < 10 * flow))
    same "$(field '.placements | map([.name, (.seconds | length)])' \
        alice cat times.json)" '[["block",1],["auto",1]]'
}

@test "replay's times go on to fit and report" {
    mpi -N 6 -n 12 topoaware replay --profile $ring --scale 0.05 --rounds 2 \
        --samples 8 --csv -o times.csv
    same "$(alice cat times.csv | wc -l)" 21
    (($(field .runs alice topoaware fit --json times.csv) >= 4))
    contains "$(alice topoaware report --profile $ring --machine slurm \
        --nodes 'n[1-6]' --replay times.csv --figure replay)" sample-8
}

@test "replay gives each placement a name of its own" {
    alice sh -c 'mkdir a b && echo n1,n2 >a/hosts && echo n2,n1 >b/hosts &&
        cp b/hosts b/other'
    mpi -w n1,n2 -n 2 topoaware replay --profile stencil:2,bytes=1k --rounds 1 \
        --algorithms greedy:nbfs=0,greedy:nbfs=1 --placement a/hosts \
        --placement b/hosts --placement b/other --json -o named.json
    same "$(field '.placements | map(.name) | join(" ")' alice cat named.json)" \
        'block greedy:nbfs=0 greedy:nbfs=1 a/hosts b/hosts other'
    contains "$(alice topoaware report --profile stencil:2,bytes=1k --json \
        --machine slurm --nodes n1,n2 --placement b/hosts --replay named.json)" \
        'with b/hosts and'
}

# record NAME CASE...: a case of the recorder's test program, on two nodes.
record() {
    put alice traffic <"$TOPOAWARE_BUILD/tests/recorder/traffic-openmpi"
    mpi -w n1,n3 -n 4 --topoaware-record="$1" ./traffic "${@:2}"
}

# calls_of PROFILE TIMES: its calls, but for those that replay makes for itself.
calls_of() {
    field ".calls | del(.Barrier, .Bcast, .Allreduce, .Gather)
        | map_values(.count *= $2)" alice topoaware profile show --json "$1"
}

@test "a recording of a replay has the profile's calls" {
    local case
    for case in rooted unrooted; do
        record $case $case
        mpi -w n1,n3 -n 4 --topoaware-record=again-$case topoaware replay \
            --profile $case --algorithms block --rounds 2
        # Two rounds, and once to connect. No two of its calls are alike.
        same "$(calls_of again-$case 1)" "$(calls_of $case 3)"
    done
    contains "$(calls_of again-rooted 1)" '"Scatter":{"count":3,"most_bytes":32,'
    contains "$(calls_of again-unrooted 1)" '"Alltoall":{"count":3,"most_bytes":1000,'
}

@test "the library sees each placement's own order of ranks" {
    record tree collective rooted
    alice sh -c 'echo n3,n1,n3,n1 >mixed'
    mpi -w n1,n3 -n 4 --topoaware-record=trees topoaware replay --profile tree \
        --placement ./mixed --rounds 1
    # The reduction goes from rank 1 to 0, and from 0 and 3 to 2. Under mixed,
    # processes 2, 0, 3 and 1 play ranks 0 to 3.
    same "$(alice topoaware profile export trees --kind collective |
        awk '!/^%/ && $3 >= 2 * 4004 { print $1 - 1 ">" $2 - 1 }' | paste -sd' ')" \
        '0>2 1>0 1>3 2>3 3>2'
}

@test "replay runs with MPICH too" {
    same "$(field .ranks alice srun -Q --mpi=pmi2 -N 1 -n 2 topoaware replay \
        --profile stencil:2,bytes=1k --rounds 1 --json)" 2
    same "$(field '.placements[0].metrics.hop_bytes' alice srun -Q --mpi=pmi2 \
        -N 1 -n 2 topoaware replay --profile alltoall:2,bytes=1k --rounds 1 --json)" 0
}

@test "replay and probe fail once, with the cause" {
    run --separate-stderr -1 mpi -N 2 -n 2 topoaware replay --profile $ring
    same "$(grep -c 'for 12 ranks, not 2' <<<"$stderr")" 1
    run --separate-stderr -1 mpi -n 1 topoaware replay --profile stencil:1
    contains "$stderr" 'no traffic to replay'
    run --separate-stderr -1 mpi -N 1 -n 2 topoaware probe
    contains "$stderr" 'two nodes or more'
}

@test "explain tells where the ranks ran, and its command reproduces that" {
    local ran job
    # shellcheck disable=SC2016 # expanded by the tasks
    ran=$(on n3 alice srun -Q -N 6 -n 12 -m topoaware --topoaware-profile=$ring \
        sh -c 'echo $SLURM_PROCID $SLURMD_NODENAME $SLURM_JOB_ID' | sort -n)
    job=${ran##* }
    ran=$(cut -d ' ' -f 2 <<<"$ran")
    eventually alice topoaware explain "$job.0"
    same "$(alice topoaware explain "$job.0" --format hostfile)" "$ran"
    same "$(alice bash -c "$(field '.steps[0].reproduce' \
        alice topoaware explain --json "$job") -q")" "$ran"
    contains "$(alice topoaware explain)" "$ring (named"
    run -1 bob topoaware explain "$job.0"
}

@test "explain gives the reason for keeping block" {
    local job
    job=$(alice srun -Q -N 2 -n 2 -m topoaware printenv SLURM_JOB_ID | uniq)
    eventually alice topoaware explain "$job.0"
    run -0 alice topoaware explain "$job.0"
    contains "$output" 'kept in block order'
    contains "$output" 'no profile for printenv'
}
