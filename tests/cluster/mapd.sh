#!/bin/bash
# Start, stop or signal the mapd of the node that this runs on.
# shellcheck disable=SC2154 # options.sh describes the settings
set -euo pipefail

# shellcheck source=tests/cluster/common.sh
. /run/scripts/common.sh
# shellcheck source=/dev/null
. "$STATE/settings"

pid_file=/run/node/mapd.pid
log=$STATE/log/$HOSTNAME.mapd

listens() {
    ! has_ended "$(<$pid_file)" || die "mapd ended: $(tail -n 5 "$log")"
    [ -n "$(ss -Hlx src "$MAPD_SOCKET")" ]
}

start() {
    setsid setpriv --reuid topoaware --regid topoaware --clear-groups \
        "$prefix/sbin/mapd" --foreground --socket "$MAPD_SOCKET" \
        --cache "${MAPD_SOCKET%/*}/cache" "$@" </dev/null >>"$log" 2>&1 &
    echo $! >$pid_file
    wait_until 60 listens || die "mapd does not listen"
}

stop() {
    local pid
    [ -e $pid_file ] || return 0
    pid=$(<$pid_file)
    { kill -TERM "$pid" && kill -CONT "$pid"; } 2>/dev/null || :
    wait_until 60 has_ended "$pid" || die "mapd does not stop"
    rm $pid_file
}

case ${1:-} in
boot) [ "$mapd" = no ] || [ ! -x "$prefix/sbin/mapd" ] || start ;;
start) stop && start "${@:2}" ;;
stop) stop ;;
signal) kill -s "$2" "$(<$pid_file)" ;;
pid) cat $pid_file ;;
*) die "mapd takes start, stop, signal or pid" ;;
esac
