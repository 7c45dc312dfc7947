"use strict";
// Reads times and the names of objects, as the command line and the page itself spell them.

/** @type {Record<string, number>} */
const SECONDS_PER_UNIT = { h: 3600, m: 60, s: 1, ms: 1e-3, us: 1e-6, "µs": 1e-6, "μs": 1e-6, ns: 1e-9 };

/**
 * Reads a tick (1200, or tick 1,200), a duration (2.5s, 5m55s) or the page's clock (5:55.00). It returns undefined for anything else.
 * @param {string} text
 * @param {number} rate
 */
function parseTime(text, rate) {
  const time = text.trim(), tick = /^(?:tick\s*)?(\d+|\d{1,3}(?:,\d{3})+)$/i.exec(time);
  if (tick) return Number(tick[1].replaceAll(",", ""));
  if (/^\d+(:[0-5]\d){1,2}(\.\d+)?$/.test(time)) {
    return Math.round(rate * time.split(":").reduce((seconds, part) => 60 * seconds + Number(part), 0)); // the clock is rounded, up or down
  }
  const terms = [...time.matchAll(/(\d+(?:\.\d*)?|\.\d+)\s*(h|ms?|[uµμn]?s)\s*/gy)];
  if (terms.length === 0 || terms.map(([term]) => term).join("") !== time) return undefined;
  const seconds = terms.reduce((sum, [, count, unit]) => sum + Number(count) * SECONDS_PER_UNIT[unit], 0);
  return Math.floor(seconds * rate * (1 + 1e-14)); // between two ticks it means the earlier, but rounding errors do not count
}

/** Returns an object's name with its member, as in scene/player. @param {Session} session @param {number} object */
function fullName(session, object) {
  const run = session.runWith(object), member = run.data.members[run.slots[object]], name = session.pageData.objects[object];
  return !member || name.startsWith(`${member}/`) ? name : `${member}/${name}`;
}

/** Returns the objects that the runs have. @param {Session} session */
const objectsOf = (session) => [...session.pageData.objects.keys()].filter((object) => session.has(object));

/**
 * Returns the objects that a name stands for: an oid or member/oid, or else what follows the slash, or else a display name.
 * @param {Session} session
 * @param {string} name
 */
function objectsNamed(session, name) {
  const { objects, names } = session.pageData, all = objectsOf(session);
  /** @type {((object: number) => boolean)[]} */
  const spellings = [(i) => objects[i] === name, (i) => fullName(session, i) === name, (i) => objects[i].endsWith(`/${name}`), (i) => names[i] === name];
  for (const spells of name ? spellings : []) {
    const found = all.filter(spells);
    if (found.length > 0) return found;
  }
  return [];
}

/**
 * Returns the objects whose names hold a text, in any case, or match it as a glob. Those with just that name come first.
 * @param {Session} session
 * @param {string} query
 */
function searchObjects(session, query) {
  const { objects, names } = session.pageData, text = query.toLowerCase(), isGlob = /[*?]/.test(text);
  const found = objectsOf(session).filter((i) => [objects[i], names[i], text.includes("/") ? fullName(session, i) : ""].some((spelling) => {
    const name = spelling.toLowerCase();
    return name.includes(text) || (isGlob && name !== "" && matchesGlob(text, name));
  }));
  return [...new Set([...objectsNamed(session, query), ...found.filter((i) => objects[i].toLowerCase() === text), ...found])];
}

/** In a glob, * stands for any text and ? for one character. A regular expression could take exponential time. @param {string} glob @param {string} name */
function matchesGlob(glob, name) {
  const characters = [...name];
  /** For each length, whether the glob so far matches that much of the name. */
  let matched = [true, ...characters.map(() => false)];
  for (const wanted of glob) {
    const before = matched, shortest = before.indexOf(true);
    if (shortest < 0) return false;
    matched = before.map((_, n) => (wanted === "*" ? n >= shortest : n > 0 && before[n - 1] && (wanted === "?" || wanted === characters[n - 1])));
  }
  return matched[characters.length];
}

/** Says that a name was not found, and whether it may have been left out. @param {Session} session @param {string} name */
function noSuchObject({ pageData: { omitted } }, name) {
  return omitted ? `No object in this page is named “${name}”. ${omitted}` : `No object is named “${name}”.`;
}
