"""Finding lsd, and what is imported."""

import os
import struct
import subprocess
import sys
from pathlib import Path

import pytest
from project import Project

import lsdsim
from lsdsim._binary import find_lsd

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs a shell script, or inherited file descriptors")


@posix
def test_the_other_lsd_is_told_apart(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    real = find_lsd()
    monkeypatch.delenv("LSD_PROGRAM", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(lsdsim.Error, match=r"not on the PATH.*go install"):
        lsdsim.Sim(trace=tmp_path / "run.lsdt")

    lister = tmp_path / "lsd"
    lister.write_text("#!/bin/sh\necho 'lsd: version: No such file or directory' >&2\nexit 2\n")
    lister.chmod(0o755)
    with pytest.raises(lsdsim.Error, match=r"lists files.*go install"):
        find_lsd()

    (tmp_path / "later").mkdir()
    (tmp_path / "later/lsd").symlink_to(real)
    monkeypatch.setenv("PATH", f"{tmp_path}:{tmp_path / 'later'}")
    assert find_lsd() == str(tmp_path / "later/lsd")

    monkeypatch.setenv("LSD_PROGRAM", real)
    assert find_lsd() == real
    for named, message in ((lister, "lists files"), (tmp_path / "absent", "not a program")):
        monkeypatch.setenv("LSD_PROGRAM", str(named))
        with pytest.raises(lsdsim.Error, match=message):
            find_lsd()


def test_peers_are_imported_only_when_used(project: Project) -> None:
    code = "import sys, lsdsim.gym, lsdsim.mujoco, lsdsim.testing; print({'mujoco', 'gymnasium', 'pytest'} & set(sys.modules))"
    assert project.python("-c", code).stdout == "set()\n"


@posix
@pytest.mark.parametrize(("version", "message"), [(2, "lsd speaks version 2"), (1, "has gone")])
def test_a_program_exits_if_lsd_speaks_another_version_or_has_gone(project: Project, version: int, message: str) -> None:
    project.write("for _ in lsdsim.Sim().steps(): pass")
    from_lsd, to_program = os.pipe()
    from_program, to_lsd = os.pipe()
    os.write(to_program, struct.pack("<Ic4sHdI", 18, b"H", b"LSDP", version, 0.1, 0))
    os.close(to_program)
    env = os.environ | {"LSD_PIPES": f"{from_lsd},{to_lsd}"}
    result = subprocess.run([sys.executable, "sim.py"], env=env, pass_fds=(from_lsd, to_lsd), capture_output=True, timeout=60)
    for pipe in (from_lsd, from_program, to_lsd):
        os.close(pipe)
    assert result.returncode == 1
    assert message in result.stderr.decode()
