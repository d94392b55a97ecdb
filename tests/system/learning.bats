#!/usr/bin/env bats
# With only the flag, a program is recorded, reordered and checked.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # scripts expand in the cluster; bats sets stderr

load learning/helpers

setup_file() { learning_cluster_up; }
teardown_file() { cluster_down; }
setup() { learning_setup; }

@test "the first run is recorded, and the next reordered" {
    partners
    recorded 'keeping block order: no profile for partners on 4 ranks'
    partners
    reordered "$PAIRED"
    said 'of the recorded run'
    same "$(find "$LEARNT" ! -type l -perm /077)" ''
    same "$(recordings)" 1
    run -0 --separate-stderr inside topoaware explain
    same "$stderr" ''
    run -0 --separate-stderr inside sh -c "$(sed -n 's/^ *Reproduce *//p' <<<"$output")"
    same "$(xargs <<<"$output")" "$PAIRED"
    for id in $(inside topoaware history --json | jq -r '.runs[] | "\(.job).\(.step)"'); do
        contains "$(inside topoaware report --step "$id")" "Step $id ran in"
    done
}

@test "a changed input costs one run in a stale order, also where two take turns" {
    partners
    input 1
    partners
    reordered "$PAIRED"
    input 2
    partners
    recorded 'of partners did not fit its profile'
    input 1
    partners
    recorded 'of partners did not fit its profile'
    input 2
    partners
    kept_block 'judged by 2 recordings'
}

@test "each folder's input gets its own order" {
    local first=$FOLDER
    partners
    FOLDER=$first/other
    input 3
    partners
    reordered "$PAIRED"
    partners
    recorded 'did not fit its profile'
    partners
    reordered "$CROSSED"
    FOLDER=$first partners
    reordered "$PAIRED"
}

@test "a new seed costs nothing after the first, and another option still counts" {
    partners --seed 1 --distance=2
    partners --seed 2 --distance=2
    recorded 'no profile for partners'
    partners --seed 3 --distance=2
    reordered "$PAIRED"
    partners --seed 4 --distance=3
    recorded 'no profile for partners'
    same "$(recordings)" 2
}

@test "the tasks of an array learn together" {
    inside sbatch -Q --wait --array=1-3%1 "${STEP[@]}" --distribution=topoaware \
        -o 'log.%a' --wrap "$MPI_SRUN ../partners --seed=\$SLURM_ARRAY_TASK_ID"
    contains "$(inside cat log.1)" 'recording this run'
    output=$(inside cat log.3) ran_on "$PAIRED"
}

@test "a job keeps its first order, and says that the next one gains" {
    inside sbatch -Q --wait "${STEP[@]}" --distribution=topoaware -o log \
        --wrap "$MPI_SRUN ../partners >first 2>&1; $MPI_SRUN ../partners"
    output=$(inside cat log) stderr=$(inside cat log)
    kept_block '; the next job has what was learnt'
    partners
    reordered "$PAIRED"
}

@test "a trial records the program, and again if its input has changed" {
    local trial=(inside salloc -Q "${STEP[@]}" topoaware trial --rounds 1 --
        "$MPI_SRUN" "${STEP[@]}" ../partners)
    run -0 "${trial[@]}"
    contains "$output" 'recording this run'
    input 3
    run -0 "${trial[@]}"
    contains "$output" 'recorded the program anew'
    same "$(recordings)" 2
}

@test "a user's recording is checked, and one that is named is used as it is" {
    flagged --topoaware-record=mine ../partners
    same "$(recordings 2>/dev/null)" 0
    input 3
    flagged --topoaware-profile=mine ../partners
    partners
    ran_on "$PAIRED"
    partners
    recorded 'did not fit its profile'
    flagged --topoaware-profile=mine ../partners
    ran_on "$PAIRED"
}

@test "the user and the site can each switch it off" {
    flagged --topoaware-learn=off ../partners
    same "$stderr" 'topoaware: keeping block order: no profile for partners on 4 ranks'
    plugin_settings learn=no
    flagged --topoaware-learn=on ../partners
    same "$stderr" 'topoaware: keeping block order: no profile for partners on 4 ranks'
    [ ! -e "$LEARNT" ]
    flagged --topoaware-learn=maybe ../where
    kept_block '--topoaware-learn takes on or off'
}

@test "with no profile, whole nodes come in topology order" {
    local spread=(env TOPOAWARE_HOME="$OWN_HOME" srun -N4 -n8 --ntasks-per-node=2
        --distribution=topoaware --topoaware-learn=off)
    launch "${spread[@]}" sh where
    ran_on 'n1 n1 n3 n3 n2 n2 n4 n4'
    same "$stderr" 'topoaware: topology order: no profile for where on 8 ranks'
    run -0 inside topoaware explain
    contains "${lines[0]}" 'in topology order'
    [[ $output != *Predicted* ]]
    launch "${spread[@]}" --topoaware-profile=absent sh where
    ran_on 'n1 n1 n2 n2 n3 n3 n4 n4'
}
