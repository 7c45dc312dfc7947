"use strict";
// The tracks of the time bar: an input's value, the ticks of a command or an event, and the drift between two runs.

/** @typedef {{name: string, kind: TrackData["kind"] | "drift", markers: Map<Run, Marker[]>}} Track one track, with the markers of both runs */

const TRACK_COLOURS = { input: THEME.accent, command: THEME.warning, event: THEME.good, drift: THEME.highlighted };

/** @param {Marker} marker */
const tickOf = (marker) => marker.tick;

/** @param {Run} run */
const lastTickOf = (run) => run.ticks[run.ticks.length - 1];

/** Returns the tracks of both runs, by their kinds and names. @param {Run[]} runs */
function mergeTracks(runs) {
  /** @type {Map<string, Track>} */
  const tracks = new Map();
  if (runs.length > 1) tracks.set("", { name: "drift, m", kind: "drift", markers: new Map([[runs[0], drift(runs[0], runs[1])]]) });
  for (const run of runs) {
    for (const { name, kind, markers } of run.data.tracks) {
      const key = `${kind} ${name}`, track = tracks.get(key) ?? { name, kind, markers: new Map() };
      tracks.set(key, track);
      track.markers.set(run, markers);
    }
  }
  return tracks;
}

/**
 * Returns the greatest distance between an object's two positions, at each tick that both runs have. Only objects that exist in both count.
 * @param {Run} a @param {Run} b
 * @returns {Marker[]}
 */
function drift(a, b) {
  return a.ticks.flatMap((tick, frame) => {
    const theirs = lastIndexUpTo(b.ticks, tick);
    if (b.ticks[theirs] !== tick) return [];
    let most = 0;
    for (let slot = 0; slot < (a.data.physics?.firstJoint ?? a.byMesh.length); slot++) {
      const otherSlot = b.slots[a.data.objects[slot]];
      const isShape = slot !== a.slots[a.data.objects[slot]];
      if (isShape || otherSlot < 0 || a.isAbsent(slot, frame) || b.isAbsent(otherSlot, theirs)) continue;
      let squared = 0;
      for (let i = 0; i < 3; i++) {
        const own = a.at.position + 3 * slot + i, other = b.at.position + 3 * otherSlot + i;
        squared += a.difference(own, a.cells.get(own, frame), b, other, b.cells.get(other, theirs)) ** 2;
      }
      most = Math.max(most, squared);
    }
    const value = Math.sqrt(most);
    return [{ tick, last: tick, count: 1, low: value, high: value, value }];
  });
}

/** Returns a run's markers. The drift track's belong to both runs. @param {Track} track @param {Run} run */
function markersOf(track, run) {
  return (track.kind === "drift" ? [...track.markers.values()][0] : track.markers.get(run)) ?? [];
}

/** @param {Marker[]} markers @param {number} tick */
function markerCovering(markers, tick) {
  const marker = markers[lastIndexUpTo(markers, tick, tickOf)];
  return marker && tick <= marker.last ? marker : undefined;
}

/** Returns the text for a track's value at the current tick. @param {Track} track @param {Session} session */
function trackValue(track, session) {
  const markers = markersOf(track, session.solid), tick = track.kind === "drift" ? session.tick : session.eventTick, marker = markers[lastIndexUpTo(markers, tick, tickOf)];
  if (track.kind === "input" && tick > lastTickOf(session.solid)) return "";
  if (track.kind === "input") return marker && tick < marker.last ? "…" : formatBrief(marker?.value ?? 0);
  if (track.kind === "drift") return marker?.tick === tick ? formatBrief(marker.value ?? 0) : "";
  return marker && tick <= marker.last ? formatInteger(marker.count) : "";
}

/**
 * Returns a line for each value or event of a marker, a heading if it merges several ticks, and how many events have no line.
 * @param {Track} track
 * @param {Marker} marker
 */
