#!/usr/bin/env bats
# MPI learns the true nodes of reordered ranks, within the PMI map's limits.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # scripts expand in the cluster; bats sets stderr

load plugin/helpers

setup_file() {
    plugin_cluster_up --cores 64
    alice cp "$FILES/ask-pmi2" .
    alice mpicc.openmpi -o openmpi "$FILES/neighbours.c"
    with_mpi mpich mpicc -o mpich "$FILES/neighbours.c"
    ! with_mpi intel true 2>/dev/null ||
        with_mpi intel mpicc -o intel "$FILES/neighbours.c"
}

teardown_file() { cluster_down; }

MPI_SRUN=$BATS_TEST_DIRNAME/../cluster/mpi-srun
WITH_MPI=$BATS_TEST_DIRNAME/../cluster/with-mpi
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

# Number the lines' words in order of first appearance.
by_first_rank() {
    awk '!($1 in number) { number[$1] = count++ } { print number[$1] }' | paste -sd' '
}

# The last launch's map fits, and says which ranks shared a host.
map_is_true() {
    [ "$(grep '^map' <<<"$output" | wc -c)" -le 995 ]
    same "$(grep '^map' <<<"$output" | grep -Eo '[0-9]+,[0-9]+,[0-9]+' |
        awk -F, '{ for (n = $1; n < $1 + $2; n++) for (r = 0; r < $3; r++) print n }' |
        by_first_rank)" \
        "$(grep '^step' <<<"$output" | sort -k2n | cut -d' ' -f3 | by_first_rank)"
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
    map_is_true
}

# Ranks take turns on n1, n3 and n2, so Slurm's own map has a triple for each
# and 992 bytes. With the nodes renumbered, it has one for every three.
TURNS=(-w 'n[1-3]' -n123 --ntasks-per-node=41 -m topoaware --topoaware-profile=turns)

add_turns() {
    local pairs=(0:1) rank
    for ((rank = 0; rank < 120; rank++)); do
        pairs+=("$rank:$((rank + 3))" "$rank:$(((rank + 6) % 123))")
    done
    profile 123 "${pairs[@]}" | put alice turns.mtx
    alice topoaware profile add turns turns.mtx --pin 41
}

took_turns() {
    ran_on "$(yes 'n1 n3 n2' | head -41 | xargs)${1:-}"
}

@test "under pmi2 a map that is too long is sent with its nodes renumbered" {
    add_turns
    launch srun --mpi=pmi2 "${TURNS[@]}" ./ask-pmi2
    took_turns
    contains "$output" 'map (vector,(0,3,1),(0,3,1),'
    map_is_true
    launch srun --mpi=pmi2 "${TURNS[@]}" ./ask-pmi2 : -w n4 -n1 ./ask-pmi2
    took_turns ' n4'
    contains "$output" '(0,3,1),(0,4,1))'
}

@test "MPICH reads a renumbered map" {
    add_turns
    launch "$WITH_MPI" mpich srun "${TURNS[@]}" ./mpich
    took_turns
}

@test "Intel MPI reads a renumbered map" {
    need_mpi intel
    add_turns
    launch "$WITH_MPI" intel srun "${TURNS[@]}" ./intel
    took_turns
}

@test "under pmi2 a named algorithm whose map is too long points to pmix" {
    launch srun --mpi=pmi2 -N4 -n256 -m topoaware --topoaware-algorithm=random \
        --topoaware-profile=stencil:8x8x4 ./ask-pmi2
    said 'keeping block order'
    said pmix
    contains "$output" 'map (vector,(0,4,64))'
}

GATHER=OMPI_MCA_coll_han_gather_dynamic_global_communicator_module

# gather_settings: each task's value in the last launch of printenv or env.
gather_settings() {
    sed -n "s/^$GATHER=//p" <<<"$output" | xargs
}

@test "a reordered step's tasks get Open MPI's protection, whatever is exported" {
    local list
    for list in ALL NONE "ALL,$GATHER=6" "$GATHER=6"; do
        launch srun "${STEP[@]}" "${PAIRS[@]}" --export="$list" /usr/bin/env
        same "$(gather_settings)" '3 3 3 3'
    done
    launch env OMPI_MCA_btl=self,tcp "$GATHER=1" srun "${STEP[@]}" "${PAIRS[@]}" env
    same "$(gather_settings)" '1 1 1 1'
    contains "$output" OMPI_MCA_btl=self,tcp
    launch srun --export=NONE "${STEP[@]}" "${PAIRS[@]}" /usr/bin/env : \
        --export=NONE -w n3 -n1 /usr/bin/env
    same "$(gather_settings)" '3 3 3 3 3'
}

@test "the protection needs no plugin on the nodes" {
    on n2 root mount --bind /dev/null /run/cluster/etc/plugstack.conf
    launch srun "${STEP[@]}" "${PAIRS[@]}" --export=NONE /usr/bin/env
    on n2 root umount /run/cluster/etc/plugstack.conf
    same "$(gather_settings)" '3 3 3 3'
}

@test "an order that leaves each node's ranks together gets no protection" {
    local move
    profile 8 0:1 1:2 2:3 4:5 5:6 6:7 | put alice chains.mtx
    for move in ranks nodes; do
        launch srun -N4 -n8 --ntasks-per-node=2 -m topoaware --topoaware-move="$move" \
            --topoaware-profile=chains.mtx sh -c './where; env'
        said 'chains.mtx: hop-bytes -'
        contains "$output" 'step 2 n3'
        same "$(gather_settings)" ''
    done
}

@test "a step that is not reordered gets no protection" {
    launch salloc "${STEP[@]}" "${PAIRS[@]}" sh -c 'srun true
        srun -m block env; srun --topoaware-profile=nothing env'
    contains "$output" SLURM_PROCID=3
    same "$(gather_settings)" ''
}
