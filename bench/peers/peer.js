// Plays one scene on one engine: node peer.js ENGINE THREADS TICKS.
// It reads the scene as JSON from stdin, with y up, and prints the mean time of
// a tick in milliseconds and the bodies' mean height at the end. Each engine
// keeps its default solver settings.
import { readFileSync } from "node:fs";

const DT = 1 / 60;
const GRAVITY = 9.81;
const FRICTION = 0.6;
const DENSITY = 1000;

async function rapier(flavour, scene) {
  const { default: R } = await import(`@dimforge/rapier3d-${flavour}-compat`);
  await R.init();
  const world = new R.World({ x: 0, y: -GRAVITY, z: 0 });
  world.timestep = DT;
  const half = scene.ground / 2;
  world.createCollider(R.ColliderDesc.cuboid(half, 0.5, half).setTranslation(0, -0.5, 0).setFriction(FRICTION));
  const bodies = scene.centers.map((center) => {
    const body = world.createRigidBody(R.RigidBodyDesc.dynamic().setTranslation(...center).setCanSleep(false));
    const shape = scene.mesh === "sphere" ? R.ColliderDesc.ball(0.5) : R.ColliderDesc.cuboid(0.5, 0.5, 0.5);
    world.createCollider(shape.setFriction(FRICTION).setDensity(DENSITY), body);
    return body;
  });
  return { step: () => world.step(), heights: () => bodies.map((body) => body.translation().y) };
}

async function jolt(scene, threads) {
  const { default: init } = await import("jolt-physics/wasm-compat-multithread");
  const J = await init();
  const [STILL, MOVING, LAYERS] = [0, 1, 2];
  const settings = new J.JoltSettings();
  settings.mMaxWorkerThreads = threads - 1; // beside the calling one
  settings.mMaxContactConstraints = 18000; // more do not fit in its memory
  const pairs = new J.ObjectLayerPairFilterTable(LAYERS);
  pairs.EnableCollision(STILL, MOVING);
  pairs.EnableCollision(MOVING, MOVING);
  const trees = new J.BroadPhaseLayerInterfaceTable(LAYERS, LAYERS);
  for (const layer of [STILL, MOVING]) {
    trees.MapObjectToBroadPhaseLayer(layer, new J.BroadPhaseLayer(layer));
  }
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = trees;
  settings.mObjectVsBroadPhaseLayerFilter = new J.ObjectVsBroadPhaseLayerFilterTable(trees, LAYERS, pairs, LAYERS);
  const engine = new J.JoltInterface(settings);
  const system = engine.GetPhysicsSystem();
  system.SetGravity(new J.Vec3(0, -GRAVITY, 0));

  const upright = new J.Quat(0, 0, 0, 1);
  const add = (shape, center, motion, layer) => {
    const position = new J.RVec3(...center);
    const creation = new J.BodyCreationSettings(shape, position, upright, motion, layer);
    Object.assign(creation, { mFriction: FRICTION, mAllowSleeping: false, mLinearDamping: 0, mAngularDamping: 0 });
    const body = system.GetBodyInterface().CreateBody(creation);
    system.GetBodyInterface().AddBody(body.GetID(), J.EActivation_Activate);
    J.destroy(creation);
    J.destroy(position);
    return body;
  };
  const half = scene.ground / 2;
  add(new J.BoxShape(new J.Vec3(half, 0.5, half)), [0, -0.5, 0], J.EMotionType_Static, STILL);
  const shape = scene.mesh === "sphere" ? new J.SphereShape(0.5) : new J.BoxShape(new J.Vec3(0.5, 0.5, 0.5));
  shape.SetDensity(DENSITY);
  const bodies = scene.centers.map((center) => add(shape, center, J.EMotionType_Dynamic, MOVING));
  system.OptimizeBroadPhase();
  return { step: () => engine.Step(DT, 1), heights: () => bodies.map((body) => body.GetPosition().GetY()) };
}

const engines = {
  jolt,
  "rapier-simd": (scene) => rapier("simd", scene),
  "rapier-deterministic": (scene) => rapier("deterministic", scene),
};

const [name, threads, ticks] = process.argv.slice(2);
const world = await engines[name](JSON.parse(readFileSync(0, "utf8")), Number(threads));
const start = performance.now();
for (let tick = 0; tick < Number(ticks); tick++) {
  world.step();
}
const ms = (performance.now() - start) / Number(ticks);
const heights = world.heights();
const height = heights.reduce((sum, y) => sum + y) / heights.length;
// Jolt's threads would keep the process alive.
process.stdout.write(JSON.stringify({ ms, height }) + "\n", () => process.exit(0));
