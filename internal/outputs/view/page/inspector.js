"use strict";
// The side panel: the selected object's fields, the world's fields and readouts, and the object search.

class Inspector {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.fields = new FieldList(session, byId("fields"), "position");
    this.globals = new FieldList(session, byId("globals"), "");
    this.shown = -1;
    /** @type {{field: Field, value: HTMLElement, row: HTMLElement}[]} */
    this.readouts = [];
    /** The run that the readouts were made for. @type {Run | undefined} */
    this.listed = undefined;
    this.finder = new Finder(session);

    byId("close").onclick = () => session.select(-1);
    byId("follow").onclick = () => session.toggleFollow();
  }

  paint() {
    const { session } = this, { solid, selected } = session;
    if (this.listed !== solid) {
      this.listed = solid;
      this.listReadouts();
    }
    for (const { field, value, row } of this.readouts) {
      const values = solid.read(field, field.at, solid.frame);
      row.hidden = !values;
      setText(value, values?.map((x, i) => formatPart(x, field.parts[i], false)).join(", ") ?? "");
    }
    byId("world").hidden = !session.runs.some((run) => run.data.fields.some((field) => !field.rows));
    const { fieldAsked } = session, asked = selected < 0 ? this.globals : this.fields;
    asked.open = fieldAsked ?? asked.open;
    session.fieldAsked = undefined;
    this.globals.paint(-1);
    this.finder.paint();

    byId("inspector").hidden = selected < 0;
    if (selected >= 0) this.describe(selected);
    const { findingAsked } = session;
    session.findingAsked = undefined;
    byId("findings").dataset.ghost = session.other ? String(1 - session.front) : "";
    byId("panel").classList.toggle("reporting", session.reporting);
    if (findingAsked && session.reporting) this.fields.openDiffering(selected);
    const card = findingAsked && byId("findings").children[session.pageData.findings.indexOf(findingAsked)]; // a live failure has none
    if (card) {
      byId("panel").scrollTop += card.getBoundingClientRect().top - byId("panel").getBoundingClientRect().top - byId("panel").clientTop;
    } else if (selected >= 0 && selected !== this.shown) {
      byId("panel").scrollTop = 0;
      byId("about").scrollIntoView({ block: "nearest" }); // past the notes, in a short panel
    }
    this.shown = selected;
    if (fieldAsked && selected < 0) asked.element.querySelector(".open")?.scrollIntoView({ block: "nearest" });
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
        this.session.fieldAsked = field.name;
        this.session.select(-1);
      }, make("span", "faint clip", field.name), value);
      return { field, value, row };
    });
    byId("readouts").replaceChildren(...this.readouts.map(({ row }) => row));
  }
}
