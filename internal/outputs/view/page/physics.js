"use strict";
// A run's joints, contacts and colliders, the buttons that show them, and their lists in the panel.

/**
 * @typedef {object} PhysicsData
 * @property {number} firstJoint the joints have the slots from this one on
 * @property {{kind: string, at: number, min?: number, max?: number}[]} joints see jointOf for the cells
 * @property {{kind: string, points: number[], edges: number[]}[]} shapes wireframes
 * @property {{slot: number, shape: number, role: Role, scale: Vec3, pose?: number[]}[]} colliders
 * @property {Record<number, {list: number[][], more?: number} | undefined>} contacts by tick. Each is two slots
 *   (−1 if left out). Unless one is a sensor, the force follows, the normal, and the points' offsets from the first.
 * @property {boolean} [boxed]
 * @property {string} [leftOut]
 */

/** @typedef {keyof typeof ROLE_COLOURS} Role */
const ROLE_COLOURS = { dynamic: "#3dff8f", kinematic: "#ffb347", static: "#6fb4ff", sensor: "#d68bff" };
const JOINT_COLOUR = "#ffd14a", CONTACT_COLOUR = "#ff7a45";
const MAX_LISTED = 12;
const BY_NAME = new Intl.Collator("en", { numeric: true });

/** What is drawn on request. */
const PHYSICS_SHOWN = { joints: false, contacts: false, colliders: false };
/** @type {(keyof typeof PHYSICS_SHOWN)[]} */
const PHYSICS_LAYERS = ["joints", "contacts", "colliders"];

/** Returns the layers that a page's runs have. @param {Session} session */
const layersOf = ({ runs }) => PHYSICS_LAYERS.filter((layer) => runs.some(({ data: { physics } }) => physics && (layer !== "joints" || physics.joints.length > 0)));

/** Returns a joint as it is drawn now: each end's slot, anchor and axes. @param {Run} run @param {number} slot */
function jointOf(run, slot) {
  const { now, at, data: { physics } } = run, data = physics?.joints[slot - physics.firstJoint];
  if (!data) return undefined;
  const [a, b] = [data.at, data.at + 8].map((cell) => {
    const body = now[cell];
    /** @param {Vec3} v */
    const turn = (v) => (body < 0 ? v : rotated(now, at.rotation + 4 * body, v));
    const [x, y, z] = [0, 1, 2].map((i) => turn(rotated(now, cell + 4, vec.axis(i)))), lever = turn(vec.at(now, cell + 1));
    return { body, x, y, z, anchor: body < 0 ? lever : vec.add(lever, vec.at(now, at.position + 3 * body)) };
  });
  return { ...data, a, b, slot, object: run.data.objects[slot], off: now[data.at + 16] === 0 };
}

/** Returns the joints whose ends are alive. @param {Run} run */
function jointsOf(run) {
  const { joints = [], firstJoint = 0 } = run.data.physics ?? {};
  return joints.flatMap((_, i) => (run.now[run.at.alive + firstJoint + i] && jointOf(run, firstJoint + i)) || []);
}

/** Says when a joint broke or was disabled. @param {Run} run @param {Joint} joint @param {string} body the name of its end a */
function describeOff(run, { at }, body) {
  let first = run.frame;
  while (first > 0 && run.cells.get(at + 16, first - 1) === 0) first--;
  if (first === 0) return "off";
  const before = run.ticks[first - 1], tick = run.ticks[first], breaks = run.data.tracks.find((track) => track.name === "joint_break")?.markers ?? [];
  const broke = breaks.find((m) => before < m.tick && m.tick === m.last && m.tick <= tick && m.texts?.some((text) => text.split(/[,:] /)[0] === body));
  if (broke) return `broke at tick ${formatInteger(broke.tick)}`;
  return `off ${before === tick - 1 ? "since" : "by"} tick ${formatInteger(tick)}`;
}

/** @param {Run | undefined} run */
const contactsOf = (run) => (run?.current ? run.data.physics?.contacts[run.ticks[run.frame]] : undefined);

