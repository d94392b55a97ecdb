#!/usr/bin/env bats
# srun --topoaware-record: from an unmodified program to a better placement.
# shellcheck disable=SC2030,SC2031,SC2154 # bats sets output and stderr
# shellcheck disable=SC2016 # scripts for the cluster

load plugin/helpers

MPI_SRUN=$BATS_TEST_DIRNAME/../cluster/mpi-srun

setup_file() {
    local mpi job
    for mpi in openmpi mpich; do
        [ -x "${TOPOAWARE_BUILD:-}/tests/recorder/traffic-$mpi" ] ||
            skip "traffic-$mpi was not built"
    done
    cluster_up --nodes 4
    for mpi in openmpi mpich; do
        put alice "$mpi" <"$TOPOAWARE_BUILD/tests/recorder/traffic-$mpi"
    done
    # Slurm looks at time limits twice a minute, so these start first.
    alice mkdir batch bare
    alice sbatch -Q -w n3 -n2 -t10 -J batch -D batch -o log \
        --wrap 'srun --mpi=pmi2 --topoaware-record=batch ../mpich hang save'
    alice sh -c 'cd bare && srun --mpi=pmi2 -w n4 -n2 -t10 -J bare \
        --topoaware-record=bare ../mpich hang save >log 2>&1 &' 3>&-
    eventually alice ls {batch,bare}/pid.{0,1} >/dev/null 2>&1
    for job in $(alice squeue --noheader -o %i); do
        eventually on head root scontrol update "JobId=$job" EndTime=now+2
    done
}

teardown_file() { cluster_down; }

shown() {
    field "$2" alice topoaware profile show --json "$1"
}

# records MPI SRUN...: rank r sends r + 1 kB to the next, so two nodes exchange
# 6 kB in block order, and 4 kB at best.
records() {
    launch "${@:2}" --topoaware-record="ring-$1" "./$1" ring
    said "recorded ring-$1 for $1: 4 ranks, 10 kB"
    same "$(alice topoaware profile export "ring-$1" | grep -v '^%' | paste -sd,)" \
        '4 4 4,1 2 1000,2 3 2000,3 4 3000,4 1 4000'
}

@test "Open MPI: record once, and the next launch finds the profile" {
    records openmpi "$MPI_SRUN" "${STEP[@]}"
    launch "$MPI_SRUN" "${STEP[@]}" --distribution=topoaware ./openmpi ring
    said 'ring-openmpi: communication time -'
    said 'hop-bytes -33%'
}

# Across nodes, MPICH over UCX's TCP may hang in MPI_Finalize by itself. So this
# records on one node, and on two the program only prints its usage.
@test "MPICH too, with nothing exported" {
    records mpich srun --mpi=pmi2 -w n1 -n4 --export=NONE
    run -2 --separate-stderr alice srun --mpi=pmi2 "${STEP[@]}" \
        --distribution=topoaware --topoaware-profile=ring-mpich ./mpich
    said 'ring-mpich: communication time -'
    said 'hop-bytes -33%'
}

# ordered COMMAND...: launch it on the usual nodes, asking for an order.
ordered() {
    launch "$MPI_SRUN" "${STEP[@]}" --distribution=topoaware "$@"
}

@test "a step gets its own application's order, behind any wrapper" {
    alice sh -c 'mkdir one two && for d in one two; do
        { cat openmpi; echo $d; } >$d/a.out && chmod +x $d/a.out; done'
    launch "$MPI_SRUN" "${STEP[@]}" --topoaware-record=one env one/a.out ring
    ordered bash -c 'cd one && exec ./a.out ring'
    said 'one: communication time -'
    said 'hop-bytes -33%'
    ordered -D one ./a.out ring
    said 'one: communication time -'
    said 'hop-bytes -33%'
    ordered --chdir=two ./a.out ring
    said 'keeping block order: no profile for a.out'
    ordered one/a.out ring other
    said 'one was recorded with other arguments'
}

@test "an option that changes the ranks' roles keeps Slurm's order" {
    launch "$MPI_SRUN" "${STEP[@]}" --topoaware-record=pme ./openmpi ring -npme 4
    ordered ./openmpi ring -npme 4
    said 'pme: communication time -'
    said 'hop-bytes -33%'
    ordered ./openmpi ring -npme 0
    said 'keeping block order'
    said 'was recorded with other arguments'
    ordered --topoaware-profile=pme ./openmpi ring -npme 0
    said 'the arguments differ from the recorded ones'
}

