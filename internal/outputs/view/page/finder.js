"use strict";
// The search box, which finds objects by name and goes to times.

const MAX_MATCHES = 40;

class Finder {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.query = byIdAs("query", HTMLInputElement);
    /** The list is made again when this changes. */
    this.key = "";
    /** The text that the list was made for. */
    this.searched = "";
    /** @type {Map<number, HTMLElement>} */
    this.rows = new Map();

    this.query.oninput = () => this.search();
    this.query.onfocus = () => this.query.select();
    byId("finder").onkeydown = (event) => this.navigate(event);
  }

  paint() {
    const { session } = this, key = [session.front, session.revision && objectsOf(session).length].join();
    if (key !== this.key || this.query.value !== this.searched) this.search();
    this.key = key;
    for (const [object, row] of this.rows) {
      const run = session.runWith(object);
      row.setAttribute("aria-current", String(object === session.selected));
      row.classList.toggle("absent", run.isAbsent(run.slots[object], run.frame));
    }
  }

  /** Enter takes the first match, the arrows go through the matches, and Esc leaves. @param {KeyboardEvent} event */
  navigate(event) {
    const stops = [this.query, ...byId("matches").querySelectorAll("button")], here = stops.findIndex((stop) => stop === event.target);
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      stops[here + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
    } else if (here === 0 && (event.key === "Escape" || (event.key === "Enter" && stops.length > 1))) {
      if (event.key === "Enter") stops[1].click();
      byId("panel").focus({ preventScroll: true });
    }
  }

  search() {
    const { session } = this, query = this.query.value.trim(), found = searchObjects(session, query), tick = parseTime(query, session.rate);
    this.searched = this.query.value;
    this.rows.clear();
    const rows = foldedList(found, MAX_MATCHES, (object) => this.objectRow(object)), named = objectsNamed(session, query).length;
    if (tick !== undefined && (found.length === 0 || (session.first <= tick && tick <= session.last))) {
      rows.splice(Math.min(named, 1), 0, button(() => session.goToExactly(tick), `Go to tick ${formatInteger(tick)}`));
    } else if (query && named === 0 && (found.length === 0 || session.pageData.omitted)) {
      rows.push(make("p", "faint", noSuchObject(session, query)));
    }
    byId("matches").replaceChildren(...rows);
    if (document.activeElement === this.query) rows[Math.min(rows.length, 2) - 1]?.scrollIntoView({ block: "nearest" });
    if (document.activeElement === this.query) this.query.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} object */
  objectRow(object) {
    const { session } = this, run = session.runWith(object), slot = run.shapesOf(object)[0] ?? run.slots[object];
    const colour = vec.at(run.cells.first, run.at.color + 4 * slot).map((x) => Math.round(255 * x));
    const choose = () => {
      session.select(object);
      session.camera.revealing = true;
    };
    const row = button(choose, tinted(make("i", "dot"), `rgb(${colour})`), make("span", "clip", session.pageData.objects[object]), make("span", "faint clip", run.data.movers[slot]));
    this.rows.set(object, row);
    return row;
  }
}
