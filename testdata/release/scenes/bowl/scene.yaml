# With y up, hulls, compounds and simple shapes fall into a mesh.
name: bowl
up_axis: y
rate: 50
substeps: 6
duration: 4s
inputs:
  - {tick: 120, command: teleport, payload: '{"object": "bell_b", "position": [-0.4, 0.3, 0]}'}
  - {tick: 130, command: teleport, payload: '{"object": "claw", "position": [0, 0.35, 0]}'}
  - {tick: 131, command: physics.ray, payload: '{"origin": [0, 9, 0], "direction": [0, -1, 0]}'}
  - {tick: 140, command: disable, payload: '{"object": "claw"}'}
  - {tick: 160, command: enable, payload: '{"object": "claw"}'}
members:
  - id: scene
    objects: &objects
      - {oid: floor, body: static, mesh: plane, position: [0, -1, 0]}
      - {oid: bowl, body: static, mesh: bowl.obj, rolling_resistance: 0.05}
      - {oid: box_0, body: dynamic, mesh: box, scale: [0.6, 0.4, 0.5], position: [-1, 1.5, -0.4], rotation_deg: [0, 0, 0], friction: 0.1}
      - {oid: sphere_0, body: dynamic, mesh: sphere, scale: [0.5, 0.5, 0.5], position: [0, 1.5, 0.4], rotation_deg: [13, 0, 29], friction: 0.3}
      - {oid: capsule_0, body: dynamic, mesh: capsule, scale: [0.4, 0.9, 0.4], position: [1, 1.5, -0.4], rotation_deg: [26, 0, 58], friction: 0.5}
      - {oid: cylinder_0, body: dynamic, mesh: cylinder, scale: [0.5, 0.7, 0.5], position: [-1, 2.4, 0.4], rotation_deg: [39, 0, 87], friction: 0.7}
      - {oid: hull_0, body: dynamic, mesh: prism.obj, collider: hull, scale: [0.6, 0.5, 0.6], position: [0, 2.4, -0.4], rotation_deg: [52, 0, 116], friction: 0.1}
      - {oid: box_1, body: dynamic, mesh: box, scale: [0.6, 0.4, 0.5], position: [1, 2.4, 0.4], rotation_deg: [65, 0, 145], friction: 0.3}
      - {oid: sphere_1, body: dynamic, mesh: sphere, scale: [0.5, 0.5, 0.5], position: [-1, 3.3, -0.4], rotation_deg: [78, 0, 174], friction: 0.5}
      - {oid: capsule_1, body: dynamic, mesh: capsule, scale: [0.4, 0.9, 0.4], position: [0, 3.3, 0.4], rotation_deg: [91, 0, 203], friction: 0.7}
      - {oid: cylinder_1, body: dynamic, mesh: cylinder, scale: [0.5, 0.7, 0.5], position: [1, 3.3, -0.4], rotation_deg: [104, 0, 232], friction: 0.1}
      - {oid: hull_1, body: dynamic, mesh: prism.obj, collider: hull, scale: [0.6, 0.5, 0.6], position: [-1, 4.2, 0.4], rotation_deg: [117, 0, 261], friction: 0.3}
      - {oid: box_2, body: dynamic, mesh: box, scale: [0.6, 0.4, 0.5], position: [0, 4.2, -0.4], rotation_deg: [130, 0, 290], friction: 0.5}
      - {oid: sphere_2, body: dynamic, mesh: sphere, scale: [0.5, 0.5, 0.5], position: [1, 4.2, 0.4], rotation_deg: [143, 0, 319], friction: 0.7}
      - {oid: capsule_2, body: dynamic, mesh: capsule, scale: [0.4, 0.9, 0.4], position: [-1, 5.1, -0.4], rotation_deg: [156, 0, 348], friction: 0.1}
      - {oid: cylinder_2, body: dynamic, mesh: cylinder, scale: [0.5, 0.7, 0.5], position: [0, 5.1, 0.4], rotation_deg: [169, 0, 377], friction: 0.3}
      - {oid: hull_2, body: dynamic, mesh: prism.obj, collider: hull, scale: [0.6, 0.5, 0.6], position: [1, 5.1, -0.4], rotation_deg: [182, 0, 406], friction: 0.5}
      - {oid: egg, body: dynamic, mesh: sphere, scale: [0.4, 0.7, 0.5], position: [2, 3, 1], density: 300}
      - {oid: pill, body: dynamic, mesh: capsule, scale: [0.3, 0.9, 0.5], position: [-2, 3, 1], linear_damping: 0.5, angular_damping: 2}
      - {oid: oval, body: dynamic, mesh: cylinder, scale: [0.7, 0.3, 0.4], position: [-2, 3, -1], linear_damping: 0.001}
      - {oid: wedge, body: dynamic, mesh: wedge.stl, scale: [-0.7, 0.7, 0.7], position: [2, 3, -1.5], restitution: 0.5}
      - {oid: hammer, body: dynamic, mass: 9, scale: [0.1, 1, 0.1], position: [0, 7, 0], angular_velocity: [2, 0, 5]}
      - {oid: head, parent: hammer, collider: cylinder, scale: [0.3, 0.5, 0.3], position: [0, 0.5, 0], rotation_deg: [0, 0, 90], density: 7000}
      - {oid: claw, parent: head, collider: sphere, scale: 0.2, position: [0, 0.3, 0], restitution: 0.6}
      - {oid: bell, body: dynamic, mesh: none, collider: none, density: 500, position: [1, 8, 1]}
      - {oid: bell_a, parent: bell, collider: sphere, scale: 0.5, position: [0.4, 0, 0]}
      - {oid: bell_b, parent: bell, collider: box, scale: 0.4, position: [-0.4, 0, 0], mass: 10}
      - {oid: ghost, body: dynamic, collider: none, scale: [1, 2, 3], position: [9, 9, 0], gravity_scale: -0.1, angular_velocity: [1, 6, 0.5]}
  - id: physics
    bodies: *objects
  - id: parents
    parents: *objects
