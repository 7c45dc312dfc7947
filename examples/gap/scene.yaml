# A walled yard with a gap in it, for random inputs to find and shrink to explain.
name: gap
duration: 15s
inputs: lap.csv # a lap that misses the gap
members:
  - id: scene
    objects: objects.csv
  - id: physics
    bodies: objects.csv
  - id: player
    actors: [{oid: player}]
  - id: checks
    checks: [{name: stays_inside, objects: player, require: position.y < 21}]
