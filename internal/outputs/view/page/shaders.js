"use strict";
// The shaders. Every position in them is relative to the eye, which keeps
// 32-bit floats precise however far from the origin a scene is.

/** How many suns and point lights shade a picture. */
const MAX_LIGHTS = 32;

/** The lines drawn on a mesh to make its rotation and size visible. */
const MARKING = { none: 0, edges: 1, seams: 2, grid: 3 };

const INSTANCE_SHADER = `
  layout(location = 0) in vec3 point;
  layout(location = 1) in vec3 normal;
  layout(location = 2) in vec4 centreAndObject;
  layout(location = 3) in vec4 rotation;
  layout(location = 4) in vec4 scaleAndMarking;
  layout(location = 5) in vec4 colour;
  uniform mat4 toClip;
  out vec3 vPosition;
  centroid out vec3 vNormal, vLocal;
  flat out vec4 vColour;
  flat out int vObject, vMarking;
  invariant gl_Position;

  vec3 rotate(vec3 v) { return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v); }

  void main() {
    vec3 scale = scaleAndMarking.xyz, c = clamp(colour.rgb, 0.0, 1.0);
    vec3 share = scale / max(max(abs(scale.x), abs(scale.y)), abs(scale.z));
    vPosition = centreAndObject.xyz + rotate(point * scale);
    vNormal = rotate(normalize(normal / mix(share, vec3(1e-6), lessThan(abs(share), vec3(1e-6)))));
    vLocal = point;
    vColour = vec4(mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c)), colour.a);
    vObject = int(centreAndObject.w);
    vMarking = int(scaleAndMarking.w);
    gl_Position = toClip * vec4(vPosition, 1);
  }`;

const SCREEN_SHADER = `
  out vec2 vScreen;
  void main() {
    vScreen = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(vScreen * 2.0 - 1.0, 0, 1);
  }`;

const SKY = `
  uniform vec3 upward;
  vec3 sky(vec3 ray) {
    float rise = dot(normalize(ray), upward);
    vec3 beyond = rise > 0.0 ? vec3(0.11, 0.15, 0.23) : vec3(0.075, 0.088, 0.115);
    return mix(vec3(0.20, 0.245, 0.32), beyond, smoothstep(0.0, 0.75, abs(rise)));
  }`;

const SKY_SHADER = `${SKY}
  uniform vec3 ahead, across, above;
  in vec2 vScreen;
  out vec4 result;
  void main() {
    vec2 p = vScreen * 2.0 - 1.0;
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    result = vec4(sky(ahead + p.x * across + p.y * above) + dither / 255.0, 1);
  }`;

