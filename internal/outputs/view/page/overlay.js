"use strict";
// What is drawn flat over the picture: the chosen object's path, name tags and the axes.

/** More tags than this would hide the objects. */
const MOST_TAGS = 4;
const MOST_PATH_POINTS = 1500;

/** @typedef {ReturnType<typeof sketch>} Sheet */

/** @param {Session} session @param {Lens} lens */
function drawOverlay(session, lens) {
  const sheet = sketch(typed("overlay", HTMLCanvasElement)), { selected, lit, other } = session;
  if (selected >= 0) {
    if (other && session.ghostShown) drawPath(sheet, lens, other, selected, THEME.ghost);
    drawPath(sheet, lens, session.solid, selected, "#ffffff");
  }
  for (const object of new Set([...(lit.size <= MOST_TAGS ? lit : []), ...(selected < 0 ? [] : [selected])])) {
    drawTag(sheet, lens, session, object, lit.has(object) ? THEME.lit : THEME.ink);
  }
  drawAxes(sheet, lens);
}

/**
 * Draws where an object has been, and more faintly where it will go.
 * @param {Sheet} sheet @param {Lens} lens @param {Run} run @param {number} object @param {string} colour
 */
function drawPath({ pen, width, height }, lens, run, object, colour) {
  const slot = run.slots[object], stride = Math.ceil(run.ticks.length / MOST_PATH_POINTS);
  if (slot < 0) return;
  pen.strokeStyle = colour;
  pen.lineWidth = 1.5;
  for (const [first, last, alpha] of [[0, run.frame, 0.8], [run.frame, run.ticks.length - 1, 0.3]]) {
    pen.globalAlpha = alpha;
    pen.beginPath();
    for (let f = first, joined = false; f < last + stride; f += stride) {
      const frame = Math.min(f, last), at = run.cells.get(run.at.alive + slot, frame) ? project(lens, run.positionAt(slot, frame)) : undefined;
      if (at) pen[joined ? "lineTo" : "moveTo"](at[0] * width, at[1] * height);
      joined = at !== undefined;
    }
    pen.stroke();
  }
  pen.globalAlpha = 1;
}

/** @param {Sheet} sheet @param {Lens} lens @param {Session} session @param {number} object @param {string} colour */
function drawTag({ pen, width, height }, lens, session, object, colour) {
  const LONGEST = 40;
  const run = session.holder(object), slot = run.slots[object], { up } = session.show;
  const at = project(lens, vec.add(run.centre(slot), vec.axis(up), run.reach(slot)[up]));
  if (!at || !run.now[run.at.alive + slot]) return;
  const name = [...session.show.objects[object]], text = name.slice(0, LONGEST).join("") + (name.length > LONGEST ? "…" : "");
  pen.font = "600 11.5px system-ui, sans-serif";
  const x = at[0] * width, y = at[1] * height, half = pen.measureText(text).width / 2 + 7;
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(x - half, y - 38, 2 * half, 20, 5);
  pen.fill();
  pen.globalCompositeOperation = "destination-over"; // behind other tags
  pen.fillRect(x - 0.5, y - 18, 1, 16);
  pen.globalCompositeOperation = "source-over";
  pen.fillStyle = THEME.page;
  pen.textAlign = "center";
  pen.fillText(text, x, y - 24);
}

/** @param {Sheet} sheet @param {Lens} lens */
function drawAxes({ pen, height }, lens) {
  const x = 42, y = height - 42, LENGTH = 24;
  pen.font = `700 9px ${THEME.mono}`;
  pen.textAlign = "center";
  pen.lineWidth = 1.5;
  for (const axis of [0, 1, 2].sort((a, b) => lens.back[a] - lens.back[b])) {
    const tipX = x + LENGTH * lens.right[axis], tipY = y - LENGTH * lens.up[axis];
    pen.strokeStyle = pen.fillStyle = PART_COLOURS[axis];
    pen.beginPath();
    pen.moveTo(x, y);
    pen.lineTo(tipX, tipY);
    pen.stroke();
    pen.beginPath();
    pen.arc(tipX, tipY, 7, 0, 2 * Math.PI);
    pen.fill();
    pen.fillStyle = THEME.page;
    pen.fillText("XYZ"[axis], tipX, tipY + 3);
  }
}
