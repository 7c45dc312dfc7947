"use strict";
// Draws joints and contacts over the picture, at a fixed size on the screen.

/** @typedef {NonNullable<ReturnType<typeof jointOf>>} Joint */

/** Collects lines and dots in world space, and paints them in one colour with a dark edge. */
class Pen {
  /** @param {Canvas2D} surface @param {View} view */
  constructor(surface, view) {
    this.surface = surface;
    this.view = view;
    this.lines = new Path2D();
    this.dots = new Path2D();
    this.areas = new Path2D();
  }

  /** @param {Vec3} point */
  pixel(point) {
    const at = project(this.view, point);
    return at && [at[0] * this.surface.width, at[1] * this.surface.height];
  }

  /** Returns the length in metres of a pixel at a point. @param {Vec3} point */
  pixelSize(point) {
    const { view } = this;
    return (2 * vec.dot(vec.sub(view.eye, point), view.back) * view.tanHalfFov[1]) / this.surface.height;
  }

  /** @param {Vec3[]} points */
  line(points, path = this.lines) {
    const pixels = points.map((point) => this.pixel(point) ?? []);
    if (pixels.every((at) => at.length > 0)) pixels.forEach(([x, y], i) => path[i ? "lineTo" : "moveTo"](x, y));
  }

  /** @param {Vec3} point @param {number} radius */
  dot(point, radius) {
    const [x, y] = this.pixel(point) ?? [NaN, NaN];
    this.dots.moveTo(x + radius, y);
    this.dots.arc(x, y, radius, 0, 7);
  }

  /** Draws an arrow of some pixels, and returns its tip. @param {Vec3} from @param {Vec3} way @param {number} pixels */
  arrow(from, way, pixels) {
    const size = this.pixelSize(from), tip = vec.add(from, way, pixels * size), neck = vec.add(tip, way, -6 * size);
    const side = vec.scale(normalised(vec.cross(way, this.view.back)), 3 * size);
    this.line([from, tip]);
    this.line([vec.add(neck, side), tip, vec.sub(neck, side)]);
    return tip;
  }

  /** @param {string} colour @param {number[]} dash */
  paint(colour, dash = []) {
    const { ctx } = this.surface;
    ctx.save();
    ctx.fillStyle = `${colour}48`;
    ctx.fill(this.areas);
    ctx.setLineDash(dash);
    ctx.lineCap = "round";
    Object.assign(ctx, { strokeStyle: `${THEME.page}b0`, lineWidth: 3.6 }).stroke(this.lines);
    Object.assign(ctx, { strokeStyle: colour, lineWidth: 1.6 }).stroke(this.lines);
    ctx.setLineDash([]);
    Object.assign(ctx, { strokeStyle: THEME.page, lineWidth: 2 }).stroke(this.dots);
    Object.assign(ctx, { fillStyle: colour }).fill(this.dots);
    ctx.restore();
  }
}

/** Returns the points of an arc about the z axis of a joint's end. @param {Joint["a"]} end @param {number} radius */
const arcOf = ({ anchor, x, y }, radius, from = 0, to = 2 * Math.PI) => Array.from({ length: 33 }, (_, i) => {
  const angle = from + ((to - from) * i) / 32;
  return vec.add(vec.add(anchor, x, radius * Math.cos(angle)), y, radius * Math.sin(angle));
});

/** @param {Pen} pen @param {Joint} joint @param {number} pixels its radius; with 0, only its anchors are drawn */
function drawJoint(pen, { kind, a, b, min, max, off }, pixels) {
  const r = pixels * pen.pixelSize(a.anchor);
  for (const end of [a, b]) pen.dot(end.anchor, pixels ? 3.2 : 1.6);
  pen.line([a.anchor, b.anchor]);
  if (off || !pixels) return;
  if (kind === "hinge") {
    const free = min === undefined || max === undefined || max - min >= 2 * Math.PI, wedge = free ? [] : [b.anchor, ...arcOf(b, r, min, max), b.anchor];
    pen.line(free ? arcOf(b, r) : wedge);
    pen.line(wedge, pen.areas);
    if (free && (min === undefined) !== (max === undefined)) pen.line([b.anchor, arcOf(b, r, min ?? max)[0]]);
    pen.arrow(vec.add(b.anchor, b.z, -r), b.z, 2.5 * pixels);
    pen.line([a.anchor, vec.add(a.anchor, a.x, 1.25 * r)]);
    pen.dot(vec.add(a.anchor, a.x, 1.25 * r), 2);
  } else if (kind === "slider") {
    const travel = vec.dot(vec.sub(a.anchor, b.anchor), b.z);
    pen.line([min ?? travel - 2 * r, max ?? travel + 2 * r].map((at) => vec.add(b.anchor, b.z, at)));
    for (const at of [min, max]) if (at !== undefined) pen.line(arcOf({ ...b, anchor: vec.add(b.anchor, b.z, at) }, r / 4));
    pen.arrow(a.anchor, b.z, pixels);
  } else if (kind === "ball") {
    const swing = Math.min(max ?? 0, Math.PI), rim = arcOf({ ...b, anchor: vec.add(b.anchor, b.z, r * Math.cos(swing)) }, r * Math.sin(swing));
    pen.line(arcOf({ ...b, x: pen.view.right, y: pen.view.up }, r / 3));
    if (swing) for (const points of [rim, [rim[0], b.anchor, rim[16]], [rim[8], b.anchor, rim[24]]]) pen.line(points);
    pen.line(rim, pen.areas);
    pen.arrow(a.anchor, a.z, 1.3 * pixels);
  } else if (kind === "fixed") {
    pen.line(arcOf({ ...b, x: pen.view.right, y: pen.view.up }, r / 2.5, Math.PI / 4, 2.25 * Math.PI).filter((_, i) => i % 8 === 0));
  }
}

