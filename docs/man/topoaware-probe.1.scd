topoaware-probe(1)

# NAME

topoaware-probe - measure a network and infer its switch groups

# SYNOPSIS

*srun* *--mpi=pmix* *--ntasks-per-node* 2 *topoaware probe* [_OPTION_...]

# DESCRIPTION

An MPI program, for two nodes or more. It measures ping-pong bandwidth and
latency between nodes in parallel rounds: every pair of up to 64 nodes, and a
sample of more. With two tasks on a node, it also measures inside it.

It prints a machine file: a tree with a switch for each group of nodes that are
clearly faster with each other than with the rest, the bandwidth of each link,
the median latencies (within a node, under one switch, and of a further hop), and
the measurements. Where the numbers show no groups, there is one switch.

# OPTIONS

*--bytes* _N_
	The size of the message that finds bandwidth. The default is 1048576.

*--repeats* _N_
	Keep the best of _N_ round trips, and of ten times as many for latency. The
	default is 5.

*--rounds* _N_
	The most rounds. The default is 128.

*--json*
	Print _levels_ (the groups, innermost first), _grouped_by_, _within_node_
	and _pairs_ instead of the machine file.

*-o*, *--output* _FILE_
	Write to _FILE_. If that fails, the result goes to standard output.

*--mpi* *openmpi*|*mpich*
	The default is Open MPI under PMIx, and MPICH under PMI.

# SEE ALSO

*topoaware*(1), *topoaware-machine*(1), *topoaware-fit*(1)
