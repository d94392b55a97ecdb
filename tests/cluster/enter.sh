#!/bin/bash
# enter.sh NODE USER COMMAND...: from the head node, run a command as a fresh
# login would, in the user's home.
# shellcheck disable=SC2154 # options.sh describes the settings
set -euo pipefail

# shellcheck source=tests/cluster/common.sh
. /run/scripts/common.sh
# shellcheck source=/dev/null
. "$STATE/settings"

node=$1 user=$2 home=/home/$2
shift 2
[ "$user" != root ] || home=/run/node

if [ "$node" != head ]; then
    [ -e "$STATE/pids/$node" ] || die "there is no node $node"
    exec nsenter --target "$(<"$STATE/pids/$node")" "${NAMESPACES[@]}" \
        --root --wd "$0" head "$user" "$@"
fi

# Ranks outnumber the real cores, so they must not spin. They talk through
# shared memory within a node and over TCP between nodes.
exec setpriv --reuid "$user" --regid "$user" --clear-groups \
    env -i --chdir "$home" HOME="$home" USER="$user" LOGNAME="$user" \
    SHELL=/bin/bash TERM="${TERM:-dumb}" TOPOAWARE_PREFIX="$prefix" \
    TOPOAWARE_MPIS="$mpis" \
    PATH="${prefix:+$prefix/bin:$prefix/sbin:}$SYSTEM_PATH" \
    SLURM_CONF="$STATE/etc/slurm.conf" \
    OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 \
    OMPI_MCA_btl=self,vader,tcp OMPI_MCA_btl_tcp_if_include=eth0 "$@"
