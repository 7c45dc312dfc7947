"use strict";
// Turns keys and gamepads into the values of seat 0's actions. A key that an action has is never the viewer's shortcut.

/** A stick counts as centred within this part of its travel. */
const DEAD_ZONE = 0.15;
/** A gamepad has no events, so it is read this often, in milliseconds. */
const POLL_INTERVAL = 8;
/** A key takes a position across its whole range in this many seconds. */
const SWEEP_TIME = 3;

/** Returns how far each control of the gamepads is pushed, from 0 to 1. */
function readGamepads() {
  /** @type {Map<string, number>} */
  const levels = new Map();
  /** @param {string} control @param {number} level */
  const push = (control, level) => {
    const beyond = Math.min(Math.round((128 * (level - DEAD_ZONE)) / (1 - DEAD_ZONE)) / 128, 1); // coarse steps keep a stick's jitter out of the trace
    if (beyond > (levels.get(control) ?? 0)) levels.set(control, beyond);
  };
  for (const pad of navigator.getGamepads?.() ?? []) {
    pad?.buttons.forEach(({ pressed, value }, i) => push(`Pad${i}`, value || Number(pressed)));
    pad?.axes.forEach((value, i) => push(`Axis${i}${value < 0 ? "-" : "+"}`, Math.abs(value)));
  }
  return levels;
}

class LiveInput {
  /** @param {LiveLink} link */
  constructor(link) {
    this.link = link;
    this.bindings = new Bindings("", []);
    /** The codes of the keys that are down. @type {Set<string>} */
    this.keys = new Set();
    /** @type {Map<string, number>} */
    this.pad = new Map();
    /** What this page holds, for the actions that are not at rest. @type {Map<string, number>} */
    this.held = new Map();
    /** What sliders have asked for, and no tick has shown yet. @type {Map<string, {value: number, when: number}>} */
    this.asked = new Map();
    /** The way of an action that gets the next control that is pressed. @type {{name: string, way: "less" | "more"} | undefined} */
    this.choosing = undefined;
    /** What the last choice did that the user may not expect. */
    this.remark = "";
    this.focused = true;
    this.polled = performance.now();

    addEventListener("keydown", (event) => this.keyDown(event), { capture: true });
    addEventListener("keyup", (event) => this.keyUp(event), { capture: true });
    addEventListener("blur", () => this.setFocus(false));
    addEventListener("focus", () => this.setFocus(true));
    document.addEventListener("visibilitychange", () => this.setFocus(!document.hidden));
    setInterval(() => this.poll(), POLL_INTERVAL);
  }

  /** @param {string} name @param {Action[]} actions */
  setScene(name, actions) {
    this.bindings = new Bindings(name, actions);
    this.choosing = undefined;
    this.remark = "";
    for (const action of this.held.keys()) this.held.set(action, NaN); // so that it is sent again
    this.update();
  }

  /** A page that loses the focus hears of no key going up. @param {boolean} focused */
  setFocus(focused) {
    this.focused = focused;
    this.keys.clear();
    this.pad.clear();
    this.update();
  }

  /** @param {KeyboardEvent} event */
  keyDown(event) {
    const { code, target } = event;
    const typing = target instanceof HTMLInputElement && (target.type !== "range" || code.startsWith("Arrow"));
    const pressing = target instanceof HTMLElement && target.matches("button, select, summary") && ["Space", "Enter"].includes(code);
    const steering = target instanceof HTMLCanvasElement && target.matches(":focus-visible"); // the camera, by keyboard
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (this.choosing) this.choose(code);
    else if (typing || pressing || steering || document.querySelector("dialog[open]") || this.bindings.actionWith(code) === undefined) return;
    else if (event.shiftKey && !this.link.status.playing) return; // the way to the viewer's own use of that key
    else this.keys.add(code);
    event.preventDefault();
    event.stopImmediatePropagation();
    this.update();
  }

