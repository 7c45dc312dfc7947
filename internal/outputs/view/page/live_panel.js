"use strict";
// What a live page adds to the viewer: a line on the state of play, the errors, the controls, and the form that saves a golden.

/** @param {Problem} problem */
function problemElement({ place, message, hint, stderr = "" }) {
  return make("div", "problem", place && make("p", "place", place), make("p", "message", message), hint && make("p", "faint", hint), stderr && make("pre", "", stderr));
}

/** @param {string} key @param {string} does */
const keyHint = (key, does) => make("span", "hint", make("kbd", "", key), does);

/** The live page's shortcuts. */
FEATURES.push(class {
  /** @param {Session} session */
  constructor(session) {
    /** @type {Shortcut[]} */
    this.shortcuts = [
      { keys: ["p"], does: "pause, or play on from this tick", act: () => session instanceof LiveSession && session.togglePlayOn() },
      { keys: ["Backspace"], does: "go back a second", act: () => session.goTo(Math.floor(session.tick - Math.max(session.rate, 1))) },
    ];
  }

  paint() {}
});

class LivePanel {
  /** @param {LiveLink} link */
  constructor(link) {
    this.link = link;
    this.actions = new ActionList(link.input);
    this.banner = make("div", "");
    this.banner.id = "banner";
    this.banner.role = "status";
    this.notes = make("ul", "");
    this.notes.id = "live-notes";
    /** The errors are in the panel, where they cover nothing of the scene. */
    this.problems = make("div", "");
    Object.assign(this.problems, { id: "problems", role: "alert" });
    /** What each part was last made from. @type {Map<string, string>} */
    this.drawn = new Map();
    /** Why the last request was refused. @type {Problem | undefined} */
    this.refusal = undefined;
    this.undo = button(() => link.session?.undo());
    this.undo.id = "undo";
    this.dismiss = button(() => link.send({ op: "dismiss" }), "×");
    Object.assign(this.dismiss, { id: "dismiss", title: "Drop the ghost", ariaLabel: "Drop the ghost" });

    this.name = make("input", "");
    Object.assign(this.name, { id: "golden-name", placeholder: "Its name", ariaLabel: "The golden's name", required: true, autocomplete: "off", spellcheck: false });
    this.name.onkeydown = (event) => event.key === "Escape" ? this.name.blur() : undefined;
    this.name.oninput = () => this.outcome.replaceChildren(); // an offer to replace is for the old name
    this.outcome = make("div", "");
    Object.assign(this.outcome, { id: "golden-outcome", role: "status" });
    const form = make("form", "", this.name, make("button", "", "Save as golden"));
    form.onsubmit = (event) => {
      event.preventDefault();
      this.save(this.name.value.trim(), false);
    };
    this.saving = "";
    this.golden = make("section", "", make("h3", "", "Keep this run"), form, this.outcome, this.undo);
    this.golden.id = "golden";
  }

  /** Puts the parts into a body that is new after each edit. @param {LiveSession} session */
  attach(session) {
    byId("stage").append(this.banner);
    byId("panel").prepend(this.problems);
    byId("inspector").after(this.actions.element, this.golden, this.notes);
    this.drawn.clear();
    byId("loop").hidden = true;
    byId("play").title = "Pause or play. At an earlier tick, it plays back what was played";
    byId("back").title = "Step back (,)";
    byId("forward").title = "Step (.)";
    if (session.other) byId("runs").append(this.dismiss);
  }

  /** @param {string} name @param {boolean} replace */
  save(name, replace) {
    this.saving = name;
    this.name.blur();
    this.outcome.replaceChildren();
    this.link.send({ op: "golden", name, replace });
  }

  /** @param {Answer} answer */
  answered({ op, saved, ticks = 0, exists, problem }) {
    if (op !== "golden") {
      this.refusal = problem;
      return;
    }
    if (problem) this.outcome.replaceChildren(problemElement(problem), exists ? button(() => this.save(this.saving, true), "Replace it") : "");
    else this.outcome.replaceChildren(make("p", "saved", `Saved ${saved}, of ${formatCount(ticks, "tick")}, which the gate passes.`));
    this.outcome.scrollIntoView({ block: "nearest" });
  }