/** Drops the system from the name of a joint. @param {string} name */
const shortName = (name) => name.replace(/^physics\//, "");

/** @param {number} newtons */
const formatForce = (newtons) => (newtons < 1e4 ? `${Number(newtons.toPrecision(3))} N` : `${Number((newtons / 1e3).toPrecision(3))} kN`);

class Physics {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const all = session.runs.flatMap((run) => run.data.physics ?? []);
    const notes = all.flatMap((p) => [p.leftOut, p.boxed && "Some colliders have too many edges, and are drawn as boxes."]);
    for (const note of new Set(notes)) if (note) byId("notes").append(make("li", "", note));

    const styles = { joints: ["j", JOINT_COLOUR], contacts: ["k", CONTACT_COLOUR], colliders: ["b", ROLE_COLOURS.dynamic] };
    this.switches = layersOf(session).map((name) => {
      const [key, colour] = styles[name];
      const act = () => {
        PHYSICS_SHOWN[name] = !PHYSICS_SHOWN[name];
        session.changed();
      };
      return { name, keys: [key], does: `show or hide ${name}`, act, element: tinted(button(act, make("i", "dot"), name, make("kbd", "", key.toUpperCase())), colour) };
    });
    this.shortcuts = this.switches;
    this.legend = make("p", "legend", ...Object.entries(ROLE_COLOURS).map(([role, colour]) => tinted(make("span", "", role), colour)));
    byId("stage").append(Object.assign(make("div", "", ...this.switches.map((s) => s.element)), { id: "layers" }));
    this.panel = Object.assign(make("section", ""), { id: "physics" });
    /** By their titles, how many rows the user has opened lists to. A list stays open as its rows change. @type {Map<string, number>} */
    this.opened = new Map();
    /** The object that the panel was filled for. */
    this.listedFor = -1;
  }

  paint() {
    for (const { name, element } of this.switches) element.setAttribute("aria-pressed", String(PHYSICS_SHOWN[name]));
    const { selected } = this.session, run = this.session.runWith(selected), slot = run.slots[selected] ?? -1, joint = jointOf(run, slot);
    const collider = run.data.physics?.colliders.find((c) => c.slot === slot);
    const parts = joint ? this.listEnds(run, joint) : [
      ...(collider ? [make("p", "faint", `Collider: ${run.data.physics?.shapes[collider.shape].kind}, ${collider.role}`)] : []),
      ...(selected >= 0 || PHYSICS_SHOWN.joints ? this.listJoints(run, slot) : []),
      ...(run.data.physics && (selected >= 0 || PHYSICS_SHOWN.contacts) ? this.listContacts(run, Boolean(collider) || selected < 0) : []),
    ];
    if (PHYSICS_SHOWN.colliders) parts.push(make("h3", "", "Colliders"), this.legend);
    const text = parts.map((part) => part.textContent).join("");
    if (selected !== this.listedFor || text !== this.panel.textContent) this.panel.replaceChildren(...parts); // otherwise the focus stays
    this.listedFor = selected;
    this.panel.hidden = parts.length === 0;
    // What has been asked for comes before an object's fields, which would push it out of sight.
    const first = selected >= 0 && !joint && readShown() !== undefined, before = byId(first ? "about" : "inspector");
    if (before.nextElementSibling !== this.panel) before.after(this.panel);
  }

  /** Returns a button that chooses an object. @param {number | undefined} object @param {string} [otherwise] */
  link(object, otherwise = "an object left out") {
    return object === undefined ? make("span", "faint", otherwise) : button(() => this.session.select(object), shortName(this.session.pageData.objects[object]));
  }

  /** @template T @param {string} title @param {T[]} items @param {(item: T) => (Node | string)[]} rowOf */
  list(title, items, rowOf) {
    const list = make("ul", "", ...foldedList(items, this.opened.get(title) ?? MAX_LISTED, (item) => make("li", "", ...rowOf(item))));
    list.onclick = ({ target }) => {
      if (target instanceof Element && target.matches(".more")) this.opened.set(title, list.querySelectorAll("li").length);
    };
    return items.length === 0 ? [] : [make("h3", "", title), list];
  }

  /** @param {Run} run @param {Joint} joint */
  listEnds(run, { a, b, min, max, off }) {
    const rows = [a, b].map(({ body }, i) => [this.link(run.data.objects[body], body === -1 ? "the world" : undefined), make("b", "", "ab"[i])]);
    if ((min ?? max) !== undefined) rows.push([make("span", "", "limits"), make("b", "", `${formatBrief(min ?? -Infinity)} to ${formatBrief(max ?? Infinity)}`)]);
    return this.list(off ? "Broken or disabled; it joined" : "Joins", rows, (row) => row);
  }

  /** @param {Run} run @param {number} slot of the body whose joints to list, or −1 for all */
  listJoints(run, slot) {
    const { objects } = this.session.pageData, joints = jointsOf(run).filter(({ a, b }) => slot < 0 || a.body === slot || b.body === slot);
    joints.sort((p, q) => BY_NAME.compare(objects[p.object], objects[q.object]));
    return this.list("Joints", joints, (joint) => {
      const { object, kind, off } = joint;
      const field = run.data.fields.find((f) => f.name === "position" && run.cellOf(f, object) >= 0), value = field ? run.now[run.cellOf(field, object)] : NaN;
      return [this.link(object), make("span", "faint", kind), make("b", "", off ? describeOff(run, joint, objects[run.data.objects[joint.a.body]]) : Number.isNaN(value) ? "" : `${formatBrief(value)} ${field?.unit}`)];
    });
  }

  /** Lists each pair once, with its force in both runs. @param {Run} run @param {boolean} canTouch */
  listContacts(run, canTouch) {
    const { session } = this, { selected, tick } = session, ghost = run === session.solid && contactsOf(session.ghost) ? session.ghost : undefined;
    const title = selected < 0 ? "Contacts" : "Touches", own = contactsOf(run);
    if (!own) {
      const ticks = Object.keys(run.data.physics?.contacts ?? {}).map(Number), near = ticks.reduce((a, b) => (Math.abs(b - tick) < Math.abs(a - tick) ? b : a), ticks[0]);
      const go = near === undefined ? "" : button(() => session.goTo(near), `Go to tick ${formatInteger(near)}`);
      const lacks = near === undefined ? "The page has no contacts at any tick." : "The page does not have the contacts of this tick. ";
      return canTouch ? [make("h3", "", title), make("p", "faint", lacks, go)] : [];
    }
    /** @type {Map<string, {pair: number[], forces: number[]}>} */
    const pairs = new Map();
    (ghost ? [run, ghost] : [run]).forEach((r, side) => {
      for (const [a, b, force = NaN] of contactsOf(r)?.list ?? []) {
        const pair = [r.data.objects[a], r.data.objects[b]].sort((x, y) => x - y), key = pair.join(), entry = pairs.get(key) ?? { pair, forces: [] };
        if (selected >= 0 && !pair.includes(selected)) continue;
        entry.forces[side] = (entry.forces[side] ?? 0) + force;
        pairs.set(key, entry);
      }
    });
    const sorted = [...pairs.values()].sort((p, q) => p.pair[0] - q.pair[0] || p.pair[1] - q.pair[1]);
    const rows = this.list(title, sorted, ({ pair, forces }) => {
      const [front, back] = [0, 1].map((side) => (forces[side] === undefined ? "apart" : Number.isNaN(forces[side]) ? "in sensor" : formatForce(forces[side])));
      return [...pair.filter((object) => object !== selected).map((object) => this.link(object)), make("b", "", front, make("i", "", ghost && back !== front ? back : ""))];
    });
    if (own.more) rows.push(make("p", "faint", `The page leaves out ${formatCount(own.more, "more contact")} of this tick.`));
    return rows.length === 0 && canTouch ? [make("h3", "", title), make("p", "faint", "Nothing at this tick.")] : rows;
  }
}

FEATURES.push(Physics);
