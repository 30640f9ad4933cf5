# Ground radar over damp soil, with an empty plastic pipe at an angle to the antennas.
# The echo is in receiver.csv.
length_unit: cm
domain: {size: [60, 40, 50], center: [0, 0, -15], cell: 5 mm}
materials:
  soil: {permittivity: 6, conductivity: 0.005}
  plastic: {permittivity: 2.8, loss_tangent: {value: 0.01, frequency: 600 MHz}}
objects:
  - {shape: box, center: [0, 0, -50], size: [.inf, .inf, 100], material: soil}
  - &pipe
    shape: cylinder
    center: [4, 0, -22]
    radius: 6
    length: .inf
    axis: y
    material: plastic
    rotate: {axis: z, angle: 15}
  - {<<: *pipe, radius: 5, material: vacuum}
sources:
  - type: dipole
    position: [-5, 0, 1]
    polarization: y
    amplitude: 5 A*mm
    waveform: {type: ricker, frequency: 900 MHz}
monitors:
  - {name: receiver, type: probe, position: [5, 0, 1], fields: [Ey]}
  - {name: section, type: slice, normal: y, fields: [Ey], every: 0.2 ns}
run: {time: 8 ns}
