topoaware-placement(5)

# NAME

topoaware-placement - files that say which node each rank runs on

# DESCRIPTION

*topoaware map* writes each of these formats, and every command that takes a
placement recognises them by content. Each example puts rank 0 on n2, rank 1 on
n3 and rank 2 on n1, in a job whose nodes are _n[1-3]_.

Rank orders and task maps count nodes and do not name them. Their order of nodes
is that of *--nodes* or of the surrounding Slurm job, as given and never sorted.
When *map* has only a hostfile, it is the order of first mention there.

Outside JSON, *#* starts a comment, and blank lines are skipped. Files may have
any line ends, be UTF-8 or UTF-16 with a byte order mark, and be
compressed with gzip.

# HOSTFILE

Entry _i_ names the node of rank _i_. It is written with one name a line.

```
n2
n3
n1
```

On reading, commas, semicolons and blanks also part entries. _HOST_\*_N_,
_HOST_:_N_ and _HOST_ slots=_N_ stand for _N_ ranks, and a line with brackets is
a Slurm hostlist, whose items may end in :_N_ too. A name may not be all digits.

As in Open MPI, *count* and *cpu* mean *slots*, and *max_slots* is the count
where there is no other. Open MPI's *username* and *port*, Hydra's *binding*,
*ifhn* and *user*, and the user of _USER_@_HOST_ are passed over, and are not
written back. Other options are errors.

Here and in a rankfile, *+n*_K_ is the job's node _K_ from 0, and *//* starts a
comment too. A name such as n1.example.org also matches the n1 of the job or the
machine, and is written back as it came.

# CRAY

The file MPICH_RANK_ORDER: the ranks that fill the job's slots in block order.
It is written with one node a line.

```
2
0
1
```

On reading, line breaks mean no more than commas, and _LOW_-_HIGH_ is a range.
Each rank must come once.

# RANKFILE

Open MPI's. A node's ranks get its logical cores from 0 on, one each.

```
rank 0=n2 slot=0
rank 1=n3 slot=0
rank 2=n1 slot=0
```

On reading, lines may come in any order, and the slots are ignored.

# TASKMAP

Flux's (RFC 34): blocks of first node, nodes, ranks on each, and repeats.

```
[[1,2,1,1],[0,1,1,1]]
```

The form {"version":1,"map":[...]} is read too.

# JSON

```
{"format":"topoaware-placement","version":1,
 "nodes":["n1","n2","n3"],"node_of":[1,2,0]}
```

*node_of* holds each rank's index into *nodes*. *map* adds *algorithm*,
*objective*, *effort*, *move*, *cut_short*, *lower_bound*, and the four chief
metrics of *topoaware-score*(1) under *before* and *after*. A reader must ignore
keys that it does not know, and refuse another *version*.

# SEE ALSO

*topoaware-map*(1), *topoaware-score*(1)
