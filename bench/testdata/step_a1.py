"""Step 64 of Unitree's A1 on the ground in lsd and in MuJoCo by turns, and print each one's control steps a second as JSON.

Both read PyBullet's a1.urdf, hold the same random targets with the same position motors, ignore self-collision, and return
each robot's state to Python after each control step. MuJoCo is timed in two ways, and the faster counts.
"""

import json
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import mujoco
import mujoco.rollout
import numpy as np
import numpy.typing as npt
import pybullet_data

from lsdsim.gym import VectorEnv

Floats = npt.NDArray[np.float64]
Stepper = Callable[[Floats], Floats]  # from the targets of all robots to the heights of their trunks

WORLDS, CONTROL_HZ, STEPS = 64, 50, 50
STIFFNESS, DAMPING, HEIGHT = 60, 1.5, 0.28
URDF = Path(pybullet_data.getDataPath()) / "a1/a1.urdf"
POSE = {f"{leg}_{part}_joint": x for leg in ("FL", "FR", "RL", "RR") for part, x in (("hip", 0), ("lower", -1.8), ("upper", 0.9))}

rate, substeps, threads, folder = int(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4])
ticks = rate // CONTROL_HZ


def make_lsd() -> VectorEnv:
    motors = {"motor": "position", "stiffness": STIFFNESS, "damping": DAMPING, "start": POSE}
    members = [
        {"id": "scene", "objects": [{"oid": "ground", "mesh": "plane", "scale": [20, 20, 1]}]},
        {"id": "physics", "bodies": [{"oid": "ground", "body": "static"}]},
        {"id": "a1", "robot": str(URDF), "params": {"base": "free", "position": [0, 0, HEIGHT], "sleep": False, **motors}},
    ]
    (folder / "scene.yaml").write_text(json.dumps({"edition": 2, "rate": rate, "substeps": substeps, "members": members}))
    actions = [name.lower() for name in POSE]
    return VectorEnv(folder, WORLDS, actions=actions, ticks=ticks, max_steps=10**9, workers=threads)


def lsd_stepper(envs: VectorEnv) -> Stepper:
    height = next(i for i, name in enumerate(envs.observation_names) if name.endswith(".position.z"))
    envs.reset(seed=0)
    return lambda targets: envs.step(targets)[0][:, height]


def make_mujoco() -> tuple[mujoco.MjModel, list[mujoco.MjData]]:
    spec = mujoco.MjSpec.from_file(str(URDF))
    spec.option.timestep, spec.option.integrator = 1 / rate, mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.worldbody.first_body().add_freejoint()
    for geom in spec.geoms:
        geom.conaffinity = 0  # so that it collides with the ground alone
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1])
    for name in POSE:
        spec.add_actuator(target=name, trntype=mujoco.mjtTrn.mjTRN_JOINT).set_to_position(kp=STIFFNESS, kv=DAMPING)
    model = spec.compile()
    worlds = [mujoco.MjData(model) for _ in range(WORLDS)]
    for data in worlds:
        data.qpos[2] = HEIGHT
        for name, angle in POSE.items():
            data.joint(name).qpos = angle
    return model, worlds


def threads_stepper(pool: ThreadPoolExecutor) -> Stepper:
    """Each robot has its own MjData, which keeps its warm start. mj_step releases the interpreter's lock."""
    model, worlds = make_mujoco()
    states = np.zeros((WORLDS, model.nq + model.nv))

    def step_share(targets: Floats, first: int) -> None:
        for i in range(first, WORLDS, threads):
            data = worlds[i]
            data.ctrl = targets[i]
            mujoco.mj_step(model, data, nstep=ticks)
            states[i, : model.nq], states[i, model.nq :] = data.qpos, data.qvel

    def step(targets: Floats) -> Floats:
        list(pool.map(step_share, [targets] * threads, range(threads)))
        return states[:, 2]

    return step


def rollout_stepper(pool: mujoco.rollout.Rollout) -> Stepper:
    """One call steps all robots, on threads in C++."""
    model, worlds = make_mujoco()
    signature = mujoco.mjtState.mjSTATE_FULLPHYSICS
    start = np.zeros((WORLDS, mujoco.mj_stateSize(model, signature)))
    for data, row in zip(worlds, start, strict=True):
        mujoco.mj_getState(model, data, row, signature)
    models, controls, states = [model] * WORLDS, np.zeros((WORLDS, ticks, model.nu)), np.zeros((WORLDS, ticks, start.shape[1]))

    def step(targets: Floats) -> Floats:
        controls[:] = targets[:, None]
        pool.rollout(models, worlds[:threads], start, controls, nstep=ticks, state=states, skip_checks=True)
        start[:] = states[:, -1]
        return start[:, 3]  # after the time, x and y

    return step


def measure(step: Stepper, targets: Floats) -> dict[str, float]:
    began = time.perf_counter()
    for row in targets:
        heights = step(row)
    return {"rate": WORLDS * len(targets) / (time.perf_counter() - began), "height": float(heights.mean())}


random = np.random.default_rng(0)
with make_lsd() as lsd, ThreadPoolExecutor(threads) as python_pool, mujoco.rollout.Rollout(nthread=threads) as rollout_pool:
    steppers = {"lsd": lsd_stepper(lsd), "threads": threads_stepper(python_pool), "rollout": rollout_stepper(rollout_pool)}
    for _ in sys.stdin:  # a round for each line
        shared = np.array(list(POSE.values())) + random.uniform(-0.2, 0.2, (STEPS, WORLDS, len(POSE)))
        print(json.dumps({name: measure(step, shared) for name, step in steppers.items()}), flush=True)
