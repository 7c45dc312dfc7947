"use strict";
// Decodes the data embedded in the page, which pagedata.go, fit.go and series.go write.
// Each frame of a run is a flat array of numbers, called cells. An object's index within one run is its slot.

/** @typedef {[number, number]} RowRange a half-open range */
/** @typedef {{name: string, kind: "float" | "float32" | "int" | "bool"}} Part */

/**
 * A field's cells start at `at`, with all the parts of one object before those of the next.
 * @typedef {object} Field
 * @property {string} name
 * @property {string} [unit]
 * @property {number} at
 * @property {Part[]} parts
 * @property {RowRange[]} [rows] the slots that have it; none for a field of the world
 * @property {boolean} [readout] the cell before `at` says whether it is inside its window
 * @property {boolean} [table] its parts are those of a table's first rows, and NaN beyond its end
 */

/**
 * What happened on a track from `tick` to `last`. Those are equal unless the track was thinned.
 * @typedef {object} Marker
 * @property {number} tick
 * @property {number} last
 * @property {number} count
 * @property {number} [low]
 * @property {number} [high]
 * @property {number} [value] the last value, which holds from then on
 * @property {string[]} [texts] descriptions of the first few commands or events
 */

/** @typedef {{name: string, kind: "input" | "command" | "event", markers: Marker[]}} TrackData */

/**
 * @typedef {object} RunData
 * @property {string} label
 * @property {number} rate
 * @property {number[]} ticks one for each frame
 * @property {number} width the cells of a frame
 * @property {number[]} objects for each slot, its index in PageData.objects; a repeated index is a shape of that object
 * @property {string[]} members for each slot, its object's member; empty for what is not an object of the scene
 * @property {(Vec3 | null)[]} [origins] for each slot, where the scene puts its object; only if the page starts after tick 0
 * @property {number[]} meshes for each slot
 * @property {string[]} movers for each slot, the system that moves it
 * @property {Field[]} fields starting with position, rotation, scale, color and alive
 * @property {{name: string, at: number}[]} cameras
 * @property {number} clock the cell of the play time, in ticks
 * @property {number[]} lights for each, the first of its cells: kind, direction or position, and linear colour
 * @property {TrackData[]} tracks
 * @property {SoundData} [sound]
 * @property {PhysicsData} [physics]
 */

/**
 * @typedef {object} Finding
 * @property {"divergence" | "failure" | "agreement"} kind
 * @property {string} title
 * @property {number} tick
 * @property {number[]} objects to be highlighted from that tick on
 * @property {Section[]} sections
 */

/** @typedef {{name: string, builtin: boolean, centre: Vec3, half: Vec3, vertices: number, indices: number}} MeshData */
/** @typedef {MeshData & {vertexData: Uint8Array, indexData: Uint8Array}} Mesh */

/**
 * @typedef {object} PageData
 * @property {1 | 2} up
 * @property {number} fade the fraction of ambient light that a vertical face loses
 * @property {string[]} notes
 * @property {string} [omitted] says which objects were left out, if any were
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
    this.at += count;
    return this.bytes.subarray(this.at - count, this.at);
  }

  /** Uses arithmetic, because JavaScript's shifts are 32-bit. */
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

/** For each coding, the largest possible rounding error. */
const ROUNDING_ERROR = Float64Array.from({ length: 256 }, (_, coding) => (coding < ROUNDED ? 0 : 0.5001 / 10 ** (coding - ROUNDED)));

/** @typedef {Pick<Cells, "codings" | "first" | "get" | "fill">} CellSource what a run needs of its cells, stored or live */

/** Every cell of a run at every frame. Constant cells are stored once. */
class Cells {
  /**
   * @param {ByteReader} reader
   * @param {number} width
   * @param {number} frames
   */
  constructor(reader, width, frames) {
    const codings = reader.take(width).slice();
    this.codings = codings;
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
          slope += reader.varint();
          steps += slope;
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
   * Writes a frame's varying cells into a copy of `first`.
   * @param {Float64Array} into
   * @param {number} frame
   */
  fill(into, frame) {
    const { varying, values } = this, start = frame * varying.length;
    for (let i = 0; i < varying.length; i++) into[varying[i]] = values[start + i];
  }
}

/** @param {ByteReader} reader @param {PageData} pageData @returns {Mesh[]} */
function readMeshes(reader, pageData) {
  return pageData.meshes.map((m) => ({ ...m, vertexData: reader.take(24 * m.vertices).slice(), indexData: reader.take(4 * m.indices).slice() }));
}

/** @param {string} base64 */
async function unpack(base64) {
  const text = atob(base64), packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const reader = new ByteReader(new Uint8Array(await new Response(stream).arrayBuffer()));

  /** @type {PageData} */
  const pageData = JSON.parse(new TextDecoder().decode(reader.take(reader.uvarint())));
  const meshes = readMeshes(reader, pageData);
  const runs = pageData.runs.map((data) => new Run(data, new Cells(reader, data.width, data.ticks.length), pageData.objects.length, meshes));
  return { pageData, meshes, runs };
}
