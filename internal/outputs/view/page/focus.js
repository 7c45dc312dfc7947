"use strict";
// Keeps the keyboard's focus in sight. A key can scroll the panel, or hide or replace the control that has the focus.

class FocusKeeper {
  /** @param {Session} session */
  constructor(session) {
    /** What had the focus when a key was pressed, until the page has been drawn. @type {EventTarget | null} */
    this.pressedOn = null;
    session.listen("keydown", ({ target, key }) => {
      const scrolls = key === "ArrowUp" || key === "ArrowDown";
      this.pressedOn = !scrolls && target !== document.body ? target : null;
    }, { capture: true });
    session.listen("pointerdown", () => (this.pressedOn = null));
  }

  paint() {
    const element = this.pressedOn, panel = byId("panel");
    this.pressedOn = null;
    if (!(element instanceof HTMLElement) || ![element, document.body].some((e) => e === document.activeElement)) return;
    const box = element.getBoundingClientRect(), frame = panel.getBoundingClientRect();
    const scrolledAway = element !== panel && panel.contains(element) && (box.top < frame.top - 1 || box.bottom > frame.bottom + 1);
    if (box.height === 0 || scrolledAway) panel.focus({ preventScroll: true });
  }
}

FEATURES.push(FocusKeeper);
