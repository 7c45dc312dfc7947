"use strict";
// The viewer's state: the current tick, the run in front, the selected object and the camera.
// With two runs, the one in front is drawn solid and the other as a translucent ghost.

const SPEEDS = [0.05, 0.1, 0.25, 0.5, 1, 2, 4, 10, 60, 600];

class Session {
  /** @param {PageData} pageData @param {Run[]} runs */
  constructor(pageData, runs) {
    this.pageData = pageData;
    this.runs = runs;
    /** Every tick that either run has a frame of. */
    this.ticks = [...new Set(runs.flatMap((run) => run.ticks))].sort((a, b) => a - b);
    this.first = this.ticks[0];
    this.last = this.ticks[this.ticks.length - 1];
    this.rate = runs[0].data.rate;
    /** Goes up when the runs' ticks or tracks change, as they do while a scene is played live. */
    this.revision = 0;
    this.timeWindow = new TimeWindow(this);

    // A run that has only its checkpoints in places would seem frozen, so the other goes in front.
    const sparse = runs.length > 1 && runs[0].ticks.length <= lastIndexUpTo(runs[1].ticks, runs[0].ticks[runs[0].ticks.length - 1]);
    this.firstInFront = sparse ? 1 : 0;
    this.front = this.firstInFront;
    this.ghostShown = true;
    this.playhead = this.first;
    /** A tick that was asked for, which the page lacks, and the tick that is shown for it. @type {{tick: number, shown: number} | undefined} */
    this.lacking = undefined;
    this.playing = false;
    this.looping = false;
    this.speed = 1;
    /** The selected object, or −1. */
    this.selected = -1;
    /** The selection came from a finding, whose report then comes first in the panel. */
    this.reporting = false;
    this.bounds = computeBounds(runs, pageData.up);
    this.camera = new Camera(pageData.up, this.bounds);
    this.firstCamera = this.cameras.find((name) => name === "main");
    this.camera.sceneCamera = this.firstCamera;
    /** A field that the panel is to plot, at the next frame. @type {string | undefined} */
    this.fieldAsked = undefined;
    /** The panel is to scroll to this tick's events, at the next frame. */
    this.eventsAsked = false;
    /** The panel is to scroll to this finding's card, at the next frame. @type {Finding | undefined} */
    this.findingAsked = undefined;
    /** A message over the picture. It stays until the user goes somewhere else. */
    this.notice = "";

    /** The callbacks that redraw the parts of the page after any change. @type {(() => void)[]} */
    this.painters = [];
    this.pending = false;
    /** When the last frame of playback was drawn. @type {number | undefined} */
    this.drawn = undefined;
    /** Aborting it removes the session's listeners, as a live page does when the scene changes. */
    this.lifetime = new AbortController();
  }

  /**
   * Listens to the window for as long as this session lasts.
   * @template {keyof WindowEventMap | "visibilitychange"} K
   * @param {K} type
   * @param {(event: K extends keyof WindowEventMap ? WindowEventMap[K] : Event) => void} listener
   * @param {AddEventListenerOptions} [options]
   */
  listen(type, listener, options) {
    window.addEventListener(type, /** @type {EventListener} */ (listener), { ...options, signal: this.lifetime.signal });
  }

  get solid() {
    return this.runs[this.front];
  }

  /** @returns {Run | undefined} */
  get other() {
    return this.runs[1 - this.front];
  }

  /** The other run, if it is to be shown and has this tick. */
  get ghost() {
    return this.ghostShown && this.other?.current ? this.other : undefined;
  }

  /** The run in front, and then the other unless it is hidden. */
  get shownRuns() {
    return this.other && this.ghostShown ? [this.solid, this.other] : [this.solid];
  }

  /** The tick that the page shows. */
  get tick() {
    return this.ticks[lastIndexUpTo(this.ticks, this.playhead)];
  }

  /** The tick whose inputs and events are listed. A thinned page has those of ticks that it cannot show. */
  get eventTick() {
    return this.lacking?.shown === this.playhead && !this.playing ? this.lacking.tick : this.tick;
  }

  /** Puts back all that an address can ask for, but the tick. */
  reset() {
    this.front = this.firstInFront;
    this.ghostShown = true;
    for (const layer of PHYSICS_LAYERS) PHYSICS_SHOWN[layer] = false;
    this.timeWindow.showAll();
    this.select(-1);
    this.camera.reset();
    this.lookThrough(this.firstCamera);
  }

  /** @param {string} notice or none */
  say(notice) {
    this.notice = notice;
    this.changed();
  }

  /** Schedules one redraw. */
  changed() {
    if (this.pending) return;
    this.pending = true;
    requestAnimationFrame((time) => {
      this.pending = false;
      this.advance(time);
      this.timeWindow.revealPlayhead();
      for (const run of this.runs) run.seek(this.tick, this.playhead);
      for (const paint of this.painters) paint();
      if (this.playing) this.changed();
    });
  }

  /** @param {number} time in milliseconds */
  advance(time) {
    if (!this.playing) return;
    const seconds = Math.min((time - (this.drawn ?? time)) / 1000, 1); // a hidden tab gets no frames
    this.drawn = time;
    if (this.playhead === this.last && this.looping) this.playhead = this.first;
    else this.playhead = Math.min(this.playhead + seconds * this.speed * this.rate, this.last);
    this.playing = this.playhead < this.last || this.looping;
  }

