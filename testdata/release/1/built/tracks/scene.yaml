name: tracks
up_axis: z
rate: 60
substeps: 4
duration: 3s
inputs: inputs.parquet
members:
  - id: scene
    objects: objects.parquet
  - id: once
    timeline: once.timeline.parquet
    params: {loop: false}
  - id: open
    timeline: open.timeline.parquet
    params: {loop: true}
  - id: closed
    timeline: closed.timeline.parquet
    window: {start: 20, end: 160}
    params: {object: "arm", loop: true}
  - id: driven
    timeline: driven.timeline.parquet
    params: {object: "dial", loop: true, time: "2*sin(2*time)"}
  - id: flight
    timeline: flight.timeline.parquet
    params: {object: "drone", loop: false}
  - id: motion
    motion: motion.motion.parquet
  - id: parents
    parents: parents.parents.parquet
  - id: physics
    bodies: physics.bodies.parquet
    params: {gravity: 9.81, sleep: true}
