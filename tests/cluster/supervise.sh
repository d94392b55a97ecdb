#!/bin/bash
# Runs on the host for as long as the cluster lives. Killing the first process
# of its pid namespace takes every daemon, job, mount and link with it.
# shellcheck disable=SC2154 # options.sh describes the settings
set -u

here=$(dirname "$0")
# shellcheck source=tests/cluster/common.sh
. "$here/common.sh"
# shellcheck source=/dev/null
. "$CLUSTER/settings"

# Whoever waits for the end of an inherited pipe must not wait for us.
for descriptor in /proc/"$$"/fd/*; do
    descriptor=${descriptor##*/}
    if [ "$descriptor" -gt 2 ] && [ "$descriptor" != 255 ]; then
        exec {descriptor}>&-
    fi
done

remove() {
    trap '' TERM
    kill -KILL "${init:-$namespaces}"
    wait "$namespaces"
    rm -rf "$CLUSTER"
    exit
}

# shellcheck disable=SC2317 # called by wait_until
find_init() {
    read -r init <"/proc/$namespaces/task/$namespaces/children"
    [ -n "$init" ]
}

cd / || exit
unshare "${NAMESPACES[@]}" --pid --fork --kill-child --mount-proc \
    env -i CLUSTER="$CLUSTER" PATH="$SYSTEM_PATH" "$here/head.sh" &
namespaces=$!
trap remove TERM
wait_until 10 find_init
echo "$init" >"$CLUSTER/init"

while [ -z "$owner" ] || ! has_ended "$owner"; do
    if has_ended "$namespaces"; then
        touch "$CLUSTER/failed"
        exit 1
    fi
    sleep 1 &
    wait $!
done
remove
