"use strict";
// Shows what the command reported: notes, a divergence and failures.

/** @typedef {{name: string, note: string, parts: string[][]}} Compared each part is its name, and its value in the two runs */
/** @typedef {{title: string, rows: string[][], values?: Compared[], labels?: string[]}} Section */

const MAX_NAMED = 12, MAX_COMPARED = 3;

/** @type {Partial<Record<Finding["kind"], string>>} */
const FINDING_KEYS = { divergence: "D", failure: "X" };

/** @param {Session} session */
function listFindings(session) {
  const { notes, findings } = session.pageData;
  byId("notes").append(...notes.map((note) => make("li", "", note)));
  for (const finding of findings) {
    const colour = FINDING_COLOURS[finding.kind], key = FINDING_KEYS[finding.kind];
    byId("findings").append(tinted(findingCard(session, finding), colour));
    if (!key) continue;
    const flag = button(() => session.visit(finding), make("i", "dot"), finding.title);
    if (finding === findings.find((f) => f.kind === finding.kind)) flag.append(make("kbd", "", key));
    byId("flags").append(tinted(flag, colour));
  }
}

/** @param {Session} session @param {Finding} finding */
function findingCard(session, finding) {
  const card = make("section", `finding ${finding.kind}`, make("div", "head", make("h2", "", finding.title)));
  /** @param {number} object */
  const chip = (object) => Object.assign(button(() => session.select(object), session.pageData.objects[object]), { className: "clip" });
  if (finding.objects.length > 0) card.append(make("div", "objects", ...foldedList(finding.objects, MAX_NAMED, chip)));
  for (const { title, rows, values = [], labels = [] } of finding.sections) {
    card.append(title ? make("h3", "", title) : "", ...foldedList(values, MAX_COMPARED, (value) => comparedValue(value, labels)), factList(rows));
  }
  return card;
}

/** Lists labels and texts. A line never breaks inside a number. @param {string[][]} rows */
function factList(rows) {
  /** @param {string} text */
  const unbroken = (text) => text.split(/(-?\d[\d.]{0,24}(?:e[-+]?\d+)?)/).map((piece, i) => (i % 2 ? make("span", "number", piece) : piece));
  const cells = rows.flatMap(([first, ...rest]) =>
    (rest.length > 0 ? [make("dt", "", ...unbroken(first)), make("dd", "", ...unbroken(rest.join(" ")))] : [make("dd", "wide", ...unbroken(first))]));
  return make("dl", rows.some((row) => row.length > 1 && row[0].length > 22) ? "stacked" : "", ...cells);
}

/** Sets each part's two values one above the other. @param {Compared} value @param {string[]} labels */
function comparedValue({ name, note, parts }, labels) {
  const rows = parts.flatMap(([part, ...texts]) => alignedDigits(texts).map((digits, run) =>
    make("tr", run ? "ghostly" : "", make("td", "", run ? "" : part), make("td", "faint", labels[run]), make("td", "", digits))));
  return make("div", "compared", make("p", "", make("b", "", name), make("span", "differs", note)), make("table", "", ...rows));
}
