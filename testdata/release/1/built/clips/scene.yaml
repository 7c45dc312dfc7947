name: clips
up_axis: z
rate: 60
substeps: 4
duration: 3s
inputs: inputs.parquet
members:
  - id: looped
    animation: files/looped/animation/figure.gltf
    params: {loop: true, speed: 1}
  - id: backwards
    animation: files/backwards/animation/figure.gltf
    window: {start: 20}
    params: {clip: "smooth", loop: false, speed: -0.7}
  - id: stepped
    animation: files/stepped/animation/figure.gltf
    params: {clip: "1", loop: true, speed: 1.3}
  - id: driven
    animation: files/driven/animation/figure.gltf
    window: {start: 10, end: 150}
    params: {loop: true, speed: 1, time: "time*time - 1"}
  - id: scene
    objects: objects.parquet
  - id: parents
    parents: parents.parents.parquet
  - id: physics
    bodies: physics.bodies.parquet
    params: {gravity: 0, sleep: true}
