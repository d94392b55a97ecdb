#!/usr/bin/env bats
# topoaware record: what it registers, its window, and jobs that go wrong.
# shellcheck disable=SC2154 # use() sets launch and program
# shellcheck disable=SC2016 # scripts that are written out

load helper
load recording

# shellcheck disable=SC2034 # for eventually
PATIENCE_S=100

setup() {
    recording_setup
    use openmpi
}

teardown() {
    [ -z "${job:-}" ] || kill "$job" 2>/dev/null || true
}

shown() {
    field "$1" topoaware profile show --json it
}

left_behind() {
    ls "$TOPOAWARE_HOME/recordings"
}

both_hang() {
    [ -s pid.0 ] && [ -s pid.1 ]
}

script() {
    { echo '#!/bin/sh' && cat; } >"$1"
    chmod +x "$1"
}

@test "the profile has the program, its arguments and its sizes" {
    run -0 --separate-stderr record 4 ring 'two words'
    same "$output" ""
    contains "$stderr" "recorded it for traffic-openmpi: 4 ranks, 10 kB in"
    same "$(shown '[.executable, .arguments, .partial, .ranks, .bytes]')" \
        "[\"traffic-openmpi\",\"ring 'two words'\",false,4,10000]"
    same "$(shown '[.kinds[].sizes[].messages]')" "[1,1,2]"
    same "$(left_behind)" ""
}

@test "the profile names the MPI library" {
    record 2 ring
    contains "$(shown .mpi_library)" "Open MPI v"
    use mpich
    record 2 ring
    contains "$(topoaware profile show it)" "MPI library     MPICH Version: "
}

@test "the profile is for what a wrapper runs, unless --for says otherwise" {
    script wrapper <<<'exec "$PROGRAM" ring'
    export PROGRAM=$program
    topoaware record --name it -- "${launch[@]:4}" -n 2 ./wrapper 7
    same "$(shown '[.executable, .arguments, .bytes]')" '["traffic-openmpi","ring",3000]'
    run -0 topoaware record -q --name it --for /opt/other -- \
        "${launch[@]}" -n 2 ./wrapper
    same "$output" ""
    same "$(shown .executable)" other
}

@test "MPI that is loaded privately, as by Python, is recorded" {
    cat >module.c <<'END'
#include <mpi.h>
void work(void) {
    int value = 0;
    MPI_Init(0, 0);
    MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Finalize();
}
END
    for mpi in openmpi mpich; do
        command -v "mpicc.$mpi" >/dev/null || skip "no mpicc.$mpi"
        "mpicc.$mpi" -shared -fPIC module.c -o "$mpi.so"
        topoaware record --name "$mpi" -- timeout 120 "mpiexec.$mpi" -n 2 \
            python3 -c "import ctypes; ctypes.CDLL('./$mpi.so').work()"
        same "$(entries "$mpi")" "0 1 4"
    done
}

@test "Open MPI's launcher is told to forward the recorder to other hosts" {
    mkdir bin
    script bin/orterun <<<'echo "$@" "$OMPI_MCA_mca_base_env_list"'
    ln -s orterun bin/mpirun
    local names=(LD_PRELOAD ASAN_OPTIONS TOPOAWARE_RECORD_FOLDER)
    run -1 --separate-stderr topoaware record --name it -- bin/mpirun a : b
    same "$output" "${names[*]/#/-x } a : ${names[*]/#/-x } b "
    OMPI_MCA_mca_base_env_list=OWN run -1 --separate-stderr \
        topoaware record --name it -- bin/mpirun a
    same "$output" "a OWN$(printf ';%s' "${names[@]}")"
    topoaware record --name it -- mpiexec.openmpi -n 1 "$program" ring : \
        -n 3 "$program" ring
    as_expected
}

@test "MPI_Pcontrol, --paused and --skip set the window" {
    record 2 window
    same "$(shown .bytes)" $((2 * (1 + 4 + 8)))
    topoaware record --name it --paused -- "${launch[@]}" -n 2 "$program" window
    same "$(shown .bytes)" $((2 * (4 + 8)))
    refuses 1 "no data passed between ranks" topoaware record --name it \
        --skip 3600 -- "${launch[@]}" -n 2 "$program" window
    TOPOAWARE_RECORD_SKIP=soon refuses 1 "SKIP=soon is not a number" \
        record 2 window
}

@test "what follows the skipped time is counted" {
    topoaware record --name it --skip 0.9 -- "${launch[@]}" -n 2 "$program" \
        window 1
    # A starved machine may send even the first byte after that time.
    same "$(shown '.bytes >= 24 and .bytes <= 26')" true
}

@test "time in MPI is a share of the run" {
    record 2 idle
    same "$(shown '.run_seconds > 0.2 and .mpi_share > 0 and .mpi_share < 1')" \
        true
}

@test "a job that is told to end leaves a partial profile, in one file" {
    topoaware record --name it -- mpiexec.openmpi -n 2 "$program" hang save \
        2>said 3>&- &
    job=$!
    eventually both_hang
    same "$(find "$TOPOAWARE_HOME/recordings" -type f | wc -l)" 1
    kill "$job"
    wait "$job" || true
    contains "$(<said)" "partial: the job did not finish"
    same "$(shown .partial)" true
    as_expected
}

recovered() {
    topoaware record --name it --recover && [ "$(shown .bytes)" = 2000 ]
}

