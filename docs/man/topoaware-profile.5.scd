topoaware-profile(5)

# NAME

topoaware-profile - matrices, graphs, patterns and stored profiles

# DESCRIPTION

A profile's format is recognised by its content. Text may have any line ends, be
UTF-8 or UTF-16 with a byte order mark, and be
compressed with gzip. Amounts are bytes from the row's
rank to the column's, and repeats add up. What a rank sends to itself does not
bear on a placement. If rounding to whole bytes would change more than 0.1% of
the traffic, all amounts are multiplied by a power of ten, with a warning.

# MATRICES AND GRAPHS

*Matrix Market*
	Square; coordinate or array; real, integer or pattern (1 byte an entry);
	general, symmetric or skew-symmetric (signs are dropped). Indices count
	from 1.

*Open MPI's monitoring*
	The .prof files of all ranks, apart or joined. E lines are point-to-point,
	I lines collective, S and R lines one-sided. C lines repeat the collectives
	and are skipped. A missing rank's file is an error. Open MPI 4.1 leaves
	persistent sends out of these files.

*Dense matrix*
	A line for each rank, with cells parted by blanks, commas, semicolons or
	bars, as in the .mat files of Open MPI and TreeMatch. Titles, a header row
	and a column of labels may stand around it. An empty cell is an error, and
	so is a number such as 1,200 that may have decimals or thousands. Of
	the files that profile2mat writes, that for "all" counts collectives twice;
	prefer the .prof files. Labels must be in the order of the ranks. A corner
	such as *dst* or *to/from* says that the rows are the receivers.

*Edge list*
	Lines of _FROM_ _TO_ [_BYTES_ [_MESSAGES_]], with ranks from 0. A line with
	the rank count may come first; it is needed if the last ranks are silent. A
	header (see HEADERS) may give other columns, and tells a list of up to four
	edges from a dense matrix. Without one, more messages than bytes are an
	error.

*METIS graph*, *Scotch graph*
	An edge's weight is sent in each direction. Vertex weights are ignored. A
	vertex is the rank of its place in the file, whatever its label.

*Log of OpenFOAM's decomposePar*
	Each face that two processors share is one byte each way, so only
	proportions count. The regions of one run add up. Other programs' output may
	stand around it. A log that is cut short, or holds two decompositions, is an
	error. It says nothing of traffic between regions or across non-conformal
	patches. Checked against OpenFOAM v1912.

*Report of Intel APS*
	The text of *aps-report -x*, for a run with APS_STAT_LEVEL=4. A MB is 10^6
	bytes, transfers are messages, and a row with *<->* is half each way. The
	highest rank named is the last. Rows that are left out, as APS's default
	filters do, or that do not add up to TOTAL are an error, and so are two such
	tables. Other tables, such as that of nodes, are passed over. Written from
	Intel's guide; APS itself was not run.

*Access order*
	A line *access-order* [_RANKS_], then the rank that holds each region of a
	file in turn. Each boundary between two ranks is one byte of file traffic
	each way.

*Sparse matrix with a partition*
	See *--partition* in *topoaware-profile*(1). The rank of row _i_ sends the 8
	bytes of x[_i_] once to each other rank with an entry in column _i_, in one
	message for each pair. The matrix's values do not matter, and may be complex.

# HEADERS

An edge list's header may be a comment. Its columns may come in any order, and
after the row labels of pandas or R. A name is made of the words below and their
usual short forms, in any letter case, as in *src_rank*, *SendRank* or
*Total Volume (MiB)*.

*Sender*
	from, source, sender, origin; else rank, i or row.

*Receiver*
	to, destination, target, receiver; else peer, partner, neighbour, j or col.

*Bytes*
	bytes or a unit; else volume, amount, traffic, data, weight, value or size.
	kB, MB, GB and TB are powers of 1000, and KiB to TiB of 1024. The bytes of
	one message, as in *msg_size* or *avg_bytes*, are multiplied by the messages.

*Messages*
	messages; else count, calls or number.

A column with any other word in its name is passed over, with a warning. A line
that gives only a unit, such as "Traffic in MB", applies to a list or a matrix.

A header that leaves a doubt is an error: one with too few names, with no sender,
receiver or bytes, with two names for one thing, or with *size* beside a count.
*topoaware profile add --columns* then names the columns.

# PATTERNS

The one-line form is _RULE_:_DIMS_[,_OPTION_=_VALUE_...], as an argument or in a
file. _DIMS_ is 1 to 5 extents such as *8x8x4*. An extent of 0 is open: it is
chosen from the job's rank count. *3d* stands for *0x0x0*.

## Rules

*stencil*
	Each rank sends *bytes* to its two neighbours on each axis.

*multigrid*
	A stencil on each of *levels* levels (3). A level doubles the distance and
	halves the block along every axis, so that in 3 dimensions it sends a
	quarter of the bytes.

*alltoall*
	Each rank sends *bytes* to every other in its row, its column, and so on for
	each axis. With one axis, that is all pairs. Each row or column is a
	communicator with one call of Alltoallv. Alone, the pattern is of kind
	point-to-point; combined with other sources, of kind collective.

