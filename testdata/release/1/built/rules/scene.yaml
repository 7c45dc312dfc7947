name: rules
up_axis: z
rate: 60
substeps: 4
duration: 3s
inputs: inputs.parquet
members:
  - id: scene
    objects: objects.parquet
  - id: parents
    parents: parents.parents.parquet
  - id: physics
    bodies: physics.bodies.parquet
    joints: physics.joints.parquet
    params: {gravity: 9.81, sleep: true}
  - id: rules
    kernels: rules.kernels.parquet
    variables: rules.variables.parquet
    params: {seed: 7}
  - id: checks
    checks: checks.checks.parquet
  - id: lights
    lights: lights.lights.parquet
    window: {end: 150}
  - id: panel
    readouts: panel.readouts.parquet
    window: {start: 10}
