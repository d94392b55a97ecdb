#!/usr/bin/env bats
# MPI computes the same in a new order.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # bats sets output and stderr

load plugin/helpers

WITH_MPI=$BATS_TEST_DIRNAME/../cluster/with-mpi
MPI_SRUN=$BATS_TEST_DIRNAME/../cluster/mpi-srun

# By their lowest ranks n3 comes before n4, and by their second lowest after it.
CROSSED='n1 n1 n1 n1 n2 n2 n2 n2 n3 n4 n4 n3 n3 n4 n4 n3'

# The manual's recipe, as arguments for env.
mapfile -t SETTINGS < <(sed -n 's/^export \([A-Z]\)/\1/p' \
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
    # Two rules, which choose han for any size of communicator and message.
    printf '%s\n' 2 {gather,scatter}' 1 global_communicator 1 1 1 0 han' |
        put alice rules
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

# The same for libraries that use pmi2: an arbitrary step of an older Slurm
# would tell them that no ranks share a node. A chain of heavy pairs makes the
# plugin put each host's ranks together.
right_on_seeded_layouts_by_plugin() {
    local seed shape hosts pairs
    need_mpi "$1"
    for seed in $(seq "${LAYOUTS:-1}"); do
        for shape in 'n1 n1 n1 n1 n2 n2 n2 n2' 'n1 n1 n1 n2 n2 n2 n3 n3'; do
            read -ra hosts <<<"$shape"
            mapfile -t pairs < <(shuffled "$seed" "${hosts[@]}" | tr ' ' '\n' |
                awk '$1 in last { print last[$1] ":" NR - 1 } { last[$1] = NR - 1 }')
            profile 8 "${pairs[@]}" | put alice chains.mtx
            step "$@" -- -N "${hosts[-1]#n}" -n8 --distribution=topoaware \
                --ntasks-per-node="$(grep -o n1 <<<"$shape" | wc -l)" \
                --topoaware-profile=chains.mtx "./$1" all "$seed"
            said 'chains.mtx: hop-bytes -'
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

@test "unprotected, it allgathers columns rightly only inside one node" {
    need_mpi openmpi5
    step openmpi5 -- -N1 -n4 ./openmpi5 world 0 allgather_columns
    all_right
    step openmpi5 -- "${STEP[@]}" ./openmpi5 world 0 allgather_columns
    same "$(wrong_calls)" allgather_columns
}

@test "unprotected, Open MPI 4.1 is wrong too where han is chosen" {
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

@test "MPICH is right, also where a rank 0 is alone on its node" {
    right_on_seeded_layouts_by_plugin mpich
}

@test "unprotected, Intel MPI allgathers columns wrongly for some counts" {
    need_mpi intel
    step intel -- -N2 -n3 ./intel world 0 allgather_columns
    same "$(wrong_calls)" allgather_columns
}

@test "Intel MPI is right" {
    right_on_seeded_layouts_by_plugin intel
}

# known_everywhere MPI NAME FOLDER: map finds it on PATH with that folder first,
# and in a profile; libtopoaware finds it in the program.
known_everywhere() {
    local map=(topoaware map --machine slurm --nodes 'n[1-2]')
    launch sh -c 'PATH=$0:$PATH "$@"' "$3" "${map[@]}" --profile crossed.mtx
    contains "$stderr" "whole nodes: $2 is on PATH"
    with_mpi "$1" topoaware record --name "$1" -- srun -N1 -n4 "./$1" world 0 alltoall
    launch "${map[@]}" --profile "$1"
    contains "$stderr" "whole nodes: the profile was recorded under $2"
    build_split "$1"
    step "$1" -- -N1 -n4 ./split
    contains "$output" "whole nodes: this program uses $2"
    step "$1" "${SETTINGS[@]}" -- -N1 -n4 ./split
    same "$output" '0 bytes, 0 wrong'
}

build_split() {
    with_mpi "$1" mpicc -o split "$BATS_TEST_DIRNAME/library/split.c" \
        "-I$TOPOAWARE_PREFIX/include" -{L,"Wl,-rpath,"}"$TOPOAWARE_PREFIX/lib" \
        -ltopoaware
}

@test "map and libtopoaware move only whole nodes for MPICH 4.0" {
    [[ $(mpichversion --version) =~ [[:space:]]4\.[01] ]] || skip "this MPICH has no such fault"
    alice mkdir hydra
    alice ln -s "$(command -v mpiexec.mpich)" hydra/mpiexec
    known_everywhere mpich 'MPICH 4.0 or 4.1' hydra
}

@test "and for Intel MPI" {
    need_mpi intel
    known_everywhere intel 'Intel MPI' "$TOPOAWARE_MPIS/intel/bin"
}

@test "map moves only whole nodes for Open MPI 5, on PATH or in the profile" {
    need_mpi openmpi5
    local map=(topoaware map --machine slurm --nodes 'n[1-4]')
    launch "$WITH_MPI" openmpi5 "${map[@]}" --profile crossed.mtx
    contains "$stderr" 'moving only whole nodes: Open MPI 5 or later is on PATH'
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
    build_split openmpi5
    step openmpi5 -- "${STEP[@]}" ./split
    contains "$output" 'whole nodes: this program uses Open MPI 5'
    contains "$output" '200 bytes, 0 wrong'
    step openmpi5 -- "${STEP[@]}" ./split ranks
    same "$output" '0 bytes, 2 wrong'
    step openmpi5 "${SETTINGS[@]}" -- "${STEP[@]}" ./split
    same "$output" '0 bytes, 0 wrong'
}

# reordered_rightly [VARIABLE=VALUE...] -- SRUN_ARGUMENT...: the plugin crosses
# the nodes, and the step has the right data and no line but the plugin's.
reordered_rightly() {
    local variables=() hosts
    while [ "$1" != -- ]; do
        variables+=("$1")
        shift
    done
    step openmpi5 "${variables[@]}" -- -N4 -n16 --distribution=topoaware \
        --topoaware-profile=crossed.mtx "${@:2}" ./openmpi5 world 0 \
        gather scatter allgather_columns bcast_column
    read -ra hosts < <(sed -n 's/^step [0-9]* //p' <<<"$output" | xargs)
    same "${hosts[11]} ${hosts[10]}" "${hosts[8]} ${hosts[9]}"
    [ "${hosts[8]}" != "${hosts[9]}" ]
    all_right
    same "$stderr" "$(plugin_lines)"
}

@test "the plugin protects a step, also one that exports nothing" {
    local needed
    need_mpi openmpi5
    reordered_rightly --
    mapfile -t needed < <(with_mpi openmpi5 env | grep -E '^(OMPI_MCA_|PMIX_MCA_|HOME=)')
    reordered_rightly -- --export=NONE /usr/bin/env "${needed[@]}"
}

@test "the plugin protects a step beside the user's own settings" {
    local han=OMPI_MCA_coll_han module=dynamic_global_communicator_module
    local rules=("${han}_use_dynamic_file_rules=1" "${han}_dynamic_rules_filename=rules")
    need_mpi openmpi5
    # The rules are read, and outrank the choice of another component.
    lay_out 'n1 n2 n2 n1'
    step openmpi5 "${SETTINGS[@]}" "${rules[@]}" "${PLACED[@]}" \
        ./openmpi5 world 0 gather scatter
    same "$(wrong_calls)" 'gather scatter'

    reordered_rightly "${rules[@]}" "${han}_gather_$module=6" \
        "OMPI_MCA_ompi_coll_han_scatter_$module=6" --
    reordered_rightly OMPI_MCA_coll=^tuned --
    alice mkdir -p tuning/.openmpi
    printf '%s\n' "${rules[@]#OMPI_MCA_}" "coll_han_gather_$module=6" \
        "coll_han_scatter_$module=6" | put alice tuning/.openmpi/mca-params.conf
    reordered_rightly HOME=/home/alice/tuning --
}

@test "the manual's recipe for mpirun is safe under Open MPI 5" {
    need_mpi openmpi5
    put alice recipe <<'END'
#!/bin/sh -e
topoaware map --profile crossed.mtx -o hosts
mpirun --hostfile hosts --map-by seq --bind-to none ./openmpi5 world 0 gather scatter
END
    launch "$WITH_MPI" openmpi5 env "${SETTINGS[@]}" salloc -Q -N4 -n16 ./recipe
    same "$(alice uniq hosts | wc -l)" 7
    ran_on "$(alice xargs -a hosts)"
    all_right
}
