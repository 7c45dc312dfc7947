"use strict";
// Thin wrappers for WebGL's shader programs and render targets.

class Program {
  /** @param {WebGL2RenderingContext} gl @param {string} vertex @param {string} fragment */
  constructor(gl, vertex, fragment) {
    this.gl = gl;
    this.program = gl.createProgram();
    const shaders = [vertex, fragment].map((source, i) => {
      const shader = gl.createShader(i ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER);
      if (!shader) throw new Error("the browser has taken WebGL away");
      gl.shaderSource(shader, `#version 300 es\nprecision highp float;\nprecision highp int;\n${source}`);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
      return shader;
    });
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      throw new Error([...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(this.program)].join(" "));
    }
    /** @type {Map<string, {type: number, location: WebGLUniformLocation | null}>} */
    this.uniforms = new Map();
    for (let i = 0; i < gl.getProgramParameter(this.program, gl.ACTIVE_UNIFORMS); i++) {
      const info = gl.getActiveUniform(this.program, i);
      if (info) this.uniforms.set(info.name.replace("[0]", ""), { type: info.type, location: gl.getUniformLocation(this.program, info.name) });
    }
  }

  /** Binds the program and sets its uniforms. Samplers use texture unit 0. @param {Record<string, number | number[] | Float32Array>} values */
  use(values) {
    const { gl } = this;
    gl.useProgram(this.program);
    for (const [name, value] of Object.entries(values)) {
      const uniform = this.uniforms.get(name);
      if (!uniform) throw new Error(`the shader has no ${name}`);
      const { type, location } = uniform;
      if (typeof value === "number") gl[type === gl.INT ? "uniform1i" : "uniform1f"](location, value);
      else if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, false, value);
      else gl[type === gl.FLOAT_VEC2 ? "uniform2fv" : type === gl.FLOAT_VEC3 ? "uniform3fv" : "uniform4fv"](location, value);
    }
  }
}

/** An offscreen framebuffer. */
class RenderTarget {
  /** @param {WebGL2RenderingContext} gl @param {("colour" | "depth")[]} layers */
  constructor(gl, ...layers) {
    this.gl = gl;
    this.framebuffer = gl.createFramebuffer();
    this.colour = layers.includes("colour") ? gl.createTexture() : null;
    this.depth = layers.includes("depth") ? gl.createTexture() : null;
    this.width = 0;
    this.height = 0;
  }

  /** Binds the framebuffer, resizes it if need be, and clears it. @param {number} width @param {number} height */
  begin(width, height) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
    if (width !== this.width || height !== this.height) {
      [this.width, this.height] = [width, height];
      if (this.colour) this.attach(this.colour, gl.COLOR_ATTACHMENT0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE);
      if (this.depth) {
        this.attach(this.depth, gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24, gl.DEPTH_COMPONENT, gl.UNSIGNED_INT);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
      }
    }
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /** @param {WebGLTexture} texture @param {number} attachment @param {number} internalFormat @param {number} format @param {number} type */
  attach(texture, attachment, internalFormat, format, type) {
    const { gl } = this;
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, internalFormat, this.width, this.height, 0, format, type, null);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, 0);
  }
}

/** @param {string} hex as #rrggbb */
const channelsOf = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16) / 255);
