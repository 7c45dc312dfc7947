"""The demonstration of state that lies behind getters."""

import pytest
from project import Project

pytest.importorskip("pybullet")


def test_the_tower_is_gated(project: Project) -> None:
    project.copy_example("pybullet")
    assert project.lsd("run", "-o", "golden/tower.lsdt")["ticks"] == 480
    top = project.lsd("describe", "golden/tower.lsdt", "--at", "480", "--object", "block_4")["object"]["fields"]
    assert top["position"][2] < 0.8  # it started at 0.9
    project.lsd("gate")

    # The ball's mass matters from when it hits the tower, 1.3 m away at a little under 5 m/s.
    project.edit("tower.py", "createMultiBody(2,", "createMultiBody(4,")
    divergence = project.divergence()
    assert divergence["cause"] == "behaviour_changed"
    assert 1.3 / 5 * 240 < divergence["tick"] < 1.3 / 4.5 * 240
    assert "ball" in {difference["oid"] for difference in divergence["differences"]}
