# No source: a Gaussian packet starts in mid-air and strikes a glass block at an angle.
length_unit: um
domain: {size: [10, 8, 5], cell: 60 nm}
materials:
  glass: {index: 1.5}
objects:
  - {shape: box, center: [2.5, 0, 0], size: [5, .inf, .inf], material: glass}
initial:
  type: gaussian
  center: [-2.6, -1.8, 0]
  width: 1.1
  polarization: z
  direction: [4, 3, 0]
  wavelength: 1.2
monitors:
  - {name: mid, type: slice, normal: z, fields: [E, H], every: 1 fs}
run: {time: 30 fs}
