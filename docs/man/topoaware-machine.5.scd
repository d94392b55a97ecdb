topoaware-machine(5)

# NAME

topoaware-machine - the YAML that describes a network

# DESCRIPTION

One YAML map. Keys ignore letter case, and an unknown key is an error.
Bandwidths are GB/s each way, and latencies microseconds one way; one that is
left out is assumed, as *topoaware-machine*(1) says.
_NAMES_ is a Slurm hostlist, or a list of them.
Between YAML's own brackets or braces, a hostlist needs quotes.

There are examples in _share/topoaware/machines_ of the installation.

# EVERY NETWORK

*format*
	1, which is also the default. A higher number is refused.

*network*
	*tree*, *torus*, *mesh*, *dragonfly*, *graph* or *matrix*. Required.

*node_bandwidth*
	Of a node's link. Not for a matrix.

*within_node_bandwidth*
	Between two ranks of one node.

*within_node_latency*, *between_nodes_latency*, *hop_latency*
	The time of a small message between two ranks of one node; between two nodes
	of one switch; and what each further link adds. One that is left out is the
	median that the file's *measurements* and *latency* show, if they do.

*assumptions*
	A list of sentences for *topoaware machine show* to repeat. They change no
	figure, but a bandwidth counts as a guess while the sentence that *import*
	wrote on it stands. Delete that when you correct the figure.

*time_model*
	*version*, *base_seconds* and a weight for each metric, as *topoaware-fit*(1)
	writes them.

# TREE

*fanout*
	The children of one switch at each level, from the leaves up. Required.

*bandwidth*
	All the uplinks of one switch: one number, or a list with one for each level
	below the root.

*nodes*
	_NAMES_, which fill the leaves in order. Required. With fewer nodes than
	places, the last places are empty, and there is a warning.

# TORUS AND MESH

A route goes axis by axis, the first axis first, the short way round, and the
positive way on a tie.

*dims*
	The routers along each of up to 8 axes. Required.

*wrap*
	A list of true or false for each axis. By default all axes of a torus wrap,
	and none of a mesh.

*bandwidth*
	Of a link: one number, or a list with one for each axis.

*nodes*, *nodes_per_router*
	_NAMES_, which fill the routers in order, the last axis fastest, so many to
	each (default 1).

*routers*
	In place of those two, a list of maps with *at* (coordinates from 0) and
	*nodes*.

# DRAGONFLY

Every two groups are joined, and so are every two routers of a group.

*groups*, *routers_per_group*
	Required.

*routers_per_drawer*
	So many neighbouring routers have faster links, as on PERCS.

*routers_per_chassis*
	In place of that, three levels as on a Cray XC: a router is joined only to
	the others of its chassis, and to the one in its slot of each other chassis.

*bandwidth*
	A map with *local* (two routers of a group), *global* (all the links between
	two groups), and *drawer* or *chassis*.

*gateways*
	*fixed* (default): in any group, the link to group _h_ ends on router _h_ mod
	*routers_per_group*. *spread*: the cabling is not known, so traffic between
	groups takes the longest direct route, over all of a router's local links at
	once. Those count as the class *pooled*.

*routing*
	*direct*; *indirect*, which spreads each flow between groups evenly over all
	other groups, as a stop on the way; or *adaptive* (default), which does so
	with a share of it.

*indirect_share*
	That share, from 0 to 1. Default: 0.5.

*nodes*, *nodes_per_router*, *routers*
	As for a torus. *at* is [group, router], or with chassis [group, chassis,
	slot].

# GRAPH

Any switches and cables. Traffic splits evenly over the shortest paths, each
parallel cable making a path of its own, and never passes through a node.

*switches*
	Required. A list of maps with *name* (_NAMES_). One that names a single
	switch may have *nodes*, and their *node_bandwidth*. *implied: true* marks a
	switch that stands for unknown ones, and is not counted.

*links*
	A list of maps with *to* (switches), and either *from* (switches) or *node*
	(nodes), all _NAMES_. Each at one end is joined to each at the other, so one
	list at both ends makes a complete graph. *count* is the number of parallel
	cables (default 1), and *bandwidth* that of all of them together. In a
	hierarchy, give the lower switch as *from*.

*link_bandwidth*
	Of one cable between switches, where its link gives none.

*measurements*
	A list of [node, node, GB/s] or [node, node, GB/s, microseconds], as
	*topoaware-probe*(1) writes it. A graph uses only their latencies.

# MATRIX

Up to 2,048 nodes, known only by the bandwidth between them. Each ordered pair
has a link of its own. Where the figures fall into fast and slow ones, 1.3 times
apart or more, the fast ones make groups. Nodes are 3 hops apart in a group, and
5 otherwise.

*nodes*
	_NAMES_. Required.

*bandwidth*
	A row for each node, with a number or ~ for each node. The diagonal is the
	bandwidth within a node. An unknown pair is as fast as its reverse, or else
	as the median pair of its kind.

*measurements*
	As for a graph. Here the bandwidths are used too, and win over the table.

*latency*
	A table like *bandwidth*, in microseconds. A group counts as one switch.

# EXAMPLE

```
format: 1
network: graph
node_bandwidth: 12.5
link_bandwidth: 25
switches:
  - {name: leaf1, nodes: "n[01-16]"}
  - {name: leaf2, nodes: "n[17-32]"}
  - {name: "spine[1-2]"}
links:
  - {from: "leaf[1-2]", to: "spine[1-2]", count: 2}
```

# SEE ALSO

*topoaware-machine*(1), *topoaware-map*(1), *topoaware-probe*(1)
