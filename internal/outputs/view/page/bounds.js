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

/** Returns how many lengths of a ray lie between its start and a box, or 0 if it starts inside or misses. @param {AABB} box @param {Vec3} start @param {Vec3} ray */
function entryOf(box, start, ray) {
  const slabs = [0, 1, 2].map((i) => [(box.low[i] - start[i]) / ray[i], (box.high[i] - start[i]) / ray[i]]);
  const entry = Math.max(...slabs.map((ends) => Math.min(...ends))), exit = Math.min(...slabs.map((ends) => Math.max(...ends)));
  return entry > 0 && entry <= exit * (1 + 1e-9) ? entry : 0;
}

/**
 * An object's AABB at one frame. `moved` is how far the object then is from where the scene put it, if the page starts after tick 0.
 * @typedef {AABB & {object: number, atStart: boolean, atEnd: boolean, moved: Vec3}} Sighting
 */

/** Returns a run's living objects at evenly spaced frames, starting with the first. @param {Run} run */
function sampleBoxes(run) {
  const MAX_BOXES = 40000, MAX_FRAMES = 48;
  const slots = run.data.objects.length, last = run.ticks.length - 1, cells = run.cells.first.slice();
  const looks = Math.min(clamp(Math.floor(MAX_BOXES / slots), 1, MAX_FRAMES), last);
  /** @type {Sighting[]} */
  const seen = [];
  for (let look = 0; look <= looks; look++) {
    run.cells.fill(cells, Math.round((look * last) / (looks || 1)));
    for (let slot = 0; slot < slots; slot++) {
      if (!cells[run.at.alive + slot] || run.meshes[run.data.meshes[slot]].indices === 0) continue;
      const object = run.data.objects[slot], centre = run.centre(slot, cells), halfExtents = run.halfExtents(slot, cells);
      const position = vec.at(cells, run.at.position + 3 * run.slots[object]), moved = vec.sub(position, run.data.origins?.[slot] ?? position);
      seen.push({ object, atStart: look === 0, atEnd: look === looks, moved, low: vec.sub(centre, halfExtents), high: vec.add(centre, halfExtents) });
    }
  }
  return seen;
}

/**
 * Returns a test for the boxes that would shrink the others to dots if they were framed.
 * @param {Sighting[]} seen
 * @param {AABB} stage around the objects as they start
 * @param {AABB | undefined} ground
 * @param {number} up
 * @returns {(box: Sighting) => boolean}
 */
function outlierTest(seen, stage, ground, up) {
  // These are distances from the stage's centre, in its radii. An object that ends beyond GONE has left for good, and counts only while it is NEAR.
  const NEAR = 1, GONE = ground ? 2 : 6, FAR = 12;
  const centre = centreOf(stage), radius = radiusOf(stage);
  /** @param {AABB} box @param {number} radii */
  const beyond = (box, radii) => vec.length(vec.sub(centreOf(box), centre)) > radii * radius;
  const gone = new Set(seen.filter((box) => box.atEnd && beyond(box, GONE)).map((box) => box.object));
  const fallen = ground ? Math.min(ground.low[up], stage.low[up]) : -Infinity;
  return (box) => box.high[up] < fallen || beyond(box, gone.has(box.object) ? NEAR : FAR);
}

/** @param {Run[]} runs @param {number} up @returns {SceneBounds} */
function computeBounds(runs, up) {
  const seen = runs.flatMap(sampleBoxes).filter((box) => Number.isFinite(radiusOf(box)));
  if (seen.length === 0) seen.push({ object: -1, atStart: true, atEnd: true, moved: [0, 0, 0], low: [-1, -1, -1], high: [1, 1, 1] });
  const atStart = seen.some((box) => box.atStart) ? seen.filter((box) => box.atStart) : seen;
  const radii = atStart.map(radiusOf).filter((r) => r > 0).sort((a, b) => a - b);
  const authored = unionOf(atStart.map((box) => ({ low: vec.sub(box.low, box.moved), high: vec.sub(box.high, box.moved) })));

  // An object is ground if it is flat and spans much of the scene's width.
  /** @param {AABB} box */
  const widths = (box) => [0, 3 - up].map((axis) => box.high[axis] - box.low[axis]);
  const floors = atStart.filter((box) => box.high[up] - box.low[up] <= 0.3 * Math.min(...widths(box)) && Math.max(...widths(box)) >= 0.4 * Math.max(...widths(authored)));
  const grounds = new Set(floors.map((box) => box.object)), ground = floors.length > 0 ? unionOf(floors) : undefined;

  // In a page that starts late, a scene with no ground may have moved on as a whole. Then it is framed where it is.
  let isOutlier = outlierTest(seen, authored, ground, up);
  if (!ground && 2 * atStart.filter(isOutlier).length > atStart.length) isOutlier = outlierTest(seen, unionOf(atStart), ground, up);
  const kept = seen.filter((box) => !grounds.has(box.object) && !isOutlier(box));
  const ends = runs.flatMap(jointsOf).flatMap(({ a, b, object, off }) => (off ? [] : [a, b]).map(({ anchor }) => ({ ...atStart[0], object, low: anchor, high: anchor })));
  const anchors = ends.filter((box) => Number.isFinite(radiusOf(box)) && !isOutlier(box));
  const subjects = [...([kept, floors].find((boxes) => boxes.length > 0) ?? atStart), ...anchors];

  return { subjects, focus: unionOf(subjects), whole: unionOf(seen), grounds, smallRadius: radii[radii.length >> 2] ?? 1 };
}
