topoaware-score(1)

# NAME

topoaware-score - measure a placement

# SYNOPSIS

*topoaware score* *--profile* _P_ *--machine* _FILE_ *--hostfile* _FILE_ [*--json*] [_OTHER_]

*topoaware score* *--profile* _P_ *--machine* _FILE_ *--nodes* _LIST_ [*--tasks-per-node* _COUNTS_] [*--json*] [_OTHER_]

# DESCRIPTION

Routes the profile's traffic over the machine, and prints each metric of the
placement and the load on each class of link. Lower is better. For a profile with
more than bytes, the expected time in communication comes first.

The placement is that of *--hostfile*, or else block order on the nodes. With
_OTHER_, it measures that file instead, and shows the first placement as its
baseline; the two must put the same count of ranks on each node. Both files may
have any format of *topoaware-placement*(5).

The options that state the problem, and their defaults in a Slurm job, are those
of *topoaware-map*(1).

# JSON

*--json* prints one object with *version* (1), *ranks*, *nodes* and a key for
each metric. The chief ones are:

*hop_bytes*
	Bytes summed over all links, the two node links included.

*internode_bytes*
	Bytes between different nodes.

*max_congestion*
	Seconds on the busiest directed link: its bytes over its bandwidth.

*max_fabric_congestion*
	The same without the node links.

*split_groups*
	Only if there are any: a training job's tensor and expert groups that lie in
	several of Slurm's blocks. Groups that interleave count as one.

*link_classes* has, for each class, its *name*, the *links* in use, their
*min_bytes*, *mean_bytes*, *max_bytes*, *max_messages* and *max_seconds*, and a
*histogram* that counts the links in each eighth of *max_bytes*. With _OTHER_,
*baseline* holds the same figures for the baseline.

A profile with more than bytes also has *communication_seconds*, and with _OTHER_
an object *saving*. In that, a loss is negative.

*before_seconds*, *after_seconds*, *share*
	The expected time in communication, and the part of it that is saved.

*seconds*, *share_of_run*
	That part of *before_seconds*, or of the recorded time in MPI if that is less;
	and the same over the recorded run. Both are null if its length is unknown.

*long_run_share*, *worst_share*
	The share once start-up no longer counts, and in the worst scenario.

*overloads*
	Whether a node gets more load than the baseline's fullest had.

*guessed_bandwidths*, *guessed_latencies*
	Whether the times rest on defaults.

*text*, *drawback*
	The saving in words, and what speaks against the order, or null.

# EXAMPLE

Judge a Cray rank order against block order:

```
topoaware score --profile stencil:4x4x2 --machine topology.conf \\
	--nodes 'n[1-8]' MPICH_RANK_ORDER
```

# EXIT STATUS

0 for success, 1 for a failure, 2 for bad usage.

# SEE ALSO

*topoaware*(1), *topoaware-map*(1), *topoaware-compare*(1)
