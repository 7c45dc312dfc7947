"use strict";
// The 3D view. It owns the renderer, and turns the pointer and keys into orbiting and picking.

/** A press that moves by at most this many pixels is a click, not a drag. */
const CLICK_TOLERANCE = 4;
/** A higher device pixel ratio costs much and shows little. */
const MAX_PIXEL_RATIO = 2;
/** An arrow key moves the camera as a drag over this share of the picture's height does. */
const KEY_DRAG = 0.04;
const KEY_ZOOM = 1.25;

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
    const { sceneCamera } = session.camera;
    const view = session.camera.place(other ? [solid, other] : [solid], selected < 0 ? undefined : run.centre(run.slots[selected]), width / height);
    if (session.camera.sceneCamera !== sceneCamera) session.changed(); // the camera's menu is out of date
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
      this.zoom(readWheel(event).zoom, event.clientX, event.clientY);
      session.changed();
    }, { passive: false });
    canvas.onmousedown = refuseFocus;
    canvas.onkeydown = (event) => this.steer(event);
  }

  /** Zooms towards what is at a point of the window. @param {number} factor @param {number} clientX @param {number} clientY */
  zoom(factor, clientX, clientY) {
    const { session } = this, { left, top, width, height } = this.canvas.getBoundingClientRect();
    const x = (clientX - left) / width, y = (clientY - top) / height, object = this.renderer?.pick(x, y) ?? -1;
    session.camera.zoom(factor, x, y, object < 0 ? undefined : session.runWith(object).boundsOf(object));
  }

  /** While the picture has the focus, keys do what the mouse does there, at its middle. @param {KeyboardEvent} event */
  steer(event) {
    const { session, canvas } = this, { camera } = session, { left, top, width, height } = canvas.getBoundingClientRect();
    /** @param {number} right @param {number} down */
    const move = (right, down) => camera[event.shiftKey ? "pan" : "turn"](-KEY_DRAG * right, -KEY_DRAG * down);
    /** @param {number} factor */
    const zoom = (factor) => this.zoom(factor, left + width / 2, top + height / 2);
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowLeft: () => move(-1, 0), ArrowRight: () => move(1, 0), ArrowUp: () => move(0, -1), ArrowDown: () => move(0, 1),
      "+": () => zoom(1 / KEY_ZOOM), "=": () => zoom(1 / KEY_ZOOM), "-": () => zoom(KEY_ZOOM),
      Enter: () => session.select(this.renderer?.pick(0.5, 0.5) ?? -1), Escape: () => canvas.blur(), o: () => canvas.blur(),
    };
    const act = actions[event.key];
    if (!act || isCommand(event)) return;
    event.preventDefault();
    act();
    session.changed();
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
      const factor = (Math.hypot(from.x - second.x, from.y - second.y) || 1) / (Math.hypot(to.x - second.x, to.y - second.y) || 1);
      this.zoom(factor, (to.x + second.x) / 2, (to.y + second.y) / 2);
      camera.pan(dx / 2, dy / 2);
    } else if (event.shiftKey || event.buttons !== 1) {
      camera.pan(dx, dy);
    } else {
      camera.turn(dx, dy);
    }
    this.session.changed();
  }
}
