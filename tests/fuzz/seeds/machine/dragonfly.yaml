format: 1
network: dragonfly
groups: 4
routers_per_group: 4
routers_per_chassis: 2
gateways: fixed
routing: indirect
bandwidth: {chassis: 5, local: 15, global: 8}
nodes_per_router: 1
nodes: n[0-15]
