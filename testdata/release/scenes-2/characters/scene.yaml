# Characters climb a step, stop at a higher one, jump, and slide down a slope that is too steep.
edition: 2
ticks: 120
inputs: [{tick: 0, move_x: 1}, {tick: 70, jump: 1}, {tick: 72, jump: 0}]
members:
  - id: scene
    objects: &all
      - {oid: floor, body: static, mesh: plane}
      - {oid: step, body: static, position: [3, 1, 0.12], scale: [3, 4, 0.24]}
      - {oid: ramp, body: static, position: [3, 6, 0.5], scale: [4, 2, 0.2], rotation_deg: [0, -35, 0]}
      - {oid: climber, body: dynamic, mass: 70, lock_rotation: true, mesh: capsule, scale: [0.6, 0.6, 1.8], position: [0, 0, 0.9]}
      - {oid: shuffler, body: dynamic, mass: 70, lock_rotation: true, mesh: capsule, scale: [0.6, 0.6, 1.8], position: [0, 2, 0.9]}
      - {oid: slider, body: dynamic, mass: 70, lock_rotation: true, mesh: capsule, scale: [0.6, 0.6, 1.8], position: [3.5, 6, 2.1]}
  - {id: physics, bodies: *all}
  - {id: player, actors: [{oid: climber}, {oid: shuffler, step_height: 0.1}, {oid: slider, max_slope_deg: 30}]}
