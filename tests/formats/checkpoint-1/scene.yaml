length_unit: mm
domain:
  size: [5, 4, 3]
  cell: 1
  center: [0, 0, 0]
  background: vacuum
  subpixel: diagonal
boundaries:
  y: periodic
  z: [pmc, pml]
  layer_cells: 2
  x: pml
sources:
  - type: dipole
    position: [0.3, 0.2, 0.1]
    polarization: [1, 2, 3]
    waveform:
      type: pulse
      frequency: [1 GHz, 29 GHz]
    kind: electric
    amplitude: 1
    delay: 0
    phase: 0
monitors:
  - name: tip
    type: probe
    position: [2, -1, 1]
    every: 5 steps
    fields: [E, B]
  - name: mid
    type: slice
    normal: z
    every: 20 steps
    at: 0
    stride: 1
    fields: [E, B]
run:
  steps: 20
  keep_checkpoint: true
  courant_fraction: 0.99
  health_every: 120 steps
  checkpoint_every: 10 min
format: 1
