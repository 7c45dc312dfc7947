# Rays at each kind of collider, impulses, velocities, and the world's own commands.
name: commands
duration: 3s
inputs:
  - {tick: 0, command: physics.ray, payload: '{"origin": [-5, 0.1, 2.3], "direction": [1, 0, 0]}'}
  - {tick: 1, command: physics.ray, payload: '{"origin": [0.2, 0.1, 9], "direction": [0, 0, -2]}'}
  - {tick: 2, command: physics.ray, payload: '{"origin": [0.1, 0.1, 0.5], "direction": [0, 0, 1]}'}
  - {tick: 3, command: physics.ray, payload: '{"origin": [-2, -1, 4.5], "direction": [2, 1.1, -2.2]}'}
  - {tick: 4, command: physics.ray, payload: '{"origin": [0, 0, 2], "direction": [1, 1, 0]}'}
  - {tick: 5, command: physics.ray, payload: '{"origin": [-5, 0.66, 2.9], "direction": [1, 0, 0]}'}
  - {tick: 6, command: physics.ray, payload: '{"origin": [-5, 4.1, 2.3], "direction": [1, 0, 0]}'}
  - {tick: 7, command: physics.ray, payload: '{"origin": [0.2, 4.1, 9], "direction": [0, 0, -2]}'}
  - {tick: 8, command: physics.ray, payload: '{"origin": [0.1, 4.1, 0.5], "direction": [0, 0, 1]}'}
  - {tick: 9, command: physics.ray, payload: '{"origin": [-2, 3, 4.5], "direction": [2, 1.1, -2.2]}'}
  - {tick: 10, command: physics.ray, payload: '{"origin": [0, 4, 2], "direction": [1, 1, 0]}'}
  - {tick: 11, command: physics.ray, payload: '{"origin": [-5, 4.66, 2.9], "direction": [1, 0, 0]}'}
  - {tick: 12, command: physics.ray, payload: '{"origin": [-5, 8.1, 2.3], "direction": [1, 0, 0]}'}
  - {tick: 13, command: physics.ray, payload: '{"origin": [0.2, 8.1, 9], "direction": [0, 0, -2]}'}
  - {tick: 14, command: physics.ray, payload: '{"origin": [0.1, 8.1, 0.5], "direction": [0, 0, 1]}'}
  - {tick: 15, command: physics.ray, payload: '{"origin": [-2, 7, 4.5], "direction": [2, 1.1, -2.2]}'}
  - {tick: 16, command: physics.ray, payload: '{"origin": [0, 8, 2], "direction": [1, 1, 0]}'}
  - {tick: 17, command: physics.ray, payload: '{"origin": [-5, 8.66, 2.9], "direction": [1, 0, 0]}'}
  - {tick: 18, command: physics.ray, payload: '{"origin": [-5, 12.1, 2.3], "direction": [1, 0, 0]}'}
  - {tick: 19, command: physics.ray, payload: '{"origin": [0.2, 12.1, 9], "direction": [0, 0, -2]}'}
  - {tick: 20, command: physics.ray, payload: '{"origin": [0.1, 12.1, 0.5], "direction": [0, 0, 1]}'}
  - {tick: 21, command: physics.ray, payload: '{"origin": [-2, 11, 4.5], "direction": [2, 1.1, -2.2]}'}
  - {tick: 22, command: physics.ray, payload: '{"origin": [0, 12, 2], "direction": [1, 1, 0]}'}
  - {tick: 23, command: physics.ray, payload: '{"origin": [-5, 12.66, 2.9], "direction": [1, 0, 0]}'}
  - {tick: 24, command: physics.ray, payload: '{"origin": [-5, 16.1, 2.3], "direction": [1, 0, 0]}'}
  - {tick: 25, command: physics.ray, payload: '{"origin": [0.2, 16.1, 9], "direction": [0, 0, -2]}'}
  - {tick: 26, command: physics.ray, payload: '{"origin": [0.1, 16.1, 0.5], "direction": [0, 0, 1]}'}
  - {tick: 27, command: physics.ray, payload: '{"origin": [-2, 15, 4.5], "direction": [2, 1.1, -2.2]}'}
  - {tick: 28, command: physics.ray, payload: '{"origin": [0, 16, 2], "direction": [1, 1, 0]}'}
  - {tick: 29, command: physics.ray, payload: '{"origin": [-5, 16.66, 2.9], "direction": [1, 0, 0]}'}
  - {tick: 30, command: physics.ray, payload: '{"origin": [-5, 20.1, 2.3], "direction": [1, 0, 0]}'}
  - {tick: 31, command: physics.ray, payload: '{"origin": [0.2, 20.1, 9], "direction": [0, 0, -2]}'}
  - {tick: 32, command: physics.ray, payload: '{"origin": [0.1, 20.1, 0.5], "direction": [0, 0, 1]}'}
  - {tick: 33, command: physics.ray, payload: '{"origin": [-2, 19, 4.5], "direction": [2, 1.1, -2.2]}'}
  - {tick: 34, command: physics.ray, payload: '{"origin": [0, 20, 2], "direction": [1, 1, 0]}'}
  - {tick: 35, command: physics.ray, payload: '{"origin": [-5, 20.66, 2.9], "direction": [1, 0, 0]}'}
  - {tick: 40, command: physics.ray, payload: '{"origin": [0, -5, 2], "direction": [0, 1, 0], "mask": 2}'}
  - {tick: 41, command: physics.ray, payload: '{"origin": [0, -5, 2], "direction": [0, 1, 0], "ignore": "box", "max_distance": 3}'}
  - {tick: 42, command: physics.ray, payload: '{"origin": [9, 9, 2], "direction": [0, 1, -1]}'}
  - {tick: 50, command: physics.impulse, payload: '{"object": "crate", "impulse": [0, 5, 20], "point": [6.4, 0, 0.2]}'}
  - {tick: 55, command: physics.ray, payload: '{"origin": [6, 0, 9], "direction": [0, 0, -1]}'}
  - {tick: 60, command: physics.impulse, payload: '{"object": "crate", "angular_impulse": [0, 0, 2]}'}
  - {tick: 60, command: physics.impulse, payload: '{"object": "puck", "impulse": [3, 0, 0]}'}
  - {tick: 90, command: physics.velocity, payload: '{"object": "crate", "velocity": [-4, 0, 5], "angular_velocity": [0, 4, 0]}'}
  - {tick: 90, command: physics.velocity, payload: '{"object": "puck", "velocity": [0, 4, 0]}'}
  - {tick: 100, command: pause, payload: '{}'}
  - {tick: 103, command: teleport, payload: '{"object": "puck", "position": [6, 4, 3], "rotation": [0.6, 0, 0, 0.8]}'}
  - {tick: 105, command: resume, payload: '{}'}
  - {tick: 150, command: reset, payload: '{}'}
