"use strict";
// The list of seat 0's actions in the side panel: each with its keys, and an axis with a slider.

class ActionRow {
  /** @param {LiveInput} input @param {Action} action */
  constructor(input, action) {
    this.input = input;
    this.action = action;
    this.value = make("b", "");
    /** @type {("less" | "more")[]} */
    const ways = action.kind === "axis" ? ["less", "more"] : ["more"];
    this.chips = ways.map((way) => {
      const chip = button(() => {
        input.choosing = input.choosing?.name === action.name && input.choosing.way === way ? undefined : { name: action.name, way };
        input.link.session?.changed();
      });
      chip.className = "control";
      chip.dataset.way = way;
      return { way, chip };
    });
    const label = make("bdi", "clip", action.name);
    label.title = action.name;
    this.element = make("div", `action ${action.kind}`, label, this.value, ...this.chips.map(({ chip }) => chip));
    this.element.dataset.action = action.name;

    this.slider = make("input", "");
    Object.assign(this.slider, { type: "range", step: "any", ariaLabel: action.name });
    this.slider.oninput = () => input.set(action, this.slider.valueAsNumber);
    this.slider.onpointerup = () => this.slider.blur(); // the arrows are the game's again
    this.slider.ondblclick = () => input.set(action, action.rest);
    this.reach = make("input", "reach");
    Object.assign(this.reach, { type: "number", min: "0", step: "any", title: "How far a key moves it", ariaLabel: `How far a key moves ${action.name}` });
    this.reach.onchange = () => {
      input.bindings.setReach(action.name, this.reach.valueAsNumber > 0 ? this.reach.valueAsNumber : undefined);
      this.reach.blur();
      input.link.session?.changed();
    };
    if (action.kind === "axis") this.element.append(make("div", "range", this.slider, ...(action.stays ? [] : [make("span", "faint", "±"), this.reach])));
  }

  /** @param {boolean} hasPad */
  paint(hasPad) {
    const { input, action, slider, reach } = this, { bindings, choosing } = input, value = input.valueOf(action), [low, high] = bindings.rangeOf(action);
    setText(this.value, action.kind === "axis" ? formatBrief(value) : "");
    for (const { way, chip } of this.chips) {
      const controls = bindings.of(action.name)[way], waiting = choosing?.name === action.name && choosing.way === way;
      const names = [...controls.filter((c) => !isOnPad(c)), ...controls.filter((c) => hasPad && isOnPad(c)).slice(0, 1)].map(controlName);
      setText(chip, waiting ? "press a key" : names.join("  ") || "none");
      chip.title = `${action.name}${action.kind === "axis" ? `, ${way}` : ""}: ${controls.map(controlName).join(", ") || "no key"}. Click to change`;
      chip.classList.toggle("down", input.levelOf(controls) > 0);
      chip.setAttribute("aria-pressed", String(waiting));
    }
    Object.assign(slider, { min: low, max: high, value });
    if (document.activeElement !== reach) reach.value = formatBrief(Math.max(high - action.rest, action.rest - low));
  }
}

class ActionList {
  /** @param {LiveInput} input */
  constructor(input) {
    this.input = input;
    /** @type {ActionRow[]} */
    this.rows = [];
    /** The bindings that the rows were made for. @type {Bindings | undefined} */
    this.listed = undefined;
    this.list = make("div", "");
    this.help = make("p", "faint");
    this.reset = button(() => {
      input.bindings.reset();
      input.remark = "";
      input.link.session?.changed();
    }, "Default keys");
    this.element = make("section", "", make("div", "head", make("h3", "", "Controls"), this.reset), this.list, this.help);
    this.element.id = "actions";
  }

  paint() {
    const { bindings, choosing } = this.input, hasPad = (navigator.getGamepads?.() ?? []).some(Boolean);
    if (bindings !== this.listed) {
      this.listed = bindings;
      this.rows = bindings.actions.map((action) => new ActionRow(this.input, action));
      this.list.replaceChildren(...this.rows.map((row) => row.element));
    }
    for (const row of this.rows) row.paint(hasPad);
    this.reset.hidden = bindings.changes.size === 0;
    if (this.rows.length === 0) setText(this.help, "Nothing in this scene reads seat 0.");
    else if (choosing) setText(this.help, "Press a key, or push a gamepad. Esc cancels.");
    else if (this.input.remark) setText(this.help, this.input.remark);
    else setText(this.help, hasPad ? "Click a key to change it. Start pauses." : "Click a key to change it. A gamepad works too.");
  }
}
