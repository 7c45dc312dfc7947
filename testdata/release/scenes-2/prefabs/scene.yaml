# Copies with a joint and a child are spawned, refused, despawned and spawned again.
edition: 2
ticks: 120
inputs:
  - {tick: 2, command: spawn, payload: {prefab: bolas, position: [-3, 0, 1], velocity: [9, 0, 1]}}
  - {tick: 9, command: spawn, payload: {prefab: bolas, position: [0, -3, 2], rotation_deg: [0, 20, 90]}}
  - {tick: 12, command: spawn, payload: {prefab: bolas}}
  - {tick: 50, command: despawn, payload: {object: tail@0}}
  - {tick: 50, command: spawn, payload: {prefab: bolas, position: [0.2, 0, 3]}}
members:
  - {id: scene, objects: [{oid: floor, mesh: plane}, {oid: target, position: [0, 0, 0.5]}]}
  - id: bolas
    params: {copies: 2}
    objects:
      - {oid: nose, mesh: sphere, scale: 0.3}
      - {oid: tail, mesh: sphere, scale: 0.3, position: [-0.6, 0.2, 0]}
      - {oid: flag, scale: 0.1, position: [0, 0, 0.3]}
  - {id: scenegraph, parents: [{oid: flag, parent: nose}]}
  - id: physics
    bodies: [{oid: floor, body: static}, {oid: target, body: dynamic, mass: 30}, {oid: nose, body: dynamic}, {oid: tail, body: dynamic, velocity: [0, 2, 0]}]
    joints: [{name: cord, joint: distance, a: nose, b: tail, max: 0.8}]