members:
  - id: scene
    objects: &objects
      - {oid: floor, body: static, mesh: plane, scale: [60, 60, 1]}
      - {oid: box, body: static, mesh: box, scale: [1.5, 1.5, 1], position: [0, 0, 2], rotation_deg: [0, 0, 25], layer: 1}
      - {oid: sphere, body: static, mesh: sphere, scale: [1, 1, 1], position: [0, 4, 2], rotation_deg: [0, 0, 25], layer: 2}
      - {oid: capsule, body: static, mesh: capsule, scale: [1, 1, 2], position: [0, 8, 2], rotation_deg: [0, 0, 25], layer: 1}
      - {oid: cylinder, body: static, mesh: cylinder, scale: [1.4, 1.4, 1], position: [0, 12, 2], rotation_deg: [0, 0, 25], layer: 2}
      - {oid: hull, body: static, mesh: prism.obj, collider: hull, scale: [1.6, 1.6, 1], position: [0, 16, 2], rotation_deg: [0, 0, 25], layer: 1}
      - {oid: mesh, body: static, mesh: ridge.obj, position: [0, 20, 2], rotation_deg: [0, 0, 25], layer: 2}
      - {oid: crate, body: dynamic, scale: [1, 0.6, 0.4], mass: 5, position: [6, 0, 0.2]}
      - {oid: puck, body: dynamic, mesh: cylinder, mass: 1, lock_rotation: true, position: [6, 4, 0.5]}
  - id: physics
    bodies: *objects
