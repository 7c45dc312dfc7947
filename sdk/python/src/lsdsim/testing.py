"""The gate as a test, for pytest or unittest."""

import os
import subprocess

from lsdsim._binary import find_lsd
from lsdsim._values import Path

__all__ = ["gate"]


def gate(*paths: Path, cwd: Path | None = None) -> None:
    """Run `lsd gate` on traces and folders, by default `golden/`, and raise AssertionError with its report unless all pass.

    As on the command line, only manifests under the working folder may start a program, and LSD_UPDATE=1 records the
    failing goldens again.

    Args:
        cwd: the working folder for lsd, from which relative paths then start. The default is this process's.
    """
    __tracebackhide__ = True  # pytest then shows the report at the caller's line
    command = [find_lsd(), "gate", "--", *(os.fspath(path) for path in paths)]
    result = subprocess.run(
        command,
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if result.returncode != 0:
        raise AssertionError(f"lsd gate exited with status {result.returncode}:\n{result.stdout}")
