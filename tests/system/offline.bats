#!/usr/bin/env bats
# topoaware map in an allocation, with no plugin and no daemon.
load ../cluster/helpers
load ../command/helper

# n1 and n3 share a switch, and n2 and n4 the other.
setup_file() {
    cluster_up --nodes 4 --interleaved --no-plugin --no-mapd
    put alice where <<'END'
#!/bin/sh
echo "${OMPI_COMM_WORLD_RANK:-$SLURM_PROCID} $(hostname)"
END
    # Ranks r and r + 4 talk most, and the pairs make a chain.
    put alice ladder.mtx <<'END'
%%MatrixMarket matrix coordinate integer general
8 8 7
1 5 1000
2 6 1000
3 7 1000
4 8 1000
1 2 10
2 3 10
3 4 10
END
}

teardown_file() {
    cluster_down
}

# job OPTION...: run standard input in an allocation.
job() {
    { printf '#!/bin/bash\nset -eo pipefail\n' && cat; } | put alice job
    # So that map moves single ranks, whichever MPI this machine has.
    alice env OMPI_MCA_coll=^han MPIR_CVAR_REDUCE_DEVICE_COLLECTIVE=0 \
        I_MPI_ADJUST_ALLGATHER=4 TOPOAWARE_PROFILE=ladder.mtx salloc --quiet "$@" ./job
}

# ran_as FILE HOSTFILE: the lines of `where` agree with the hostfile.
ran_as() {
    same "$(alice sort -n "$1" | cut -d' ' -f2)" "$(alice cat "$2")"
}

@test "srun and mpirun run the ranks where map, with no options, put them" {
    job -N4 --ntasks-per-node=2 <<'END'
topoaware map >hosts
topoaware score --json hosts >score
SLURM_HOSTFILE=hosts srun --distribution=arbitrary ./where >srun.out
mpirun --hostfile hosts --map-by seq ./where >mpirun.out
srun ./where >plain.out
END
    # The pairs share nodes, and one link of the chain crosses the top switch.
    same "$(field .hop_bytes alice cat score)" 80
    ran_as srun.out hosts
    ran_as mpirun.out hosts
    same "$(alice sort -n plain.out | cut -d' ' -f2 | xargs)" \
        "n1 n1 n2 n2 n3 n3 n4 n4"
}

@test "a job that asked only for nodes gets the profile's ranks" {
    job -N4 --exclusive <<'END'
topoaware map -o hosts
SLURM_HOSTFILE=hosts srun --distribution=arbitrary ./where >srun.out
END
    same "$(alice sort hosts | uniq -c | xargs)" "2 n1 2 n2 2 n3 2 n4"
    ran_as srun.out hosts
}

@test "repeated hosts make a step of fewer nodes than the job has" {
    job -N4 -n16 -w 'n[1-4]' <<'END'
topoaware map --nodes n1,n2 -o hosts
SLURM_HOSTFILE=hosts srun --distribution=arbitrary -n8 ./where >srun.out
END
    same "$(alice sort hosts | uniq -c | xargs)" "4 n1 4 n2"
    ran_as srun.out hosts
}

@test "mpirun follows a rankfile" {
    job -N4 --ntasks-per-node=1 <<'END'
set -- --profile stencil:4,periodic=no
topoaware map "$@" -o hosts
topoaware map "$@" --format rankfile -o ranks
mpirun --rankfile ranks ./where >mpirun.out
END
    [ "$(alice xargs -a hosts)" != "n1 n2 n3 n4" ]
    ran_as mpirun.out hosts
}

@test "--machine slurm asks the cluster from outside any job" {
    same "$(field .hop_bytes alice topoaware score --json --machine slurm \
        --profile stencil:2,bytes=1,periodic=no --nodes n1,n2)" 8
}

@test "one srun collects the nodes' xnames into a machine file" {
    job -N4 --ntasks-per-node=1 <<'END'
for n in 1 2 3 4; do
    mkdir -p cray/n$n/etc/cray
    echo "x100$((n / 4))c0s0b$((n % 2))n0" >cray/n$n/etc/cray/xname
done
srun --label sh -c 'topoaware machine locate --root "cray/$SLURMD_NODENAME"' >machine.txt
for n in 2 3 4; do topoaware machine hops machine.txt n1 n$n; done >hops
END
    same "$(alice xargs -a hops)" "3 2 5"
}
