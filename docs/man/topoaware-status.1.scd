topoaware-status(1)

# NAME

topoaware-status - show what this node's mapd has done

# SYNOPSIS

*topoaware status* [*--json* | *--prometheus*] [_OPTION_...]

# DESCRIPTION

Prints the totals of this node's *mapd*(8) since it started. Any user may ask,
so they name no user, job or profile.

# OPTIONS

*--json*
	Print one JSON object, with the keys below.

*--prometheus*
	Print Prometheus's text format. Names start with *topoaware\_*, and those of
	counters end with *\_total*.

*--socket* _PATH_
	Default: _/run/topoaware/mapd.sock_.

*--daemon-user* _USER_
	Whom *mapd* may run as, beside root and you. Default: *topoaware*.

*--time-limit* _SECONDS_
	How long to wait. Default: 10.

# KEYS

*version*, *uptime_s*, *advisory*
	Of *mapd*.

*machine*, *machine_nodes*, *machine_error*
	The file in use, *slurm*, *none*, or null before the first request; the
	nodes in its default topology; and why the last reading failed, or null.

*requests*
	Those that have ended: *answers*, *cancelled* and *refusals* together.

*answer_hits*, *shared*, *cut_short*
	Answers from the cache; from a mapping that was already under way; and those
	that the time limit or a worker's fault cut short.

*mappings*, *profile_hits*, *finished*
	Workers started; mappings whose profile was in the cache; and searches that
	were cut short, and finished in the background.

*predictions*, *mean_hop_bytes_gain*, *mean_congestion_gain*
	Answers for a profile with traffic between nodes, and the mean of the part
	that they save: 0.4 is 40% less. That includes orders that the plugin did
	not apply, and leaves out topology order for a step with no profile. As in a
	step's line, the guessed pairs of collectives earn nothing.

*connections*, *queued*, *workers*, *background*, *cache_entries*, *cache_bytes*
	At this moment. *background* counts those of *queued* and *workers* that are
	for later jobs.

*refusals*
	An object with a count for each cause: *request* (malformed, or a wrong
	option), *limit* (too large), *busy* (a quota), *profile* (corrupt, or for
	another rank count), *timeout*, *worker* (it crashed or ran out of memory),
	*pmi* (no better order fits the PMI map) and *daemon*.

# EXIT STATUS

0 on success, 1 if *mapd* does not answer, and 2 for bad usage.

# SEE ALSO

*topoaware*(1), *topoaware-doctor*(1), *mapd*(8)
