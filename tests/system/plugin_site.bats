#!/usr/bin/env bats
# The administrator's settings, and topoaware doctor.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # scripts expand in the cluster; bats sets stderr

load plugin/helpers

setup_file() { plugin_cluster_up --nodes 2; }
teardown() { plugin_settings; }
teardown_file() { cluster_down; }

@test "advisory mode says what would be gained, and keeps block" {
    plugin_settings advisory=yes
    launch srun "${STEP[@]}" -m topoaware ./where
    kept_block 'advisory mode; reordering gives hop-bytes -100%'
}

@test "without the hook, --topoaware does the same work" {
    plugin_settings hook=no
    run ! alice srun -m topoaware true
    contains "$output" 'Invalid --distribution'
    launch srun "${STEP[@]}" --topoaware ./where
    ran_on "$PAIRED"
    launch ./batch "${STEP[@]}" --topoaware --wrap \
        'srun ./where; srun -m block ./where block; srun --topoaware=off ./where off'
    ran_on "$PAIRED"
    ran_on "$BLOCK" block
    ran_on "$BLOCK" off
    launch srun "${STEP[@]}" --topoaware -m cyclic ./where
    ran_on 'n1 n2 n1 n2'
    said 'the step has another distribution'
}

@test "an unknown release keeps block until the self-test has passed" {
    plugin_settings releases=19.05
    launch srun "${STEP[@]}" -m topoaware ./where
    kept_block 'topoaware doctor'
    run ! alice topoaware doctor
    contains "$output" 'ok    placement'
    plugin_settings "$(grep -Eo 'releases=[0-9.]+' <<<"$output")"
    launch srun "${STEP[@]}" -m topoaware ./where
    ran_on "$PAIRED"
}

@test "a build for another release stops no other job" {
    local library offset
    read -r _ library _ <"$CLUSTER/etc/plugstack.original"
    cp "$library" "$CLUSTER/etc/other.so"
    # In this library, the addresses of read-only data are file offsets.
    offset=$((16#$(nm -D "$library" | awk '$3 == "plugin_version" { print $1 }')))
    printf '\0\5\23' | dd of="$CLUSTER/etc/other.so" bs=1 seek=$offset conv=notrunc status=none
    echo 'optional /run/cluster/etc/other.so' >"$CLUSTER/etc/plugstack.conf"
    launch ./batch "${STEP[@]}" --wrap 'srun ./where'
    ran_on "$BLOCK"
    run ! alice topoaware doctor
    contains "$output" 'FAIL  plugin'
    contains "$output" '19.05'
}

verdicts() {
    jq -r '[.checks[] | "\(.name)=\(.result)"] | join(" ")' <<<"$output"
}

@test "doctor passes a sound cluster, with or without the hook" {
    local settings
    for settings in '' hook=no cray_mpich=yes; do
        plugin_settings $settings
        launch topoaware doctor --json
        same "$(verdicts)" 'slurm=ok plugin=ok mapd=ok placement=ok nodes=ok topology=ok release=ok'
    done
}

@test "doctor names a node whose mapd is down" {
    cluster mapd n2 stop
    run ! alice topoaware doctor
    cluster mapd n2 start
    contains "$output" 'FAIL  nodes: no mapd answers on n2'
}

@test "doctor names a node that lacks the plugin" {
    on n1 root mount --bind /dev/null /run/cluster/etc/plugstack.conf
    run ! alice topoaware doctor
    on n1 root umount /run/cluster/etc/plugstack.conf
    contains "$output" 'FAIL  nodes: the plugin is not loaded on n1'
}

@test "doctor says how to mend a missing plugin, mapd or setting" {
    : >"$CLUSTER/etc/plugstack.conf"
    run ! alice topoaware doctor
    contains "$output" "optional $TOPOAWARE_PREFIX/lib/topoaware/topoaware.so"
    plugin_settings socket=/run/none.sock
    run ! alice topoaware doctor
    contains "$output" 'FAIL  mapd'
    contains "$output" 'systemctl'
    plugin_settings hook=maybe
    run ! alice topoaware doctor
    contains "$output" 'hook=maybe: expected yes or no'
}
