# The coarse levels reach hundreds of ranks, but with few bytes.
format: 1
description: >-
  The AMG benchmark's Laplace problems. Write amg:XxYxZ, as in its option -P.
checked: >-
  rank order read in the source (amg.c); neighbours against the MapLib
  project's recording of AMG on 64 ranks.
pattern: stencil
dims: 3d
periodic: no
diagonals: 0.03
order: first
guess: never
