%YAML 1.1
---
- topology: fat
  cluster_default: true
  block: {}
  flat: {}
  ring: {}
  torus3d: {}
  later_kind: {}
  tree:
    switches:
    - switch: top
      children: s[0-1]
      nodes: ''
    - switch: s0
      children: ''
      nodes: n[1,3]
    - switch: s1
      children: ''
      nodes: n[2,4]
...
