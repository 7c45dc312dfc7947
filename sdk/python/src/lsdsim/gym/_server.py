"""One `lsd serve` process, and the requests that it answers."""

import contextlib
import json
import os
import subprocess
import weakref
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from lsdsim._binary import find_lsd
from lsdsim._errors import Error
from lsdsim._values import JSON

Floats = npt.NDArray[np.float64]

_EXIT_SECONDS = 60  # for lsd to finish its traces and end its programs
# With these, lsd has finished its traces: all went well, or Ctrl-C was pressed.
_ORDERLY_STATUSES = (0, 130)

_servers: "weakref.WeakSet[Server]" = weakref.WeakSet()


class Server:
    """The process ends when its input does. So it goes with this object, or with this process, however that ends."""

    def __init__(self, arguments: Sequence[str], folder: str) -> None:
        command = [find_lsd(), "serve", "--json", *arguments]
        self._process = subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._process.stdin
        assert self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._finalizer = weakref.finalize(self, _stop, self._process)
        _servers.add(self)

    def ask(self, request: JSON) -> JSON:
        """Return the reply to a request, or raise its error."""
        reply: JSON = self._exchange(json.dumps(request).encode() + b"\n")[0]
        return _checked(reply)

    def ask_all(self, requests: Sequence[JSON]) -> list[JSON]:
        """Return the replies to requests that are served side by side. Any of them may be an error."""
        replies = self._exchange(json.dumps(requests).encode() + b"\n")[0]
        return replies if isinstance(replies, list) else [_checked(replies)]

    def exchange_arrays(self, rows: Floats) -> tuple[Floats, list[JSON]]:
        """Send a row for each world, and return a read-only row for each, and the notes on the runs that have ended."""
        reply, data = self._exchange(b"arrays %d\n%b" % (rows.nbytes, rows.astype("<f8", copy=False).tobytes()))
        _checked(reply)
        return np.frombuffer(data, "<f8").reshape(len(rows), -1), reply.get("notes", [])

    def _exchange(self, request: bytes) -> tuple[Any, bytes]:
        if not self._finalizer.alive:
            raise Error("the environment is closed, or belongs to the process that this one was forked from. Make a new one")
        try:
            with contextlib.suppress(OSError):  # if lsd has gone, its last line may say why
                self._input.write(request)
                self._input.flush()
            line = self._output.readline()
            reply = json.loads(line) if line.endswith(b"\n") else None
            size = reply.get("bytes", 0) if isinstance(reply, dict) else 0
            data = self._output.read(size)
        except BaseException:  # such as Ctrl-C; the next reply could no longer be told from this one
            self._process.terminate()
            self._finalizer()
            raise
        if reply is None or len(data) < size:
            raise Error(f"lsd serve ended with status {self._finalizer()} before it replied; see its messages on stderr")
        return reply, data

    def close(self) -> None:
        """End the runs and their traces, and wait for lsd to exit. A second call does nothing."""
        status = self._finalizer()
        if status is not None and status not in _ORDERLY_STATUSES:
            raise Error(f"lsd serve ended with status {status}; see its messages on stderr")

    def abandon(self) -> None:
        """Like `close`, for when an error is already on its way."""
        self._finalizer()


def _checked(reply: JSON) -> JSON:
    """Return a reply, unless it tells of an error or a failed run."""
    if reply["ok"]:
        return reply
    raise Error(problem_of(reply))


def problem_of(reply: Mapping[str, Any]) -> str:
    if "error" not in reply:
        return f"the check {reply['check']['name']!r} fails at tick {reply['tick']}"
    error = reply["error"]
    return f"{error['message']}\nhint: {error['hint']}" if error["hint"] else str(error["message"])


def _stop(process: "subprocess.Popen[bytes]") -> int:
    try:
        process.communicate(timeout=_EXIT_SECONDS)  # which closes its input
    except subprocess.TimeoutExpired:
        process.kill()
        process.communicate()
    return process.returncode


def _let_go_after_fork() -> None:
    """A forked child must not hold the pipes open, or lsd would never see the end of its input."""
    for server in _servers:
        if server._finalizer.detach():
            server._process.returncode = 0  # it is not this process's child
            # The files are left open on another target, since a thread that no longer exists may hold their locks.
            null = os.open(os.devnull, os.O_RDWR)
            for pipe in (server._input, server._output):
                os.dup2(null, pipe.fileno(), inheritable=False)
            os.close(null)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_let_go_after_fork)
