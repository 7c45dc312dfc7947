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

    // A run that has only its checkpoints in places would seem frozen, so the other goes in front.
    const sparse = runs.length > 1 && runs[0].ticks.length <= lastIndexUpTo(runs[1].ticks, runs[0].ticks[runs[0].ticks.length - 1]);
    this.front = sparse ? 1 : 0;
    this.ghostShown = true;
    this.playhead = this.first;
    this.playing = false;
    this.looping = false;
    this.speed = 1;
    /** The selected object, or −1. */
    this.selected = -1;
    /** The selection came from a finding, whose report then comes first in the panel. */
    this.reporting = false;
    this.bounds = computeBounds(runs, pageData.up);
    this.camera = new Camera(pageData.up, this.bounds);
    if (this.cameras.includes("main")) this.camera.sceneCamera = "main";

    /** The callbacks that redraw the parts of the page after any change. @type {(() => void)[]} */
    this.painters = [];
    this.pending = false;
    /** When the last frame of playback was drawn. @type {number | undefined} */
    this.drawn = undefined;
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

  /** The tick that the page shows. */
  get tick() {
    return this.ticks[lastIndexUpTo(this.ticks, this.playhead)];
  }

  /** Schedules one redraw. */
  changed() {
    if (this.pending) return;
    this.pending = true;
    requestAnimationFrame((time) => {
      this.pending = false;
      this.advance(time);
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
    this.changed();
  }

  /** Pauses at the nearest tick that the page holds. @param {number} tick */
  goTo(tick) {
    const i = Math.max(lastIndexUpTo(this.ticks, tick), 0), after = this.ticks[i + 1];
    this.playhead = after - tick < tick - this.ticks[i] ? after : this.ticks[i];
    this.playing = false;
    this.changed();
  }

  /** @param {number} along from 0 at the first tick to 1 at the last */
  scrub(along) {
    this.goTo(this.first + along * (this.last - this.first));
  }

  /** Returns how far along the time bar a tick is, from 0 to 1. @param {number} tick */
  along(tick) {
    return (tick - this.first) / (this.last - this.first || 1);
  }

  /** @param {number} frames */
  step(frames) {
    this.goTo(this.ticks[clamp(lastIndexUpTo(this.ticks, this.playhead) + frames, 0, this.ticks.length - 1)]);
  }

  /** Goes to the next tick with an input or an event, or to the one before. @param {1 | -1} way */
  stepToMarker(way) {
    const here = this.tick, ticks = this.runs.flatMap((run) => run.data.tracks).flatMap((track) => track.markers.map((marker) => marker.tick));
    const ahead = ticks.filter((tick) => (tick - here) * way > 0);
    if (ahead.length === 0) return;
    this.goTo(ahead.reduce((a, b) => (a * way < b * way ? a : b)));
    if (this.tick === here) this.step(way);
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
    this.changed();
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
