#!/bin/bash
# node.sh NUMBER: set up a compute node in new namespaces and become its slurmd.
# shellcheck disable=SC2154 # options.sh describes the settings
set -euo pipefail

# shellcheck source=tests/cluster/common.sh
. /run/scripts/common.sh
# shellcheck source=tests/cluster/mounts.sh
. "$SCRIPTS/mounts.sh"
# shellcheck source=tests/cluster/configure.sh
. "$SCRIPTS/configure.sh"
# shellcheck source=/dev/null
. "$STATE/settings"

name=n$1
hostname "$name"
mount_node_folders
mkdir /run/node/spool

ip -batch - <<END
link set lo up
link add eth0 type veth peer name $name netns 1
address add $(address_of "$1")/16 dev eth0
link set eth0 up
END
nsenter --target 1 --net ip link set "$name" master control up

if [ -n "$hook" ]; then
    eval "$hook"
    hook_node "$1"
fi
"$SCRIPTS/mapd.sh" boot
echo $$ >"$STATE/pids/$name"
exec slurmd -D -N "$name"
