# A 4 x 4 x 4 torus with two nodes on each router, as on a Cray XE.
format: 1
network: torus
dims: [4, 4, 4]
# GB/s each way, along each axis.
bandwidth: [9.375, 4.6875, 9.375]
node_bandwidth: 6
nodes_per_router: 2
# They fill the routers in order, the last axis fastest.
nodes: n[001-128]
