// Reads a .glb on stdin, and prints what Khronos's validator says of it and where
// three.js has its nodes at each of the times given as arguments, in seconds.
import { readFileSync } from 'node:fs';
import { validateBytes } from 'gltf-validator';
import { AnimationMixer, Box3, LoopOnce, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const bytes = new Uint8Array(readFileSync(0));
const { issues } = await validateBytes(bytes, { maxIssues: 0 });
const problems = issues.messages.filter((m) => m.severity <= 1).map((m) => `${m.code} ${m.pointer}: ${m.message}`);

console.warn = () => {}; // three.js has no KHR_animation_pointer
const { scene, animations } = await new GLTFLoader().parseAsync(bytes.buffer, '');
const mixer = new AnimationMixer(scene);
const actions = animations.map((clip) => Object.assign(mixer.clipAction(clip).setLoop(LoopOnce), { clampWhenFinished: true }));

function describe(node) {
  const box = new Box3().setFromObject(node, true);
  return {
    position: node.position.toArray(),
    ahead: new Vector3(0, 0, -1).applyQuaternion(node.quaternion).toArray(),
    up: new Vector3(0, 1, 0).applyQuaternion(node.quaternion).toArray(),
    size: box.getSize(new Vector3()).toArray(),
    color: node.material?.color.getHexString(),
    fov: node.fov,
    intensity: node.intensity,
  };
}

const frames = process.argv.slice(2).map((time) => {
  actions.forEach((action) => action.reset().play());
  mixer.setTime(Number(time));
  scene.updateMatrixWorld();
  return Object.fromEntries(scene.children.map((node) => [node.userData.name, describe(node)]));
});
console.log(JSON.stringify({ problems, duration: animations[0]?.duration ?? 0, frames }));
