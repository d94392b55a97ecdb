---
- topology: blocks
  block:
    block_sizes: [2, 4]
    blocks:
    - {block: b0, nodes: "n[1-2]"}
    - {block: b1, nodes: "n[3-4]"}
    - {block: b2, nodes: "n[5-6]"}
- cluster_default: True
  topology: fat
  tree:
      switches:
          - switch: top
            children: s[0-1]
          - switch: s0
            nodes: n[1,3]
          - switch: s1
            nodes: n[2,4]
- topology: loop
  ring:
    rings:
      - ring: r0
        nodes: n[1-5]
- topology: cube
  torus3d:
    toruses:
      - name: pod
        dims: {x: 4, y: 3, z: 2}
        nodes: n[1-24]
        placements:
          - dims: {x: 2, y: 1, z: 1}
- topology: patches
  torus3d:
    toruses:
      - name: pod
        dims: {x: 6, y: 2, z: 1}
        regions:
          - {anchor: {x: 3, y: 0, z: 0}, dims: {x: 1, y: 2, z: 1}, nodes: "n[1-2]"}
          - {anchor: {x: 0, y: 0, z: 0}, dims: {x: 2, y: 1, z: 1}, nodes: "n[3-4]"}
- topology: level
  flat: true
