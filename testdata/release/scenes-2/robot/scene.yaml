# One robot on a fixed base and one on a free base, and measurements of the first.
edition: 2
rate: 120
ticks: 120
inputs: [{tick: 10, swing: 0.8, finger: 0.03}]
members:
  - {id: scene, objects: &all [{oid: floor, body: static, mesh: plane}]}
  - {id: physics, bodies: *all}
  - {id: arm, robot: gripper.urdf, params: {motor: position, stiffness: 60, damping: 4, start: {swing: -0.3}}}
  - {id: toy, robot: gripper.urdf, params: {base: free, position: [2, 0, 0.4], rotation_deg: [50, 10, 0], self_collision: true}}
  - id: log
    measurements: [{time: 0.31, oid: arm/palm, x: 0.15}, {time: 0.9, oid: arm/palm, x: 0.2}]
