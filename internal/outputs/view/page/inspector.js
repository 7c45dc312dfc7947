"use strict";
// The side panel: the selected object's fields, the world's fields and readouts, and the object search.

const MAX_MATCHES = 40;

class Inspector {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.fields = new FieldList(session, byId("fields"), "position");
    this.globals = new FieldList(session, byId("globals"), "");
    this.shown = -1;
    /** @type {{field: Field, value: HTMLElement, row: HTMLElement}[]} */
    this.readouts = [];
    /** The run that the readouts and the list were made for. @type {Run | undefined} */
    this.listed = undefined;
    /** @type {Map<number, HTMLElement>} */
    this.matches = new Map();

    byId("close").onclick = () => session.select(-1);
    byId("follow").onclick = () => session.toggleFollow();
    byId("query").oninput = () => this.search();
    byId("query").onkeydown = (event) => {
      if (event.key === "Enter") byId("matches").querySelector("button")?.click();
      if (event.key === "Enter" || event.key === "Escape") byId("query").blur();
    };
  }

  paint() {
    const { session } = this, { solid, selected } = session;
    if (this.listed !== solid) {
      this.listed = solid;
      this.listReadouts();
      this.search();
    }
    for (const { field, value, row } of this.readouts) {
      const values = solid.read(field, field.at, solid.frame);
      row.hidden = !values;
      setText(value, values?.map((x, i) => formatPart(x, field.parts[i], false)).join(", ") ?? "");
    }
    byId("world").hidden = !session.runs.some((run) => run.data.fields.some((field) => !field.rows));
    byId("finder").hidden = session.pageData.objects.length === 0;
    this.globals.paint(-1);
    for (const [object, row] of this.matches) row.setAttribute("aria-current", String(object === selected));

    byId("inspector").hidden = selected < 0;
    if (selected >= 0) this.describe(selected);
    const arrived = session.reporting && !byId("panel").classList.contains("reporting");
    byId("panel").classList.toggle("reporting", session.reporting);
    if (arrived) this.fields.openDiffering(selected);
    if (selected >= 0 && (arrived || selected !== this.shown)) {
      byId("panel").scrollTop = 0;
      if (!session.reporting) byId("about").scrollIntoView({ block: "nearest" }); // past the notes, in a short panel
    }
    this.shown = selected;
  }

  /** @param {number} object */
  describe(object) {
    const { session } = this, run = session.runWith(object), slot = run.slots[object], mover = run.data.movers[slot];
    const lone = session.runs.some((r) => r.slots[object] < 0);
    const shapes = run.shapesOf(object), meshNames = new Set((shapes.length > 0 ? shapes : [slot]).map((s) => run.meshes[run.data.meshes[s]].name));
    const facts = [session.pageData.names[object], [...meshNames].join(", "), mover && `moved by ${mover}`, lone && `only in ${run.data.label}`];
    setText(byId("object"), session.pageData.objects[object]);
    setText(byId("about"), facts.filter(Boolean).join(" · "));
    byId("follow").setAttribute("aria-pressed", String(session.camera.following));
    this.fields.paint(object);
  }

  listReadouts() {
    this.readouts = this.session.solid.data.fields.filter((field) => field.readout).map((field) => {
      const value = make("b", "clip");
      const row = button(() => {
        this.globals.open = field.name;
        this.session.select(-1);
        requestAnimationFrame(() => byId("globals").querySelector(".open")?.scrollIntoView({ block: "nearest" }));
      }, make("span", "faint clip", field.name), value);
      return { field, value, row };
    });
    byId("readouts").replaceChildren(...this.readouts.map(({ row }) => row));
  }

  search() {
    const { session } = this, { objects, names } = session.pageData, query = byIdAs("query", HTMLInputElement).value.trim().toLowerCase();
    const found = [...objects.keys()].filter((i) => session.has(i) && `${objects[i]}\n${names[i]}`.toLowerCase().includes(query));
    const exact = found.findIndex((i) => objects[i].toLowerCase() === query);
    if (exact > 0) found.unshift(...found.splice(exact, 1));
    this.matches = new Map(found.slice(0, MAX_MATCHES).map((object) => {
      const run = session.runWith(object), slot = run.shapesOf(object)[0] ?? run.slots[object];
      const colour = vec.at(run.cells.first, run.at.color + 4 * slot).map((x) => Math.round(255 * x));
      const choose = () => {
        session.select(object);
        session.camera.revealing = true;
      };
      return [object, button(choose, tinted(make("i", "dot"), `rgb(${colour})`), make("span", "clip", objects[object]), make("span", "faint clip", run.data.movers[slot]))];
    }));
    const rest = found.length === 0 ? "No object has such a name." : found.length > MAX_MATCHES ? `and ${formatInteger(found.length - MAX_MATCHES)} more` : "";
    byId("matches").replaceChildren(...this.matches.values(), ...(rest ? [make("p", "faint", rest)] : []));
  }
}
