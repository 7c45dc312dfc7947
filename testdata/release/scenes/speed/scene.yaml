# Shapes slide and roll over seams and inner edges; fast ones hit, graze and bounce.
name: speed
duration: 2s
members:
  - id: scene
    objects: &objects
      - {oid: floor, body: static, mesh: plane, scale: [60, 60, 1]}
      - {oid: deck_box, body: static, mesh: flat.obj, position: [0, 0, 1]}
      - {oid: tile_box_0, body: static, scale: [1, 3, 1], position: [2.5, 0, 0.5], friction: 0.1}
      - {oid: tile_box_1, body: static, scale: [1, 3, 1], position: [3.5, 0, 0.5], friction: 0.1}
      - {oid: slider_box, body: dynamic, mesh: box, scale: [0.6, 0.5, 0.4], position: [-1.5, -0.9, 1.2], velocity: [4, 0.1, 0], friction: 0.02}
      - {oid: roller_box, body: dynamic, mesh: box, scale: [0.6, 0.5, 0.4], position: [-1.5, 0.8, 1.3], rotation_deg: [90, 0, 0], velocity: [3, 0, 0], rolling_resistance: 0.08}
      - {oid: shot_box, body: dynamic, mesh: box, scale: [0.15, 0.125, 0.1], position: [10, 0, 3], velocity: [150, 0, 0], restitution: 0.3}
      - {oid: graze_box, body: dynamic, mesh: box, scale: [0.3, 0.25, 0.2], position: [10, 10.55, 3], velocity: [90, 0, 0], gravity_scale: 0}
      - {oid: post_box, body: static, mesh: sphere, position: [15, 10, 3]}
      - {oid: deck_sphere, body: static, mesh: flat.obj, position: [0, 5, 1]}
      - {oid: tile_sphere_0, body: static, scale: [1, 3, 1], position: [2.5, 5, 0.5], friction: 0.1}
      - {oid: tile_sphere_1, body: static, scale: [1, 3, 1], position: [3.5, 5, 0.5], friction: 0.1}
      - {oid: slider_sphere, body: dynamic, mesh: sphere, scale: [0.5, 0.5, 0.5], position: [-1.5, 4.1, 1.25], velocity: [4, 0.1, 0], friction: 0.02}
      - {oid: roller_sphere, body: dynamic, mesh: sphere, scale: [0.5, 0.5, 0.5], position: [-1.5, 5.8, 1.3], rotation_deg: [90, 0, 0], velocity: [3, 0, 0], rolling_resistance: 0.08}
      - {oid: shot_sphere, body: dynamic, mesh: sphere, scale: [0.125, 0.125, 0.125], position: [10.3, 1, 3], velocity: [150, 0, 0], restitution: 0.3}
      - {oid: graze_sphere, body: dynamic, mesh: sphere, scale: [0.25, 0.25, 0.25], position: [10, 12.575, 3], velocity: [90, 0, 0], gravity_scale: 0}
      - {oid: post_sphere, body: static, mesh: box, position: [15, 12, 3]}
      - {oid: deck_capsule, body: static, mesh: flat.obj, position: [0, 10, 1]}
      - {oid: tile_capsule_0, body: static, scale: [1, 3, 1], position: [2.5, 10, 0.5], friction: 0.1}
      - {oid: tile_capsule_1, body: static, scale: [1, 3, 1], position: [3.5, 10, 0.5], friction: 0.1}
      - {oid: slider_capsule, body: dynamic, mesh: capsule, scale: [0.4, 0.4, 0.9], position: [-1.5, 9.1, 1.45], velocity: [4, 0.1, 0], friction: 0.02}
      - {oid: roller_capsule, body: dynamic, mesh: capsule, scale: [0.4, 0.4, 0.9], position: [-1.5, 10.8, 1.3], rotation_deg: [90, 0, 0], velocity: [3, 0, 0], rolling_resistance: 0.08}
      - {oid: shot_capsule, body: dynamic, mesh: capsule, scale: [0.1, 0.1, 0.225], position: [10.6, 2, 3], velocity: [150, 0, 0], restitution: 0.3}
      - {oid: graze_capsule, body: dynamic, mesh: capsule, scale: [0.2, 0.2, 0.45], position: [10, 14.6, 3], velocity: [90, 0, 0], gravity_scale: 0}
      - {oid: post_capsule, body: static, mesh: cylinder, position: [15, 14, 3]}
      - {oid: deck_cylinder, body: static, mesh: flat.obj, position: [0, 15, 1]}
      - {oid: tile_cylinder_0, body: static, scale: [1, 3, 1], position: [2.5, 15, 0.5], friction: 0.1}
      - {oid: tile_cylinder_1, body: static, scale: [1, 3, 1], position: [3.5, 15, 0.5], friction: 0.1}
      - {oid: slider_cylinder, body: dynamic, mesh: cylinder, scale: [0.5, 0.5, 0.7], position: [-1.5, 14.1, 1.35], velocity: [4, 0.1, 0], friction: 0.02}
      - {oid: roller_cylinder, body: dynamic, mesh: cylinder, scale: [0.5, 0.5, 0.7], position: [-1.5, 15.8, 1.3], rotation_deg: [90, 0, 0], velocity: [3, 0, 0], rolling_resistance: 0.08}
      - {oid: shot_cylinder, body: dynamic, mesh: cylinder, scale: [0.125, 0.125, 0.175], position: [10.9, 3, 3], velocity: [150, 0, 0], restitution: 0.3}
      - {oid: graze_cylinder, body: dynamic, mesh: cylinder, scale: [0.25, 0.25, 0.35], position: [10, 16.625, 3], velocity: [90, 0, 0], gravity_scale: 0}
      - {oid: post_cylinder, body: static, mesh: box, collider: mesh, position: [15, 16, 3]}
      - {oid: deck_hull, body: static, mesh: flat.obj, position: [0, 20, 1]}
      - {oid: tile_hull_0, body: static, scale: [1, 3, 1], position: [2.5, 20, 0.5], friction: 0.1}
      - {oid: tile_hull_1, body: static, scale: [1, 3, 1], position: [3.5, 20, 0.5], friction: 0.1}
      - {oid: slider_hull, body: dynamic, mesh: prism.obj, collider: hull, scale: [0.6, 0.6, 0.5], position: [-1.5, 19.1, 1.25], velocity: [4, 0.1, 0], friction: 0.02}
      - {oid: roller_hull, body: dynamic, mesh: prism.obj, collider: hull, scale: [0.6, 0.6, 0.5], position: [-1.5, 20.8, 1.3], rotation_deg: [90, 0, 0], velocity: [3, 0, 0], rolling_resistance: 0.08}
      - {oid: shot_hull, body: dynamic, mesh: prism.obj, collider: hull, scale: [0.15, 0.15, 0.125], position: [11.2, 4, 3], velocity: [150, 0, 0], restitution: 0.3}
      - {oid: graze_hull, body: dynamic, mesh: prism.obj, collider: hull, scale: [0.3, 0.3, 0.25], position: [10, 18.65, 3], velocity: [90, 0, 0], gravity_scale: 0}
      - {oid: post_hull, body: static, mesh: capsule, position: [15, 18, 3]}
      - {oid: wall, body: static, scale: [0.02, 3, 6], position: [20, 0, 3]}
      - {oid: screen, body: static, mesh: flat.obj, rotation_deg: [0, -90, 0], position: [20, 3.6, 3]}
      - {oid: mallet, body: dynamic, mesh: sphere, scale: 0.1, mass: 10, position: [18.4, -1, 5], velocity: [200, 0, 0], restitution: 1}
      - {oid: pea, body: dynamic, mesh: sphere, scale: 0.05, mass: 0.01, position: [19.4, -1, 5]}
      - {oid: bat, body: kinematic, position: [-10, -10, 0.6], velocity: [8, 0, 0]}
      - {oid: ball, body: dynamic, mesh: sphere, position: [-7, -10, 0.5], restitution: 0.9}
      - {oid: plank, body: dynamic, scale: [1, 0.5, 0.2], position: [-10, -5, 2], rotation_deg: [20, 30, 10], restitution: 1, friction: 0}
      - {oid: cue, body: dynamic, mesh: sphere, position: [-10, 0, 0.5], velocity: [0, 9, 0], restitution: 0.95, rolling_resistance: 0.02}
      - {oid: red, body: dynamic, mesh: sphere, position: [-9.7, 3, 0.5]}
      - {oid: top, body: dynamic, scale: [0.2, 0.3, 0.4], position: [-20, 0, 60], angular_velocity: [600, 1, 0]}
  - id: physics
    bodies: *objects
