"""What is kept of an episode, and how that becomes a trace."""

import contextlib
import dataclasses
import os

from lsdsim._errors import Error
from lsdsim._values import Path
from lsdsim.gym._options import Options, trace_file
from lsdsim.gym._server import Floats, Server

# The memory for the actions of all worlds during one episode. An episode that never ends would otherwise take all there is.
MAX_KEPT_BYTES = 512 << 20

_TRACE_MAGIC = b"\x89LSDT\n"


def most_kept_steps(worlds: int, actions: int) -> int:
    """Return how many steps of an episode fit in `MAX_KEPT_BYTES`."""
    array_header, each_world = 128, 8 * (1 + actions) + 8  # a row of the request, and its episode's reference to the request
    return MAX_KEPT_BYTES // (array_header + worlds * each_world)


@dataclasses.dataclass
class Episode:
    """All that it takes to play an episode of one world again."""

    world: int
    seed: int
    overrides: list[str]
    most_steps: int
    # One for each step, with the rows of all worlds, which share it. None once there have been too many steps.
    requests: list[Floats] | None = dataclasses.field(default_factory=list)
    last_row: bytes = b""  # of the last reply

    def add_step(self, request: Floats, reply: Floats) -> None:
        if self.requests is None or len(self.requests) >= self.most_steps:
            self.requests = None
            return
        self.requests.append(request)
        self.last_row = reply[self.world].tobytes()

    def save(self, path: Path, options: Options, folder: str) -> None:
        """Play the episode again in a server that records it. The trace takes its name only if it ends as the episode did."""
        if self.requests is None:
            raise Error(
                f"the episode is longer than the {self.most_steps} steps whose actions fit in {MAX_KEPT_BYTES >> 20} MiB. "
                "Use fewer worlds or a lower max_steps, or record as you play, with trace="
            )
        target = trace_file(path)
        _check_replaceable(target)
        # It is in the same folder, since a trace names its scene by a relative path.
        draft = os.path.join(os.path.dirname(target), f".{os.getpid()}-{os.path.basename(target)}")
        try:
            with contextlib.closing(
                Server(["--quiet", *dataclasses.replace(options, trace=draft).arguments(1)], folder)
            ) as server:
                server.ask(options.layout_request())
                server.ask({"op": "reset", "seed": self.seed, "set": self.overrides})
                for request in self.requests:
                    rows, _ = server.exchange_arrays(request[self.world : self.world + 1])
            if rows[0].tobytes() != self.last_row:
                raise Error(
                    f"{os.fspath(path)} was not written, because the episode now ends differently: the scene's files have "
                    "changed since, or it is not repeatable, which `lsd selftest` shows"
                )
            os.replace(draft, target)
            _sync_folder(os.path.dirname(target))
        finally:
            for leftover in (draft, draft + ".partial"):
                with contextlib.suppress(OSError):
                    os.remove(leftover)


def _check_replaceable(path: str) -> None:
    """Refuse to replace a file that is no trace. It may be one of the scene's own."""
    if not os.path.exists(path):
        return
    if not os.path.isfile(path):
        raise Error(f"{path} is a pipe or a device, and a saved trace would take its place. Name a file")
    with open(path, "rb") as file:
        if file.read(len(_TRACE_MAGIC)) not in (b"", _TRACE_MAGIC):
            raise Error(f"{path} exists and is not a trace. Choose another name, which ends in .lsdt")


def _sync_folder(folder: str) -> None:
    """Make a file's new name outlast a power cut, where the system can sync a folder."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
