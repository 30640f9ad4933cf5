# A travelling packet between periodic, electric and magnetic sides, past a magnetic block and a sheet.
length_unit: mm
domain: {size: [19, 13, 11], center: [5, -3, 2], cell: 1}
boundaries: {x: periodic, y: [pmc, pec], z: [pec, pmc]}
materials:
  ferrite: {permittivity: 1.6, permeability: 1.4}
objects:
  - {shape: box, center: [13.2, -4.1, 3], size: [5.3, 4.4, 20], material: ferrite}
  - {shape: box, center: [0, -1, 0.5], size: [4, 5, 0], material: pec}
initial:
  type: gaussian
  center: [6, -2.6, 2.3]
  width: [3, 2.5, 2.5]
  polarization: [0, 3, 4]
  direction: +x
  wavelength: 16
monitors:
  - {name: corner, type: probe, position: [14.5, -9.5, 7.5], fields: [E, H], every: 4 steps}
  - {name: block, type: volume, fields: [Ez, B], stride: 3, every: 41 steps}
run: {steps: 123}
