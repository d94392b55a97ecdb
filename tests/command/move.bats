#!/usr/bin/env bats
# What map moves: by --move, and by default where MPI could go wrong.
load helper

# In block order each heavy pair is parted, and n1 and n2 are far apart.
setup() {
    command_setup
    unset "${!OMPI_MCA_@}" "${!MPIR_CVAR_@}" "${!I_MPI_@}"
    export HOME=$BATS_TEST_TMPDIR
    printf '%s\n' 'SwitchName=a Nodes=n[1,3]' 'SwitchName=b Nodes=n[2,4]' \
        'SwitchName=top Switches=a,b' >topology.conf
    printf '%s\n' '%%MatrixMarket matrix coordinate integer general' '8 8 4' \
        '1 4 100' '2 3 100' '5 8 100' '6 7 100' >pairs.mtx
    PROBLEM=(--profile pairs.mtx --machine topology.conf --nodes 'n[1-4]')
    put_on_path four ompi_info libopen-pal.so.40
}

# put_on_path PREFIX COMMAND STRING...: a stand-in that cannot run.
put_on_path() {
    mkdir -p "$1/bin"
    printf '\0%s\0' "${@:3}" >"$1/bin/$2"
    chmod +x "$1/bin/$2"
    PATH=$PWD/$1/bin:$PATH
}

# moves ranks|nodes [OPTION...]: map's notes go to the file "said".
moves() {
    local -A hop_bytes=([ranks]=0 [nodes]=800)
    same "$(field '[.move, .after.hop_bytes]' topoaware map --json \
        "${PROBLEM[@]}" "${@:2}" 2>said)" "[\"$1\",${hop_bytes[$1]}]"
}

@test "--move nodes keeps each node's ranks together, for any algorithm" {
    moves ranks
    moves nodes --move nodes
    for algorithm in auto random scotch greedy; do
        same "$(topoaware map "${PROBLEM[@]}" --tasks-per-node 3,1,3,1 -q \
            --move nodes --algorithm "$algorithm" | uniq -c |
            awk '{ print $1 }' | xargs)" '3 1 3 1'
    done
    refuses 2 'choose ranks or nodes' topoaware map "${PROBLEM[@]}" --move cores
}

@test "compare takes --move" {
    same "$(field '.methods[1].hop_bytes' topoaware compare --json \
        "${PROBLEM[@]}" --algorithms auto --move nodes)" 800
}

@test "with Open MPI 5 on PATH, single ranks move only with what map advises" {
    put_on_path five ompi_info libopen-pal.so.80
    moves ranks --move ranks
    moves nodes
    contains "$(<said)" 'moving only whole nodes: Open MPI 5 or later is on PATH'
    eval "$(grep -o 'export .*' said)"
    moves ranks
    OMPI_MCA_coll_han_use_dynamic_file_rules=1 moves nodes
}

@test "so it is with MPICH 4.0 and 4.1, and with Intel MPI" {
    local release
    for release in 3.4.3 4.2.1 4.10; do
        put_on_path "$release" mpiexec 'HYDRA build details:' "$release"
        moves ranks
    done
    for release in 4.0.2 4.1; do
        put_on_path "$release" mpiexec 'HYDRA build details:' "$release"
        moves nodes
        contains "$(<said)" 'whole nodes: MPICH 4.0 or 4.1 is on PATH'
    done
    eval "$(grep -o 'export .*' said)"
    moves ranks
    put_on_path intel mpiexec 'Intel(R) MPI Library for Linux* OS'
    moves nodes
    contains "$(<said)" 'whole nodes: Intel MPI is on PATH'
    eval "$(grep -o 'export .*' said)"
    moves ranks
}

@test "only the first MPI on PATH counts" {
    put_on_path five ompi_info libopen-pal.so.80
    put_on_path other mpiexec hydra
    moves ranks
}

@test "Open MPI 4.1 counts where han is chosen" {
    OMPI_MCA_coll_han_priority=100 moves nodes
    mkdir .openmpi four/etc
    printf '# coll_han_priority = 100\ncoll_han_priority = 0\n' >.openmpi/mca-params.conf
    moves ranks
    for file in .openmpi/mca-params.conf four/etc/openmpi-mca-params.conf; do
        printf 'btl = self\r\n coll_han_priority=35 # fast\r\n' >"$file"
        moves nodes
        contains "$(<said)" 'settings choose han'
        OMPI_MCA_coll_han_priority=0 moves ranks
        rm "$file"
    done
}
