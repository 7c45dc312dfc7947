"""Whole runs: parameters, inputs, events, and the ways in which a run ends."""

import multiprocessing
import subprocess
import sys
from pathlib import Path

import pytest
from project import Project

import lsdsim

BALLS = """
    position, velocity = np.zeros((2, 3)), np.zeros((2, 3))
    sim = lsdsim.Sim()
    gain = sim.param("gain", 5.0)
    balls = sim.objects(["red", "blue"], mesh="sphere", scale=0.2)
    balls.field("position", position)
    balls.field("velocity", velocity, unit="m/s")
    sim.field("energy", lambda: (velocity**2).sum() / 2)
    push = sim.axis("push")
    for _ in sim.steps():
        velocity[0, 0] += gain * push.value * sim.dt
        position += velocity * sim.dt
"""


def test_a_pushed_ball_moves_as_the_closed_form_says_and_is_gated(project: Project) -> None:
    project.write(BALLS, "rate: 500\nduration: 1s\ninputs: [{tick: 0, push: 0.5}]", "params: {gain: 5}")
    project.lsd("run", "-o", "golden/run.lsdt", "--set", "sim.gain=6")
    red = project.lsd("describe", "golden/run.lsdt", "--at", "500", "--object", "red")["object"]["fields"]
    assert red["position"] == pytest.approx([6 * 0.5 * 500 * 501 / 2 / 500**2, 0, 0])

    lsdsim.testing.gate()
    project.edit("sim.py", "/ 2", "/ 3")
    with pytest.raises(AssertionError, match=r"(?s)diverges at tick 1 in sim \(behaviour_changed\).*energy"):
        lsdsim.testing.gate(Path("golden"))
    with pytest.raises(AssertionError, match="absent"):
        lsdsim.testing.gate("absent")


def test_the_gate_may_work_in_another_folder(project: Project, monkeypatch: pytest.MonkeyPatch) -> None:
    project.write(BALLS, "rate: 10\nticks: 2\ninputs: [{tick: 0, push: 0.5}]")
    project.lsd("run", "-o", "golden/run.lsdt")
    folder = Path.cwd()
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    with pytest.raises(AssertionError, match="working folder"):
        lsdsim.testing.gate(folder / "golden")
    lsdsim.testing.gate("golden", cwd=folder)


def test_a_parameter_takes_the_type_of_its_default(project: Project) -> None:
    project.write(
        """
        sim = lsdsim.Sim()
        defaults = dict(a=1.0, b=1, c=False, d="", e=(0, 0.5), f=np.zeros(2), g="kept")
        print([sim.param(name, default) for name, default in defaults.items()])
        for _ in sim.steps(): pass
        """,
        member="params: {a: 2, b: 3, c: true, d: '12', e: [1, 2], f: [3, 4]}",
    )
    assert "[2.0, 3, True, '12', (1.0, 2.0), array([3., 4.]), 'kept']" in project.printed("run")
    assert "expected a whole number" in project.error("run", "--set", "sim.b=1.5")
    assert "expected a number" in project.error("run", "--set", "sim.a=fast")


# Live, it offers random inputs. It logs all that it sees of them, which a replay must repeat.
PLAYER = """
    import random
    live = random.Random(5)
    with lsdsim.Sim(trace="golden/run.lsdt", scene="scene.yaml") as sim:
        if sim.replaying: live.seed(6)
        seen = []
        sim.field("count", lambda: len(repr(seen)))
        push = sim.axis("push", low=0.25, high=2)
        stick = sim.axis("stick", seat=1, shape=(2, 2), low=-np.inf, high=[[1, 2], [3, np.inf]])
        late, jump, orders, chat = sim.axis("late"), sim.button("jump"), sim.command("orders"), sim.command("chat", seat=1)
        seen.append(late.offer(7))
        for tick in sim.steps(40):
            if tick % 3 == 2:
                first = push.offer(live.uniform(-1, 3))
                assert push.offer(1.5) == first == push.value
            seen.append((push.value, stick.offer([[live.gauss(0, 3), -0.0], [1e-300, live.random()]]).tolist()))
            seen.append((late.value, late.offer(live.random()), late.value))
            seen.append((jump.offer(live.random() < 0.5), jump.pressed, jump.released))
            seen.append(orders.offer([live.randbytes(live.randrange(3)) for _ in range(live.randrange(3))]))
            seen.append(chat.offer(live.choice([None, b"hi"])))
    open("replayed.txt" if sim.replaying else "live.txt", "w").write("\\n".join(map(repr, seen)))
"""


