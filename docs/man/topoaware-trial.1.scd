topoaware-trial(1)

# NAME

topoaware-trial - time a program in block order and reordered

# SYNOPSIS

*topoaware trial* [*--rounds* _N_] [*--json*] *--* _LAUNCHER_ _ARG_...

# DESCRIPTION

Runs the command 2_N_+1 times, so the program must be safe to repeat, and must do
the same work each time. Start it in a batch script or under *salloc*(1). The
command is an *srun* with or without *--distribution=topoaware*, and with any
*--topoaware-* options, or any launcher that *topoaware-run*(1) knows.

The first run is not timed. It fills the caches, and records the program if that
has no profile. If it shows that the profile is stale, one more run records. Each round then has one run in each order, and the orders take
turns to go first. A run's time lasts from when its order is settled until the
launcher ends.

The ratio is the reordered runs' median over that of block order, and its spread
is the range of the single rounds' ratios. The verdict is one of these:

*faster*, *slower*
	Noise would part the two sets of times so far in under 1 of 100 trials, by
	the Mann-Whitney test. After *slower*, steps keep block order until a new
	recording or trial.

*within noise*
	It would more often. One disturbed run among six can hide a real difference;
	more rounds mend that.

*too few rounds*
	Under five rounds, no difference passes the test. Nothing is kept.

*no better order*
	The step would keep block order anyway. The trial stops as soon as it knows.

The first three are kept in the application's *topoaware-history*(1).

With *--topoaware-algorithm=block*, both orders are the same, and the trial shows
the noise alone.

There is no result if a run fails, if the order is not applied, or if the runs
differ in their job, nodes or order. A heterogeneous step cannot be tried.

The program's output goes to standard error. Every run gets the same standard
input: a file is rewound, up to 256 MiB from a pipe are given again, and a terminal
gives nothing. SIGUSR1 and SIGUSR2 are passed on. SIGINT, SIGQUIT, SIGHUP and
SIGTERM end the run and the trial.

# OPTIONS

*--rounds* _N_
	Timed runs in each order. The default is 6.

*--json*
	Print _verdict_, _ratio_, _ratio_low_, _ratio_high_, _p_value_ and _rounds_,
	and the _job_ and _step_ of the last reordered run, in a file of
	*topoaware-times*(5). With no better order there are no times, the figures
	are null, and _reason_ says why.

# EXIT STATUS

0 with any verdict, 1 with no result, 2 for bad usage, and 128 plus the number of
a signal that ended it.

# EXAMPLE

```
salloc -N 8 topoaware trial -- srun -n 32 lmp -in in.lj
```

# SEE ALSO

*topoaware*(1), *topoaware-report*(1), *topoaware-replay*(1)
