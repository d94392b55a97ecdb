# LAMMPS picks its grid from the box's shape, and breaks ties by rounding: a
# cubic box on 32 ranks may get 2x4x4 or 4x2x4. So the grid must be given.
format: 1
description: >-
  LAMMPS with short-range forces and the default comm_style brick. Write
  lammps:XxYxZ, from the log's line "X by Y by Z MPI processor grid". Record
  runs with kspace_style or comm_style tiled instead.
checked: against recordings of a Lennard-Jones melt on 16 to 64 ranks.
pattern: stencil
dims: 3d
periodic: yes
# Along y it forwards the ghost atoms of x, and along z those of both. These
# weights are those of a few hundred atoms a rank. With more atoms they err
# towards block order, which keeps z together; even weights can do harm.
weights: [1, 2, 4]
order: last
guess: never
