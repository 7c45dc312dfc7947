"use strict";
// Where the picture is taken from: an orbit that the pointer moves, or a camera of the scene.

/**
 * A camera at one moment. It looks against `back`.
 * @typedef {Basis & {eye: Vec3, spread: [number, number], distance: number, near: number, far: number}} Lens
 * `spread` is the tangents of half the angles of view, and `distance` is to what it looks at.
 */

const ORBIT_SPREAD = Math.tan((19 * Math.PI) / 180);
const STEEPEST = 1.55;

class Camera {
  /** @param {number} up @param {Layout} layout */
  constructor(up, layout) {
    this.layout = layout;
    this.up = vec.axis(up);
    /** Where the eye is at a yaw of 0, so that +x is to the right. */
    this.south = vec.cross(vec.axis(0), this.up);
    this.target = middleOf(layout.focus);
    this.yaw = 0;
    this.pitch = 0;
    this.distance = 1;
    /** The name of the scene's camera that is in use. @type {string | undefined} */
    this.through = undefined;
    /** The orbit keeps to the chosen object. */
    this.following = false;
    /** The orbit is to move, if the chosen object is out of sight. */
    this.revealing = false;
    /** Nobody has moved the orbit, so it fits itself to the window. */
    this.fitting = true;
    this.fittedAspect = 0;
    /** The last that was used. @type {Lens | undefined} */
    this.lens = undefined;
    this.reset();
  }

  reset() {
    this.yaw = 0.5;
    this.pitch = 0.48;
    this.through = undefined;
    this.following = false;
    this.fitting = true;
    this.fittedAspect = 0;
  }

  get basis() {
    const level = vec.add(vec.scale(this.south, Math.cos(this.yaw)), vec.axis(0), Math.sin(this.yaw));
    return basisOf(vec.add(vec.scale(level, Math.cos(this.pitch)), this.up, Math.sin(this.pitch)), this.up);
  }

  /** Moves as close as has every subject in the picture, with even margins. @param {number} aspect */
  fit(aspect) {
    const FILL = 0.86;
    const { right, up, back } = this.basis, middle = middleOf(this.layout.focus);
    /** Returns the nearest eye between the two planes that touch the subjects. @param {Vec3} side @param {number} spread */
    const between = (side, spread) => {
      const [ahead, behind] = [1, -1].map((way) => {
        const normal = vec.add(vec.scale(side, way), back, spread);
        /** @param {Box} box */
        const furthest = (box) => vec.dot(normal, vec.of((i) => (normal[i] > 0 ? box.high : box.low)[i] - middle[i]));
        return this.layout.subjects.reduce((most, box) => Math.max(most, furthest(box)), -Infinity);
      });
      return { shift: (ahead - behind) / 2, distance: (ahead + behind) / (2 * spread) };
    };
    const across = between(right, FILL * ORBIT_SPREAD * aspect), upwards = between(up, FILL * ORBIT_SPREAD);
    this.target = vec.add(vec.add(middle, right, across.shift), up, upwards.shift);
    this.distance = Math.max(across.distance, upwards.distance, 1.3 * radiusOf(this.layout.focus)) || 1;
    this.fittedAspect = aspect;
  }

  /** Goes on as an orbit from wherever the picture is taken now. */
  grab() {
    const { lens } = this;
    if (this.through !== undefined && lens) {
      this.pitch = clamp(Math.asin(clamp(vec.dot(lens.back, this.up), -1, 1)), -STEEPEST, STEEPEST);
      this.yaw = Math.atan2(lens.back[0], vec.dot(lens.back, this.south));
      this.target = vec.add(lens.eye, lens.back, -lens.distance);
      this.distance = (lens.distance * lens.spread[1]) / ORBIT_SPREAD;
    }
    this.through = undefined;
    this.fitting = false;
  }

  /** @param {number} dx @param {number} dy in heights of the picture, as for pan */
  turn(dx, dy) {
    this.grab();
    this.yaw -= 3.5 * dx;
    this.pitch = clamp(this.pitch + 3.5 * dy, -STEEPEST, STEEPEST);
  }

