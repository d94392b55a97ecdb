#!/usr/bin/env bats
# Each family of MPI calls, recorded to the byte under both MPIs.
# shellcheck disable=SC2154 # use() sets launch and program

load helper
load recording

setup() {
    recording_setup
}

@test "every send mode and both Sendrecv forms" {
    exactly modes point-to-point
}

@test "persistent sends count at each start" {
    exactly persistent point-to-point
}

@test "derived types count by size, not extent" {
    exactly types point-to-point
}

@test "split communicators and intercommunicators give world ranks" {
    exactly communicators point-to-point
}

@test "threads that send at once lose nothing" {
    exactly threads point-to-point
}

@test "MPI 4: large counts, Isendrecv, partitions, persistent collectives" {
    exactly mpi4 "" mpich
}

@test "one-sided calls, with a Get flowing towards its caller" {
    exactly one-sided one-sided
}

@test "collectives with a root" {
    exactly rooted collective
}

@test "collectives without a root" {
    exactly unrooted collective
}

@test "collectives across an intercommunicator" {
    exactly across collective
}

@test "neighbourhood collectives on all three topologies" {
    exactly neighbours collective
}

@test "file views of every type constructor" {
    exactly views file
}

@test "random nested types flatten to the bytes that MPI itself packs" {
    for mpi in openmpi mpich; do
        use "$mpi"
        same "$("${launch[@]}" -n 1 "$program" layouts 2>errors)" "500 types agree"
    done
}

@test "explicit offsets and file pointers" {
    exactly offsets file
}

@test "the MPI calls that ROMIO makes for a collective write are not counted" {
    OMPI_MCA_io=^ompio exactly tiles file
}

fortran() {
    for mpi in openmpi mpich; do
        use "$mpi" "$1"
        record 4
        as_expected
    done
}

@test "Fortran with mpif.h" {
    fortran mpifh
}

@test "Fortran with use mpi" {
    fortran usempi
}

@test "Fortran with use mpi_f08" {
    fortran f08
}

# like_open_mpi RANKS CALLS NAME=ALGORITHM...: with the model's algorithms
# chosen, the library must send what the model says.
like_open_mpi() (
    use openmpi
    monitor
    export OMPI_MCA_coll_tuned_use_dynamic_rules=1
    for choice in "${@:3}"; do
        export "OMPI_MCA_coll_tuned_${choice%=*}_algorithm=${choice#*=}"
    done
    record "$1" collective "$2"
    same "$(entries it)" "$(monitored EI)"
)

@test "modelled collectives are the messages of the real algorithms" {
    use openmpi
    like_open_mpi 11 short-allreduce,short-allgather,short-alltoall,rooted \
        allreduce=recursive_doubling allgather=bruck alltoall=modified_bruck \
        reduce=binomial gather=binomial scatter=binomial
    like_open_mpi 8 long-allreduce,long-allgather \
        allreduce=rabenseifner allgather=ring
}

@test "LAMMPS's point-to-point bytes equal Open MPI's monitoring" {
    use openmpi
    program=$(command -v lmp) || skip "LAMMPS is not installed"
    monitor
    record 6 -in "$BATS_TEST_DIRNAME/../recorder/melt.lammps" -var cells 6 \
        -var steps 30 -screen none -log none
    [ "$(monitored E | wc -l)" -ge 18 ]
    same "$(entries it --kind point-to-point)" "$(monitored E)"
}

@test "a shuffled tile I/O program gets each row of tiles on one node" {
    use openmpi
    record 16 tiles
    as_expected file
    topoaware map --move ranks --profile it --machine none --nodes 'n[1-4]' \
        --tasks-per-node 4 >placed
    for rank in {0..15}; do cat "row.$rank"; done >rows
    printf 'n%s\n' {1..4}{,,,} >block
    [ "$(paste block rows | sort -u | wc -l)" -gt 8 ]
    same "$(paste placed rows | sort -u | wc -l)" 4
}
