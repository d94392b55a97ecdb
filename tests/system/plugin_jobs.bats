#!/usr/bin/env bats
# A job's setting reaches its own steps and no other job.
# shellcheck disable=SC2016,SC2154 # scripts expand in the cluster; bats sets stderr

load plugin/helpers

setup_file() { plugin_cluster_up; }
teardown_file() { cluster_down; }

@test "sbatch passes it to a step on a compute node, even with --export=NONE" {
    profile 4 0:3 1:2 | put alice ends.mtx
    launch ./batch "${STEP[@]}" -m topoaware --export=NONE \
        --topoaware-profile=ends.mtx --wrap 'srun ./where'
    ran_on 'n1 n2 n2 n1'
    said 'hop-bytes -100%'
}

@test "sbatch ranks the script below the environment, and that below the command line" {
    put alice on.sh <<'END'
#!/bin/sh
#SBATCH --distribution=topoaware
#PBS -m abe
srun ./where
END
    launch ./batch "${STEP[@]}" on.sh
    ran_on "$PAIRED"
    launch env SBATCH_DISTRIBUTION=block ./batch "${STEP[@]}" on.sh
    ran_on "$BLOCK"
    launch env SBATCH_DISTRIBUTION=topoaware ./batch "${STEP[@]}" -m block on.sh
    ran_on "$BLOCK"
    launch env SBATCH_DISTRIBUTION=topoaware ./batch "${STEP[@]}" --wrap 'srun ./where'
    ran_on "$PAIRED"
}

@test "any explicit distribution turns it off for one step of a job" {
    put alice steps.sh <<'END'
#!/bin/sh
srun -m block ./where option
SLURM_DISTRIBUTION=block srun ./where variable
SLURM_DISTRIBUTION=block:cyclic srun ./where same-levels
srun --topoaware=off ./where flag
srun -v ./where
END
    local submit label
    for submit in ./batch salloc; do
        launch $submit "${STEP[@]}" -m topoaware:cyclic ./steps.sh
        for label in option variable same-levels flag; do
            ran_on "$BLOCK" $label
        done
        ran_on "$PAIRED"
        said 'pairs: hop-bytes'
        [[ $stderr =~ distribution\ *:\ block:cyclic ]]
    done
}

@test "a step turns it on inside a job that did not" {
    launch salloc "${STEP[@]}" -m cyclic:block --topoaware-profile=pairs sh -c \
        'srun -m topoaware sh ./where; srun -m block ./where later'
    ran_on "$PAIRED"
    ran_on "$BLOCK" later
}

@test "sub-steps are reordered within their own nodes and counts" {
    launch salloc -N4 --exclusive -m topoaware sh -c '
        srun -N2 -n4 -r2 --ntasks-per-node=2 ./where relative
        srun -w n1,n4 -N2 -n4 --ntasks-per-node=2 -c2 ./where named'
    ran_on 'n3 n4 n3 n4' relative
    ran_on 'n1 n4 n1 n4' named
}

@test "a nested srun follows the step around it" {
    put alice nested.sh <<'END'
#!/bin/sh
[ "$SLURM_PROCID" != 0 ] || srun --overlap ./where "$1"
END
    launch salloc "${STEP[@]}" -m topoaware sh -c \
        'srun ./nested.sh on; srun -m block ./nested.sh off'
    ran_on "$PAIRED" on
    ran_on "$BLOCK" off
    launch srun "${STEP[@]}" -m topoaware ./nested.sh step
    ran_on "$PAIRED"
}

@test "jobs started from a job inherit neither the setting nor its options" {
    put alice parent.sh <<'END'
#!/bin/bash
other=(-w n3,n4 -N2 -n4 --ntasks-per-node=2)
unset SLURM_NTASKS SLURM_NPROCS
./batch "${other[@]}" --wrap 'srun ./where sbatch; srun -m topoaware ./where own'
salloc "${other[@]}" srun ./where salloc
env -u SLURM_JOB_ID -u SLURM_JOBID srun "${other[@]}" ./where srun
END
    profile 4 0:3 1:2 | put alice ends.mtx
    launch env SBATCH_DISTRIBUTION=topoaware ./batch "${STEP[@]}" --topoaware \
        --topoaware-profile=ends.mtx parent.sh
    ran_on 'n3 n3 n4 n4' sbatch
    ran_on 'n3 n3 n4 n4' salloc
    ran_on 'n3 n3 n4 n4' srun
    ran_on 'n3 n4 n3 n4' own
}

@test "srun --jobid does not carry the setting into another job" {
    launch salloc -w n3,n4 -N2 -n4 --ntasks-per-node=2 sh -c '
        salloc -w n1,n2 -N2 -n4 --ntasks-per-node=2 -m topoaware srun --jobid=$SLURM_JOB_ID -w n3,n4 ./where'
    ran_on 'n3 n3 n4 n4'
    said_nothing
}

@test "a bare heterogeneous srun reorders each component that asks" {
    local second=(--nodelist 'n[3-4]' -N2 -n4 --ntasks-per-node=2)
    launch srun "${STEP[@]}" -m topoaware : "${second[@]}" -m topoaware ./where
    ran_on "$PAIRED n3 n4 n3 n4"
    same "$(plugin_lines | cut -d: -f2,3)" ' component 0: pairs
 component 1: pairs'
    launch srun "${STEP[@]}" ./where : "${second[@]}" -m topoaware ./where
    ran_on "$BLOCK n3 n4 n3 n4"
    launch env SLURM_DISTRIBUTION_HET_GROUP_0=topoaware \
        srun "${STEP[@]}" : "${second[@]}" ./where
    ran_on "$PAIRED n3 n3 n4 n4"
}

@test "each component of a heterogeneous job keeps its own setting" {
    profile 4 0:3 1:2 | put alice ends.mtx
    put alice het.sh <<'END'
#!/bin/sh
#SBATCH -w n[1-2] -N2 -n4 --ntasks-per-node=2
#SBATCH hetjob
#SBATCH -w n[3-4] -N2 -n4 --ntasks-per-node=2 -m topoaware --topoaware-profile=ends.mtx
srun --het-group=0,1 ./where both
srun ./where : ./where colon
srun --het-group=1 ./where second
srun ./where first
END
    check() {
        ran_on "$BLOCK n3 n4 n4 n3" both
        ran_on 'n3 n4 n4 n3' colon
        ran_on 'n3 n4 n4 n3' second
        ran_on "$BLOCK" first
    }
    launch ./batch het.sh
    check
    launch salloc "${STEP[@]}" : -w n3,n4 -N2 -n4 --ntasks-per-node=2 -m topoaware \
        --topoaware-profile=ends.mtx ./het.sh
    check
}

@test "a heterogeneous step inside an ordinary job inherits the setting" {
    launch salloc -N4 --exclusive -m topoaware \
        srun "${STEP[@]}" ./where : -w n3,n4 -N2 -n4 --ntasks-per-node=2 ./where
    ran_on "$PAIRED n3 n4 n3 n4"
}
