name: scene
up_axis: z
edition: 2
rate: 60
substeps: 4
ticks: 120
inputs: inputs.parquet
members:
  - id: scene
    objects: objects.parquet
  - id: physics
    version: 2
    bodies: physics.bodies.parquet
    joints: physics.joints.parquet
    params: {gravity: 9.81, sleep: true}
  - id: ui
    readouts: ui.readouts.parquet
