"""A run's connection to lsd: who starts whom, when, and how the run ends."""

import json
import math
import os
import sys
import tempfile

import numpy as np

from lsdsim._binary import find_lsd
from lsdsim._errors import Error
from lsdsim._pipes import MAX_TEXT_CHARACTERS, Pipes, message
from lsdsim._values import Path

_DEFAULT_RATE = 60  # as in a manifest that gives none
_HELLO_VARIABLE = "LSDSIM_HELLO"  # hands lsd's length of a tick and parameters on to workers

_driven_process: int | None = None  # this process's id, once a session has taken the pipes that lsd gave it


def started_by_lsd() -> bool:
    return ("LSD_PIPES" in os.environ and not _worker_is_importing_script()) or _driven_process == os.getpid()


def _worker_is_importing_script() -> bool:
    """Whether this is a worker of multiprocessing that was not forked, and so is running the top of the script again."""
    main = sys.modules.get("__main__")
    return sys.modules.get("__mp_main__", main) is not main


class Session:
    """One of three things: lsd started the program, the program starts `lsd record`, or there is no lsd.

    `lsd record` is started only once it is needed, so that an adapter can still choose the length of a tick.
    """

    def __init__(self, trace: Path | None, rate: float | None, step: float | None, scene: Path | None) -> None:
        global _driven_process
        if rate is not None and step is not None:
            raise Error("give either rate= or step=, not both")
        for name, value in (("rate", rate), ("step", step)):
            if value is not None and not (isinstance(value, int | float | np.number) and 0 < value < math.inf):
                raise Error(f"{name}= must be a positive number (rate= in ticks a second, step= in seconds), and is {value!r}")
        if _driven_process == os.getpid():
            raise Error("lsd started this program to play one run, and this is its second Sim. Make only one")

        self.replaying = started_by_lsd()
        self.pipes: Pipes | None = None
        self.check_failed = False
        self.closed = False
        self._process = os.getpid()
        self._step = step if rate is None else 1 / rate  # as asked for, in seconds
        self._dt: float | None = None  # as settled
        self._params: dict[str, str] = {}
        self._has_scene = scene is not None
        self._command: list[str] = []

        if self.replaying:
            self.pipes = Pipes.inherit(os.environ.pop("LSD_PIPES"))
            _driven_process = os.getpid()
            self._greet(self.pipes)
        elif _worker_is_importing_script():  # its copy of the Sim records nothing, but must give the same answers
            self._dt, self._params = json.loads(os.environ.get(_HELLO_VARIABLE, "[null, {}]"))
        elif trace is not None:
            # The paths are made absolute now, since the program may change its folder before lsd is started.
            self._command = [find_lsd(), "record", "-o", os.path.abspath(trace)]
            if scene is not None:
                self._command += ["--scene", os.path.abspath(scene)]

    @property
    def uses_lsd(self) -> bool:
        return self.replaying or bool(self._command)

    @property
    def is_open(self) -> bool:
        """Whether the run goes on, and belongs to this process."""
        return not self.closed and self._process == os.getpid()

    def suggest_step(self, seconds: float) -> None:
        """Choose the length of a tick, unless something else has."""
        if self._step is None and not (self._has_scene and self._command):
            self._step = seconds

    def store_param(self, name: str, text: str) -> None:
        """Have a live trace remember a parameter, so that lsd gives it to the program in a replay."""
        if self._command:
            self._command += ["--param", f"{name}={text}"]

    def given_param(self, name: str) -> str | None:
        if self._has_scene and self._command:
            self.connect()
        return self._params.get(name)

    def connect(self) -> float:
        """Start lsd if that is still to do, and return the seconds in a tick."""
        if self._dt is None and self._command and self.is_open:
            self.pipes = Pipes.spawn(self._command + self._step_flags())
            self._greet(self.pipes)
        if self._dt is None:
            self._dt = self._step or 1 / _DEFAULT_RATE
        return self._dt

    def _step_flags(self) -> list[str]:
        if self._step is None:
            return []
        rate = round(1 / self._step)
        if math.isclose(rate * self._step, 1, rel_tol=1e-12):
            return ["--rate", str(rate)]
        return ["--step", f"{self._step:.9f}s"]

    def _greet(self, pipes: Pipes) -> None:
        try:
            self._dt, self._params = pipes.greet()
        except EOFError:
            raise self.lost() from None
        except Error as error:
            self.abort(str(error))
            raise
        os.environ[_HELLO_VARIABLE] = json.dumps([self._dt, self._params])

    def temporary_folder(self) -> "tempfile.TemporaryDirectory[str]":
        """Make a folder for files that lsd is to read. If lsd started the program, it goes even if lsd kills the program."""
        scratch = os.environ.get("LSD_SCRATCH") if self.replaying else None
        if scratch:
            os.makedirs(scratch, mode=0o700, exist_ok=True)
        return tempfile.TemporaryDirectory(prefix="lsdsim-", dir=scratch)

    def check_process(self) -> None:
        if self._process != os.getpid() and self.uses_lsd:
            raise Error("this Sim belongs to the process that made it, and a forked child cannot step it")

    def send(self, messages: bytes) -> None:
        """Send messages in the middle of a step, if there is an lsd to take them."""
        if self.pipes and self.is_open:
            self.pipes.write(messages)

    def finish(self, last_messages: bytes = b"") -> None:
        """End a run that is complete. In live mode this returns once the trace is whole."""
        status = self._close(last_messages)
        self.check_failed |= status == 1
        if status not in (0, 1):
            raise Error(f"lsd could not record the run, and exited with status {status}. Its message is on stderr")

    def abort(self, reason: str) -> None:
        """End a run with an error, which the trace records."""
        self._close(message(b"X", reason[:MAX_TEXT_CHARACTERS].encode(errors="backslashreplace")))

    def leave(self) -> None:
        """End a run that was interrupted. A live trace then keeps its partial name, for `lsd recover`."""
        if self.replaying:
            self.abort("it was interrupted")
        else:
            self._close(b"")

    def lost(self) -> BaseException:
        """End a run that lsd has left, and return what to raise."""
        status = self._close(b"")
        if self.replaying:  # nobody is left to work for, and an `except Exception` must not keep the program going
            return SystemExit("lsdsim: lsd has ended the run early, or has gone")
        return Error(f"lsd stopped recording, and exited with status {status}. Its message is on stderr")

    def _close(self, last_messages: bytes) -> int:
        pipes = self.pipes if self.is_open else None
        self.closed = True
        if pipes is None:
            return 0
        pipes.write(last_messages)
        return pipes.close()
