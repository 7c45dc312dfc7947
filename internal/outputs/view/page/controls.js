"use strict";
// The header and the playback controls: buttons, menus and the clock.

class Controls {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const { pageData, runs } = session;
    const rate = Number.isInteger(session.rate) ? `${formatInteger(session.rate)} Hz` : `${Number((1000 / session.rate).toPrecision(10))} ms a tick`;
    const joints = new Set(runs.flatMap(({ data }) => data.objects.slice(data.physics?.firstJoint ?? Infinity)));
    setText(byId("summary"), [formatCount(objectsOf(session).length - joints.size, "object"), rate, `${"xyz"[pageData.up]} up`].join(" · "));

    /** @type {Record<string, () => void>} */
    const actions = {
      first: () => session.goTo(session.first), back: () => session.step(-1), play: () => session.togglePlay(),
      forward: () => session.step(1), last: () => session.goTo(session.last), loop: () => session.toggle("looping"),
      home: () => session.frameScene(), ask: toggleHelp, understood: () => session.say(""),
    };
    for (const [id, act] of Object.entries(actions)) byId(id).onclick = act;

    this.speed = byIdAs("speed", HTMLSelectElement);
    this.speed.append(...SPEEDS.map((speed) => new Option(`${speed}×`)));
    this.speed.onchange = () => session.changeSpeed(this.speed.selectedIndex - SPEEDS.indexOf(session.speed));
    this.camera = byIdAs("camera", HTMLSelectElement);
    this.camera.append(...["Orbit", ...session.cameras].map((name) => new Option(name)));
    this.camera.onchange = () => session.lookThrough(session.cameras[this.camera.selectedIndex - 1]);

    this.chips = (runs.length > 1 ? runs : []).map((run) => {
      const state = make("span", "faint");
      const chip = button(() => (run === session.solid ? session.toggle("ghostShown") : session.swap()), make("i", "dot"), make("bdi", "clip", run.data.label), state);
      byId("runs").append(chip);
      return { run, chip, state };
    });
  }

  paint() {
    const { session } = this, { tick, solid, playing, camera } = session;
    const decimals = Math.max(decimalsFor(1 / session.rate), 2), play = solid.now[solid.data.clock];
    const reset = solid.current && play !== tick ? ` · play time ${formatTime(play / solid.data.rate, decimals)}` : "";
    setText(byId("tick"), formatInteger(tick));
    byId("tick").style.setProperty("--digits", String(formatInteger(session.last).length));
    setText(byId("end"), `/ ${formatInteger(session.last)}`);
    setText(byId("notice-text"), session.notice);
    byId("notice").hidden = !session.notice;
    setText(byId("time"), formatTime(tick / session.rate, decimals) + reset);
    byId("play").setAttribute("aria-pressed", String(playing));
    byId("loop").setAttribute("aria-pressed", String(session.looping));
    choose(this.speed, SPEEDS.indexOf(session.speed));
    choose(this.camera, camera.sceneCamera === undefined ? 0 : session.cameras.indexOf(camera.sceneCamera) + 1);

    for (const { run, chip, state } of this.chips) {
      const ghost = run !== solid, ended = tick > lastTickOf(run);
      chip.className = !ghost ? "solid" : session.ghost ? "ghost" : "ghost off";
      chip.title = ghost ? "Bring this run to the front (S)" : "Show this run alone, or both (G)";
      if (run.current) setText(state, !ghost ? "" : session.ghostShown ? "ghost" : "hidden");
      else setText(state, ended ? "ended" : ghost ? "not stored here" : `at tick ${formatInteger(run.ticks[run.frame])}`);
      state.hidden = !state.textContent;
    }
  }
}

/** Sets a menu's choice only when it changes, because the menu may be open. @param {HTMLSelectElement} menu @param {number} index */
function choose(menu, index) {
  if (menu.dataset.chosen !== String(index)) menu.selectedIndex = index;
  menu.dataset.chosen = String(index);
}
