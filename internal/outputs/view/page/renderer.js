"use strict";
// Draws the scene: shadows, sky, surfaces, the ghost and outlines. It also picks the object under a pixel.

class Renderer {
  /** @param {WebGL2RenderingContext} gl @param {Session} session */
  constructor(gl, session) {
    this.gl = gl;
    this.session = session;
    const shapes = session.solid.meshes.map((mesh) => new GpuMesh(gl, mesh));
    gl.bindVertexArray(null);
    const batch = () => new Batch(gl, shapes, session.bounds.grounds);
    this.batches = { opaque: batch(), translucent: batch(), ghost: batch(), highlighted: batch(), selected: batch() };
    /** @param {string} fragment */
    const instanced = (fragment) => new Program(gl, INSTANCE_SHADER, fragment);
    this.programs = {
      surface: instanced(SURFACE_SHADER), ghost: instanced(GHOST_SHADER), depth: instanced(DEPTH_SHADER),
      flat: instanced(FLAT_SHADER), object: instanced(OBJECT_SHADER),
      sky: new Program(gl, SCREEN_SHADER, SKY_SHADER), outline: new Program(gl, SCREEN_SHADER, OUTLINE_SHADER),
    };
    this.shadows = new RenderTarget(gl, "depth");
    this.mask = new RenderTarget(gl, "colour");
    this.picks = new RenderTarget(gl, "colour", "depth");
    this.toClip = new Float32Array(16);
    /** The view that was last drawn. @type {View | undefined} */
    this.view = undefined;
    /** Each run's colliders, made when they are first shown. @type {Map<Run, Wires>} */
    this.wires = new Map();
    gl.depthFunc(gl.LEQUAL);
    gl.disable(gl.DITHER);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
  }

  /** @param {View} view @param {number} pixelRatio device pixels per CSS pixel */
  draw(view, pixelRatio) {
    const { gl } = this, { sun, uniforms } = lightsOf(this.session.solid, view);
    this.view = view;
    this.toClip = clipMatrix(view);
    this.buildBatches(view.eye);
    const shadow = sun && shadowView(sun, view, this.session.bounds);
    this.drawShadowMap(shadow?.matrix);
    const outlined = this.drawMask(pixelRatio);

    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    const upward = this.session.camera.up;
    this.programs.sky.use({ upward, ahead: vec.scale(view.back, -1), across: vec.scale(view.right, view.tanHalfFov[0]), above: vec.scale(view.up, view.tanHalfFov[1]) });
    this.drawFullscreen();

    const { focus } = this.session.bounds, gridStep = 10 ** Math.round(Math.log10((radiusOf(focus) || 1) / 10));
    this.programs.surface.use({
      ...uniforms, upward, fade: this.session.pageData.fade, toClip: this.toClip, toShadow: shadow?.matrix ?? this.toClip, shadowTexel: shadow?.texel ?? 0,
      gridStep, gridShift: view.eye.map((x) => x % (10 * gridStep)), fogDistance: 8 * (view.distance + radiusOf(focus)),
    });
    gl.bindTexture(gl.TEXTURE_2D, this.shadows.depth);
    this.batches.opaque.draw();
    gl.enable(gl.BLEND);
    gl.depthMask(false);
    this.batches.translucent.draw();
    this.drawGhost();
    if (outlined) this.drawOutlines(pixelRatio);
    if (PHYSICS_SHOWN.colliders) this.drawColliders(view.eye, pixelRatio);
    gl.depthMask(true);
    gl.disable(gl.BLEND);
  }

  /** Sorts the living objects into batches. The ghost shows only objects whose transform differs. @param {Vec3} eye */
  buildBatches(eye) {
    const { solid, ghost, highlighted, selected } = this.session, { batches } = this;
    for (const batch of Object.values(batches)) batch.clear();
    for (const run of ghost ? [solid, ghost] : [solid]) {
      for (const slot of run.byMesh) {
        if (!run.now[run.at.alive + slot] || (run === ghost && ghost.coincides(slot, solid))) continue;
        const object = run.data.objects[slot], alpha = run.now[run.at.color + 4 * slot + 3];
        if (run === ghost) batches.ghost.add(run, slot, eye);
        else if (alpha > 0) batches[alpha < 1 ? "translucent" : "opaque"].add(run, slot, eye);
        if (run === ghost && solid.slots[object] >= 0) continue;
        const floods = highlighted.size > 1 && this.session.bounds.grounds.has(object); // a lit ground would tint the whole picture
        if (highlighted.has(object) && !floods) batches.highlighted.add(run, slot, eye);
        if (object === selected) batches.selected.add(run, slot, eye);
      }
    }
  }

