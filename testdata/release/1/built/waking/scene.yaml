name: waking
up_axis: z
rate: 60
substeps: 4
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
  - id: passing
    objects: objects.parquet
    window: {end: 90}
  - id: waiting
    objects: objects.parquet
  - id: perches
    bodies: perches.bodies.parquet
    params: {gravity: 9.81, sleep: true}
  - id: guests
    bodies: guests.bodies.parquet
    window: {start: 30, end: 200}
    params: {gravity: 3, sleep: false}
