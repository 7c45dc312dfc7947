"use strict";
// Keeps the orbit camera useful in a run whose future is not known: the player stays in the picture,
// and a view that nobody has moved widens as the scene spreads.

/** The player pushes the picture along within this share of its edges. */
const EDGE_MARGIN = 0.18;
/** The scene is framed again when it has grown by this factor. */
const REFRAME_GROWTH = 1.4;

class LiveFraming {
  /** @param {LiveSession} session @param {string | undefined} player the object that seat 0 moves, if that is known */
  constructor(session, player) {
    this.session = session;
    this.player = player === undefined ? -1 : session.pageData.objects.indexOf(player);
    /** Where the player was last drawn. @type {Vec3 | undefined} */
    this.was = undefined;
    this.measured = session.revision;
    /** When the bounds may be measured again, which takes long in a large scene. */
    this.due = 0;
  }

  /** It must run before the stage is painted. */
  paint() {
    this.measure();
    const { camera, runs: [run] } = this.session, { was } = this, { view } = camera;
    const slot = run.slots[this.player], now = slot >= 0 && run.now[run.at.alive + slot] ? run.centre(slot) : undefined;
    this.was = now?.every(Number.isFinite) ? now : undefined;
    if (!was || !this.was || !view || camera.sceneCamera !== undefined || camera.following) return;
    /** Returns how far a point is from the picture's middle, where 0.5 is the edge. @param {Vec3} point */
    const offCentre = (point) => Math.max(...(project(view, point) ?? [Infinity]).map((x) => Math.abs(x - 0.5)));
    const leaving = offCentre(was) <= 0.5 && offCentre(this.was) > Math.max(offCentre(was), 0.5 - EDGE_MARGIN);
    if (!leaving) return;
    camera.target = vec.add(camera.target, vec.sub(this.was, was));
    camera.fitting = false;
  }

  measure() {
    const { session } = this, { bounds, camera } = session, began = performance.now();
    if (session.revision === this.measured || (session.playing && began < this.due)) return;
    const now = computeBounds(session.runs, session.pageData.up);
    bounds.whole = now.whole;
    if (this.player < 0 && camera.fitting && radiusOf(unionOf([now.focus, bounds.focus])) > REFRAME_GROWTH * radiusOf(bounds.focus)) {
      Object.assign(bounds, now);
      camera.fittedAspect = 0;
    }
    this.measured = session.revision;
    this.due = began + Math.max(500, 100 * (performance.now() - began));
  }
}
