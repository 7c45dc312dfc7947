"use strict";
// Shows what the command reported: notes, a divergence and failures.

/** @typedef {{name: string, note: string, parts: string[][]}} Compared each part is its name, and its value in the two runs */
/** @typedef {{title: string, rows: string[][], values?: Compared[], labels?: string[]}} Section */

const MAX_NAMED = 12, MAX_COMPARED = 3, MAX_ROWS = 8;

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
    // The two runs' sections on one topic have the titles "topic: run".
    const [topic] = title.split(": "), other = finding.sections.find((s) => s.title !== title && s.title.startsWith(`${topic}: `));
    const list = factList(rows, title ? MAX_ROWS : rows.length, other?.rows ?? []);
    card.append(title ? make("h3", "", title) : "", ...foldedList(values, MAX_COMPARED, (value) => comparedValue(value, labels)), list);
  }
  return card;
}

/** Lists labels and texts. @param {string[][]} rows @param {number} shown how many at first @param {string[][]} others the other run's rows */
function factList(rows, shown, others) {
  /** @param {string[]} row */
  const fact = ([label, ...rest]) => {
    if (rest.length === 0) return make("div", "", make("dd", "wide", ...unbrokenNumbers(label)));
    const theirs = others.filter((row) => row[0] === label).map((row) => row.slice(1).join(" "));
    return make("div", "", make("dt", "", ...unbrokenNumbers(label)), make("dd", "", ...comparedLine(rest.join(" "), theirs)));
  };
  return make("dl", rows.some((row) => row.length > 1 && row[0].length > 22) ? "stacked" : "", ...foldedList(rows, shown, fact));
}

/** Sets each part's two values one above the other. @param {Compared} value @param {string[]} labels */
function comparedValue({ name, note, parts }, labels) {
  const rows = parts.flatMap(([part, ...texts]) => alignedDigits(texts).map((digits, run) =>
    make("tr", `run-${run}`, make("td", "", run ? "" : part), make("td", "run", labels[run]), make("td", "", digits))));
  return make("div", "compared", make("p", "", make("b", "", name), make("span", "differs", note)), make("table", "", ...rows));
}
