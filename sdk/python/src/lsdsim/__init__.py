"""Record, replay and gate a Python simulation with lsd.

Make a `Sim`, declare the arrays that hold your state, and loop over `sim.steps()`. The same program then works in three
ways: started by lsd from a manifest, recording on its own with `Sim(trace=...)`, or with no lsd at all.

The package speaks lsd's program protocol, and knows nothing of the trace format. Its submodules `mujoco`, `gym` and
`testing` import their peers only when they are used.
"""

from lsdsim import gym, mujoco, testing
from lsdsim._declarations import Event
from lsdsim._errors import Error
from lsdsim._inputs import Axis, Button, Command
from lsdsim._objects import Objects, Shape
from lsdsim._sim import Sim

__all__ = ["Axis", "Button", "Command", "Error", "Event", "Objects", "Shape", "Sim", "gym", "mujoco", "testing"]
