"use strict";
// Finds what is worth looking at: which objects are ground, and where the others go.

/** @typedef {{low: Vec3, high: Vec3}} Box */

/**
 * @typedef {object} Layout
 * @property {Box[]} subjects what the first view takes in
 * @property {Box} focus around the subjects
 * @property {Box} whole around all that was seen, the ground too
 * @property {Set<number>} grounds objects
 * @property {number} grain the size of a smallish object, in metres
 */

/** @param {Box} box */
const middleOf = (box) => vec.scale(vec.add(box.low, box.high), 0.5);

/** @param {Box} box */
const radiusOf = (box) => vec.length(vec.sub(box.high, box.low)) / 2;

/** @param {Box} box */
const cornersOf = (box) => Array.from({ length: 8 }, (_, i) => vec.of((axis) => ((i >> axis) & 1 ? box.high : box.low)[axis]));

/** @param {Box[]} boxes one or more @returns {Box} */
const around = (boxes) => ({
  low: vec.of((axis) => boxes.reduce((least, box) => Math.min(least, box.low[axis]), Infinity)),
  high: vec.of((axis) => boxes.reduce((most, box) => Math.max(most, box.high[axis]), -Infinity)),
});

/**
 * Returns the boxes of a run's living objects at some even frames, the first among them.
 * @param {Run} run
 */
function sightings(run) {
  const MOST = 40000, MOST_FRAMES = 48;
  const slots = run.data.objects.length, last = run.ticks.length - 1, cells = run.cells.first.slice();
  const looks = Math.min(clamp(Math.floor(MOST / slots), 1, MOST_FRAMES), last);
  const seen = [];
  for (let look = 0; look <= looks; look++) {
    run.cells.fill(cells, Math.round((look * last) / (looks || 1)));
    for (let slot = 0; slot < slots; slot++) {
      if (!cells[run.at.alive + slot] || run.meshes[run.data.meshes[slot]].indices === 0) continue;
      const centre = run.centre(slot, cells), reach = run.reach(slot, cells);
      seen.push({ object: run.data.objects[slot], opening: look === 0, low: vec.sub(centre, reach), high: vec.add(centre, reach) });
    }
  }
  return seen;
}

/** @param {Run[]} runs @param {number} up @returns {Layout} */
function survey(runs, up) {
  const seen = runs.flatMap(sightings).filter((box) => Number.isFinite(radiusOf(box)));
  if (seen.length === 0) seen.push({ object: -1, opening: true, low: [-1, -1, -1], high: [1, 1, 1] });
  const opening = seen.some((box) => box.opening) ? seen.filter((box) => box.opening) : seen;
  const radii = opening.map(radiusOf).filter((r) => r > 0).sort((a, b) => a - b);

  // Ground is flat, and a good part of the scene's width.
  const stage = around(opening), level = [0, 3 - up];
  /** @param {Box} box */
  const widths = (box) => level.map((axis) => box.high[axis] - box.low[axis]);
  const floors = opening.filter((box) => box.high[up] - box.low[up] <= 0.3 * Math.min(...widths(box)) && Math.max(...widths(box)) >= 0.4 * Math.max(...widths(stage)));
  const grounds = new Set(floors.map((box) => box.object));

  // What has fallen off the ground, or flown far away, would shrink all else to dots.
  const ground = floors.length > 0 ? around(floors) : undefined, limit = 12 * radiusOf(stage);
  /** @param {Box} box */
  const strayed = (box) => (ground && box.high[up] < Math.min(ground.low[up], stage.low[up])) || vec.length(vec.sub(middleOf(box), middleOf(stage))) > limit;
  /** @type {Box[]} */
  let subjects = seen.filter((box) => !grounds.has(box.object) && !strayed(box));
  if (subjects.length === 0) subjects = opening;

  return { subjects, focus: around(subjects), whole: around(seen), grounds, grain: radii[radii.length >> 2] ?? 1 };
}
