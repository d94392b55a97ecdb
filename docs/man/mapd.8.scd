mapd(8)

# NAME

mapd - find rank orders for topoaware's Slurm plugin

# SYNOPSIS

*mapd* [*--foreground*] [*--config* _FILE_] [*--socket* _PATH_] [*--machine* _FILE_] [*--cache* _DIR_]

*mapd --check* [*--config* _FILE_] [*--machine* _FILE_]

# DESCRIPTION

*mapd* runs on every node where *srun*(1) runs: login nodes, and compute nodes
for batch scripts. For each step with *--distribution=topoaware* it is given the
nodes, their task counts and a traffic profile, and answers with a node for each
rank. If it is absent or fails, the step starts in block order.

Each mapping runs in a worker process that is niced, limited and sandboxed.
Checked profiles and final answers are cached on disk, apart for each user.
*mapd* holds nothing that it cannot rebuild, and needs no configuration file.

Run it as the user *topoaware*, as the unit _mapd.service_ does. Clients also
trust one that runs as root or as themselves.

# LATER JOBS

If the time limit cuts a search short, the step gets the best order so far, and
its job keeps that. *mapd* then searches again in the background, and caches the
order that a step with time enough would have got. Until then, the same request
is answered at once with the best so far, unless its limit is over a quarter
longer: then it gets a search of its own. The same request is one of the same
user, profile, nodes, counts and options.

One such search runs at a time, on one thread, with a nice value 9 above the
other workers', and the kernel kills it first if memory runs out. It counts
against its user's quotas, and gives up whatever a waiting step needs. Users take
turns. A nice value does not protect a job in another cgroup, so after 2 seconds
of CPU time the search is paused if it competes for a CPU, until one is free. On
a node that a job fills, it may thus not end within *background_s* of
*mapd.yaml*(5).

For an hour, *mapd* also remembers a refusal that would only come again, as for a
malformed profile or a worker out of memory; and the best order of a search that
the background could not finish either. A crash is not remembered. A reload or a
restart forgets all that is not in the cache.

# OPTIONS

Options win over *mapd.yaml*(5).

*-F*, *--foreground*
	Stay in the foreground and log to standard error. Otherwise *mapd*
	returns once it listens, and logs to syslog.

*--config* _FILE_
	The settings. The default is _topoaware/mapd.yaml_ in the system's
	configuration folder, if it exists; *--help* prints the path.

*--socket* _PATH_
	Where to listen. The default is _/run/topoaware/mapd.sock_. Its folder is
	made if need be. It must belong to root or to *mapd*'s user, and others must
	not be able to replace files in it.

*--machine* _FILE_
	The network, in any format of *topoaware-machine*(1). It is read at the
	start, and again when it changes. Without it, *mapd* asks *scontrol*(1) at
	the first request.

*--cache* _DIR_
	Where to make the cache, as the private folder _DIR/v1_. It may be deleted
	whenever *mapd* is stopped.

*--check*
	Read the settings and the machine, report on standard error, and exit.

*--version*, *-h*, *--help*
	Print the version or the usage.

# SIGNALS

*SIGHUP*
	Read the settings and the machine again. If either is broken, the old one
	stays and the log says why.

*SIGTERM*, *SIGINT*
	Refuse the waiting requests, end the workers, remove the socket and exit.

# LOG

Each request is one line of _KEY_=_VALUE_ fields: *uid*, *step*, *ranks*,
*nodes*, *profile*, *result* and *seconds*. The result is *mapped*, *cached* or
*shared*, with the predicted change in *hop_bytes* and *busiest_link*;
*refused*, with *cause* and *why*; or *cancelled*. Only the uid is vouched for by
the kernel: the rest is what the client said. A search in the background ends
with a line in which *background* is *finished*, *cut_short* or *failed*.

After a burst of 1,000 lines, a user gets 100 lines a second. A line with
*unlogged* then counts the others.

# EXIT STATUS

0 after a signal to stop or a good *--check*, 1 after a failure, and 2 for bad
usage.

# FILES

_LIBEXECDIR/topoaware/mapd-worker_
	The worker. Only *mapd* runs it.

_LIBEXECDIR/topoaware/topoaware-child_
	The client that the plugin starts for each step, with the user's rights. It
	finds the profile, asks *mapd*, and writes the step's record.

# SEE ALSO

*mapd.yaml*(5), *topoaware*(1), *topoaware-status*(1), *topoaware-doctor*(1)
