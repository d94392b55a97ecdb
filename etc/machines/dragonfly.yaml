# A dragonfly of 8 groups, each of 4 routers with 4 nodes.
format: 1
network: dragonfly
groups: 8
routers_per_group: 4
# Half of the traffic between two groups goes by way of a third.
routing: adaptive
indirect_share: 0.5
# GB/s each way: between two routers of a group, and between two groups.
bandwidth:
  local: 25
  global: 25
node_bandwidth: 12.5
nodes_per_router: 4
nodes: n[001-128]
