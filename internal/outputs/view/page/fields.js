"use strict";
// A list of fields with their values at this tick. One may be expanded, to show its plot and full precision.

/** @param {Source | undefined} source */
const valuesOf = (source) => (source?.run.current ? valuesAt(source, source.run.frame) : null);

/** Lines two numbers up at the point, and marks them from the first digit that differs. @param {string[]} texts */
function alignedDigits(texts) {
  const wholes = texts.map((text) => text.match(/^-?\d*/)?.[0].length ?? 0), widest = Math.max(...wholes);
  const [a, b] = texts.map((text, i) => " ".repeat(wholes.includes(0) ? 0 : widest - wholes[i]) + text);
  let same = 0;
  while (same < a.length && a[same] === b[same] && a.split("e")[1] === b.split("e")[1]) same++;
  return [a, b].map((text) => make("span", "digits", text.slice(0, same), make("mark", "", text.slice(same))));
}

class FieldRow {
  /** @param {Session} session @param {Source[]} sources the one in front first @param {boolean} open @param {() => void} toggle */
  constructor(session, sources, open, toggle) {
    const { field } = sources[0];
    this.session = session;
    this.sources = sources;
    this.value = make("span", "value clip");
    this.label = make("span", "name clip", field.name, make("span", "faint", field.unit ? ` ${field.unit}` : ""));
    const head = button(toggle, this.label, this.value);
    head.setAttribute("aria-expanded", String(open));
    this.element = make("div", open ? "field open" : "field", head);
    this.element.dataset.field = field.name;
    this.plot = open ? new Plot(session, sources) : undefined;
    this.parts = (open ? field.parts : []).map((part, i) => {
      const own = make("span", "own"), other = make("span", "other");
      return { own, other, shown: "", name: tinted(make("dt", "", part.name || "value"), partColour(i)), values: make("dd", "", own, other) };
    });
    const list = this.parts.flatMap(({ name, values }) => [name, values]);
    if (this.plot) this.element.append(this.plot.canvas, make("dl", "parts", ...list));
  }

  paint() {
    const [front, back] = this.sources, { parts } = front.field, own = valuesOf(front), other = valuesOf(back);
    /** @param {number} i */
    const differs = (i) => other !== null && (own === null || front.run.difference(front.cell + i, own[i], back.run, back.cell + i, other[i]) !== 0);
    /** A table has no parts beyond its last row. @param {number} i */
    const lacks = (i) => front.field.table === true && Number.isNaN(own?.[i] ?? NaN) && Number.isNaN(other?.[i] ?? NaN);
    setText(this.value, own ? own.slice(0, 32).flatMap((x, i) => (lacks(i) ? [] : formatPart(x, parts[i], false))).join("  ") : "—");
    this.label.classList.toggle("differs", own !== null && parts.some((_, i) => differs(i)));
    this.parts.forEach((cell, i) => {
      const texts = [own ? formatPart(own[i], parts[i], true) : "—", other && differs(i) ? formatPart(other[i], parts[i], true) : ""];
      cell.name.hidden = cell.values.hidden = lacks(i);
      if (cell.shown === texts.join()) return; // so that a selection in it survives
      cell.shown = texts.join();
      const [first, second] = texts[1] ? alignedDigits(texts) : texts;
      cell.own.replaceChildren(first);
      cell.other.replaceChildren(second);
    });
    this.plot?.paint();
  }
}

class FieldList {
  /** @param {Session} session @param {HTMLElement} element @param {string} open the name of a field */
  constructor(session, element, open) {
    this.session = session;
    this.element = element;
    this.open = open;
    /** The rows are rebuilt when this changes. */
    this.key = "";
    /** @type {FieldRow[]} */
    this.rows = [];
  }

  /** @param {number} object or −1 for the world */
  paint(object) {
    const { session } = this, key = JSON.stringify([object, session.front, session.ghostShown, this.open]);
    if (key !== this.key) {
      const focused = this.rows.findIndex((row) => row.element.contains(document.activeElement));
      this.key = key;
      this.rows = [...this.sources(object)].map(([name, sources]) => new FieldRow(session, sources, name === this.open, () => {
        this.open = name === this.open ? "" : name;
        session.changed();
      }));
      this.element.replaceChildren(...this.rows.map((row) => row.element));
      this.rows[focused]?.element.querySelector("button")?.focus();
    }
    for (const row of this.rows) row.paint();
  }

  /** Opens a field that the two runs differ in, unless one is open. @param {number} object that was last painted */
  openDiffering(object) {
    const names = this.rows.filter((row) => row.label.classList.contains("differs")).map((row) => row.sources[0].field.name);
    if (names.length === 0 || names.includes(this.open)) return;
    this.open = names[0];
    this.paint(object);
  }

  /** Pairs the fields of the two runs by name. @param {number} object */
  sources(object) {
    const { solid, other, ghostShown } = this.session;
    /** @type {Map<string, Source[]>} */
    const byName = new Map();
    for (const run of other && (ghostShown || solid.slots[object] < 0) ? [solid, other] : [solid]) {
      for (const field of run.data.fields) {
        const cell = run.cellOf(field, object), found = byName.get(field.name) ?? [];
        if (cell >= 0 && field.parts.length === (found[0]?.field ?? field).parts.length) byName.set(field.name, [...found, { run, field, cell, slot: run.slots[object] ?? -1 }]);
      }
    }
    return byName;
  }
}
