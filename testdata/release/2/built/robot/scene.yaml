name: scene
up_axis: z
edition: 2
rate: 120
substeps: 4
ticks: 120
inputs: inputs.parquet
members:
  - id: scene
    objects: objects.parquet
  - id: physics
    version: 2
    bodies: physics.bodies.parquet
    params: {gravity: 9.81, sleep: true}
  - id: arm
    version: 2
    robot:
      objects: objects.parquet
      shapes: arm.shapes.parquet
    bodies: arm.bodies.parquet
    joints: arm.joints.parquet
    params: {gravity: 9.81, sleep: true}
  - id: arm-parents
    parents: arm-parents.parents.parquet
  - id: toy
    version: 2
    robot:
      objects: objects.parquet
      shapes: toy.shapes.parquet
    bodies: toy.bodies.parquet
    joints: toy.joints.parquet
    params: {gravity: 9.81, sleep: true}
  - id: toy-parents
    parents: toy-parents.parents.parquet
  - id: log
    measurements: log.measurements.parquet
    params: {weight: 1}
