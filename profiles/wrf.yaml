# WRF takes the two closest factors, with the smaller along x, and x runs
# fastest.
format: 1
description: >-
  WRF with one domain and no I/O quilting ranks. If the namelist sets nproc_x
  or nproc_y, write wrf:XxY.
checked: rank order and grid read in the source (RSL_LITE's module_dm.F); not recorded.
pattern: stencil
dims: 2d
periodic: no
order: first
split: ascending
