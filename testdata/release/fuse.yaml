# A scene for the system in internal/released, which can end a run in each way.
ticks: 60
members:
  - id: scene
    objects: [{oid: ball, mesh: sphere}]
  - id: player
    actors: [{oid: ball}]
  - id: fuse
    fuses: [{oid: ball}]
