format: 1
network: graph
assumptions:
  - "LinkSpeed has no unit, and is not used"
  - "a node's link carries 12.5 GB/s each way (node_bandwidth=12.5)"
  - "a switch's uplinks carry 1/2 of the bandwidth of the nodes below it, and at least one node's (taper=2)"
node_bandwidth: 12.5
link_bandwidth: 12.5
switches:
  - {name: top}
  - {name: s0, nodes: "n[1,3]"}
  - {name: s1, nodes: "n[2,4]"}
  - {name: s2}
links:
  - {from: s0, to: top}
  - {from: s1, to: top}
  - {from: s2, to: top}
time_model:
  version: 1
  base_seconds: 5.0000000000000000e-01
  hop_bytes: 2.0000000000000001e-09
