#!/usr/bin/env bats
# MPI learns the true nodes of reordered ranks, within the PMI map's limits.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # scripts expand in the cluster; bats sets stderr

load plugin/helpers

setup_file() {
    plugin_cluster_up --cores 64 --ghosts 1023
    alice cp "$FILES/ask-pmi2" .
    alice mpicc.openmpi -o openmpi "$FILES/neighbours.c"
    alice mpicc.mpich -o mpich "$FILES/neighbours.c"
    alice sh -c 'cc -o peers "$1" $(pkg-config --cflags --libs pmix)' - "$FILES/peers.c"
}

teardown() { plugin_settings; }
teardown_file() { cluster_down; }

MPI_SRUN=$BATS_TEST_DIRNAME/../cluster/mpi-srun
PAIRS=(-m topoaware --topoaware-profile=pairs)

@test "Open MPI under pmix" {
    launch "$MPI_SRUN" "${STEP[@]}" "${PAIRS[@]}" ./openmpi
    ran_on "$PAIRED"
}

@test "MPICH under pmi2" {
    launch srun --mpi=pmi2 "${STEP[@]}" "${PAIRS[@]}" ./mpich
    ran_on "$PAIRED"
}

@test "both in a heterogeneous step" {
    launch "$MPI_SRUN" "${STEP[@]}" "${PAIRS[@]}" : -w n3 -n1 ./openmpi
    ran_on "$PAIRED n3"
    launch srun --mpi=pmi2 "${STEP[@]}" "${PAIRS[@]}" : -w n3 -n1 ./mpich
    ran_on "$PAIRED n3"
}

# The hosts that the last launch's map gives, by rank.
hosts_in_map() {
    grep '^map' <<<"$output" | grep -Eo '[0-9]+,[0-9]+,[0-9]+' |
        awk -F, '{ for (n = $1; n < $1 + $2; n++) for (r = 0; r < $3; r++) print "n" n + 1 }' |
        paste -sd' '
}

@test "under pmi2 an order whose map is too long gives way to one that fits" {
    # Ranks of n1 talk to those of n2, across the switches, in no regular order.
    local pairs=() rank
    for ((rank = 0; rank < 64; rank++)); do
        pairs+=("$rank:$((64 + rank * 27 % 64))" "$((128 + rank)):$((192 + rank * 27 % 64))")
        pairs+=("$rank:$(((rank + 2) % 64))" "$((128 + rank)):$((128 + (rank + 2) % 64))")
    done
    profile 256 "${pairs[@]}" | put alice wide.mtx
    launch srun --mpi=pmi2 -N4 -n256 -m topoaware --topoaware-profile=wide.mtx ./ask-pmi2
    said 'wide.mtx: hop-bytes -'
    said pmi2
    ran_on "$(hosts_in_map)"
    [ "$(grep '^map' <<<"$output" | wc -c)" -lt 1000 ]
}

@test "under pmi2 a named algorithm whose map is too long points to pmix" {
    launch srun --mpi=pmi2 -N4 -n256 -m topoaware --topoaware-algorithm=random \
        --topoaware-profile=stencil:8x8x4 ./ask-pmi2
    said 'keeping block order'
    said pmix
    contains "$output" 'map (vector,(0,4,64))'
}

# Only n1's 64 ranks exist. srun never hears from the other nodes, so the ranks
# report through a file.
@test "65,536 ranks in random order launch under pmix, where the site allows it" {
    put alice huge.sh <<'END'
#!/bin/bash
: >peers.txt
srun --mpi=pmix --jobid="$1" -n65536 --overlap --no-kill -m topoaware \
    --topoaware-profile=stencil:65536 --topoaware-algorithm=random \
    --topoaware-time-limit=100 sh -c "$2 >>peers.txt" 2>huge.log &
until [ "$(wc -l <peers.txt)" = 64 ]; do sleep 0.1; done
kill -KILL $!
grep '^topoaware' huge.log >&2
cat peers.txt
END
    local job ranks
    launch salloc --no-shell --no-kill -p ghosts -w 'n1,g[1-1023]' -n65536
    job=$(alice squeue --noheader -p ghosts -o %i)

    launch ./huge.sh "$job" 'echo $SLURM_PROCID'
    said 'keeping block order'
    ranks=$(sort -n <<<"$output" | paste -sd,)
    same $((${ranks##*,} - ${ranks%%,*})) 63

    plugin_settings long_pmix_map=yes
    launch ./huge.sh "$job" ./peers
    said 'stencil:65536: hop-bytes'
    ranks=$(cut -d' ' -f1 <<<"$output" | sort -n | paste -sd,)
    same "$(cut -d' ' -f2- <<<"$output" | sort -u)" "65536 $ranks"
    [ $((${ranks##*,} - ${ranks%%,*})) -gt 1000 ]
}
