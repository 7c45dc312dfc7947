"use strict";
// Draws the colliders as wireframes: bright where they can be seen, and faint behind a surface.

const WIRE_SHADERS = [`
  layout(location = 0) in vec3 point;
  layout(location = 1) in mat4 placed; // the three axes and the origin, with the colour in their last row
  uniform mat4 toClip;
  uniform vec2 shift;
  flat out vec3 vTint;
  void main() {
    vTint = vec3(placed[0].w, placed[1].w, placed[2].w);
    gl_Position = toClip * vec4((placed * vec4(point, 1)).xyz * 0.997, 1); // a little in front of a face that it lies on
    gl_Position.xy += shift * gl_Position.w;
  }`, `
  uniform float alpha;
  flat in vec3 vTint;
  out vec4 pixel;
  void main() { pixel = vec4(vTint, alpha); }`];

/** The colliders of one run. */
class Wires {
  /** @param {WebGL2RenderingContext} gl @param {Run} run */
  constructor(gl, run) {
    const { shapes = [], colliders = [] } = run.data.physics ?? {};
    this.gl = gl;
    this.run = run;
    this.program = new Program(gl, WIRE_SHADERS[0], WIRE_SHADERS[1]);
    this.shapes = shapes.map(({ kind, points, edges }) => {
      const arrays = gl.createVertexArray(), instances = gl.createBuffer();
      gl.bindVertexArray(arrays);
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, Float32Array.from(edges.flatMap((i) => vec.at(points, 3 * i))), gl.STATIC_DRAW);
      gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
      gl.bindBuffer(gl.ARRAY_BUFFER, instances);
      for (let i = 0; i < 5; i++) {
        gl.enableVertexAttribArray(i);
        if (i) gl.vertexAttribPointer(i, 4, gl.FLOAT, false, 64, 16 * (i - 1));
        if (i) gl.vertexAttribDivisor(i, 1);
      }
      return { kind, arrays, instances, ends: edges.length, colliders: colliders.slice(0, 0) };
    });
    for (const collider of colliders) this.shapes[collider.shape].colliders.push(collider);
  }

  /** @param {Session} session @param {Vec3} eye @param {Float32Array} toClip @param {number} pixelRatio */
  draw(session, eye, toClip, pixelRatio) {
    const { gl, run } = this, { now, at } = run, isGhost = run !== session.solid;
    const across = pixelRatio / gl.drawingBufferWidth, down = pixelRatio / gl.drawingBufferHeight;
    for (const { kind, arrays, instances, ends, colliders } of this.shapes) {
      const shown = colliders.filter(({ slot }) => now[at.alive + slot] && !(isGhost && run.coincides(slot, session.solid)));
      const floats = new Float32Array(16 * shown.length);
      shown.forEach(({ slot, role, scale, pose = [0, 0, 0, 0, 0, 0, 1] }, n) => {
        const q = at.rotation + 4 * slot, tint = channelsOf(isGhost ? THEME.ghost : ROLE_COLOURS[role]);
        for (let i = 0; i < 3; i++) {
          const length = kind === "plane" ? Math.max(Math.abs(now[at.scale + 3 * slot]) / 2, radiusOf(session.bounds.focus)) : scale[i]; // a plane has no end
          floats.set([...rotated(now, q, rotated(pose, 3, vec.scale(vec.axis(i), length))), tint[i]], 16 * n + 4 * i);
        }
        floats.set(vec.add(vec.sub(vec.at(now, at.position + 3 * slot), eye), rotated(now, q, vec.at(pose, 0))), 16 * n + 12);
      });
      gl.bindVertexArray(arrays);
      gl.bindBuffer(gl.ARRAY_BUFFER, instances);
      gl.bufferData(gl.ARRAY_BUFFER, floats, gl.DYNAMIC_DRAW);
      // WebGL's lines are one pixel wide, so those in sight are drawn twice, unless they lie close together.
      const fine = kind === "plane" || (ends > 120 && (kind === "hull" || kind === "mesh"));
      const passes = fine ? [[gl.GREATER, 0.12, 0], [gl.LEQUAL, 0.7, 0]] : [[gl.GREATER, 0.3, 0], [gl.LEQUAL, 0.9, -0.6], [gl.LEQUAL, 0.9, 0.6]];
      for (const [test, alpha, side] of shown.length > 200 ? [[gl.LEQUAL, 0.8, 0]] : passes) { // the hidden edges of a crowd would fill it in
        gl.depthFunc(test);
        this.program.use({ toClip, alpha, shift: [side * across, side * down / 2] });
        gl.drawArraysInstanced(gl.LINES, 0, ends, shown.length);
      }
    }
    gl.bindVertexArray(null);
  }
}
