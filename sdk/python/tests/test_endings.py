"""What a run that ends badly leaves behind: the inputs of its last step, and its exit status."""

import sys
from pathlib import Path

import pytest
from project import Project

# Only the live run offers anything, and it crashes only if all three inputs arrive in one step.
CRASHER = """
    import os, sys
    sim = lsdsim.Sim(trace="run.lsdt", scene="scene.yaml")
    sim.field("n", lambda: sim.tick)
    aim, jump, order = sim.axis("aim", shape=2), sim.button("jump"), sim.command("order")
    for tick in sim.steps(5):
        now = tick == 2 and not sim.replaying
        if all([aim.offer([0, now])[1], jump.offer(now), order.offer([b"a", b"b"] if now else []) == [b"a", b"b"]]):
"""


def test_the_step_that_raises_is_replayed_with_its_inputs(project: Project) -> None:
    project.write(CRASHER + "            1 / 0")
    project.python(status=1)
    replay = project.lsd("replay", "run.lsdt", "--scene", "scene.yaml", status=2)
    assert (replay["reproduced"], replay["failure"]["tick"]) == (True, 3)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGKILL")
def test_the_step_that_kills_the_program_is_replayed_with_its_inputs(project: Project) -> None:
    project.write(CRASHER + "            os.kill(os.getpid(), 9)")
    project.python(status=-9)
    assert project.lsd("recover", "run.lsdt.partial", "-o", "saved.lsdt")["journalled"]
    assert project.lsd("replay", "saved.lsdt", "--scene", "scene.yaml", status=2)["failure"]["tick"] == 3


STEPPER = """
    import sys
    sim = lsdsim.Sim(trace="run.lsdt", rate=10)
    sim.field("n", lambda: sim.tick)
    def play():
        for tick in sim.steps(4):
            if tick == 2: pass
"""


def test_a_bad_exit_in_the_middle_of_a_run_is_an_error_of_that_step(project: Project) -> None:
    project.write(STEPPER + "    play()", "rate: 10")
    project.lsd("run", "-o", "golden/run.lsdt")
    project.edit("sim.py", "pass", "sys.exit(1)")
    report = project.error("gate")
    assert "tick 3: system sim failed: the program exited with status 1 before it sent its next tick" in report
    assert "diverges" not in report

    project.edit("sim.py", "sys.exit(1)", "sim.fail('low'); sys.exit(1)")  # the check says more than the status
    assert project.lsd("run", status=1)["check"]["name"] == "low"


@pytest.mark.parametrize(
    ("ending", "status"),
    [("play()", 1), ("with sim: play()", 1), ("with sim: play(); sys.exit()", 1), ("with sim: play(); sim.close()", 0)],
)
def test_a_failed_check_fails_a_program_that_does_not_close_its_own_run(project: Project, ending: str, status: int) -> None:
    project.write(STEPPER.replace("pass", "print('sinking'); sim.fail('low')") + f"    {ending}", "rate: 10")
    assert project.python(status=status).stdout == "sinking\n"
    assert Path("run.lsdt").exists()
    assert project.lsd("run", status=1)["check"]["name"] == "low"
    project.edit("sim.py", 'trace="run.lsdt", ', "")
    project.python(status=status)
