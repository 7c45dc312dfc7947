"use strict";
// A field over time: a line for each part, dashed for the ghost.

/** @typedef {{run: Run, field: Field, cell: number, slot: number}} Source one object's field in one run; the world's slot is −1 */

/** Returns a field's parts at a frame, or null if it has no value there. @param {Source} source @param {number} frame */
const valuesAt = ({ run, field, cell, slot }, frame) => (field.at !== run.at.alive && run.isAbsent(slot, frame) ? null : run.read(field, cell, frame));

const PLOT_INSET = 8;
const MAX_PLOTTED = 16;
/** A line whose range is less than 1/FLAT_RATIO of the plot's height looks flat. */
const FLAT_RATIO = 25;

/** @param {number} part */
const partColour = (part) => PART_COLOURS[part % PART_COLOURS.length];

/** Returns the least and the greatest finite value, or no numbers if there is none. @param {number[]} values */
function extentOf(values) {
  const finite = values.filter(Number.isFinite), [first] = finite;
  if (finite.length === 0) return [];
  return [finite.reduce((a, b) => Math.min(a, b), first), finite.reduce((a, b) => Math.max(a, b), first)];
}

class Plot {
  /** @param {Session} session @param {Source[]} sources the one in front first */
  constructor(session, sources) {
    this.session = session;
    this.canvas = make("canvas", "plot");
    this.canvas.setAttribute("role", "img");
    this.canvas.setAttribute("aria-label", `${sources[0].field.name} over time`);
    new TimeGestures(this.canvas, session.timeWindow, (along) => session.scrub(along), PLOT_INSET);
    this.sources = sources;
    /** @type {{run: Run, part: number, ticks: number[], values: number[]}[]} */
    this.lines = [];
    /** Parts that lie far apart, as they do far from the origin, are plotted relative to their first values. */
    this.relative = false;
    this.low = 0;
    this.high = 1;
    /** The lines and their paths are made again when this changes. */
    this.key = "";
    /** @type {Path2D[]} */
    this.paths = [];
  }

  /** Reads the values in the time window, and fits the vertical axis to them. */
  measure() {
    this.lines = this.sources.flatMap((source) => {
      const { run, field } = source;
      const [start, end] = this.session.timeWindow.visible(run.ticks), ticks = run.ticks.slice(start, end);
      const frames = ticks.map((_, i) => valuesAt(source, start + i));
      return field.parts.slice(0, MAX_PLOTTED).map((_, part) => ({ run, part, ticks, values: frames.map((values) => values?.[part] ?? NaN) }));
    });
    const extents = () => this.lines.map((line) => extentOf(line.values)), absolute = extents();
    const widestRange = Math.max(...absolute.map(([least = 0, most = 0]) => most - least)), [least = 0, most = 0] = extentOf(absolute.flat());
    this.relative = widestRange > 0 && most - least > FLAT_RATIO * widestRange;
    if (this.relative) {
      const starts = this.lines.map((line) => line.values.find(Number.isFinite) ?? 0);
      for (const line of this.lines) line.values = line.values.map((value) => value - starts[line.part]);
    }
    const [low, high] = this.relative ? extentOf(extents().flat()) : [least, most];
    const margin = high - low > Math.abs(high) * 1e-12 ? (high - low) / 12 : Math.max(Math.abs(high) / 10, 1);
    this.low = low - margin;
    this.high = high + margin;
  }

  paint() {
    const { ctx, width, height } = beginCanvas(this.canvas), { session } = this;
    /** @param {number} tick */
    const x = (tick) => PLOT_INSET + session.timeWindow.along(tick) * (width - 2 * PLOT_INSET);
    /** @param {number} value */
    const y = (value) => 4 + ((this.high - value) / (this.high - this.low)) * (height - 8);
    const key = [width, height, session.timeWindow.key].join();
    if (key !== this.key) {
      this.key = key;
      this.measure();
      this.paths = this.lines.map((line) => tracePath(line.ticks.map(x), line.values.map(y)));
    }

    const step = roundStep((this.high - this.low) / 4), first = Math.ceil(this.low / step);
    const levels = [0, 1, 2, 3, 4].map((i) => (first + i) * step).filter((level) => level <= this.high);
    ctx.fillStyle = THEME.hover;
    for (const level of levels) ctx.fillRect(PLOT_INSET, Math.round(y(level)), width - 2 * PLOT_INSET, 1);
    for (const finding of session.pageData.findings.filter((f) => f.kind !== "agreement")) {
      ctx.fillStyle = `${FINDING_COLOURS[finding.kind]}80`;
      ctx.fillRect(Math.round(x(Math.min(finding.tick, session.last))), 0, 1, height);
    }

    this.lines.forEach(({ run, part }, i) => {
      const ghost = run !== session.solid;
      ctx.strokeStyle = partColour(part);
      ctx.lineWidth = ghost ? 1.2 : 2;
      ctx.setLineDash(ghost ? [3, 3] : []);
      ctx.stroke(this.paths[i]);
    });

    ctx.setLineDash([]);
    ctx.lineWidth = 3;
    ctx.strokeStyle = THEME.raised;
    ctx.fillStyle = THEME.faint;
    for (const level of levels) {
      const text = step < 1e-6 || step >= 1e9 ? formatBrief(level) : level.toFixed(decimalsFor(step)), baseline = Math.max(y(level) - 3, 9);
      ctx.strokeText(text, PLOT_INSET + 3, baseline);
      ctx.fillText(text, PLOT_INSET + 3, baseline);
    }
    ctx.textAlign = "right";
    if (this.relative) ctx.fillText(session.timeWindow.range ? "change from the left edge" : "change from the start", width - PLOT_INSET - 4, 10);
    ctx.fillStyle = THEME.ink;
    ctx.fillRect(Math.round(x(session.playhead)), 0, 1, height);
  }
}

/**
 * Joins points, with a break at each that is not finite. Within one pixel's width it keeps only the extremes.
 * @param {number[]} xs rising
 * @param {number[]} ys
 */
function tracePath(xs, ys) {
  const path = new Path2D();
  for (let i = 0, joined = false; i < xs.length; ) {
    const start = i;
    let low = ys[i], high = ys[i];
    i++;
    if (!Number.isFinite(ys[start])) {
      joined = false;
      continue;
    }
    for (; xs[i] - xs[start] < 0.5 && Number.isFinite(ys[i]); i++) [low, high] = [Math.min(low, ys[i]), Math.max(high, ys[i])];
    if (!joined) path.moveTo(xs[start] - 1, ys[start]); // a lone point shows as a dash
    for (const y of i - start > 1 ? [low, high, ys[i - 1]] : [low]) path.lineTo(xs[start], y);
    joined = true;
  }
  return path;
}
