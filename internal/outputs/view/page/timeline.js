"use strict";
// The time bar: a ruler and the tracks. Dragging on any of them scrubs.

/** The pointer snaps to a marker within this many pixels. */
const MARKER_HIT_RADIUS = 6;

/** @typedef {{track: Track, element: HTMLElement, canvas: HTMLCanvasElement, value: HTMLElement}} TrackRow */

class Timeline {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.events = new EventList(session);
    /** By the tracks' keys. @type {Map<string, TrackRow>} */
    this.rows = new Map();
    /** The session's revision that the rows are of. */
    this.merged = -1;
    /** The canvases are drawn again when this changes. */
    this.drawn = "";
    this.listen(byId("scrubber"), undefined);
    byId("zoom-in").onclick = () => session.timeWindow.zoom(1 / 2);
    byId("zoom-out").onclick = () => session.timeWindow.zoom(2);
    byId("zoom-all").onclick = () => session.timeWindow.showAll();
  }

  /** Gives each track a row. A row outlives a change of its markers, because it may be under the pointer. */
  updateRows() {
    const tracks = mergeTracks(this.session.runs);
    for (const [key, row] of this.rows) {
      if (tracks.has(key)) continue;
      row.element.remove();
      this.rows.delete(key);
    }
    for (const [key, track] of tracks) {
      const row = this.rows.get(key) ?? this.addRow(track);
      row.track.markers = track.markers;
      this.rows.set(key, row);
    }
  }

  /** @param {Track} track @returns {TrackRow} */
  addRow(track) {
    const canvas = make("canvas", ""), value = make("b", ""), area = make("div", "track-area", canvas);
    const label = make("span", "", tinted(make("i", "dot"), TRACK_COLOURS[track.kind]), make("bdi", "clip", track.name), value);
    const element = make("div", `track ${track.kind}`, label, area);
    label.title = `${track.kind}: ${track.name}`;
    element.dataset.track = track.name;
    element.tabIndex = 0;
    element.onkeydown = (event) => {
      if (event.key !== "[" && event.key !== "]") return;
      event.preventDefault();
      this.session.stepToMarker(event.key === "]" ? 1 : -1, this.session.shownRuns.flatMap((run) => markersOf(track, run)));
    };
    element.onmousedown = refuseFocus;
    byId("timeline").append(element);
    this.listen(area, track);
    return { track, element, canvas, value };
  }

  /** @param {HTMLElement} area @param {Track | undefined} track */
  listen(area, track) {
    const { session } = this, { timeWindow } = session;
    /** Returns the tick of the nearest marker of either run, if one is within reach. @param {number} along */
    const markedTick = (along) => {
      const near = (track ? session.shownRuns.map((run) => markersOf(track, run)) : []).flatMap((markers) => {
        const i = lastIndexUpTo(markers, timeWindow.tickAt(along), tickOf);
        return markers.slice(Math.max(i, 0), i + 2).map(tickOf);
      });
      /** @param {number} tick */
      const distance = (tick) => Math.abs(timeWindow.along(tick) - along) * area.clientWidth;
      return near.filter((tick) => distance(tick) <= MARKER_HIT_RADIUS).sort((a, b) => distance(a) - distance(b)).at(0);
    };
    const gestures = new TimeGestures(area, timeWindow, (along) => {
      const tick = markedTick(along);
      if (tick === undefined) session.scrub(along);
      else session.goToExactly(tick);
      session.eventsAsked = tick !== undefined && (track?.kind === "event" || track?.kind === "command");
    });
    area.addEventListener("pointerleave", () => (byId("tip").hidden = true));
    area.addEventListener("wheel", () => (byId("tip").hidden = true), { passive: true });
    area.addEventListener("pointermove", (event) => {
      const along = clamp(gestures.along(event), 0, 1);
      if (event.pointerType !== "touch") this.showTip(track, markedTick(along) ?? Math.round(timeWindow.tickAt(along)), event.clientX, area.getBoundingClientRect().top);
    });
  }

  /** @param {Track | undefined} track @param {number} tick @param {number} x of the tip's middle @param {number} y of its bottom */
  showTip(track, tick, x, y) {
    const { session } = this, tip = byId("tip");
    const parts = (track?.kind === "drift" ? [session.solid] : session.shownRuns).flatMap((run) => {
      const marker = track && markerCovering(markersOf(track, run), tick);
      if (!track || !marker) return [];
      const { heading, lines, missing } = describeMarker(track, marker), shown = lines.slice(0, MAX_UNFOLDED), more = lines.length + missing - shown.length;
      const texts = [heading, ...shown, more > 0 ? `${formatInteger(more)} more: click for the list` : ""].filter(Boolean);
      return [make("div", run === session.solid ? "" : "ghost", track.kind === "drift" ? "" : runLabel(session, run), ...texts.map((text) => make("p", "", ...unbrokenNumbers(text))))];
    });
    tip.replaceChildren(make("p", "faint", `tick ${formatInteger(tick)}`), ...parts);
    tip.hidden = false;
    tip.style.left = "0"; // so that it is measured at its full width
    tip.style.left = `${clamp(x - tip.offsetWidth / 2, 8, innerWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${Math.max(y - tip.offsetHeight - 4, 0)}px`;
  }

  paint() {
    const { session } = this, { timeWindow } = session, scrubber = byId("scrubber");
    if (this.merged !== session.revision) this.updateRows();
    this.merged = session.revision;
    const rows = [...this.rows.values()], key = [scrubber.clientWidth, devicePixelRatio, session.front, session.ghostShown, timeWindow.key].join();
    if (key !== this.drawn) {
      this.drawn = key;
      drawRuler(byIdAs("ruler", HTMLCanvasElement), session);
      for (const { canvas, track } of rows) drawTrack(canvas, track, session);
    }
    const at = timeWindow.along(session.playhead);
    byId("timeline").style.setProperty("--at", `${100 * at}%`);
    byId("timeline").classList.toggle("elsewhere", at < -1e-9 || at > 1 + 1e-9);
    Object.assign(scrubber, { ariaValueMin: session.first, ariaValueMax: session.last, ariaValueNow: session.tick });
    byId("zoom-in").ariaDisabled = String(timeWindow.span < MIN_WINDOW_TICKS + 1e-6);
    byId("zoom-out").ariaDisabled = byId("zoom-all").ariaDisabled = String(!timeWindow.range);
    for (const { track, value } of rows) setText(value, trackValue(track, session));
    this.events.paint(rows.map((row) => row.track));
    if (session.eventsAsked) byId("moment").scrollIntoView({ block: "nearest" });
    session.eventsAsked = false;
  }
}

