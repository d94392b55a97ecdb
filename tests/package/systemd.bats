#!/usr/bin/env bats
# docs/administrators.md, followed on nodes that boot systemd (nodes.bash). Each
# test goes on from the last. $TOPOAWARE_SUITE chooses the release of Debian.
load ../command/helper
load nodes

SOURCE=$(cd "$BATS_TEST_DIRNAME/../.." && pwd -P)
BUILD=/usr/src/package/topoaware
SETTINGS=/etc/topoaware/mapd.yaml
OPTIONS=(--nodes=2 --ntasks=8 --distribution=topoaware)
PROFILE=--topoaware-profile=stencil:2x4
# shellcheck disable=SC2016 # for the tasks' shell
WHERE='echo "rank $SLURM_PROCID $SLURMD_NODENAME"'
BLOCK='n1 n1 n1 n1 n2 n2 n2 n2'
REORDERED='n1 n1 n2 n2 n1 n1 n2 n2'

# documented N: the Nth block of shell commands in the manual.
documented() {
    awk -v n="$1" '/^```/ { inside = $0 == "```sh" && ++seen == n; next } inside' \
        "$SOURCE/docs/administrators.md"
}

build_package() {
    # shellcheck source=../../tools/dev/packages.sh
    . "$SOURCE/tools/dev/packages.sh"
    timeout 1200 "$SOURCE/tests/cluster/in-debian" "$1" "$DEBIAN" \
        env DEBIAN_FRONTEND=noninteractive DEB_BUILD_OPTIONS="nocheck parallel=$(nproc)" \
        sh -ec "
        echo 'APT { Get::Assume-Yes yes; Install-Recommends no; };' >/etc/apt/apt.conf.d/tests
        apt-get update
        apt-get install ${NODE_PACKAGES[*]}
        systemctl disable slurmctld slurmd
        rm -rf ${BUILD%/*}
        mkdir ${BUILD%/*}
        mv /usr/src/topoaware $BUILD
        cd $BUILD
        $(documented 1)" 3>&-
}

setup_file() {
    local suite=${TOPOAWARE_SUITE:-bookworm}
    export DEBIAN=${TOPOAWARE_BUILD%/*}/nodes-$suite OWNER=$$ SITE=$BATS_FILE_TMPDIR
    [ "$EUID" -eq 0 ] || return 0
    build_package "$suite" >"$SITE/build.log" 2>&1 ||
        { tail -n 40 "$SITE/build.log" && false; }
    site_up
}

teardown_file() {
    site_down
}

setup() {
    [ "$EUID" -eq 0 ] || skip "booting systemd needs root"
}

teardown() {
    local name
    [ "$EUID" -eq 0 ] || return 0
    for name in "${NODES[@]}"; do
        [ -n "${BATS_TEST_COMPLETED:-}" ] || on "$name" journalctl --lines=15
    done
    if on login test -e "$SETTINGS"; then
        on login rm "$SETTINGS"
        on login systemctl revert mapd
        restart
    fi
}

# However often it has started just now.
restart() {
    on login sh -ec 'systemctl daemon-reload; systemctl reset-failed mapd; systemctl restart mapd'
}

# override LINE...: as `systemctl edit mapd` does, and restart.
override() {
    put login /etc/systemd/system/mapd.service.d/override.conf '[Service]' "$@"
    restart
}

# unit NODE PROPERTY
unit() {
    on "$1" systemctl show --value --property="$2" mapd
}

# logged NODE PART: by the mapd that runs now, or that ran last.
logged() {
    contains "$(on "$1" journalctl --unit=mapd --output=cat \
        "_SYSTEMD_INVOCATION_ID=$(unit "$1" InvocationID)")" "$2"
}

# The node of each rank, from a job's output.
hosts() {
    grep '^rank ' <<<"$1" | sort -k2n | cut -d' ' -f3 | xargs
}

# job_has ORDER PART [SRUN_OPTION...]: from the login node, with PART in its line.
job_has() {
    local said
    said=$(alice login srun "${OPTIONS[@]}" "$PROFILE" "${@:3}" sh -c "$WHERE" 2>&1) ||
        same "$said" "a job that ends well"
    contains "$said" "$2" && same "$(hosts "$said")" "$1"
}

job_is_reordered() {
    job_has "$REORDERED" 'topoaware: stencil:2x4: hop-bytes -50%'
}

@test "the package starts mapd on every node" {
    local name
    for name in "${NODES[@]}"; do
        on "$name" env --chdir "$BUILD" sh -ec "$(documented 2)"
        same "$(unit "$name" ActiveState) $(unit "$name" UnitFileState)" 'active enabled'
        alice "$name" topoaware status
    done
    on login cp /etc/slurm/plugstack.conf "${SLURM_FOLDER[login]}"
}

@test "doctor finds the configless node that lacks the line, until Slurm sends it" {
    run -1 alice login topoaware doctor
    contains "$output" 'FAIL  nodes: the plugin is not loaded on n2'
    contains "$output" 'scontrol reconfigure'
    on n1 scontrol reconfigure
    eventually on n2 grep topoaware.so "${SLURM_FOLDER[n2]}/plugstack.conf"
    eventually nodes_are_idle
}

@test "doctor passes for an ordinary user on every node" {
    local name
    for name in "${NODES[@]}"; do
        run -0 alice "$name" topoaware doctor
        same "$(awk '$1 == "ok" { print $2 }' <<<"$output" | xargs)" \
            'slurm: plugin: mapd: placement: nodes: topology: release:'
        contains "$output" 'topology: 2 nodes, from slurm'
    done
}

@test "the first job is reordered, and has its line in the journal" {
    job_is_reordered
    eventually logged login 'ranks=8 nodes=2 profile="stencil:2x4" result=mapped'
    run -0 on login journalctl -u mapd
    contains "$output" 'uid=2000 '
    run -1 grep -i 'warning\|cannot' <<<"$output"
}

@test "a batch script's step is reordered by the mapd of its compute node" {
    local name
    for name in n1 n2; do
        put login /home/alice/job '#!/bin/sh' "#SBATCH ${OPTIONS[*]}" \
            "SLURM_CONF=${SLURM_FOLDER[$name]}/slurm.conf srun $PROFILE sh -c '$WHERE'"
        alice login sbatch --wait --output=job.out --constraint='n1|n2' --batch="$name" job
        same "$(hosts "$(on "$name" cat /home/alice/job.out)")" "$REORDERED"
        eventually logged "$name" 'profile="stencil:2x4" result=mapped'
    done
}

# How often the login node has asked the name server for the controller.
lookups() {
    on n1 sh -c 'journalctl --sync; journalctl --unit=names' |
        grep -cF "query[SRV] _slurmctld._tcp.site.test from ${ADDRESS[login]}"
}

@test "with no slurm.conf, mapd and srun find Slurm through the name server" {
    on n2 test ! -e /etc/slurm/slurm.conf
    on login test ! -e /etc/slurm/slurm.conf -a ! -e /run/slurm/conf
    # So far, only mapd has had no SLURM_CONF.
    [ "$(lookups)" -gt 0 ]
    alice login env --unset=SLURM_CONF topoaware doctor
}

@test "systemd confines mapd" {
    local pid state
    pid=$(unit login MainPID)
    state=$(on login cat "/proc/$pid/status")
    same "$(on login stat --format=%U "/proc/$pid")" topoaware
    contains "$state" $'CapBnd:\t0000000000000000'
    contains "$state" $'NoNewPrivs:\t1\nSeccomp:\t2'
    # In a container, systemd would go on without these if it could not have them.
    on login test ! -e "/proc/$pid/root/home/alice"
    run -1 on login touch "/proc/$pid/root/etc/written"
    contains "$output" 'Read-only file system'
}

# The state of a worker that has more seccomp filters than mapd.
catch_worker() {
    # shellcheck disable=SC2016 # for the node's shell
    on login timeout 120 bash -c '
        own=$(grep Seccomp_filters "/proc/$0/status")
        while :; do
            for pid in $(</sys/fs/cgroup/system.slice/mapd.service/cgroup.procs); do
                state=$(<"/proc/$pid/status")
                [[ $state != *mapd-worker* || $state == *"$own"* ]] || break 2
            done
        done 2>/dev/null
        echo "$state"' "$(unit login MainPID)" >"$1"
}

# A mapping that takes a while, and that the cache does not have.
worker_is_caught() {
    alice login srun --overcommit --nodes=2 --ntasks=256 --distribution=topoaware \
        --topoaware-profile="stencil:8x8x4,shuffle=$((++SEED))" true
    [ -s "$1" ]
}

@test "a worker enters its own sandbox inside systemd's, on the CPUs that it is given" {
    local state=$BATS_TEST_TMPDIR/state cpu SEED=0
    cpu=$(awk -F '[\t,-]' '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)
    put login "$SETTINGS" "worker: {cpus: $cpu, threads: 1}"
    on login systemctl reload mapd
    catch_worker "$state" &
    eventually worker_is_caught "$state"
    wait $!
    contains "$(<"$state")" $'Cpus_allowed_list:\t'"$cpu"$'\n'
    eventually logged login 'ranks=256 nodes=2 profile="stencil:8x8x4,shuffle=1" result=mapped'
}

@test "a reload applies the settings, and fails if they are broken" {
    local pid
    pid=$(unit login MainPID)
    on login cp /usr/share/doc/topoaware/mapd.yaml "$SETTINGS"
    on login sed -i 's/^#advisory: false/advisory: true/' "$SETTINGS"
    on login mapd --check
    on login systemctl reload mapd
    job_has "$BLOCK" advisory

    put login "$SETTINGS" 'advisry: false'
    run -1 on login systemctl reload mapd
    eventually logged login "the old settings stay: $SETTINGS:1"
    job_has "$BLOCK" advisory
    same "$(unit login MainPID)" "$pid"
}

@test "a start returns once mapd listens, and fails if it cannot" {
    on login sh -ec 'systemctl restart mapd; systemctl reload mapd; topoaware status'
    put login "$SETTINGS" 'advisry: false'
    run -1 on login systemctl restart mapd
    eventually logged login "$SETTINGS:1"
}

@test "a machine file takes the place of Slurm's topology" {
    put login /etc/topoaware/three.conf 'SwitchName=s Nodes=n[1-3]'
    put login "$SETTINGS" 'machine: /etc/topoaware/three.conf'
    on login systemctl reload mapd
    run -0 alice login topoaware doctor
    contains "$output" 'topology: 3 nodes, from /etc/topoaware/three.conf'
    job_is_reordered
    on login rm /etc/topoaware/three.conf
}

@test "a reload fails for a machine file that only root can see" {
    local file
    for file in /root/three.conf /tmp/three.conf; do
        put login "$file" 'SwitchName=s Nodes=n[1-3]'
        put login "$SETTINGS" "machine: $file"
        run -1 on login systemctl reload mapd
        run -1 alice login topoaware doctor
        contains "$output" "FAIL  topology: $file"
        contains "$output" 'systemctl reload mapd'
        job_is_reordered
    done
}

@test "mapd can be told of a Slurm in another place" {
    local scontrol=/opt/slurm/bin/scontrol before
    before=$(lookups)
    on login install -D /usr/bin/scontrol "$scontrol"
    put login "$SETTINGS" "scontrol: $scontrol"
    override "Environment=SLURM_CONF=${SLURM_FOLDER[login]}/slurm.conf" \
        InaccessiblePaths=/usr/bin/scontrol
    run -0 alice login topoaware doctor
    contains "$output" 'topology: 2 nodes, from slurm'
    same "$(lookups)" "$before"
}

@test "a cache in another place needs leave to write there" {
    on login install -d -o topoaware /srv/cache
    put login "$SETTINGS" 'cache: /srv/cache'
    restart
    eventually logged login 'nothing will be cached'
    override ReadWritePaths=/srv/cache
    job_is_reordered
    eventually on login sh -c 'ls /srv/cache/v1/2000-*'
}

has_restarted() {
    [ "$(unit login MainPID)" != "$1" ] && [ "$(unit login ActiveState)" = active ]
}

@test "mapd comes back after a kill, with its cache" {
    local pid
    job_is_reordered
    pid=$(unit login MainPID)
    on login sh -c "kill -KILL $pid"
    eventually has_restarted "$pid"
    job_is_reordered
    eventually logged login 'result=cached'
}

@test "mapd starts at boot, even with Slurm out of reach" {
    halt login
    boot login
    same "$(unit login ActiveState)" active
    connect login
    job_is_reordered
}

# upgrade VERSION: install the same package under that number.
upgrade() {
    on login sh -ec "cd /tmp
        dpkg-deb --raw-extract $BUILD/../topoaware_*.deb $1
        sed -i 's/^Version: .*/Version: $1/' $1/DEBIAN/control
        dpkg-deb -Znone --build $1
        dpkg --install $1.deb"
}

@test "a reinstall and an upgrade restart mapd, and keep its settings" {
    local version pid
    put login "$SETTINGS" 'advisory: true'
    for version in "$(on login topoaware --version | grep -o '[0-9.]*$')" 98; do
        pid=$(unit login MainPID)
        upgrade "$version"
        has_restarted "$pid"
        job_has "$BLOCK" advisory
    done
}

@test "a mapd that was turned off stays off, and jobs keep block order" {
    on login systemctl disable --now mapd
    upgrade 99
    same "$(unit login ActiveState)" inactive
    job_has "$BLOCK" 'keeping block order'
    on login systemctl enable --now mapd
    job_is_reordered
}

@test "a purge stops mapd and leaves none of its files, and jobs still run" {
    local name
    for name in "${NODES[@]}"; do
        on "$name" apt-get purge topoaware
        same "$(unit "$name" LoadState) $(unit "$name" MainPID)" 'not-found 0'
        same "$(on "$name" find /etc /run /usr /var -path /usr/src -prune -o \
            \( -name 'topoaware*' -o -name 'mapd*' \) -print)" ''
    done
    run -0 alice login srun --nodes=2 --ntasks=8 sh -c "$WHERE"
    same "$(hosts "$output")" "$BLOCK"
    contains "$output" 'topoaware.so'
}
