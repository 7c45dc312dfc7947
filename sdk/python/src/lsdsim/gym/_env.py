"""Env: any scene as a Gymnasium environment."""

from typing import TYPE_CHECKING, Any

import gymnasium
import numpy.typing as npt

from lsdsim._values import Path
from lsdsim.gym._options import Keywords, Options
from lsdsim.gym._server import Floats
from lsdsim.gym._worlds import RENDER_MODES, Pixels, Worlds, overrides_in

if TYPE_CHECKING:
    from typing import Unpack


class Env(gymnasium.Env[Floats, npt.ArrayLike]):
    """A scene as an environment, played by `lsd serve`. Actions and observations are flat arrays.

    A name below is a readout, a field of the world, `OBJECT.FIELD` or `JOINT.READING`. Objects and joints may be globs, and
    `.x` takes one part. An episode terminates when a check fails.

    Args:
        scene: a manifest, or whatever else `lsd run` takes. Or give the name of a built-in `example`.
        actions: the names or globs of the actions, in order, or a dict that gives each its (low, high). By default all.
        observation: the names to observe. By default the joints, the objects that move freely, variables and readouts.
        reward: a name, whose value is summed over the ticks of a step. By default `reward`, if the scene has that, and
            otherwise 1 for each step that does not terminate.
        terminated: a name, which ends the episode when it is not 0. By default `terminated`, if the scene has that.
        ticks: how many ticks a step holds its actions for.
        max_steps: the step at which an episode is truncated; `math.inf` for never. By default the scene's length.
        set: overrides for all episodes, with the keys of `--set`.
        randomize: overrides to draw at each reset: for each key, (low, high) or a function of a NumPy generator. Or one
            such function, which returns the overrides.
        trace: a file or a folder in which to record every episode. To keep only some, call `save_trace`.
        workers: lsd's threads. By default one for each processor.
        render_mode: "rgb_array" for `render` to return what `camera` sees, at `size`, which is (width, height).

    Attributes:
        action_names, observation_names: the name of each number in the arrays.
        dt: the seconds in a step.
    """

    metadata = {"render_modes": RENDER_MODES}  # noqa: RUF012 (Gymnasium declares it for instances)
    action_names: list[str]
    observation_names: list[str]
    dt: float

    def __init__(self, scene: Path | None = None, *, render_mode: str | None = None, **keywords: "Unpack[Keywords]") -> None:
        self._worlds = worlds = Worlds(Options(scene, **keywords), 1, render_mode)
        self.action_space, self.observation_space = worlds.action_space, worlds.observation_space
        self.action_names, self.observation_names, self.dt = worlds.action_names, worlds.observation_names, worlds.dt
        self.render_mode = render_mode
        self.metadata = {**self.metadata, "render_fps": 1 / worlds.dt}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        """Start an episode. `options={"set": {...}}` gives overrides, which hold until they are set again."""
        super().reset(seed=seed)
        infos = self._worlds.reset({0: (seed, self.np_random)}, overrides_in(options))
        return self._worlds.observe()[0], infos[0]

    def step(self, action: npt.ArrayLike) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        """Hold the actions for `ticks` ticks. Once the episode has terminated, nothing moves until the next reset."""
        worlds = self._worlds
        worlds.check_begun()
        step = worlds.step(worlds.request_of(action, (len(self.action_names),)), ~worlds.terminated)
        info = {"check": step.checks[0]} if step.checks else {}
        return step.observation[0], float(step.reward[0]), bool(worlds.terminated[0]), bool(step.truncated[0]), info

    def render(self) -> Pixels | None:  # type: ignore[override]
        return self._worlds.render()[0] if self.render_mode else None

    def save_trace(self, path: Path) -> None:
        """Write the last episode that took a step as a trace, with its seed and its overrides. It need not have ended."""
        self._worlds.save_trace(path, 0)

    def close(self) -> None:
        self._worlds.close()
