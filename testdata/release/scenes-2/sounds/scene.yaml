# A sound on an event, one on a condition, and one that loops.
edition: 2
ticks: 90
members:
  - id: scene
    objects: &all
      - {oid: floor, body: static, mesh: plane}
      - {oid: ball, body: dynamic, mass: 1, mesh: sphere, scale: 0.4, position: [1, 0, 1], restitution: 0.7}
  - {id: physics, bodies: *all}
  - {id: cameras, cameras: [{name: main, position: [0, -3, 1], look_at: [0, 0, 1]}]}
  - id: audio
    params: {camera: main}
    sounds:
      - {name: bounce, file: click.wav, object: ball, on: contact_impulse, gain: impulse / 4}
      - {name: clock, file: click.wav, when: time > 1, gain: 0.2}
      - {name: rattle, file: click.wav, object: ball, when: position.z > 0.8, loop: true}
