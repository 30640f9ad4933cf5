# A photonic crystal in 2D: rods on a square lattice, with one row taken out to guide light that
# lies in the band gap. Lengths are in lattice constants of 1 um.
length_unit: um
domain: {size: [20, 12, 0], cell: 0.04}
materials:
  silicon: {permittivity: 11.56}
objects:
  - &rods
    shape: cylinder
    center: [-7, 1, 0]
    radius: 0.2
    length: .inf
    material: silicon
    repeat: {count: [15, 4, 1], step: [1, 1, 0]}
  - {<<: *rods, center: [-7, -4, 0]}
sources:
  - type: dipole
    position: [-6.5, 0, 0]
    polarization: z
    waveform: {type: continuous, wavelength: 2.7}
monitors:
  - {name: plane, type: slice, normal: z, fields: [Ez], every: 20 fs}
  - {name: exit, type: probe, position: [7.5, 0, 0], fields: [Ez]}
run: {time: 400 fs}
