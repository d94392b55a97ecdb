#!/usr/bin/env bats
# Calls, phases, turns, loads and roles, as recorded under both MPIs.
# shellcheck disable=SC2034 # record() reads program

load helper
load recording

setup() {
    recording_setup
}

# described PATTERN: the lines of tests/recorder/describe.c that match.
described() {
    "$TOPOAWARE_BUILD/tests/recorder/describe" it | grep -E "$1"
}

# load_of RANK COLUMN: 3 is the role, 4 memory, 5 compute and 6 file bytes.
load_of() {
    described "^rank $1 " | cut -d' ' -f"$2"
}

@test "start-up, the loop, solvers that take turns and a dump are phases" {
    for mpi in openmpi mpich; do
        use "$mpi"
        record 4 phases
        same "$(described 'turn|Alltoall|Gather|Allreduce')" "\
0 turn 0 point-to-point: 4 pairs, 4000000 B
1 turn 0 point-to-point: 4 pairs, 6000 B
0 calls 1 Allreduce of 8 B, root 0, on 0 1 2 3
1 calls 15 Allreduce of 8 B, root 0, on 0 1 2 3
2 calls 15 Allreduce of 8 B, root 0, on 0 1 2 3
3 calls 1 Alltoall of 512 B, root 0, on 0 2
4 calls 1 Alltoall of 512 B, root 0, on 1 3
5 calls 1 Gather of 4096 B, root 1, on 0 1 2 3"
        same "$(field '[.phases[:6][].repeats], .roles' \
            topoaware profile show --json it)" $'[1,15,15,1,1,1]\n[4]'
    done
}

@test "calls that repeat before the main loop or after it are not part of it" {
    use openmpi
    record 4 lines
    same "$(field '.phases[:3] | map([.repeats, .start_up, .ending])' \
        topoaware profile show --json it)" '[[40,1,0],[10,0,0],[5,0,1]]'
    contains "$(topoaware profile show it)" 'of compute; start-up'
}

# Commit c091667 wrote the folder format-2, from the case `lines`.
@test "a profile and a recording that do not say when phases came open whole" {
    cp -r --no-preserve=mode "$BATS_TEST_DIRNAME/format-2" "$TOPOAWARE_HOME"
    topoaware record --name saved --recover
    for name in old saved; do
        same "$(field '.phases[:3] | map([.repeats, .calls, .exact_bytes, .start_up])' \
            topoaware profile show --json "$name")" \
            '[[40,40,0,0],[10,10,4000,0],[5,5,0,0]]'
    done
}

@test "partners have turns, and only messages that are passed on are relayed" {
    for mpi in openmpi mpich; do
        use "$mpi"
        record 4 turns
        same "$(described turn)" "\
0 turn 0 point-to-point: 12 pairs, 120 B
1 turn 0 point-to-point: 4 pairs, 400 B
1 turn 1 point-to-point: 4 pairs, 400 B
1 turn 2 point-to-point: 4 pairs, 400 B
2 turn 0 point-to-point: 3 pairs, 3000 B
2 turn 1 point-to-point: 3 pairs, 3000 B
2 turn 2 point-to-point: 4 pairs, 28 B
3 turn 0 point-to-point relayed: 3 pairs, 30000 B
3 turn 1 point-to-point relayed: 3 pairs, 30000 B"
    done
}

@test "copies of a communicator are one, and the line counts the calls' bytes" {
    for mpi in openmpi mpich; do
        use "$mpi"
        record 4 copies 2>said
        grep -q '4 ranks, 8.8 kB' said
        same "$(described 'calls|turn')" "\
0 calls 40 Bcast of 110 B, root 1, on 0 1
0 calls 40 Bcast of 110 B, root 1, on 2 3"
    done
}

# MPICH's ranks spin while they wait, so that many take too long.
@test "a dense Alltoallv is a call, with pairs only for its outsize blocks" {
    use openmpi
    record 66 dense
    same "$(described 'calls|turn')" "\
0 turn 0 collective: 66 pairs, 330000 B
0 calls 1 Alltoallv of 10 B, root 0, on 0 1 2 3"
}

@test "each rank's memory, compute time, file bytes and role" {
    for mpi in openmpi mpich; do
        use "$mpi"
        record 4 loads
        described rank
        same "$(load_of '[0-3]' 3 | xargs)" "0 0 0 1"
        (($(load_of 0 4) - $(load_of 1 4) > 56 << 20))
        (($(load_of 1 5) > 150000000 && $(load_of 1 5) < 300000000))
        # It waited for rank 1 all that time.
        (($(load_of 3 5) < 20000000))
        (($(load_of 0 6) < 1 << 20))
        (($(load_of 3 6) >= 1000 && $(load_of 3 6) < 1 << 20))
        # The kernel counts no bytes for files in memory.
        [[ $(stat -f -c %T .) =~ tmpfs|ramfs ]] ||
            (($(load_of 2 6) >= 4 << 20 && $(load_of 2 6) < 5 << 20))
    done
}

@test "communicators, messages and windows that follow the nodes" {
    for mpi in openmpi mpich; do
        use "$mpi"
        for use in sum:false messages:true window:true; do
            record 4 nodes "${use%:*}"
            same "$(described calls)" "\
0 calls 1 Allreduce of 8 B, root 0, on 0 1 a node
0 calls 1 Allreduce of 8 B, root 0, on 2 3 a node"
            same "$(field .follows_nodes topoaware profile show --json it)" \
                "${use#*:}"
        done
    done
}

@test "LAMMPS has one role and three turns, and relays nothing" {
    use openmpi
    program=$(command -v lmp) || skip "LAMMPS is not installed"
    record 8 -in "$BATS_TEST_DIRNAME/../recorder/melt.lammps" -var cells 6 \
        -var steps 20 -screen none -log none
    same "$(described turn | cut -d' ' -f3-5 | sort -u)" \
        "$(printf '%s point-to-point: 8\n' 0 1 2)"
    same "$(field .roles topoaware profile show --json it)" "[8]"
}
