edition: 2
rate: 64
ticks: 24
inputs: [{tick: 3, push: 0.5}]
members:
  - {id: sim, program: [python3, sim.py], params: {gain: 4}}
  - {id: checks, checks: [{objects: blue, require: position.x > 0, at: end}]}
