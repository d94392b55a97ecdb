libtopoaware(3)

# NAME

libtopoaware - topoaware's mapper, for runtimes and applications

# SYNOPSIS

```
#include <topoaware.h>

struct topoaware *topoaware_create(void);
void topoaware_destroy(struct topoaware *mapper);

int topoaware_set_hosts(struct topoaware *mapper,
        const char *const *hosts, uint32_t ranks);
int topoaware_add_traffic(struct topoaware *mapper,
        uint32_t from, uint32_t to, double bytes);
int topoaware_add_profile(struct topoaware *mapper, const char *profile);
int topoaware_load_machine(struct topoaware *mapper, const char *path);
int topoaware_pin(struct topoaware *mapper, uint32_t rank);
int topoaware_set_option(struct topoaware *mapper,
        const char *name, const char *value);

int topoaware_map(struct topoaware *mapper, uint32_t *new_rank);
int topoaware_score(struct topoaware *mapper, const char *metric,
        double *before, double *after);
int topoaware_cut_short(const struct topoaware *mapper);

const char *topoaware_error(const struct topoaware *mapper);
const char *topoaware_warning(const struct topoaware *mapper, size_t index);
const char *topoaware_version(void);
```

Compile and link with *pkg-config --cflags --libs topoaware*.

# DESCRIPTION

*topoaware_set_hosts*() starts a problem in which rank _r_ runs on _hosts_[_r_].
Traffic adds up, pair by pair or from a profile as *topoaware-map*(1) takes it.
Without a machine, all hosts are under one switch. A pinned rank stays on its
host.

The options are *algorithm*, *objective*, *effort*, *move*, *time-limit*,
*threads* and *seed*, with the values of *topoaware-map*(1). One thread is the
default.

Without *move*, a program that uses Open MPI 5, MPICH 4.0 or 4.1, or Intel MPI
gets an order that moves only whole nodes, and a warning, unless its environment
has the settings in *topoaware-map*(1). They must be there before *MPI_Init*(3). A program
with no MPI library is treated as *map* is.

*topoaware_map*() writes to _new_rank_[_r_] the rank that the process which now
has rank _r_ should take. The result is a permutation, fit to be the key of
*MPI_Comm_split*(3). A process whose rank stays on its host keeps that rank.

Afterwards, *topoaware_score*() gives *hop_bytes*, *internode_bytes*,
*max_congestion* or *max_fabric_congestion* for the old order and the new, and
*topoaware_cut_short*() is 1 if the time limit ended the search.

If the traffic is one profile with more than bytes, *topoaware_score*() also gives
the expected *communication_seconds*; and if that was recorded, *run_seconds*: the
run's length, and the same less the expected saving. Where these are unknown, it
fails.

The library never prints or exits, and no thread of its own outlives a call. So
*topoaware_map*() may pass its time limit by a few passes over the traffic, or by
the rest of one call of Scotch; *auto* makes one only with the effort *best*. One
thread at a time may use a mapper.

# RETURN VALUE

*topoaware_create*() returns NULL if there is no memory. The functions that can
fail return 0, or -1 with one line of why in *topoaware_error*().
*topoaware_warning*() returns NULL past the last warning.

# SEE ALSO

*topoaware*(1), *topoaware-map*(1), *topoaware-score*(1)
