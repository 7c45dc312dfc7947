"use strict";
// Unpacks what the command wrote into the page. show.go, fit.go and series.go write what this file reads.

/** @typedef {[number, number]} RowRange rows from the first up to, but without, the second */
/** @typedef {{name: string, kind: "float" | "float32" | "int" | "bool"}} Part */

/**
 * Some cells of every frame. An object's come at `at`, after those of the rows before it.
 * @typedef {object} Field
 * @property {string} name
 * @property {string} [unit]
 * @property {number} at
 * @property {Part[]} parts
 * @property {RowRange[]} [rows] the slots that have it; none for a field of the world
 * @property {boolean} [readout] the cell before `at` says whether it is inside its window
 */

/**
 * What a lane holds of some ticks, which are one unless the lane was thinned.
 * @typedef {object} Marker
 * @property {number} tick
 * @property {number} last
 * @property {number} count
 * @property {number} [low]
 * @property {number} [high]
 * @property {number} [value] which holds from then on
 * @property {string[]} [texts] about the first few
 */

/** @typedef {{name: string, kind: "input" | "command" | "event", markers: Marker[]}} TrackData */

/**
 * @typedef {object} RunData
 * @property {string} label
 * @property {number} rate
 * @property {number[]} ticks one for each frame
 * @property {number} width the cells of a frame
 * @property {number[]} objects for each slot, its place in Show.objects
 * @property {number[]} meshes for each slot
 * @property {string[]} movers for each slot, the system that moves it
 * @property {Field[]} fields starting with position, rotation, scale, color and alive
 * @property {{name: string, at: number}[]} cameras
 * @property {number} clock the cell of the play time, in ticks
 * @property {number[]} lights for each, where its kind, its direction or position, and its linear colour are
 * @property {TrackData[]} tracks
 */

/**
 * @typedef {object} Finding
 * @property {"divergence" | "failure" | "agreement"} kind
 * @property {string} title
 * @property {number} tick
 * @property {number[]} objects to be lit from that tick on
 * @property {{title: string, rows: string[][]}[]} sections
 */

/** @typedef {{name: string, builtin: boolean, centre: Vec3, half: Vec3, vertices: number, indices: number}} MeshData */
/** @typedef {MeshData & {vertexData: Uint8Array, indexData: Uint8Array}} Mesh */

/**
 * @typedef {object} PageData
 * @property {1 | 2} up
 * @property {number} fade the share of an ambient light that an upright face loses
 * @property {string[]} notes
 * @property {string[]} objects
 * @property {string[]} names for each object, its name if that is not its oid
 * @property {MeshData[]} meshes
 * @property {RunData[]} runs
 * @property {Finding[]} findings
 */

class ByteReader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  /** @param {number} count */
  take(count) {
    return this.bytes.subarray(this.at, (this.at += count));
  }

  /** Reads an unsigned varint, by arithmetic since shifts stop at 32 bits. */
  uvarint() {
    for (let value = 0, weight = 1; ; weight *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * weight;
      if (!(byte & 128)) return value;
    }
  }

  varint() {
    const folded = this.uvarint();
    return folded % 2 ? -(folded + 1) / 2 : folded / 2;
  }

  /**
   * Reads floats that are stored as byte planes, each XORed with the float before.
   * @param {Float64Array} into
   */
  bytePlanes(into) {
    const out = new Uint8Array(into.buffer, into.byteOffset, into.byteLength);
    for (let plane = 0; plane < 8; plane++) {
      for (let i = plane, byte = 0; i < out.length; i += 8) out[i] = byte ^= this.bytes[this.at++];
    }
  }
}

/** How a cell is stored. ROUNDED + n is rounded to n decimals. */
const CONSTANT = 0, EXACT = 1, ROUNDED = 2;

/** For each coding, how far a value may be from the true one. */
const ROUNDING_ERROR = Float64Array.from({ length: 256 }, (_, coding) => (coding < ROUNDED ? 0 : 0.5001 / 10 ** (coding - ROUNDED)));

/** Every cell of a run at every frame. Those that never change are held once. */
class Cells {
  /**
   * @param {ByteReader} reader
   * @param {number} width
   * @param {number} frames
   */
  constructor(reader, width, frames) {
    const codings = (this.codings = reader.take(width).slice());
    this.first = new Float64Array(width);
    reader.bytePlanes(this.first);
    this.varying = Int32Array.from(codings.keys()).filter((cell) => codings[cell] !== CONSTANT);
    this.columns = new Int32Array(width).fill(-1);
    this.values = new Float64Array(this.varying.length * frames);

    const series = new Float64Array(frames), stride = this.varying.length;
    this.varying.forEach((cell, column) => {
      if (codings[cell] === EXACT) {
        reader.bytePlanes(series);
      } else {
        const scale = Number(`1e${codings[cell] - ROUNDED}`);
        for (let f = 0, steps = 0, slope = 0; f < frames; f++) {
          steps += slope += reader.varint();
          series[f] = steps / scale;
          if (f === 0) slope = 0;
        }
      }
      this.columns[cell] = column;
      for (let f = 0; f < frames; f++) this.values[f * stride + column] = series[f];
    });
  }

  /** @param {number} cell @param {number} frame */
  get(cell, frame) {
    const column = this.columns[cell];
    return column < 0 ? this.first[cell] : this.values[frame * this.varying.length + column];
  }

  /**
   * Brings a copy of `first` to a frame.
   * @param {Float64Array} into
   * @param {number} frame
   */
  fill(into, frame) {
    const { varying, values } = this, start = frame * varying.length;
    for (let i = 0; i < varying.length; i++) into[varying[i]] = values[start + i];
  }
}

/** @param {string} base64 */
async function unpack(base64) {
  const text = atob(base64), packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const reader = new ByteReader(new Uint8Array(await new Response(stream).arrayBuffer()));

  /** @type {PageData} */
  const pageData = JSON.parse(new TextDecoder().decode(reader.take(reader.uvarint())));
  /** @type {Mesh[]} */
  const meshes = pageData.meshes.map((m) => ({ ...m, vertexData: reader.take(24 * m.vertices).slice(), indexData: reader.take(4 * m.indices).slice() }));
  const runs = pageData.runs.map((data) => new Run(data, new Cells(reader, data.width, data.ticks.length), pageData.objects.length, meshes));
  return { pageData, meshes, runs };
}
