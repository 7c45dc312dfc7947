"use strict";
// The keyboard, and the help that lists it.

/**
 * @typedef {object} Shortcut
 * @property {string[]} keys as KeyboardEvent.key has them, letters in lower case
 * @property {string[]} [caps] what the help shows, if not the keys
 * @property {string} does
 * @property {(which: number, shift: boolean) => void} act gets the index of the key that was pressed
 */

/** @type {Record<string, string>} */
const KEY_CAPS = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc", PageUp: "PgUp", PageDown: "PgDn" };
/** Keys that stand for others. @type {Record<string, string>} */
const KEY_ALIASES = { "=": "+", ",": "ArrowLeft", ".": "ArrowRight" };

const GESTURES = [
  ["Drag", "orbit"], ["Shift-drag", "pan; or the right button"], ["Wheel", "zoom the picture, the time bar or a plot; or pinch"],
  ["Click", "inspect an object"], ["Double-click", "follow it"], ["Click a field", "plot it"],
];

/** Reports whether a key press is meant for the browser. AltGr, which types [ and ], is both Ctrl and Alt. @param {KeyboardEvent} event */
const isCommand = (event) => event.metaKey || event.ctrlKey !== event.altKey;

function toggleHelp() {
  const help = byIdAs("help", HTMLDialogElement);
  if (help.open) help.close();
  else help.showModal();
}

/** @param {Session} session @returns {Shortcut[]} */
function shortcutsOf(session) {
  const nextCamera = () => {
    const { cameras, camera: { sceneCamera } } = session;
    session.lookThrough(cameras[sceneCamera === undefined ? 0 : cameras.indexOf(sceneCamera) + 1]);
  };
  const chooseNothing = () => {
    byIdAs("query", HTMLInputElement).value = "";
    session.select(-1);
  };
  return [
    { keys: [" "], does: "play or pause", act: () => session.togglePlay() },
    { keys: ["ArrowLeft", "ArrowRight"], does: "step; with Shift, by ten", act: (which, shift) => session.step((which ? 1 : -1) * (shift ? 10 : 1)) },
    { keys: ["Home", "End"], does: "first or last tick", act: (which) => session.goTo(which ? session.last : session.first) },
    { keys: ["PageUp", "PageDown"], does: "back or on by a tenth of the time bar", act: (which) => session.jump(which ? 0.1 : -0.1) },
    { keys: [..."0123456789"], caps: ["0…9"], does: "go to that tenth of the run", act: (which) => session.goTo(session.first + (which / 10) * (session.last - session.first)) },
    { keys: ["z"], does: "zoom in on time; with Shift, out", act: (_, shift) => session.timeWindow.zoom(shift ? 2 : 1 / 2) },
    { keys: ["a"], does: "show all of the time", act: () => session.timeWindow.showAll() },
    { keys: ["[", "]"], does: "previous or next input or event", act: (which) => session.stepToMarker(which ? 1 : -1) },
    { keys: ["-", "+"], does: "slower or faster", act: (which) => session.changeSpeed(which ? 1 : -1) },
    { keys: ["l"], does: "loop", act: () => session.toggle("looping") },
    { keys: ["d"], does: "go to the first divergence", act: () => session.visitFirst("divergence") },
    { keys: ["x"], does: "go to the failure", act: () => session.visitFirst("failure") },
    { keys: ["g"], does: "hide or show the ghost", act: () => session.toggle("ghostShown") },
    { keys: ["s"], does: "swap the two runs", act: () => session.swap() },
    { keys: ["c"], does: "next camera", act: nextCamera },
    { keys: ["o"], does: "orbit, pan, zoom and pick with keys", act: () => byId("picture").focus() },
    { keys: ["h"], does: "frame the scene", act: () => session.frameScene() },
    { keys: ["f"], does: "follow the chosen object", act: () => session.toggleFollow() },
    { keys: ["/"], does: "find an object, or go to a time", act: () => byId("query").focus() },
    { keys: ["Escape"], does: "choose no object, and clear the search", act: chooseNothing },
    { keys: ["?"], does: "this help", act: toggleHelp },
  ];
}

/** @param {Session} session @param {Shortcut[]} ofFeatures */
function bindKeys(session, ofFeatures) {
  const shortcuts = [...shortcutsOf(session), ...ofFeatures];
  /** @param {string} key */
  const cap = (key) => make("kbd", "", KEY_CAPS[key] ?? (key.length === 1 ? key.toUpperCase() : key));
  for (const { keys, caps = keys, does } of shortcuts) byId("keys").append(make("dt", "", ...caps.map(cap)), make("dd", "", does));
  for (const [gesture, does] of GESTURES) byId("keys").append(make("dt", "faint", gesture), make("dd", "", does));

  // A control that was clicked gives up the focus, so Space presses only one that was tabbed to.
  session.listen("click", ({ target, detail }) => detail > 0 && target instanceof Element && target.closest("button")?.blur());
  session.listen("change", ({ target }) => target instanceof HTMLSelectElement && target.matches(":hover") && target.blur());
  session.listen("keydown", (event) => {
    const { target } = event, key = KEY_ALIASES[event.key] ?? (event.key.length === 1 ? event.key.toLowerCase() : event.key);
    const taken = target instanceof HTMLInputElement || (key === " " && target instanceof HTMLButtonElement) ||
      (target instanceof HTMLSelectElement && (key === " " || key.length > 1)) || (byIdAs("help", HTMLDialogElement).open && key !== "?");
    const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
    if (!shortcut || taken || isCommand(event) || event.defaultPrevented) return;
    event.preventDefault();
    shortcut.act(shortcut.keys.indexOf(key), event.shiftKey);
  });
}
