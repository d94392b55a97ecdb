topoaware-profile(1)

# NAME

topoaware-profile - keep the traffic of your applications

# SYNOPSIS

*topoaware profile add* _NAME_ _SOURCE_... [_OPTION_...]

*topoaware profile list* [*--all*] [*--project* _FOLDER_] [*--json*]

*topoaware profile show* _P_ [*--ranks* _N_] [*--json*]

*topoaware profile export* _P_ [*--ranks* _N_] [*--kind* _KIND_] [*--messages*] [*-o* _FILE_]

*topoaware profile remove* _NAME_... [*--ranks* _N_] [*--site*|*--project* _FOLDER_]

*topoaware profile restore* _NAME_ [*--site*|*--project* _FOLDER_]

# DESCRIPTION

A profile says how many bytes each rank sends to each other. _P_ and _SOURCE_
are the first of these that fits:

. A pattern, such as *stencil:8x8x8*.
. A registered name. For a file of the same name, write *./*_NAME_.
. A file in a format of *topoaware-profile*(5), or the folder or prefix of Open
  MPI's files _PREFIX_._RANK_.prof.
. A registered pattern with a grid and any other options, such as
  *lammps:4x6x8* or *wrf:16x32,periodic=1x0*.

*--ranks* _N_ gives a pattern with open extents its rank count. Any other
profile must have _N_ ranks already: none is ever stretched.

A name may hold several profiles, which are _NAME_*@1*, _NAME_*@2* and so on. The
plain name means the newest good one for the rank count.

A _KIND_ of traffic is *point-to-point*, *collective*, *one-sided* or *file*.

# ADD

Registers a copy of the sources in one atomic step. It replaces what that name
holds for the same rank count and program. _NAME_ has up to 200 letters, digits and any of \_.+- and starts
with a letter, a digit or an underscore. Several sources are added up, except
that Open MPI's files of single ranks are taken as one run.

*--for* _EXECUTABLE_
	Use the profile whenever srun starts a program of this base name and no
	profile is named.

*--columns* _NAME_,_NAME_...
	Read each source as a file that holds an edge list with these columns,
	whatever its header says. The names are *from*, *to*, *bytes* or a unit such
	as *MB*, *bytes-per-message*, *messages*, and *-* for a column to pass over.

*--weights* _W_,_W_...
	Multiply each source by its weight.

*--side-by-side*
	Number the sources' ranks one after another, as *srun --multi-prog* does
	for coupled programs. There is no traffic between the parts.

*--partition* _FILE_|*block*
	_SOURCE_ is a sparse matrix in Matrix Market form, and the profile is the
	traffic of its product with a vector. _FILE_ has each row's rank, from 0,
	as gpmetis writes it. *block* gives equal runs of rows to *--ranks* ranks.

*--kind-weight* _KIND_=_W_
	Weigh one kind of traffic; 0 leaves it out. May be repeated.

*--gpus*
	The ranks are the GPUs of a training job. Like the pattern *training*, the
	profile then also serves a step whose tasks share them evenly, and moves
	whole nodes.

*--pin* _RANKS_
	Keep ranks such as *0,8-15* on the nodes that Slurm gave them.

*--site*
	Install it for all users, in the first of the site's folders. A recording
	keeps its application and loses its command line. In a copy for yourself
	under another name, it loses both, unless a step learnt it: give the path
	that *topoaware-history*(1) shows, and it is kept for good.

*--project* _FOLDER_
	The same for the members of the folder's Unix group; see PROJECTS.

# LIST

Prints each profile, with its scope (*user*, *project*, *site* or *shipped*),
its rank count and the command that it is for. *--all* adds those that were
replaced, and *--project* lists only that folder. A damaged file gets a warning.

# REMOVE AND RESTORE

*remove* deletes all that a name holds, replaced profiles too, or only those for
*--ranks*. *restore* puts back the one that was replaced last, or _NAME_*@*_N_,
and keeps the one that gives way.

# PROJECTS

A project's folder belongs to a Unix group. Each member may add, replace, restore
and remove its profiles, under any umask, and nobody else can read them. A
member's steps find them once the folder is in *$TOPOAWARE_PROFILE_PATH*.

*--project* makes the folder if it is missing, for the group of its parent, or
else for yours. It opens an empty folder of yours to its group. It refuses any
other that the group cannot write, and one that anyone can.


Prints the profile's origin and totals. If 70% of the bytes or more pass between
neighbours in a Cartesian grid of 1 to 5 axes, it also prints:

*grid*
	The extents, slowest axis first, and the share of the bytes that passes
	between neighbours.

*as a pattern*
	The stencil with that grid. There is none if the ranks are not numbered
	axis by axis.

*for any size*
	The same with open extents, if one of the splits gives this grid. One
	recording does not prove that the program splits other counts that way.

# EXPORT

Writes the weighted sum of all kinds as Matrix Market (coordinate integer
general), in bytes. *--kind* writes one kind without its weight, and
*--messages* writes message counts.

# JSON

*list* prints *profiles*, an array of objects with *name*, *id* (_NAME_*@*_N_),
*replaced*, *scope* and *path*.
Each of them, and the object of *show*, has these keys. What is not known is
null.

*ranks*
	Null for a pattern that fits many counts.

*executable*, *arguments*, *origin*, *created*
	Where it came from, and when, in seconds since 1970.

*partial*, *run_seconds*, *mpi_share*
	Of a recording: whether it was cut short, its length, and the part of
	that spent in MPI.

*application*, *failed*
	Of a recording: the path of what called *MPI_Init*, and whether the run
	ended in an error.

*mpi_library*
	Of a recording: the first line of *MPI_Get_library_version*.

*show* adds:

*entries*, *bytes*, *messages*
	Ordered pairs of different ranks with traffic, and their weighted sums.

*self_bytes*, *most_partners*
	What ranks send to themselves, and the most others that one sends to.

*kinds*
	For each kind, those five, its *weight*, and *sizes*: an array of
	*from_bytes* and *messages*, each bin ending at twice its start.

*pattern*, *pins*
	The pattern behind the profile, and the pinned ranks.

*grid*
	*dims*, *periodic*, *explained*, *pattern* and *scaled_pattern*.

# FILES

A name is looked for in these folders in turn, as _NAME_.profile or, for a
pattern, _NAME_.yaml:

. *profiles* in *$TOPOAWARE_HOME*, else in *$XDG_DATA_HOME/topoaware*, else in
  *~/.local/share/topoaware*. Only you can read these.
. Projects' and the site's: those in *$TOPOAWARE_PROFILE_PATH*, parted by
  colons, then _SYSCONFDIR_/topoaware/profiles.
. The shipped ones, in _DATADIR_/topoaware/profiles.

Further profiles of a name are _NAME_@_N_.profile, and replaced ones
_NAME_@_N_.replaced. The folder _.index_ speeds up the search by application, and
may be removed. Files may be copied in under a new file name. A step reads those
that the index lacks, and adds them to it if they are many and it may write there.

In a folder that anyone can write, only the files of its owner, of root and of
you are used, and *list* and *add* warn of that.

# EXAMPLES

```
topoaware profile add halo stencil:3d,periodic=no --for heat
topoaware profile add both solver.mtx fft.csv --weights 10,1
topoaware profile add melt melt --project /proj/chem/profiles
topoaware profile show hpcg --ranks 512
```

# EXIT STATUS

0 for success, 1 for a failure, 2 for bad usage.

# SEE ALSO

*topoaware*(1), *topoaware-record*(1), *topoaware-map*(1), *topoaware-profile*(5)
