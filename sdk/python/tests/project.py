"""What the tests do in their working folder, as a user would."""

import csv
import json
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

from lsdsim._binary import find_lsd

EXAMPLES = Path(__file__).parents[3] / "examples"


class Project:
    def write(self, source: str, manifest: str = "rate: 10\nticks: 5", member: str = "") -> None:
        """Write sim.py, and a scene.yaml that starts it."""
        Path("sim.py").write_text("import numpy as np, lsdsim\n" + textwrap.dedent(source))
        Path("scene.yaml").write_text(
            f"edition: 2\n{manifest}\nmembers:\n  - {{id: sim, program: [python3, sim.py], {member}}}\n"
        )

    def copy_example(self, name: str) -> None:
        shutil.copytree(EXAMPLES / name, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("golden"))

    def edit(self, file: str, old: str, new: str) -> None:
        text = Path(file).read_text()
        assert text.count(old) == 1
        Path(file).write_text(text.replace(old, new))

    def run(self, *command: str, status: int = 0) -> "subprocess.CompletedProcess[str]":
        result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def python(self, *args: str, status: int = 0) -> "subprocess.CompletedProcess[str]":
        return self.run(sys.executable, *(args or ["sim.py"]), status=status)

    def lsd(self, *args: str, status: int = 0) -> Any:
        """Run a verb, and return its JSON."""
        return json.loads(self.run(find_lsd(), *args, "--json", status=status).stdout)

    def printed(self, *args: str) -> str:
        """Run a verb, and return its stderr, where the program's stdout then goes."""
        return self.run(find_lsd(), *args, "--json").stderr

    def error(self, *args: str) -> str:
        """Run a verb that must fail, and return all that it says."""
        result = self.run(find_lsd(), *args, status=2)
        return result.stdout + result.stderr

    def divergence(self, *args: str) -> Any:
        """Run a gate that must fail, and return why its first golden does."""
        return self.lsd("gate", *args, status=1)["traces"][0]["divergence"]

    def export(self, trace: str, *args: str) -> list[dict[str, str]]:
        self.lsd("export", trace, "-o", "exported.csv", *args)
        with open("exported.csv", newline="") as file:
            return list(csv.DictReader(file))
