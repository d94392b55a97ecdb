topoaware(1)

# NAME

topoaware - place MPI ranks to suit their traffic and the network

# SYNOPSIS

*topoaware* _COMMAND_ [_OPTION_...] [_ARGUMENT_...]

*topoaware* *--help* | *--version*

*srun* *--distribution=topoaware* [*--topoaware-profile=*_P_] _PROGRAM_

# DESCRIPTION

Given a profile of who sends how much to whom, and the network between a job's
nodes, topoaware reorders the job's ranks so that less traffic crosses fewer
links. Each node keeps its count of ranks.

Under Slurm, a plugin and the daemon *mapd*(8) do this when a step starts. This
command keeps the profiles, and does the same work by hand for any launcher.

# COMMANDS

Each has *--help*, and a page named *topoaware-*_COMMAND_(1).

*run*
	Start *mpirun*, *mpiexec* or *srun* in a better order, with no plugin.

*map*, *score*, *compare*, *report*
	Find a placement, measure one, set the algorithms side by side, and show
	a problem as a web page. They need no Slurm, daemon or root.

*profile*, *record*
	Register, list, show, export and remove profiles; record one from a run.

*machine*
	Show, query and import a network.

*cores*
	Count the bytes that cross sockets, NUMA nodes and caches inside a node.

*trial*, *history*, *explain*
	Time a program in both orders, list its past runs, and tell what was done for
	one job step.

*replay*, *probe*, *fit*
	Time a profile's traffic, measure the network, and fit a time model.

*status*, *doctor*
	Show what this node's daemon has done, and check the installation.

# CONVENTIONS

Results go to standard output; progress, warnings and errors go to standard
error. Commands that report take *--json*. Later releases may add keys to the
JSON, but keep those that are there.

An option's value follows a blank or an equals sign. Options cannot be
abbreviated, and *--* ends them. Formats of input files are recognised by
content. Units are decimal: 1 GB is 10^9 bytes.

# ENVIRONMENT

*TOPOAWARE_PROFILE*
	The profile, when no option names one.

*TOPOAWARE_HOME*
	Where your profiles and step records are kept. The default is
	_$XDG_DATA_HOME/topoaware_, or _~/.local/share/topoaware_.

# EXIT STATUS

0 for success, 1 for a failure, 2 for bad usage.

# SEE ALSO

*topoaware-map*(1), *topoaware-profile*(1), *topoaware-machine*(1),
*libtopoaware*(3), *mapd*(8), *srun*(1)