function describeMarker({ name, kind }, { tick, last, count, low = 0, high = 0, value = 0, texts = [] }) {
  const heading = last > tick ? `Ticks ${formatInteger(tick)} to ${formatInteger(last)}, merged to fit the page:` : "";
  if (kind === "input" || kind === "drift") {
    return { heading, lines: [count > 1 ? `${name}: ${formatCount(count, "value")} from ${low} to ${high}` : `${name} = ${value}`], missing: 0 };
  }
  return { heading, lines: texts.map((text) => `${name} ${text}`), missing: count - texts.length };
}

/** @param {HTMLCanvasElement} canvas @param {Track} track @param {Session} session */
function drawTrack(canvas, track, session) {
  const surface = beginCanvas(canvas), { ctx, width, height } = surface, { other } = session;
  ctx.fillStyle = THEME.raised;
  ctx.fillRect(0, 1, width, height - 2);
  /** @param {Run} run */
  const visible = (run) => markersOf(track, run).slice(...session.timeWindow.visible(markersOf(track, run), tickOf));
  const all = session.runs.flatMap(visible), draw = track.kind === "input" || track.kind === "drift" ? drawLevels : drawCounts;
  /** A value holds until its run ends, and no longer. @param {Run} run @param {string} colour @param {number} end */
  const drawUpTo = (run, colour, end) => {
    ctx.save();
    ctx.beginPath();
    ctx.rect(0, 0, clamp(session.timeWindow.along(end) * width + 1, 0, width), height);
    ctx.clip();
    draw(surface, session, visible(run), all, colour);
    ctx.restore();
  };
  if (other && session.ghostShown && track.kind !== "drift") drawUpTo(other, THEME.ghost, lastTickOf(other));
  drawUpTo(session.solid, TRACK_COLOURS[track.kind], Math.min(...(track.kind === "drift" ? session.runs : [session.solid]).map(lastTickOf)));
}

/** @param {Canvas2D} surface @param {Session} session @param {Marker[]} markers @param {Marker[]} all that set the scale @param {string} colour */
function drawLevels({ ctx, width, height }, session, markers, all, colour) {
  const low = all.reduce((least, m) => Math.min(least, m.low ?? 0), 0), high = all.reduce((most, m) => Math.max(most, m.high ?? 0), 0);
  const y = (value = 0) => height - 3.5 - ((value - low) / (high - low || 1)) * (height - 7);
  ctx.beginPath();
  ctx.moveTo(-1, y(0));
  markers.forEach((marker, i) => {
    const x = session.timeWindow.along(marker.tick) * width;
    for (const value of [markers[i - 1]?.value, marker.low, marker.high, marker.value]) ctx.lineTo(x, y(value));
  });
  ctx.lineTo(width + 1, y(markers[markers.length - 1]?.value));
  ctx.lineTo(width + 1, y(0));
  ctx.strokeStyle = colour;
  ctx.fillStyle = `${colour}${colour === THEME.ghost ? "00" : "38"}`;
  ctx.lineWidth = 1.2;
  ctx.fill();
  ctx.stroke();
}

/** @param {Canvas2D} surface @param {Session} session @param {Marker[]} markers @param {Marker[]} all @param {string} colour */
function drawCounts({ ctx, width, height }, session, markers, all, colour) {
  const most = all.reduce((m, marker) => Math.max(m, marker.count), 1);
  ctx.fillStyle = colour;
  const { timeWindow } = session;
  for (const marker of markers.filter((m) => m.last >= timeWindow.from && m.tick <= timeWindow.to)) {
    const [left, right] = [marker.tick, marker.last].map((tick) => clamp(Math.round(timeWindow.along(tick) * width) - 1, 0, width - 2));
    const tall = (height - 6) * (0.3 + 0.7 * Math.sqrt(marker.count / most));
    ctx.fillRect(left, colour === THEME.ghost ? 3 : height - 3 - tall, right - left + 2, tall); // the ghost's bars hang from the top
  }
}
