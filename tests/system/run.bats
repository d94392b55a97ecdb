#!/usr/bin/env bats
# topoaware run under each real launcher, with no plugin and no daemon.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # scripts expand in the cluster; bats sets stderr

load run/helpers

setup_file() {
    run_cluster_up --no-plugin --no-mapd
    # A chain that is shortest where the middle nodes change places.
    profile 4 0:1 1:2 2:3 | put alice chain.mtx
}

teardown_file() { cluster_down; }

# keeps_binding COMMAND: the pairs share nodes, MPI is protected, and each node's
# ranks have in turn the CPUs that the command gives by itself.
keeps_binding() {
    local cpus
    job "${STEP[@]}" <<END
$1 ./where plain
topoaware run -- $1 ./where
END
    ran_on "$PAIRED"
    said 'pairs: hop-bytes -100%'
    read -ra cpus < <(column_of 4 plain)
    same "$(column_of 4)" "${cpus[0]} ${cpus[2]} ${cpus[1]} ${cpus[3]}"
    same "$(column_of 5)" '0 0 0 0'
}

@test "Open MPI 4 follows the order and binds as before, and explain tells of it" {
    need_mpi openmpi4
    keeps_binding 'mpirun.openmpi --bind-to core:overload-allowed'
    eventually alice topoaware explain
    same "$(field '.steps[0] | [.applied, .after.hop_bytes]' alice topoaware explain --json)" \
        '[true,0]'
}