  /** @param {KeyboardEvent} event */
  keyUp(event) {
    if (event.key === "Meta") this.keys.clear(); // macOS reports no key that goes up while that one is down
    this.keys.delete(event.code);
    this.update();
  }

  /** Gives a control to the action that waits for one. A reserved key, such as Escape, cancels. @param {string} control */
  choose(control) {
    const { bindings, choosing } = this, owner = bindings.actionWith(control), name = controlName(control);
    if (!choosing) return;
    if (RESERVED_KEYS.includes(control)) {
      this.remark = control === "Escape" ? "" : `${name} is kept for the page itself. Choose another.`;
    } else {
      this.remark = owner === undefined || owner === choosing.name ? "" : `${name} no longer works ${owner}.`;
      bindings.bind(choosing.name, choosing.way, control);
    }
    this.choosing = undefined;
    this.link.session?.changed();
  }

  poll() {
    const before = this.pad, now = performance.now(), seconds = Math.min((now - this.polled) / 1000, 0.25);
    this.polled = now;
    this.pad = this.focused ? readGamepads() : new Map();
    const pressed = [...this.pad].find(([control, level]) => level > 0.5 && (before.get(control) ?? 0) <= 0.5)?.[0];
    if (pressed && this.choosing) this.choose(pressed);
    else if (pressed === "Pad9") this.link.session?.togglePlayOn();
    this.update();
    for (const action of this.bindings.actions.filter((a) => a.stays && this.pushOf(a) !== 0)) this.shift(action, seconds);
  }

  /** Moves a position as its keys push it for some time. @param {Action} action @param {number} seconds */
  shift(action, seconds) {
    const { low, high } = action;
    this.set(action, clamp(this.valueOf(action) + (this.pushOf(action) * (high - low) * seconds) / SWEEP_TIME, low, high));
  }

  /** @param {string[]} controls */
  levelOf(controls) {
    return Math.max(0, ...controls.map((control) => (this.keys.has(control) ? 1 : this.pad.get(control) ?? 0)));
  }

  /** Returns how an action is pushed, from −1 to 1. @param {Action} action */
  pushOf({ name }) {
    const { less, more } = this.bindings.of(name);
    return this.levelOf(more) - this.levelOf(less);
  }

  /** Sends the values that have changed. */
  update() {
    /** @type {[string, number][]} */
    const changes = [];
    for (const action of this.bindings.actions.filter((a) => !a.stays)) {
      const { name, kind, rest } = action, push = this.pushOf(action), [low, high] = this.bindings.rangeOf(action);
      const value = kind === "button" ? Number(push > 0.4) : rest + Math.abs(push) * ((push < 0 ? low : high) - rest);
      if (value === (this.held.get(name) ?? rest)) continue;
      changes.push([name, value]);
      this.asked.delete(name);
      if (value === rest) this.held.delete(name);
      else this.held.set(name, value);
    }
    if (changes.length === 0) return;
    this.link.send({ op: "hold", values: Object.fromEntries(changes) });
    this.link.session?.changed();
  }

  /** Gives an axis a value that stays. @param {Action} action @param {number} value */
  set({ name }, value) {
    this.asked.set(name, { value, when: performance.now() });
    this.link.send({ op: "set", values: { [name]: value } });
    this.link.session?.changed();
  }

  /** Returns the value that an action will have in the next step. @param {Action} action */
  valueOf({ name, rest }) {
    const ROUND_TRIP = 500;
    const { actions, values, playing } = this.link.status, asked = this.asked.get(name), { session } = this.link;
    const latest = (session && session.tick < session.last ? session.inputAt(name) : values[actions.findIndex((a) => a.name === name)]) ?? rest;
    if (asked && (asked.value === latest || (playing && performance.now() - asked.when > ROUND_TRIP))) this.asked.delete(name);
    return this.held.get(name) ?? this.asked.get(name)?.value ?? latest;
  }
}
