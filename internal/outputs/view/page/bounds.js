"use strict";
// Computes the bounds that the camera frames: it finds the ground, and where the other objects go over time.

/** @typedef {{low: Vec3, high: Vec3}} AABB */

/**
 * @typedef {object} SceneBounds
 * @property {AABB[]} subjects what the initial view must include
 * @property {AABB} focus around the subjects
 * @property {AABB} whole around all that was seen, the ground too
 * @property {Set<number>} grounds objects
 * @property {number} smallRadius the lower quartile of the objects' radii, in metres
 */

/** @param {AABB} box */
const centreOf = (box) => vec.scale(vec.add(box.low, box.high), 0.5);

/** @param {AABB} box */
const radiusOf = (box) => vec.length(vec.sub(box.high, box.low)) / 2;

/** @param {AABB} box */
const cornersOf = (box) => Array.from({ length: 8 }, (_, i) => vec.of((axis) => ((i >> axis) & 1 ? box.high : box.low)[axis]));

/** @param {AABB[]} boxes one or more @returns {AABB} */
const unionOf = (boxes) => ({
  low: vec.of((axis) => boxes.reduce((least, box) => Math.min(least, box.low[axis]), Infinity)),
  high: vec.of((axis) => boxes.reduce((most, box) => Math.max(most, box.high[axis]), -Infinity)),
});

/**
 * Returns the AABBs of a run's living objects at evenly spaced frames, starting with the first.
 * @param {Run} run
 */
function sampleBoxes(run) {
  const MAX_BOXES = 40000, MAX_FRAMES = 48;
  const slots = run.data.objects.length, last = run.ticks.length - 1, cells = run.cells.first.slice();
  const looks = Math.min(clamp(Math.floor(MAX_BOXES / slots), 1, MAX_FRAMES), last);
  const seen = [];
  for (let look = 0; look <= looks; look++) {
    run.cells.fill(cells, Math.round((look * last) / (looks || 1)));
    for (let slot = 0; slot < slots; slot++) {
      if (!cells[run.at.alive + slot] || run.meshes[run.data.meshes[slot]].indices === 0) continue;
      const centre = run.centre(slot, cells), halfExtents = run.halfExtents(slot, cells);
      seen.push({ object: run.data.objects[slot], atStart: look === 0, low: vec.sub(centre, halfExtents), high: vec.add(centre, halfExtents) });
    }
  }
  return seen;
}

/** @param {Run[]} runs @param {number} up @returns {SceneBounds} */
function computeBounds(runs, up) {
  const seen = runs.flatMap(sampleBoxes).filter((box) => Number.isFinite(radiusOf(box)));
  if (seen.length === 0) seen.push({ object: -1, atStart: true, low: [-1, -1, -1], high: [1, 1, 1] });
  const atStart = seen.some((box) => box.atStart) ? seen.filter((box) => box.atStart) : seen;
  const radii = atStart.map(radiusOf).filter((r) => r > 0).sort((a, b) => a - b);

  // An object is ground if it is flat and spans much of the scene's width.
  const stage = unionOf(atStart), level = [0, 3 - up];
  /** @param {AABB} box */
  const widths = (box) => level.map((axis) => box.high[axis] - box.low[axis]);
  const floors = atStart.filter((box) => box.high[up] - box.low[up] <= 0.3 * Math.min(...widths(box)) && Math.max(...widths(box)) >= 0.4 * Math.max(...widths(stage)));
  const grounds = new Set(floors.map((box) => box.object));

  // Framing an object that has fallen off the ground, or flown far away, would shrink the others to dots.
  const ground = floors.length > 0 ? unionOf(floors) : undefined, limit = 12 * radiusOf(stage);
  /** @param {AABB} box */
  const isOutlier = (box) => (ground && box.high[up] < Math.min(ground.low[up], stage.low[up])) || vec.length(vec.sub(centreOf(box), centreOf(stage))) > limit;
  /** @type {AABB[]} */
  let subjects = seen.filter((box) => !grounds.has(box.object) && !isOutlier(box));
  if (subjects.length === 0) subjects = atStart;

  return { subjects, focus: unionOf(subjects), whole: unionOf(seen), grounds, smallRadius: radii[radii.length >> 2] ?? 1 };
}
