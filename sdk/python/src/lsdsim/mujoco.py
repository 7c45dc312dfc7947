"""Recording a MuJoCo simulation."""

import math
from typing import Any

import numpy as np

from lsdsim._errors import Error
from lsdsim._fields import Field
from lsdsim._objects import Objects
from lsdsim._sim import Sim

__all__ = ["attach"]

# A part of the state has the name of its array in MjData. These are the parts whose mjtState has another.
_FIELD_NAMES = {"warmstart": "qacc_warmstart", "plugin": "plugin_state"}


def attach(sim: Sim, model: Any, data: Any, restorable: bool = True) -> Objects:
    """Declare an object for each body of an MjModel, and the state of an MjData as fields. Return the objects.

    The program still calls mj_step itself. A tick must be a whole number of timesteps; if nothing else sets its length,
    it is one.

    Args:
        restorable: MuJoCo's state and the declared arrays are all that the next step depends on. That is not so if a
            controller reads derived arrays such as `xpos` or `sensordata` without calling mj_forward first.
    """
    import mujoco

    from lsdsim._bodies import Bodies

    if not (isinstance(model, mujoco.MjModel) and isinstance(data, mujoco.MjData)):
        raise Error(f"attach takes an MjModel and an MjData, and was given {type(model).__name__} and {type(data).__name__}")
    _check_tick(sim, model.opt.timestep)
    bodies = Bodies(model, data)
    objects = bodies.declare(sim)

    # mj_getState packs the parts in the order of their bits.
    whole = int(mujoco.mjtState.mjSTATE_INTEGRATION)
    state = np.zeros(mujoco.mj_stateSize(model, whole), "<f8")
    fields = []
    offset = 0
    for bit in (1 << i for i in range(whole.bit_length()) if whole >> i & 1):
        part = mujoco.mjtState(bit).name.removeprefix("mjSTATE_").lower()
        values = state[offset:][: mujoco.mj_stateSize(model, bit)]
        offset += len(values)
        if part == "time":
            fields.append(Field("time", values.reshape(()), unit="s"))
        elif len(values):
            fields.append(Field(_FIELD_NAMES.get(part, part), values, solver_memory=part == "warmstart"))
    sim._state.add_block(state, fields)

    def read() -> None:
        mujoco.mj_getState(model, data, state, whole)
        bodies.pose()

    sim._state.before_read.append(read)
    sim._state.after_restore.append(lambda: mujoco.mj_setState(model, data, state, whole))
    sim._restorable_claims.append(restorable)
    return objects


def _check_tick(sim: Sim, timestep: float) -> None:
    sim._session.suggest_step(timestep)
    count = sim.dt / timestep
    # lsd keeps a step in whole nanoseconds, and a model's file may give 1/240 s as 0.004166667.
    if not math.isclose(sim.dt, round(count) * timestep, rel_tol=1e-6, abs_tol=1e-9):
        nearest = max(round(count), 1) * timestep
        fix = f"`step: {nearest * 1000:.9g}ms` in the manifest" if sim.replaying else f"Sim(step={nearest:.9g})"
        raise Error(
            f"a tick of {sim.dt * 1000:.6g} ms is {count:.6g} of the model's timesteps of {timestep * 1000:.6g} ms, "
            f"and must be a whole number of them. Use {fix}, for example"
        )