  togglePlay() {
    if (this.playing) return this.goTo(this.tick);
    if (this.playhead === this.last) this.playhead = this.first;
    this.playing = true;
    this.drawn = undefined;
    this.say("");
  }

  /** Pauses at the nearest tick that the page holds. @param {number} tick */
  goTo(tick) {
    const i = Math.max(lastIndexUpTo(this.ticks, tick), 0), after = this.ticks[i + 1];
    this.playhead = after - tick < tick - this.ticks[i] ? after : this.ticks[i];
    this.playing = false;
    this.lacking = undefined;
    this.say("");
  }

  /** Goes to a tick that the user has named or pointed at, and says so if the page lacks it. @param {number} tick */
  goToExactly(tick) {
    this.goTo(tick);
    const [asked, shown, first, last] = [tick, this.tick, this.first, this.last].map(formatInteger);
    if (tick < this.first || tick > this.last) {
      this.say(`This page has ticks ${first} to ${last}, and not ${asked}.`);
    } else if (tick !== this.tick) {
      this.lacking = { tick, shown: this.tick };
      this.say(`Tick ${asked} was left out of this page: the picture and the fields show tick ${shown}. To see it, give lsd view --from and --to.`);
    }
  }

  /** @param {number} along from 0 to 1 across the time bar */
  scrub(along) {
    this.goTo(this.timeWindow.tickAt(along));
  }

  /** Jumps by a share of the time bar's width, and at least one frame. @param {number} widths */
  jump(widths) {
    const here = this.tick;
    this.goTo(here + widths * this.timeWindow.span);
    if (this.tick === here) this.step(Math.sign(widths));
  }

  /** @param {number} frames */
  step(frames) {
    this.goTo(this.ticks[clamp(lastIndexUpTo(this.ticks, this.playhead) + frames, 0, this.ticks.length - 1)]);
  }

  /**
   * Goes to the next tick with an input or an event, or to the one before.
   * @param {1 | -1} way
   * @param {Marker[]} [markers] by default those of every track
   */
  stepToMarker(way, markers = this.shownRuns.flatMap((run) => run.data.tracks).flatMap((track) => track.markers)) {
    const here = this.eventTick, ahead = markers.map(tickOf).filter((tick) => (tick - here) * way > 0 && tick >= this.first && tick <= this.last);
    if (ahead.length === 0) return;
    this.goToExactly(ahead.reduce((a, b) => (a * way < b * way ? a : b)));
    this.eventsAsked = this.selected < 0; // an object's fields stay in sight
  }

  /** @param {number} steps */
  changeSpeed(steps) {
    this.speed = SPEEDS[clamp(SPEEDS.indexOf(this.speed) + steps, 0, SPEEDS.length - 1)];
    this.changed();
  }

  /** @param {"looping" | "ghostShown"} setting */
  toggle(setting) {
    this[setting] = !this[setting];
    this.changed();
  }

  swap() {
    if (this.other) this.front = 1 - this.front;
    this.changed();
  }

  /** @param {number} object or −1 */
  select(object) {
    this.selected = this.has(object) ? object : -1;
    this.camera.following = this.reporting = false;
    this.say("");
  }

  /** Reports whether an object is in a run that is shown. @param {number} object */
  has(object) {
    return this.runs.some((run) => run.slots[object] >= 0);
  }

  /** Returns the run to look for an object in: the one in front, if that has it. @param {number} object */
  runWith(object) {
    return this.solid.slots[object] < 0 && this.other ? this.other : this.solid;
  }

  toggleFollow() {
    if (this.selected < 0) return;
    const run = this.runWith(this.selected);
    if (this.camera.following) this.camera.following = false;
    else this.camera.follow(radiusOf(run.boundsOf(this.selected)));
    this.changed();
  }

  /** @param {string | undefined} name of a camera of the scene, or none for the orbit */
  lookThrough(name) {
    this.camera.sceneCamera = name;
    if (name !== undefined) this.camera.following = false;
    this.changed();
  }

  /** The names of the scene's cameras, in either run. */
  get cameras() {
    return [...new Set(this.runs.flatMap((run) => run.data.cameras.map((camera) => camera.name)))];
  }

  frameScene() {
    this.camera.reset();
    this.changed();
  }

  /** Goes to the first finding of a kind. @param {Finding["kind"]} kind */
  visitFirst(kind) {
    const finding = this.pageData.findings.find((f) => f.kind === kind);
    if (finding) this.visit(finding);
  }

  /** @param {Finding} finding */
  visit(finding) {
    const there = this.ticks.find((tick) => tick >= finding.tick);
    this.goTo(there ?? this.last);
    this.ghostShown = true;
    this.findingAsked = finding;
    if (finding.objects.length === 0) return;
    this.select(finding.objects[0]);
    this.camera.revealing = this.reporting = true;
  }

  /** The objects that differ or fail, from that tick on. Differences are not highlighted while the ghost is hidden. */
  get highlighted() {
    const { tick } = this;
    const shown = this.pageData.findings.filter((f) => this.ghostShown || f.kind !== "divergence");
    return new Set(shown.filter((f) => Math.min(f.tick, this.last) <= tick).flatMap((f) => f.objects));
  }
}
