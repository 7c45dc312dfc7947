# A ragdoll with each kind of wide joint falls on bouncing boxes and balls, so that every kernel runs.
# .ci/run records this on amd64 in each edition, and replays it on arm64.
name: kernels
edition: 2
duration: 2s
members:
  - id: scene
    objects: &objects
      - {oid: floor, body: static, mesh: plane, scale: [20, 20, 1]}
      - {oid: trunk, body: dynamic, scale: [0.5, 0.4, 0.6], position: [0, 0, 2.5], angular_velocity: [3, 1, 6]}
      - {oid: head, body: dynamic, mesh: sphere, scale: 0.35, position: [0, 0, 3.05]}
      - {oid: arm, body: dynamic, scale: [0.6, 0.25, 0.25], position: [0.6, 0, 2.7]}
      - {oid: thigh, body: dynamic, scale: [0.25, 0.25, 0.6], position: [0, 0, 1.85]}
      - {oid: shin, body: dynamic, scale: [0.25, 0.25, 0.6], position: [0, 0, 1.2]}
      - {oid: bag, body: dynamic, mesh: cylinder, scale: 0.3, position: [-0.8, 0, 2.5]}
      - {oid: box1, body: dynamic, scale: 0.4, position: [0.1, 0.1, 0.2]}
      - {oid: box2, body: dynamic, scale: 0.4, position: [0.6, 0, 0.2]}
      - {oid: box3, body: dynamic, scale: 0.4, position: [0.6, 0.1, 1], restitution: 0.5}
      - {oid: box4, body: dynamic, scale: 0.4, position: [-0.6, 0, 0.6], rotation_deg: [20, 30, 0], restitution: 0.5}
      - {oid: box5, body: dynamic, scale: 0.4, position: [0, 0.8, 0.2], velocity: [1, -2, 0]}
      - {oid: box6, body: dynamic, scale: 0.4, position: [0, -0.8, 0.2], angular_velocity: [0, 0, 9]}
      - {oid: ball1, body: dynamic, mesh: sphere, scale: 0.3, position: [2, 0, 1], velocity: [-3, 0, 0], restitution: 0.7}
      - {oid: ball2, body: dynamic, mesh: sphere, scale: 0.3, position: [-2, 0.1, 0.15], velocity: [4, 0, 0]}
  - id: physics
    bodies: *objects
    joints:
      - {a: head, b: trunk, joint: ball, anchor: [0, 0, 2.85], max: 0.5}
      - {a: arm, b: trunk, joint: ball, anchor: [0.28, 0, 2.7]}
      - {a: thigh, b: trunk, joint: ball, anchor: [0, 0, 2.18], stiffness: 20, damping: 0.5}
      - {a: shin, b: thigh, joint: hinge, anchor: [0, 0, 1.52], axis: [0, 1, 0], min: 0, max: 2}
      - {a: bag, b: trunk, joint: distance, max: 1}
