format: 1
network: graph
node_bandwidth: 10
link_bandwidth: 20
within_node_bandwidth: 40
within_node_latency: 0.5
between_nodes_latency: 3
hop_latency: 1.5
switches:
  - {name: left, nodes: "n[1-2]"}
  - {name: right, nodes: "n[3-4]"}
  - {name: top}
links:
  - {from: [left, right], to: top}
measurements:
  - [n1, n2, 10, 7]
  - [n1, n3, 10, 11]
