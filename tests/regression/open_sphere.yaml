# PML on every side, an averaged lossy sphere, ground through the PML, and both kinds of dipole.
length_unit: um
domain: {size: [0.9, 0.8, 0.7], cell: [50 nm, 40 nm, 45 nm]}
boundaries: {layer_cells: 6}
materials:
  bead: {permittivity: 2.5, conductivity: 3000}
  ground: {index: 1.3}
objects:
  - {shape: box, center: [0, 0, -0.32], size: [.inf, .inf, 0.2], material: ground}
  - {shape: sphere, center: [0.13, -0.07, 0.02], radius: 0.26, material: bead}
sources:
  - type: dipole
    position: [-0.31, 0.12, 0.08]
    polarization: [1, 2, 3]
    waveform: {type: pulse, wavelength: [0.9, 4]}
  - type: dipole
    kind: magnetic
    amplitude: 300
    delay: 2 fs
    position: [0.2, 0.3, 0.21]
    polarization: -y
    waveform: {type: ricker, frequency: 150 THz}
monitors:
  - {name: far, type: probe, position: [0.41, -0.33, -0.27], every: 6 steps}
  - {name: cut, type: slice, normal: y, at: -0.11, every: 95 steps}
run: {steps: 285}
