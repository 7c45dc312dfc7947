# Sensors, layers and windows, and each way to wake what sleeps.
name: waking
duration: 4s
inputs:
  - {tick: 60, command: teleport, payload: '{"object": "shelf", "position": [3, -9, 0.5]}'}
  - {tick: 100, command: disable, payload: '{"object": "vase"}'}
  - {tick: 110, command: enable, payload: '{"object": "vase"}'}
  - {tick: 120, command: teleport, payload: '{"object": "vase", "position": [-4, 6, 5]}'}
  - {tick: 130, command: disable, payload: '{"object": "zone"}'}
  - {tick: 140, command: pause, payload: '{"system": "physics"}'}
  - {tick: 145, command: resume, payload: '{"system": "physics"}'}
  - {tick: 150, command: teleport, payload: '{"object": "broom", "position": [-8, -12, 0.5]}'}
  - {tick: 200, command: disable, payload: '{"object": "tower_0"}'}
members:
  - id: scene
    objects: &objects
      - {oid: floor, body: static, mesh: plane, scale: [60, 60, 1]}
      - {oid: zone, body: static, sensor: true, scale: [3, 3, 1], position: [0, 0, 1.5]}
      - {oid: film, body: static, sensor: true, scale: [0.02, 4, 4], position: [10, 0, 3]}
      - {oid: net, body: static, sensor: true, mesh: flat.obj, position: [0, 0, 2.5]}
      - {oid: level, body: static, sensor: true, mesh: plane, position: [0, 0, 0.2], mask: 4}
      - {oid: scanner, body: kinematic, sensor: true, mesh: sphere, scale: 2, position: [-6, 0, 1], velocity: [4, 0, 0]}
      - {oid: dart, body: dynamic, mesh: sphere, scale: 0.2, position: [8.75, 0, 3], velocity: [30, 0, 0]}
      - {oid: probe, body: dynamic, mesh: capsule, scale: [0.4, 0.4, 1], position: [0.8, 0.8, 4], layer: 5}
      - {oid: aura, parent: probe, collider: sphere, sensor: true, scale: 2}
      - {oid: grate, body: static, scale: [2, 2, 0.1], position: [0, 6, 1], layer: 2}
      - {oid: sand, body: dynamic, scale: 0.3, position: [0.5, 6, 2], mask: 1}
      - {oid: stone, body: dynamic, scale: 0.3, position: [-0.5, 6, 2]}
      - {oid: shelf, body: static, position: [0, -6, 0.5]}
      - {oid: vase, body: dynamic, mesh: cylinder, scale: 0.5, position: [0, -6, 1.25], velocity: [0.1, 0, 0]}
      - {oid: broom, body: kinematic, position: [-8, -9, 0.5], velocity: [2, 0, 0]}
      - {oid: fan, body: kinematic, scale: [3, 0.2, 0.5], position: [6, -6, 0.25], angular_velocity: [0, 0, 1]}
      - {oid: dust, body: dynamic, scale: 0.4, position: [6, -5, 0.2]}
      - {oid: rider, body: dynamic, scale: 0.4, position: [-8, -9, 1.2]}
      - {oid: egg, body: dynamic, scale: 0.4, position: [9, 9, 1.2]}
      - {oid: stack_0, body: dynamic, position: [-4, -9, 0.5]}
      - {oid: stack_1, body: dynamic, position: [-4, -9, 1.5]}
      - {oid: stack_2, body: dynamic, position: [-4, -9, 2.5]}
      - {oid: tower_0, body: dynamic, position: [-4, 6, 0.5]}
      - {oid: tower_1, body: dynamic, position: [-4, 6, 1.5]}
      - {oid: tower_2, body: dynamic, position: [-4, 6, 2.5]}
  - id: physics
    bodies: *objects
  - id: parents
    parents: *objects
  - id: passing
    objects: [{oid: perch, position: [9, 9, 0.5]}]
    window: {end: 90}
  - id: waiting
    objects: [{oid: guest, position: [0, 0, 3]}]
  - id: perches
    bodies: [{oid: perch, body: static}]
  - id: guests
    bodies: [{oid: guest, body: dynamic}]
    params: {gravity: 3, sleep: false}
    window: {start: 30, end: 200}
