"use strict";
// One run: its objects' fields at the frames that the page holds.

/** The longest gap, in seconds, that playback interpolates across. A longer one would show motion that never happened. */
const MAX_INTERPOLATED_GAP = 0.5;

class Run {
  /**
   * @param {RunData} data
   * @param {CellSource} cells
   * @param {number} objects how many the page has, in all its runs
   * @param {Mesh[]} meshes
   */
  constructor(data, cells, objects, meshes) {
    this.data = data;
    this.cells = cells;
    this.ticks = data.ticks;
    this.meshes = meshes;
    const [position, rotation, scale, color, alive] = data.fields.map((field) => field.at);
    this.at = { position, rotation, scale, color, alive };
    /** For each object of the page, its slot in this run, or −1. The slots of its shapes follow that one. */
    this.slots = new Int32Array(objects).fill(-1);
    for (let slot = data.objects.length - 1; slot >= 0; slot--) this.slots[data.objects[slot]] = slot;
    /** The slots, sorted by mesh for instancing. */
    this.byMesh = Int32Array.from(data.objects.keys()).sort((a, b) => data.meshes[a] - data.meshes[b] || a - b);

    /** The cells to draw, which while playing may lie between two frames. */
    this.now = cells.first.slice();
    this.next = cells.first.slice();
    /** The last frame that is not after the playhead. */
    this.frame = 0;
    /** Whether that frame is exactly the tick that the page shows. */
    this.current = true;
  }

  /** @param {number} tick that the page shows @param {number} playhead in fractional ticks, not before `tick` */
  seek(tick, playhead) {
    const frame = Math.max(lastIndexUpTo(this.ticks, tick), 0);
    this.frame = frame;
    this.current = this.ticks[frame] === tick;
    this.cells.fill(this.now, frame);
    const gap = this.ticks[frame + 1] - tick;
    if (this.current && playhead > tick && gap > 1 && gap <= MAX_INTERPOLATED_GAP * this.data.rate) this.interpolate((playhead - tick) / gap);
  }

  /** Moves the poses and cameras a fraction t towards the next frame. @param {number} t */
  interpolate(t) {
    const { now, next, at } = this;
    this.cells.fill(next, this.frame + 1);
    if (next[this.data.clock] < now[this.data.clock]) return; // never interpolate across a reset
    /** @param {number} from @param {number} count @param {number} [sign] */
    const blend = (from, count, sign = 1) => {
      for (let i = from; i < from + count; i++) now[i] += (sign * next[i] - now[i]) * t;
    };
    /** @param {number} q */
    const nlerp = (q) => {
      blend(q, 4, now[q] * next[q] + now[q + 1] * next[q + 1] + now[q + 2] * next[q + 2] + now[q + 3] * next[q + 3] < 0 ? -1 : 1);
      const length = Math.hypot(now[q], now[q + 1], now[q + 2], now[q + 3]);
      for (let i = q; i < q + 4; i++) now[i] /= length;
    };
    for (let slot = 0; slot < this.byMesh.length; slot++) {
      if (!now[at.alive + slot] || !next[at.alive + slot]) continue;
      blend(at.position + 3 * slot, 3);
      blend(at.scale + 3 * slot, 3);
      nlerp(at.rotation + 4 * slot);
    }
    for (const camera of this.data.cameras) {
      blend(camera.at, 3);
      nlerp(camera.at + 3);
    }
  }

  /**
   * Returns the first cell of an object's field, or −1 if it has none. The object −1 means the world.
   * @param {Field} field
   * @param {number} object
   */
  cellOf(field, object) {
    if (object < 0 || !field.rows) return object < 0 && !field.rows ? field.at : -1;
    const slot = this.slots[object];
    let before = 0;
    for (const [from, to] of field.rows) {
      if (from <= slot && slot < to) return field.at + (before + slot - from) * field.parts.length;
      before += to - from;
    }
    return -1;
  }

