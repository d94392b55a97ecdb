#!/usr/bin/env bats
# Faults of mapd and of its workers. Each ends with mapd serving again.
# shellcheck disable=SC2016 # the workers' scripts are expanded later
load helper
load ../mapd/helpers

setup() { mapd_setup; }
teardown() { mapd_teardown; }

recovers() {
    worker_does ''
    maps_pairs
    settle
    run -1 compgen -G "$RUN/cache/v1/draft*"
}

@test "a worker that crashes, exits or talks nonsense" {
    start_mapd --machine topology.conf
    worker_does 'ulimit -c 0; kill -SEGV $$'
    same "$(refusal)" "worker: mapd's worker died (Segmentation fault)"
    worker_does 'exit 3'
    same "$(refusal)" "worker: mapd's worker ended early, with status 3"
    worker_does 'echo "this is not a frame at all" >&0; exec sleep 600'
    contains "$(refusal)" 'worker: '
    recovers
    status_is .refusals.worker 3
}

@test "a worker that hangs is killed at the deadline, and in the background too" {
    configure 'limits: {background_s: 0.5}'
    start_mapd --machine topology.conf
    worker_does 'exec sleep 600'
    contains "$(refusal --time-limit 1)" 'timeout: '
    settle
    [ ! -s worker.pid ] || is_gone "$(<worker.pid)"
    recovers
}

@test "the best order so far survives a crash or a hang, and is not cached" {
    make_better_frame
    worker_does 'cat better >&0; kill -KILL $$'
    same "$(ask '[.cause, .after, .cut_short]')" '["none",4000,true]'
    configure 'limits: {background_s: 0}'
    reload_mapd
    worker_does 'cat better >&0; exec sleep 600'
    # A loaded machine may take longer than this to start the worker.
    is_cut_short() {
        same "$(ask '[.after, .cut_short]' --time-limit 2)" '[4000,true]'
    }
    eventually is_cut_short
    worker_does ''
    same "$(ask '[.cached, .cut_short]')" '[false,false]'
}

@test "a worker that runs out of memory" {
    [ -z "${MAPD_WRAPPER:-}" ] || skip "checkers need memory without limit"
    WORKER='memory_mb: 32' configure
    start_mapd --machine topology.conf
    same "$(refusal --profile stencil:100x100x100 --counts 250000)" \
        "worker: mapd's worker ran out of memory (its limit is 32 MB)"
    # That is remembered until a reload.
    contains "$(refusal --profile stencil:100x100x100 --counts 250000)" 'out of memory'
    status_is .mappings 1
    WORKER='' configure
    reload_mapd
    recovers
}

@test "a client that leaves takes its worker with it" {
    start_mapd --machine topology.conf
    worker_does 'exec sleep 600'
    start_client --time-limit 600
    eventually test -s worker.pid
    kill_client
    settle
    is_gone "$(<worker.pid)"
    status_is .cancelled 1
    recovers
}

@test "mapd killed in mid-request: the client hears, the worker dies, the socket is reused" {
    start_mapd --machine topology.conf
    worker_does 'kill -KILL $PPID; exec sleep 600'
    same "$(refusal)" 'daemon: mapd: the connection was closed'
    bury_mapd
    eventually is_gone "$(<worker.pid)"
    [ -S "$SOCKET" ]
    same "$(refusal)" "daemon: mapd is not running at $SOCKET"
    start_mapd --machine topology.conf
    recovers
}

@test "mapd killed in mid-write leaves no entry, and no registered profile is touched" {
    topoaware profile add mine pairs
    cp -r "$TOPOAWARE_HOME/profiles" before
    start_mapd --machine topology.conf
    worker_does 'printf half >&5; printf TOPO >&6; kill -KILL $PPID; exit'
    contains "$(refusal --profile mine)" 'daemon: '
    bury_mapd
    compgen -G "$RUN/cache/v1/draft*"
    start_mapd --machine topology.conf
    same "$(ls "$RUN/cache/v1")" ''
    diff -r before "$TOPOAWARE_HOME/profiles"
    recovers
}

@test "a stopped mapd costs only the time limit" {
    start_mapd --machine topology.conf
    kill -STOP "$MAPD_PID"
    same "$(refusal --time-limit 0.3)" 'timeout: mapd: no answer within the time limit'
    kill -CONT "$MAPD_PID"
    recovers
}

@test "SIGTERM tells waiting clients, and removes the socket" {
    hold_workers
    start_mapd --machine topology.conf
    refusal >said &
    eventually status_is .workers 1
    stop_mapd
    wait $!
    same "$(<said)" 'daemon: mapd is stopping'
    [ ! -e "$SOCKET" ]
}

