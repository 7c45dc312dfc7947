"""Step MuJoCo's humanoid, recorded if lsd started this, and write the seconds that the loop took to a file."""

import os
import sys
import time
from importlib.resources import files
from pathlib import Path

import mujoco
import numpy as np

import lsdsim

ticks, timesteps, result = int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
model = mujoco.MjModel.from_xml_path(str(files("gymnasium") / "envs/mujoco/assets/humanoid.xml"))
data = mujoco.MjData(model)
phases = np.arange(model.nu)

sim = None
if "LSD_PIPES" in os.environ:
    sim = lsdsim.Sim()
    lsdsim.mujoco.attach(sim, model, data)
    sim.start()

began = time.perf_counter()
for _ in range(ticks):
    data.ctrl[:] = 0.2 * np.sin(6 * data.time + phases)
    mujoco.mj_step(model, data, nstep=timesteps)
    if sim:
        sim.step()
result.write_text(str(time.perf_counter() - began))