  /**
   * Returns the parts of a field at a frame, or null where the frame lacks them.
   * @param {Field} field
   * @param {number} cell
   * @param {number} frame
   */
  read(field, cell, frame) {
    const values = field.parts.map((_, part) => this.cells.get(cell + part, frame));
    return (field.readout ? this.cells.get(cell - 1, frame) : !Number.isNaN(values[0])) ? values : null;
  }

  /**
   * Reports whether a slot's entity, row of a table or joint does not exist at a frame. Its cells then hold a pose only for the camera.
   * An object of the scene always exists, and has a pose even while it is not alive.
   * @param {number} slot or −1 for the world
   * @param {number} frame
   */
  isAbsent(slot, frame) {
    return this.data.members[slot] === "" && !this.cells.get(this.at.alive + slot, frame);
  }

  /** @param {number} slot @param {number} frame */
  positionAt(slot, frame) {
    return vec.of((axis) => this.cells.get(this.at.position + 3 * slot + axis, frame));
  }

  /** Returns the centre of an object's mesh, in world space. @param {number} slot */
  centre(slot, cells = this.now) {
    const { centre } = this.meshes[this.data.meshes[slot]], position = vec.at(cells, this.at.position + 3 * slot);
    if (!centre[0] && !centre[1] && !centre[2]) return position;
    return vec.add(position, rotated(cells, this.at.rotation + 4 * slot, vec.of((i) => centre[i] * cells[this.at.scale + 3 * slot + i])));
  }

  /** Returns the half extents of an object's world-space AABB. @param {number} slot */
  halfExtents(slot, cells = this.now) {
    const { half } = this.meshes[this.data.meshes[slot]];
    const edges = [0, 1, 2].map((i) => rotated(cells, this.at.rotation + 4 * slot, vec.scale(vec.axis(i), half[i] * cells[this.at.scale + 3 * slot + i])));
    return vec.of((axis) => Math.abs(edges[0][axis]) + Math.abs(edges[1][axis]) + Math.abs(edges[2][axis]));
  }

  /** Returns the slots of an object's shapes. @param {number} object */
  shapesOf(object) {
    const shapes = [];
    for (let slot = this.slots[object] + 1; this.data.objects[slot] === object; slot++) shapes.push(slot);
    return shapes;
  }

  /** Returns the world-space AABB of an object together with its shapes. @param {number} object @returns {AABB} */
  boundsOf(object) {
    return unionOf([this.slots[object], ...this.shapesOf(object)].map((slot) => {
      const centre = this.centre(slot), halfExtents = this.halfExtents(slot);
      return { low: vec.sub(centre, halfExtents), high: vec.add(centre, halfExtents) };
    }));
  }

  /**
   * Returns by how much two runs' values of a cell differ, or 0 where rounding may account for it.
   * @param {number} cell @param {number} value @param {Run} other @param {number} theirCell @param {number} theirValue
   */
  difference(cell, value, other, theirCell, theirValue) {
    const by = Math.abs(value - theirValue);
    return Object.is(value, theirValue) || by <= ROUNDING_ERROR[this.cells.codings[cell]] + ROUNDING_ERROR[other.cells.codings[theirCell]] ? 0 : by;
  }

  /** Reports whether another run would draw an object just where this one does. @param {number} slot @param {Run} other */
  coincides(slot, other) {
    const object = this.data.objects[slot], otherSlot = other.slots[object] + slot - this.slots[object];
    if (other.data.objects[otherSlot] !== object || other.data.meshes[otherSlot] !== this.data.meshes[slot] || !other.now[other.at.alive + otherSlot]) return false;
    /** @param {number} own @param {number} theirs @param {number} parts */
    const agree = (own, theirs, parts) => {
      for (let i = own + parts * slot, k = theirs + parts * otherSlot, end = i + parts; i < end; i++, k++) {
        if (this.difference(i, this.now[i], other, k, other.now[k]) !== 0) return false;
      }
      return true;
    };
    return agree(this.at.position, other.at.position, 3) && agree(this.at.rotation, other.at.rotation, 4) && agree(this.at.scale, other.at.scale, 3);
  }
}
