topoaware-fit(1)

# NAME

topoaware-fit - fit a machine's time model to measurements

# SYNOPSIS

*topoaware fit* _TIMES_... [*--machine* _FILE_ *-o* _FILE_] [_OPTION_...]

# DESCRIPTION

Regresses measured time on standardised metrics, by non-negative least squares.
_TIMES_ are files as in *topoaware-times*(5), with at least four runs that differ
in their metrics. Only metrics that all runs have are used, and a warning names
the others.

It prints the weights, the error on held-out runs, and how well those
predictions, and hop-bytes alone, rank the runs (Spearman's correlation).

# OPTIONS

*--metrics* _LIST_
	Weigh only these, by name or key, such as _WH,max_congestion_.

*--machine* _FILE_
	The machine that the times are from, with the options of
	*topoaware-map*(1).

*-o*, *--output* _FILE_
	Write the machine as YAML with a _time_model_, which *--objective time*
	minimises. It may be the machine's own file, whose comments are then lost.

*--json*
	Print _runs_, _base_seconds_, _metrics_, _held_out_ and
	_spearman_hop_bytes_, which is null unless all runs have hop-bytes.

# THE MODEL

```
time_model:
  version: 1
  base_seconds: 0.002
  max_congestion: 0.97
  internode_messages: 1.2e-6
```

Time is _base_seconds_ plus each metric times its weight. No weight is below 0.

# SEE ALSO

*topoaware*(1), *topoaware-replay*(1), *topoaware-score*(1)
