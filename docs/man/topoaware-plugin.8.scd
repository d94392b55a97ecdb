topoaware-plugin(8)

# NAME

topoaware-plugin - the Slurm plugin behind --distribution=topoaware

# SYNOPSIS

*srun*|*sbatch*|*salloc* *--distribution=topoaware*[*:*_LEVELS_] [*--topoaware-*_OPTION_...]

In _plugstack.conf_:++
*optional* _LIBDIR_*/topoaware/topoaware.so* [_NAME_*=*_VALUE_...]

# DESCRIPTION

Slurm creates an ordinary block step. The plugin then asks *mapd*(8) for a
better order of the ranks, checks it, applies it and prints one line on standard
error, unless *srun* has *-Q*. Each node keeps its count of tasks. After any
failure, or if the predicted gain is under 2%, the step starts in block order
and the line says why.

A step that has no profile gets whole nodes in topology order, and is recorded for
later jobs. Those are checked against the recording as they run.

Given to *sbatch* or *salloc*, the distribution and the options below hold for
that job's steps and for no other job. Any other distribution turns the plugin
off for a step. _LEVELS_ are Slurm's own for sockets and cores, as in
*topoaware:cyclic*. In a heterogeneous job each component has its own setting, and
ranks move only within their component.

A job keeps the first order that it got for a step, even block order after a
failure. The ranks of *mpirun* need *topoaware-run*(1), and *#SCRON* lines cannot ask
for topoaware. Where other ranks now share a node, the tasks get the settings in
*topoaware-map*(1), without which some MPI libraries can return wrong data.

# OPTIONS

*--topoaware*[*=on*|*off*]
	The same as *--distribution=topoaware*; the only way where the site has set
	*hook=no*. It yields to any distribution but *block*.

*--topoaware-profile=*_PROFILE_
	The traffic: a registered name, a file or a pattern; see
	*topoaware-profile*(1). By default, the profile that was registered or learnt
	for the step's application, arguments and rank count.

*--topoaware-learn=on*|*off*
	Whether a step that names no profile is recorded and checked, and uses what was
	learnt. Default: *on*, unless the site has set *learn=no*.

*--topoaware-record=*_NAME_
	Record the step's MPI traffic, and register it as _NAME_ for its executable;
	see *topoaware-record*(1). It works with any distribution.

*--topoaware-algorithm=*_NAME_, *--topoaware-objective=*_NAME_, *--topoaware-effort=*_LEVEL_
	As in *topoaware-map*(1). The defaults are the site's, in *mapd.yaml*(5). An
	algorithm other than *auto* is applied even if it is worse than block.

*--topoaware-pin=first*|*none*
	Whether rank 0 stays on the first node. Default: *first*.

*--topoaware-move=ranks*|*nodes*
	With *nodes*, each node's ranks stay together and consecutive. That is the
	default if tasks share their node's GPUs, or are bound to CPUs, memory or
	GPUs by a list. Otherwise it is *ranks*.

*--topoaware-time-limit=*_SECONDS_
	The longest that the step waits for its order, up to 100. The default is the
	site's *time_limit*.

# ENVIRONMENT

*SLURM_DISTRIBUTION*, *SBATCH_DISTRIBUTION*
	May be *topoaware*, for *srun* and for *sbatch*.

*TOPOAWARE_PROFILE*, *TOPOAWARE_LEARN*, *TOPOAWARE_RECORD*, *TOPOAWARE_ALGORITHM*, *TOPOAWARE_OBJECTIVE*, *TOPOAWARE_EFFORT*, *TOPOAWARE_PIN*, *TOPOAWARE_MOVE*, *TOPOAWARE_TIME_LIMIT*
	Stand for the options. An option wins over its variable, and that over what
	the job was given.

*SLURM_NODEID*, *PET_LOCAL_ADDR*
	Set in the tasks of a training job, so that its launcher follows the order.
	The first then counts the nodes by their ranks, and the second gives torchrun
	names that sort so. The line says which were set.

*SLURM_TOPOAWARE\_*...
	The plugin's own. Do not set them.

# SETTINGS

Each command and each step reads the line anew, so a change needs no restart.
While a setting is wrong, steps keep block order and their line names it.

*socket=*_PATH_
	Where *mapd* listens. Default: _/run/topoaware/mapd.sock_.

*daemon_user=*_USER_
	Whom *mapd* may run as, beside root and the step's user. Default:
	*topoaware*.

*time_limit=*_SECONDS_
	Above 0 and at most 100, since a step's credential expires. Default: 10.

*advisory=yes*|*no*
	Keep block order, and say what would have been gained. Default: *no*.

*learn=yes*|*no*
	With *no*, the recorder enters only steps that ask for it by
	*--topoaware-record*, whatever *--topoaware-learn* says. Default: *yes*.

*hook=yes*|*no*
	With *no*, the plugin leaves option parsing alone: Slurm rejects
	*--distribution=topoaware*, and users give *--topoaware*. Default: *yes*.

*releases=*_LIST_
	The releases of Slurm, such as _26.05,26.11_, on which steps may be
	reordered. Add one only after *topoaware-doctor*(1) has passed on it.
	Default: those from 22.05 to 26.05.

*long_pmix_map=yes*|*no*
	Under *--mpi=pmix*, allow orders whose rank map is over 128 KiB, which an
	irregular order can reach from about 13,000 ranks. *srun* then prints one
	harmless error that the variable is too long. Every compute node must have
	the plugin with this setting, or such steps fail. Default: *no*.

*cray_mpich=auto*|*yes*|*no*
	Leave Slurm's layout in block order, and hand the order to Cray MPICH through
	*MPICH_RANK_REORDER_FILE*. *auto*, the default, does so under
	*--mpi=cray_shasta*, where other programs keep block order. *yes* takes every
	program for one of Cray MPICH.

*bind=yes*|*no*
	Let the tasks of a node exchange the CPU sets that Slurm gave them, so that
	ranks that talk most sit closest. Default: *yes*.

*hwloc_xml=*_FILE_
	For *bind*: this node's hardware, as *lstopo* writes it. By default hwloc
	looks at the node.

# FILES

_DOCDIR/plugstack.conf_
	The line for this installation.

_LIBEXECDIR/topoaware/topoaware-child_
	Started by *srun* for each step that asks. It finds the profile, asks *mapd*
	and writes the step's record.

_/tmp/topoaware-orders-UID/_, _$TOPOAWARE_HOME/orders/_
	The first orders of a user's jobs. Later steps remove those of a job a day
	after its time limit.

_$TOPOAWARE_HOME/learnt/_
	What was learnt. It is capped at 1 GiB, and ages out after 90 days.

_LIBEXECDIR/topoaware/topoaware-cpus_
	Started by *slurmstepd*, for *bind*. It lists the node's CPUs.

# SEE ALSO

*topoaware*(1), *topoaware-doctor*(1), *topoaware-explain*(1), *mapd*(8),
*srun*(1), *spank*(8)
