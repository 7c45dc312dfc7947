"use strict";
// The panel's list of the inputs, commands and events at the current tick, in both runs.

/** How many of one track's events are listed before "and N more". */
const MAX_UNFOLDED = 3;

class EventList {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    /** The list is made again when this changes. */
    this.key = "";
  }

  /** @param {Track[]} tracks */
  paint(tracks) {
    const { session } = this, tick = session.eventTick, key = [session.playing || [tick, session.revision], session.front, session.ghostShown].join();
    if (key === this.key) return;
    this.key = key;
    const rows = (session.playing ? [] : session.shownRuns).flatMap((run) => {
      const items = tracks.flatMap((track) => {
        const marker = track.kind === "drift" ? undefined : markerCovering(markersOf(track, run), tick);
        const other = session.shownRuns.find((r) => r !== run), theirs = other && markerCovering(markersOf(track, other), tick);
        return marker ? markerItems(track, marker, theirs ? describeMarker(track, theirs).lines : []) : [];
      });
      return items.length > 0 ? [make("div", run === session.solid ? "" : "ghost", runLabel(session, run), make("ul", "", ...items))] : [];
    });
    setText(byId("moment-title"), tick === session.tick ? "At this tick" : `At tick ${formatInteger(tick)}`);
    byId("moment").hidden = rows.length === 0;
    byId("events").replaceChildren(...rows);
  }
}

/** Returns a line that names a run, if there are two. @param {Session} session @param {Run} run */
const runLabel = (session, run) => (session.other ? make("p", "run", make("bdi", "", run.data.label)) : "");

/** @param {Track} track @param {Marker} marker @param {string[]} others the other run's lines */
function markerItems(track, marker, others) {
  const { heading, lines, missing } = describeMarker(track, marker);
  const items = foldedList(lines, MAX_UNFOLDED, (line) => make("li", "", ...comparedLine(line, others)));
  if (heading) items.unshift(make("li", "faint", heading));
  if (missing > 0) items.push(make("li", "faint", `${formatInteger(missing)} more were left out to fit the page. lsd export has them all.`));
  return items;
}
