mapd.yaml(5)

# NAME

mapd.yaml - the settings of mapd

# DESCRIPTION

A YAML map. Every key is optional, and an unknown key is an error. *mapd --check*
tests the file, and SIGHUP applies it. Relative paths start from the folder that
*mapd* was started in. Times are in seconds, and an MB is 1,048,576 bytes.

# PLACES

These two change only at a restart.

*socket*
	Default: _/run/topoaware/mapd.sock_.

*cache*
	Default: *$CACHE_DIRECTORY*, which the systemd unit sets to
	_/var/cache/topoaware_; else _cache/topoaware_ in the build's localstatedir.

# THE MACHINE

*machine*
	A file in any format of *topoaware-machine*(1). Keep it on a local disk:
	*mapd* looks at it for each request. Without one, *mapd* asks Slurm.

*scontrol*
	The program to ask. Default: *scontrol*, on *mapd*'s PATH.

*refresh_s*
	The age at which a request makes *mapd* read the machine again. Default: 300.
	After a failure it tries again in 10 at most.

*partitions*
	A map from partitions to topologies, for a machine that has several. It adds
	to what Slurm says, and wins over it.

*routing*
	*direct*, *indirect* or *adaptive*, for a dragonfly.

*assume*
	_KEY_=_VALUE_,... for what the machine does not state, as for *--assume* in
	*topoaware-machine*(1).

# POLICY

*advisory*
	If true, steps keep block order, and the user's line and the log say what
	would have been gained. Default: false.

*defaults*
	A map with *algorithm*, *objective* and *effort*, for steps that do not
	choose. The values are those of *topoaware-map*(1). Default: *auto*,
	*balanced* and *normal*.

*limits*
	A map with these keys:

	*ranks*: the largest step to map. Default and maximum: 4194304.

	*time_s*: the longest that a request may take, whatever the step asks
	for. Default: 60.

	*background_s*: the time for finishing a search that was cut short; see
	*mapd*(8). 0 turns that off. Default: 300.

	*idle_s*: the time that a client has to send its request, and to take its
	answer. Default: 5.

# QUOTAS

*quotas* is a map of the keys below. Each is a map with *total* and *per_user*.
Without *per_user*, a user gets the default or half of the total, whichever is
less.

[[ *Key*
:[ *Counts*
:] *total*
:] *per_user*
|  connections
:  open connections
:  4096
:  1024
|  queue
:  mappings, waiting, running or remembered
:  512
:  128
|  workers
:  mappings that run at once
:  4
:  2
|  buffers_mb
:  messages in memory
:  4096
:  1280
|  cache_mb
:  the cache on disk
:  2048
:  512

A mapping waits for a worker, and the user with the fewest workers goes first.
The cache drops the entries used least lately: the user's own if over
*per_user*, else those of whoever holds most. An entry counts as at least 128
KiB, and a total of 0 turns the cache off. Past any other quota, a request is
refused at once.

If the limit on open files cannot cover *connections* and twice *queue*, both
shrink to fit, with a warning.

# WORKERS

*worker* is a map with these keys:

*threads*
	For each mapping. It changes the time taken, never the order. Default: 2.

*nice*
	From 0 to 19. Default: 10.

*cpus*
	The CPUs that workers may use, such as _0-3,8_. Default: all of *mapd*'s.

*memory_mb*
	For each worker. Default: 4096.

*sandbox*
	If true, a worker cannot open files, use the network, start programs or
	signal other processes. It needs seccomp, on x86-64, AArch64 or
	little-endian POWER. Default: true.

*program*
	What to run in place of the installed *mapd-worker*, such as a script that
	runs it under a debugger.

# EXAMPLE

```
advisory: true
quotas:
  workers: {total: 2}
worker: {threads: 1, cpus: 0-1}
```

# SEE ALSO

*mapd*(8)
