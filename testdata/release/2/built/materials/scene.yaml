name: scene
up_axis: z
edition: 2
step: 15ms
substeps: 4
ticks: 120
inputs: inputs.parquet
members:
  - id: scene
    objects: objects.parquet
  - id: physics
    version: 2
    bodies: physics.bodies.parquet
    params: {gravity: [0, -0.2, -9.8], sleep: true, contact_hertz: 30, contact_damping: 3}
