# Four leaves, each cabled to both of two spines.
format: 1
network: graph
# GB/s each way, of one cable.
node_bandwidth: 12.5
link_bandwidth: 25
switches:
  - {name: leaf1, nodes: "n[001-032]"}
  - {name: leaf2, nodes: "n[033-064]"}
  - {name: leaf3, nodes: "n[065-096]"}
  - {name: leaf4, nodes: "n[097-128]"}
  - {name: "spine[1-2]"}
links:
  - {from: "leaf[1-4]", to: "spine[1-2]", count: 4}
  # These nodes have a second adapter.
  - {node: "n[001-004]", to: leaf2}