/** Returns the radius in pixels at which a joint stays clear of the others. @param {Pen} pen @param {Joint} joint @param {Joint[]} all */
function roomAt(pen, { a: { anchor } }, all) {
  const distances = all.map(({ a }) => vec.length(vec.sub(a.anchor, anchor)) / pen.pixelSize(anchor));
  return clamp(Math.min(...distances.filter((pixels) => pixels > 1)) / 2.2, 8, 26);
}

/** Draws the marks, and returns the tags that go with them. @param {Canvas2D} surface @param {View} view @param {Session} session */
function drawPhysics(surface, view, session) {
  const { solid, ghost, selected, pageData } = session, newPen = () => new Pen(surface, view);
  /** @type {Tag[]} */
  const labels = [];
  for (const run of ghost ? [ghost, solid] : [solid]) {
    /** @param {string} colour */
    const tint = (colour) => (run === ghost ? THEME.ghost : colour);
    const chosen = run.slots[selected], contacts = PHYSICS_SHOWN.contacts ? contactsOf(run)?.list ?? [] : [];
    const touching = newPen(), dimmed = newPen(), sensed = newPen();
    const anyOwn = contacts.some(([a, b]) => a === chosen || b === chosen), strongest = contacts.reduce((most, c) => Math.max(most, c[2] ?? 0), 1e-9), crowded = contacts.length > 150;
    for (const contact of contacts) {
      const [a, b, force] = contact, origin = vec.at(run.now, run.at.position + 3 * a), own = a === chosen || b === chosen;
      const pen = anyOwn && !own ? dimmed : touching;
      if (force === undefined && b >= 0) sensed.line([run.centre(a), run.centre(b)]);
      if (force === undefined) for (const slot of b < 0 ? [a] : [a, b]) sensed.dot(run.centre(slot), 3);
      const points = Array.from({ length: (contact.length - 6) / 3 }, (_, i) => vec.add(origin, vec.at(contact, 6 + 3 * i)));
      for (const point of points) pen.dot(point, crowded && !own ? 1.5 : 2.8);
      if (points.length === 0 || (contacts.length > 2000 && !own)) continue;
      // The arrow shows how the chosen object is pushed, or else the first.
      const middle = vec.scale(points.reduce((sum, point) => vec.add(sum, point)), 1 / points.length), normal = vec.scale(vec.at(contact, 3), b === chosen ? 1 : -1);
      const tip = pen.arrow(middle, normal, (crowded && !own ? 0.4 : 1) * (16 + 36 * Math.sqrt(force / strongest)));
      if (run === solid && (own || (selected < 0 && contacts.length <= MAX_LISTED))) labels.push([tip, formatForce(force), CONTACT_COLOUR]);
    }
    surface.ctx.globalAlpha = 0.2;
    dimmed.paint(tint(CONTACT_COLOUR));
    surface.ctx.globalAlpha = 1;
    touching.paint(tint(CONTACT_COLOUR));
    sensed.paint(tint(ROLE_COLOURS.sensor), [4, 5]);

    const joints = PHYSICS_SHOWN.joints ? jointsOf(run) : [], on = newPen(), off = newPen(), own = newPen(), joint = jointOf(run, chosen);
    for (const each of joints) {
      if (each.slot === chosen) continue;
      drawJoint(each.off ? off : on, each, joints.length > 300 ? 0 : roomAt(on, each, joints));
      const name = shortName(pageData.objects[each.object]);
      if (run === solid && (joints.length <= 24 || each.off)) labels.push([each.a.anchor, each.off ? `${name}: off` : name, each.off ? THEME.bad : JOINT_COLOUR]);
    }
    if (joint && run.now[run.at.alive + chosen]) drawJoint(own, joint, 40);
    on.paint(tint(JOINT_COLOUR));
    off.paint(tint(THEME.bad), [4, 5]);
    own.paint(tint(joint?.off ? THEME.bad : "#ffffff"), joint?.off ? [4, 5] : []);
  }
  return labels.slice(0, 60);
}

/**
 * Returns the object of the drawn joint that is within a few pixels of a point of the picture, or −1.
 * @param {Run} run @param {View} view @param {number} x @param {number} y both from 0 to 1
 */
function pickJoint(run, view, x, y) {
  const { clientWidth, clientHeight } = byId("picture");
  let nearest = -1, least = 9;
  for (const { a, object } of PHYSICS_SHOWN.joints ? jointsOf(run) : []) {
    const at = project(view, a.anchor), distance = at ? Math.hypot((at[0] - x) * clientWidth, (at[1] - y) * clientHeight) : least;
    if (distance < least) [nearest, least] = [object, distance];
  }
  return nearest;
}
