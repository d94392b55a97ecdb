#!/usr/bin/env bats
# topoaware run beside the plugin and mapd, and measured against them.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # scripts expand in the cluster; bats sets stderr

load run/helpers

setup_file() { run_cluster_up; }
teardown_file() { cluster_down; }
setup() { plugin_settings; }
teardown() { cluster mapd head signal CONT; }

physics_of() {
    alice sed -n '/^ *Step /,/^Loop time/{/^Loop/!p}' "$1"
}

@test "mpirun with no plugin or daemon learns LAMMPS, and places it as the flag does" {
    need_mpi openmpi4
    local nodes=(-N4 --ntasks-per-node=2) by_run
    local command='./melt -in melt.lmp -var nx 8 -var ny 72 -var nz 4 -screen none'
    # The ranks that share the largest faces are two apart.
    { echo 'processors 4 2 1' && cat "$BATS_TEST_DIRNAME/../bench/emulated/melt.lmp"; } |
        put alice melt.lmp
    printf '%s\n' '#!/bin/sh' './where' 'exec lmp "$@"' | put alice melt
    : >"$CLUSTER/etc/plugstack.conf"

    job "${nodes[@]}" <<<"topoaware run --socket absent -- \
        mpirun.openmpi $command; mv log.lammps first.log"
    ran_on 'n1 n1 n3 n3 n2 n2 n4 n4'
    said '; recording this run'
    eventually has_run melt
    job "${nodes[@]}" <<<"topoaware run --socket absent -- mpirun.openmpi $command"
    said 'communication time -'
    by_run=$(column_of 3)
    [ "$(tr ' ' '\n' <<<"$by_run" | uniq | wc -l)" -gt 4 ]
    contains "$(physics_of log.lammps)" Temp
    same "$(physics_of log.lammps)" "$(physics_of first.log)"

    plugin_settings
    job "${nodes[@]}" <<<"$BATS_TEST_DIRNAME/../cluster/mpi-srun -m topoaware $command"
    said 'communication time -'
    ran_on "$by_run"
}

@test "in a job with the flag, each launch has one line, and a bare mpirun's points here" {
    job "${STEP[@]}" -m topoaware --topoaware-profile=pairs <<'END'
mpirun.openmpi sh where bare
topoaware run -- mpirun.openmpi sh where mpirun
topoaware run -- srun sh where srun
topoaware run -- srun -m topoaware sh where plugin
END
    ran_on "$BLOCK" bare
    ran_on "$PAIRED" mpirun
    ran_on "$PAIRED" srun
    ran_on "$PAIRED" plugin
    lines_are "put 'topoaware run --' before it" 'pairs: hop-bytes -100%' \
        'pairs: hop-bytes -100%' 'pairs: hop-bytes -100%'
}

@test "a daemon that has stalled costs the order, but not the job" {
    cluster mapd head signal STOP
    job "${STEP[@]}" <<<'topoaware run --time-limit 4 -- srun ./where'
    ran_on "$BLOCK"
    said 'keeping '
}
