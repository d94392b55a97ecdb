# The cluster's configuration files, each printed by one function.
# shellcheck shell=bash disable=SC2154 # options.sh describes the settings

print_hosts() {
    local i
    echo "127.0.0.1 localhost"
    echo "$(address_of 0) head"
    for ((i = 1; i <= nodes; i++)); do
        echo "$(address_of $i) n$i"
    done
}

print_passwd() {
    grep -Ev '^(alice|bob|topoaware):' /etc/passwd
    echo "topoaware:x:61000:61000::/nonexistent:/usr/sbin/nologin"
    echo "alice:x:61001:61001::/home/alice:/bin/bash"
    echo "bob:x:61002:61002::/home/bob:/bin/bash"
}

print_group() {
    grep -Ev '^(alice|bob|topoaware):' /etc/group
    printf '%s\n' topoaware:x:61000: alice:x:61001: bob:x:61002:
}

print_slurm_conf() {
    cat <<END
ClusterName=test
SlurmctldHost=head
SlurmUser=root
StateSaveLocation=/run/node/controller
SlurmctldPidFile=/run/node/slurmctld.pid
SlurmdSpoolDir=/run/node/spool
SlurmdPidFile=/run/node/slurmd.pid
SlurmdLogFile=$STATE/log/%n.slurmd
PlugStackConfig=$STATE/etc/plugstack.conf
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/$binding
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
# The nodes may claim cores that this machine lacks.
SlurmdParameters=config_overrides
# Start jobs at once, and bear with a busy machine.
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1,bf_interval=1
# srun kills a step once it gives up on a node, and ghosts never answer.
MessageTimeout=$((ghosts ? 600 : 60))
SlurmdTimeout=0
ReturnToService=2
KillWait=2
NodeName=n[1-$nodes] $(print_node_shape) RealMemory=1000
PartitionName=main Nodes=n[1-$nodes] Default=YES
END
    case $topology in
    tree | given) echo TopologyPlugin=topology/tree ;;
    block) echo TopologyPlugin=topology/block ;;
    esac
    [ "$ghosts" = 0 ] || print_ghosts
    printf '%s\n' "${conf_lines[@]}"
}

print_node_shape() {
    if [ "$binding" != none ]; then
        slurmd -C | grep -Eo '(SocketsPerBoard|CoresPerSocket|ThreadsPerCore)=[0-9]+' |
            paste -sd ' '
    elif ((cores % 2 == 0)); then
        echo "Sockets=2 CoresPerSocket=$((cores / 2))"
    else
        echo "CoresPerSocket=$cores"
    fi
}

# Slurm passes a launch on from node to node, and 24.11 does so in the order of
# their names. Ghosts pass nothing on, so theirs sort after the real nodes'.
print_ghosts() {
    echo "NodeName=DEFAULT CPUs=64 RealMemory=1000 State=IDLE"
    seq -f "NodeName=x%.0f NodeAddr=$(address_of 0)" "$ghosts"
    echo "PartitionName=ghosts Nodes=n[1-$nodes],x[1-$ghosts]"
}

# The number of the leaf switch, from 0, of node number $1.
switch_of() {
    if [ "$wiring" = interleaved ]; then
        echo $((($1 - 1) % switches))
    else
        echo $((($1 - 1) * switches / nodes))
    fi
}

print_topology_conf() {
    local i key=SwitchName
    local -a members=()
    case $topology in
    none) return ;;
    given) echo "$topology_text" && return ;;
    block) key=BlockName ;;
    esac
    for ((i = 1; i <= nodes; i++)); do
        members[$(switch_of $i)]+=",n$i"
    done
    for ((i = 1; i <= ghosts; i += 32)); do
        members+=(",x[$i-$((i + 31 < ghosts ? i + 31 : ghosts))]")
    done
    for i in "${!members[@]}"; do
        echo "$key=s$i Nodes=${members[i]#,}"
    done
    if [ "$topology" = block ]; then
        echo "BlockSizes=$((nodes / switches))"
    else
        echo "SwitchName=top Switches=s[0-$((${#members[@]} - 1))]"
    fi
}

print_plugstack_conf() {
    local library=$prefix/lib/topoaware/topoaware.so
    [ "$plugin" = yes ] && [ -n "$prefix" ] || return 0
    [ -e "$library" ] ||
        library=$(find "$prefix"/lib*/ -path '*/topoaware/topoaware.so' -print -quit)
    [ -z "$library" ] ||
        echo "optional $library socket=$MAPD_SOCKET $plugin_args"
}

# Releases from 24.05 on look for cgroups unless told not to.
print_cgroup_conf() {
    [[ $(slurmd -V) =~ \ 2[23]\. ]] || echo CgroupPlugin=disabled
}
