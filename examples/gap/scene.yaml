# A walled yard with a gap in it, for random inputs to find and shrink to explain.
name: gap
duration: 15s
inputs: lap.csv # a lap that misses the gap
members:
  - id: scene
    objects: objects.csv
  - id: physics
    version: 1
    bodies: objects.csv
  - id: player
    version: 1
    actors: [{oid: player}]
  - id: checks
    version: 1
    checks: [{name: stays_inside, objects: player, require: position.y < 21}]
