topoaware-history(1)

# NAME

topoaware-history - list an application's runs and trials

# SYNOPSIS

*topoaware history* [_APPLICATION_] [*--json*]

# DESCRIPTION

Lists your recent runs that asked for topoaware, and your trials. _APPLICATION_ is
the name or the path of a program or script; without it, all are listed. Each
keeps 128 entries.

Runs on different allocations are no fair comparison. *topoaware-trial*(1) makes
one.

*Order*
	*block*, *topology* (which needs no profile) or *reordered*.

*Elapsed*, *In MPI*
	The step's time, and the mean time in MPI of the ranks that were watched.

*Expected saving*
	The prediction for its order, against block order.

*Profile*
	*recorded*; *fitted* or *did not fit*, if the run's traffic was checked
	against its profile; *not checked*; or *not recorded*, with the reason.

Below the table are the files of the recordings that are still kept. They age out;
to keep or share one, give its path to *topoaware profile add*.

# OPTIONS

*--json*
	Print _runs_ and _trials_. Each has _application_, _path_, _time_ (in seconds
	since 1970), _job_, _step_, _ranks_, _nodes_, _profile_ and _algorithm_. A run
	adds _order_, _status_, _elapsed_seconds_, _mpi_seconds_, _saving_share_ (of
	the time in communication), _saving_seconds_, _fit_, _why_unrecorded_ and
	_recording_. A trial adds _verdict_, _rounds_, _ratio_, _ratio_low_ and
	_ratio_high_. What is not known is null.

# SEE ALSO

*topoaware*(1), *topoaware-explain*(1), *topoaware-profile*(1)
