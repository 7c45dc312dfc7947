"use strict";
// Keeps the address's fragment, as in #tick=120&object=crate, in step with what the page shows.

/** Browsers limit how often a page may change its address, so it changes when the page has been still for this many milliseconds. */
const ADDRESS_DELAY = 150;

/**
 * A key of the fragment.
 * @typedef {object} AddressKey
 * @property {(session: Session) => string | undefined} read returns its value, or undefined if that goes without saying
 * @property {(session: Session, value: string) => string | undefined} apply returns a complaint if the value is bad
 */

/** The keys, in the order in which they are applied. @type {Map<string, AddressKey>} */
const ADDRESS_KEYS = new Map([
  ["tick", { read: (session) => String(session.eventTick), apply: applyTick }],
  ["range", { read: ({ timeWindow: { range } }) => range?.map(Math.round).join(".."), apply: applyRange }],
  ["front", { read: ({ front, firstInFront }) => (front === firstInFront ? undefined : String(front + 1)), apply: applyFront }],
  ["ghost", { read: ({ ghostShown }) => (ghostShown ? undefined : "off"), apply: (session, value) => applySwitch(value, (on) => (session.ghostShown = on)) }],
  ["show", { read: readShown, apply: applyShown }],
  ["object", { read: ({ selected, pageData }) => pageData.objects[selected], apply: applyObject }],
  ["field", { read: readField, apply: applyField }],
  ["camera", { read: readCamera, apply: applyCamera }],
  ["orbit", { read: readOrbit, apply: applyOrbit }],
  ["follow", { read: ({ camera }) => (camera.following ? "on" : undefined), apply: applyFollow }],
]);

/** @param {string} value @param {(on: boolean) => void} set */
function applySwitch(value, set) {
  if (value !== "on" && value !== "off") return "Expected on or off.";
  set(value === "on");
}

/** @param {Session} session @param {string} value */
function applyTick(session, value) {
  const tick = parseTime(value, session.rate);
  if (tick === undefined) return "Expected a tick, such as 120, or a time, such as 2.5s or 5m55s.";
  session.goToExactly(tick);
}

/** @param {Session} session @param {string} value */
function applyRange({ rate, timeWindow, playhead }, value) {
  const [from, to, ...rest] = value.split("..").map((time) => parseTime(time, rate));
  if (from === undefined || to === undefined || rest.length > 0 || from >= to) return "Expected an earlier and a later time, such as 120..240 or 1m..2m.";
  timeWindow.show(from, to - from);
  timeWindow.revealed = playhead;
}

/** @param {Session} session @param {string} value */
function applyFront(session, value) {
  const front = session.runs.findIndex((_, i) => String(i + 1) === value);
  if (front < 0) return session.other ? "Expected 1 or 2." : "This page has one run.";
  session.front = front;
}

function readShown() {
  return PHYSICS_LAYERS.filter((layer) => PHYSICS_SHOWN[layer]).join() || undefined;
}

/** @param {Session} session @param {string} value */
function applyShown(session, value) {
  const asked = value ? value.split(",") : [], offered = layersOf(session), known = offered.filter((layer) => asked.includes(layer));
  if (known.length < new Set(asked).size) return offered.length > 0 ? `Expected some of ${offered.join(",")}.` : "The run has no physics.";
  for (const layer of known) PHYSICS_SHOWN[layer] = true;
}

/** @param {Session} session @param {string} name */
function applyObject(session, name) {
  const found = objectsNamed(session, name);
  if (found.length === 0) return name ? noSuchObject(session, name) : undefined;
  if (found.length > 1) return `${formatCount(found.length, "object")} have that name. Name one, as in “${fullName(session, found[0])}”.`;
  session.select(found[0]);
  session.camera.revealing = true;
}

/** The field that is plotted: the selected object's, or else the world's. An object opens with its position. @param {Session} session */
function readField({ selected }) {
  const open = byId(selected < 0 ? "globals" : "fields").querySelector(".field.open")?.getAttribute("data-field") ?? "";
  return open === (selected < 0 ? "" : "position") ? undefined : open;
}

/** @param {Session} session @param {string} name */
function applyField(session, name) {
  const { runs, selected } = session;
  const known = runs.some((run) => run.data.fields.some((field) => field.name === name && run.cellOf(field, selected) >= 0));
  if (name && !known) return `${selected < 0 ? "The world" : "The object"} has no such field.`;
  session.fieldAsked = name;
}

