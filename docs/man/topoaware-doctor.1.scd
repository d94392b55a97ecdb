topoaware-doctor(1)

# NAME

topoaware-doctor - check Slurm, the plugin and mapd, and say how to mend them

# SYNOPSIS

*topoaware doctor* [_OPTION_...] [*--* _SRUN_OPTION_...]

# DESCRIPTION

Checks the whole chain from this node, and runs one short step of two tasks a
node to see that its ranks land as planned. Run it as an ordinary user: after
installing, and after each upgrade of Slurm. Inside an allocation it uses that.

Each check prints *ok*, *warn* or *FAIL*, and what to do if it is not *ok*.
Words after *--* go to *srun*, for what the cluster asks of a job:

	topoaware doctor --nodes 4 -- --partition=main

# CHECKS

It stops at a failure of any of the first three.

*slurm*
	*srun* runs.

*plugin*
	*srun* loads the plugin, its settings are sound, and it has this command's
	version.

*mapd*
	*mapd* answers on the plugin's socket.

*placement*
	The step, reordered to cyclic, had each rank on its planned node. This is
	the plugin's self-test, and it also runs on a release that is not trusted.

*nodes*
	Each of the step's nodes has the plugin and a *mapd*.

*topology*
	*mapd* has read the network.

*release*
	The plugin trusts this release of Slurm; see *releases* in
	*topoaware-plugin*(8).

# OPTIONS

*--nodes* _N_
	How many nodes the step checks. Default: 2.

*--time-limit* _SECONDS_
	How long to wait for the step, the queue included. Default: 120.

*--json*
	Print _ok_, and _checks_: each with _name_, _result_ (ok, warning or
	failure), _detail_ and _remedy_.

# EXIT STATUS

0 if no check failed, 1 if one did, and 2 for bad usage.

# SEE ALSO

*topoaware*(1), *topoaware-plugin*(8), *topoaware-status*(1), *mapd*(8)
