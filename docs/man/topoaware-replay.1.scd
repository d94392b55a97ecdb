topoaware-replay(1)

# NAME

topoaware-replay - time a profile's traffic under several placements

# SYNOPSIS

*srun* *--mpi=pmix* *-n* _RANKS_ *topoaware replay* *--profile* _P_ [_OPTION_...]

# DESCRIPTION

An MPI program, to be started with one task for each rank of the profile. It
plays the profile under block order and other placements, in interleaved rounds,
with the kinds of traffic weighted as the profile says.

Phases go one after another, with a barrier between them. Within one, its turns
and calls alternate, each spread evenly over the phase.

- A turn sends each pair's bytes in its number of non-blocking messages. Where
  most ranks waited for a message before they sent theirs, they do so here,
  unless the turn's pairs form a cycle.
- A collective is the real, blocking call, on a communicator whose members are
  ordered as they would be in the reordered program. One that follows the nodes
  stays on the processes that it has in block order. A rank may be in 1,000
  communicators, and a call that needs over 64 MiB is split.
- Traffic of no known phase, as in a profile with only totals, goes last and all
  together, with sizes from the profile's histogram.

Every placement, block too, runs with the MPI settings that a reordered program
gets. Each kind of call is made once before the first round, untimed.

For each placement it prints the median and range of the times, the ratio to
block, and whether the difference is more than noise: p < 0.05 by the
Mann-Whitney test, with Holm's correction. Where no difference could pass that
test, the verdict is *too few rounds*.

# OPTIONS

The options for the profile, the machine and the search are those of
*topoaware-map*(1). The nodes and their counts are the step's.

*--algorithms* _LIST_
	Whose placements to time, each with any settings, as in
	*topoaware-compare*(1). The default is *auto*, or none if there is a
	*--placement*.

*--placement* _FILE_
	Also time this one, under the file's name, or its path if another placement
	has that name. May be repeated.

*--samples* _N_
	Also time _N_ random variations of those, for *topoaware-fit*(1).

*--rounds* _N_
	How often to time each placement. The default is 10.

*--scale* _FRACTION_
	Send this part of the messages and make this part of the calls; where that
	is less than one, a large one shrinks. The default is all, which takes about
	as long as the recorded run spent communicating, for every round of every
	placement.

*--json*, *--csv*
	Print every round and each placement's metrics; see *topoaware-times*(5).

*-o*, *--output* _FILE_
	Write to _FILE_. With *--json* or *--csv*, the table is still printed. If
	the file cannot be written, its content goes to standard output.

*--mpi* *openmpi*|*mpich*
	The default is Open MPI under PMIx, and MPICH under PMI.

# SEE ALSO

*topoaware*(1), *topoaware-fit*(1), *topoaware-report*(1)
