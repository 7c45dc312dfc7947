"use strict";
// The 3D view. It owns the renderer, and turns pointer input into orbiting and picking.

/** A press that moves by at most this many pixels is a click, not a drag. */
const CLICK_TOLERANCE = 4;
/** A higher device pixel ratio costs much and shows little. */
const MAX_PIXEL_RATIO = 2;

/** Puts a message in the picture's place. @param {string} title @param {string} text */
function showError(title, text) {
  byId("trouble").replaceChildren(make("h2", "", title), make("p", "", text));
  byId("trouble").hidden = false;
}

class Stage {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.canvas = byIdAs("picture", HTMLCanvasElement);
    /** @type {Renderer | undefined} */
    this.renderer = undefined;
    /** The last position of each pointer that is down. @type {Map<number, {x: number, y: number}>} */
    this.pointers = new Map();
    this.travelled = 0;

    this.canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // allows the context to be restored
      this.disable("The browser has stopped WebGL", "Reload the page if the picture does not come back.");
    });
    this.canvas.addEventListener("webglcontextrestored", () => this.start());
    this.start();
    this.listen();
  }

  start() {
    const gl = this.canvas.getContext("webgl2", { antialias: true, alpha: false });
    if (!gl) return this.disable("This browser has no WebGL 2", "Turn on hardware acceleration, or open the file in another browser.");
    try {
      this.renderer = new Renderer(gl, this.session);
    } catch (error) {
      return this.disable("WebGL cannot draw the scene", `${error}.`);
    }
    byId("trouble").hidden = true;
    this.canvas.hidden = byId("overlay").hidden = false;
    this.session.changed();
  }

  /** @param {string} title @param {string} advice */
  disable(title, advice) {
    this.renderer = undefined;
    this.canvas.hidden = byId("overlay").hidden = true;
    showError(title, `${advice} The time bar, the fields and the plots work without it.`);
  }

  paint() {
    const { canvas, session, renderer } = this, pixelRatio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const width = Math.round(canvas.clientWidth * pixelRatio), height = Math.round(canvas.clientHeight * pixelRatio);
    if (!renderer || width === 0 || height === 0) return;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const { selected, solid, other } = session, run = session.runWith(selected);
    const view = session.camera.place(other ? [solid, other] : [solid], selected < 0 ? undefined : run.centre(run.slots[selected]), width / height);
    renderer.draw(view, pixelRatio);
    drawOverlay(session, view);
  }

  listen() {
    const { canvas, session, pointers } = this;
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
      this.travelled = pointers.size > 1 ? Infinity : 0;
    };
    canvas.onpointermove = (event) => this.drag(event);
    canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
    canvas.onpointerup = (event) => {
      if (!pointers.delete(event.pointerId) || this.travelled > CLICK_TOLERANCE || event.button !== 0 || !this.renderer) return;
      session.select(this.renderer.pick(event.offsetX / canvas.clientWidth, event.offsetY / canvas.clientHeight));
    };
    canvas.ondblclick = () => session.toggleFollow();
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      session.camera.zoom(Math.exp(clamp(pixels * (event.ctrlKey ? 0.01 : 0.0012), -1, 1))); // a touchpad's pinch comes with ctrl
      session.changed();
    }, { passive: false });
  }

  /** @param {PointerEvent} event */
  drag(event) {
    const from = this.pointers.get(event.pointerId), { camera } = this.session;
    if (!from) return;
    const to = { x: event.clientX, y: event.clientY }, second = [...this.pointers.values()].find((p) => p !== from);
    this.pointers.set(event.pointerId, to);
    this.travelled += Math.hypot(to.x - from.x, to.y - from.y);
    if (this.travelled <= CLICK_TOLERANCE) return;
    const dx = (to.x - from.x) / this.canvas.clientHeight, dy = (to.y - from.y) / this.canvas.clientHeight;
    if (second) {
      camera.zoom((Math.hypot(from.x - second.x, from.y - second.y) || 1) / (Math.hypot(to.x - second.x, to.y - second.y) || 1));
      camera.pan(dx / 2, dy / 2);
    } else if (event.shiftKey || event.buttons !== 1) {
      camera.pan(dx, dy);
    } else {
      camera.turn(dx, dy);
    }
    this.session.changed();
  }
}
