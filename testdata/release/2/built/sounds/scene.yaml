name: scene
up_axis: z
edition: 2
rate: 60
substeps: 4
ticks: 90
members:
  - id: scene
    objects: objects.parquet
  - id: physics
    version: 2
    bodies: physics.bodies.parquet
    params: {gravity: 9.81, sleep: true}
  - id: cameras
    cameras: cameras.cameras.parquet
  - id: audio
    sounds: audio.sounds.parquet
    params: {camera: "main"}
