#!/usr/bin/env bats
# A gain is claimed only for an order that reaches the program's ranks.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # scripts expand in the cluster; bats sets stderr

load plugin/helpers

setup_file() {
    plugin_cluster_up
    profile 3 0:2 | put alice 3.mtx
    profile 4 0:1 2:3 | put alice 4.mtx
}

teardown_file() { cluster_down; }

# under_mpirun PROFILE COMMAND: a job whose profile fits mpirun's daemons.
under_mpirun() {
    launch ./batch -N4 --ntasks-per-node=2 -m topoaware --topoaware-profile="$1" \
        --wrap "echo \$SLURM_JOB_ID; $2"
    local job=${lines[0]}
    said "keeping mpirun's order"
    eventually alice topoaware explain "$job"
    launch topoaware explain "$job" --json
    same "$(jq -c '[.steps[] | .applied, .after, .nodes]' <<<"$output")" '[false,null,[]]'
}

@test "Open MPI's daemons are left alone, and the user is told" {
    under_mpirun 3.mtx 'mpirun.openmpi true'
}

@test "so are Hydra's" {
    under_mpirun 4.mtx 'mpiexec.hydra true'
}

@test "the line does not damage a file that mpirun writes" {
    launch ./batch -N4 --ntasks-per-node=1 -m topoaware --wrap \
        'mpirun.openmpi echo result >results 2>&1; cat results'
    same "$(grep -v '^topoaware: ' <<<"$output" | xargs)" 'result result result result'
    same "$(grep -c "^topoaware: keeping mpirun's order" <<<"$output"$'\n'"$stderr")" 1
}

@test "under cray_shasta only a program of Cray MPICH is promised a gain" {
    local cray=(srun --mpi=cray_shasta "${STEP[@]}" -m topoaware --topoaware-profile=pairs)
    alice srun --mpi=list 2>&1 | grep -q cray_shasta || skip "this Slurm lacks mpi/cray_shasta"
    launch "${cray[@]}" ./where
    kept_block 'only Cray MPICH'
    put alice pmi.c <<<'int PMI_Get_numpes_on_smp(void) { return 0; }'
    put alice main.c <<<'int PMI_Get_numpes_on_smp(void); int main(void) { return PMI_Get_numpes_on_smp(); }'
    alice cc -shared -fPIC -o libpmi.so pmi.c
    alice cc -o crayish main.c -L. -lpmi -Wl,-rpath,/home/alice
    launch "${cray[@]}" env ./crayish
    said 'through MPICH_RANK_REORDER_FILE'
}

# Debian 12 ships no scrontab. sbatch parses its options with the same calls.
@test "scrontab says that its options cannot ask for topoaware" {
    local option
    for option in --distribution=topoaware --topoaware --topoaware-profile=pairs; do
        launch bash -c 'exec -a scrontab sbatch --test-only "$1" --wrap true' scrontab "$option"
        said '#SCRON lines cannot ask for topoaware'
    done
    launch bash -c 'exec -a scrontab sbatch --test-only -m block --wrap true'
    said_nothing
}

@test "explain finds a task of an array" {
    local array task
    array=$(alice sbatch --parsable --array=0-1 "${STEP[@]}" -m topoaware \
        --topoaware-profile=pairs --wrap 'srun ./where task$SLURM_ARRAY_TASK_ID')
    for task in 0 1; do
        eventually alice topoaware explain "${array}_$task.0"
        launch topoaware explain "${array}_$task" --json
        same "$(jq -r '[.steps[].argv[1]] | join(" ")' <<<"$output")" "task$task"
    done
    run ! alice topoaware explain "${array}_2"
    contains "$output" "no record of ${array}_2"
}
