format: 1
network: graph
link_bandwidth: 25
switches:
  - {name: a, nodes: "n[1-2]", node_bandwidth: 5}
  - {name: b, nodes: n3}
  - {name: &rest "c,d"}
  - {name: core, implied: true}
links:
  - {from: "a,b", to: *rest, count: 2}
  - {from: *rest, to: core, bandwidth: 7}
  - {node: n4, to: *rest}
measurements:
  - [n1, n3, 4.5, 1.5]
