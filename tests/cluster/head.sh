#!/bin/bash
# The head node, and process 1 of the cluster: it starts all the rest.
# shellcheck disable=SC2154 # options.sh describes the settings
set -euo pipefail
umask 022

here=$(dirname "$0")
# shellcheck source=tests/cluster/common.sh
. "$here/common.sh"
# shellcheck source=tests/cluster/mounts.sh
. "$here/mounts.sh"
# shellcheck source=tests/cluster/configure.sh
. "$here/configure.sh"
# shellcheck source=/dev/null
. "$CLUSTER/settings"

if [ "$CLUSTER" != "$STATE" ]; then
    stage_host_folders "$here"
    CLUSTER=$STATE exec chroot "${root:-/}" "$SCRIPTS/head.sh"
fi

add_users() {
    local user
    print_passwd | replace_etc_file passwd
    print_group | replace_etc_file group
    for user in alice bob; do
        install -d -m 700 -o "$user" -g "$user" "$STATE/home/$user"
    done
    bind_folder "$STATE/home" /home
}

add_network() {
    hostname head
    ip link set lo up
    ip link add control type bridge
    ip address add "$(address_of 0)/16" dev control
    ip link set control up
    print_hosts | replace_etc_file hosts
    replace_etc_file resolv.conf </dev/null
}

start_munge() {
    mkdir /run/munge
    (umask 077 && head -c 128 /dev/urandom >/run/munge/key)
    munged --foreground --force --key-file=/run/munge/key \
        --seed-file=/run/munge/seed --pid-file=/run/munge/pid \
        >"$STATE/log/munged" 2>&1 &
    wait_until 60 test -S /run/munge/munge.socket.2
}

# The head stands in for every ghost: it takes calls on slurmd's port, and never
# answers. Were they refused, srun would kill its step within some 20 s.
start_ghosts() {
    python3 -c 'import signal, socket
port = socket.create_server(("head", 6818), backlog=4096)
signal.pause()' &
    wait_until 60 listens_on 6818
}

start_controller() {
    local file
    for file in slurm topology plugstack cgroup; do
        "print_${file}_conf" >"$STATE/etc/$file.conf"
    done
    slurmctld -D -c >"$STATE/log/slurmctld" 2>&1 &
    controller=$!
    wait_until 60 controller_listens
}

controller_listens() {
    ! has_ended "$controller" || die "slurmctld ended"
    listens_on 6817
}

listens_on() {
    [ -n "$(ss -Hltn "sport = $1")" ]
}

nodes_are_idle() {
    [ "$(sinfo -h -N -p main -o %t | grep -cx idle)" = "$nodes" ]
}

export SLURM_CONF=$STATE/etc/slurm.conf
add_users
mount_node_folders
add_network
if [ -n "$hook" ]; then
    eval "$hook"
    hook_head
fi
start_munge
[ "$ghosts" = 0 ] || start_ghosts
start_controller
for ((number = 1; number <= nodes; number++)); do
    unshare "${NAMESPACES[@]}" "$SCRIPTS/node.sh" $number \
        >"$STATE/log/n$number" 2>&1 &
done
"$SCRIPTS/mapd.sh" boot
wait_until 120 nodes_are_idle || die "some nodes did not come up"
touch "$STATE/ready"

# Waiting also reaps the orphans that process 1 inherits.
while :; do
    sleep 3600 &
    wait $! || :
done
