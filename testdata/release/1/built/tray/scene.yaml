name: tray
up_axis: z
rate: 60
substeps: 4
duration: 1s
members:
  - id: scene
    objects: objects.parquet
  - id: physics
    bodies: physics.bodies.parquet
    params: {gravity: 9.81, sleep: false}
