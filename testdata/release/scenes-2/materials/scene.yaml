# Every parameter, column and command of bodies that came with edition 2, on a step that is no whole part of a second.
edition: 2
step: 15ms
ticks: 120
inputs:
  - {tick: 10, command: physics.cast, payload: {shape: capsule, radius: 0.2, height: 1, origin: [-6, 0, 0.3], direction: [1, 0, 0]}}
  - {tick: 11, command: physics.overlap, payload: {shape: box, size: [3, 1, 1], origin: [0.5, 3, 0.3]}}
  - {tick: 40, command: physics.set, payload: {object: parcel, mass: 9, friction: 0.1, damping: 0.2}}
members:
  - id: scene
    objects: &all
      - {oid: floor, body: static, mesh: plane}
      - {oid: belt, body: static, scale: [8, 1, 0.2], surface_velocity: [1.5, 0, 0]}
      - {oid: parcel, body: dynamic, scale: 0.4, position: [-3, 0, 0.35]}
      - {oid: loaded, body: dynamic, mass: 2, position: [0, -3, 1], angular_velocity: [0.1, 6, 0.2], center_of_mass: [0.2, 0, -0.1], inertia: [0.3, 0.4, 0.5, 0.02, 0, -0.03]}
      - {oid: dozing, body: dynamic, position: [3, -3, 0.5], velocity: [1, 0, 0], sleep_speed: 0.5}
      - {oid: cue, body: dynamic, mesh: sphere, scale: 0.5, position: [-1, 3, 0.25], velocity: [4, 0, 0], restitution: 1, friction: 0}
      - {oid: ball_1, body: dynamic, mesh: sphere, scale: 0.5, position: [0.5, 3, 0.25], restitution: 1, friction: 0}
      - {oid: ball_2, body: dynamic, mesh: sphere, scale: 0.5, position: [1, 3, 0.25], restitution: 1, friction: 0}
  - {id: physics, bodies: *all, params: {gravity: [0, -0.2, -9.8], contact_hertz: 30, contact_damping: 3}}
