# Each interpolation of each property, loops, clocks and a TUM file, with kinematic bodies on them.
name: tracks
duration: 3s
inputs:
  - {tick: 50, command: disable, payload: '{"object": "arm"}'}
  - {tick: 70, command: enable, payload: '{"object": "arm"}'}
  - {tick: 90, command: pause, payload: '{"system": "timeline"}'}
  - {tick: 100, command: resume, payload: '{"system": "timeline"}'}
members:
  - id: scene
    objects:
      - {oid: floor, mesh: plane}
      - {oid: linear}
      - {oid: cubic}
      - {oid: stepped}
      - {oid: blinker}
      - {oid: drone}
      - {oid: dial}
      - {oid: ram, position: [0, 5, 0.5]}
      - {oid: crate, position: [1.5, 5, 0.5]}
      - {oid: arm, position: [0, 10, 0.5]}
      - {oid: hand, position: [1, 0, 0], rotation_deg: [0, 0, 30]}
      - {oid: finger, position: [0.5, 0, 0], scale: 0.2}
      - {oid: ball, mesh: sphere, position: [0, 11.2, 0.5]}
      - {oid: comet}
      - {oid: drifter}
      - {oid: spinner}
  - id: once
    timeline:
      - {oid: linear, time: 0.2, position: [0, 0, 0], rotation_deg: [0, 0, 0], scale: 1, color: "#ff0000"}
      - {oid: linear, time: 1.11, position: [1, 2, 3], rotation_deg: [40, 50, 60], scale: [1, 2, 3], color: "#0080ff80"}
      - {oid: linear, time: 1.11, position: [-1, 0, 0]}
      - {oid: linear, time: 2, position: [0, 0, 1], rotation_deg: [40, 50, 60.001]}
      - {oid: cubic, time: 0, interpolation: cubic, position: [0, 0, 0], rotation_deg: [0, 0, 0], scale: 1, color: "#000000"}
      - {oid: cubic, time: 0.4, interpolation: cubic, position: [1, 2, 0], rotation_deg: [0, 20, 130], scale: 2, color: "#ff00ff"}
      - {oid: cubic, time: 1.3, interpolation: cubic, position: [3, -1, 1], rotation: [0, 0, -0.8, 0.6], scale: 0.5, color: "#ff00ff"}
      - {oid: cubic, time: 2.5, position: [0, 0, 2], rotation_deg: [30, 0, 340], scale: 1, color: "#00ff00"}
      - {oid: stepped, time: 0, interpolation: step, position: [0, -5, 0.5]}
      - {oid: stepped, time: 1, interpolation: step, position: [0.3, -5, 0.5], rotation_deg: [0, 0, 0]}
      - {oid: stepped, time: 2, position: [0.6, -5, 0.5], rotation_deg: [0, 0, 45]}
  - id: open
    params: {loop: true}
    timeline:
      - {oid: ram, time: 0, position: [0, 5, 0.5]}
      - {oid: ram, time: 0.3, position: [0.2, 5, 0.5]}
      - {oid: ram, time: 0.3, position: [0.4, 5, 0.5]}
      - {oid: ram, time: 0.705, position: [1, 5, 0.5]}
      - {oid: blinker, time: 0, enabled: true, position: [0, 0, 0]}
      - {oid: blinker, time: 0.3, enabled: false}
      - {oid: blinker, time: 0.6, position: [1, 0, 0]}
  - id: closed
    params: {object: arm, loop: true}
    window: {start: 20, end: 160}
    timeline:
      - {time: 0, rotation_deg: [0, 0, 0]}
      - {time: 0.4, rotation_deg: [0, 0, 120]}
      - {time: 0.8, rotation: [0, 0, -0.866, 0.5]}
      - {time: 1.2, rotation: [0, 0, 0, 1]}
  - id: driven
    params: {object: dial, loop: true, time: 2*sin(2*time)}
    timeline: [{time: 0, position: [0, -10, 0.5]}, {time: 1, position: [1, -10, 0.5]}]
  - id: flight
    params: {object: drone}
    timeline: flight.tum
  - id: motion
    motion:
      - {oid: comet, velocity: [1, 0, 4], acceleration: [0, 0.5, -3], angular_velocity: [1, 2, 3]}
      - {oid: drifter, velocity: [0.3, -0.7, 0.1]}
      - {oid: spinner, angular_velocity: [0.3, 5, 1]}
      - {oid: finger, velocity: [0.1, 0, 0], angular_velocity: [4, 0, 0]}
  - id: parents
    parents: [{oid: hand, parent: arm}, {oid: finger, parent: hand}]
  - id: physics
    bodies:
      - {oid: floor, body: static}
      - {oid: ram, body: kinematic}
      - {oid: hand, body: kinematic}
      - {oid: dial, body: kinematic}
      - {oid: stepped, body: kinematic}
      - {oid: crate, body: dynamic}
      - {oid: ball, body: dynamic}