def test_a_replay_sees_what_the_live_run_saw(project: Project) -> None:
    project.write(PLAYER, "rate: 30")
    project.python()
    project.lsd("gate")
    live = Path("live.txt").read_text()
    assert live == Path("replayed.txt").read_text()
    for expected in ("(7.0, 7.0, 7.0)", "(True, True, False)", "(False, False, True)", "b'hi'", "(0.25, ", "(2.0, "):
        assert expected in live

    project.edit("sim.py", 'trace="golden/run.lsdt", scene="scene.yaml"', "")
    project.python()
    assert Path("live.txt").read_text() == live  # and so does a run with no lsd


def test_events_name_their_objects(project: Project) -> None:
    project.write("""
        sim = lsdsim.Sim()
        sim.objects(["red", "blue"])
        hit = sim.event("hit")
        for tick in sim.steps():
            if tick == 1: hit.emit("blue", 0)
            if tick == 3: sim.event("hit")
    """)
    project.lsd("run", "-o", "run.lsdt")
    events = project.export("run.lsdt", "--table", "events")
    assert [(row["tick"], row["a"], row["b"]) for row in events] == [("2", "blue", "red"), ("4", "", "")]


COUNTER = """
    import os, sys
    sim = lsdsim.Sim(trace="run.lsdt", rate=10)
    sim.field("n", lambda: sim.tick)
    def play():
        sim.start()
        for _ in range(3): sim.step()
"""


@pytest.mark.parametrize(
    "ending",
    ["play()", "play(); sim.close(); sim.close()", "play(); sys.exit()", "with sim: play()", "with sim: play(); sys.exit(0)"],
)
def test_a_clean_end_completes_the_run(project: Project, ending: str) -> None:
    project.write(COUNTER + f"    {ending}", "rate: 10")
    assert project.lsd("run")["ticks"] == 3
    assert not Path("run.lsdt").exists()  # lsd started it, so its own trace is ignored
    project.python()
    assert project.lsd("replay", "run.lsdt", "--scene", "scene.yaml")["tick"] == 3


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("play(); 1 / 0", 1),
        ("with sim: play(); sys.exit(3)", 3),
        ("import contextlib\n    with contextlib.suppress(Exception), sim: play(); 1 / 0", 0),
    ],
)
def test_an_exception_does_not_complete_the_run(project: Project, ending: str, status: int) -> None:
    project.write(COUNTER + f"    {ending}", "rate: 10")
    assert project.lsd("run", status=2)["error"]["code"] == "run_error"
    project.python(status=status)
    assert not Path("run.lsdt").exists() or not project.lsd("replay", "run.lsdt", "--scene", "scene.yaml", status=2)["ok"]


def test_a_program_that_never_starts_leaves_no_trace(project: Project) -> None:
    project.write(COUNTER + "    sim.dt")
    project.python()
    assert not Path("run.lsdt").exists()
    assert "before its first tick" in project.error("run")


@pytest.mark.parametrize(
    ("ending", "tick"), [("sim.fail('low', 'it sank'); assert not sim.step()", 4), ("sim.fail('low', 'it sank')", 3)]
)
def test_a_failed_check_ends_the_run(project: Project, ending: str, tick: int) -> None:
    project.write(COUNTER + f"    play(); {ending}", "rate: 10")
    check = project.lsd("run", status=1)["check"]
    assert (check["name"], check["tick"]) == ("low", tick)
    assert "it sank" in project.python(status=1).stderr
    assert project.lsd("replay", "run.lsdt", "--scene", "scene.yaml", status=1)["reproduced"]


def test_a_check_may_fail_after_lsd_has_ended_the_loop(project: Project) -> None:
    project.write(BALLS + "    sim.fail('arrived', 'too slow')")
    assert project.lsd("run", status=1)["check"]["tick"] == 5


def test_a_second_sim_cannot_overwrite_a_trace_during_a_replay(project: Project) -> None:
    project.write(COUNTER + "    play(); lsdsim.Sim(trace='other.lsdt').close()")
    assert "second Sim" in project.error("run")
    assert not Path("other.lsdt").exists()


@pytest.mark.parametrize("ending", ["play()", "with sim: play()"])
def test_a_trace_that_cannot_be_written_is_an_error(project: Project, ending: str) -> None:
    project.write(COUNTER.replace("run.lsdt", "sim.py/run.lsdt") + f"    {ending}")
    assert "exited with status 2" in project.python(status=1).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")
