# Joints that share bodies: a chain, a closed loop, a crowded hub, and ties that let go.
name: linkages
duration: 3s
inputs:
  - {tick: 120, command: disable, payload: '{"object": "link_3"}'}
  - {tick: 150, command: enable, payload: '{"object": "link_3"}'}
members:
  - id: scene
    objects: &objects
      - {oid: floor, body: static, mesh: plane, scale: [60, 60, 1]}
      - {oid: crane, body: kinematic, collider: none, position: [0, 0, 5], velocity: [0.3, 0, 0], angular_velocity: [0, 0, 1]}
      - {oid: link_0, body: dynamic, mesh: capsule, scale: [0.1, 0.1, 0.5], rotation_deg: [0, 90, 0], position: [0.25, 0, 5], mass: 1}
      - {oid: link_1, body: dynamic, mesh: capsule, scale: [0.1, 0.1, 0.5], rotation_deg: [0, 90, 0], position: [0.75, 0, 5], mass: 1}
      - {oid: link_2, body: dynamic, mesh: capsule, scale: [0.1, 0.1, 0.5], rotation_deg: [0, 90, 0], position: [1.25, 0, 5], mass: 1}
      - {oid: link_3, body: dynamic, mesh: capsule, scale: [0.1, 0.1, 0.5], rotation_deg: [0, 90, 0], position: [1.75, 0, 5], mass: 1}
      - {oid: link_4, body: dynamic, mesh: capsule, scale: [0.1, 0.1, 0.5], rotation_deg: [0, 90, 0], position: [2.25, 0, 5], mass: 1}
      - {oid: link_5, body: dynamic, mesh: capsule, scale: [0.1, 0.1, 0.5], rotation_deg: [0, 90, 0], position: [2.75, 0, 5], mass: 100}
      - {oid: crank, body: dynamic, scale: [0.1, 0.1, 0.5], position: [10, 0, 2.25], mass: 3}
      - {oid: coupler, body: dynamic, scale: [2, 0.1, 0.1], position: [11, 0, 2.5], mass: 3}
      - {oid: rocker, body: dynamic, scale: [0.1, 0.1, 1.5], position: [12, 0, 1.75], mass: 3}
      - {oid: hub, body: dynamic, position: [0, 10, 2], angular_velocity: [1, 0, 2]}
      - {oid: bead_00, body: dynamic, mesh: sphere, scale: 0.3, position: [2, 10, 2]}
      - {oid: bead_01, body: dynamic, mesh: sphere, scale: 0.3, position: [1.8916, 10.6494, 2]}
      - {oid: bead_02, body: dynamic, mesh: sphere, scale: 0.3, position: [1.5783, 11.2284, 2]}
      - {oid: bead_03, body: dynamic, mesh: sphere, scale: 0.3, position: [1.0939, 11.6743, 2]}
      - {oid: bead_04, body: dynamic, mesh: sphere, scale: 0.3, position: [0.491, 11.9388, 2]}
      - {oid: bead_05, body: dynamic, mesh: sphere, scale: 0.3, position: [-0.1652, 11.9932, 2]}
      - {oid: bead_06, body: dynamic, mesh: sphere, scale: 0.3, position: [-0.8034, 11.8315, 2]}
      - {oid: bead_07, body: dynamic, mesh: sphere, scale: 0.3, position: [-1.3546, 11.4714, 2]}
      - {oid: bead_08, body: dynamic, mesh: sphere, scale: 0.3, position: [-1.7589, 10.9519, 2]}
      - {oid: bead_09, body: dynamic, mesh: sphere, scale: 0.3, position: [-1.9727, 10.3292, 2]}
      - {oid: bead_10, body: dynamic, mesh: sphere, scale: 0.3, position: [-1.9727, 9.6708, 2]}
      - {oid: bead_11, body: dynamic, mesh: sphere, scale: 0.3, position: [-1.7589, 9.0481, 2]}
      - {oid: bead_12, body: dynamic, mesh: sphere, scale: 0.3, position: [-1.3546, 8.5286, 2]}
      - {oid: bead_13, body: dynamic, mesh: sphere, scale: 0.3, position: [-0.8034, 8.1685, 2]}
      - {oid: bead_14, body: dynamic, mesh: sphere, scale: 0.3, position: [-0.1652, 8.0068, 2]}
      - {oid: bead_15, body: dynamic, mesh: sphere, scale: 0.3, position: [0.491, 8.0612, 2]}
      - {oid: bead_16, body: dynamic, mesh: sphere, scale: 0.3, position: [1.0939, 8.3257, 2]}
      - {oid: bead_17, body: dynamic, mesh: sphere, scale: 0.3, position: [1.5783, 8.7716, 2]}
      - {oid: bead_18, body: dynamic, mesh: sphere, scale: 0.3, position: [1.8916, 9.3506, 2]}
      - {oid: dog, body: dynamic, position: [10, 10, 2], velocity: [4, 0, 0]}
      - {oid: collar, parent: dog, collider: sphere, scale: 0.4, position: [0, 0, 0.6]}
      - {oid: lamp, body: dynamic, position: [20, 0, 2]}
      - {oid: shade, body: dynamic, position: [20, 0, 3.1]}
      - {oid: door, body: dynamic, position: [20, 10, 2], lock_rotation: true}
  - id: physics
    bodies: *objects
    joints:
      - {joint: ball, a: link_0, b: crane, anchor: [0, 0, 5]}
      - {joint: ball, a: link_1, b: link_0, anchor: [0.5, 0, 5]}
      - {joint: ball, a: link_2, b: link_1, anchor: [1, 0, 5]}
      - {joint: ball, a: link_3, b: link_2, anchor: [1.5, 0, 5]}
      - {joint: ball, a: link_4, b: link_3, anchor: [2, 0, 5]}
      - {joint: ball, a: link_5, b: link_4, anchor: [2.5, 0, 5]}
      - {joint: hinge, axis: [0, 1, 0], a: crank, anchor: [10, 0, 2], motor: speed, target: 3, max_force: 200}
      - {joint: hinge, axis: [0, 1, 0], a: coupler, b: crank, anchor: [10, 0, 2.5]}
      - {joint: hinge, axis: [0, 1, 0], a: rocker, b: coupler, anchor: [12, 0, 2.5]}
      - {joint: hinge, axis: [0, 1, 0], a: rocker, anchor: [12, 0, 1], min: -0.2}
      - {joint: ball, a: bead_00, b: hub}
      - {joint: fixed, a: bead_01, b: hub}
      - {joint: distance, stiffness: 900, damping: 20, a: bead_02, b: hub}
      - {joint: slider, min: -0.2, max: 0.2, a: bead_03, b: hub}
      - {joint: ball, a: bead_04, b: hub}
      - {joint: fixed, a: bead_05, b: hub}
      - {joint: distance, stiffness: 900, damping: 20, a: bead_06, b: hub}
      - {joint: slider, min: -0.2, max: 0.2, a: bead_07, b: hub}
      - {joint: ball, a: bead_08, b: hub}
      - {joint: fixed, a: bead_09, b: hub}
      - {joint: distance, stiffness: 900, damping: 20, a: bead_10, b: hub}
      - {joint: slider, min: -0.2, max: 0.2, a: bead_11, b: hub}
      - {joint: ball, a: bead_12, b: hub}
      - {joint: fixed, a: bead_13, b: hub}
      - {joint: distance, stiffness: 900, damping: 20, a: bead_14, b: hub}
      - {joint: slider, min: -0.2, max: 0.2, a: bead_15, b: hub}
      - {joint: ball, a: bead_16, b: hub}
      - {joint: fixed, a: bead_17, b: hub}
      - {joint: distance, stiffness: 900, damping: 20, a: bead_18, b: hub}
      - {joint: distance, a: collar, b: floor, anchor_a: [10, 10, 2.6], anchor: [10, 10, 0], max: 3, collide: true}
      - {joint: fixed, a: shade, b: lamp}
      - {joint: slider, a: door, min: -0.5}
  - id: parents
    parents: *objects
  - id: hook
    joints: [{name: hook, joint: ball, a: lamp}]
    window: {end: 60}