  /** @param {Float32Array | undefined} toClip of the sun, if there is one */
  drawShadowMap(toClip) {
    const { gl } = this, size = toClip ? SHADOW_SIZE : 1;
    this.shadows.begin(size, size);
    if (!toClip) return;
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.polygonOffset(1.5, 4);
    this.programs.depth.use({ toClip });
    this.batches.opaque.draw();
    gl.disable(gl.POLYGON_OFFSET_FILL);
  }

  /** Draws the silhouettes to outline, even if occluded, and reports whether there are any. @param {number} pixelRatio */
  drawMask(pixelRatio) {
    const { gl } = this, { selected, highlighted } = this.batches;
    if (selected.count + highlighted.count === 0) return false;
    const finer = pixelRatio < 1.5 && gl.drawingBufferWidth <= 2048 ? 2 : 1; // supersampling smooths the outlines
    this.mask.begin(finer * gl.drawingBufferWidth, finer * gl.drawingBufferHeight);
    this.programs.flat.use({ toClip: this.toClip });
    for (const batch of [selected, highlighted]) {
      gl.colorMask(batch === selected, batch === highlighted, false, false);
      batch.draw();
    }
    gl.colorMask(true, true, true, true);
    return true;
  }

  /** Uses a depth pre-pass to blend only the nearest surface, so that overlapping ghosts are no brighter than one. */
  drawGhost() {
    const { gl, toClip } = this, { ghost } = this.batches;
    if (ghost.count === 0) return;
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.polygonOffset(1, 8); // behind a solid face in the same plane
    gl.depthMask(true);
    gl.colorMask(false, false, false, false);
    this.programs.ghost.use({ toClip, tint: channelsOf(THEME.ghost) });
    ghost.draw();
    gl.colorMask(true, true, true, true);
    ghost.draw();
    gl.disable(gl.POLYGON_OFFSET_FILL);
  }

  /** @param {Vec3} eye @param {number} pixelRatio */
  drawColliders(eye, pixelRatio) {
    const { session } = this;
    this.gl.depthMask(false);
    for (const run of session.ghost ? [session.ghost, session.solid] : [session.solid]) {
      const wires = this.wires.get(run) ?? new Wires(this.gl, run);
      this.wires.set(run, wires);
      wires.draw(session, eye, this.toClip, pixelRatio);
    }
  }

  /** @param {number} pixelRatio */
  drawOutlines(pixelRatio) {
    const { gl, mask } = this, pixels = 2.4 * pixelRatio;
    gl.bindTexture(gl.TEXTURE_2D, mask.colour);
    this.programs.outline.use({ reach: [pixels / gl.drawingBufferWidth, pixels / gl.drawingBufferHeight], selectedTint: [1, 1, 1], highlightTint: channelsOf(THEME.highlighted) });
    this.drawFullscreen();
  }

  drawFullscreen() {
    const { gl } = this;
    gl.disable(gl.DEPTH_TEST);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.enable(gl.DEPTH_TEST);
  }

  /**
   * Returns the object that was last drawn at a point of the picture, or −1.
   * @param {number} x from 0 at the left to 1
   * @param {number} y from 0 at the top to 1
   */
  pick(x, y) {
    const { gl } = this, width = gl.drawingBufferWidth, height = gl.drawingBufferHeight, pixel = new Uint8Array(4);
    const joint = this.view ? pickJoint(this.session.solid, this.view, x, y) : -1;
    if (joint >= 0) return joint;
    this.picks.begin(1, 1);
    gl.viewport(-Math.floor(x * width), -Math.floor((1 - y) * height), width, height);
    this.programs.object.use({ toClip: this.toClip });
    for (const batch of [this.batches.ghost, this.batches.opaque, this.batches.translucent]) batch.draw();
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    return new DataView(pixel.buffer).getUint32(0, true) - 1;
  }
}
