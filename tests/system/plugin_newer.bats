#!/usr/bin/env bats
# What only newer releases of Slurm have. tests/cluster/in-debian brings one.
# shellcheck disable=SC2016,SC2154 # scripts expand in the cluster; bats sets stderr

load plugin/helpers

has_slurm() {
    local have
    have=$(SLURM_CONF=/dev/null slurmd -V) &&
        printf '%s\n' "$1" "${have##* }" | sort -VC
}

# n1 and n3 are one block, n2 and n4 another.
setup_file() {
    has_slurm 23.11 || return 0
    plugin_cluster_up --topology block --conf PrologFlags=Contain \
        --conf SlurmctldParameters=enable_stepmgr --conf ScronParameters=enable
}

setup() { has_slurm 23.11 || skip "needs Slurm 23.11 or later; ./dev newer runs it"; }
teardown_file() { cluster_down; }

# Ranks 0 and 3 talk, and so do 1 and 2. From 26.05 on, block order follows the
# blocks (n1 n3 n2 n4), but that does not suit these pairs either.
pairs_share_blocks() {
    said 'ends.mtx: hop-bytes -'
    [[ $(grep ^step <<<"$output" | sort -k2n | cut -d' ' -f3 | tr -cd 0-9) =~ ^1(24|42)3$ ]]
}

@test "under topology/block the allocation is Slurm's, and ranks follow the blocks" {
    profile 4 0:3 1:2 | put alice ends.mtx
    launch srun -N4 -m topoaware --topoaware-profile=ends.mtx ./where
    pairs_share_blocks
    same "$(alice topoaware explain --format hostfile)" \
        "$(sort -k2n <<<"$output" | cut -d' ' -f3)"
    launch ./batch -N4 -m topoaware --topoaware-profile=ends.mtx --wrap 'srun ./where'
    pairs_share_blocks
    launch topoaware doctor --nodes 4
}

@test "the real scrontab says that its options cannot ask for topoaware" {
    local option
    for option in --distribution=topoaware --topoaware-profile=pairs; do
        printf '%s\n' "#SCRON $option" '@yearly true' | put alice table
        launch scrontab table
        said '#SCRON lines cannot ask for topoaware'
        alice scrontab -r
    done
}

@test "an --async step keeps block, and says so" {
    has_slurm 26.05 || skip "needs Slurm 26.05 or later"
    launch salloc -N4 -n8 sh -c 'srun --async "$@" &&
        until [ "$(cat async.* | wc -l)" = 4 ]; do sleep 0.1; done 2>/dev/null; cat async.*' - \
        "${STEP[@]}" -m topoaware -o async.%t ./where
    kept_block '--async'
}
