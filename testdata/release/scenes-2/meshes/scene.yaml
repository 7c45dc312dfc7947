# Mesh files that each replay decodes again: glTF extensions, COLLADA, and an OBJ file of convex pieces.
edition: 2
ticks: 72
members:
  - {id: clip, animation: extensions.gltf}
  - id: scene
    objects: &all
      - {oid: floor, body: static, mesh: plane}
      - {oid: turned, body: dynamic, mesh: wedge.dae, position: [0, 5, 1]}
      - {oid: unturned, body: dynamic, mesh: "wedge.dae#Z_UP", position: [2, 5, 1]}
      - {oid: whole, body: dynamic, mesh: extensions.gltf, position: [6, 8, 1], scale: 0.3}
  - {id: physics, bodies: *all}
  - {id: rock, robot: rock.urdf, params: {base: free, position: [-3, 5, 0.6], rotation_deg: [20, 30, 0]}}
