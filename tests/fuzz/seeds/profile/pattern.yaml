format: 1
description: A sample.
checked: no
pattern: stencil
dims: [4, 3]
periodic: [true, false]
weights: [1, 2.5]
pin: [0, 4-5]
