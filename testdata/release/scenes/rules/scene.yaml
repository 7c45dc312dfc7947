# Kernels that use each function of the language, with checks, lights and readouts.
name: rules
duration: 3s
inputs:
  - {tick: 20, push: 0.5, fire: 1}
  - {tick: 30, seat: 1, push: -2}
  - {tick: 40, fire: 0}
members:
  - id: scene
    objects:
      - {oid: floor, mesh: plane}
      - {oid: zone, position: [0, 0, 1]}
      - {oid: ball, mesh: sphere, position: [0, 0, 2]}
      - {oid: flap, position: [5, 0, 3]}
      - {oid: moon, position: [1, 0, 0]}
      - {oid: mote_0, position: [-1.3, 0.2, 0]}
      - {oid: mote_1, position: [-0.3, 0.9, 0.1]}
      - {oid: mote_2, position: [0.7, 1.6, 0.2]}
      - {oid: mote_3, position: [1.7, 2.3, 0.3]}
  - id: parents
    parents: [{oid: moon, parent: mote_0}]
  - id: physics
    bodies:
      - {oid: floor, body: static}
      - {oid: zone, body: static, sensor: true}
      - {oid: ball, body: dynamic, mass: 1}
      - {oid: flap, body: dynamic, mass: 1}
    joints: [{name: hinge, joint: hinge, a: flap, anchor: [4, 0, 3], axis: [0, 1, 0], stiffness: 20}]
  - id: rules
    params: {seed: 7}
    variables:
      - {name: a, objects: mote_*, value: index - 1.5}
      - {name: flag, value: false}
      - {name: n0, objects: mote_*, value: 0}
      - {name: n1, objects: mote_*, value: 0}
      - {name: n2, objects: mote_*, value: 0}
      - {name: n3, objects: mote_*, value: 0}
      - {name: n4, objects: mote_*, value: 0}
      - {name: n5, objects: mote_*, value: 0}
      - {name: n6, objects: mote_*, value: 0}
      - {name: n7, objects: mote_*, value: 0}
      - {name: n8, objects: mote_*, value: 0}
      - {name: n9, objects: mote_*, value: 0}
      - {name: n10, objects: mote_*, value: 0}
      - {name: n11, objects: mote_*, value: 0}
      - {name: n12, objects: mote_*, value: 0}
      - {name: n13, objects: mote_*, value: 0}
      - {name: v0, objects: mote_*, value: '[0, 0, 0]'}
      - {name: v1, objects: mote_*, value: '[0, 0, 0]'}
      - {name: v2, objects: mote_*, value: '[0, 0, 0]'}
      - {name: v3, objects: mote_*, value: '[0, 0, 0]'}
      - {name: v4, objects: mote_*, value: '[0, 0, 0]'}
      - {name: v5, objects: mote_*, value: '[0, 0, 0]'}
      - {name: q0, objects: mote_*, value: 'quat(0, 0, 0, 1)'}
      - {name: q1, objects: mote_*, value: 'quat(0, 0, 0, 1)'}
    kernels:
      - {objects: mote_*, set: a, to: 2*sin(2*time + index)}
      - {objects: mote_*, set: n0, to: 'sin(a) + cos(a) + tan(a/4)'}
      - {objects: mote_*, set: n1, to: 'asin(a/9) + acos(a/9) + atan(a) + atan2(a, -2)'}
      - {objects: mote_*, set: n2, to: 'exp(a) + log(time + 1) + sqrt(time) + pow(time, 1.5) + a^2 + a**3 + 2^a'}
      - {objects: mote_*, set: n3, to: 'radians(a) + degrees(a) - pi*dt/tick'}
      - {objects: mote_*, set: n4, to: 'abs(a) + sign(a) + floor(a) + ceil(a) + round(a) + a % 0.7'}
      - {objects: mote_*, set: n5, to: 'min(a, 0.5) + max(a, 0.5) + clamp(a, -0.5, 0.5) + lerp(2, 5, a) + approach(0, a, 0.4)'}
      - {objects: mote_*, set: n6, to: 'number(-1 < a <= 1) + number(a > 0 and a >= 1 or not (a == 0) && a != 1)'}
      - {objects: mote_*, set: n7, to: 'let d = a*a; if d > 1 { d } else { -d }'}
      - {objects: mote_*, set: n8, to: 'length(position) + distance(position, up) + dot(position, authored.position) + angle(rotation, authored.rotation)'}
      - {objects: mote_*, set: n9, to: 'random() + random(-2, 2)'}
      - {objects: mote_*, set: n10, to: '0.3*a + index'}
      - {objects: mote_*, set: n11, to: 'count("mote_*") + count("mote_*", a > 0) + sum("mote_*", a) + min("mote_*", a) + max("mote_*", a) + number(any("mote_*", a > 1)) + number(all("mote_*", a > -1))'}
      - {objects: mote_*, set: n12, to: 'action("push") + seat(1).push + number(held("fire")) + number(pressed("fire")) + number(released("fire"))'}
      - {objects: mote_*, set: n13, to: 'joint("hinge").position + joint("hinge").speed + joint("hinge").force + object("ball").velocity.z + object("ball").penetration + number(object("ball").touching("floor"))'}
      - {objects: mote_*, set: v0, to: 'position*dt + authored.position'}
      - {objects: mote_*, set: v1, to: '(position == up ? up : position)*(1 + a)'}
      - {objects: mote_*, set: v2, to: 'cross(position, up) + unit(position)*a + clamp_length(position, 1.5)/2 - position*position/[1, 2, 3]'}
      - {objects: mote_*, set: v3, to: 'abs(position) + floor(position) + ceil(position) + round(position) + sign(-position) + min(position, up) + max(position, up) + clamp(position, -up, up)'}
      - {objects: mote_*, set: v4, to: 'lerp(position, up, a) + approach(position, up, 0.3) + rotation*up + rotate(inverse(rotation), vec(a, 1, 2))'}
      - {objects: mote_*, set: v5, to: 'sum("mote_*", position) + min("mote_*", position) + max("mote_*", position)'}
      - {objects: mote_*, set: q0, to: 'axis_angle([1, 2, 3], a) * euler_deg(10*a, 20, time)'}
      - {objects: mote_*, set: q1, to: 'slerp(rotation, quat(1, a, 0, 1), 0.3)'}
      - {objects: mote_*, set: position, to: 'position + [a, -1, 0.5]*dt'}
      - {objects: mote_*, set: position.z, to: 0, when: position.z > 1}
      - {objects: mote_*, set: rotation, to: 'integrate(rotation, [1, a, 0], dt)'}
      - {objects: mote_*, set: scale, to: 1 + a/4}
      - {objects: mote_*, set: scale.x, to: 2 + a/3}
      - {objects: mote_*, set: scale.y, to: 2, when: a > 0}
      - {objects: mote_*, set: rotation.w, to: rotation.w + 0.01}
      - {objects: mote_*, set: color, to: 'lerp(rgb(a, 0, 1), rgba(0, 1, 0, 0.5), time/3)'}
      - {objects: mote_*, set: color.g, to: a}
      - {objects: mote_3, set: enabled, to: time % 1 < 0.7}
      - {objects: moon, set: position, to: 'local_position + [dt, 0, 0]'}
      - {objects: ball, set: impulse, to: '[action("push"), 0, 4]', when: 'touching("floor")'}
      - {objects: ball, set: angular_impulse, to: up*dt}
      - {set: flag, to: 'object("ball").touching("zone") ? true : penetration > 0.0001'}
  - id: checks
    checks:
      - {name: above, objects: ball, require: position.z > 0.4}
      - {name: briefly_low, objects: mote_*, require: a > -1.9, for: 1s}
      - {name: rises, objects: mote_*, require: a > 1.5, at: ever}
      - {name: shallow, require: penetration < 0.05}
      - {name: swung, require: 'joint("hinge").position != 0', at: end}
  - id: lights
    window: {end: 150}
    lights:
      - {light: sun, direction: [1, 2, -3], color: "#fff4e0", intensity: 0.8}
      - {light: sun}
      - {light: ambient, intensity: 0.2}
      - {light: point, position: [0, 0, 5]}
      - {light: point, position: [0, 1, 0], object: mote_3}
      - {light: sun, direction: [1, 0, 0], object: mote_0}
  - id: panel
    window: {start: 10}
    readouts:
      - {name: height, object: ball, value: position.z}
      - {name: flag, value: flag}
      - {name: where, object: moon, value: position}
      - {name: turn, object: mote_1, value: rotation}
      - {name: tint, object: mote_2, value: color}
      - {name: undefined, value: sqrt(1 - time)}
