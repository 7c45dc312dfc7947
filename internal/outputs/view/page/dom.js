"use strict";
// DOM and canvas helpers. Text is only ever inserted as text nodes, so no name can become markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function byIdAs(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${id}`);
  return element;
}

/** @param {string} id */
const byId = (id) => byIdAs(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {() => void} act @param {(Node | string)[]} children */
function button(act, ...children) {
  const element = make("button", "", ...children);
  element.onclick = act;
  return element;
}

/** @template {HTMLElement} T @param {T} element @param {string} colour */
function tinted(element, colour) {
  element.style.setProperty("--tint", colour);
  return element;
}

/** Sets text only when it changes, so that a selection in it survives. @param {Node} node @param {string} text */
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Returns a text in pieces, so that a line never breaks inside a number. @param {string} text */
const unbrokenNumbers = (text) => text.split(/(-?\d[\d.]{0,24}(?:e[-+]?\d+)?)/).map((piece, i) => (i % 2 ? make("span", "number", piece) : piece));

/**
 * Is like unbrokenNumbers, and marks the numbers that differ in the other run's line about the same subject, which ends at the colon.
 * @param {string} line
 * @param {string[]} others the other run's lines
 */
function comparedLine(line, others) {
  const pieces = unbrokenNumbers(line), subject = line.slice(0, line.indexOf(": ") + 2);
  const other = line.includes(": ") && !others.includes(line) ? others.find((text) => text.startsWith(subject)) : undefined;
  const theirs = unbrokenNumbers(other ?? line);
  return pieces.map((piece, i) => {
    const their = theirs[i], differs = piece instanceof Node && their instanceof Node && piece.textContent !== their.textContent;
    return differs ? make("mark", "", piece) : piece;
  });
}

/** The colours of page.css that canvases draw with. */
const THEME = (() => {
  const style = getComputedStyle(document.documentElement);
  /** @param {string} name */
  const get = (name) => style.getPropertyValue(`--${name}`).trim();
  return {
    page: get("page"), raised: get("raised"), hover: get("hover"), ink: get("ink"), faint: get("faint"), accent: get("accent"),
    ghost: get("ghost"), highlighted: get("highlighted"), bad: get("bad"), warning: get("warning"), good: get("good"), mono: get("mono"),
  };
})();

/** The colours of x, y, z and further parts. */
const PART_COLOURS = ["#ff8577", "#86d992", "#7fb0ff", "#e9bd5c", "#c79bff", "#f2a2c9"];

/** @type {Record<Finding["kind"], string>} */
const FINDING_COLOURS = { divergence: THEME.highlighted, failure: THEME.bad, agreement: THEME.good };

/** Clears a canvas, gives it the screen's resolution, and measures it in CSS pixels. @param {HTMLCanvasElement} canvas */
function beginCanvas(canvas) {
  const width = canvas.clientWidth, height = canvas.clientHeight, ctx = canvas.getContext("2d");
  if (!ctx) throw new Error("the browser gives no canvas to draw on");
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  ctx.scale(devicePixelRatio, devicePixelRatio);
  ctx.font = `10.5px ${THEME.mono}`;
  ctx.lineJoin = "round";
  return { ctx, width, height };
}

/** Keeps a click from giving an element the focus, which would change what the keys do. @param {MouseEvent} event */
function refuseFocus(event) {
  event.preventDefault();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

/** Returns the pixels that a wheel scrolls, and the factor by which it zooms out. @param {WheelEvent} event */
function readWheel(event) {
  const { deltaX, deltaY } = event, pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
  const zoom = Math.exp(clamp(deltaY * pixels * (event.ctrlKey ? 0.01 : 0.0012), -1, 1)); // a touchpad's pinch comes with ctrl
  return { right: deltaX * pixels, down: deltaY * pixels, zoom };
}

/**
 * Returns elements for the first items of a list, and a button, "and N more", that puts more in its own place.
 * @template T
 * @param {T[]} items
 * @param {number} shown how many at first
 * @param {(item: T) => HTMLElement} render
 * @returns {HTMLElement[]}
 */
function foldedList(items, shown, render) {
  const AT_ONCE = 500, rest = items.slice(shown);
  if (rest.length <= 1) return items.map((item) => render(item));
  const more = button(() => {
    const added = foldedList(rest, AT_ONCE, render), byKeyboard = more.matches(":focus-visible");
    more.replaceWith(...added);
    if (added[0].tabIndex < 0) added[0].tabIndex = -1; // so that it can take the focus
    if (byKeyboard) added[0].focus();
  }, `and ${formatInteger(rest.length)} more`);
  more.className = "more";
  return [...items.slice(0, shown).map((item) => render(item)), more];
}

/**
 * A feature that adds its own controls to the page, and is repainted after any change.
 * @typedef {{paint(): void, shortcuts?: Shortcut[]}} Feature
 */

/** Each feature's script adds its class here. @type {(new (session: Session) => Feature)[]} */
const FEATURES = [];