@test "a second mapd leaves the first one's socket alone" {
    start_mapd --machine topology.conf
    refuses 1 'another mapd is serving' mapd --foreground --config mapd.yaml
    maps_pairs
}

@test "damaged cache entries are misses, and are written again" {
    start_mapd --machine topology.conf
    maps_pairs
    flip() { printf X | dd of="$1" bs=1 seek=20 conv=notrunc status=none; }
    empty() { : >"$1"; }
    swap() { cp pairs "$1"; }
    for damage in flip empty swap rm; do
        settle
        for file in "$RUN"/cache/v1/*; do
            "$damage" "$file"
        done
        same "$(ask '[.cause, .after, .cached]')" '["none",4000,false]'
        settle
        same "$(ask .cached)" true
    done
    has_lines 6 'dropping the damaged cache entry'
}

@test "a cache that cannot be written costs only time" {
    start_mapd --machine topology.conf
    worker_does 'exec 5>/dev/full 6>/dev/full'
    maps_pairs
    settle
    status_is .cache_entries 0
    recovers
    stop_mapd
    start_mapd --machine topology.conf --cache pairs/cache
    grep 'nothing will be cached' log
    maps_pairs
}

@test "quotas on connections, queue and buffers refuse at once" {
    configure 'limits: {idle_s: 3600}' 'quotas:' '  queue: {per_user: 1}' \
        '  connections: {per_user: 4}' '  buffers_mb: {per_user: 1}'
    hold_workers
    start_mapd --machine topology.conf
    start_client
    eventually status_is .workers 1
    same "$(refusal --effort fast)" \
        'busy: mapd is busy: your share of its waiting mappings is used up'
    kill_client
    settle
    yes '% padding' | head -c 1100000 >>pairs
    contains "$(refusal)" 'your share of its message buffers'
    settle
    "$HELPERS/raw" "$SOCKET" 6 </dev/null >replies 3>&- &
    eventually has_lines 2 'share of its connections'
    contains "$(refusal)" 'busy: mapd is busy: your share of its connections'
    kill $!
    settle
}

@test "mappings wait their turn for a worker" {
    local clients=()
    configure 'quotas: {workers: {total: 1}}'
    hold_workers
    start_mapd --machine topology.conf
    for effort in fast normal best; do
        step --effort $effort >answer-$effort &
        clients+=($!)
    done
    eventually status_is '[.workers, .queued]' '[1,2]'
    touch go
    wait "${clients[@]}"
    same "$(jq -sc 'map(.after)' answer-*)" '[4000,4000,4000]'
}

@test "few file descriptors shrink the quotas, and mapd carries on" {
    [ -z "${MAPD_WRAPPER:-}" ] || skip "checkers need descriptors of their own"
    configure 'limits: {idle_s: 3600}'
    start_mapd --machine topology.conf
    prlimit --pid "$MAPD_PID" --nofile=80:80
    "$HELPERS/raw" "$SOCKET" 100 </dev/null >/dev/null 3>&- &
    eventually test -e "/proc/$MAPD_PID/fd/79"
    kill $!
    settle
    reload_mapd
    grep 'limit of 80 open files allows only' log
    recovers
}

@test "a worker is niced, bound, limited and sandboxed, with only its own files" {
    [ -z "${MAPD_WRAPPER:-}" ] || skip "checkers cannot run in the sandbox"
    cpu=$(sed -n 's/^Cpus_allowed_list:.\([0-9]*\).*/\1/p' /proc/self/status)
    WORKER="nice: 19, cpus: $cpu, memory_mb: 999" configure
    # Its answer goes into a full pipe, so it stays to be looked at.
    worker_does 'env >environ; ls /proc/self/fd/ >files
        mkfifo pipe; exec 6<>pipe; dd if=/dev/zero of=pipe oflag=nonblock'
    SECRET=1 start_mapd --machine topology.conf
    maps_pairs
    proc=/proc/$(<worker.pid)
    grep -x $'Seccomp:\t2' "$proc/status"
    grep -x $'NoNewPrivs:\t1' "$proc/status"
    grep -x $'Cpus_allowed_list:\t'"$cpu" "$proc/status"
    run -1 grep $'^Uid:\t0' "$proc/status"
    same "$(cut -d' ' -f19 "$proc/stat")" 19
    grep "Max data size *$((999 << 20))" "$proc/limits"
    grep -x SCOTCH_PTHREAD_NUMBER=1 environ
    run -1 grep -a SECRET environ
    # The last is the folder that ls reads.
    same "$(xargs <files)" '0 1 2 3 4 5 6 7'
}
