#!/usr/bin/env bats
# A job keeps the first order that it got for a step.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # scripts expand in the cluster; bats sets stderr

load plugin/helpers

setup_file() { plugin_cluster_up --nodes 2 --share "$TOPOAWARE_BUILD"; }
teardown_file() { cluster_down; }

# Each test has a job of its own, and starts its steps from outside.
setup() {
    JOB=$(alice sbatch --parsable "${STEP[@]}" -o /dev/null --wrap 'sleep 600')
    eventually is_running
    ORDERS=/tmp/topoaware-orders-61001
    HOME_ORDERS=.local/share/topoaware/orders
}

teardown() {
    plugin_settings
    cluster mapd head signal CONT
    alice scancel "$JOB"
}

is_running() {
    [ "$(alice squeue -h -j "$JOB" -o %T)" = RUNNING ]
}

SRUN=(srun "${STEP[@]}" --overlap -m topoaware)

step() {
    launch env SLURM_JOB_ID="$JOB" ${OWN_HOME:+"TOPOAWARE_HOME=$OWN_HOME"} \
        "${SRUN[@]}" "$@" ./where
}

without_mapd() {
    plugin_settings socket=/run/none.sock
}

@test "an order outlasts mapd, and a new profile" {
    profile 4 0:2 1:3 | put alice changing.mtx
    step --topoaware-profile=changing.mtx
    ran_on "$PAIRED"
    profile 4 0:3 1:2 | put alice changing.mtx
    step --topoaware-profile=changing.mtx
    ran_on "$PAIRED"
    said "as in step $JOB.0"
    without_mapd
    step --topoaware-profile=changing.mtx
    ran_on "$PAIRED"
    step --topoaware-profile=changing.mtx --topoaware-time-limit=0.000001
    ran_on "$PAIRED"
    eventually alice topoaware explain "$JOB.2"
    launch topoaware explain "$JOB.2"
    contains "$output" "as in step $JOB.0"
    # Other options make another step.
    step --topoaware-profile=changing.mtx --topoaware-effort=fast
    kept_block /run/none.sock
}

@test "a job keeps its order when mapd has finished the search for later jobs" {
    local asked=(--topoaware-profile='stencil:2x2,weights=9x1' --topoaware-time-limit=2)
    put root /tmp/held-worker <<END
#!/bin/sh
until [ "\$1" != map ] || [ -e /tmp/go ]; do sleep 0.05; done
exec $TOPOAWARE_PREFIX/libexec/topoaware/mapd-worker "\$@"
END
    echo 'worker: {program: /tmp/held-worker}' | put root /tmp/held.yaml
    cluster mapd head start --config /tmp/held.yaml
    step "${asked[@]}"
    kept_block 'searches on for later jobs'
    on head root touch /tmp/go
    eventually alice sh -c 'topoaware status --json | grep -q "finished.: 1"'
    step "${asked[@]}"
    kept_block "as in step $JOB.0"
    alice scancel "$JOB"
    setup
    step "${asked[@]}"
    cluster mapd head start
    ran_on "$PAIRED"
}

@test "block order outlasts the failure that caused it" {
    without_mapd
    step
    kept_block /run/none.sock
    plugin_settings time_limit=1
    cluster mapd head signal STOP
    step --topoaware-profile=pairs
    kept_block mapd
    step --topoaware-profile=late
    kept_block late
    cluster mapd head signal CONT
    plugin_settings
    alice topoaware profile add late pairs.mtx
    step
    kept_block "as in step $JOB.0"
    step --topoaware-profile=pairs
    kept_block "as in step $JOB.1"
    step --topoaware-profile=late
    kept_block "as in step $JOB.2"
}

@test "so it does after Ctrl-C" {
    put alice interrupt.sh <<'END'
#!/bin/bash
set -m
"$@" &
until pgrep -P $! topoaware-child >/dev/null; do sleep 0.05; done
kill -s INT $!
wait $!
END
    cluster mapd head signal STOP
    launch env SLURM_JOB_ID="$JOB" ./interrupt.sh "${SRUN[@]}" --topoaware-time-limit=100 ./where
    kept_block interrupted
    cluster mapd head signal CONT
    step
    kept_block "as in step $JOB.0"
}

