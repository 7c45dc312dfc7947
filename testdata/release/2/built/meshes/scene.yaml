name: scene
up_axis: z
edition: 2
rate: 60
substeps: 4
ticks: 72
members:
  - id: clip
    animation: files/clip/animation/extensions.gltf
    params: {loop: false, speed: 1}
  - id: scene
    objects: objects.parquet
  - id: physics
    version: 2
    bodies: physics.bodies.parquet
    params: {gravity: 9.81, sleep: true}
  - id: rock
    version: 2
    robot:
      objects: objects.parquet
      shapes: rock.shapes.parquet
    bodies: rock.bodies.parquet
    joints: rock.joints.parquet
    params: {gravity: 9.81, sleep: true}
  - id: rock-parents
    parents: rock-parents.parents.parquet
