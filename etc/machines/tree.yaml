# A fat tree of 128 nodes: 8 on a leaf switch, 4 leaves under each middle
# switch, and 4 of those under the root. See topoaware-machine(5).
format: 1
network: tree
fanout: [8, 4, 4]
# GB/s each way: all the uplinks of one leaf, and of one middle switch.
bandwidth: [50, 100]
node_bandwidth: 12.5
nodes: n[001-128]
