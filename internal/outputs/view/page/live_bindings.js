"use strict";
// Which keys and which parts of a gamepad work which action. A control is named by a key's
// KeyboardEvent.code, by Pad0 for a button, or by Axis0- and Axis0+ for the two ways of a stick.

/** @typedef {{less: string[], more: string[], reach?: number}} Binding `reach` replaces how far a key moves an axis */

/** These keys pause, step, go back and move the focus, so no action may have them. */
const RESERVED_KEYS = ["KeyP", "Comma", "Period", "Backspace", "Escape", "Tab", "Slash", "Pad9"];

/** Pairs of keys for axes, and the sticks that go with them in the standard mapping, where up is negative. */
const AXIS_CONTROLS = [
  { less: ["KeyA", "Axis0-", "Pad14"], more: ["KeyD", "Axis0+", "Pad15"] },
  { less: ["KeyS", "Axis1+", "Pad13"], more: ["KeyW", "Axis1-", "Pad12"] },
  { less: ["ArrowLeft", "Axis2-"], more: ["ArrowRight", "Axis2+"] },
  { less: ["ArrowDown", "Axis3+"], more: ["ArrowUp", "Axis3-"] },
  { less: ["KeyQ", "Pad6"], more: ["KeyE", "Pad7"] },
  ...["12", "34", "56", "78", "90"].map(([less, more]) => ({ less: [`Digit${less}`], more: [`Digit${more}`] })),
];
const BUTTON_KEYS = ["Space", "KeyE", "KeyQ", "KeyV", "KeyN", "KeyU", "KeyI"];
const PAD_BUTTON_NAMES = ["A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Back", "Start", "L3", "R3", "D-pad ↑", "D-pad ↓", "D-pad ←", "D-pad →"];
/** @type {Record<string, string>} */
const KEY_NAMES = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Comma: ",", Period: ".", Slash: "/" };

/** @param {string} control */
const isOnPad = (control) => /^(Pad|Axis)\d/.test(control);

/** @param {string} control */
function controlName(control) {
  const [, kind, digits, way] = /^(Pad|Axis)(\d+)(.?)$/.exec(control) ?? [], n = Number(digits);
  if (kind === "Pad") return PAD_BUTTON_NAMES[n] ?? `Button ${n}`;
  if (kind === "Axis") return n < 4 ? `${"LR"[n >> 1]} stick ${["←→", "↑↓"][n % 2][Number(way === "+")]}` : `Axis ${n} ${way}`;
  return KEY_NAMES[control] ?? control.replace(/^(Key|Digit)/, "").replace(/^(Shift|Bracket)(Left|Right)$/, "$2 $1");
}

/** @param {Action[]} actions */
function defaultBindings(actions) {
  /** @type {Map<string, Binding>} */
  const bindings = new Map();
  /** @param {RegExp} pattern @returns {(a: Action, b: Action) => number} */
  const firstIf = (pattern) => (a, b) => Number(pattern.test(b.name)) - Number(pattern.test(a.name));
  const free = new Set(AXIS_CONTROLS.keys());
  const axes = actions.filter((a) => a.kind === "axis").sort(firstIf(/(^|[._])[xy]$/)).sort(firstIf(/^move/));
  for (const { name } of axes) {
    const forwards = /(^|[._])y$|throttle|thrust|forward|drive|gas|speed|pitch|lift/.test(name);
    const pair = [...(forwards ? [1, 3] : [0, 2]), ...free].find((i) => free.has(i)) ?? -1;
    free.delete(pair);
    bindings.set(name, structuredClone(AXIS_CONTROLS[pair]) ?? { less: [], more: [] });
  }
  // Where the arrows are left over, they do the same as W, A, S and D.
  for (const { less, more } of free.has(2) && free.has(3) ? bindings.values() : []) {
    const arrows = AXIS_CONTROLS[less[0] === "KeyA" ? 2 : 3];
    less.push(arrows.less[0]);
    more.push(arrows.more[0]);
  }
  const keys = BUTTON_KEYS.filter((key) => free.has(4) || !["KeyQ", "KeyE"].includes(key)), pads = [0, 1, 2, 3, 4, 5].map((n) => `Pad${n}`);
  for (const { name } of actions.filter((a) => a.kind === "button").sort(firstIf(/^jump$/))) {
    bindings.set(name, { less: [], more: name === "reset" ? ["KeyR", "Pad8"] : [...keys.splice(0, 1), ...pads.splice(0, 1)] });
  }
  return bindings;
}