*multicast*
	One axis. Each rank sends *bytes* to the *reach* ranks (7) on each side of
	it, *stride* apart (1).

*tileio*
	Two axes: the rows and columns of tiles of an array that is stored by rows.
	A tile has *lines* lines (64). Ranks whose lines follow each other in the
	file exchange *bytes* / *lines* for each such place, as file traffic.

## Options

*bytes*=_SIZE_
	Such as 4096, 64k, 1m (the default) or 2g, in powers of 1024.

*periodic*=yes|no|1x1x0
	For all axes or for each; yes by default. For stencil, multigrid and
	multicast.

*weights*=1x1x2.5
	A factor for each axis. For stencil, multigrid and alltoall.

*diagonals*=no|yes|_FACTOR_
	An edge neighbour gets _FACTOR_ times what the lighter of its faces gets,
	and each further axis multiplies by it again. yes is 1/32. For stencil and
	multigrid.

*order*=last|first
	The axis along which rank numbers run fastest: the last, as with
	MPI_Cart_create (the default), or the first.

*split*=balanced|openmpi|ascending
	How open extents are chosen. balanced (the default) is MPI_Dims_create of
	MPICH 4.0: as equal as can be, largest first. openmpi is that of Open MPI
	4.1, which makes 72 ranks 12x6 and not 9x8. ascending is balanced with the
	smallest first. With no *split*, a count on which the libraries differ gets a
	warning.

*guess*=always|regular|never
	When two or more open extents may be chosen at all; always by default.
	regular allows a power of two, or a count that makes them equal. Otherwise
	the pattern is refused, and the job keeps block order.

*shuffle*=_SEED_
	Number the ranks at random, for experiments.

## Training

*training:tp=*_T_*,pp=*_P_*,dp=*_D_[,_OPTION_=_VALUE_...] is one step of a job
on _T_ x _C_ x _D_ x _P_ GPUs. It has no _DIMS_ and none of the options above. A
degree that is left out is 1. Ranks run through the tensor, context, data and
pipeline coordinates, fastest first.

*tp*, *cp*, *dp*, *pp*
	The degrees of tensor, context, data and pipeline parallelism.

*ep*, *etp*
	Expert parallelism, and the experts' own tensor parallelism (*tp* under
	Megatron, else 1). They add no GPUs: a stage's ranks also run through *etp*,
	*ep* and the experts' data coordinate.

*layout*=megatron|torchtitan|deepspeed
	The framework; megatron by default. It sets the defaults here. DeepSpeed's
	*cp* is Ulysses, an all-to-all.

*order*=tp-cp-dp-pp|tp-cp-pp-dp
	The second is Megatron's *--use-tp-pp-dp-mapping*.

*shard*=_N_
	So many of the *dp* replicas, with their *cp*, shard the parameters, as in
	FSDP or ZeRO-3. *dp* under torchtitan, else 1.

*sp*=yes|no
	Sequence parallelism, which divides the pipeline's bytes by *tp*. yes under
	torchtitan, and under Megatron with *ep*.

*vpp*=_N_
	Virtual pipeline stages on each GPU (1).

*params*, *layers*, *hidden*
	The model's size, with *params* such as 350m or 70b. Those that are left
	out follow from the others, for a model whose hidden size is 128 times its
	layers. With none, it has 1.4b parameters for each GPU that shares one copy,
	and 7b at least.

*seq*, *batch*
	A sequence's tokens (4,096 x *cp*), and a step's sequences on all GPUs (those
	of 4,194,304 tokens, and *dp* x *pp* at least).

*kv*, *topk*, *grad*
	The width of all key heads (1,024), the experts of a token (2), and the
	bytes of a gradient (4; 2 under DeepSpeed).

Let _A_ = 2 *batch* *seq* *hidden* / (*dp* *cp*), _L_ = *layers* / *pp*, and _N_
be a GPU's parameters before sharding. With *ep*, all but those of attention are
the experts'. In a ring or an all-to-all of _n_, a GPU sends (_n_-1)/_n_ of:

```
tensor ring        8 L A; 10 L A with sp
context ring       6 L A cp kv / (hidden tp)
  or all-to-all    4 L A (1 + kv / hidden) / tp
expert all-to-all  4 L A topk / tp; and etp times that in the ring of etp
data ring          (grad + 2) N, over dp and cp
  or shards        (grad + 4) N; and 2 grad N / shards among replicas
```

It sends *vpp* _A_ to each neighbour in the pipeline, and (*vpp*-1) _A_ between
the last stage and the first. Recomputation, embeddings and FP8 are left out.

## YAML

The same options are keys, and a value for each axis is a list:

```
format: 1
description: The ocean model on its default grid.
checked: against a recording on 96 ranks.
pattern: stencil
dims: [0, 0]
periodic: [yes, no]
weights: [1, 2]
pin: 0
```

Only *pattern* and *dims* are needed, and training has no *dims*. *description* and *checked* are shown as
the profile's origin, and *pin* lists ranks that stay on their nodes. A YAML file
in a folder of profiles is used only when it is named.

