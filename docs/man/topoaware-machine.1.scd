topoaware-machine(1)

# NAME

topoaware-machine - show, query and import a machine's network

# SYNOPSIS

*topoaware machine show* [_OPTION_...] [*--json*] _M_ [_NODE_]

*topoaware machine hops* [_OPTION_...] [*--json*] _M_ _NODE_ _NODE_

*topoaware machine import* [_OPTION_...] [*-o* _FILE_] _M_

*topoaware machine locate* [*--all*] [*--root* _DIR_]

# COMMANDS

*show*
	Prints the format, the network's shape, its nodes, switches and bandwidths,
	and all that was guessed. With _NODE_, prints that node's coordinates and
	bandwidth.

*hops*
	Prints the links on the direct route, both node links included: 2 under
	one switch. Two nodes with no path between them are a failure.

*import*
	Writes the machine in the YAML of *topoaware-machine*(5). It gives the same
	hops, scores and placements, with each guess written out to be edited.

*locate*
	Prints one line that says where this node of a Cray is: its name
	(*$SLURMD_NODENAME*, else the short host name), and what it finds in
	_/etc/cray/xname_, _/proc/cray_xt/cname_, _/sys/class/net/hsn\*/address_ and
	Cray's RCA library. *--root* looks for the files under _DIR_. *--all* asks
	RCA for every node. RCA is used only if *configure* found it, and that code
	has run against a test double, never on a Cray.

# SOURCES

_M_ is the word *slurm*, or a file, whose format is recognised by content.

*slurm*
	Runs *scontrol show topoconf*, or *scontrol show topology* where that gives
	no nodes. In a job, *$SLURM_JOB_PARTITION* picks the topology.

Machine YAML
	See *topoaware-machine*(5).

_topology.conf_, *scontrol show topology*
	Trees, blocks, rings and, from *scontrol*, tori. *Include* is followed, from
	the folder of the outermost file. *LinkSpeed* has no unit, and is not used.
	Slurm 23.11's *BlockLevels* is read as well as *BlockSizes*. In a switch's
	name, each byte that a hostlist cannot hold becomes %_XX_.

_topology.yaml_, *scontrol show topoconf*
	*tree*, *block*, *ring*, *torus3d* and *flat*. A flat one, or one with no
	nodes, counts as one switch.

*ibnetdiscover*, with or without *-p*
	Switches, cables and their speeds. A node's name is the first word of its
	adapter's description, up to any dot. Adapters that still have the factory's
	text, _localhost_, _ubuntu_ or a name that more than 64 share are left out;
	if all do, they are named by GUID.

*xtprocadmin*, *xtdb2proc*
	Cray XC, and with *xtdb2proc* also XE and XK. Nodes are named *nid* and five
	digits. Service nodes and those that are down are kept.

Node locations
	The lines of *locate*, or any table whose lines give a node's name and then
	its xname or hsn addresses, or its xname and then its name, as *sat status*
	does. A number before the name is passed over. A node may have several lines.

# OPTIONS

*--topology* _NAME_
	Which topology of a _topology.yaml_. The default is the first with
	*cluster_default*, else the first.

*--routing* *direct*|*indirect*|*adaptive*
	How a dragonfly routes. It wins over the file. The default is *adaptive*.

*--assume* _KEY_=_VALUE_,...
	What to take where the file is silent. It never wins over the file: a key
	that changes nothing gets a warning.

# ASSUMPTIONS

Bandwidths are GB/s each way, and latencies microseconds one way. A default is a
guess, also after *import*; a figure that you give is not.

*node_bandwidth*
	A node's link. Default: 12.5; on a Cray, 6 (XE, XK), 10 (XC), or 25 for each
	hsn address (EX).

*link_bandwidth*
	A link between switches. Default: that of a node; 9.375 on an XE or XK, and
	half of it along y; 5.25 on an XC, with three links between two chassis;
	12.5 for a cable of unknown speed in *ibnetdiscover*. In trees and blocks,
	it takes the place of *taper*.

*global_bandwidth*
	All the links between two groups of a dragonfly. Default: from *taper* on a
	Cray, else that of a local link.

*taper*
	The bandwidth of the nodes under a switch, or in a Cray's group, over that
	of the links that leave it. A link has at least one node's. Default: 2.

*within_node_bandwidth*
	Between two ranks of one node. Default: 25.

*within_node_latency*, *between_nodes_latency*, *hop_latency*
	The time of a small message within a node; between two nodes of one switch;
	and what each further link adds. Defaults: 0.25, 1.2 and 0.25.

*cray*=*xc*|*xe*|*xk*
	The kind of Cray. By default it is an XC if its cnames, NIDs and coordinates
	relate as they do on one.

*group*=*cabinet*|*chassis*
	What a group is on a Cray EX that is known only by xnames. Default:
	*cabinet*.

# JSON

Each object has *version* (1).

*show*
	*source*, *network*, *shape*, *nodes* and *switches* (counts), *node_names*
	(a hostlist), *link_classes* (each with *name*, *min_bandwidth* and
	*max_bandwidth*), *within_node_bandwidth*, the three latencies, *guessed*
	(those of the last five keys that rest on a default), *time_model* (true or
	false) and *assumptions*. With no
	network, only *network* (*none*), *nodes* and *switches*.

*show* with _NODE_
	*node*, *bandwidth* and *coordinates*.

*hops*
	*hops*, and *routed_hops*: the mean under the machine's routing.

# EXIT STATUS

0 for success, 1 for a failure, 2 for bad usage.

# SEE ALSO

*topoaware*(1), *topoaware-machine*(5), *topoaware-probe*(1), *mapd.yaml*(5),
*topology.conf*(5)
