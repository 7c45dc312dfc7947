name: crevices
up_axis: z
rate: 60
substeps: 4
duration: 1.5s
inputs: inputs.parquet
members:
  - id: scene
    objects: objects.parquet
  - id: physics
    bodies: physics.bodies.parquet
    params: {gravity: 9.81, sleep: true}
  - id: parents
    parents: parents.parents.parquet
  - id: panel
    readouts: panel.readouts.parquet
