"use strict";
// The tracks of the time bar: an input's value, the ticks of a command or an event, and the drift between two runs.

/** @typedef {{name: string, kind: TrackData["kind"] | "drift", markers: Map<Run, Marker[]>}} Track one track, with the markers of both runs */

const TRACK_COLOURS = { input: THEME.accent, command: THEME.warning, event: THEME.good, drift: THEME.highlighted };

/** @param {Marker} marker */
const tickOf = (marker) => marker.tick;

/** @param {Run[]} runs @returns {Track[]} */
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
  return [...tracks.values()];
}

/**
 * Returns the greatest distance between an object's two positions, at each tick that both runs have.
 * @param {Run} a @param {Run} b
 * @returns {Marker[]}
 */
function drift(a, b) {
  return a.ticks.flatMap((tick, frame) => {
    const theirs = lastIndexUpTo(b.ticks, tick);
    if (b.ticks[theirs] !== tick) return [];
    let most = 0;
    for (let slot = 0; slot < a.byMesh.length; slot++) {
      const otherSlot = b.slots[a.data.objects[slot]];
      let squared = 0;
      for (let i = 0; otherSlot >= 0 && i < 3; i++) {
        const own = a.at.position + 3 * slot + i, other = b.at.position + 3 * otherSlot + i;
        squared += a.difference(own, a.cells.get(own, frame), b, other, b.cells.get(other, theirs)) ** 2;
      }
      most = Math.max(most, squared);
    }
    const value = Math.sqrt(most);
    return [{ tick, last: tick, count: 1, low: value, high: value, value }];
  });
}

/** Returns the markers of the run in front. The drift track's belong to both runs. @param {Track} track @param {Session} session */
function frontMarkers(track, session) {
  return (track.kind === "drift" ? track.markers.get(session.runs[0]) : track.markers.get(session.solid)) ?? [];
}

/** Returns the text for a track's value at the current tick. @param {Track} track @param {Session} session */
function trackValue(track, session) {
  const markers = frontMarkers(track, session), { tick } = session, marker = markers[lastIndexUpTo(markers, tick, tickOf)];
  if (track.kind === "input") return marker && tick < marker.last ? "…" : formatBrief(marker?.value ?? 0);
  if (track.kind === "drift") return marker?.tick === tick ? formatBrief(marker.value ?? 0) : "";
  return marker && tick <= marker.last ? formatInteger(marker.count) : "";
}

/** Returns the lines of text that describe a marker. @param {Track} track @param {Marker} marker */
function markerLines(track, marker) {
  const range = marker.last > marker.tick ? ` in ticks ${formatInteger(marker.tick)} to ${formatInteger(marker.last)}` : "";
  if (track.kind === "input" || track.kind === "drift") {
    return [marker.count > 1 ? `${track.name}: ${formatCount(marker.count, "value")} from ${marker.low ?? 0} to ${marker.high ?? 0}${range}` : `${track.name} = ${marker.value ?? 0}`];
  }
  const lines = (marker.texts ?? []).map((text) => `${track.name} ${text}`), more = marker.count - lines.length;
  return more > 0 ? [...lines, `and ${formatInteger(more)} more${range}`] : lines;
}

/** @param {HTMLCanvasElement} canvas @param {Track} track @param {Session} session */
function drawTrack(canvas, track, session) {
  const surface = beginCanvas(canvas), { ctx, width, height } = surface, { other } = session;
  ctx.fillStyle = THEME.raised;
  ctx.fillRect(0, 1, width, height - 2);
  const all = [...track.markers.values()].flat(), draw = track.kind === "input" || track.kind === "drift" ? drawLevels : drawCounts;
  if (other && session.ghostShown && track.kind !== "drift") draw(surface, session, track.markers.get(other) ?? [], all, THEME.ghost);
  draw(surface, session, frontMarkers(track, session), all, TRACK_COLOURS[track.kind]);
}

/** @param {Canvas2D} surface @param {Session} session @param {Marker[]} markers @param {Marker[]} all that set the scale @param {string} colour */
function drawLevels({ ctx, width, height }, session, markers, all, colour) {
  const low = all.reduce((least, m) => Math.min(least, m.low ?? 0), 0), high = all.reduce((most, m) => Math.max(most, m.high ?? 0), 0);
  const y = (value = 0) => height - 3.5 - ((value - low) / (high - low || 1)) * (height - 7);
  ctx.beginPath();
  ctx.moveTo(-1, y(0));
  markers.forEach((marker, i) => {
    const x = session.along(marker.tick) * width;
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
  for (const marker of markers) {
    const tall = (height - 6) * (0.3 + 0.7 * Math.sqrt(marker.count / most));
    ctx.fillRect(clamp(Math.round(session.along(marker.tick) * width) - 1, 0, width - 2), colour === THEME.ghost ? 3 : height - 3 - tall, 2, tall); // the ghost's bars hang from the top
  }
}
