# The programs that `part` times. Each function takes options for srun, runs 32
# ranks with the arguments in $layout, and prints its main loop's seconds.
# shellcheck shell=bash disable=SC2154 # part sets here and layout

export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 GMX_MAXBACKUP=-1

lammps() {
    launch -n 32 "${@:2}" lmp -in "$here/$1.lmp" -log none \
        -var nx "${layout[0]}" -var ny "${layout[1]}" -var nz "${layout[2]}" |
        awk '/^Loop time/ { print $4 }'
}

melt() {
    lammps melt "$@"
}

pppm() {
    lammps salt "$@"
}

# Whole copies of GROMACS's box of 216 molecules need no relaxing.
prepare_gromacs() {
    printf '%s\n' '#include "oplsaa.ff/forcefield.itp"' \
        '#include "oplsaa.ff/spce.itp"' '[ system ]' water '[ molecules ]' >water.top
    {
        gmx solvate -cs spc216 -box 5.58618 3.72412 3.72412 -p water.top -o water.gro &&
            gmx grompp -f "$here/water.mdp" -c water.gro -p water.top -o water.tpr
    } >prepare.log 2>&1 || { tail -n 20 prepare.log >&2 && return 1; }
}

gromacs() {
    launch -n 32 "$@" gmx_mpi -quiet mdrun -s water.tpr -npme 8 -notunepme \
        -dlb no -pin off -noconfout "${layout[@]}" >/dev/null
    awk '$1 == "Time:" { print $3 }' md.log
}

espresso() {
    launch -n 32 "$@" pw.x -nd 1 "${layout[@]}" -in "$here/silicon.pwi" >pw.log
    sed -n 's/^ *electrons *:.*CPU *\([0-9.]*\)s WALL.*/\1/p' pw.log
}

prepare_hypre() {
    mpicc.openmpi -O1 -I/usr/include/hypre -o poisson "$here/poisson.c" -lHYPRE
}

hypre() {
    launch -n 32 "$@" ./poisson "${layout[@]}"
}

# train HIDDEN TOKENS SRUN_OPTION...: this one has a rank on each node, and prints
# the seconds of each of its steps.
train() {
    MASTER_ADDR=n1 MASTER_PORT=29500 GLOO_SOCKET_IFNAME=data TORCH_CPP_LOG_LEVEL=ERROR \
        srun -N 8 "${@:3}" "$TOPOAWARE_MPIS/pytorch/bin/python" "$here/train.py" \
        "$1" "$2" "$REPEATS"
}
