#!/usr/bin/env bats
# Whatever goes wrong, the job starts in block order with one line of why.
# shellcheck disable=SC2016,SC2154 # scripts expand in the cluster; bats sets stderr

load plugin/helpers

setup_file() { plugin_cluster_up --nodes 2 --share "$TOPOAWARE_BUILD"; }
teardown_file() { cluster_down; }

teardown() {
    plugin_settings
    [ -z "${hung:-}" ] || cluster mapd head signal CONT
}

step() {
    launch srun "${STEP[@]}" -m topoaware "$@" ./where
}

hang_mapd() {
    hung=yes
    cluster mapd head signal STOP
}

@test "mapd is absent" {
    plugin_settings socket=/run/none.sock
    step
    kept_block /run/none.sock
}

@test "mapd hangs" {
    hang_mapd
    plugin_settings time_limit=1
    step
    kept_block 'mapd'
}

@test "mapd talks nonsense" {
    local fault
    plugin_settings socket=/tmp/false.sock
    for fault in noise:mapd cut:mapd counts:mapd node:mapd ranks:mapd \
        'old:of another release' 'risky:might be slower in some scenario' \
        'worse:busiest link +50%' 'slight:the gain is under 2%' none:; do
        on head root "$TOPOAWARE_BUILD/tests/system/plugin/false_mapd" \
            /tmp/false.sock "${fault%%:*}" 3>&- &
        eventually alice sh -c 'ss -Hlx src /tmp/false.sock | grep -q .'
        step
        wait $!
        if [ "$fault" = none: ]; then
            ran_on "$PAIRED"
        else
            kept_block "${fault#*:}"
        fi
    done
}

@test "the profile is missing" {
    step --topoaware-profile=nothing
    kept_block nothing
    alice cp where unknown
    launch srun "${STEP[@]}" -m topoaware ./unknown
    kept_block 'profile'
}

@test "the profile is corrupt" {
    profile 4 0:2 1:3 | sed '4s/.*/3 one 5/' | put alice corrupt.mtx
    step --topoaware-profile=corrupt.mtx
    kept_block 'corrupt.mtx:4'
}

@test "the profile is for another rank count" {
    profile 6 0:2 1:3 | put alice six.mtx
    step --topoaware-profile=six.mtx
    kept_block '6 ranks'
}

@test "an option has a wrong value" {
    step --topoaware-algorithm=magic
    kept_block magic
    step --topoaware-pin=last
    kept_block 'first or none'
    step --topoaware-time-limit=101
    kept_block 'at most 100 seconds'
}

@test "a setting in plugstack.conf is wrong" {
    plugin_settings time_limt=3
    step
    kept_block 'plugstack.conf: time_limt=3: no such setting'
}

@test "the home directory stalls" {
    [ -c /dev/fuse ] || skip "needs /dev/fuse, to mount a file system that never answers"
    on head root sh -c 'exec 4<>/dev/fuse && mkdir /tmp/stalled &&
        mount -i -t fuse -o fd=4,rootmode=40000,user_id=0,group_id=0,allow_other none /tmp/stalled &&
        echo $$ >/tmp/holder && exec sleep 120' >/dev/null 2>&1 3>&- &
    eventually alice test -s /tmp/holder
    launch env TOPOAWARE_HOME=/tmp/stalled/topoaware \
        srun "${STEP[@]}" -m topoaware --topoaware-time-limit=1 ./where
    on head root sh -c 'kill "$(cat /tmp/holder)"'
    kept_block 'no answer within 1 s'
}

# interrupt SIGNAL SRUN_ARGUMENT...: signal an srun that waits for mapd,
# and print its exit status once the job is gone. AGAIN repeats a Ctrl-C.
interrupt() {
    put alice interrupt.sh <<'END'
#!/bin/bash
set -m
srun --topoaware-time-limit=100 "${@:2}" &
until pgrep -P $! topoaware-child >/dev/null; do sleep 0.05; done
kill -s "$1" $!
if [ "$1" = INT ] && [ -n "$AGAIN" ]; then
    while sleep 0.1 && kill -s INT $! 2>/dev/null; do :; done
fi
wait $!
echo "status $?"
while [ -n "$(squeue --noheader)" ]; do sleep 0.1; done
END
    hang_mapd
    launch env AGAIN="${AGAIN:-}" timeout 60 ./interrupt.sh "$@"
}

@test "one Ctrl-C ends the wait, and the job runs as it would have" {
    interrupt INT "${STEP[@]}" -m topoaware ./where
    kept_block interrupted
    contains "$output" 'status 0'
}

@test "Ctrl-C twice, or SIGTERM, ends the job" {
    local long=(-m topoaware --topoaware-profile=pairs sleep 100)
    AGAIN=yes interrupt INT "${STEP[@]}" "${long[@]}"
    [[ $output == status\ [1-9]* ]]
    interrupt TERM "${STEP[@]}" "${long[@]}"
    [[ $output == status\ [1-9]* ]]
    interrupt TERM -n4 -w n1 "${long[@]}" : -n1 -w n2 sleep 100
    [[ $output == status\ [1-9]* ]]
}