  /** @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.grab();
    const { right, up } = this.basis, metres = 2 * ORBIT_SPREAD * this.distance;
    this.target = vec.add(vec.add(this.target, right, -dx * metres), up, dy * metres);
    this.following = false;
  }

  /** @param {number} factor */
  zoom(factor) {
    this.grab();
    this.distance = clamp(this.distance * factor, this.layout.grain / 100, 100 * (radiusOf(this.layout.whole) || 1));
  }

  /** @param {number} radius of the object */
  follow(radius) {
    this.grab();
    this.following = true;
    this.distance = (4 * (radius || this.layout.grain)) / ORBIT_SPREAD;
  }

  /**
   * @param {Run[]} runs the one in front first
   * @param {Vec3 | undefined} chosen where the chosen object is
   * @param {number} aspect
   * @returns {Lens}
   */
  place(runs, chosen, aspect) {
    if (this.fitting && aspect !== this.fittedAspect) this.fit(aspect);
    if (chosen && this.following) this.target = chosen;
    let lens = this.sceneLens(runs, aspect) ?? this.orbitLens(aspect);
    if (chosen && this.revealing && !project(lens, chosen)?.every((x) => x > 0.03 && x < 0.97)) {
      this.grab();
      this.target = chosen;
      lens = this.orbitLens(aspect);
    }
    this.revealing = false;
    return (this.lens = lens);
  }

  /** @param {number} aspect */
  orbitLens(aspect) {
    const { basis, distance } = this;
    return this.lensAt(vec.add(this.target, basis.back, distance), basis, ORBIT_SPREAD, aspect, distance, distance / 50);
  }

  /** @param {Run[]} runs @param {number} aspect */
  sceneLens(runs, aspect) {
    for (const { data, now } of runs) {
      const at = data.cameras.find((camera) => camera.name === this.through)?.at;
      if (at === undefined || Number.isNaN(now[at])) continue;
      const [right, up, back] = [0, 1, 2].map((axis) => rotated(now, at + 3, vec.axis(axis)));
      const eye = vec.at(now, at), { focus, grain } = this.layout;
      const distance = Math.max(vec.dot(vec.sub(eye, middleOf(focus)), back), 8 * grain);
      const outside = vec.length(vec.of((i) => eye[i] - clamp(eye[i], this.layout.whole.low[i], this.layout.whole.high[i])));
      return this.lensAt(eye, { right, up, back }, Math.tan((now[at + 7] * Math.PI) / 360), aspect, distance, Math.max(grain, outside) / 20);
    }
    return undefined;
  }

  /**
   * @param {Vec3} eye @param {Basis} basis @param {number} spread upwards @param {number} aspect
   * @param {number} distance @param {number} near
   * @returns {Lens}
   */
  lensAt(eye, basis, spread, aspect, distance, near) {
    const { whole } = this.layout, far = 2 * (vec.length(vec.sub(eye, middleOf(whole))) + radiusOf(whole) + distance);
    return { ...basis, eye, spread: [spread * aspect, spread], distance, near, far };
  }
}

/**
 * Returns where a point is in the picture, from 0 to 1 rightwards and downwards, unless it is behind.
 * @param {Lens} lens
 * @param {Vec3} point
 */
function project(lens, point) {
  const from = vec.sub(point, lens.eye), depth = -vec.dot(from, lens.back);
  if (depth < lens.near) return undefined;
  return [0.5 + vec.dot(from, lens.right) / (2 * depth * lens.spread[0]), 0.5 - vec.dot(from, lens.up) / (2 * depth * lens.spread[1])];
}

/** Returns the matrix from metres around the eye to clip space. @param {Lens} lens */
function clipMatrix({ right, up, back, spread, near, far }) {
  return matrixOf([
    [...vec.scale(right, 1 / spread[0]), 0],
    [...vec.scale(up, 1 / spread[1]), 0],
    [...vec.scale(back, (far + near) / (near - far)), (2 * far * near) / (near - far)],
    [...vec.scale(back, -1), 0],
  ]);
}
