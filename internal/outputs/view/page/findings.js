"use strict";
// Shows what the command reported: notes, a divergence and failures.

const MAX_NAMED = 12;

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
  if (finding.objects.length > 0) {
    const named = finding.objects.slice(0, MAX_NAMED).map((object) => button(() => session.select(object), session.pageData.objects[object]));
    const more = finding.objects.length - named.length;
    for (const chip of named) chip.className = "clip";
    card.append(make("div", "objects", ...named, more > 0 ? `and ${formatInteger(more)} more` : ""));
  }
  for (const { title, rows } of finding.sections) {
    const cells = rows.flatMap(([first, ...rest]) => (rest.length > 0 ? [make("dt", "", first), make("dd", "", rest.join(" "))] : [make("dd", "wide", first)]));
    card.append(title ? make("h3", "", title) : "", make("dl", "", ...cells));
  }
  return card;
}
