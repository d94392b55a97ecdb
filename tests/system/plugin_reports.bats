#!/usr/bin/env bats
# Kinds of fault that users have met in other launchers and mappers.
# shellcheck disable=SC2016,SC2154 # scripts expand in the cluster; bats sets stderr

load plugin/helpers

setup_file() {
    plugin_cluster_up
    put alice cray-rank <<'END'
#!/bin/sh
./where
echo "cray $MPICH_RANK_REORDER_METHOD $(paste -sd/ "${MPICH_RANK_REORDER_FILE:-/dev/null}")"
END
}

teardown() { plugin_settings; }
teardown_file() { cluster_down; }

# Every rank of the last launch read this method and order; / ends a line.
cray_order_was() {
    same "$(grep '^cray' <<<"$output" | sort -u)" "cray $1"
}

@test "Cray MPICH keeps a block layout, and gets the order in a file" {
    plugin_settings cray_mpich=yes
    launch srun "${STEP[@]}" -m topoaware --topoaware-profile=pairs --export=NONE ./cray-rank
    ran_on "$BLOCK"
    cray_order_was '3 0,2/1,3'
    said MPICH_RANK_REORDER_FILE
}

@test "Cray MPICH's variables reach no other step" {
    plugin_settings cray_mpich=yes
    launch salloc "${STEP[@]}" -m topoaware --topoaware-profile=pairs sh -c '
        srun sh -c "[ \$SLURM_PROCID != 0 ] || srun --overlap -m block ./cray-rank"
        srun -m block ./cray-rank'
    cray_order_was ' '
    said MPICH_RANK_REORDER_FILE
}

@test "a user's own order for Cray MPICH wins" {
    plugin_settings cray_mpich=yes
    launch env MPICH_RANK_REORDER_METHOD=0 srun "${STEP[@]}" -m topoaware \
        --topoaware-profile=pairs ./cray-rank
    cray_order_was '0 '
    kept_block MPICH_RANK_REORDER_METHOD
}

@test "uneven counts stay on their nodes, and cut Cray's file" {
    # n1 has three cores left. The ring is 0, 2, 4, 6, 1, 3, 5.
    profile 7 0:2 2:4 4:6 6:1 1:3 3:5 5:0 | put alice ring.mtx
    local job=(salloc -w n1 -n1 env -i PATH=/usr/bin SLURM_CONF=/run/cluster/etc/slurm.conf
        HOME=/home/alice srun -w 'n1,n2' -n7 -m topoaware --topoaware-profile=ring.mtx)
    launch "${job[@]}" ./where
    said 'ring.mtx: hop-bytes -'
    same "$(cut -d' ' -f3 <<<"$output" | sort | uniq -c | xargs)" '3 n1 4 n2'
    plugin_settings cray_mpich=yes
    launch "${job[@]}" ./cray-rank
    ran_on 'n1 n1 n1 n2 n2 n2 n2'
    [[ $(grep '^cray' <<<"$output" | sort -u) =~ ^cray\ 3\ 0(,[1-6]){2}/[1-6](,[1-6]){3}$ ]]
}

@test "ranks follow the switches, not the names" {
    profile 4 0:1 1:2 2:3 | put alice chain.mtx
    local nodes
    for nodes in 'n[1-4]' 'n[3,1,4,2]'; do
        launch srun -w "$nodes" -N4 -n4 -m topoaware --topoaware-profile=chain.mtx ./where
        [[ $(sort -k2n <<<"$output" | cut -d' ' -f3 | tr -cd 0-9) =~ ^(13|31)(24|42)$ ]]
    done
}

@test "a node that holds scattered ranks is still one node, and later steps inherit no order" {
    launch salloc -N4 --exclusive sh -c '
        srun -w n1,n2 -N2 -n4 --ntasks-per-node=2 -m topoaware --topoaware-profile=pairs \
            sh -c "./where; echo nodes \$SLURM_STEP_NUM_NODES"
        srun ./where plain'
    ran_on "$PAIRED"
    contains "$output" 'nodes 2'
    ran_on 'n1 n2 n3 n4' plain
}

@test "odd shapes start, and ties keep block" {
    local pairs=() a b
    for ((a = 0; a < 16; a++)); do
        for ((b = 0; b < a; b++)); do pairs+=("$a:$b"); done
    done
    profile 16 "${pairs[@]}" | put alice complete.mtx
    launch srun -N4 -n16 -m topoaware --topoaware-profile=complete.mtx ./where
    said 'keeping block order: no better order'
    same "$(sort -k2n <<<"$output")" "$(alice srun -N4 -n16 -m block ./where | sort -k2n)"
    profile 4 0:2 | sed 's/1000000000/0/' | put alice zero.mtx
    launch srun "${STEP[@]}" -m topoaware --topoaware-profile=zero.mtx ./where
    kept_block 'no better order'
    profile 4 0:3 | put alice ends.mtx
    launch srun -w n1,n2 -N2 -n4 -m topoaware --topoaware-profile=ends.mtx ./where
    contains "$output" 'step 3 n1'
    same "$(grep -c n1 <<<"$output")" 3
}