const SURFACE_SHADER = `${SKY}
  uniform vec4 lightPositions[${MAX_LIGHTS}]; // w is 1 for a point, and 0 for the direction to a sun
  uniform vec3 lightColours[${MAX_LIGHTS}], ambient, gridShift;
  uniform int lights;
  uniform highp sampler2DShadow shadows; // of the first light
  uniform mat4 toShadow;
  uniform float fade, shadowTexel, gridStep, fogDistance;
  in vec3 vPosition;
  centroid in vec3 vNormal, vLocal;
  flat in vec4 vColour;
  flat in int vMarking;
  out vec4 result;

  float sunVisibility(vec3 face) {
    vec3 p = (toShadow * vec4(vPosition + face * 2.5 * shadowTexel, 1)).xyz;
    float outside = smoothstep(0.9, 1.0, max(abs(p.x), abs(p.y))), sum = 0.0;
    vec2 texel = 1.0 / vec2(textureSize(shadows, 0));
    for (int i = 0; i < 9; i++) {
      vec2 tap = vec2(i % 3, i / 3) - 1.0;
      sum += textureLod(shadows, vec3(p.xy * 0.5 + 0.5 + tap * texel, min(p.z * 0.5 + 0.5, 1.0)), 0.0);
    }
    return mix(sum / 9.0, 1.0, outside);
  }

  // Antialiased line coverage, from a pixel's distance to the lines and its size. Dense lines fade out.
  vec3 lines(vec3 apart, vec3 pixel) {
    return (1.0 - smoothstep(0.2, 1.2, abs(apart) / max(pixel, 1e-9))) * (1.0 - smoothstep(0.03, 0.2, pixel));
  }

  float largest(vec3 v) { return max(v.x, max(v.y, v.z)); }

  float marking(vec3 face) {
    vec3 pixel = fwidth(vLocal), cell = (vPosition + gridShift) / gridStep, cellPixel = fwidth(cell);
    if (vMarking == ${MARKING.edges}) {
      vec3 near = 0.5 - abs(vLocal);
      vec3 sideways = 1.0 - step(near, min(near.yzx, near.zxy));
      return 0.3 * largest(lines(near, pixel) * sideways);
    }
    if (vMarking == ${MARKING.seams}) return 0.3 * largest(lines(vLocal, pixel));
    if (vMarking != ${MARKING.grid} || abs(dot(face, upward)) < 0.9) return 0.0;
    vec3 fine = lines(fract(cell + 0.5) - 0.5, cellPixel), bold = lines(fract(cell / 10.0 + 0.5) - 0.5, cellPixel / 10.0);
    return largest((0.13 * fine + 0.12 * bold) * (1.0 - upward));
  }

  void main() {
    vec3 face = normalize(cross(normalize(dFdx(vPosition)), normalize(dFdy(vPosition)))), n = normalize(vNormal);
    if (dot(n, face) < 0.0) n = -n;
    vec3 light = ambient * (1.0 - fade * (1.0 - dot(n, upward)));
    for (int i = 0; i < lights; i++) {
      vec3 toLight = lightPositions[i].xyz - vPosition * lightPositions[i].w;
      float share = max(dot(n, normalize(toLight)), 0.0) / max(dot(toLight, toLight), 1e-8);
      if (i == 0 && shadowTexel > 0.0) share *= sunVisibility(face);
      light += share * lightColours[i];
    }
    vec3 c = min(vColour.rgb * light, 1.0) * (1.0 - marking(face));
    c = mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
    result = vec4(mix(c, sky(vPosition), smoothstep(0.2, 1.0, length(vPosition) / fogDistance)), vColour.a);
  }`;

const GHOST_SHADER = `
  uniform vec3 tint;
  in vec3 vPosition;
  centroid in vec3 vNormal;
  flat in int vMarking;
  out vec4 result;
  void main() {
    float rim = 1.0 - abs(dot(normalize(vNormal), normalize(vPosition)));
    result = vec4(tint * (0.75 + 0.25 * rim), vMarking == ${MARKING.grid} ? 0.2 : 0.45 + 0.5 * rim * rim);
  }`;

const DEPTH_SHADER = `void main() {}`;

const FLAT_SHADER = `
  out vec4 result;
  void main() { result = vec4(1); }`;

const OBJECT_SHADER = `
  flat in int vObject;
  out vec4 result;
  void main() { result = vec4((ivec4(vObject + 1) >> ivec4(0, 8, 16, 24)) & 255) / 255.0; }`;

// The mask's red channel is the selected object, and its green the highlighted ones.
const OUTLINE_SHADER = `
  uniform sampler2D mask;
  uniform vec2 reach;
  uniform vec3 selectedTint, highlightTint;
  in vec2 vScreen;
  out vec4 result;
  void main() {
    vec2 here = texture(mask, vScreen).rg, near = vec2(0);
    for (int i = 0; i < 8; i++) {
      float angle = 0.7853982 * float(i) + 0.3;
      near += texture(mask, vScreen + reach * vec2(cos(angle), sin(angle))).rg;
    }
    vec2 edge = min(near / 2.2, 1.0) * (1.0 - here);
    float highlighted = max(edge.y, 0.3 * here.y);
    result = highlighted >= edge.x ? vec4(highlightTint, highlighted) : vec4(selectedTint, edge.x);
  }`;
