"use strict";
// What a live page adds to the viewer: a banner over the picture, the controls, and the form that saves a golden.

/** @param {Problem} problem */
function problemElement({ place, message, hint }) {
  return make("div", "problem", place && make("p", "place", place), make("p", "message", message), hint && make("p", "faint", hint));
}

/** The live page's shortcuts. */
FEATURES.push(class {
  /** @param {Session} session */
  constructor(session) {
    /** @type {Shortcut[]} */
    this.shortcuts = [
      { keys: ["p"], does: "pause, or play on from this tick", act: () => session.togglePlay() },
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
    /** What the banner and the notes were made from. */
    this.drawn = "";
    /** Why the last request was refused. @type {Problem | undefined} */
    this.refusal = undefined;
    this.watch = button(() => link.session?.watch(), "Watch");
    Object.assign(this.watch, { id: "watch", title: "Play back what was played, and keep it" });
    this.dismiss = button(() => link.send({ op: "dismiss" }), "×");
    Object.assign(this.dismiss, { id: "dismiss", title: "Drop the ghost", ariaLabel: "Drop the ghost" });

    this.name = make("input", "");
    Object.assign(this.name, { id: "golden-name", placeholder: "Its name", ariaLabel: "The golden's name", required: true, autocomplete: "off", spellcheck: false });
    this.name.onkeydown = (event) => event.key === "Escape" ? this.name.blur() : undefined;
    this.outcome = make("div", "");
    Object.assign(this.outcome, { id: "golden-outcome", role: "status" });
    const form = make("form", "", this.name, make("button", "", "Save as golden"));
    form.onsubmit = (event) => {
      event.preventDefault();
      this.save(this.name.value.trim(), false);
    };
    this.saving = "";
    this.golden = make("section", "", make("h3", "", "Keep this run"), form, this.outcome);
    this.golden.id = "golden";
  }

  /** Puts the parts into a body that is new after each edit. @param {LiveSession} session */
  attach(session) {
    byId("stage").append(this.banner);
    byId("notes").after(this.notes);
    byId("inspector").after(this.actions.element, this.golden);
    byId("loop").hidden = true;
    byId("loop").after(this.watch);
    byId("play").title = "Pause, or play on from this tick (P)";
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
  answered({ op, saved, exists, problem }) {
    if (op !== "golden") this.refusal = problem;
    else if (!problem) this.outcome.replaceChildren(make("p", "saved", `Saved ${saved}, which the gate passes.`));
    else this.outcome.replaceChildren(problemElement(problem), exists ? button(() => this.save(this.saving, true), "Replace it") : "");
  }

  /** @param {LiveSession} session */
  paint(session) {
    const { status, rowsOverflowed } = this.link;
    if (session.playing) this.refusal = undefined;
    this.actions.paint();
    this.watch.setAttribute("aria-pressed", String(session.watching));
    const notes = [...status.notes, ...(rowsOverflowed ? ["A table has had more rows at once than this page shows."] : [])];
    const line = this.line(session), key = JSON.stringify([line, notes, status.edit, status.ended, this.refusal]);
    if (key === this.drawn) return;
    this.drawn = key;
    this.notes.replaceChildren(...notes.map((note) => make("li", "", note)));
    /** @param {string} kind @param {string} title @param {Problem[]} problems */
    const card = (kind, title, problems) => make("section", `card ${kind}`, make("h2", "", title), ...problems.map(problemElement));
    this.banner.replaceChildren(
      status.edit ? card("bad edit", "The edit has an error, so the scene before it plays on", status.edit) : "",
      status.ended ? card(status.failure ? "bad ended" : "ended", status.failure ? "The run has failed" : "The run has ended", [status.ended]) : "",
      this.refusal ? card("bad", "That could not be done", [this.refusal]) : "",
      line.length > 0 ? make("p", "state", ...line.map((text, i) => (i % 2 ? make("kbd", "", text) : text))) : "",
    );
  }

  /** Returns what the banner says of the state of play. Every second text is a key. @param {LiveSession} session */
  line(session) {
    const { status, open } = this.link, later = session.last - session.tick;
    if (!open) return ["lsd play has ended. The run so far can still be watched."];
    if (status.busy) return [status.busy];
    if (session.watching) return ["Watching what was played"];
    if (session.playing && performance.now() - this.link.heard > 2000 + 1000 / (session.rate * session.speed)) return ["A step is taking long…"];
    if (session.playing) return status.slow ? ["The scene is slower than real time"] : [];
    if (later > 0) return ["", "P", `plays on from here, and drops the ${formatCount(later, "later tick")}`];
    if (status.failure?.objects.length) return ["", "X", "shows the object,", "Backspace", "goes back, and", "P", "plays on from there"];
    if (status.ended) return ["", "Backspace", "goes back, and", "P", "plays on from there"];
    return ["Paused", "P", "plays", ".", "steps", "Backspace", "goes back"];
  }
}
