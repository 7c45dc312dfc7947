"use strict";
// The part of the run that the time bar and the plots show, and the gestures that scrub, zoom and pan it.

/** The time bar zooms in until it spans this many ticks. */
const MIN_WINDOW_TICKS = 10;
/** A finger that moves by at most this many pixels taps. Beyond that, its direction says whether it scrubs or scrolls. */
const TAP_TOLERANCE = 8;

class TimeWindow {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    /** The ticks at the two ends, or none while the whole run is shown. @type {[number, number] | undefined} */
    this.range = undefined;
    /** The playhead that the window has last moved to show, or has been told to ignore. */
    this.revealed = NaN;
  }

  get from() {
    return this.range?.[0] ?? this.session.first;
  }

  get to() {
    return this.range?.[1] ?? this.session.last;
  }

  get span() {
    return this.to - this.from;
  }

  /** Changes whenever what is drawn over time must be drawn again. */
  get key() {
    return [this.from, this.to, this.session.revision].join();
  }

  /** Returns how far along the window a tick is, from 0 to 1 if it is inside. @param {number} tick */
  along(tick) {
    return (tick - this.from) / (this.span || 1);
  }

  /** @param {number} along */
  tickAt(along) {
    return this.from + along * this.span;
  }

  /** Shows a range, or the nearest one that lies within the run. @param {number} from @param {number} span */
  show(from, span) {
    const { first, last } = this.session, ticks = Math.max(span, MIN_WINDOW_TICKS), start = clamp(from, first, last - ticks);
    this.range = ticks < last - first ? [start, start + ticks] : undefined;
    this.session.changed();
  }

  showAll() {
    this.show(0, Infinity);
  }

  /** @param {number} factor by which the span grows @param {number} [along] the place that stays still; by default the playhead */
  zoom(factor, along = clamp(this.along(this.session.playhead), 0, 1)) {
    const span = Math.max(this.span * factor, MIN_WINDOW_TICKS);
    this.show(this.tickAt(along) - along * span, span);
  }

  /** @param {number} widths */
  pan(widths) {
    this.show(this.tickAt(widths), this.span);
  }

  /** Centres the playhead if it has moved out of sight, and follows a run that has become shorter. */
  revealPlayhead() {
    const { playhead, last } = this.session, left = playhead !== this.revealed && (playhead < this.from || playhead > this.to);
    this.revealed = playhead;
    if (this.range && (left || this.to > last + 1)) this.show(playhead - this.span / 2, this.span);
  }

  /**
   * Returns the first index and the end of the items in the window, with one more on each side.
   * @template T
   * @param {T[]} items in order of time
   * @param {(item: T) => number} [tickOfItem]
   * @returns {[number, number]}
   */
  visible(items, tickOfItem) {
    return [Math.max(lastIndexUpTo(items, this.from, tickOfItem), 0), lastIndexUpTo(items, this.to, tickOfItem) + 2];
  }
}

/** The pointer on an element that spans the time window. A drag scrubs, a Shift-drag pans, and the wheel or two fingers zoom. */
class TimeGestures {
  /**
   * @param {HTMLElement} element
   * @param {TimeWindow} timeWindow
   * @param {(along: number) => void} scrub gets the pointer's place in the window, from 0 to 1
   * @param {number} [inset] pixels at each end of the element that do not count
   */
  constructor(element, timeWindow, scrub, inset = 0) {
    this.element = element;
    this.timeWindow = timeWindow;
    this.scrub = scrub;
    this.inset = inset;
    /** The last event of each pointer that is down. @type {Map<number, PointerEvent>} */
    this.pointers = new Map();
    /** What the pointers do. A finger is undecided until it has moved. @type {"undecided" | "scrub" | "pan" | "scroll"} */
    this.gesture = "undecided";

    element.onpointerdown = (event) => this.press(event);
    element.onpointermove = (event) => this.move(event);
    element.onpointercancel = (event) => this.pointers.delete(event.pointerId); // the browser has started to scroll
    element.onpointerup = (event) => {
      if (this.pointers.delete(event.pointerId) && this.gesture === "undecided") this.scrubTo(event);
    };
    element.oncontextmenu = (event) => event.preventDefault();
    element.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  /** @param {MouseEvent} event */
  along(event) {
    const box = this.element.getBoundingClientRect();
    return (event.clientX - box.left - this.inset) / (box.width - 2 * this.inset);
  }

  /** @param {PointerEvent} event */
  scrubTo(event) {
    this.scrub(clamp(this.along(event), 0, 1));
    this.timeWindow.revealed = this.timeWindow.session.playhead; // the window must not move under the pointer
  }

  /** @param {PointerEvent} event */
  press(event) {
    this.element.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, event);
    if (this.pointers.size > 1 || event.shiftKey || event.button !== 0) this.gesture = "pan";
    else this.gesture = event.pointerType === "touch" ? "undecided" : "scrub";
    if (this.gesture === "scrub") this.scrubTo(event);
  }

  /** @param {PointerEvent} event */
  move(event) {
    const before = this.pointers.get(event.pointerId), second = [...this.pointers.values()].find((pointer) => pointer !== before);
    if (!before) return;
    if (this.gesture === "undecided") {
      const across = Math.abs(event.clientX - before.clientX), down = Math.abs(event.clientY - before.clientY);
      if (Math.max(across, down) <= TAP_TOLERANCE) return;
      this.gesture = across > down ? "scrub" : "scroll";
    }
    this.pointers.set(event.pointerId, event);
    if (this.gesture === "scrub") this.scrubTo(event);
    if (this.gesture !== "pan") return;
    if (second) this.timeWindow.zoom((Math.abs(before.clientX - second.clientX) || 1) / (Math.abs(event.clientX - second.clientX) || 1), this.along(second));
    else this.timeWindow.pan(this.along(before) - this.along(event));
  }

  /** @param {WheelEvent} event */
  wheel(event) {
    event.preventDefault();
    const { right, down, zoom } = readWheel(event);
    if (event.shiftKey || Math.abs(right) > Math.abs(down)) this.timeWindow.pan((right || down) / this.element.clientWidth);
    else this.timeWindow.zoom(zoom ** 2, clamp(this.along(event), 0, 1)); // a run spans more powers of ten than a scene
  }
}
