"""MuJoCo's humanoid flails and falls. The lines that end in `# lsd` are all that was added to give it a golden."""

from importlib.resources import files

import mujoco
import numpy as np

import lsdsim  # lsd

model = mujoco.MjModel.from_xml_path(str(files("gymnasium") / "envs/mujoco/assets/humanoid.xml"))
data = mujoco.MjData(model)
phases = np.arange(model.nu)

sim = lsdsim.Sim()  # lsd
lsdsim.mujoco.attach(sim, model, data)  # lsd
sim.start()  # lsd
while data.time < 2.999:
    data.ctrl[:] = 0.2 * np.sin(6 * data.time + phases)
    mujoco.mj_step(model, data, nstep=5)
    if not sim.step():  # lsd
        break  # lsd

print(f"the torso ends at {data.qpos[:3].tolist()}")