@test "a program that --bcast copies to the nodes is the same application" {
    local copy
    alice sh -c '{ cat openmpi; echo sent; } >sent && chmod +x sent'
    for copy in --bcast --bcast=/tmp/copy; do
        launch "$MPI_SRUN" "${STEP[@]}" "$copy" --topoaware-record=sent ./sent ring
        said 'recorded sent for sent:'
        ordered "$copy" ./sent ring
        said 'sent: communication time -'
        said 'hop-bytes -33%'
        alice sh -c 'echo rebuilt >>sent'
        ordered ./sent ring
        said 'sent: communication time -'
        said 'hop-bytes -33%'
        alice topoaware profile remove sent
    done
}

@test "a component of a heterogeneous step gets a recording only by name" {
    local rest=(./openmpi ring het : -w n3 -n1 ./openmpi ring het)
    launch "$MPI_SRUN" "${STEP[@]}" --topoaware-record=het ./openmpi ring het
    ordered "${rest[@]}"
    contains "$(plugin_lines)" 'component 0: keeping block order: no profile'
    ordered --topoaware-profile=het "${rest[@]}"
    contains "$(plugin_lines)" 'component 0: het: communication time -'
    contains "$(plugin_lines)" 'hop-bytes -33%'
}

@test "a step that fails leaves a profile that must be named" {
    run -3 alice "$MPI_SRUN" "${STEP[@]}" --topoaware-record=bad ./openmpi leave late
    run -3 --separate-stderr alice "$MPI_SRUN" "${STEP[@]}" -m topoaware ./openmpi leave late
    said 'keeping block order'
    said 'bad is from a run that failed'
}

@test "a --multi-prog step and a plain one keep their profiles apart" {
    put alice programs <<<$'0 ./openmpi ring a\n1-3 ./openmpi ring b'
    launch "$MPI_SRUN" "${STEP[@]}" --topoaware-record=both --multi-prog programs
    ordered --multi-prog programs
    said 'both: communication time -'
    said 'hop-bytes -33%'
    ordered ./openmpi ring a
    said 'keeping block order: no profile for openmpi'
}

@test "steps and array tasks under one name lose nothing" {
    local held='[.profiles[] | select(.name == "job") | [.ranks, .replaced]] | sort'
    put alice job <<'END'
#!/bin/sh
#SBATCH --topoaware-record=job --array=0-1 -N1 -n3
srun --mpi=pmi2 -n2 ./mpich ring
srun --mpi=pmi2 -n3 ./mpich ring
srun --mpi=pmi2 -n2 ./mpich leave late
true
END
    alice sbatch -Q --wait -o 'job.%a' job
    same "$(field "$held" alice topoaware profile list --all --json)" \
        '[[2,false],[2,true],[3,false],[3,true]]'
    run alice cat job.0 job.1
    contains "$output" 'topoaware profile restore job@'
    contains "$output" 'the job failed, and a complete profile has that name'
}

@test "another user's step finds a published recording, and no argument" {
    launch "$MPI_SRUN" "${STEP[@]}" --topoaware-record=secret ./openmpi ring \
        --token=hunter2
    # The head node has a /tmp of its own.
    local site=TOPOAWARE_PROFILE_PATH=/tmp/published
    alice mkdir -m 755 /tmp/published
    alice env "$site" topoaware profile add --site public secret
    bob grep -q openmpi /tmp/published/public.profile
    run -1 bob grep -r --exclude=lock hunter2 /tmp/published
    put bob app <"$TOPOAWARE_BUILD/tests/recorder/traffic-openmpi"
    run -0 --separate-stderr bob env "$site" "$MPI_SRUN" "${STEP[@]}" \
        --distribution=topoaware ./app ring --token=own
    said 'public: communication time -'
    said 'hop-bytes -33%'
}

# unrecorded WHY ARGUMENT...: the step ran, and nothing was registered.
unrecorded() {
    launch srun -w n1 -n1 "${@:2}"
    same "$output" ran && contains "$(plugin_lines)" "$1" &&
        refuses 1 none alice topoaware profile show none
}

@test "what cannot be recorded still runs, and srun says why" {
    put alice static.c <<<'int puts(const char *); int main(void) { puts("ran"); }'
    alice cc -static -o static static.c
    unrecorded 'none will not be recorded: ./static is linked statically' \
        --topoaware-record=none ./static
    unrecorded 'none was not registered: no rank left a recording' \
        --topoaware-record=none echo ran
    unrecorded 'cannot name a profile' --topoaware-record=../none echo ran
    unrecorded 'for a heterogeneous step' --topoaware-record=none echo ran : \
        -w n2 -n1 true
}

@test "a job killed at its time limit leaves a partial profile" {
    local job
    for job in bare batch; do
        eventually alice grep -q '^topoaware: ' "$job/log"
        run alice cat "$job/log"
        contains "$output" 'DUE TO TIME LIMIT'
        contains "$output" 'partial: the job did not finish'
        same "$(shown "$job" '[.partial, .failed, .ranks, .bytes]')" '[true,false,2,2000]'
    done
}
