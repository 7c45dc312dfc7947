"use strict";
// Instancing: all the objects that share a mesh are drawn by one call.

/** The floats of an instance: centre and object, rotation, scale and marking, colour. */
const INSTANCE_FLOATS = 16;

/** A mesh's vertex array on the GPU. */
class GpuMesh {
  /** @param {WebGL2RenderingContext} gl @param {Mesh} mesh */
  constructor(gl, mesh) {
    this.indices = mesh.indices;
    /** It is watertight, so back faces are culled, and a camera inside it can see out. */
    this.closed = mesh.builtin && mesh.name !== "plane";
    /** It is its own mirror image, so a scale's sign can be dropped. */
    this.symmetric = mesh.builtin;
    this.marking = !mesh.builtin || mesh.name === "plane" ? MARKING.none : mesh.name === "box" ? MARKING.edges : MARKING.seams;
    this.arrays = gl.createVertexArray();
    gl.bindVertexArray(this.arrays);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, mesh.vertexData, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, mesh.indexData, gl.STATIC_DRAW);
    for (let i = 0; i < 6; i++) {
      gl.enableVertexAttribArray(i);
      if (i < 2) gl.vertexAttribPointer(i, 3, gl.FLOAT, false, 24, 12 * i);
      else gl.vertexAttribDivisor(i, 1);
    }
  }
}

/** Objects that are drawn in the same way. */
class Batch {
  /** @param {WebGL2RenderingContext} gl @param {GpuMesh[]} shapes @param {Set<number>} grounds */
  constructor(gl, shapes, grounds) {
    this.gl = gl;
    this.shapes = shapes;
    this.grounds = grounds;
    this.buffer = gl.createBuffer();
    this.floats = new Float32Array(64 * INSTANCE_FLOATS);
    this.count = 0;
    /** @type {{shape: GpuMesh, first: number, count: number}[]} */
    this.calls = [];
    this.uploaded = false;
  }

  clear() {
    this.count = 0;
    this.calls = [];
    this.uploaded = false;
  }

  /** Adds an object. Consecutive objects with the same mesh share a draw call. @param {Run} run @param {number} slot @param {Vec3} eye */
  add(run, slot, eye) {
    const shape = this.shapes[run.data.meshes[slot]], object = run.data.objects[slot];
    if (shape.indices === 0) return;
    const call = this.calls[this.calls.length - 1];
    if (call?.shape === shape) call.count++;
    else this.calls.push({ shape, first: this.count, count: 1 });
    if (this.count * INSTANCE_FLOATS === this.floats.length) {
      const full = this.floats;
      this.floats = new Float32Array(2 * full.length);
      this.floats.set(full);
    }

    const { floats } = this, { now, at } = run, out = this.count++ * INSTANCE_FLOATS, centre = run.centre(slot);
    for (let i = 0; i < 3; i++) {
      const scale = now[at.scale + 3 * slot + i];
      floats[out + i] = centre[i] - eye[i];
      floats[out + 8 + i] = shape.symmetric ? Math.abs(scale) : scale;
    }
    for (let i = 0; i < 4; i++) {
      floats[out + 4 + i] = now[at.rotation + 4 * slot + i];
      floats[out + 12 + i] = now[at.color + 4 * slot + i];
    }
    floats[out + 3] = object;
    floats[out + 11] = this.grounds.has(object) ? MARKING.grid : shape.marking;
  }

  /** Draws with the program in use. */
  draw() {
    const { gl } = this;
    if (this.count === 0) return;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    if (!this.uploaded) gl.bufferData(gl.ARRAY_BUFFER, this.floats.subarray(0, this.count * INSTANCE_FLOATS), gl.DYNAMIC_DRAW);
    this.uploaded = true;
    for (const { shape, first, count } of this.calls) {
      gl.bindVertexArray(shape.arrays);
      for (let i = 0; i < 4; i++) gl.vertexAttribPointer(2 + i, 4, gl.FLOAT, false, 4 * INSTANCE_FLOATS, 4 * (first * INSTANCE_FLOATS + 4 * i));
      gl[shape.closed ? "enable" : "disable"](gl.CULL_FACE);
      gl.drawElementsInstanced(gl.TRIANGLES, shape.indices, gl.UNSIGNED_INT, 0, count);
    }
    gl.bindVertexArray(null);
  }
}
