# Driven bodies meet walls, crates, slopes and moving floors, seen through each camera rig.
name: walkers
up_axis: z
duration: 3s
inputs:
  - {tick: 5, move_x: 1, move_y: 0.4, look_x: 0.7, look_y: -0.3}
  - {tick: 10, seat: 1, move_x: -0.3, move_y: 0.5, look_x: -2, look_y: 1}
  - {tick: 40, jump: 1}
  - {tick: 45, jump: 0}
  - {tick: 50, jump: 1}
  - {tick: 100, move_x: 0, move_y: 0, look_y: 3}
  - {tick: 160, reset: 1}
members:
  - id: scene
    objects: &objects
      - {oid: floor, body: static, mesh: plane}
      - {oid: cornered, body: dynamic, mesh: capsule, scale: [1, 1, 2], mass: 80, lock_rotation: true, position: [0, 0, 1]}
      - {oid: wall, body: static, scale: [1, 8, 6], position: [2, 0, 3]}
      - {oid: side, body: static, scale: [8, 1, 6], position: [0, 1.5, 3]}
      - {oid: pusher, body: dynamic, mesh: capsule, scale: [1, 1, 2], mass: 80, lock_rotation: true, position: [0, 10, 1]}
      - {oid: crate, body: dynamic, scale: [1.5, 5, 1.5], position: [2, 11, 0.75], mass: 10}
      - {oid: faller, body: dynamic, mesh: capsule, scale: [1, 1, 2], mass: 80, lock_rotation: true, position: [0, 20, 6]}
      - {oid: cliff, body: dynamic, scale: [4, 8, 8], position: [2.6, 21, 4], mass: 100000}
      - {oid: climber, body: dynamic, mesh: capsule, scale: [1, 1, 2], mass: 80, lock_rotation: true, position: [0, 30, 1]}
      - {oid: ramp, body: static, scale: [8, 8, 0.2], position: [4, 31, 1], rotation_deg: [0, -20, 0]}
      - {oid: rafter, body: dynamic, mesh: capsule, scale: [1, 1, 2], mass: 80, lock_rotation: true, position: [0, 40, 1.4]}
      - {oid: raft, body: dynamic, scale: [14, 8, 0.4], position: [4, 41, 0.2], mass: 240}
      - {oid: flier, body: dynamic, mesh: capsule, scale: [1, 1, 2], mass: 80, lock_rotation: true, position: [0, 60, 9.2]}
      - {oid: carpet, body: dynamic, scale: [14, 8, 0.4], position: [4, 61, 8], mass: 240, gravity_scale: 0}
      - {oid: passenger, body: dynamic, mesh: capsule, scale: [1, 1, 2], mass: 80, lock_rotation: true, position: [0, 50, 1.4]}
      - {oid: ferry, body: kinematic, scale: [14, 8, 0.4], position: [4, 51, 0.2], velocity: [-1, 0, 0], angular_velocity: [0, 0, 0.1]}
      - {oid: marker, position: [0, -9, 0]}
  - id: physics
    bodies: *objects
  - id: players
    actors:
      - {oid: cornered}
      - {oid: pusher, force_scale: 2}
      - {oid: faller}
      - {oid: climber, speed: 3, jump_impulse: 4}
      - {oid: rafter}
      - {oid: flier}
      - {oid: passenger}
      - {oid: marker, seat: 1, invert_second_axis: true}
  - id: cameras
    cameras:
      - {name: plain}
      - {name: overhead, position: [0, 0, 20], look_at: [0, 0, 0]}
      - {name: watching, target: pusher, position: [5, 5, 5], fov_deg: 40}
      - {name: Chase Cam, rig: follow, target: climber}
      - {name: orbit, rig: orbit, target: cornered, look_at: [0, 0, 1]}
      - {name: eyes, rig: first_person, target: marker, seat: 1, look_speed: 3}
  - id: late
    cameras: [{name: late, rig: orbit}]
    window: {start: 30, end: 90}
