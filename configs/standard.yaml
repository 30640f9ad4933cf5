# The case that `curlwave bench` times: a dipole beside a ceramic sphere.
# With the PML the grid is 256 cells a side; `--set domain.cell=19.187nm` gives 512.
length_unit: um
domain:
  size: [9.44, 9.44, 9.44]
  cell: 40 nm
  subpixel: diagonal
materials:
  ceramic: {permittivity: 4}
objects:
  - {shape: sphere, center: [0, 0, 0], radius: 2.56, material: ceramic}
sources:
  - type: dipole
    position: [-3.2, 0.4, 0.2]
    polarization: z
    waveform: {type: continuous, wavelength: 1.55}
monitors:
  - {name: behind, type: probe, position: [3.4, -0.3, 0.2]}
  - {name: mid, type: slice, normal: z, at: 0.2, fields: [E, B], every: 300 steps}
run:
  steps: 3000
