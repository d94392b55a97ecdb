# What the cluster's scripts share, on the host and inside.
# shellcheck shell=bash disable=SC2034

# Every node has its own of these. The whole cluster shares one pid namespace.
NAMESPACES=(--mount --net --uts --ipc)

# Paths inside the cluster.
STATE=/run/cluster
SCRIPTS=/run/scripts
STAGE=/run/shares
MAPD_SOCKET=/run/topoaware/mapd.sock

SYSTEM_PATH=/usr/sbin:/usr/bin:/sbin:/bin
PATH=$PATH:$SYSTEM_PATH

die() {
    echo "cluster: $*" >&2
    exit 1
}

# wait_until SECONDS COMMAND...
wait_until() {
    local deadline=$((SECONDS + $1))
    until "${@:2}"; do
        [ "$SECONDS" -lt "$deadline" ] || return 1
        sleep 0.05
    done
}

# A zombie counts as ended: a container's init may never reap it.
has_ended() {
    ! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

# The address of node number $1 on Slurm's network. The head is number 0.
address_of() {
    echo "10.77.$(($1 / 250)).$(($1 % 250 + 1))"
}
