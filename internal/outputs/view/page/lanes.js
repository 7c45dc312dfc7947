"use strict";
// The rows of the time bar: an input's value, the ticks of a command or an event, and how far two runs are apart.

/** @typedef {{name: string, kind: Lane["kind"] | "drift", marks: Map<Run, Mark[]>}} Strip one lane of both runs */

const LANE_COLOURS = { input: THEME.accent, command: THEME.wary, event: THEME.good, drift: THEME.lit };

/** @param {Mark} mark */
const tickOf = (mark) => mark.tick;

/** @param {Run[]} runs @returns {Strip[]} */
function stripsOf(runs) {
  /** @type {Map<string, Strip>} */
  const strips = new Map();
  if (runs.length > 1) strips.set("", { name: "drift, m", kind: "drift", marks: new Map([[runs[0], drift(runs[0], runs[1])]]) });
  for (const run of runs) {
    for (const { name, kind, marks } of run.data.lanes) {
      const key = `${kind} ${name}`, strip = strips.get(key) ?? { name, kind, marks: new Map() };
      strips.set(key, strip);
      strip.marks.set(run, marks);
    }
  }
  return [...strips.values()];
}

/**
 * Returns the greatest distance between an object's two positions, at each tick that both runs have.
 * @param {Run} a @param {Run} b
 * @returns {Mark[]}
 */
function drift(a, b) {
  return a.ticks.flatMap((tick, frame) => {
    const theirs = lastUpTo(b.ticks, tick);
    if (b.ticks[theirs] !== tick) return [];
    let most = 0;
    for (let slot = 0; slot < a.byMesh.length; slot++) {
      const twin = b.slots[a.data.objects[slot]];
      let squared = 0;
      for (let i = 0; twin >= 0 && i < 3; i++) {
        const own = a.at.position + 3 * slot + i, other = b.at.position + 3 * twin + i;
        squared += a.apart(own, a.cells.get(own, frame), b, other, b.cells.get(other, theirs)) ** 2;
      }
      most = Math.max(most, squared);
    }
    const value = Math.sqrt(most);
    return [{ tick, last: tick, count: 1, low: value, high: value, value }];
  });
}

/** Returns the marks of the run in front, or those that both runs share. @param {Strip} strip @param {Session} session */
function ownMarks(strip, session) {
  return (strip.kind === "drift" ? strip.marks.get(session.runs[0]) : strip.marks.get(session.solid)) ?? [];
}

/** Says what a lane holds at this tick. @param {Strip} strip @param {Session} session */
function laneValue(strip, session) {
  const marks = ownMarks(strip, session), { tick } = session, mark = marks[lastUpTo(marks, tick, tickOf)];
  if (strip.kind === "input") return mark && tick < mark.last ? "…" : brief(mark?.value ?? 0);
  if (strip.kind === "drift") return mark?.tick === tick ? brief(mark.value ?? 0) : "";
  return mark && tick <= mark.last ? grouped(mark.count) : "";
}

/** Says what happened at a mark, a line for each thing. @param {Strip} strip @param {Mark} mark */
function markLines(strip, mark) {
  const span = mark.last > mark.tick ? ` in ticks ${grouped(mark.tick)} to ${grouped(mark.last)}` : "";
  if (strip.kind === "input" || strip.kind === "drift") {
    return [mark.count > 1 ? `${strip.name}: ${counted(mark.count, "value")} from ${mark.low ?? 0} to ${mark.high ?? 0}${span}` : `${strip.name} = ${mark.value ?? 0}`];
  }
  const lines = (mark.texts ?? []).map((text) => `${strip.name} ${text}`), more = mark.count - lines.length;
  return more > 0 ? [...lines, `and ${grouped(more)} more${span}`] : lines;
}

/** @param {HTMLCanvasElement} canvas @param {Strip} strip @param {Session} session */
function drawLane(canvas, strip, session) {
  const sheet = sketch(canvas), { pen, width, height } = sheet, { other } = session;
  pen.fillStyle = THEME.raised;
  pen.fillRect(0, 1, width, height - 2);
  const all = [...strip.marks.values()].flat(), draw = strip.kind === "input" || strip.kind === "drift" ? drawLevels : drawCounts;
  if (other && session.ghostShown && strip.kind !== "drift") draw(sheet, session, strip.marks.get(other) ?? [], all, THEME.ghost);
  draw(sheet, session, ownMarks(strip, session), all, LANE_COLOURS[strip.kind]);
}

/** @param {Sheet} sheet @param {Session} session @param {Mark[]} marks @param {Mark[]} all that set the scale @param {string} colour */
function drawLevels({ pen, width, height }, session, marks, all, colour) {
  const low = all.reduce((least, m) => Math.min(least, m.low ?? 0), 0), high = all.reduce((most, m) => Math.max(most, m.high ?? 0), 0);
  const y = (value = 0) => height - 3.5 - ((value - low) / (high - low || 1)) * (height - 7);
  pen.beginPath();
  pen.moveTo(-1, y(0));
  marks.forEach((mark, i) => {
    const x = session.along(mark.tick) * width;
    for (const value of [marks[i - 1]?.value, mark.low, mark.high, mark.value]) pen.lineTo(x, y(value));
  });
  pen.lineTo(width + 1, y(marks[marks.length - 1]?.value));
  pen.lineTo(width + 1, y(0));
  pen.strokeStyle = colour;
  pen.fillStyle = `${colour}${colour === THEME.ghost ? "00" : "38"}`;
  pen.lineWidth = 1.2;
  pen.fill();
  pen.stroke();
}

/** @param {Sheet} sheet @param {Session} session @param {Mark[]} marks @param {Mark[]} all @param {string} colour */
function drawCounts({ pen, width, height }, session, marks, all, colour) {
  const most = all.reduce((m, mark) => Math.max(m, mark.count), 1);
  pen.fillStyle = colour;
  for (const mark of marks) {
    const tall = (height - 6) * (0.3 + 0.7 * Math.sqrt(mark.count / most));
    pen.fillRect(clamp(Math.round(session.along(mark.tick) * width) - 1, 0, width - 2), colour === THEME.ghost ? 3 : height - 3 - tall, 2, tall); // the ghost's hang from the top
  }
}
