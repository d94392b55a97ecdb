format: 1
network: mesh
dims: [5, 4]
wrap: [false, true]
bandwidth: 4
routers:
  - {at: [0, 0], nodes: [a, b]}
  - {at: [4, 3], nodes: c}
