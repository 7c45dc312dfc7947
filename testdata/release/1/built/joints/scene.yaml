name: joints
up_axis: z
rate: 60
substeps: 4
duration: 3s
inputs: inputs.parquet
members:
  - id: scene
    objects: objects.parquet
  - id: physics
    bodies: physics.bodies.parquet
    joints: physics.joints.parquet
    params: {gravity: 9.81, sleep: true}
