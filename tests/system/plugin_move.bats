#!/usr/bin/env bats
# Where moving single ranks could break a job, whole nodes move.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # scripts expand in the cluster; bats sets stderr

load plugin/helpers

setup_file() {
    cat >"$BATS_FILE_TMPDIR/hook" <<'END'
print_node_shape() { echo Sockets=2 CoresPerSocket=2 Gres=gpu:2; }
hook_head() {
    ln -s /dev/null /run/cluster/etc/gpu0
    ln -s /dev/zero /run/cluster/etc/gpu1
    echo 'Name=gpu File=/run/cluster/etc/gpu[0-1]' >/run/cluster/etc/gres.conf
}
hook_node() { :; }
END
    plugin_cluster_up --nodes 5 --hook "$BATS_FILE_TMPDIR/hook" --conf GresTypes=gpu
    # The best order puts 0 with 2, and so on. Of whole nodes, the first two
    # blocks belong under one switch, and n1 and n2 are not.
    profile 8 0:2 1:3 4:6 5:7 | put alice teams.mtx
    alice topoaware profile add teams teams.mtx
}

teardown_file() { cluster_down; }

EIGHT=(-w 'n[1-4]' -N4 -n8 --ntasks-per-node=2)
TEAMS=(-m topoaware --topoaware-profile=teams)

step() {
    launch srun "${EIGHT[@]}" "${TEAMS[@]}" "$@" ./where
}

# The numbers of the first eight ranks' nodes.
seats() {
    sort -k2n <<<"$output" | head -8 | cut -d' ' -f3 | tr -cd 0-9
}

moved_nodes() {
    said "whole nodes only, as $1" || return
    [[ $(seats) =~ ^1133(2244|4422)$ ]] || same "$(seats)" 11332244
}

moved_ranks() {
    said 'hop-bytes -100%' && [[ $stderr != *'whole nodes'* ]] &&
        same "$(seats | cut -c1,3)" 11
}

SHARED="tasks share their node's GPUs"

@test "tasks that share their node's GPUs move as whole nodes" {
    local options
    step
    moved_ranks
    for options in --gres=gpu:2 --gpus=8 --gpus-per-node=2 \
        '--gres=gpu:2 --gpu-bind=closest' '--gres=gpu:1 --gpu-bind=single:2' \
        '--gpus-per-task=1 --gpu-bind=none'; do
        # shellcheck disable=SC2086 # one or two options
        step $options
        moved_nodes "$SHARED"
    done
    launch srun -w 'n[1-4]' -N4 -n8 --ntasks-per-gpu=2 --gres=gpu:1 "${TEAMS[@]}" ./where
    moved_nodes "$SHARED"
}

@test "tasks with GPUs of their own move freely" {
    step --gpus-per-task=1
    moved_ranks
    step --gres=gpu:2 --gpu-bind=verbose,per_task:1
    moved_ranks
    launch srun -w 'n[1-4]' -N4 -n8 --ntasks-per-gpu=1 --gres=gpu:2 "${TEAMS[@]}" ./where
    moved_ranks
}

@test "so they do with --tres-per-task" {
    alice srun --help | grep -q -e --tres-per-task || skip "needs Slurm 23.02"
    step --tres-per-task=gres/gpu:1
    moved_ranks
}

@test "a step has its job's GPUs" {
    launch ./batch "${EIGHT[@]}" "${TEAMS[@]}" --gres=gpu:2 --wrap 'srun ./where'
    moved_nodes "$SHARED"
    launch salloc "${EIGHT[@]}" "${TEAMS[@]}" --gres=gpu:2 srun ./where
    moved_nodes "$SHARED"
    launch salloc "${EIGHT[@]}" "${TEAMS[@]}" --exclusive srun ./where
    moved_nodes "$SHARED"
    launch ./batch "${EIGHT[@]}" "${TEAMS[@]}" --gpus-per-task=1 --wrap 'srun ./where'
    moved_ranks
    launch salloc "${EIGHT[@]}" "${TEAMS[@]}" --gres=gpu:2 srun --gres=none ./where
    moved_ranks
}

@test "a job's order for tasks with their own GPUs is not that for tasks that share" {
    launch salloc "${EIGHT[@]}" "${TEAMS[@]}" --gres=gpu:2 sh -c \
        'srun -Q --gpu-bind=per_task:1 true; srun ./where'
    moved_nodes "$SHARED"
}

@test "each component of a heterogeneous step is judged by its own GPUs" {
    step --gres=gpu:2 ./where : -w n5 -n1
    moved_nodes "$SHARED"
    step --gpus-per-task=1 ./where : -w n5 -n1 --gres=gpu:1
    moved_ranks
    launch srun -w n5 -n1 true : "${EIGHT[@]}" "${TEAMS[@]}" --gres=gpu:2 true
    said "$SHARED"
    launch srun -w n5 -n1 --gres=gpu:1 true : "${EIGHT[@]}" "${TEAMS[@]}" --gpus-per-task=1 true
    said 'hop-bytes -100%'
    launch salloc -N5 -n10 --ntasks-per-node=2 --gres=gpu:2 \
        srun -w n5 -N1 -n2 true : "${EIGHT[@]}" "${TEAMS[@]}" --gpu-bind=per_task:1 true
    said 'hop-bytes -100%'
    launch salloc -w n5 -n1 : "${EIGHT[@]}" "${TEAMS[@]}" --gres=gpu:2 srun --het-group=0,1 true
    said "$SHARED"
    launch salloc -w n5 -n1 : "${EIGHT[@]}" "${TEAMS[@]}" --gres=gpu:2 srun --het-group=1 true
    said "$SHARED"
}

@test "a list that binds each task holds its rank in place on the node" {
    step --gres=gpu:2 --gpu-bind=map_gpu:1,0
    moved_nodes 'tasks are bound to GPUs by a list'
    step --cpu-bind=mask_cpu:0x1,0x2
    moved_nodes 'tasks are bound to CPUs or memory by a list'
    launch env SLURM_MEM_BIND=map_mem:0,0 srun "${EIGHT[@]}" "${TEAMS[@]}" ./where
    moved_nodes 'tasks are bound to CPUs or memory by a list'
    step --cpu-bind=quiet,cores
    moved_ranks
}

@test "--topoaware-move overrides either way" {
    step --gres=gpu:2 --topoaware-move=ranks
    moved_ranks
    launch ./batch "${EIGHT[@]}" "${TEAMS[@]}" --topoaware-move=nodes --wrap 'srun ./where'
    moved_nodes --topoaware-move=nodes
    step --topoaware-move=cores
    said 'keeping block order: --topoaware-move takes ranks or nodes'
}

@test "explain says why only nodes moved" {
    launch salloc "${EIGHT[@]}" "${TEAMS[@]}" --gres=gpu:2 sh -c 'srun true; echo $SLURM_JOB_ID'
    local job=$output
    eventually alice topoaware explain "$job"
    launch topoaware explain "$job"
    contains "$output" "whole nodes only, as $SHARED"
    contains "$output" '--move nodes'
    launch topoaware explain "$job" --json
    same "$(jq -r '.steps[0].move' <<<"$output")" nodes
}