  /** Drops what a change to the run may have made untrue. A saved golden, or one to replace, stays until an edit. @param {boolean} edited */
  forgetAnswers(edited) {
    this.refusal = undefined;
    if (edited || !this.outcome.querySelector(".saved, button")) this.outcome.replaceChildren();
  }

  /** @param {LiveSession} session */
  paint(session) {
    const { status, rowsOverflowed } = this.link, line = this.line(session);
    const notes = [...status.notes, ...(rowsOverflowed ? ["A table has had more rows at once than this page shows."] : [])];
    if (session.playing) this.refusal = undefined;
    this.actions.paint();
    this.undo.hidden = !status.undo;
    setText(this.undo, `Bring back the dropped run of ${formatCount(status.undo ?? 0, "tick")}`);
    if (this.needsDrawing("notes", notes)) this.notes.replaceChildren(...notes.map((note) => make("li", "", note)));
    if (this.needsDrawing("line", line.map((part) => part.textContent))) this.banner.replaceChildren(line.length > 0 ? make("p", "state", ...line) : "");
    if (this.needsDrawing("problems", [status.edit, status.ended, this.refusal])) this.paintProblems(session);
  }

  /** Reports whether a part was last made from something else, and notes that it is now made from this. @param {string} part @param {unknown} source */
  needsDrawing(part, source) {
    const before = this.drawn.get(part);
    this.drawn.set(part, JSON.stringify(source));
    return this.drawn.get(part) !== before;
  }

  /** Each has a card in the panel, and a flag over the picture. @param {LiveSession} session */
  paintProblems(session) {
    const { edit, ended, failure } = this.link.status, reveal = () => (byId("panel").scrollTop = 0);
    /** @param {string} kind @param {string} title @param {Problem[]} problems */
    const card = (kind, title, problems) => make("section", `card ${kind}`, make("h2", "", title), ...problems.map(problemElement));
    /** @param {() => void} act @param {(Node | string)[]} parts */
    const flag = (act, ...parts) => tinted(button(act, make("i", "dot"), ...parts), THEME.bad);
    this.problems.replaceChildren(
      edit ? card("bad edit", "The edit has an error, so the scene before it plays on", edit) : "",
      ended ? card(failure ? "bad ended" : "ended", failure ? "The run has failed" : "The run has ended", [ended]) : "",
      this.refusal ? card("bad", "That could not be done", [this.refusal]) : "",
    );
    byId("flags").replaceChildren(
      edit ? flag(reveal, "The edit has an error") : "",
      failure ? flag(() => session.visitFirst("failure"), `Fails at tick ${formatInteger(failure.tick)}`, make("kbd", "", "X")) : "",
    );
    if (edit || ended || this.refusal) reveal();
  }

  /** Returns what the banner says of the state of play. @param {LiveSession} session */
  line(session) {
    const { status, open } = this.link, later = session.last - session.tick;
    /** @param {string} text */
    const says = (text) => make("span", "", text);
    if (!open) return [says("lsd play has ended. The run so far can still be watched.")];
    if (status.busy) return [says(status.busy)];
    if (session.watching) return [says("Watching what was played")];
    if (session.playing) return status.slow ? [says(`The scene cannot keep up with ${status.speed === 1 ? "real time" : `${status.speed}×`}`)] : [];
    if (later > 0) return [button(() => session.togglePlayOn(), make("kbd", "", "P"), `Play on from here, and drop ${formatCount(later, "tick")}`)];
    if (status.ended) return [says("Ended"), keyHint("Backspace", "goes back"), keyHint("Home", "to the start")];
    return [says("Paused"), keyHint("P", "plays"), keyHint(".", "steps"), keyHint("Backspace", "goes back")];
  }
}
