#!/usr/bin/env bats
# Learning puts the recorder into programs whose owners did not think of it. Each
# must run as it would have, with its exit status and one line.
# shellcheck disable=SC2016,SC2030,SC2031,SC2034,SC2154 # scripts expand in the cluster; helpers share stderr

load learning/helpers

setup_file() { learning_cluster_up; }
teardown_file() { cluster_down; }
setup() { learning_setup; }

# exits STATUS COMMAND...: with the flag, it prints what it does without, and one
# line more.
exits() {
    local srun=("$MPI_SRUN" "${STEP[@]}" -Q --kill-on-bad-exit=0) plain
    run "-$1" inside "${srun[@]}" "${@:2}"
    plain=$(sort <<<"$output")
    run "-$1" inside "${srun[@]/#-Q/--topoaware}" "${@:2}"
    stderr=$output
    same "$(grep -v '^topoaware: \|^srun: ' <<<"$output" | sort)" \
        "$(grep -v '^srun: ' <<<"$plain")"
    said ''
}

@test "a program with no MPI is tried twice, and then left alone" {
    exits 3 sh -c 'echo out; echo err >&2; exit 3'
    flagged hostname
    said 'recording this run'
    flagged hostname
    flagged printenv HOME
    said 'recording this run'
    flagged hostname
    said 'recording it gave nothing: no rank of an MPI job was seen'
    same "$(recordings)" 0
}

@test "a static program, and one of an unknown MPI, get no recorder" {
    put alice plain.c <<'END'
#include <stdlib.h>
int main(void) { return getenv("LD_PRELOAD") ? 1 : 7; }
END
    put alice strange.c <<<'int PMPI_Init(void) { return 0; }'
    alice gcc -static -o static plain.c
    alice gcc -shared -fPIC -o libstrange.so strange.c
    alice gcc -o strange plain.c -Wl,--no-as-needed /home/alice/libstrange.so
    exits 7 ../static
    said 'not recorded: it is linked statically'
    exits 7 ../strange
    said 'not recorded: its MPI has an unknown ABI'
}

@test "a run that fails keeps its status, and teaches nothing" {
    exits 5 ../partners --status=5
    eventually is_settled
    same "$(recordings)" 0
}

@test "a node that lacks the recorder is not disturbed" {
    on n2 root sh -c 'install -m 0 /dev/null /tmp/none && mount --bind /tmp/none "$1"' \
        hide "$TOPOAWARE_PREFIX/lib/topoaware/recorder.so"
    run exits 0 ../partners
    on n2 root umount "$TOPOAWARE_PREFIX/lib/topoaware/recorder.so"
    same "$status $output" '0 '
    eventually is_settled
    same "$(recordings)" 0
}

# during_a_run COMMAND...: run it while the ranks of a step that is being recorded
# wait. The step must end as any other does.
during_a_run() {
    local log=$BATS_TEST_TMPDIR/log
    inside touch hold
    inside srun --mpi=pmix "${STEP[@]}" --topoaware ../partners >"$log" 2>&1 3>&- &
    eventually grep -q 'step 3' "$log"
    "$@"
    inside rm hold
    wait $!
    output=$(<"$log") stderr=$(<"$log")
    recorded 'no profile for partners'
    same "$(wc -l <"$log")" 5
}

fill_home() {
    on head root sh -c 'cat /dev/zero >>"$1/filler" 2>&1; :' fill "$OWN_HOME"
}

@test "a home that is full, or fills during the run" {
    inside mkdir home
    on head root mount -t tmpfs -o size=256k,uid="$(alice id -u)" tmpfs "$OWN_HOME"
    during_a_run fill_home
    eventually inside sh -c '! ls -d home/learnt/*/record.*'
    fill_home
    on head root truncate -s -60k "$OWN_HOME/filler"
    exits 0 ../partners
    said 'not recorded: your home has too little room'
    fill_home
    exits 0 ../partners
    said 'not recorded: '
    on head root umount -l "$OWN_HOME"
}

stall_home() {
    local node
    for node in head n1 n2; do
        on "$node" root sh -c 'exec 4<>/dev/fuse &&
            mount -i -t fuse -o fd=4,rootmode=40000,user_id=0,group_id=0,allow_other none "$1" &&
            echo $$ >"$1.$2" && exec sleep 100' stall "$OWN_HOME" "$node" >/dev/null 2>&1 3>&- &
        eventually alice test -s "$OWN_HOME.$node"
    done
}

@test "a home that stalls during the run" {
    local node
    [ -c /dev/fuse ] || skip "needs /dev/fuse, to mount a file system that never answers"
    during_a_run eval '(stall_home)'
    for node in head n1 n2; do
        on "$node" root sh -c 'kill "$(cat "$1")"' end "$OWN_HOME.$node"
    done
}

# traced: EZTrace has seen the exchanges of the last run.
traced() {
    inside sh -c 'grep -rqa MPI_Sendrecv_replace partners_trace && rm -r partners_trace'
}

# preloading LIST: learn the program with that in LD_PRELOAD, and check it. The
# tool's own memory may rule an order out.
preloading() {
    put alice "$FOLDER/wrapper" <<END
#!/bin/sh
export EZTRACE_TRACE=openmpi LD_PRELOAD=$1
exec ../partners
END
    inside rm -rf "$OWN_HOME"
    flagged ./wrapper
    said 'recording this run'
    traced
    contains "$(inside find home -name '*.profile' -exec topoaware profile show {} +)" \
        '5.24 MB between'
    flagged ./wrapper
    said 'topoaware: partners: '
    traced
    contains "$(inside topoaware history)" ' fitted'
}

@test "EZTrace keeps working, whether it is preloaded before the recorder or after" {
    local tool
    flagged eztrace -t openmpi ../partners
    said 'recording this run'
    traced
    same "$(recordings)" 1
    tool=$(inside eztrace -t openmpi printenv LD_PRELOAD | grep '\.so')
    preloading "$tool:\$LD_PRELOAD"
    preloading "\$LD_PRELOAD:$tool"
}
