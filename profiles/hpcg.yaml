# Every level of the multigrid uses the same 26 neighbours. For other rank
# counts than powers of two and cubes, HPCG orders its factors in its own way.
format: 1
description: >-
  HPCG. Unless the ranks are a power of two or a cube and HPCG picks the grid,
  write hpcg:XxYxZ, from npx, npy and npz in its report.
checked: >-
  rank order and grid read in the source (GenerateGeometry.cpp,
  ComputeOptimalShapeXYZ.cpp); not recorded.
pattern: stencil
dims: 3d
periodic: no
diagonals: 0.01 # an edge against a face, with 104 points a side
order: first
split: balanced
guess: regular
