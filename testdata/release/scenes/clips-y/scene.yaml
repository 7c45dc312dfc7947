# With y up, glTF clips with each interpolation play forwards, backwards, in loops and by an expression.
name: clips-y
up_axis: y
duration: 3s
inputs:
  - {tick: 100, command: pause, payload: '{"system": "animation"}'}
  - {tick: 110, command: resume, payload: '{"system": "animation"}'}
members:
  - {id: looped, animation: figure.gltf, params: {loop: true}}
  - {id: backwards, animation: figure.gltf, params: {clip: smooth, speed: -0.7}, window: {start: 20}}
  - {id: stepped, animation: figure.gltf, params: {clip: 1, loop: true, speed: 1.3}}
  - {id: driven, animation: figure.gltf, params: {loop: true, time: time*time - 1}, window: {start: 10, end: 150}}
  - id: scene
    objects:
      - {oid: tool, position: [0.2, 0, 0], scale: 0.3}
      - {oid: shard, mesh: "figure.gltf#blade", position: [1.2, 0.4, 0.4], scale: 0.5}
  - {id: parents, parents: [{oid: tool, parent: stepped/tip}]}
  - id: physics
    params: {gravity: 0}
    bodies:
      - {oid: looped/blade, body: kinematic}
      - {oid: tool, body: kinematic}
      - {oid: shard, body: dynamic}