@pytest.mark.parametrize("child", ["sys.exit()", "sim.close(); sys.exit()", "sim.step(); os._exit(7)"])
def test_a_forked_child_never_speaks(project: Project, child: str) -> None:
    project.write(
        COUNTER
        + f"""
    with sim:
        play()
        if os.fork() == 0: {child}
        assert os.waitstatus_to_exitcode(os.wait()[1]) == {int("step" in child)}
        sim.step()
    """,
        "rate: 10",
    )
    assert project.lsd("run")["ticks"] == 4
    project.python()
    assert project.lsd("replay", "run.lsdt", "--scene", "scene.yaml")["tick"] == 4


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGKILL")
def test_the_run_of_a_killed_program_is_recovered(project: Project) -> None:
    project.write(COUNTER + "    play(); os.kill(os.getpid(), 9)")
    project.python(status=-9)  # this returns once lsd, which shares its stderr, has exited too
    assert project.lsd("recover", "run.lsdt.partial", "-o", "saved.lsdt")["tick"] == 3


# The timer's handler raises KeyboardInterrupt, as Ctrl-C's does. The loop does so little that this lands within a step, and with
# a large state, most likely within a message.
INTERRUPTED = """
    import signal, sys
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    state = np.zeros(int(sys.argv[1]), np.uint8)
    sim = lsdsim.Sim(trace="run.lsdt")
    sim.field("n", lambda: sim.tick)
    sim.field("state", state)
    try:
        for tick in sim.steps():
            if tick == 2: signal.setitimer(signal.ITIMER_REAL, 0.02)
    except KeyboardInterrupt:
        print(tick)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such timer")
@pytest.mark.parametrize("size", [1, 4_000_000])
def test_a_program_that_handles_ctrl_c_completes_its_run(project: Project, size: int) -> None:
    project.write(INTERRUPTED)
    last_pass = int(project.python("sim.py", str(size)).stdout)
    trace = project.lsd("describe", "run.lsdt")["trace"]
    assert trace["outcome"] == "complete"
    assert trace["ticks"] in (last_pass, last_pass + 1)


def test_a_ctrl_c_that_is_not_handled_leaves_a_run_to_recover(project: Project) -> None:
    project.write(COUNTER + "    with sim: play(); raise KeyboardInterrupt", "rate: 10")
    assert "lsd recover" in subprocess.run([sys.executable, "sim.py"], capture_output=True, encoding="utf-8").stderr
    assert not Path("run.lsdt").exists()
    assert project.lsd("recover", "run.lsdt.partial", "-o", "saved.lsdt")["tick"] == 3
    assert "interrupted" in project.error("run")


def test_an_unseeded_generator_is_not_repeatable(project: Project) -> None:
    project.write(BALLS.replace("push.value", "np.random.default_rng().random()"))
    project.lsd("run", "-o", "golden/run.lsdt")
    assert project.divergence()["cause"] == "not_repeatable"
    assert project.lsd("selftest", status=1)["divergence"]["cause"] == "not_repeatable"


def test_a_failure_under_random_inputs_is_shrunk(project: Project) -> None:
    project.write(
        """
        sim = lsdsim.Sim()
        jump, push = sim.button("jump"), sim.axis("push", low=-1, high=1)
        sim.field("tick", lambda: sim.tick)
        for _ in sim.steps():
            if jump.value and push.value > 0.5: sim.fail("fell", "it jumped while pushed")
        """,
        "rate: 10\nticks: 500",
    )
    project.lsd("run", "--random-inputs", "1", "-o", "long.lsdt", status=1)
    project.lsd("shrink", "long.lsdt", "--scene", "scene.yaml", "-o", "short.lsdt")
    (row,) = project.export("short.lsdt", "--table", "inputs")
    assert (row["tick"], float(row["jump"])) == ("0", 1)
    assert float(row["push"]) > 0.5


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_pool_of_workers_leaves_the_run_alone(project: Project, method: str) -> None:
    """A worker that is not forked runs the top of the script again, and so makes a Sim of its own."""
    project.write(
        f"""
        import multiprocessing
        sim = lsdsim.Sim(trace="run.lsdt", scene="scene.yaml")
        squares = np.zeros(2)
        sim.field("squares", squares)
        gain = sim.param("gain", 1.0)
        def square(x): return gain * x * x
        if __name__ == "__main__":
            with multiprocessing.get_context({method!r}).Pool(1) as pool:
                for tick in sim.steps():
                    squares[:] = pool.map(square, [tick, tick + 1])
        """,
        member="params: {gain: 2}",
    )
    assert project.python().stderr == ""
    assert project.lsd("gate", "run.lsdt")["traces"][0]["checked"] == 6
    fields = project.lsd("describe", "run.lsdt", "--at", "5")["fields"]
    assert [field["value"] for field in fields if field["name"] == "squares"] == [[32, 50]]
