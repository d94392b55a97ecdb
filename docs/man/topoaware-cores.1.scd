topoaware-cores(1)

# NAME

topoaware-cores - count the bytes between sockets, NUMA nodes and caches

# SYNOPSIS

*topoaware cores* *--profile* _P_ [*--node* _XML_] [_OPTION_...]

# DESCRIPTION

Predicts what placement inside the node gains for a profile, with no Slurm. Of
the bytes between ranks of one node, it prints those that pass between sockets,
between NUMA nodes and between last-level caches, under three bindings:

Slurm cyclic
	Ranks go to the sockets in turn, as by default.

Slurm block
	Ranks fill one socket after the other, as with *--distribution=block:block*.

topoaware
	The CPU sets of the first, exchanged as the plugin does it, which keeps a
	recording's heavy ranks spread over the NUMA nodes.

All nodes are taken to be alike and to be the job's alone. A rank counts as
being on its first core. The manual's page _binding.md_ says when the plugin
exchanges CPU sets.

# OPTIONS

*--profile* _P_
	A registered name, a file or a pattern.

*--node* _XML_
	The output of *lstopo node.xml*, from hwloc 1 or 2, or *synthetic:* and one
	of hwloc's descriptions, such as _package:2 numa:4 core:8 pu:2_. The default
	is this machine.

*--hostfile* _FILE_
	Each rank's node, from *topoaware map*. The default is block order.

*--tasks-per-node* _N_
	For block order. The default is as many as fit.

*--ranks* _N_
	For block order, with a pattern that fits many counts.

*--cores-per-task* _N_
	Whole cores for each rank. The default is 1.

*--json*
	Print _node_ (its _sockets_, _numa_nodes_, _caches_, _cores_ and _threads_),
	_bytes_within_nodes_ and _bytes_between_. The last has _sockets_,
	_numa_nodes_ and _caches_, each with _slurm_cyclic_, _slurm_block_ and
	_topoaware_.

# SEE ALSO

*topoaware*(1), *topoaware-map*(1), *lstopo*(1)
