# MILC divides the lattice's longest side first, so its grid depends on the
# lattice and must be given.
format: 1
description: >-
  MILC with its own layout, not that of QMP or Grid. Write milc:XxYxZxT, as in
  node_geometry, or the lattice divided by the log's "ON EACH NODE" sizes.
checked: rank order read in the source (generic/layout_hyper_prime.c); not recorded.
pattern: stencil
dims: 4d
periodic: yes
order: first
guess: never