# STORED FORM

A file _NAME_.profile is a header of format 2 and a body of format 2. Those of
format 1 are read too: such a body has no sections 5 and 6. Numbers are
little-endian, and f64 is an IEEE double. A varint is unsigned LEB128. A string is
a u32 length, then that many bytes, the last a NUL. Hashes are SHA-256.

## Header

```
89 "TASTOR" 0a
u32     format
u32     size of the fields below the next line
hash    of those fields
u32     ranks; 0 for a pattern that fits many counts
u64     size of the body
hash    of the body, which names the profile to mapd
u32     flags: 1 partial, 2 the arguments are known, 4 failed,
        8 for any arguments, 16 the ranks ran different commands,
        32 the body has section 32768
f64     seconds recorded
f64     the share of them in MPI
u64     time of creation, in seconds since 1970
string  executable, then arguments, then origin
```

Tagged fields follow, each a varint tag, a varint size and that many bytes. A
reader skips a tag that it does not know. Format 1 has none. A header has at
most 16,384 bytes.

*1*
	The MPI library, as text.

*2*
	Three hashes, each zeros if unknown: of the application's real path; of its
	size and up to 16 evenly spaced pieces of 64 KiB; and of its launch. The last
	covers a wrapper's text, path, arguments and working folder, and the variables
	that it reads.

*3*
	The application's path, as text.

*4*
	A u32 from 1 to 4,096 that stands for concealed arguments.

*5*
	The sketch of the traffic, as in *topoaware-recording*(5).

An executable with neither known arguments nor field 2 or 4 is for any arguments.

## Body

The bytes 89 "TAPROF" 0a, a u32 format and u32 ranks, then sections. Each is a u32
type, a u64 size and its content. A reader skips an unknown type from 32768 up,
and refuses any other. Kinds are 0 point-to-point, 1 collective, 2 one-sided and 3
file.

*0*
	The end.

*1*
	A u32 kind, its f64 weight, and 65 varints that count its messages by size:
	first the empty ones, then for _b_ from 1 those of 2^(_b_-1) to 2^_b_-1
	bytes.

*2*
	A matrix: u32 kind; u32 1 if messages are counted, else 0; u64 entries; u64
	bytes that ranks sent to themselves. Then for each rank a varint count of
	entries, each of varints: the peer less the row's previous one (or 0), the
	bytes, and the messages if counted.

*3*
	A u32 count of pinned ranks, and each as a u32.

*4*
	A pattern's one-line form as a string, in place of sections 2, 5 and 6.

*5*
	Phases, as below. A kind that has exchanges has no section 2: its matrix is
	their sum.

*6*
	Loads: _values_ for peak resident bytes, nanoseconds of CPU time outside MPI,
	bytes of files, and roles. A role is below 8, and 0 is the commonest.

*16*
	A whole body of another recording with as many ranks, which an order must
	suit too. There may be 8, and they have none of their own.

*16*
	A whole body: another recording that an order must suit. It is only sent to
	mapd, and never stored.

*32768*
	The profile is of GPUs: their u32 count, and a u32 length of the runs of
	ranks that hold whole tensor and expert groups, or 0.

_Values_ are a varint 0 if unknown, or else 1 and a varint for each rank.

## Phases

Numbers are varints. A list is a count and then its items, which are numbered
from 0.

```
1 if the exact messages depend on who shares a node, else 0
list of 1 to 8 phases:
    repeats; values of nanoseconds of CPU time outside MPI
list of communicators:
    membership; size; runs, until there are that many members
list of calls, in order of phase:
    phase; communicator; operation; root; mean bytes; count
list of exchanges, in order of phase and then of turn:
    phase; turn; kind; 1 if relayed, else 0;
    a matrix as in section 2, without the kind
for each phase, unless the section ends here:
    thousandths of it before the main loop; those after it
```

A membership is 0 for fixed, 1 if it may follow the nodes, and 2 if it does. A
run is its length less one, its first rank, and a stride that is added modulo
the ranks. It has at most 128 members, so that a small file cannot fill the
memory. No rank is twice in one communicator.

Operations are 0 Barrier, 1 Bcast, 2 Reduce, 3 Allreduce, 4 Scan,
5 Reduce_scatter, 6 Gather, 7 Scatter, 8 Allgather, 9 Alltoall and 10 Alltoallv.
Bytes are of the whole vector up to 4, and of one member's block from 5. A root
is a place in the communicator, and 0 where there is none. Section 1 does not
count the messages of calls.

An exchange holds exact messages that are under way together, of any kind but
file. It is relayed if each sender first waited for a message. Its phase may be
the count of phases, which stands for one more. Matrices in section 2 belong to
that phase too, and pairs of kind collective in it are a guess.

# LIMITS

4,194,304 ranks; 134,217,728 entries; 2^63-1 bytes of traffic in all; 4 GiB in a
file, also once decompressed. Groups that do all-to-all, other than that of all
ranks, may hold 2^33 ordered pairs. The communicators of all items in the list
of calls may have 2^29 members.

# SEE ALSO

*topoaware-profile*(1), *topoaware-record*(1)
