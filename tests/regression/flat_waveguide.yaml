# Two dimensions: a slab guide through the PML, driven by a sine and by a tabulated pulse.
length_unit: cm
domain: {size: [12, 6, 0], cell: 2.5 mm}
materials:
  core: {permittivity: 3}
objects:
  - {shape: box, center: [0, 0.2, 0], size: [.inf, 1.3, .inf], material: core}
sources:
  - type: dipole
    position: [-4.1, 0.3, 0]
    polarization: z
    phase: 30
    waveform: {type: continuous, frequency: 5 GHz}
  - type: dipole
    position: [1.2, -1.7, 0]
    polarization: x
    waveform: {type: file, file: doublet.csv}
monitors:
  - {name: end, type: probe, position: [5.5, 0, 0], fields: [Ez, Hz], every: 5 steps}
  - {name: plane, type: slice, normal: z, stride: 2, every: 100 steps}
run: {steps: 300}
