"use strict";
// The time bar: a ruler and the tracks. Dragging on any of them scrubs.

/** The pointer snaps to a marker within this many pixels. */
const MARKER_HIT_RADIUS = 6;

class Timeline {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    /** Cache keys for the canvases and for the list of the current tick's events. */
    this.drawn = "";
    this.listed = "";
    this.listen(byId("scrubber"), undefined);
    byId("scrubber").setAttribute("aria-valuemin", String(session.first));
    byId("scrubber").setAttribute("aria-valuemax", String(session.last));
    this.rows = mergeTracks(session.runs).map((track) => {
      const canvas = make("canvas", ""), value = make("b", ""), area = make("div", "track-area", canvas);
      const label = make("span", "", tinted(make("i", "dot"), TRACK_COLOURS[track.kind]), make("bdi", "clip", track.name), value);
      label.title = `${track.kind}: ${track.name}`;
      const row = make("div", `track ${track.kind}`, label, area);
      row.dataset.track = track.name;
      byId("timeline").append(row);
      this.listen(area, track);
      return { track, canvas, value };
    });
  }

  /** @param {HTMLElement} area @param {Track | undefined} track */
  listen(area, track) {
    const { session } = this, tip = byId("tip");
    /** @param {number} along */
    const tickAt = (along) => session.first + along * (session.last - session.first);
    /** @param {number} along */
    const markerAt = (along) => {
      const markers = track ? frontMarkers(track, session) : [], i = lastIndexUpTo(markers, tickAt(along), tickOf);
      /** @param {Marker} marker */
      const distance = (marker) => Math.abs(session.along(marker.tick) - along) * area.clientWidth;
      return [markers[i], markers[i + 1]].filter((marker) => marker && distance(marker) <= MARKER_HIT_RADIUS).sort((a, b) => distance(a) - distance(b)).at(0);
    };
    onDrag(area, (along) => session.goTo(markerAt(along)?.tick ?? tickAt(along)));
    area.addEventListener("pointerleave", () => (tip.hidden = true));
    area.addEventListener("pointermove", (event) => {
      const box = area.getBoundingClientRect(), along = clamp((event.clientX - box.left) / box.width, 0, 1), marker = markerAt(along);
      const lines = track && marker ? markerLines(track, marker) : [];
      tip.replaceChildren(make("p", "faint", `tick ${formatInteger(marker?.tick ?? Math.round(tickAt(along)))}`), ...lines.map((line) => make("p", "", line)));
      tip.hidden = false;
      tip.style.left = "0"; // so that it is measured at its full width
      tip.style.left = `${clamp(event.clientX - tip.offsetWidth / 2, 8, innerWidth - tip.offsetWidth - 8)}px`;
      tip.style.top = `${box.top - tip.offsetHeight - 4}px`;
    });
  }

  paint() {
    const { session } = this, key = [byId("scrubber").clientWidth, devicePixelRatio, session.front, session.ghostShown].join();
    if (key !== this.drawn) {
      this.drawn = key;
      this.drawRuler();
      for (const { canvas, track } of this.rows) drawTrack(canvas, track, session);
    }
    byId("timeline").style.setProperty("--at", `${100 * session.along(session.playhead)}%`);
    byId("scrubber").setAttribute("aria-valuenow", String(session.tick));
    for (const { track, value } of this.rows) setText(value, trackValue(track, session));
    this.listEvents();
  }

  listEvents() {
    const { session } = this, { tick } = session, key = [session.playing || tick, session.front].join();
    if (key === this.listed) return;
    this.listed = key;
    const lines = session.playing ? [] : this.rows.flatMap(({ track }) => {
      const markers = frontMarkers(track, session), marker = markers[lastIndexUpTo(markers, tick, tickOf)];
      return track.kind !== "drift" && marker && tick <= marker.last ? markerLines(track, marker) : [];
    });
    byId("moment").hidden = lines.length === 0;
    byId("happenings").replaceChildren(...lines.map((line) => make("li", "", line)));
  }

  drawRuler() {
    const { ctx, width } = beginCanvas(byIdAs("ruler", HTMLCanvasElement)), { session } = this, { first, last, rate } = session;
    const least = Math.max((90 * (last - first)) / width, 1) / rate; // seconds between labels
    const step = least <= 10 ? roundStep(least) : [15, 30, 60, 120, 300, 600, 900, 1800].find((s) => s >= least) ?? 3600 * Math.ceil(roundStep(least / 3600));
    ctx.fillStyle = THEME.faint;
    for (let i = Math.ceil(first / rate / step); i * step * rate <= last; i++) {
      const x = Math.round(session.along(i * step * rate) * width), text = formatTime(i * step, decimalsFor(step));
      ctx.fillRect(x, 6, 1, 12);
      if (x + 4 + ctx.measureText(text).width <= width) ctx.fillText(text, x + 4, 14);
    }
    ctx.fillStyle = "#394253";
    ctx.fillRect(0, 22, width, 4);

    ctx.fillStyle = THEME.faint;
    if (session.ticks.length <= last - first && session.ticks.length < width / 8) {
      for (const tick of session.ticks) ctx.fillRect(clamp(session.along(tick) * width - 1, 0, width - 2), 20, 2, 8); // show the available ticks when they are few
    }
    for (const { kind, tick } of session.pageData.findings.filter((f) => f.kind !== "agreement" && f.tick <= last + 1)) {
      const x = clamp(session.along(tick), 0, 1) * width;
      ctx.fillStyle = `${FINDING_COLOURS[kind]}90`;
      ctx.fillRect(x, 22, width - x, 4);
      ctx.fillStyle = FINDING_COLOURS[kind];
      if (tick >= first) ctx.fillRect(clamp(x - 1.5, 0, width - 3), 16, 3, 16);
    }
  }
}
