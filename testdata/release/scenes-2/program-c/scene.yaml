# released-sim is sim.c, compiled into a folder on the PATH.
edition: 2
rate: 64
inputs:
  - {tick: 3, push: 0.5, fire: 1}
  - {tick: 6, fire: 0}
members:
  - {id: sim, program: [released-sim], params: {gain: 4}}
