"use strict";
// The messages between a live page and lsd play. live.go writes the updates, and the package play
// their status. A message from the page is a Request in JSON.

/**
 * - more: the page has taken the last update, and can take another
 * - ready: it shows the scene, so play may start
 * - hold: keys or sticks give actions these `values`, until they are let go or the page closes
 * - set: sliders give actions these `values`, which stay
 * - play, step: from `tick`, whose later inputs are dropped, or else from the last tick
 * - pause; speed, to `speed` times real time; dismiss, which drops the ghost
 * - undo: brings back the run whose later inputs were last dropped
 * - contacts: whether they are `wanted`; a run with many bodies has them only then
 * - golden: saves the run under `name`, and overwrites one only if `replace` is set
 * @typedef {object} LiveRequest
 * @property {"more" | "ready" | "hold" | "set" | "play" | "step" | "pause" | "speed" | "dismiss" | "undo" | "contacts" | "golden"} op
 * @property {Record<string, number>} [values]
 * @property {number} [tick]
 * @property {number} [speed]
 * @property {string} [name]
 * @property {boolean} [replace]
 * @property {boolean} [wanted]
 */

/** @typedef {{place: string, message: string, hint: string, stderr?: string}} Problem */
/** @typedef {{op: string, saved?: string, ticks?: number, exists?: boolean, problem?: Problem}} Answer */

/**
 * An action of seat 0. A key moves it from `rest` to `low` or `high`. One that `stays` is a position, which a key shifts.
 * @typedef {{name: string, kind: "axis" | "button", rest: number, low: number, high: number, stays: boolean}} Action
 */

/**
 * @typedef {object} LiveStatus
 * @property {boolean} playing
 * @property {number} speed
 * @property {boolean} [slow] the scene cannot keep up with the clock
 * @property {string} [busy] what is taking a while
 * @property {string} [player] the object that seat 0 moves, if it is an actor
 * @property {Action[]} actions
 * @property {number[]} values of the actions, at the last tick
 * @property {string[]} notes
 * @property {Problem[]} [edit] why the files on disk are not those that play
 * @property {Problem} [ended] why no tick can follow the last
 * @property {{tick: number, objects: number[]}} [failure] if that is what ended the run
 * @property {number} [undo] the ticks of the run that undo would bring back
 * @property {Answer} [answer] to a request of this page
 */

/**
 * @typedef {object} RunUpdate
 * @property {number} id
 * @property {number[]} [keep] the ticks of the frames that stay, if not all do
 * @property {number[]} ticks of the new frames, which follow the JSON
 * @property {TrackData[]} [tracks]
 * @property {(PhysicsData["contacts"][number] | null)[]} [contacts] of each new frame
 * @property {Cue[]} [cues] of the sound, in place of any from their first tick on
 * @property {string[]} [clips] the digests of its clips, if the scene is new
 */

/**
 * @typedef {object} LiveUpdate
 * @property {PageData} [scene] if it is new; its runs have no ticks, and its meshes follow the JSON
 * @property {string} [name] of that scene
 * @property {{digest: string, bytes: number}[]} [clips] those that the last scene did not have; their samples follow the meshes
 * @property {RunUpdate[]} runs the one that is played, and then the ghost
 * @property {{first: number, names: string[], overflowed: boolean}} [entities] the objects from `first` on; "" is an unused slot
 * @property {LiveStatus} status
 */

/** The cells in a block, as in framestore.go. */
const BLOCK_CELLS = 64;

/** The frames of a live run. Each is a list of blocks of cells, and shares those that did not change with the one before. */
class LiveCells {
  /** @param {number} width */
  constructor(width) {
    this.codings = new Uint8Array(width).fill(EXACT);
    this.first = new Float64Array(width);
    /** @type {number[]} */
    this.ticks = [];
    /** @type {Float64Array[][]} */
    this.frames = [];
    /** @type {PhysicsData["contacts"]} */
    this.contacts = {};
  }

  /** Changes the lists in place, because a Run shares them. @param {RunUpdate} update @param {ByteReader} reader */
  apply({ keep, ticks, contacts }, reader) {
    if (keep) {
      const kept = new Set(keep);
      this.frames = this.frames.filter((_, i) => kept.has(this.ticks[i]));
      for (const tick of this.ticks.filter((tick) => !kept.has(tick))) delete this.contacts[tick];
      this.ticks.splice(0, Infinity, ...keep);
    }
    for (const [i, tick] of ticks.entries()) {
      if (contacts?.[i]) this.contacts[tick] = contacts[i];
      const blocks = this.frames.at(-1)?.slice() ?? [];
      for (let block = reader.uvarint() - 1; block >= 0; block = reader.uvarint() - 1) {
        const cells = Math.min(BLOCK_CELLS, this.first.length - block * BLOCK_CELLS);
        blocks[block] = new Float64Array(reader.take(8 * cells).slice().buffer);
      }
      this.frames.push(blocks);
      this.ticks.push(tick);
      if (this.frames.length === 1) this.fill(this.first, 0);
    }
  }

  /** @param {number} cell @param {number} frame */
  get(cell, frame) {
    return this.frames[frame]?.[Math.floor(cell / BLOCK_CELLS)][cell % BLOCK_CELLS] ?? NaN;
  }

  /** @param {Float64Array} into @param {number} frame */
  fill(into, frame) {
    this.frames[frame].forEach((block, i) => into.set(block, i * BLOCK_CELLS));
  }
}