# Its mpirun now and then hangs after tasks that do not use MPI.
@test "so does Open MPI 5, whose gathers stay right in an order that han gets wrong" {
    local cpus
    need_mpi openmpi5
    with_mpi openmpi5 mpicc -o gathers "$BATS_TEST_DIRNAME"/collectives/*.c
    profile 4 0:3 1:2 | put alice crossed.mtx
    MPI=openmpi5 job "${STEP[@]}" <<'END'
set -- mpirun --map-by ppr:2:node --bind-to core:overload-allowed \
    sh -c './where "$0"; exec ./gathers world 0 gather scatter'
"$@" plain
topoaware run --profile crossed.mtx -- "$@" new
END
    ran_on 'n1 n2 n2 n1' new
    read -ra cpus < <(column_of 4 plain)
    same "$(column_of 4 new)" "${cpus[0]} ${cpus[2]} ${cpus[3]} ${cpus[1]}"
    same "$(grep -c ' calls, 0 wrong$' <<<"$output")" 2
}

@test "so does Intel's Hydra" {
    need_mpi intel
    MPI=intel keeps_binding 'mpirun -genv I_MPI_PIN 1 -ppn 2'
}

@test "so does srun, under any --export, and MPI sees that order" {
    keeps_binding 'srun --export=PATH'
    need_mpi openmpi5
    with_mpi openmpi5 mpicc -o partners "$BATS_TEST_DIRNAME/learning/partners.c"
    MPI=openmpi5 job "${STEP[@]}" \
        <<<'topoaware run --profile pairs -- srun ./partners --distance=2'
    ran_on "$PAIRED"
}

@test "Intel's benchmarks are recorded under its Hydra, and then run reordered" {
    need_mpi intel
    # In Multi-PingPong, rank r plays with rank r + 2.
    local command='topoaware run -- mpirun -genv I_MPI_DEBUG 4 IMB-MPI1 PingPong \
        -multi 0 -map 2x2 -msglog 16:16 -iter 20'
    MPI=intel job "${STEP[@]}" <<<"$command"
    said 'no profile for IMB-MPI1 on 4 ranks; recording this run'
    eventually has_run IMB-MPI1
    MPI=intel job "${STEP[@]}" <<<"$command"
    said 'IMB-MPI1: communication time -'
    contains "$output" 'All processes entering MPI_Finalize'
    same "$(awk '/MPI startup/ && $6 ~ /^n[0-9]$/ { print $6 }' <<<"$output" | xargs)" "$PAIRED"
}

# Across nodes, MPICH over UCX's TCP may hang in MPI_Finalize by itself, and Hydra
# fails a task that leaves before it ends. So these only print the rank they got.
@test "MPICH's Hydra follows an order of nodes that Slurm would sort" {
    MPI=mpich job -N4 --ntasks-per-node=1 \
        <<<'topoaware run --profile chain.mtx -- mpiexec.hydra ./where'
    same "$(column_of 3 | cut -d' ' -f1-2)" 'n1 n3'
    said 'chain.mtx: hop-bytes -'
}

@test "with no profile, uneven nodes come in topology order" {
    job -N4 -n7 --ntasks-per-node=2 \
        <<<'topoaware run --learn off -- mpirun.openmpi -n 7 sh where'
    ran_on 'n1 n1 n3 n3 n2 n2 n4'
    said 'topology order: no profile for where on 7 ranks'
    [[ $stderr != *recording* ]]
}

@test "programs parted by colons keep their ranks, input and exit status" {
    job "${STEP[@]}" <<'END'
echo word | topoaware run --profile pairs -- mpirun.openmpi \
    -n 1 sh -c 'read -r label; ./where "$label"' : -n 3 ./where
topoaware run -q -- srun sh -c 'exit 7' 2>/dev/null || echo "status $?"
END
    ran_on n1 word
    ran_on 'n2 n1 n2'
    said 'pairs: hop-bytes -100%'
    contains "$output" 'status 7'
}

@test "ranks that the user has placed stay there" {
    job "${STEP[@]}" <<'END'
printf '%s\n' n2 n1 n1 n2 >hosts
topoaware run -- mpirun.openmpi --hostfile hosts --map-by seq ./where listed
OMPI_MCA_rmaps_base_mapping_policy=node topoaware run -- mpirun.openmpi ./where dealt
topoaware run -- mpiexec.hydra -ppn 1 -n 4 ./where wrapped
END
    ran_on 'n2 n1 n1 n2' listed
    ran_on 'n1 n2 n1 n2' dealt
    ran_on 'n1 n2 n1 n2' wrapped
    lines_are '--hostfile places the ranks already' 'policy node places the ranks' \
        'another order than block'
    [[ $(column_of 5 dealt) == unprotected* ]]
}

@test "an order is dropped if the settings that protect MPI do not arrive" {
    job "${STEP[@]}" \
        <<<'topoaware run -- mpirun.openmpi -x OMPI_MCA_coll_han_bcast_segsize=65536 ./where'
    kept_block 'did not reach the tasks'
}

@test "the recorder joins the lists that the launcher's options set, and replaces none" {
    printf '%s\n' '#!/bin/sh' 'echo "$LD_PRELOAD $ASAN_OPTIONS"' | put alice lists
    job "${STEP[@]}" <<'END'
topoaware run -- srun --export=ALL,LD_PRELOAD=libm.so.6,ASAN_OPTIONS=mine ./lists 1
topoaware run -- srun --export=LD_PRELOAD=libm.so.6,ASAN_OPTIONS=mine ./lists 2
topoaware run -- mpirun.openmpi -x LD_PRELOAD=libm.so.6 -x ASAN_OPTIONS=mine ./lists 3
topoaware run -- mpiexec.hydra -genv LD_PRELOAD libm.so.6 -genv ASAN_OPTIONS=mine ./lists 4
END
    same "$(awk -F/ '{ print $NF }' <<<"$output" | uniq -c | xargs)" \
        '16 preload.so:libm.so.6 verify_asan_link_order=0:mine'
}

@test "a profile or machine that is wrong leaves the launcher's order" {
    job "${STEP[@]}" <<'END'
topoaware run --profile absent -- srun ./where
topoaware run --machine where -- srun ./where other
END
    ran_on "$BLOCK"
    ran_on "$BLOCK" other
    lines_are 'keeping block order: absent' 'keeping block order: cannot read the machine'
}

@test "so does a rehearsal that cannot start in time" {
    job "${STEP[@]}" <<'END'
srun sh -c 'touch busy; until [ -s line ]; do sleep 0.05; done' &
until [ -e busy ]; do sleep 0.05; done
topoaware run --time-limit 0.5 -- srun --quiet ./where 2>line
cat line >&2
END
    ran_on "$BLOCK"
    said "keeping srun's order: in a rehearsal: no answer in time"
}

@test "a trial takes turns with the orders, of mpirun, srun or topoaware run" {
    put alice notes <<'END'
#!/bin/sh
./where | awk '$2 == 1 { print $3 }' >>ran
END
    job "${STEP[@]}" <<'END'
export TOPOAWARE_PROFILE=pairs
topoaware trial --rounds 1 --json -- mpirun.openmpi ./notes
topoaware trial --rounds 1 --json -- srun ./notes
TOPOAWARE_PROFILE= topoaware trial --rounds 1 --json -- \
    topoaware run --profile pairs -- srun ./notes
END
    same "$(jq '.ratio > 0' <<<"$output" | xargs)" 'true true true'
    same "$(alice xargs -a ran)" 'n2 n2 n1 n2 n2 n1 n2 n2 n1'
}

@test "a program that may spawn keeps the launcher's order, if CPUs are left for that" {
    put alice spawns.c <<'END'
#include <mpi.h>
int main(void) { return MPI_Comm_spawn(0, 0, 0, 0, 0, 0, 0, 0); }
END
    alice mpicc.openmpi -o spawns spawns.c
    job -N4 --ntasks-per-node=2 \
        <<<'topoaware run --profile pairs -- mpirun.openmpi -n 4 ./where step ./spawns'
    ran_on "$BLOCK"
    said 'may spawn processes'
}
