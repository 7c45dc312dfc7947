# Four avatars wait, disabled, for players to take their seats.
name: arena
rate: 60
members:
  - id: scene
    objects:
      - {oid: ground, mesh: plane, scale: [20, 20, 1]}
      - {oid: flag, mesh: cylinder, scale: [0.1, 0.1, 2], enabled: false}
      - {oid: red, mesh: capsule, position: [-5, 0, 0.5], color: red, enabled: false}
      - {oid: blue, mesh: capsule, position: [5, 0, 0.5], color: blue, enabled: false}
      - {oid: green, mesh: capsule, position: [0, -5, 0.5], color: green, enabled: false}
      - {oid: gold, mesh: capsule, position: [0, 5, 0.5], color: gold, enabled: false}
  - id: arena
    avatars: &players
      - {oid: red, seat: 0}
      - {oid: blue, seat: 1}
      - {oid: green, seat: 2}
      - {oid: gold, seat: 3}
  - id: players
    version: 1
    actors: *players
