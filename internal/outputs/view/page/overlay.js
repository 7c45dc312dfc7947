"use strict";
// The 2D overlay on the picture: the selected object's path, name labels and the axis gizmo.

/** More labels than this would hide the objects. */
const MAX_LABELS = 4;
const MAX_PATH_POINTS = 1500;

/** @typedef {ReturnType<typeof beginCanvas>} Canvas2D */

/** @param {Session} session @param {View} view */
function drawOverlay(session, view) {
  const surface = beginCanvas(byIdAs("overlay", HTMLCanvasElement)), { selected, highlighted, other } = session;
  if (selected >= 0) {
    if (other && session.ghostShown) drawPath(surface, view, other, selected, THEME.ghost);
    drawPath(surface, view, session.solid, selected, "#ffffff");
  }
  const tags = drawPhysics(surface, view, session);
  const named = new Set([...(selected < 0 ? [] : [selected]), ...(highlighted.size <= MAX_LABELS ? highlighted : [])]);
  drawLabels(surface, view, session, [...named], tags);
  drawAxes(surface, view);
}

/**
 * Draws where an object has been, and more faintly where it will go.
 * @param {Canvas2D} surface @param {View} view @param {Run} run @param {number} object @param {string} colour
 */
function drawPath({ ctx, width, height }, view, run, object, colour) {
  const slot = run.slots[object], stride = Math.ceil(run.ticks.length / MAX_PATH_POINTS);
  if (slot < 0) return;
  ctx.strokeStyle = colour;
  ctx.lineWidth = 1.5;
  for (const [first, last, alpha] of [[0, run.frame, 0.8], [run.frame, run.ticks.length - 1, 0.3]]) {
    ctx.globalAlpha = alpha;
    ctx.beginPath();
    for (let f = first, joined = false; f < last + stride; f += stride) {
      const frame = Math.min(f, last), at = run.cells.get(run.at.alive + slot, frame) ? project(view, run.positionAt(slot, frame)) : undefined;
      if (at) ctx[joined ? "lineTo" : "moveTo"](at[0] * width, at[1] * height);
      joined = at !== undefined;
    }
    ctx.stroke();
  }
  ctx.globalAlpha = 1;
}

/** @param {Canvas2D} surface @param {View} view */
function drawAxes({ ctx, height }, view) {
  const x = 42, y = height - 42, LENGTH = 24;
  ctx.font = `700 9px ${THEME.mono}`;
  ctx.textAlign = "center";
  ctx.lineWidth = 1.5;
  for (const axis of [0, 1, 2].sort((a, b) => view.back[a] - view.back[b])) {
    const tipX = x + LENGTH * view.right[axis], tipY = y - LENGTH * view.up[axis];
    ctx.strokeStyle = ctx.fillStyle = PART_COLOURS[axis];
    ctx.beginPath();
    ctx.moveTo(x, y);
    ctx.lineTo(tipX, tipY);
    ctx.stroke();
    ctx.beginPath();
    ctx.arc(tipX, tipY, 7, 0, 2 * Math.PI);
    ctx.fill();
    ctx.fillStyle = THEME.page;
    ctx.fillText("XYZ"[axis], tipX, tipY + 3);
  }
}
