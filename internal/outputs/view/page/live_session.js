"use strict";
// The session of a live page. Playing and stepping at the last tick are done by lsd play. Any
// earlier tick is only looked at, until the user plays on from it.

class LiveSession extends Session {
  /** @param {PageData} pageData @param {Run[]} runs @param {LiveLink} link */
  constructor(pageData, runs, link) {
    super(pageData, runs);
    this.link = link;
    this.ticks = runs[0].ticks;
    this.first = 0;
    this.last = this.playhead = this.ticks[this.ticks.length - 1];
    this.front = 0;
    /** The playhead stays at the last tick as the run grows. */
    this.following = true;
    /** The page has asked for a pause, and updates from before that may still come. */
    this.pausing = false;
    /** What is playing is the run so far, as in an offline page. */
    this.watching = false;
  }

  /** Takes over what the user has chosen in the session before an edit, whose parts are still on the page. @param {LiveSession} old */
  inherit(old) {
    const { following, pausing, playhead, ghostShown } = old, { bounds } = this.camera;
    Object.assign(this, { following, pausing, playhead: Math.min(playhead, this.last), ghostShown });
    this.select(this.pageData.objects.indexOf(old.pageData.objects[old.selected]));
    if (this.selected >= 0 || old.selected < 0) this.fieldAsked = old.fieldAsked ?? readField(old);
    if (old.timeWindow.range) this.timeWindow.show(old.timeWindow.from, old.timeWindow.span);
    this.timeWindow.revealed = old.timeWindow.revealed;
    if (old.pageData.up === this.pageData.up) Object.assign(this.camera, old.camera, { bounds });
    if (!this.cameras.some((name) => name === this.camera.sceneCamera)) this.camera.sceneCamera = undefined;
    if (!this.has(this.selected)) this.camera.following = false;
  }

  /** @param {boolean} grew whether the run has new ticks */
  updated(grew) {
    const { playing, speed } = this.link.status;
    if ((grew || playing) && !this.pausing) {
      this.following = true;
      this.watching = false;
    }
    this.pausing &&= playing;
    this.playing = this.watching || (playing && !this.pausing);
    this.speed = speed;
    this.last = this.ticks[this.ticks.length - 1];
    this.playhead = this.following ? this.last : Math.min(this.playhead, this.last);
    this.changed();
  }

  /** @param {number} time */
  advance(time) {
    if (!this.watching) return;
    super.advance(time);
    this.watching = this.playing;
  }

  /** The round button and Space drop nothing: at an earlier tick they play back what was played. */
  togglePlay() {
    if (this.playing || (this.link.open && this.tick === this.last)) return this.togglePlayOn();
    this.goTo(this.tick);
    this.watching = true;
    super.togglePlay();
  }

  /** Pauses, or plays on from the tick that is shown, which drops the later ones. */
  togglePlayOn() {
    if (this.playing) {
      const { following } = this;
      this.goTo(this.tick);
      this.following = following;
    } else {
      this.pausing = false;
      this.link.send({ op: "play", tick: this.tick < this.last ? this.tick : undefined });
    }
  }

  /** Brings back the run that playing on has dropped. */
  undo() {
    this.goTo(this.last);
    this.following = true;
    this.link.send({ op: "undo" });
  }

  /** @param {number} tick */
  goTo(tick) {
    if (this.link.status.playing && !this.pausing) {
      this.pausing = true;
      this.link.send({ op: "pause" });
    }
    this.following = this.watching = false;
    super.goTo(tick);
  }

  /** @param {number} frames */
  step(frames) {
    if (frames < 0 || this.playing || this.tick < this.last) return super.step(frames);
    this.pausing = false;
    for (let i = 0; i < frames; i++) this.link.send({ op: "step" });
  }

  /** @param {number} steps */
  changeSpeed(steps) {
    super.changeSpeed(steps);
    this.link.send({ op: "speed", speed: this.speed });
  }

  /** Returns the value that an action was last given before the tick that is shown. @param {string} action */
  inputAt(action) {
    const markers = this.runs[0]?.data.tracks.find(({ kind, name }) => kind === "input" && name === action)?.markers ?? [];
    return markers[lastIndexUpTo(markers, this.tick - 1, tickOf)]?.value;
  }

  frameScene() {
    Object.assign(this.bounds, computeBounds(this.runs, this.pageData.up));
    super.frameScene();
  }

  /** @param {number} object */
  has(object) {
    return this.pageData.objects[object] !== "" && super.has(object);
  }
}