@test "after SIGKILL of everything, --recover registers what was saved" {
    topoaware record --name it -- "${launch[@]}" -n 2 "$program" hang \
        >/dev/null 2>&1 3>&- &
    job=$!
    eventually both_hang
    eventually recovered
    topoaware profile remove it
    kill -KILL "$job" "$(<pid.0)" "$(<pid.1)"
    run -0 topoaware record --name it --recover
    contains "$output" "partial"
    as_expected
}

@test "MPI_Abort and exit give a partial profile and the job's status" {
    for way in abort exit; do
        run -3 record 2 leave "$way"
        same "$(shown '[.partial, .bytes > 0]')" "[true,true]"
        topoaware profile remove it
    done
}

@test "a partial profile replaces a complete one only on request" {
    run -3 record 2 leave fork
    same "$(shown '[.partial, .failed, .bytes]')" "[false,true,2000]"
    record 2 ring
    run -3 record 2 leave abort
    contains "$output" "a complete profile has that name"
    same "$(shown .partial)" false
    topoaware record --name it --recover
    same "$(shown .partial)" true
}

@test "a job runs to its end if only some ranks have the recorder" {
    refuses 1 "1 of 2 ranks left no recording, rank 1 first" \
        record 1 ring : -n 1 env -u LD_PRELOAD "$program" ring
    refuses 1 it topoaware profile show it
    run -0 topoaware record --name it --recover
    contains "$output" "warning: 1 of 2 ranks"
    same "$(shown '[.partial, .bytes]')" "[true,1000]"
}

@test "a folder that cannot be written does not stop the program" {
    run -1 topoaware record --name it -- "${launch[@]}" -n 2 \
        env TOPOAWARE_RECORD_FOLDER=/nonexistent "$program" ring
    contains "$output" "recorder: cannot write /nonexistent/"
    contains "$output" "no rank left a recording"
    [ -s expected.1 ]
}

@test "nothing is registered without MPI, without traffic or from two jobs" {
    refuses 1 "no rank left a recording" topoaware record --name it -- env true
    refuses 1 "no data passed between ranks" record 1 ring
    refuses 1 "more than one MPI job" topoaware record --name it -- \
        sh -c '"$@" && "$@"' sh "${launch[@]}" -n 2 "$program" ring
    refuses 1 it topoaware profile show it
    # What the ranks of the last two saved is kept.
    same "$(find "$TOPOAWARE_HOME/recordings" -name '*.dump' | wc -l)" 2
    same "$(left_behind | wc -l)" 2
}

@test "a static program is refused before it runs" {
    echo 'int main(void) { return 7; }' >static.c
    cc -static static.c -o static || skip "there is no static C library"
    refuses 1 "./static is linked statically" \
        topoaware record --name it -- mpiexec.openmpi -n 2 ./static
}

@test "an MPI of another ABI is refused, and left undisturbed" {
    cat >other.c <<'END'
int PMPI_Init(void) { return 0; }
int MPI_Init(void) { return 0; }
int MPI_Send(long b, int n, long t, int to, int tag, long c) { return n + to; }
END
    cat >user.c <<'END'
int MPI_Init(void), MPI_Send(long, int, long, int, int, long);
int main(void) { return MPI_Init() + MPI_Send(0, 40, 0, 2, 0, 0); }
END
    cc -shared -fPIC -Wl,-soname,libmpi.so.77 other.c -o libmpi.so.77
    cc user.c ./libmpi.so.77 "-Wl,-rpath,$PWD" -o user
    refuses 1 "./user links an MPI with the ABI of neither" \
        topoaware record --name it -- env ./user
    script hidden <<<'exec ./user'
    refuses 42 "libmpi.so.77, which has the ABI of neither" \
        topoaware record --name it -- env ./hidden
}

@test "a dump of version 1 is read, also after a torn write" {
    local folder sample=$BATS_TEST_DIRNAME/../fuzz/seeds/recording/ring.dump
    folder=$(topoaware record --name it --prepare -- ./ring 7)
    { head -c 100 "$sample" && cat "$sample"; } >"$folder/node.dump"
    topoaware record --name it --finish "$folder"
    same "$(shown '[.executable, .arguments, .partial]')" '["ring","7",false]'
    same "$(entries it | paste -sd,)" '0 1 1000,1 0 2000'
    same "$(left_behind)" ""
}

@test "--finish leaves a folder alone that it did not make" {
    echo atoms >melt.dump
    refuses 1 "not a folder that --prepare made" topoaware record --name it --finish .
    same "$(<melt.dump)" atoms
}

@test "bad usage" {
    refuses 2 "needs --name" topoaware record -- true
    refuses 2 "needs a command" topoaware record --name it
    refuses 2 "cannot name a profile" topoaware record --name ../it -- true
    refuses 2 "run no command" topoaware record --name it --recover -- true
    refuses 2 "sbatch returns" topoaware record --name it -- sbatch job
    refuses 1 "no recording of it" topoaware record --name it --recover
    refuses 1 "cannot run ./absent" topoaware record --name it -- ./absent
}

@test "the preloaded libraries link only the C library" {
    [ -e "$TOPOAWARE_PREFIX/lib/topoaware/recorder.so" ]
    for library in "$TOPOAWARE_PREFIX"/lib/topoaware/recorder*.so; do
        same "$(readelf -d "$library" | grep NEEDED |
            grep -cvE 'lib(c|dl|pthread)\.so|ld-linux')" 0
    done
}
