# For bats files that need a real mapd but no Slurm. Load tests/command/helper
# first. With MAPD_WRAPPER set to a command such as valgrind, mapd and its
# workers run under it.
# shellcheck shell=bash

LIBEXEC=$TOPOAWARE_PREFIX/libexec/topoaware
HELPERS=$TOPOAWARE_BUILD/tests/mapd
read -ra WRAPPER <<<"${MAPD_WRAPPER:-}"

# Two switches, with n1 and n3 on the first. `pairs` sends between ranks 0 and
# 1 and between 2 and 3, so block order crosses the top twice.
mapd_setup() {
    command_setup
    # A socket's path must be short, which the test's folder need not be.
    RUN=$(mktemp -d /tmp/mapd.XXXXXX)
    SOCKET=$RUN/mapd.sock
    MAPD_PID=
    printf '%s\n' 'SwitchName=s0 Nodes=n[1,3]' 'SwitchName=s1 Nodes=n[2,4]' \
        'SwitchName=top Switches=s[0-1]' >topology.conf
    printf '%s\n' '%%MatrixMarket matrix coordinate integer general' \
        '4 4 2' '1 2 1000' '3 4 1000' >pairs
    worker_does ''
    configure ''
}

# mapd must have survived the test, and must stop cleanly.
mapd_teardown() {
    local status=0
    [ -z "$MAPD_PID" ] || stop_mapd || status=$?
    [ ! -e log ] || cat log
    rm -rf "$RUN"
    return "$status"
}

# configure LINE...: write mapd.yaml. WORKER adds to the worker's settings.
configure() {
    local program=$PWD/worker sandbox=true
    [ "${#WRAPPER[@]}" -eq 0 ] || sandbox=false
    printf '%s\n' "socket: $SOCKET" "cache: $RUN/cache" "$@" \
        "worker: {program: '$program', sandbox: $sandbox, ${WORKER:-}}" >mapd.yaml
}

# worker_does SCRIPT: run SCRIPT before each mapping, in the test's folder.
# `real` in it runs the real worker.
worker_does() {
    cat >worker.new <<END
#!/bin/bash
real() { ${WRAPPER[*]} '$LIBEXEC/mapd-worker' map; }
if [ "\$1" = map ]; then
    cd '$PWD'
    echo \$\$ >worker.pid
    $1
fi
exec ${WRAPPER[*]} '$LIBEXEC/mapd-worker' "\$@"
END
    chmod +x worker.new
    mv worker.new worker
}

# Hold each mapping back until the file `go` exists.
hold_workers() {
    worker_does 'until [ -e go ]; do sleep 0.02; done'
}

answers_or_is_gone() {
    topoaware status --socket "$SOCKET" >/dev/null || is_gone "$MAPD_PID"
}

start_mapd() {
    "${WRAPPER[@]}" mapd --foreground --config mapd.yaml "$@" >>log 2>&1 3>&- &
    MAPD_PID=$!
    eventually answers_or_is_gone
}

stop_mapd() {
    local pid=$MAPD_PID
    MAPD_PID=
    kill -CONT "$pid" && kill "$pid"
    wait "$pid"
}

# Collect a mapd that was killed.
bury_mapd() {
    wait "$MAPD_PID" || :
    MAPD_PID=
}

reload_mapd() {
    local before
    before=$(grep -c reload log) || :
    kill -HUP "$MAPD_PID"
    eventually has_lines $((before + 1)) reload
}

has_lines() {
    same "$(grep -c -- "$2" log)" "$1"
}

# step OPTION...: the answer as JSON, for `pairs` on n1 to n4 by default.
step() {
    "$HELPERS/step" --socket "$SOCKET" --profile ./pairs "$@" 3>&-
}

# A step in the background, and the death of its child, as when srun gives up.
start_client() {
    "$HELPERS/step" --socket "$SOCKET" --profile ./pairs "$@" >/dev/null 2>&1 3>&- &
    CLIENT_PID=$!
}

kill_client() {
    kill -KILL "$(pgrep -P "$CLIENT_PID")"
    wait "$CLIENT_PID" || :
}

# ask FILTER OPTION...: part of the answer.
ask() {
    field "$1" step "${@:2}"
}

# status_is FILTER VALUE
status_is() {
    same "$(field "$1" topoaware status --socket "$SOCKET" --json)" "$2"
}

# The cache is written after the answer has gone out.
settle() {
    eventually status_is '.workers + .queued + .connections' 0
}

maps_pairs() {
    same "$(ask '[.cause, .before, .after]' "$@")" '["none",8000,4000]'
}

refusal() {
    ask '"\(.cause): \(.refusal)"' "$@"
}

# Turn a real answer into the frame for "the best so far", and empty the cache.
make_better_frame() {
    start_mapd --machine topology.conf
    maps_pairs --job 1
    settle
    stop_mapd
    {
        printf 'TOPO\2\0\0\0\11'
        tail -c +10 "$(grep -la balanced "$RUN"/cache/v1/*)" | head -c -32
    } >better
    rm -r "$RUN/cache"
    start_mapd --machine topology.conf
}
