# Shapes sunk into hollows, corners and spikes of meshes, where many triangles answer at once.
name: crevices
duration: 1.5s
inputs:
  - {tick: 50, command: teleport, payload: '{"object": "step", "position": [-1, 0, 0]}'}
members:
  - id: scene
    objects: &objects
      - {oid: floor, body: static, mesh: plane, scale: [60, 60, 1]}
      - {oid: dimple_box, body: static, mesh: dimple.obj, position: [0, 0, 0]}
      - {oid: box_in_dimple, body: dynamic, mesh: box, scale: [3, 2.5, 2], position: [0.03, -0.02, 1.1], rotation_deg: [0, 0, 20]}
      - {oid: pit_box, body: static, mesh: pit.obj, position: [6, 0, 0]}
      - {oid: box_in_pit, body: dynamic, mesh: box, scale: [1.2, 1, 0.8], position: [6.03, -0.02, 0.6], rotation_deg: [0, 7, 20]}
      - {oid: spikes_box, body: static, mesh: spikes.obj, position: [12, 0, 0]}
      - {oid: box_in_spikes, body: dynamic, mesh: box, scale: [1.5, 1.25, 1], position: [12.03, -0.02, 0.6], rotation_deg: [0, 14, 20]}
      - {oid: dimple_sphere, body: static, mesh: dimple.obj, position: [0, 6, 0]}
      - {oid: sphere_in_dimple, body: dynamic, mesh: sphere, scale: [2.5, 2.5, 2.5], position: [0.03, 5.98, 1.35], rotation_deg: [9, 0, 20]}
      - {oid: pit_sphere, body: static, mesh: pit.obj, position: [6, 6, 0]}
      - {oid: sphere_in_pit, body: dynamic, mesh: sphere, scale: [1, 1, 1], position: [6.03, 5.98, 0.6], rotation_deg: [9, 7, 20]}
      - {oid: spikes_sphere, body: static, mesh: spikes.obj, position: [12, 6, 0]}
      - {oid: sphere_in_spikes, body: dynamic, mesh: sphere, scale: [1.25, 1.25, 1.25], position: [12.03, 5.98, 0.725], rotation_deg: [9, 14, 20]}
      - {oid: dimple_capsule, body: static, mesh: dimple.obj, position: [0, 12, 0]}
      - {oid: capsule_in_dimple, body: dynamic, mesh: capsule, scale: [2, 2, 4.5], position: [0.03, 11.98, 2.35], rotation_deg: [18, 0, 20]}
      - {oid: pit_capsule, body: static, mesh: pit.obj, position: [6, 12, 0]}
      - {oid: capsule_in_pit, body: dynamic, mesh: capsule, scale: [0.8, 0.8, 1.8], position: [6.03, 11.98, 0.6], rotation_deg: [18, 7, 20]}
      - {oid: spikes_capsule, body: static, mesh: spikes.obj, position: [12, 12, 0]}
      - {oid: capsule_in_spikes, body: dynamic, mesh: capsule, scale: [1, 1, 2.25], position: [12.03, 11.98, 1.225], rotation_deg: [18, 14, 20]}
      - {oid: dimple_cylinder, body: static, mesh: dimple.obj, position: [0, 18, 0]}
      - {oid: cylinder_in_dimple, body: dynamic, mesh: cylinder, scale: [2.5, 2.5, 3.5], position: [0.03, 17.98, 1.85], rotation_deg: [27, 0, 20]}
      - {oid: pit_cylinder, body: static, mesh: pit.obj, position: [6, 18, 0]}
      - {oid: cylinder_in_pit, body: dynamic, mesh: cylinder, scale: [1, 1, 1.4], position: [6.03, 17.98, 0.6], rotation_deg: [27, 7, 20]}
      - {oid: spikes_cylinder, body: static, mesh: spikes.obj, position: [12, 18, 0]}
      - {oid: cylinder_in_spikes, body: dynamic, mesh: cylinder, scale: [1.25, 1.25, 1.75], position: [12.03, 17.98, 0.975], rotation_deg: [27, 14, 20]}
      - {oid: dimple_hull, body: static, mesh: dimple.obj, position: [0, 24, 0]}
      - {oid: hull_in_dimple, body: dynamic, mesh: prism.obj, collider: hull, scale: [3, 3, 2.5], position: [0.03, 23.98, 1.35], rotation_deg: [36, 0, 20]}
      - {oid: pit_hull, body: static, mesh: pit.obj, position: [6, 24, 0]}
      - {oid: hull_in_pit, body: dynamic, mesh: prism.obj, collider: hull, scale: [1.2, 1.2, 1], position: [6.03, 23.98, 0.6], rotation_deg: [36, 7, 20]}
      - {oid: spikes_hull, body: static, mesh: spikes.obj, position: [12, 24, 0]}
      - {oid: hull_in_spikes, body: dynamic, mesh: prism.obj, collider: hull, scale: [1.5, 1.5, 1.25], position: [12.03, 23.98, 0.725], rotation_deg: [36, 14, 20]}
      - {oid: bead, body: dynamic, mesh: capsule, scale: 0.5, position: [12.2, 0.3, 2]}
      - {oid: stair, body: static, position: [-5, 0, 0.5]}
      - {oid: step, parent: stair, collider: box, position: [1, 0, 0]}
      - {oid: sitter, body: dynamic, scale: 0.5, position: [-4, 0, 1.25]}
      - {oid: locked, body: dynamic, mesh: sphere, lock_rotation: true, rolling_resistance: 0.1, position: [-5, 5, 0.5], velocity: [2, 0, 0]}
  - id: physics
    bodies: *objects
  - id: parents
    parents: *objects
  - id: panel
    readouts: [{name: deepest, value: penetration}]
