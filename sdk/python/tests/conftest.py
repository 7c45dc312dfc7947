"""The tests run real programs against the real lsd, which must be on the PATH or named by LSD_PROGRAM."""

import os
import sys
from pathlib import Path

import pytest
from project import Project

import lsdsim


@pytest.fixture
def project(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Project:
    """An empty working folder, in which `python3` is this Python and has this lsdsim."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(Path(lsdsim.__file__).parent.parent))
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    return Project()
