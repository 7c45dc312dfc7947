"use strict";
// The scene's lights as shader uniforms, and the sun's projection for the shadow map.

const SHADOW_SIZE = 2048;

/**
 * Sums the ambient lights, and lists the others: suns first, and the strongest first.
 * @param {Run} run
 * @param {View} view
 */
function lightsOf({ data, now }, view) {
  const SUN = 1, POINT = 2, AMBIENT = 3;
  const focus = vec.scale(view.back, -view.distance), lights = [];
  /** @type {Vec3} */
  let ambient = [0, 0, 0];
  for (const at of data.lights) {
    const vector = vec.at(now, at + 1), colour = vec.at(now, at + 4), strength = Math.max(...colour);
    if (now[at] === AMBIENT) ambient = vec.add(ambient, colour);
    if (now[at] === SUN) lights.push({ vector: vec.scale(vector, -1), point: 0, colour, strength });
    if (now[at] === POINT) {
      const from = vec.sub(vector, view.eye);
      lights.push({ vector: from, point: 1, colour, strength: strength / vec.length(vec.sub(from, focus)) ** 2 });
    }
  }
  const chosen = lights.sort((a, b) => a.point - b.point || b.strength - a.strength).slice(0, MAX_LIGHTS);
  const lightPositions = new Float32Array(4 * MAX_LIGHTS), lightColours = new Float32Array(3 * MAX_LIGHTS);
  chosen.forEach((light, i) => {
    lightPositions.set([...light.vector, light.point], 4 * i);
    lightColours.set(light.colour, 3 * i);
  });
  return { sun: chosen[0]?.point === 0 ? chosen[0].vector : undefined, uniforms: { ambient, lights: chosen.length, lightPositions, lightColours } };
}

/**
 * Fits the shadow map around what the camera looks at. Its size changes in steps
 * and its position snaps to whole texels, so that shadows do not shimmer.
 * @param {Vec3} sun the direction towards it
 * @param {View} view
 * @param {SceneBounds} bounds
 */
function shadowView(sun, view, { whole }) {
  const { right, up, back } = basisOf(sun, vec.axis(Math.abs(sun[0]) < 0.9 ? 0 : 1));
  const wanted = view.distance * Math.max(1.6 * Math.hypot(...view.tanHalfFov), 0.5), all = 1.15 * radiusOf(whole);
  const radius = all > 0 && all < 1.3 * wanted ? all : 1.3 ** Math.ceil(Math.log(wanted) / Math.log(1.3));
  const centre = radius === all ? centreOf(whole) : vec.add(view.eye, view.back, -view.distance);
  const texel = (2 * radius) / SHADOW_SIZE, depth = vec.length(vec.sub(centre, centreOf(whole))) + 2 * all + radius;
  /** @param {Vec3} axis */
  const row = (axis) => [...axis, vec.dot(axis, view.eye) - Math.round(vec.dot(axis, centre) / texel) * texel];
  const matrix = matrixOf([row(right).map((x) => x / radius), row(up).map((x) => x / radius), row(back).map((x) => -x / depth), [0, 0, 0, 1]]);
  return { matrix, texel };
}
