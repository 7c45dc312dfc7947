# A pendulum that is compared within a tolerance. The manifests of this folder differ only in their gravity.
edition: 2
name: swing
ticks: 60
compare: {tolerance: {'*': 1e-5}, resync: 10}
members:
  - {id: scene, objects: &all [{oid: bob, body: dynamic, mesh: sphere, scale: 0.2, position: [1, 0, 0]}]}
  - {id: physics, params: {gravity: 9.81001}, bodies: *all, joints: [{name: pivot, joint: hinge, a: bob, anchor: [0, 0, 0], axis: [0, 1, 0]}]}
