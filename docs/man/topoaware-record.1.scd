topoaware-record(1)

# NAME

topoaware-record - register the traffic of an MPI program as a profile

# SYNOPSIS

*topoaware record* *--name* _NAME_ [_OPTION_...] *--* _LAUNCHER_ _ARG_...

*srun* *--topoaware-record=*_NAME_ ... _PROGRAM_

*topoaware record* *--name* _NAME_ *--recover*

# DESCRIPTION

Runs an unmodified program with a recorder preloaded. When the job ends, its
traffic becomes the profile _NAME_, which *srun --distribution=topoaware* finds
for that application, its arguments and its rank count. The program must use Open MPI, or an MPI with
MPICH's ABI, as a shared library. Every node must be able to write to the user's
topoaware home.

A job that ends before *MPI_Finalize* gives a profile that is marked partial, and
one that exits with another status than 0 a failed one, unless SIGTERM cut it
off. Neither replaces a good one, and a failed one is used only by name.
Nothing is registered if a rank is missing, if no data passed between ranks,
or if more than one MPI job ran. After any refusal, what the ranks saved is kept.

The manual's page _recording.md_ says what is counted, and how collectives are
modelled.

# OPTIONS

*--name* _NAME_
	The profile's name. Required.

*--for* _EXECUTABLE_
	Use the profile for every program of this base name, with any arguments.

*--project* _FOLDER_
	Register it in a project's folder, with no command line, and not among your
	own. See *topoaware-profile*(1).

*--skip* _SECONDS_
	Leave out this long after *MPI_Init*.

*--paused*
	Leave out everything before *MPI_Pcontrol*(1).

*--recover*
	Register what the last recording of _NAME_ has left, even if ranks are
	missing, the job still runs, or a complete profile has that name. With
	*--finish*, take that folder.

*--prepare* *--* _PROGRAM_ _ARG_...
	Check _PROGRAM_, make a folder to record it in, and print the folder's path.
	*--chdir* _FOLDER_ says where _PROGRAM_ will start, if not here.

*--finish* _FOLDER_
	Register the recording in a folder from *--prepare*, and remove the folder.
	*--status* _N_ gives the launcher's exit status.

*-q*, *--quiet*
	Say nothing if all went well and nothing was replaced.

# ENVIRONMENT

*TOPOAWARE_RECORD_SKIP*=_SECONDS_, *TOPOAWARE_RECORD_PAUSED*=1
	As *--skip* and *--paused*. They also work with *srun --topoaware-record*.

*TOPOAWARE_RECORD_FOLDER*
	Where ranks write. It is set for the job, with *LD_PRELOAD* and
	*ASAN_OPTIONS*. Between *--prepare* and *--finish*, set it yourself and
	preload _LIBDIR/topoaware/preload.so_, which loads *recorder.so* unless a
	container's C library is too old for it.

# EXIT STATUS

The launcher's if that is not 0. Otherwise 0 if the profile was registered, 1 if
not, and 2 for bad usage. *srun --topoaware-record* never changes the step's
status, and runs the step even if it cannot be recorded.

# SEE ALSO

*topoaware*(1), *topoaware-profile*(1), *topoaware-recording*(5)
