topoaware-explain(1)

# NAME

topoaware-explain - tell what was done for a job step, and why

# SYNOPSIS

*topoaware explain* [_JOB_[\__TASK_][._STEP_]] [*--json* | *--format* _NAME_]

# DESCRIPTION

For one of your steps with *--distribution=topoaware* or *topoaware-run*(1),
running or ended, prints the profile and why it was chosen, the expected saving or the reason for keeping
block order, the command that reproduces the order, and the ranks on each node.
Once the step has ended, it adds what *topoaware-history*(1) knows of it, and the
last trial on as many ranks.

_JOB_ alone means all its steps, and no operand your latest step. A task of a job
array is named as in *squeue*(1), such as *34_1*, or by its own job id.

# OPTIONS

*--format* *hostfile*|*cray*|*rankfile*|*taskmap*|*json*
	Print only where the ranks ran; see *topoaware-placement*(5).

*--json*
	Print _steps_, each with _job_, _step_, _component_, _time_, _applied_,
	_reason_, _argv_, _profile_, _profile_why_, _notes_, _nodes_ and
	_no_profile_ (why it got only topology order). A step for
	which an order was found by a profile also has the mapper's settings, _move_ (*ranks* or
	*nodes*), _move_why_, _before_, _after_, _reproduce_, and _saving_ as in
	*topoaware-score*(1). _run_ and _trial_ are as in *topoaware-history*(1), or
	null.

# FILES

_$TOPOAWARE_HOME/steps/_
	The records, by default under _~/.local/share/topoaware_. The last 512 are
	kept, and at most 64 of one job or array.

# SEE ALSO

*topoaware*(1), *topoaware-map*(1)
