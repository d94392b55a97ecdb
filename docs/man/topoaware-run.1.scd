topoaware-run(1)

# NAME

topoaware-run - start a launcher with its ranks in a better order

# SYNOPSIS

*topoaware run* [_OPTION_...] *--* _LAUNCHER_ _ARG_...

# DESCRIPTION

Inside a Slurm job, does what *srun --distribution=topoaware* does, with no
plugin, daemon or root. It finds the program's profile, or records the run and
takes topology order if there is none. It gets an order, protects MPI, prints one
line and runs the launcher. The job keeps its first order for a command.
*topoaware-explain*(1), *topoaware-history*(1) and *topoaware-trial*(1) serve as
they do with the plugin.

_LAUNCHER_ is the *mpirun* or *mpiexec* of Open MPI 4 or 5, MPICH or Intel MPI,
or *srun*. It still picks the nodes, their counts of ranks and the CPUs. A
node's ranks take its CPUs in the same turn as before: the order inside a node
is not improved.

To learn these, *run* first rehearses the command, with a small program of its
own in place of yours. If there is a better order, a second rehearsal shows that
the launcher follows it, that it binds as before, and that MPI's settings
arrive. Each takes as long as *mpirun true*, may be a step in Slurm's accounts,
reads no input and leaves out options that write files or run scripts.

The order comes from *mapd*(8) if that answers, and else from the same search in
a process of yours, on Slurm's topology. The plugin adds no line and no order,
and its settings in _plugstack.conf_ do not apply.

# TORCHRUN

_LAUNCHER_ may also be *torchrun* or *python -m torch.distributed.run*, with the
static or the c10d rendezvous and a fixed *--nnodes*=_N_. In a step of _N_ tasks,
*run* becomes that command, with *SLURM_PROCID* for the node's rank; the order is
the step's, and the options here have no effect. Elsewhere in a job, it runs

```
topoaware run OPTION... -- srun -N N -n N --ntasks-per-node=1 \\
    topoaware run -- torchrun ARG...
```

Tasks that need *SLURM_NODEID* or *PET_LOCAL_ADDR* set, as in
*topoaware-plugin*(8), are started through _/bin/bash_.

# WHEN IT STEPS ASIDE

The command then runs as you gave it, and the line says why:

- You have placed the ranks: by a rankfile, a host file, *--map-by node* or
  *seq*, *-rr* or *--distribution*, or by their variables or Open MPI's files of
  parameters. So it is for any other layout in which a node's ranks are not
  consecutive, and for hosts that you name in an order of your own.
- The launcher, or one of its options, is unknown. Name the launcher itself, not
  *env*, *time* or a script, and spell its options out.
- The job may have CPUs to spare, and the program calls *MPI_Comm_spawn*: under
  an order, its new processes would crowd the ranks. A call from a library or a
  script is not seen, so do not use *run* for such a program.
- A rehearsal fails, or does not end in time.
- There is no job, or it has one node or is heterogeneous.
- *srun* takes only some of the job's nodes and is not told which; or it has
  *--mpi=cray_shasta*, or *--mpi=pmi2* before Slurm 24.05.

Such a run is not recorded, and does not get the order of the job's earlier ones.
An *srun* that is left alone goes to the plugin, with
these options, if it or its job has *--distribution=topoaware*. The line is then
the plugin's.

# OPTIONS

The first eight default to the variables of *topoaware-plugin*(8), such as
*TOPOAWARE_PROFILE*, and then to the *--topoaware-* options of the job.

*--profile* _PROFILE_
	A registered name, a file or a pattern. By default, the profile of the
	program. For several programs parted by colons, name one.

*--algorithm* _NAME_, *--objective* _NAME_, *--effort* _LEVEL_
	As in *topoaware-map*(1).

*--pin* *first*|*none*
	Whether rank 0 stays on its node. By default it does.

*--move* *ranks*|*nodes*
	What may move. By default ranks, but whole nodes if tasks share their node's
	GPUs, as they do under *mpirun*, are bound by a list, or run in a container
	that hides variables. It is always whole nodes with the Hydra of MPICH 4.0 or
	older, and with an *--mca* that sets *coll_han_*... or leaves out tuned.

*--learn* *on*|*off*
	Whether a program with no named profile is recorded and checked. By default
	it is, unless *srun* starts it in a container.

*--time-limit* _SECONDS_
	The longest delay of the launch, for both rehearsals and the search. The
	default is 30, of which the search gets at most 10. A rehearsal that
	overruns gets one more second to end.

*--machine* _FILE_
	The network, as in *topoaware-machine*(5). mapd is then not asked.

*--socket* _PATH_
	mapd's socket.

*-q*, *--quiet*
	Leave out the line.

# SIGNALS

Signals are passed on to the launcher, but for those of job control and those
that reach it anyway, as from a terminal or *scancel --full*. A second process,
*signal-witness*, tells them apart. If *run* is killed, the launcher gets
SIGTERM. Intel's *mpirun* is a script, which passes none on to its *mpiexec*.

Before the launcher has started, SIGUSR1 and SIGUSR2 wait for it, and other
signals act on *run* itself.

# EXIT STATUS

The launcher's, or 128 plus the signal that ended it; 127 if it cannot be
started; 2 for bad usage.

# FILES

_/tmp/topoaware-runs-UID_
	Counts your launches. Their step records have numbers from 1000000 on, which
	are not Slurm's.

_LIBEXECDIR/topoaware/topoaware-slot_, _topoaware-hydra-srun_
	The program of the rehearsals, and the one that keeps Slurm from sorting
	Hydra's hosts. Every node must have them at this path.

# EXAMPLE

```
#SBATCH --nodes=8 --ntasks-per-node=64
topoaware run -- mpirun --bind-to core lmp -in melt.lmp
```

# SEE ALSO

*topoaware*(1), *topoaware-plugin*(8), *topoaware-explain*(1),
*topoaware-trial*(1), *topoaware-map*(1)