/** @param {HTMLCanvasElement} canvas @param {Session} session */
function drawRuler(canvas, session) {
  const { ctx, width } = beginCanvas(canvas), { first, last, rate, timeWindow } = session, { from, to, span } = timeWindow;
  const least = Math.max((90 * span) / width, 1) / rate; // seconds between labels
  const step = least <= 10 ? roundStep(least) : [15, 30, 60, 120, 300, 600, 900, 1800].find((s) => s >= least) ?? 3600 * Math.ceil(roundStep(least / 3600));
  ctx.fillStyle = THEME.faint;
  for (let i = Math.ceil(from / rate / step); i * step * rate <= to; i++) {
    const x = Math.round(timeWindow.along(i * step * rate) * width), text = formatTime(i * step, decimalsFor(step));
    ctx.fillRect(x, 6, 1, 12);
    if (x + 4 + ctx.measureText(text).width <= width) ctx.fillText(text, x + 4, 14);
  }
  ctx.fillStyle = "#394253";
  ctx.fillRect(0, 22, width, 4);

  ctx.fillStyle = THEME.faint;
  const [start, end] = timeWindow.visible(session.ticks);
  if (end - start < width / 8 && (timeWindow.range || session.ticks.length <= span)) { // show the available ticks when they are few
    for (const tick of session.ticks.slice(start, end).filter((t) => from <= t && t <= to)) ctx.fillRect(clamp(timeWindow.along(tick) * width - 1, 0, width - 2), 20, 2, 8);
  }
  for (const { kind, tick } of session.pageData.findings.filter((f) => f.kind !== "agreement" && f.tick <= to + 1)) {
    const x = clamp(timeWindow.along(tick), 0, 1) * width;
    ctx.fillStyle = `${FINDING_COLOURS[kind]}90`;
    ctx.fillRect(x, 22, width - x, 4);
    ctx.fillStyle = FINDING_COLOURS[kind];
    if (tick >= from) ctx.fillRect(clamp(x - 1.5, 0, width - 3), 16, 3, 16);
  }

  if (!timeWindow.range) return;
  const thumb = Math.max((span / (last - first)) * width, 6); // where the window lies in the run, as on a scroll bar
  ctx.fillStyle = THEME.hover;
  ctx.fillRect(0, 0, width, 2);
  ctx.fillStyle = THEME.accent;
  ctx.fillRect(((from - first) / (last - first - span)) * (width - thumb), 0, thumb, 2);
}
