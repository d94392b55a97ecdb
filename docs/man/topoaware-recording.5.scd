topoaware-recording(5)

# NAME

topoaware-recording - what a job writes while it is recorded

# DESCRIPTION

Until it is registered, a recording is the folder _recordings/NAME@XXXXXX_ in the
user's topoaware home. It holds:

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

. Flags: 1 if the rank reached *MPI_Finalize*, 2 if it left files out.
. Why the counts are wrong, or nothing: a 32-bit size, and text that ends in NUL.
. Nanoseconds recorded, those of them spent in MPI, and bytes exchanged with other jobs.
. The size of the rank's command line, and its bytes.
. For each channel, the messages in each of 65 size bins. The channels are sends, collectives, puts, gets and ordered file access.
. The count of partners. Each has its world rank and, for each channel, the messages and, unless there are none, the bytes.
. The count of files. Each has a 64-bit key, the count of ranks that opened it, the offset from which accesses may be missing, and a count of stretches. A stretch is an offset, a length, a stride and a count.

Tagged fields follow, each a tag, a size and that many bytes. A reader skips a
tag that it does not know. Version 1 has none.

*1*
	From rank 0, the first line of *MPI_Get_library_version*.

*2*, *3*
	From rank 0, the paths of its executable and of its working folder.

*4*
	The FNV-1a hash of the rank's command line (64 bits).

# SEE ALSO

*topoaware-record*(1)
