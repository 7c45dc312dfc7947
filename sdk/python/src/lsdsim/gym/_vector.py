"""VectorEnv: many worlds of a scene, stepped by one request."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
import numpy.typing as npt
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from lsdsim._errors import Error
from lsdsim._values import Path
from lsdsim.gym._options import Keywords, Options, Overrides, check_count
from lsdsim.gym._server import Floats
from lsdsim.gym._worlds import RENDER_MODES, Bools, Pixels, Worlds, overrides_in

if TYPE_CHECKING:
    from typing import Unpack


class VectorEnv(gymnasium.vector.VectorEnv[Floats, npt.ArrayLike, npt.NDArray[Any]]):
    """Many worlds of a scene in one `lsd serve`. It gives what Gymnasium's `SyncVectorEnv` would over as many of `Env`.

    Args:
        num_envs: how many worlds.
        autoreset_mode: when a world whose episode has ended is reset, as in Gymnasium. By default in the next step.
        keywords: those of `Env`.
    """

    metadata = {"render_modes": RENDER_MODES, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012 (as in Env)
    action_names: list[str]
    observation_names: list[str]
    dt: float

    def __init__(
        self,
        scene: Path | None = None,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **keywords: "Unpack[Keywords]",
    ) -> None:
        check_count("num_envs", num_envs)
        self.num_envs, self.autoreset_mode, self.render_mode = int(num_envs), AutoresetMode(autoreset_mode), render_mode
        self._worlds = worlds = Worlds(Options(scene, **keywords), self.num_envs, render_mode)
        self.single_action_space, self.single_observation_space = worlds.action_space, worlds.observation_space
        self.action_space = batch_space(worlds.action_space, self.num_envs)
        self.observation_space = batch_space(worlds.observation_space, self.num_envs)
        self.action_names, self.observation_names, self.dt = worlds.action_names, worlds.observation_names, worlds.dt
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode, "render_fps": 1 / worlds.dt}
        self._generators = [np.random.default_rng() for _ in range(self.num_envs)]

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        """Start an episode in each world, or in those of `options["reset_mask"]`. World i gets `seed + i`, or `seed[i]`."""
        overrides = overrides_in(options, ["reset_mask"])
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise Error(f"reset_mask: expected {self.num_envs} bools, and found {mask.dtype} of shape {mask.shape}")
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, seed + self.num_envs)
        if seed is not None and len(seed) != self.num_envs:
            raise Error(f"seed: expected one number or {self.num_envs}, and found {len(seed)}")
        infos = self._reset(mask, seed, overrides, {})
        return self._worlds.observe(), infos

    def _reset(
        self, mask: Bools, seeds: Sequence[int | None] | None, overrides: Overrides, infos: dict[str, Any]
    ) -> dict[str, Any]:
        """Reset some worlds, and return infos with theirs added."""
        starts = {}
        for world in np.flatnonzero(mask).tolist():
            seed = None if seeds is None else seeds[world]
            if seed is not None:
                seed = int(seed) if isinstance(seed, np.integer) else seed
                self._generators[world], _ = seeding.np_random(seed)
            starts[world] = (seed, self._generators[world])
        for world, info in self._worlds.reset(starts, overrides).items():
            infos = self._add_info(infos, info, world)
        return infos

    def step(self, actions: npt.ArrayLike) -> tuple[Floats, Floats, Bools, Bools, dict[str, Any]]:
        worlds, stepping = self._worlds, self._worlds.running.copy()
        request = worlds.request_of(actions, (self.num_envs, len(self.action_names)))
        infos: dict[str, Any] = {}
        if not stepping.all():
            worlds.check_begun()
            if self.autoreset_mode is AutoresetMode.DISABLED:
                ended = np.flatnonzero(~stepping).tolist()
                raise Error(f'the episodes of worlds {ended} have ended. Call reset(options={{"reset_mask": ...}}) first')
            infos = self._reset(~stepping, None, {}, infos)
        step = worlds.step(request, stepping)
        if self.autoreset_mode is not AutoresetMode.SAME_STEP:
            for world, name in step.checks.items():
                infos = self._add_info(infos, {"check": name}, world)
        elif not worlds.running.all():
            for world in np.flatnonzero(~worlds.running).tolist():
                final_info = {"check": step.checks[world]} if world in step.checks else {}
                infos = self._add_info(infos, {"final_obs": step.observation[world], "final_info": final_info}, world)
            infos = self._reset(~worlds.running, None, {}, infos)
            step.observation = worlds.observe()
        return step.observation, step.reward, step.terminated, step.truncated, infos

    def render(self) -> tuple[Pixels, ...] | None:  # type: ignore[override]
        return tuple(self._worlds.render()) if self.render_mode else None

    def save_trace(self, path: Path, index: int = 0) -> None:
        """Write the last episode that took a step in one world as a trace, with its seed and its overrides."""
        self._worlds.save_trace(path, index)

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_worlds"):  # Gymnasium also closes an environment whose constructor has failed
            self._worlds.close()

    def __enter__(self) -> "VectorEnv":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
