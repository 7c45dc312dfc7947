name: walkers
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
    params: {gravity: 9.81, sleep: true}
  - id: players
    actors: players.actors.parquet
  - id: cameras
    cameras: cameras.cameras.parquet
  - id: late
    cameras: late.cameras.parquet
    window: {start: 30, end: 90}
