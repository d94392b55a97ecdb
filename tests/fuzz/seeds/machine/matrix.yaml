format: 1
network: matrix
nodes: n[1-4]
bandwidth:
  - [50, 10, 2, ~]
  - [10, 50, 2, 2]
  - [2, 2, 50, 10]
  - [~, 2, 10, 50]
