topoaware-compare(1)

# NAME

topoaware-compare - set the algorithms side by side on one problem

# SYNOPSIS

*topoaware compare* *--profile* _P_ *--machine* _FILE_ *--nodes* _LIST_ [*--algorithms* _LIST_] [_OPTION_]...

*topoaware compare* *--profile* _P_ *--machine* _FILE_ *--hostfile* _FILE_ [*--algorithms* _LIST_] [_OPTION_]...

# DESCRIPTION

Runs each algorithm and prints its metrics as ratios to those of block order,
with the time that the mapping took. Lower is better. The metrics come from the
model: they are not run times. For a profile with more than bytes, each
algorithm's expected saving of time comes first, against the initial placement.

Block always comes first. If the hostfile's order is another, it has the row
*given*. An algorithm that does not apply is listed after the table, with what it
needs; that is no failure.

# OPTIONS

The options that state the problem or steer the search are those of
*topoaware-map*(1).

*--algorithms* _LIST_, *--algorithm* _NAME_
	Names parted by commas; either option may be repeated. Settings follow a
	name after colons, as in *greedy-wh:nbfs=1:candidates=16*. The default,
	*all*, is every algorithm, but *mpipp* only up to about a thousand ranks.

*--set* _KEY_=_VALUE_
	A setting for every algorithm of the list.

*--time-limit* _SECONDS_
	For each algorithm; 60 by default. One that reaches it is marked
	*cut short*, and another run may give it other figures.

*--metrics* _LIST_
	The table's columns, by the names or keys that *topoaware-score*(1) prints,
	or *all*. The default is WH,TH,MC,MMC,ICV,FMC,BOB. A ratio is *n/a* where
	only block's value is 0.

*--json*
	Print one object, with every metric.

# SETTINGS

*nbfs*=_N_
	For *greedy* and its three refinements: how many parts, after the first,
	start as far as they can from the others. By default both 0 and 1 are tried.

*candidates*=_N_
	For *greedy-wh*, *greedy-mc* and *greedy-mmc*: the swaps tried for each part
	(8).

*min-gain*=_FRACTION_
	For *greedy-wh*: stop after a pass that gains no more than this (0.005).

*threshold*=_FRACTION_
	For *spectral0*, *spectral1*, *rcm*, *njtree0* and *njtree1*: keep the
	heaviest pairs that make up this part of all bytes (0.95). For *setmatch*:
	ignore pairs below this part of the heaviest (0.1).

*x-cost*=_N_, *y-cost*=_N_, *z-cost*=_N_
	For *spectral1*, *njtree0* and *njtree1* on a torus or mesh: the cost of a
	hop along that axis. By default it is the fastest axis's bandwidth over its
	own. *spectral0* and *rcm* use no weights, and ignore it.

*passes*=_N_
	For *mpipp*: the most passes over all pairs of ranks. By default it goes on
	until one gains nothing.

# JSON

The object has *version* (1), *ranks*, *nodes*, *methods* and *skipped*.

Each of *methods* has *algorithm*, *seconds*, *cut_short*, every metric,
*link_classes* and *saving* as in *topoaware-score*(1), and *relative*: each metric over
block's, or null where only block's is 0. Each of *skipped* has *algorithm* and
*reason*.

# EXAMPLE

```
topoaware compare --profile stencil:16x16 --machine none --nodes 'n[1-16]' \\
	--algorithms auto,greedy-wh,spectral1,setmatch:threshold=0.5
```

# EXIT STATUS

0 for success, 1 for a failure, 2 for bad usage.

# SEE ALSO

*topoaware*(1), *topoaware-map*(1), *topoaware-score*(1)