/** An empty name stands for the orbit as it frames the scene. @param {Session} session */
function readCamera({ camera, firstCamera }) {
  if (camera.sceneCamera === firstCamera || (camera.sceneCamera === undefined && !camera.fitting)) return undefined;
  return camera.sceneCamera ?? "";
}

/** @param {Session} session @param {string} name */
function applyCamera(session, name) {
  const { cameras } = session;
  if (name && !cameras.includes(name)) return cameras.length > 0 ? `Expected one of ${cameras.join(", ")}.` : "The scene has no cameras.";
  session.lookThrough(name || undefined);
  session.camera.revealing = false;
}

/** @param {Session} session */
function readOrbit({ camera: { sceneCamera, fitting, target, distance, yaw, pitch } }) {
  if (sceneCamera !== undefined || fitting) return undefined;
  const metres = [...target, distance].map((x) => x.toFixed(decimalsFor(distance / 1e4)));
  return [...metres, ...[yaw, pitch].map((angle) => ((angle * 180) / Math.PI).toFixed(2))].map(Number).join();
}

/** @param {Session} session @param {string} value */
function applyOrbit({ camera }, value) {
  const numbers = value.split(",").map((text) => (text.trim() ? Number(text) : NaN)), [distance, yaw, pitch] = numbers.slice(3);
  if (numbers.length !== 6 || !numbers.every(Number.isFinite) || distance <= 0) return "Expected the x, y and z to look at, a distance, and yaw and pitch in degrees.";
  camera.orbit(vec.at(numbers, 0), distance, (yaw * Math.PI) / 180, (pitch * Math.PI) / 180);
}

/** @param {Session} session @param {string} value */
function applyFollow(session, value) {
  if (session.selected < 0) return "There is no object to follow.";
  return applySwitch(value, (on) => {
    const { camera } = session, placed = !camera.fitting;
    if (placed) camera.following = on; // at the distance that the address gave
    else if (on) session.toggleFollow();
  });
}

/** Shows what the fragment asks for, and says which parts of it are bad. What it leaves out, but for the tick, is as the page opens. @param {Session} session */
function applyAddress(session) {
  const asked = new URLSearchParams(location.hash.slice(1));
  const complaints = [...asked.keys()].filter((key) => !ADDRESS_KEYS.has(key)).map((key) => `“${key}” in the address is ignored. Expected one of ${[...ADDRESS_KEYS.keys()].join(", ")}.`);
  session.reset();
  for (const [key, { apply }] of ADDRESS_KEYS) {
    const value = asked.get(key), complaint = value === null ? undefined : apply(session, value);
    if (complaint) complaints.push(`“${key}=${value}” in the address is ignored. ${complaint}`);
    if (session.notice) complaints.push(session.notice);
    session.notice = "";
  }
  session.fieldAsked ??= session.selected < 0 ? "" : "position";
  session.say(complaints.join("\n"));
}

/** Returns the fragment for what the page shows. @param {Session} session */
function fragmentOf(session) {
  /** @param {string} value */
  const escaped = (value) => encodeURIComponent(value).replaceAll("%2F", "/").replaceAll("%2C", ",");
  const pairs = [...ADDRESS_KEYS].flatMap(([key, { read }]) => {
    const value = read(session);
    return value === undefined ? [] : [`${key}=${escaped(value)}`];
  });
  return `#${pairs.join("&")}`;
}

/** @param {Session} session */
async function copyLink(session) {
  const link = new URL(fragmentOf(session), location.href).href;
  try {
    await navigator.clipboard.writeText(link);
    session.say(`Copied the link ${link}`);
  } catch {
    session.say(`The browser does not let this page copy. The link is ${link}`);
  }
}

/** Applies the address at the start and whenever the user changes it, and rewrites it as the page changes. */
class Address {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.timer = 0;
    /** The fragment for what was last drawn. There is none until an address has been drawn, so that a bad one stays to be mended. */
    this.drawn = "";
    this.shortcuts = [{ keys: ["y"], does: "copy a link to what is shown", act: () => copyLink(session) }];
    byId("link").hidden = false;
    byId("link").onclick = () => copyLink(session);
    addEventListener("hashchange", () => this.apply());
    this.apply();
  }

  apply() {
    clearTimeout(this.timer);
    this.drawn = "";
    applyAddress(this.session);
  }

  paint() {
    const fragment = fragmentOf(this.session);
    if (this.drawn && fragment !== this.drawn) {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => history.replaceState(null, "", fragment), ADDRESS_DELAY);
    }
    this.drawn = fragment;
  }
}

FEATURES.push(Address);
