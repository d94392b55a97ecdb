topoaware-report(1)

# NAME

topoaware-report - show what a placement gains, as a web page

# SYNOPSIS

*topoaware report* *--profile* _P_ *--machine* _FILE_ *--nodes* _LIST_ [_OPTION_...]

*topoaware report* *--step* _JOB_._STEP_ [_OPTION_...]

# DESCRIPTION

Finds a placement as *topoaware-map*(1) does, and takes the same options for the
problem and the search. Writes one HTML page that needs no other file: a plain
verdict, the model's figures before and after, what no order could beat, and SVG
figures. Those of phases and load need a profile with more than bytes.

The verdict is that of the rule by which srun takes an order. But a gain of under
1% of the recorded run is called negligible, and is *none* in JSON.

# OPTIONS

*--step* _JOB_._STEP_
	Show one of your steps, named as for *topoaware-explain*(1): its nodes, its
	order, its application's history and the times of its trial. Those decide the
	verdict if the trial had the same nodes and order. A step that kept block
	order is set against the order that it was offered, or else one found now.
	*--profile* and *--machine* stand in for the step's, where those are gone.
	JSON gains _run_ and _trial_.

*--placement* _FILE_
	Show this placement instead of finding one.

*--algorithms* _LIST_|*all*
	The methods to compare it with. Each gets *--time-limit*, or 60 seconds.

*--replay* _FILE_
	Measured times, in a format of *topoaware-times*(5). Those of the placement
	with the name of the algorithm, or of the *--placement* file, decide the
	verdict. They are set against those named *block*, or else the first; with a
	*--hostfile* in another order, against those named *given* or as that file.
	They decide nothing if they have too few rounds, or if their ratio of
	hop-bytes or of bytes between nodes is over 5% from the report's.

*--figure* *replay*|*phases*|*load*|*nodes*|*difference*|*links*|*methods*|*ranks*|*allocation*
	Write that figure alone, as SVG.

*--json*
	Print only _verdict_ (gain, none, mixed or loss), _measured_, _headline_,
	_detail_, _algorithm_, the metrics _before_ and _after_, _lower_bound_ as in
	*topoaware-map*(1), and _saving_ as in *topoaware-score*(1).

*-o*, *--output* _FILE_
	Write to _FILE_, not to standard output.

# SEE ALSO

*topoaware*(1), *topoaware-map*(1), *topoaware-replay*(1)
