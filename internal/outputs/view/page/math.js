"use strict";
// Vectors, quaternions and matrices, in doubles. Matrices are column-major, as WebGL expects.

/** @typedef {[number, number, number]} Vec3 */
/** @typedef {[number, number, number, number]} Quat */
/** @typedef {{right: Vec3, up: Vec3, back: Vec3}} Basis */

/** @param {number} x @param {number} low @param {number} high */
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

const vec = {
  /** @param {ArrayLike<number>} cells @param {number} at @returns {Vec3} */
  at: (cells, at) => [cells[at], cells[at + 1], cells[at + 2]],
  /** @param {(axis: number) => number} part @returns {Vec3} */
  of: (part) => [part(0), part(1), part(2)],
  /** @param {number} axis @returns {Vec3} */
  axis: (axis) => [Number(axis === 0), Number(axis === 1), Number(axis === 2)],
  /** @param {Vec3} a @param {Vec3} b @param {number} [times] @returns {Vec3} */
  add: (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times],
  /** @param {Vec3} a @param {Vec3} b @returns {Vec3} */
  sub: (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]],
  /** @param {Vec3} a @param {number} times @returns {Vec3} */
  scale: (a, times) => [a[0] * times, a[1] * times, a[2] * times],
  /** @param {Vec3} a @param {Vec3} b */
  dot: (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2],
  /** @param {Vec3} a @param {Vec3} b @returns {Vec3} */
  cross: (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]],
  /** @param {Vec3} a */
  length: (a) => Math.hypot(a[0], a[1], a[2]),
};

/** @param {Vec3} v */
const normalised = (v) => vec.scale(v, 1 / vec.length(v));

/** @param {ArrayLike<number>} cells @param {number} at the index of a quaternion @param {Vec3} v */
function rotated(cells, at, v) {
  const axis = vec.at(cells, at), twice = vec.scale(vec.cross(axis, v), 2);
  return vec.add(vec.add(v, twice, cells[at + 3]), vec.cross(axis, twice));
}

/** @param {Vec3} back of unit length @param {Vec3} up not parallel to it @returns {Basis} */
function basisOf(back, up) {
  const right = normalised(vec.cross(up, back));
  return { right, up: vec.cross(back, right), back };
}

/**
 * Returns the matrix whose rows are the linear forms that give clip x, y, z and w.
 * @param {number[][]} rows
 */
const matrixOf = (rows) => Float32Array.from({ length: 16 }, (_, i) => rows[i % 4][i >> 2]);

/**
 * Binary search: returns the index of the last item whose key is at most a limit, or −1.
 * @template T
 * @param {ArrayLike<T>} items in rising order
 * @param {number} limit
 * @param {(item: T) => number} [key]
 */
function lastIndexUpTo(items, limit, key = Number) {
  let low = 0, high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Returns the least of 1, 2, 5, 10, 20 and so on that is not below x. @param {number} x */
function roundStep(x) {
  const power = 10 ** Math.floor(Math.log10(x));
  return power * ([1, 2, 5].find((n) => n * power >= x) ?? 10);
}
