"use strict";
// Places the labels on the picture, so that they cover neither each other, nor what they name, nor the controls.

/** @typedef {[point: Vec3, text: string, colour: string]} Tag a small label of a joint or a force */
/** @typedef {{x: number, y: number, width: number, height: number}} Rect in pixels of the picture */

/** A label lies this many pixels from its point, as near as there is space. */
const LABEL_DISTANCES = [18, 38, 60, 84];
/** The directions in which space is sought, best first. y points down. */
const LABEL_DIRECTIONS = [[0, -1], [0.7, -0.7], [-0.7, -0.7], [1, 0], [-1, 0], [0.7, 0.7], [-0.7, 0.7], [0, 1]];
/** An object that is larger than this many pixels can spare some for labels. */
const LARGEST_KEPT_CLEAR = 120;
const LONGEST_LABEL = 40;

/** @param {Rect} a @param {Rect} b */
const overlap = (a, b) => a.x < b.x + b.width + 2 && b.x < a.x + a.width + 2 && a.y < b.y + b.height + 2 && b.y < a.y + a.height + 2;

class LabelLayout {
  /** @param {Canvas2D} surface @param {View} view */
  constructor(surface, view) {
    this.surface = surface;
    this.pen = new Pen(surface, view);
    const picture = surface.ctx.canvas.getBoundingClientRect();
    const controls = [...document.querySelectorAll("#readouts, #flags button, #layers button")].map((element) => element.getBoundingClientRect());
    /** @type {Rect[]} */
    this.taken = controls.map(({ x, y, width, height }) => ({ x: x - picture.x, y: y - picture.y, width, height }));
    /** @type {{rect: Rect, from: number[], text: string, font: string, colour: string, filled: boolean}[]} */
    this.labels = [];
  }

  /** Keeps labels off some points and what lies between them, unless that is large. @param {Vec3[]} points @param {number} margin in pixels */
  keepClear(points, margin) {
    const pixels = points.map((point) => this.pen.pixel(point) ?? [NaN, NaN]);
    const [[x, right], [y, bottom]] = [0, 1].map((axis) => [Math.min(...pixels.map((at) => at[axis])) - margin, Math.max(...pixels.map((at) => at[axis])) + margin]);
    if (Math.max(right - x, bottom - y) <= LARGEST_KEPT_CLEAR) this.taken.push({ x, y, width: right - x, height: bottom - y });
  }

  /** Places a label near a point. Where there is no space, it is left out. @param {Tag} tag @param {boolean} filled as an object's name is */
  add([point, text, colour], filled) {
    const { ctx, width: right, height: bottom } = this.surface, from = this.pen.pixel(point), font = `600 ${filled ? 11.5 : 11}px system-ui, sans-serif`;
    if (!from) return;
    ctx.font = font;
    const width = ctx.measureText(text).width + (filled ? 14 : 8), height = filled ? 20 : 16;
    const places = LABEL_DISTANCES.flatMap((distance) => LABEL_DIRECTIONS.map(([dx, dy]) =>
      ({ x: from[0] + dx * distance + ((Math.sign(dx) - 1) * width) / 2, y: from[1] + dy * distance + ((Math.sign(dy) - 1) * height) / 2, width, height })));
    const rect = places.find((r) => r.x >= 0 && r.y >= 0 && r.x + width <= right && r.y + height <= bottom && !this.taken.some((other) => overlap(r, other)));
    if (!rect) return;
    this.taken.push(rect);
    this.labels.push({ rect, from, text, font, colour, filled });
  }

  /** Draws all the leader lines first, so that none crosses a text. */
  draw() {
    const { ctx } = this.surface;
    for (const { rect: { x, y, width, height }, from, colour } of this.labels) {
      const line = new Path2D(`M${from[0]} ${from[1]}L${clamp(from[0], x + 2, x + width - 2)} ${clamp(from[1], y + 2, y + height - 2)}`);
      Object.assign(ctx, { strokeStyle: colour, lineWidth: 0.8 }).stroke(line);
    }
    for (const { rect: { x, y, width, height }, text, font, colour, filled } of this.labels) {
      ctx.beginPath();
      ctx.roundRect(x, y, width, height, 4);
      Object.assign(ctx, { fillStyle: filled ? colour : `${THEME.page}d8` }).fill();
      Object.assign(ctx, { font, textAlign: "center", fillStyle: filled ? THEME.page : colour }).fillText(text, x + width / 2, y + height / 2 + 4);
    }
  }
}

/** Names objects, and writes tags. Those that come first get the best places. @param {Canvas2D} surface @param {View} view @param {Session} session @param {number[]} objects @param {Tag[]} tags */
function drawLabels(surface, view, session, objects, tags) {
  const layout = new LabelLayout(surface, view), { highlighted, pageData: { up, objects: names } } = session;
  /** @type {Tag[]} */
  const titles = [];
  for (const object of objects) {
    const run = session.runWith(object), box = run.boundsOf(object), name = [...names[object]];
    if (!run.now[run.at.alive + run.slots[object]]) continue;
    const top = vec.add(centreOf(box), vec.axis(up), (box.high[up] - box.low[up]) / 2);
    layout.keepClear(cornersOf(box), 0);
    titles.push([top, name.slice(0, LONGEST_LABEL).join("") + (name.length > LONGEST_LABEL ? "…" : ""), highlighted.has(object) ? THEME.highlighted : THEME.ink]);
  }
  for (const [point] of tags) layout.keepClear([point], 10);
  for (const title of titles) layout.add(title, true);
  for (const tag of tags) layout.add(tag, false);
  layout.draw();
}
