"""Finding the lsd program."""

import functools
import os
import shutil
import subprocess

from lsdsim._errors import Error

_HOW_TO_GET_IT = (
    "Install it with `go install ./cmd/lsd` in a checkout of lsd, or from the package lsd-sim (see docs/install.md). "
    "Then put it on the PATH, or set LSD_PROGRAM to its path."
)
_ANOTHER_PROGRAM = "is not the lsd that records simulations (another program of that name lists files)"


def find_lsd() -> str:
    """Return the absolute path of the program that LSD_PROGRAM names, or else of the first real lsd on the PATH."""
    named = os.environ.get("LSD_PROGRAM")
    if named:
        path = shutil.which(named)
        if path is None:
            raise Error(f"LSD_PROGRAM is {named!r}, which is not a program that can be run. {_HOW_TO_GET_IT}")
        if not _is_lsd(os.path.abspath(path)):
            raise Error(f"LSD_PROGRAM is {named!r}, which {_ANOTHER_PROGRAM}. {_HOW_TO_GET_IT}")
        return os.path.abspath(path)

    found = (shutil.which("lsd", path=folder) for folder in os.get_exec_path())
    candidates = [os.path.abspath(path) for path in found if path]
    for candidate in candidates:
        if _is_lsd(candidate):
            return candidate
    if candidates:
        raise Error(f"{candidates[0]} {_ANOTHER_PROGRAM}. {_HOW_TO_GET_IT}")
    raise Error(f"the lsd program is not on the PATH. {_HOW_TO_GET_IT}")


@functools.cache
def _is_lsd(path: str) -> bool:
    """Ask a program for its version. A binary with a user's own systems has another name, but gives the same keys."""
    try:
        answer = subprocess.run([path, "version", "--json"], stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Error(f"{path} cannot be run: {error}. {_HOW_TO_GET_IT}") from error
    # An error in lsd's settings is also an answer from lsd, and the real command will show it.
    return answer.stdout.startswith(b'{"ok":')
