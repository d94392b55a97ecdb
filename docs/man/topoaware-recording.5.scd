topoaware-recording(5)

# NAME

topoaware-recording - what a job writes while it is recorded

# DESCRIPTION

Until it is registered, a recording is the folder _recordings/NAME@XXXXXX_ in the
user's topoaware home. That of a run that is being learnt is under _learnt/_, and has
only dumps and a plan. It holds:

_HOST.BOOT.dump_
	The snapshots of all ranks on one node.

_command_
	The command of each task, with each word ending in NUL. It names the profile
	if the ranks ran different ones, or the dumps are of version 1.

_launch_
	The hash of that launch; see *topoaware-profile*(5).

_program_
	The path of the application that the launch names. It gets the recording if
	the ranks ran a copy of it, as under *srun --bcast*.

_refusal_
	Why the program could not be recorded, if it could not.

# FORMAT

Numbers are little-endian, and a varint is LEB128. A snapshot is the bytes
89 54 41 52 45 43 0d 0a, the size of its body (64 bits), the body's FNV-1a hash
(64 bits) and the body. A reader skips whatever lies between sound snapshots. A
rank overwrites two places in turn, so a kill leaves at least one.

The body starts with the version (2), the rank and the job's ranks (32 bits
each), then a number that identifies the process and a sequence number (64 bits
each). A rank's highest sequence number counts. The rest is varints, except as
noted:

. Flags: 1 if the rank reached *MPI_Finalize*, 2 if it left files out, 4 if it used MPI-IO, 8 if it called *MPI_Comm_split_type*, 16 if it shared a window.
. Why the counts are wrong, or nothing: a 32-bit size, and text that ends in NUL.
. Nanoseconds recorded, those of them spent in MPI, and bytes exchanged with other jobs.
. The size of the rank's command line, and its bytes.
. For each channel, the messages in each of 65 size bins. The channels, from 0, are sends, collectives, puts, gets and ordered file access.
. The count of partners in no phase: those of ordered file access, and in version 1 all, with the messages of collectives modelled. Each has its world rank and, for each channel, the messages and, unless there are none, the bytes.
. The count of files. Each has a 64-bit key, the count of ranks that opened it, the offset from which accesses may be missing, and a count of stretches. A stretch is an offset, a length, a stride and a count.

Tagged fields follow, each a tag, a size and that many bytes. A reader skips a
tag that it does not know. Version 1 has none.

*1*
	From rank 0, the first line of *MPI_Get_library_version*.

*2*, *3*
	From rank 0, the paths of its executable and of its working folder.

*4*
	The FNV-1a hash of the rank's command line (64 bits).

*5*
	The rank's peak resident bytes, and its bytes of file I/O.

*6*
	The count of calls that were dropped with their communicators, then the rank's
	groups. A group is an id on this rank, a 64-bit key that all members share, the
	count of members, 1 if it follows the nodes or else 0, a bit for each kind of
	call, the bytes of the rank's messages on it, and the size and the bytes of a
	list of members. The list is empty except on the first member. It has runs of
	world ranks: a first rank, a count, and a stride modulo 2^32. The bits are those
	of the operations, 16 for messages, 17 for windows and 18 for neighbourhood
	collectives.

*7*
	Classes of epochs. A class is a name, its first epoch, its count of epochs, its
	nanoseconds of compute, its cells, and 0. Epochs are numbered from 0. The name
	is the epoch with the least SplitMix64 hash, or 2^64 - 1 for the class of all
	that found no room. Classes of one name on different ranks are one phase.

	A cell is a count, the sum of the sizes, and a form. Forms 0 and 1 are messages
	and relayed messages, and a channel, a world rank and a turn follow. Form 2 is
	calls, and an operation, a root and a group's id follow. Operations are numbered
	as in *topoaware-profile*(5). A group's first member counts its calls, except
	that for *MPI_Alltoallv* each member counts the sum of its own blocks.

*8*
	For each of those classes, a count of up to 4 spells. A spell is a first
	epoch, a last one, and how many of the class's epochs it holds. Without this
	field, all classes count as the main loop's.

*16*
	From up to 16 ranks, a count sketch of what they sent: for messages and then
	for calls, of the whole run and then of its middle, a weight and 64 bins as
	doubles. A run that is only checked has no fields 6 to 8.

# SEE ALSO

*topoaware-record*(1)
