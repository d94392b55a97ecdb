topoaware-map(1)

# NAME

topoaware-map - find a better placement of a job's ranks

# SYNOPSIS

*topoaware map* *--profile* _P_ *--machine* _FILE_ *--hostfile* _FILE_ [_OPTION_...]

*topoaware map* *--profile* _P_ *--machine* _FILE_ *--nodes* _LIST_ [*--tasks-per-node* _COUNTS_] [_OPTION_...]

*topoaware map* [*--profile* _P_] [_OPTION_...] (in a Slurm job)

# DESCRIPTION

Prints a placement on standard output, and its predicted gain on standard
error. Each node keeps its count of ranks. The default algorithm's answer is
never worse in its objective than the order that it was given.

The same inputs give the same placement on any number of threads, unless
*--time-limit* cuts the search short, which *map* then says. A long search shows
its progress if standard error is a terminal.

# THE PROBLEM

*--profile* _P_
	A registered name, a file, or a pattern such as _stencil:8x8x8_. The
	default is *$TOPOAWARE_PROFILE*. See *topoaware-profile*(1).

*--machine* _FILE_
	The network, in any format of *topoaware-machine*(1). The word *slurm*
	asks *scontrol*(1) for the topology of the job's partition, and is the
	default in a Slurm job. The word *none* puts all nodes under one switch.
	Write _./slurm_ for a file of that name.

*--topology* _NAME_
	Which topology, where there are several.

*--routing* *direct*|*indirect*|*adaptive*
	How a dragonfly routes.

*--assume* _KEY_=_VALUE_,...
	What the machine's file does not say, such as _node_bandwidth=25_.

*--hostfile* _FILE_
	The nodes, their counts and the order to beat, in any format of
	*topoaware-placement*(5).

*--nodes* _LIST_
	The job's nodes, as a Slurm hostlist in the launcher's order. Without
	*--hostfile*, the order to beat is block order. The default in a Slurm job
	is *$SLURM_JOB_NODELIST*.

*--tasks-per-node* _COUNTS_
	One number for all nodes, or a list such as _32(x3),16_. By default the
	profile's ranks are spread evenly, the first nodes taking one more. On the
	nodes of a Slurm job that asked for a number of tasks, the default is
	*$SLURM_TASKS_PER_NODE*.

# THE SEARCH

*--algorithm* _NAME_
	*auto* by default. Any other's answer is printed as it is, good or bad.

*--list-algorithms*
	List them and stop.

*--set* _KEY_=_VALUE_
	A setting of the algorithm. May be repeated.

*--objective* *balanced*|*hops*|*congestion*|*time*
	Lower hop-bytes, or the time on the busiest link, or (the default) both
	while raising neither; or the machine's fitted model of time.

*--effort* *fast*|*normal*|*best*
	How much work to spend.

*--time-limit* _SECONDS_
	Then print the best so far, within a quarter of a second. None by default.
	Reading the inputs counts: if that is not done, the order is unchanged and
	its scores are null. Only a profile that alone gives the count of ranks is
	read to its end; *--tasks-per-node* or *--hostfile* avoids that.

*--threads* _N_
	By default the CPUs at hand, but at most 8.

*--seed* _N_
	For random choices; 0 by default.

*--move* *ranks*|*nodes*
	What may move. With *nodes*, the ranks that share a node stay together, and
	go to a node of the same count. A named algorithm then sees each node's
	ranks as one rank. The default is *ranks*, but see OPEN MPI. For a training
	job it is *nodes*, and rank 0 is always pinned.

*--pin* _RANKS_
	Ranks that stay on their node, such as _0,8-15_, beside those that the
	profile pins.

*--pmi* *pmi2*|*pmix*
	Give the order that the plugin gets under that *--mpi*: one whose PMI rank
	map fits 990 bytes once its nodes are renumbered, or 128 KiB. Only the
	plugin renumbers them, so for a hostfile under pmi2 use *--pmi-bytes* 990
	alone.

*--pmi-bytes* _N_
	Accept only an order whose PMI rank map fits _N_ bytes: as Slurm writes it,
	or as *--pmi* says.

# OUTPUT

*--format* *hostfile*|*cray*|*rankfile*|*taskmap*|*json*
	See *topoaware-placement*(5). The default is a hostfile.

*--json*
	The same as *--format json*. Under _lower_bound_ are a _hop_bytes_ and a
	_max_congestion_ that no order can beat. No order need reach them either, and
	they may be 0. For a profile with more than bytes, the object also has
	_saving_, as in *topoaware-score*(1).

*-o*, *--output* _FILE_
	Replace _FILE_ in one step. A failure leaves it as it was.

*-q*, *--quiet*
	Do not print the line with the expected saving, or with the reason why the
	order is unchanged.

# FAULTS OF MPI LIBRARIES

Once other ranks share a node, Open MPI's component han can return wrong data
from *MPI_Gather*(3), *MPI_Scatter*(3) and *MPI_Allgather*(3), with no error, or
hang in *MPI_Bcast*(3). han is the default from Open MPI 5 on; in 4.1 it runs
only if *coll_han_priority* is raised. The settings in the example below prevent
that. The last two do the same for *MPI_Reduce*(3) in MPICH 4.0 and 4.1, and for
*MPI_Allgather*(3) in Intel MPI.

*map* cannot set the job's environment. So it moves only whole nodes, and says
so, if its own environment lacks a library's settings (leaving han out of
*OMPI_MCA_coll* will do for Open MPI), and:

- the profile was recorded under that library, or
- the first MPI on *PATH* is that library, or
- the environment or an mca-params.conf raises han's priority.

*--move ranks* overrides that. Use it only for a job that will have the
settings, or another MPI library.

# EXAMPLES

In a Slurm job, with no plugin:

```
export OMPI_MCA_coll_han_gather_dynamic_global_communicator_module=3
export OMPI_MCA_coll_han_scatter_dynamic_global_communicator_module=3
export OMPI_MCA_coll_han_allgather_dynamic_global_communicator_module=3
export OMPI_MCA_coll_han_bcast_segsize=0
export OMPI_MCA_coll_han_use_dynamic_file_rules=0
export MPIR_CVAR_REDUCE_DEVICE_COLLECTIVE=0
export I_MPI_ADJUST_ALLGATHER=4
topoaware map --profile stencil:4x4x2 -o hosts
SLURM_HOSTFILE=hosts srun --distribution=arbitrary ./app
mpirun --hostfile hosts --map-by seq ./app
```

# EXIT STATUS

0 for success, 1 for a failure, 2 for bad usage.

# SEE ALSO

*topoaware*(1), *topoaware-score*(1), *topoaware-compare*(1)
