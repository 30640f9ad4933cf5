length_unit: mm
domain:
  size: [6, 5, 4]
  cell: 1
  center: [0, 0, 0]
  background: vacuum
  subpixel: tensor
  dispersion_correction: true
boundaries:
  y: periodic
  z: pec
  layer_cells: 2
  x: pml
materials:
  water:
    permittivity: 2
    debye:
      strength: 3
      relaxation_time: 9 ps
    permeability: 1
    allow_gain: false
    conductivity: 0
  metal:
    permittivity: 1.5
    drude:
      plasma_frequency: 20 GHz
      damping: 2 GHz
    lorentz:
      strength: 1
      resonance_frequency: 30 GHz
      damping: 3 GHz
    permeability: 1
    allow_gain: false
    conductivity: 0
objects:
  - shape: box
    center: [0, 0, -1.8]
    size: [.inf, .inf, 1.2]
    material: water
  - shape: sphere
    center: [0.9, 0.3, 0.2]
    radius: 1.4
    material: metal
sources:
  - type: dipole
    position: [-1.7, 0.2, 0.1]
    polarization: [1, 2, 3]
    waveform:
      type: pulse
      frequency: [1 GHz, 19 GHz]
    kind: electric
    amplitude: 1
    delay: 0
    phase: 0
monitors:
  - name: tip
    type: probe
    position: [2, -1, 1]
    every: 10 steps
    fields: [E, B]
  - name: through
    type: flux
    center: [2.6, 0, 0]
    size: [0, 3, 2]
    frequency: [8 GHz, 13 GHz]
run:
  steps: 50
  keep_checkpoint: true
  courant_fraction: 0.99
  health_every: 120 steps
  checkpoint_every: 10 min
format: 1
