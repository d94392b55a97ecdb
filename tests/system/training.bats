#!/usr/bin/env bats
# The order reaches the ranks of real PyTorch. Importing that takes seconds, so
# the jobs have three nodes, and most have a shell script for a worker.
# shellcheck disable=SC2016,SC2154 # scripts expand in the cluster; bats sets stderr

load plugin/helpers

TORCH=$TOPOAWARE_MPIS/pytorch
NODES=(--nodelist 'n[1-3]' -N3)
# n1 and n3 share a switch, so a pipeline of three crosses once and not twice.
PIPELINE=training:tp=2,pp=3
SRUN=(srun "${NODES[@]}" -m topoaware --topoaware-profile="$PIPELINE")
RUN=(salloc -Q "${NODES[@]}" topoaware run --profile "$PIPELINE" --)
C10D=(--nnodes 3 --rdzv_backend c10d --rdzv_endpoint n1:29500)
WORKERS=(--nproc_per_node 2 --no_python ./worker)
PLAN='n1 n1 n3 n3 n2 n2'

setup_file() {
    plugin_cluster_up
    alice cp "$BATS_TEST_DIRNAME"/training/{where.py,worker} .
}

teardown_file() { cluster_down; }

torch() {
    [ -e "$TORCH/installed" ] ||
        skip "PyTorch is not installed; ./dev installs it where it finds micromamba"
    launch env PATH="$TOPOAWARE_PREFIX/bin:/usr/bin:/bin:$TORCH/bin" OMP_NUM_THREADS=1 \
        GLOO_SOCKET_IFNAME=eth0 MASTER_ADDR=n1 MASTER_PORT=29500 "$@"
}

explains() {
    [ "$(alice topoaware explain --format hostfile | xargs)" = "$1" ]
}

@test "c10d follows the flag even with no profile, and gloo's ranks meet" {
    torch srun "${NODES[@]}" -m topoaware torchrun "${C10D[@]}" where.py
    ran_on 'n1 n3 n2'
    said 'topology order: '
    said 'c10d follows'
    eventually explains 'n1 n3 n2'
}

@test "the static rendezvous follows a script's SLURM_NODEID" {
    put alice static.sh <<'END'
#!/bin/bash
ARGUMENTS=(
    --nnodes "$SLURM_NNODES"
    --node_rank "$SLURM_NODEID"
    --master_addr "$MASTER_ADDR" --master_port "$MASTER_PORT"
)
torchrun "${ARGUMENTS[@]}" "$@"
END
    torch "${SRUN[@]}" --topoaware-pin=none ./static.sh "${WORKERS[@]}"
    ran_on "$PLAN"
    said 'SLURM_NODEID follows'
}

@test "a task for each rank moves with its whole node" {
    torch "${SRUN[@]}" --ntasks-per-node=2 "$TORCH/bin/python" where.py
    ran_on "$PLAN"
    said 'whole nodes only, as this is a training job'
    eventually explains "$PLAN"
}

@test "run starts torchrun on each node, in either rendezvous" {
    torch "${RUN[@]}" torchrun --nnodes=3 --master_addr=n1 --master_port=29500 "${WORKERS[@]}"
    ran_on "$PLAN"
    said 'hop-bytes'
    torch "${RUN[@]}" torchrun "${C10D[@]}" --local-addr n1 "${WORKERS[@]}"
    ran_on "$PLAN"
}

@test "run makes c10d follow srun without the plugin's help" {
    torch "${RUN[@]}" srun torchrun "${C10D[@]}" "${WORKERS[@]}"
    ran_on "$PLAN"
    said 'c10d follows'
}

@test "a rank that is worked out from SLURM_NODEID follows in a training job" {
    local sum=(bash -c 'RANK=$((2 * SLURM_NODEID + SLURM_LOCALID)) ./worker')
    launch "${SRUN[@]}" --ntasks-per-node=2 "${sum[@]}"
    ran_on "$PLAN"
    launch salloc -Q -n6 --ntasks-per-node=2 "${RUN[@]:2}" srun "${sum[@]}"
    ran_on "$PLAN"
    launch "${SRUN[@]}" --ntasks-per-node=2 bash -c \
        'hosts=(n1 n2 n3); RANK=$SLURM_NODEID; echo step $RANK ${hosts[$SLURM_NODEID]} $HOSTNAME'
    said 'keeping block order: the command takes a rank from SLURM_NODEID'
    same "$(awk '$3 != $4' <<<"$output")" ''
}

@test "no gain is claimed for a torchrun that will not follow, and it is left alone" {
    put alice torchrun <<<$'#!/bin/sh\necho step $SLURM_PROCID $(hostname)$PET_LOCAL_ADDR'
    launch "${SRUN[@]}" ./torchrun "${C10D[@]}" --nnodes 2:3 train.py
    ran_on 'n1 n2 n3'
    said "keeping block order: torchrun's --nnodes is not"
    launch "${SRUN[@]}" ./torchrun --standalone train.py
    ran_on 'n1 n2 n3'
    said "keeping block order: each node's torchrun runs alone"
    launch srun "${NODES[@]}" ./torchrun "${C10D[@]}" train.py
    ran_on 'n1 n2 n3'
    launch "${SRUN[@]}" ./torchrun "${C10D[@]}" train.py
    ran_on 'n1 n3~node0000001 n2~node0000002'
    alice rm torchrun
}

@test "a job that a task submits does not get that task's address" {
    launch env PET_LOCAL_ADDR='~node0000001' srun -N1 sh -c 'echo "${PET_LOCAL_ADDR-unset}"'
    same "$output" unset
    launch env PET_LOCAL_ADDR=mine srun -N1 printenv PET_LOCAL_ADDR
    same "$output" mine
}

@test "the line counts the groups that lie across blocks" {
    printf '%s\n' 'BlockName=a Nodes=n[1,3]' 'BlockName=b Nodes=n[2,4]' | put alice racks.conf
    launch salloc -Q -N4 topoaware run --machine racks.conf --profile training:tp=4,dp=2 -- \
        srun ./where
    ran_on 'n1 n3 n2 n4'
    said 'groups across blocks 0 (were 2)'
}

@test "a trial gives SLURM_NODEID both orders" {
    put alice log-rank <<<$'#!/bin/sh\n[ $SLURM_NODEID != 1 ] || hostname >>seconds'
    alice salloc -Q "${NODES[@]}" topoaware trial --rounds 2 -- "${SRUN[@]}" ./log-rank
    same "$(alice sort -u seconds | xargs)" 'n2 n3'
}
