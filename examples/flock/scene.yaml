name: flock
rate: 30
duration: 12s
inputs: inputs.csv
members:
  - id: scene
    objects: objects.csv
  - id: flock
    nests: [{oid: nest_east, birds: 14}, {oid: nest_west}]
    woods: woods.txt
    params: {seed: 7, hunger: 0.08}
  - id: hawks
    hawks: [{oid: player, seat: 0, reach: 1.5}, {oid: rival}]
  - id: patrol
    route: route.csv
  - id: food
    food: [{oid: grain_1}, {oid: grain_2}]
