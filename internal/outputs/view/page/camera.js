"use strict";
// The camera: either an orbit camera that the pointer controls, or one of the scene's cameras.

/**
 * A camera's pose and projection for one frame. It looks along −`back`.
 * @typedef {Basis & {eye: Vec3, tanHalfFov: [number, number], distance: number, near: number, far: number}} View
 * `tanHalfFov` is horizontal and then vertical, and `distance` is to the point that it looks at.
 */

const ORBIT_TAN_HALF_FOV = Math.tan((19 * Math.PI) / 180);
const MAX_PITCH = 1.55;

class Camera {
  /** @param {number} up @param {SceneBounds} bounds */
  constructor(up, bounds) {
    this.bounds = bounds;
    this.up = vec.axis(up);
    /** The direction towards the eye at a yaw of 0, so that +x is to the right. */
    this.south = vec.cross(vec.axis(0), this.up);
    this.target = centreOf(bounds.focus);
    this.yaw = 0;
    this.pitch = 0;
    this.distance = 1;
    /** The name of the scene's camera that is in use. @type {string | undefined} */
    this.sceneCamera = undefined;
    /** The orbit follows the selected object. */
    this.following = false;
    /** On the next frame, the orbit moves to the selected object if that is out of view. */
    this.revealing = false;
    /** Nobody has moved the orbit, so it fits itself to the window. */
    this.fitting = true;
    this.fittedAspect = 0;
    /** The view of the last frame drawn. @type {View | undefined} */
    this.view = undefined;
    this.reset();
  }

  reset() {
    this.yaw = 0.5;
    this.pitch = 0.48;
    this.sceneCamera = undefined;
    this.following = false;
    this.fitting = true;
    this.fittedAspect = 0;
  }

  get basis() {
    const level = vec.add(vec.scale(this.south, Math.cos(this.yaw)), vec.axis(0), Math.sin(this.yaw));
    return basisOf(vec.add(vec.scale(level, Math.cos(this.pitch)), this.up, Math.sin(this.pitch)), this.up);
  }

  /** Moves as close as possible with every subject in view, and equal margins. @param {number} aspect */
  fit(aspect) {
    const FILL = 0.86;
    const { right, up, back } = this.basis, middle = centreOf(this.bounds.focus);
    /** Returns the eye at which two opposite frustum planes touch the subjects. @param {Vec3} side @param {number} tanHalfFov */
    const between = (side, tanHalfFov) => {
      const [ahead, behind] = [1, -1].map((way) => {
        const normal = vec.add(vec.scale(side, way), back, tanHalfFov);
        /** @param {AABB} box */
        const furthest = (box) => vec.dot(normal, vec.of((i) => (normal[i] > 0 ? box.high : box.low)[i] - middle[i]));
        return this.bounds.subjects.reduce((most, box) => Math.max(most, furthest(box)), -Infinity);
      });
      return { shift: (ahead - behind) / 2, distance: (ahead + behind) / (2 * tanHalfFov) };
    };
    const across = between(right, FILL * ORBIT_TAN_HALF_FOV * aspect), upwards = between(up, FILL * ORBIT_TAN_HALF_FOV);
    this.target = vec.add(vec.add(middle, right, across.shift), up, upwards.shift);
    this.distance = Math.max(across.distance, upwards.distance, 1.3 * radiusOf(this.bounds.focus)) || 1;
    this.fittedAspect = aspect;
  }

  /** Switches to the orbit camera, starting from the current view. */
  switchToOrbit() {
    const { view } = this;
    if (this.sceneCamera !== undefined && view) {
      this.pitch = clamp(Math.asin(clamp(vec.dot(view.back, this.up), -1, 1)), -MAX_PITCH, MAX_PITCH);
      this.yaw = Math.atan2(view.back[0], vec.dot(view.back, this.south));
      this.target = vec.add(view.eye, view.back, -view.distance);
      this.distance = (view.distance * view.tanHalfFov[1]) / ORBIT_TAN_HALF_FOV;
    }
    this.sceneCamera = undefined;
    this.fitting = false;
  }

  /** @param {number} dx @param {number} dy in heights of the picture, as for pan */
  turn(dx, dy) {
    this.switchToOrbit();
    this.yaw -= 3.5 * dx;
    this.pitch = clamp(this.pitch + 3.5 * dy, -MAX_PITCH, MAX_PITCH);
  }

