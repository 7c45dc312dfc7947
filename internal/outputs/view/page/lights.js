"use strict";
// The scene's lights as the shader takes them, and the sun's view for shadows.

const SHADOW_SIZE = 2048;

/**
 * Sums the ambient lights, and lists the others: suns first, and the strongest first.
 * @param {Run} run
 * @param {Lens} lens
 */
function lightsOf({ data, now }, lens) {
  const SUN = 1, POINT = 2, AMBIENT = 3;
  const focus = vec.scale(lens.back, -lens.distance), lamps = [];
  /** @type {Vec3} */
  let ambient = [0, 0, 0];
  for (const at of data.lights) {
    const place = vec.at(now, at + 1), colour = vec.at(now, at + 4), strength = Math.max(...colour);
    if (now[at] === AMBIENT) ambient = vec.add(ambient, colour);
    if (now[at] === SUN) lamps.push({ place: vec.scale(place, -1), point: 0, colour, strength });
    if (now[at] === POINT) {
      const from = vec.sub(place, lens.eye);
      lamps.push({ place: from, point: 1, colour, strength: strength / vec.length(vec.sub(from, focus)) ** 2 });
    }
  }
  const chosen = lamps.sort((a, b) => a.point - b.point || b.strength - a.strength).slice(0, MOST_LIGHTS);
  const lightPlaces = new Float32Array(4 * MOST_LIGHTS), lightColours = new Float32Array(3 * MOST_LIGHTS);
  chosen.forEach((lamp, i) => {
    lightPlaces.set([...lamp.place, lamp.point], 4 * i);
    lightColours.set(lamp.colour, 3 * i);
  });
  return { sun: chosen[0]?.point === 0 ? chosen[0].place : undefined, uniforms: { ambient, lights: chosen.length, lightPlaces, lightColours } };
}

/**
 * Fits the shadow map around what the camera looks at. Its size moves in steps
 * and its place by whole texels, so that shadows do not shimmer.
 * @param {Vec3} sun the way to it
 * @param {Lens} lens
 * @param {Layout} layout
 */
function shadowView(sun, lens, { whole }) {
  const { right, up, back } = basisOf(sun, vec.axis(Math.abs(sun[0]) < 0.9 ? 0 : 1));
  const wanted = lens.distance * Math.max(1.6 * Math.hypot(...lens.spread), 0.5), all = 1.15 * radiusOf(whole);
  const radius = all > 0 && all < 1.3 * wanted ? all : 1.3 ** Math.ceil(Math.log(wanted) / Math.log(1.3));
  const centre = radius === all ? middleOf(whole) : vec.add(lens.eye, lens.back, -lens.distance);
  const texel = (2 * radius) / SHADOW_SIZE, depth = vec.length(vec.sub(centre, middleOf(whole))) + 2 * all + radius;
  /** @param {Vec3} axis */
  const row = (axis) => [...axis, vec.dot(axis, lens.eye) - Math.round(vec.dot(axis, centre) / texel) * texel];
  const matrix = matrixOf([row(right).map((x) => x / radius), row(up).map((x) => x / radius), row(back).map((x) => -x / depth), [0, 0, 0, 1]]);
  return { matrix, texel };
}
