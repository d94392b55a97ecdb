# A small site for bats files: Debian's Slurm on nodes that each boot systemd.
#
#   n1     the controller, the name server, and a compute node with slurm.conf
#   n2     a configless compute node, whose slurmd keeps a copy of the files
#   login  has no Slurm daemon or slurm.conf, so mapd must ask the name server
#
# Each lives in $SITE/NAME, over the Debian in $DEBIAN, and ends with the process
# $OWNER at the latest. Their network reaches nothing but each other. Load
# tests/command/helper first.
# shellcheck shell=bash

NODES=(n1 n2 login)
declare -gA ADDRESS=([n1]=10.0.0.1 [n2]=10.0.0.2 [login]=10.0.0.3)
declare -gA SLURM_FOLDER=([n1]=/etc/slurm [n2]=/run/slurm/conf [login]=/srv/slurm)

# on NODE COMMAND...: as root, for five minutes at most.
on() {
    timeout -k 5 300 nsenter --all --target "$(<"$SITE/$1/pid")" \
        env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive \
        "SLURM_CONF=${SLURM_FOLDER[$1]}/slurm.conf" "${@:2}" 3>&-
}

# alice NODE COMMAND...
alice() {
    on "$1" setpriv --reuid alice --regid alice --init-groups \
        env --chdir /home/alice HOME=/home/alice "${@:2}"
}

# put NODE FILE LINE...
put() {
    printf '%s\n' "${@:3}" | on "$1" install -D -m 644 /dev/stdin "$2"
}

has_booted() {
    [ -s "$SITE/$1/pid" ] && on "$1" systemctl is-active --quiet multi-user.target
}

has_booted_or_ended() {
    has_booted "$1" || ! kill -0 "$(<"$SITE/$1.boot")"
}

boot() {
    "$(dirname "${BASH_SOURCE[0]}")/boot" "$DEBIAN" "$SITE/$1" "$OWNER" \
        >"$SITE/$1.log" 2>&1 </dev/null 3>&- &
    echo $! >"$SITE/$1.boot"
    eventually has_booted_or_ended "$1"
    cat "$SITE/$1.log"
    has_booted "$1"
}

halt() {
    local pid
    [ -e "$SITE/$1.boot" ] || return 0
    pid=$(<"$SITE/$1.boot")
    rm "$SITE/$1.boot"
    is_gone "$pid" || kill "$pid"
    eventually is_gone "$pid"
}

# Join a node to the bridge inside n1.
connect() {
    if [ "$1" = n1 ]; then
        on n1 ip link add eth0 type bridge
    else
        nsenter --net --target "$(<"$SITE/n1/pid")" ip link add up master eth0 \
            type veth peer name eth0 netns "$(<"$SITE/$1/pid")"
    fi
    on "$1" ip address add "${ADDRESS[$1]}/24" dev eth0
    on "$1" ip link set eth0 up
}

start_name_server() {
    local name records=()
    for name in "${NODES[@]}"; do
        records+=("--host-record=$name.site.test,$name,${ADDRESS[$name]}")
    done
    on n1 systemd-run --quiet --unit=names --service-type=forking dnsmasq \
        --no-resolv --log-queries --local=/#/ "${records[@]}" \
        --srv-host=_slurmctld._tcp.site.test,n1.site.test,6817
}

# configure_slurm NODE
configure_slurm() {
    local folder=${SLURM_FOLDER[$1]} cgroups=disabled
    put "$1" "$folder/slurm.conf" ClusterName=site SlurmctldHost=n1 SlurmUser=slurm \
        StateSaveLocation=/var/lib/slurm/slurmctld SlurmdSpoolDir=/var/lib/slurm/slurmd \
        SlurmctldPidFile=/run/slurmctld.pid SlurmdPidFile=/run/slurmd.pid \
        SlurmctldParameters=enable_configless SlurmdParameters=config_overrides \
        ProctrackType=proctrack/linuxproc TaskPlugin=task/none MpiDefault=none \
        MailProg=/bin/true MessageTimeout=60 SlurmdTimeout=0 ReturnToService=2 \
        TopologyPlugin=topology/tree 'NodeName=n1 CPUs=4 Features=n1' \
        'NodeName=n2 CPUs=4 Features=n2' \
        'PartitionName=main Nodes=n[1-2] Default=YES'
    put "$1" "$folder/topology.conf" 'SwitchName=s1 Nodes=n1' \
        'SwitchName=s2 Nodes=n2' 'SwitchName=top Switches=s[1-2]'
    # Slurm must not look for cgroups. Before 24.05 that is done by naming the
    # old plugin, which then has nothing to do.
    [[ ! $(on "$1" slurmd -V) =~ \ 2[23]\. ]] || cgroups=cgroup/v1
    put "$1" "$folder/cgroup.conf" "CgroupPlugin=$cgroups"
}

nodes_are_idle() {
    [ "$(on n1 sinfo --noheader --format '%D %t')" = '2 idle' ]
}

start_slurm() {
    on n1 systemctl restart slurmctld slurmd
    put n2 /etc/default/slurmd 'SLURMD_OPTIONS="--conf-server n1"'
    put n2 /etc/systemd/system/slurmd.service.d/configless.conf '[Unit]' \
        ConditionPathExists=
    on n2 systemctl daemon-reload
    on n2 systemctl restart slurmd
    eventually nodes_are_idle
}

site_up() {
    local name etc
    for name in "${NODES[@]}"; do
        # No daemon may ever see the host's name server.
        etc=$SITE/$name/upper/etc
        mkdir -p "$etc"
        printf '%s\n' "nameserver ${ADDRESS[n1]}" 'search site.test' >"$etc/resolv.conf"
        echo '127.0.0.1 localhost' >"$etc/hosts"
        boot "$name"
        # in-debian forbids packages to start their daemons.
        on "$name" rm /usr/sbin/policy-rc.d
        on "$name" useradd --create-home --uid 2000 alice
        connect "$name"
    done
    start_name_server
    configure_slurm n1
    configure_slurm login
    start_slurm
}

site_down() {
    local name
    for name in "${NODES[@]}"; do
        halt "$name"
    done
}
