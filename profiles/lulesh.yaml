format: 1
description: LULESH 2, which runs only on a cube of ranks.
checked: rank order and neighbours read in the source (lulesh-comm.cc); not recorded.
pattern: stencil
dims: 3d
periodic: no
diagonals: 0.03 # an edge against a face, with 30 elements a side
order: first
split: balanced
guess: regular
