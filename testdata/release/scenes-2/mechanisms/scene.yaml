# Every column and command of joints that came with edition 2, and both solvers.
edition: 2
ticks: 120
inputs:
  - {tick: 5, twist: 0.8}
  - {tick: 20, command: physics.joint, payload: {name: wheel, position: 1, speed: -2}}
  - {tick: 30, command: physics.set, payload: {joint: lift, stiffness: 900, damping: 30}}
  - {tick: 40, command: physics.joint, payload: {name: grip, a: parcel, b: gear, enabled: true}}
  - {tick: 60, command: teleport, payload: {object: hips, position: [0, 6, 2]}}
  - {tick: 90, command: physics.joint, payload: {name: grip, enabled: false}}
members:
  - id: scene
    objects: &all
      - {oid: floor, body: static, mesh: plane}
      - {oid: wheel, body: dynamic, mass: 2, position: [0, 0, 2], scale: [1, 0.2, 0.2]}
      - {oid: gear, body: dynamic, mass: 1, position: [2, 0, 2], scale: [0.6, 0.2, 0.2]}
      - {oid: parcel, body: dynamic, mass: 0.2, position: [2, 1, 0.1], scale: 0.2}
      - {oid: lift, body: dynamic, mass: 3, position: [4, 0, 1], scale: 0.5}
      - {oid: head, body: dynamic, mass: 1, position: [6, 0, 2], scale: 0.4, angular_velocity: [1, 0, 0]}
      - {oid: shelf, body: dynamic, mass: 5, position: [8, 0, 1], scale: [1, 1, 0.1]}
      - {oid: crate, body: dynamic, mass: 20, position: [8.1, 0, 2], scale: 0.4}
      - {oid: hips, body: dynamic, mass: 8, position: [0, 4, 1.4], scale: 0.3, velocity: [1, 0.5, 0]}
      - {oid: chest, body: dynamic, mass: 8, position: [0, 4, 1.8], scale: 0.3}
      - {oid: thigh_l, body: dynamic, mass: 4, position: [-0.15, 4, 1], scale: [0.15, 0.15, 0.4]}
      - {oid: thigh_r, body: dynamic, mass: 4, position: [0.15, 4, 1], scale: [0.15, 0.15, 0.4]}
      - {oid: shin_l, body: dynamic, mass: 3, position: [-0.15, 4, 0.55], scale: [0.15, 0.15, 0.4]}
      - {oid: shin_r, body: dynamic, mass: 3, position: [0.15, 4, 0.55], scale: [0.15, 0.15, 0.4]}
  - id: physics
    bodies: *all
    joints:
      - {name: wheel, joint: hinge, a: wheel, axis: [0, 1, 0], position: 0.3, armature: 0.1, friction: 0.2, motor: force, target: 1.5}
      - {name: gear, joint: hinge, a: gear, axis: [0, 1, 0], mimic: wheel, multiplier: -2, offset: 0.6}
      - {name: grip, joint: fixed, a: floor, b: gear, enabled: false}
      - {name: lift, joint: slider, a: lift, motor: position, target: 0.5, stiffness: 300, damping: 2, motor_damping: 20, max_force: 200}
      - {name: neck, joint: ball, a: head, anchor: [6, 0, 2.4], max: 0.5, twist_min: -0.6, twist_max: 0.6, motor: position, max_force: 5, action: twist}
      - {name: bracket, joint: fixed, a: shelf, break_force: 400}
      - {name: spine, joint: ball, a: chest, b: hips, anchor: [0, 4, 1.6], max: 0.5}
      - {name: hip_l, joint: ball, a: thigh_l, b: hips, anchor: [-0.15, 4, 1.22], max: 1}
      - {name: hip_r, joint: ball, a: thigh_r, b: hips, anchor: [0.15, 4, 1.22], max: 1}
      - {name: knee_l, joint: hinge, a: shin_l, b: thigh_l, anchor: [-0.15, 4, 0.78], axis: [1, 0, 0], min: 0, max: 2}
      - {name: knee_r, joint: hinge, a: shin_r, b: thigh_r, anchor: [0.15, 4, 0.78], axis: [1, 0, 0], min: 0, max: 2}
  - {id: ui, readouts: [{name: torque, value: 'joint("lift").motor_force'}]}