@test "an order that was cut short stays" {
    plugin_settings socket=/tmp/false.sock
    on head root "$TOPOAWARE_BUILD/tests/system/plugin/false_mapd" /tmp/false.sock short 3>&- &
    eventually alice sh -c 'ss -Hlx src /tmp/false.sock | grep -q .'
    step
    wait $!
    plugin_settings
    step
    ran_on 'n1 n2 n2 n1'
    said 'cut short'
}

@test "of two sruns at once, on different nodes, the first to decide holds for both" {
    cluster mapd head signal STOP
    alice env SLURM_JOB_ID="$JOB" "${SRUN[@]}" --topoaware-time-limit=100 ./where \
        >"$BATS_TEST_TMPDIR/slow" 3>&- &
    eventually alice sh -c 'ss -Hxp | grep -q topoaware-child'
    cluster mapd n1 stop
    run --separate-stderr on n1 alice env SLURM_JOB_ID="$JOB" "${SRUN[@]}" ./where
    cluster mapd n1 start
    kept_block 'mapd is not running'
    cluster mapd head signal CONT
    wait $!
    output=$(<"$BATS_TEST_TMPDIR/slow") ran_on "$BLOCK"
}

@test "a stalled home neither holds a step up nor loses its order" {
    [ -c /dev/fuse ] || skip "needs /dev/fuse, to mount a file system that never answers"
    step
    on head root sh -c 'exec 4<>/dev/fuse && mkdir /tmp/stalled &&
        mount -i -t fuse -o fd=4,rootmode=40000,user_id=0,group_id=0,allow_other none /tmp/stalled &&
        echo $$ >/tmp/holder && exec sleep 120' >/dev/null 2>&1 3>&- &
    eventually alice test -s /tmp/holder
    OWN_HOME=/tmp/stalled/topoaware step
    ran_on "$PAIRED"
    OWN_HOME=/tmp/stalled/topoaware step --topoaware-profile=./pairs.mtx
    ran_on "$PAIRED"
    OWN_HOME=/tmp/stalled/topoaware step --topoaware-profile=pairs --topoaware-time-limit=1
    on head root sh -c 'kill "$(cat /tmp/holder)"'
    kept_block 'no answer within 1 s'
    step --topoaware-profile=pairs
    kept_block "as in step $JOB.3"
}

@test "a full home loses no order" {
    on head root sh -c 'mkdir /tmp/full && mount -t tmpfs -o size=4k tmpfs /tmp/full &&
        head -c 4096 /dev/zero >/tmp/full/filler'
    OWN_HOME=/tmp/full/topoaware step --topoaware-profile=./pairs.mtx
    without_mapd
    OWN_HOME=/tmp/full/topoaware step --topoaware-profile=./pairs.mtx
    ran_on "$PAIRED"
}

@test "more steps than leave a record do not push an order out" {
    step
    without_mapd
    launch env SLURM_JOB_ID="$JOB" sh -c 'seq 70 | xargs -P4 -n1 "$@"' many "${SRUN[@]}" -Q true
    step
    ran_on "$PAIRED"
}

@test "a requeued job starts afresh, and then keeps its new order" {
    without_mapd
    step
    kept_block /run/none.sock
    plugin_settings
    # Slurm refuses the credentials of a run that starts within the same second.
    alice scontrol requeue "$JOB"
    eventually alice sh -c "squeue -h -j $JOB -o %T | grep -q PENDING"
    sleep 2
    on head root scontrol update "JobId=$JOB" StartTime=now
    eventually is_running
    step
    ran_on "$PAIRED"
    without_mapd
    step
    ran_on "$PAIRED"
}

@test "what is kept is private, and goes a day after the job's time limit" {
    step
    launch find "$ORDERS" "$HOME_ORDERS" -perm /077
    same "$output" ''
    eventually alice topoaware explain "$JOB.0"
    alice mkdir "$ORDERS/9999" "$HOME_ORDERS/9999"
    alice touch "$ORDERS/9999/order" "$HOME_ORDERS/9999/order"
    alice touch -d '25 hours ago' "$ORDERS/9999" "$HOME_ORDERS/9999"
    step
    eventually alice test ! -e "$ORDERS/9999" -a ! -e "$HOME_ORDERS/9999"
    alice test -d "$ORDERS/$JOB" -a -d "$HOME_ORDERS/$JOB"
}

@test "a folder under /tmp that is another user's is not used" {
    alice rm -rf "$ORDERS"
    bob mkdir -m 777 "$ORDERS"
    step
    without_mapd
    step
    bob rmdir "$ORDERS"
    ran_on "$PAIRED"
}
