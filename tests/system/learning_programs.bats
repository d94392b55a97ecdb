#!/usr/bin/env bats
# Real programs, with nothing but the flag.
# shellcheck disable=SC2030,SC2031,SC2154 # each test has its own variables; bats sets stderr

load learning/helpers

INPUTS=$BATS_TEST_DIRNAME/../bench/emulated
# shellcheck disable=SC2034 # for flagged
STEP=(-N4 -n8 --ntasks-per-node=2 '--export=ALL,OMP_NUM_THREADS=1,OPENBLAS_NUM_THREADS=1')

setup_file() { plugin_cluster_up; }
teardown_file() { cluster_down; }
setup() { learning_setup; }

fits() {
    inside topoaware history --json | jq -r '.runs | sort_by(.time) | map(.fit) | join(", ")'
}

# learns NAME COMMAND...: it is recorded, and then judged for an order by a
# profile that fits.
learns() {
    flagged "${@:2}"
    said "topology order: no profile for $1 on 8 ranks; recording this run"
    flagged "${@:2}"
    said "topoaware: $1: "
    same "$(fits)" 'recorded, fitted'
}

box() {
    { printf 'variable nx equal %s\nvariable ny equal %s\nvariable nz equal %s\n' "$@" &&
        cat "$INPUTS/melt.lmp"; } | put alice "$FOLDER/in.melt"
}

@test "LAMMPS, whose input then changes" {
    box 32 5 5
    learns lmp lmp -in in.melt
    box 9 9 9
    flagged lmp -in in.melt
    flagged lmp -in in.melt
    said 'keeping block order: step '
    flagged lmp -in in.melt
    said 'judged by 2 recordings'
    same "$(fits)" 'recorded, fitted, did not fit, recorded, fitted'
}

@test "GROMACS" {
    printf '%s\n' '#include "oplsaa.ff/forcefield.itp"' '#include "oplsaa.ff/spce.itp"' \
        '[ system ]' water '[ molecules ]' | put alice "$FOLDER/water.top"
    inside gmx -quiet solvate -cs spc216 -box 3.72412 -p water.top -o water.gro
    inside gmx -quiet grompp -f "$INPUTS/water.mdp" -c water.gro -p water.top -o water.tpr
    learns gmx_mpi gmx_mpi -quiet mdrun -s water.tpr -npme 2 -pin off
}

@test "Quantum ESPRESSO" {
    learns pw.x pw.x -nk 2 -in "$INPUTS/silicon.pwi"
}

@test "an mpi4py script behind a wrapper" {
    /usr/bin/python3 -m pip install --quiet --only-binary :all: \
        --target "$CLUSTER$FOLDER/packages" 'mpi4py==4.1.*' ||
        skip "pip cannot install mpi4py's wheel"
    put alice "$FOLDER/wrapper" <<'END'
#!/bin/sh
export PYTHONPATH=$PWD/packages
exec "$@"
END
    put alice "$FOLDER/swap.py" <<'END'
from mpi4py import MPI
world = MPI.COMM_WORLD
partner = world.rank ^ world.size // 2
for _ in range(20):
    world.Sendrecv_replace(bytearray(100000), partner, source=partner)
print("step", world.rank, MPI.Get_processor_name(), flush=True)
END
    learns swap.py ./wrapper /usr/bin/python3 swap.py
    said 'communication time -'
}
