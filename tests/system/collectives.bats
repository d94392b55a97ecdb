#!/usr/bin/env bats
# MPI computes the same in a new order.
# shellcheck disable=SC2030,SC2031,SC2154 # bats sets output and stderr

load plugin/helpers

WITH_MPI=$BATS_TEST_DIRNAME/../cluster/with-mpi
MPI_SRUN=$BATS_TEST_DIRNAME/../cluster/mpi-srun

# By their lowest ranks n3 comes before n4, and by their second lowest after it.
CROSSED='n1 n1 n1 n1 n2 n2 n2 n2 n3 n4 n4 n3 n3 n4 n4 n3'

# The manual's recipe, as arguments for env.
mapfile -t SETTINGS < <(sed -n 's/^export \(OMPI_MCA_\)/\1/p' \
    "$BATS_TEST_DIRNAME/../../docs/offline.md")

setup_file() {
    local mpi
    plugin_cluster_up
    for mpi in openmpi4 openmpi5 mpich intel; do
        "$WITH_MPI" "$mpi" true 2>/dev/null || continue
        with_mpi "$mpi" mpicc -o "$mpi" "$BATS_TEST_DIRNAME"/collectives/*.c
    done
    profile 16 0:1 1:2 2:3 4:5 5:6 6:7 8:11 11:12 12:15 9:10 10:13 13:14 |
        put alice crossed.mtx
    # For gather (9) and scatter (15) of any size, on a whole communicator (2),
    # take han (6).
    put alice rules <<<'2  9 1 2 1 1 1 0 6  15 1 2 1 1 1 0 6'
}

teardown_file() { cluster_down; }

# step MPI [VARIABLE=VALUE...] -- SRUN_ARGUMENT...
step() {
    local mpi=$1 srun=srun variables=()
    while shift && [ "$1" != -- ]; do
        variables+=("$1")
    done
    [ "$mpi" != openmpi4 ] || srun=$MPI_SRUN
    launch "$WITH_MPI" "$mpi" env "${variables[@]}" "$srun" "${@:2}"
}

# lay_out HOSTS: for a step with $PLACED.
lay_out() {
    tr ' ' '\n' <<<"$1" | put alice hosts
    PLACED=(SLURM_HOSTFILE=hosts -- -m arbitrary -n "$(wc -w <<<"$1")")
}

# shuffled SEED HOST...
shuffled() {
    local state=$1 host
    for host in "${@:2}"; do
        state=$(((state * 1103515245 + 12345) % 2147483648))
        echo "$((state / 65536)) $host"
    done | sort -n | cut -d' ' -f2 | paste -sd' '
}

all_right() {
    grep -Eq '^[1-9][0-9]* calls, 0 wrong$' <<<"$output"
}

wrong_calls() {
    sed -n 's/^wrong: \([a-z_]*\),.*/\1/p' <<<"$output" | sort -u | xargs
}

# right_on_seeded_layouts MPI [VARIABLE=VALUE...]: on like and unlike counts.
# $LAYOUTS asks for more of each.
right_on_seeded_layouts() {
    local seed hosts
    need_mpi "$1"
    for seed in $(seq "${LAYOUTS:-1}"); do
        for hosts in "$(shuffled "$seed" n{1,2}{,,,})" \
            "$(shuffled "$seed" n1 n1 n1 n2 n3 n3)"; do
            lay_out "$hosts"
            step "$@" "${SETTINGS[@]}" "${PLACED[@]}" "./$1" all "$seed"
            ran_on "$hosts"
            all_right
        done
    done
}

@test "unprotected, Open MPI 5 gathers and scatters wrongly on crossed nodes" {
    need_mpi openmpi5
    lay_out "$CROSSED"
    step openmpi5 "${PLACED[@]}" ./openmpi5 world 0 gather scatter bcast allgather
    same "$(wrong_calls)" 'gather scatter'
    same "$(sed -n 's/^wrong: gather, plain, of 2, root \([0-9]*\),.*/\1/p' \
        <<<"$output" | sort -n | xargs)" '1 3 5 7 10 11 14 15'
}

@test "and so does Open MPI 4.1 where han is chosen" {
    need_mpi openmpi4
    lay_out 'n1 n2 n2 n1'
    step openmpi4 OMPI_MCA_coll_han_priority=100 "${PLACED[@]}" \
        ./openmpi4 world 0 gather scatter
    same "$(wrong_calls)" 'gather scatter'
}

@test "with the manual's settings, Open MPI 5 is right" {
    right_on_seeded_layouts openmpi5
}

@test "Open MPI 4.1 is right, also where han is chosen" {
    right_on_seeded_layouts openmpi4
    right_on_seeded_layouts openmpi4 OMPI_MCA_coll_han_priority=100
}

@test "MPICH is right" {
    right_on_seeded_layouts mpich
}

@test "Intel MPI is right" {
    right_on_seeded_layouts intel
}

@test "map moves only whole nodes for Open MPI 5, on PATH or in the profile" {
    need_mpi openmpi5
    local map=(topoaware map --machine slurm --nodes 'n[1-4]')
    launch "$WITH_MPI" openmpi5 "${map[@]}" --profile crossed.mtx
    contains "$stderr" 'moving only whole nodes: Open MPI 5 is on PATH'
    lay_out "$(xargs <<<"$output")"
    step openmpi5 "${PLACED[@]}" ./openmpi5 world 0 gather scatter
    all_right

    with_mpi openmpi5 topoaware record --name five -- \
        srun -N4 -n8 ./openmpi5 world 0 alltoall
    launch "${map[@]}" --profile five
    contains "$stderr" 'whole nodes: the profile was recorded under Open MPI 5'
}

@test "libtopoaware's order is safe in a program that uses Open MPI 5" {
    need_mpi openmpi5
    with_mpi openmpi5 mpicc -o split "$BATS_TEST_DIRNAME/library/split.c" \
        "-I$TOPOAWARE_PREFIX/include" -{L,"Wl,-rpath,"}"$TOPOAWARE_PREFIX/lib" \
        -ltopoaware
    step openmpi5 -- "${STEP[@]}" ./split
    contains "$output" 'whole nodes: this program uses Open MPI 5'
    contains "$output" '200 bytes, 0 wrong'
    step openmpi5 -- "${STEP[@]}" ./split ranks
    same "$output" '0 bytes, 2 wrong'
    step openmpi5 "${SETTINGS[@]}" -- "${STEP[@]}" ./split
    same "$output" '0 bytes, 0 wrong'
}