/**
 * The bindings of a scene's actions: the defaults, with the user's changes over them. Those are kept in
 * a cookie for the scene's name, because other storage is separate for each port, and the port varies.
 */
class Bindings {
  /** @param {string} sceneName @param {Action[]} actions */
  constructor(sceneName, actions) {
    this.actions = actions;
    this.cookie = `lsd-keys-${sceneName.slice(0, 64).replace(/[^A-Za-z0-9]/g, (c) => `_${c.charCodeAt(0)}`)}`;
    this.changes = this.remembered();
    this.byAction = defaultBindings(actions);
    for (const [name, binding] of [...this.changes].filter(([name]) => this.byAction.has(name))) {
      for (const control of [...binding.less, ...binding.more]) this.free(control);
      this.byAction.set(name, binding);
    }
  }

  /** @returns {Map<string, Binding>} */
  remembered() {
    const value = document.cookie.split("; ").find((pair) => pair.startsWith(`${this.cookie}=`))?.slice(this.cookie.length + 1) ?? "";
    return new Map([...new URLSearchParams(value)].map(([name, text]) => {
      const [less = "", more = "", reach] = text.split("*");
      return [name, { less: less.split(".").filter(Boolean), more: more.split(".").filter(Boolean), reach: Number(reach) > 0 ? Number(reach) : undefined }];
    }));
  }

  remember() {
    const YEAR = 365 * 24 * 3600;
    const pairs = [...this.changes].map(([name, { less, more, reach }]) => [name, [less.join("."), more.join("."), reach].join("*")]);
    document.cookie = `${this.cookie}=${new URLSearchParams(pairs)}; max-age=${pairs.length > 0 ? YEAR : 0}; path=${location.pathname}; samesite=strict`;
  }

  /** @param {string} name of an action @returns {Binding} */
  of(name) {
    return this.byAction.get(name) ?? { less: [], more: [] };
  }

  /** Returns the name of the action that has a control, if any has. @param {string} control */
  actionWith(control) {
    return [...this.byAction].find(([, { less, more }]) => less.includes(control) || more.includes(control))?.[0];
  }

  /** Takes a control from whichever action has it. @param {string} control */
  free(control) {
    for (const binding of this.byAction.values()) {
      binding.less = binding.less.filter((c) => c !== control);
      binding.more = binding.more.filter((c) => c !== control);
    }
  }

  /** Makes a control the only one on its device for one way of an action. @param {string} name @param {"less" | "more"} way @param {string} control */
  bind(name, way, control) {
    const binding = this.of(name);
    this.free(control);
    binding[way] = [control, ...binding[way].filter((c) => isOnPad(c) !== isOnPad(control))];
    this.changes.set(name, binding);
    this.remember();
  }

  /** @param {string} name @param {number | undefined} reach */
  setReach(name, reach) {
    this.of(name).reach = reach;
    this.changes.set(name, this.of(name));
    this.remember();
  }

  /** Returns an axis's least and greatest value. @param {Action} action */
  rangeOf({ name, rest, low, high }) {
    const { reach } = this.of(name);
    return reach ? [rest - reach, rest + reach] : [low, high];
  }

  reset() {
    this.changes.clear();
    this.byAction = defaultBindings(this.actions);
    this.remember();
  }
}
