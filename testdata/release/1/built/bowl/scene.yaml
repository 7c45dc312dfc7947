name: bowl
up_axis: y
rate: 50
substeps: 6
duration: 4s
inputs: inputs.parquet
members:
  - id: scene
    objects: objects.parquet
  - id: physics
    bodies: physics.bodies.parquet
    params: {gravity: 9.81, sleep: true}
  - id: parents
    parents: parents.parents.parquet
