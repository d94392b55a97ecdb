#!/usr/bin/env bats
# The flag does not make a collective send more between nodes, by the counters
# of their interfaces.
# shellcheck disable=SC2154 # bats sets output and stderr

load plugin/helpers

WITH_MPI=$BATS_TEST_DIRNAME/../cluster/with-mpi

setup_file() { cluster_up --nodes 4 --cores 12; }

teardown_file() { cluster_down; }

step() {
    launch "$WITH_MPI" openmpi5 srun -N4 -n48 "$@"
}

# Doubling would favour dealing the ranks out to the nodes in turn. Open MPI
# takes a ring here, all of whose links would then join two nodes.
@test "Allgatherv of 8 KiB on 48 ranks sends no more than in block order" {
    local call=Allgatherv:8192:alone block flag
    need_mpi openmpi5
    with_mpi openmpi5 mpicc -o traffic "$BATS_TEST_DIRNAME/../bench/wire/traffic.c"
    step --topoaware-record=ring ./traffic --count recorded "$call"
    block=$(sed -n "s/^$call //p" <<<"$output")
    step -m topoaware --topoaware-profile=ring ./traffic --count flagged "$call"
    flag=$(sed -n "s/^$call //p" <<<"$output")
    echo "block order sent $block bytes, and the flag's $flag"
    said 'ring: '
    # Each node must get the 36 blocks of the others.
    ((block >= 4 * 36 * 8192 && flag >= 4 * 36 * 8192))
    ((100 * flag <= 105 * block))
}
