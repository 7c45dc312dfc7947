"use strict";
// The time bar: a ruler and the lanes, any of which scrubs.

/** Pixels within which the pointer is at a mark. */
const MARK_REACH = 6;

class Timeline {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    /** What the canvases were drawn for, and the tick whose happenings are listed. */
    this.drawn = "";
    this.listed = "";
    this.listen(byId("scrubber"), undefined);
    byId("scrubber").setAttribute("aria-valuemin", String(session.first));
    byId("scrubber").setAttribute("aria-valuemax", String(session.last));
    this.rows = stripsOf(session.runs).map((strip) => {
      const canvas = make("canvas", ""), value = make("b", ""), track = make("div", "track", canvas);
      const label = make("span", "", tinted(make("i", "dot"), LANE_COLOURS[strip.kind]), make("bdi", "clip", strip.name), value);
      label.title = `${strip.kind}: ${strip.name}`;
      const row = make("div", `lane ${strip.kind}`, label, track);
      row.dataset.lane = strip.name;
      byId("timeline").append(row);
      this.listen(track, strip);
      return { strip, canvas, value };
    });
  }

  /** @param {HTMLElement} track @param {Strip | undefined} strip */
  listen(track, strip) {
    const { session } = this, tip = byId("tip");
    /** @param {number} along */
    const tickAt = (along) => session.first + along * (session.last - session.first);
    /** @param {number} along */
    const markAt = (along) => {
      const marks = strip ? ownMarks(strip, session) : [], i = lastUpTo(marks, tickAt(along), tickOf);
      /** @param {Mark} mark */
      const apart = (mark) => Math.abs(session.along(mark.tick) - along) * track.clientWidth;
      return [marks[i], marks[i + 1]].filter((mark) => mark && apart(mark) <= MARK_REACH).sort((a, b) => apart(a) - apart(b)).at(0);
    };
    onDrag(track, (along) => session.goTo(markAt(along)?.tick ?? tickAt(along)));
    track.addEventListener("pointerleave", () => (tip.hidden = true));
    track.addEventListener("pointermove", (event) => {
      const box = track.getBoundingClientRect(), along = clamp((event.clientX - box.left) / box.width, 0, 1), mark = markAt(along);
      const lines = strip && mark ? markLines(strip, mark) : [];
      tip.replaceChildren(make("p", "faint", `tick ${grouped(mark?.tick ?? Math.round(tickAt(along)))}`), ...lines.map((line) => make("p", "", line)));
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
      for (const { canvas, strip } of this.rows) drawLane(canvas, strip, session);
    }
    byId("timeline").style.setProperty("--at", `${100 * session.along(session.playhead)}%`);
    byId("scrubber").setAttribute("aria-valuenow", String(session.tick));
    for (const { strip, value } of this.rows) setText(value, laneValue(strip, session));
    this.listHappenings();
  }

  listHappenings() {
    const { session } = this, { tick } = session, key = [session.playing || tick, session.front].join();
    if (key === this.listed) return;
    this.listed = key;
    const lines = session.playing ? [] : this.rows.flatMap(({ strip }) => {
      const marks = ownMarks(strip, session), mark = marks[lastUpTo(marks, tick, tickOf)];
      return strip.kind !== "drift" && mark && tick <= mark.last ? markLines(strip, mark) : [];
    });
    byId("moment").hidden = lines.length === 0;
    byId("happenings").replaceChildren(...lines.map((line) => make("li", "", line)));
  }

  drawRuler() {
    const { pen, width } = sketch(typed("ruler", HTMLCanvasElement)), { session } = this, { first, last, rate } = session;
    const least = Math.max((90 * (last - first)) / width, 1) / rate; // seconds between labels
    const step = least <= 10 ? roundStep(least) : [15, 30, 60, 120, 300, 600, 900, 1800].find((s) => s >= least) ?? 3600 * Math.ceil(roundStep(least / 3600));
    pen.fillStyle = THEME.faint;
    for (let i = Math.ceil(first / rate / step); i * step * rate <= last; i++) {
      const x = Math.round(session.along(i * step * rate) * width), text = clockTime(i * step, decimalsFor(step));
      pen.fillRect(x, 6, 1, 12);
      if (x + 4 + pen.measureText(text).width <= width) pen.fillText(text, x + 4, 14);
    }
    pen.fillStyle = "#394253";
    pen.fillRect(0, 22, width, 4);

    pen.fillStyle = THEME.faint;
    if (session.ticks.length <= last - first && session.ticks.length < width / 8) {
      for (const tick of session.ticks) pen.fillRect(clamp(session.along(tick) * width - 1, 0, width - 2), 20, 2, 8); // the few that there are
    }
    for (const { kind, tick } of session.show.findings.filter((f) => f.kind !== "agreement" && f.tick <= last + 1)) {
      const x = clamp(session.along(tick), 0, 1) * width;
      pen.fillStyle = `${FINDING_COLOURS[kind]}90`;
      pen.fillRect(x, 22, width - x, 4);
      pen.fillStyle = FINDING_COLOURS[kind];
      if (tick >= first) pen.fillRect(clamp(x - 1.5, 0, width - 3), 16, 3, 16);
    }
  }
}
