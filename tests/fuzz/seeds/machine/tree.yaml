format: 1
network: tree
fanout: [2, 2, 3]
bandwidth: [20, 30]
node_bandwidth: 10
within_node_bandwidth: 80
nodes: r[1-3]n[1-4]
time_model: {version: 1, base_seconds: 0.5, hop_bytes: 1.0e-9}