  /** @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.switchToOrbit();
    const { right, up } = this.basis, metres = 2 * ORBIT_TAN_HALF_FOV * this.distance;
    this.target = vec.add(vec.add(this.target, right, -dx * metres), up, dy * metres);
    this.following = false;
  }

  /**
   * Moves towards a point of the picture, or away from it, so that it stays where it is. A followed object stays in the middle instead.
   * @param {number} factor by which the distance grows
   * @param {number} [x] from 0 at the left to 1
   * @param {number} [y] from 0 at the top to 1
   * @param {AABB} [box] around the object that is drawn there, which gives the point its depth
   */
  zoom(factor, x = 0.5, y = 0.5, box = undefined) {
    this.switchToOrbit();
    const { right, up, back } = this.basis, eye = vec.add(this.target, back, this.distance);
    const aspect = this.view ? this.view.tanHalfFov[0] / this.view.tanHalfFov[1] : 1;
    const aside = vec.scale(vec.add(vec.scale(right, (2 * x - 1) * aspect), up, 1 - 2 * y), this.following ? 0 : ORBIT_TAN_HALF_FOV);
    const ray = vec.sub(aside, back), depth = (box && !this.following && entryOf(box, eye, ray)) || this.distance;
    const nearest = Math.min(this.bounds.smallRadius / 100, depth), furthest = Math.max(100 * (radiusOf(this.bounds.whole) || 1), depth);
    this.distance = clamp(depth * factor, nearest, furthest);
    this.target = vec.add(vec.add(eye, ray, depth - this.distance), back, -this.distance);
  }

  /** Puts the orbit in a given place. @param {Vec3} target @param {number} distance @param {number} yaw @param {number} pitch */
  orbit(target, distance, yaw, pitch) {
    Object.assign(this, { target, distance, yaw, pitch: clamp(pitch, -MAX_PITCH, MAX_PITCH), sceneCamera: undefined, fitting: false, revealing: false });
  }

  /** @param {number} radius of the object */
  follow(radius) {
    this.switchToOrbit();
    this.following = true;
    this.distance = (4 * (radius || this.bounds.smallRadius)) / ORBIT_TAN_HALF_FOV;
  }

  /**
   * @param {Run[]} runs the one in front first
   * @param {Vec3 | undefined} selected the selected object's position
   * @param {number} aspect
   * @returns {View}
   */
  place(runs, selected, aspect) {
    if (this.fitting && aspect !== this.fittedAspect) this.fit(aspect);
    if (selected && this.following) this.target = selected;
    let view = this.sceneCameraView(runs, aspect) ?? this.orbitView(aspect);
    if (selected && this.revealing && !project(view, selected)?.every((x) => x > 0.03 && x < 0.97)) {
      this.view = view; // there is no earlier one at the first frame
      this.switchToOrbit();
      this.target = selected;
      view = this.orbitView(aspect);
    }
    this.revealing = false;
    this.view = view;
    return view;
  }

  /** @param {number} aspect */
  orbitView(aspect) {
    const { basis, distance } = this;
    return this.viewAt(vec.add(this.target, basis.back, distance), basis, ORBIT_TAN_HALF_FOV, aspect, distance, distance / 50);
  }

  /** @param {Run[]} runs @param {number} aspect */
  sceneCameraView(runs, aspect) {
    for (const { data, now } of runs) {
      const at = data.cameras.find((camera) => camera.name === this.sceneCamera)?.at;
      if (at === undefined || Number.isNaN(now[at])) continue;
      const [right, up, back] = [0, 1, 2].map((axis) => rotated(now, at + 3, vec.axis(axis)));
      const eye = vec.at(now, at), { focus, smallRadius } = this.bounds;
      const distance = Math.max(vec.dot(vec.sub(eye, centreOf(focus)), back), 8 * smallRadius);
      const outside = vec.length(vec.of((i) => eye[i] - clamp(eye[i], this.bounds.whole.low[i], this.bounds.whole.high[i])));
      return this.viewAt(eye, { right, up, back }, Math.tan((now[at + 7] * Math.PI) / 360), aspect, distance, Math.max(smallRadius, outside) / 20);
    }
    return undefined;
  }

  /**
   * @param {Vec3} eye @param {Basis} basis @param {number} tanHalfFov vertical @param {number} aspect
   * @param {number} distance @param {number} near
   * @returns {View}
   */
  viewAt(eye, basis, tanHalfFov, aspect, distance, near) {
    const { whole } = this.bounds, far = 2 * (vec.length(vec.sub(eye, centreOf(whole))) + radiusOf(whole) + distance);
    return { ...basis, eye, tanHalfFov: [tanHalfFov * aspect, tanHalfFov], distance, near, far };
  }
}

/**
 * Returns where a point is in the picture, from 0 to 1 rightwards and downwards, or undefined if it is behind the camera.
 * @param {View} view
 * @param {Vec3} point
 */
function project(view, point) {
  const from = vec.sub(point, view.eye), depth = -vec.dot(from, view.back);
  if (depth < view.near) return undefined;
  return [0.5 + vec.dot(from, view.right) / (2 * depth * view.tanHalfFov[0]), 0.5 - vec.dot(from, view.up) / (2 * depth * view.tanHalfFov[1])];
}

/** Returns the matrix from eye-relative world space to clip space. @param {View} view */
function clipMatrix({ right, up, back, tanHalfFov, near, far }) {
  return matrixOf([
    [...vec.scale(right, 1 / tanHalfFov[0]), 0],
    [...vec.scale(up, 1 / tanHalfFov[1]), 0],
    [...vec.scale(back, (far + near) / (near - far)), (2 * far * near) / (near - far)],
    [...vec.scale(back, -1), 0],
  ]);
}
