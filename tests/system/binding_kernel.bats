#!/usr/bin/env bats
# Placement inside the node, on two of this machine's own cores: n1 has
# task/affinity, and n2 also task/cgroup. Two ranks are always in order, so the
# plugin is given a description that lists the CPUs backwards.
# shellcheck disable=SC2154 # bats sets output

load plugin/helpers

# A cpuset below the test's own, which Slurm will take for the root.
make_cpuset() {
    local own
    own=/sys/fs/cgroup/cpuset$(sed -n 's/^[0-9]*:cpuset://p' /proc/self/cgroup)
    [ -w "$own/cpuset.cpus" ] && CPUSET=$(mktemp -d "$own/topoaware.XXXXXX") ||
        return 0
    export CPUSET
    cat "$own/cpuset.cpus" >"$CPUSET/cpuset.cpus"
    cat "$own/cpuset.mems" >"$CPUSET/cpuset.mems"
}

setup_file() {
    [ "$(nproc)" = "$(nproc --all)" ] || skip "some CPUs are closed to this process"
    [ "$(hwloc-calc --number-of core all)" -ge 2 ] || skip "there is only one core"
    make_cpuset
    cat >"$BATS_FILE_TMPDIR/hook" <<END
hook_head() { :; }
hook_node() {
    [ "\$1" = 2 ] && [ -n '${CPUSET:-}' ] || return 0
    bind_folder '${CPUSET:-}' /run/node/cgroup/cpuset
    sed 's|task/affinity|task/cgroup,&|' "\$SLURM_CONF" >/run/node/slurm.conf
    cp /run/cluster/etc/topology.conf /run/node
    printf '%s\n' CgroupPlugin=cgroup/v1 CgroupMountpoint=/run/node/cgroup \
        ConstrainCores=yes >/run/node/cgroup.conf
    SLURM_CONF=/run/node/slurm.conf
}
END
    cluster_up --nodes 2 --affinity --hook "$BATS_FILE_TMPDIR/hook" \
        --conf DebugFlags=NO_CONF_HASH \
        --plugin-args hwloc_xml=/run/cluster/etc/backwards.xml
    alice cp "$BATS_TEST_DIRNAME/binding/cpus" .
    # hwloc sorts by the sets, so only the CPUs' numbers are turned round.
    lstopo-no-graphics --input "pu:$(nproc)" --of xml |
        awk -v last=$(($(nproc) - 1)) '/type="PU"/ {
            sub(/os_index="[0-9]+"/, "os_index=\"" last-- "\"") } 1' \
            >"$CLUSTER/etc/backwards.xml"
}

teardown_file() {
    cluster_down
    [ -z "${CPUSET:-}" ] || eventually find "$CPUSET" -depth -type d -delete
}

exchanges_on() {
    local step=(srun -w "$1" -n2 --ntasks-per-core=1) slurms
    launch "${step[@]}" ./cpus
    slurms=$(sort <<<"$output" | cut -d' ' -f3)
    same "$(sort -u <<<"$slurms" | wc -l)" 2
    launch "${step[@]}" -m topoaware --topoaware-profile=stencil:2 ./cpus
    same "$(sort -r <<<"$output" | cut -d' ' -f3)" "$slurms"
}

@test "tasks start on each other's CPUs under task/affinity" {
    exchanges_on n1
}

@test "and inside the cpuset of task/cgroup" {
    [ -n "${CPUSET:-}" ] || skip "no cpuset of cgroup v1 can be made here"
    launch srun -w n2 cat /proc/self/cpuset
    contains "$output" "${CPUSET##*/}/slurm"
    exchanges_on n2
}
