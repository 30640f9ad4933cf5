# A first scene: a short pulse from a dipole, scattered by a glass sphere.
length_unit: um
domain:
  size: [4, 4, 4]     # the absorbing PML is added outside this
  cell: 50 nm
materials:
  glass: {index: 1.5}
objects:
  - {shape: sphere, center: [0.4, 0, 0], radius: 0.8, material: glass}
sources:
  - type: dipole
    position: [-1, 0.5, 0]
    polarization: z
    waveform: {type: pulse, wavelength: [1, 2]}
monitors:
  - {name: mid, type: slice, normal: z, at: 0, every: 2 fs}
  - {name: tip, type: probe, position: [1.5, 0, 0]}
# With no `run:` it ends when the energy has died away.
