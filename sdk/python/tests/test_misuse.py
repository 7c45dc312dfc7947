"""Mistakes that the package reports by itself, with no lsd."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pytest

import lsdsim
from lsdsim import Sim

LATE: list[Callable[[Sim], object]] = [
    lambda sim: sim.param("gain", 1.0),
    lambda sim: sim.objects(["a"]),
    lambda sim: sim.field("x", np.zeros(1)),
    lambda sim: sim.table("units", []),
    lambda sim: sim.axis("push"),
    lambda sim: sim.button("jump"),
    lambda sim: sim.command("order"),
    lambda sim: sim.savestate(bytes, print),
]


@pytest.mark.parametrize("declare", LATE)
def test_a_declaration_after_the_start_is_refused(declare: Callable[[Sim], object]) -> None:
    with Sim() as sim:
        sim.start()
        with pytest.raises(lsdsim.Error, match="after the run has started"):
            declare(sim)


MISTAKES: list[tuple[Callable[[Any], object], str]] = [
    (lambda sim: Sim(rate=60, step=0.1), "not both"),
    (lambda sim: Sim(rate=0), "positive number"),
    (lambda sim: sim.field("Energy", 1.0), "lower-case"),
    (lambda sim: sim.field("name", "text"), "must be booleans"),
    (lambda sim: sim.field("wave", np.zeros(2, complex)), "is complex128"),
    (lambda sim: sim.field("ragged", [[1], [1, 2]]), "not an array of numbers"),
    (lambda sim: [sim.field("x", 1), sim.field("x", 2)], "declared twice"),
    (lambda sim: [sim.field("x", np.array([300]), dtype=np.uint8), sim.start()], "cannot hold 300"),
    (lambda sim: [sim.field("x", 0.5, dtype=int), sim.start()], "now has the type float64"),
    (lambda sim: sim.objects(["a", "a"]), "declared twice"),
    (lambda sim: [sim.objects(["a"]), sim.objects(["b", "a"])], "'a' is declared twice"),
    (lambda sim: [sim.field("x", 1), sim.objects(["a"]).field("x", 2)], "'x' is declared twice"),
    (lambda sim: [sim.objects(["a"]).field("x", 2), sim.field("x", 1)], "'x' is declared twice"),
    (lambda sim: sim.objects(3), "list of their names"),
    (lambda sim: sim.objects(["a", "b"]).field("position", np.zeros((3, 3))), "each of its 2 objects"),
    (lambda sim: sim.objects(["a", "b"], mesh=["box"]), "1 entries for 2 objects"),
    (lambda sim: sim.objects(["a"], color=[1, 0]), "3 or 4 finite numbers"),
    (lambda sim: [sim.table("units", []), sim.start()], "empty at the start.*columns="),
    (lambda sim: [sim.table("units", {"id": [], "hp": []}), sim.start()], "empty at the start"),
    (lambda sim: [sim.table("units", [{"hp": 1}]), sim.start()], "no column 'id'"),
    (lambda sim: [sim.table("units", [{"id": 1.5}]), sim.start()], "must be one integer"),
    (lambda sim: [sim.table("units", [{"id": 1}, {"id": 2, "hp": 1}]), sim.start()], "has no 'hp'"),
    (lambda sim: [sim.table("units", {"id": [1, 2], "hp": [1]}), sim.start()], "its 2 rows need"),
    (lambda sim: [sim.table("units", iter([{"id": 1}])), sim.start()], "list of rows"),
    (lambda sim: sim.table("units", [], step=0.5), "dicts by column"),
    (lambda sim: sim.axis("push", low=1, high=0), "low <= high"),
    (lambda sim: sim.axis("push", seat=-1), "seat"),
    (lambda sim: [sim.axis("push"), sim.button("push")], "declared twice"),
    (lambda sim: sim.axis("push").offer(float("nan")), "finite"),
    (lambda sim: sim.axis("push", shape=2).offer(1.0), r"has the shape \(2,\)"),
    (lambda sim: sim.command("order").offer("attack"), "takes bytes"),
    (lambda sim: sim.command("order").offer(bytes(1 << 20)), "holds at most"),
    (lambda sim: [sim.start(), sim.event("hit")], "not declared"),
    (lambda sim: sim.event("hit").emit("nobody"), "not among the 0"),
    (lambda sim: [sim.start(), sim.start()], "already started"),
    (lambda sim: [sim.close(), sim.fail("late")], "already closed"),
]


@pytest.mark.parametrize(("mistake", "message"), MISTAKES)
def test_a_mistake_is_named(mistake: Callable[[Sim], object], message: str) -> None:
    with pytest.raises(lsdsim.Error, match=message), Sim() as sim:
        mistake(sim)


class Immutable:
    """Like an array of JAX, it has a dtype and gives NumPy a copy."""

    dtype = np.dtype(float)

    def __array__(self, dtype: object = None, copy: object = None) -> Any:
        return np.zeros(2)


UNRESTORABLE: list[Callable[[Sim], object]] = [
    lambda sim: sim.field("x", 1.0),
    lambda sim: sim.field("x", (1.0, 2.0)),
    lambda sim: sim.field("x", [(1.0, 2.0)]),
    lambda sim: sim.field("x", np.broadcast_to(1.0, 3)),
    lambda sim: sim.field("x", Immutable()),
    lambda sim: sim.field("x", np.zeros(2), dtype=np.float32),
    lambda sim: sim.table("units", [{"id": 1}]),
    lambda sim: sim.table("units", np.zeros(1, [("id", int), ("hp", int)]), columns={"id": int}),
]


@pytest.mark.parametrize("declare", UNRESTORABLE)
def test_a_restorable_program_needs_sources_that_can_be_written_back(declare: Callable[[Sim], object]) -> None:
    with Sim() as sim:
        declare(sim)
        assert sim.start()
    with Sim(restorable=True) as sim:
        declare(sim)
        with pytest.raises(lsdsim.Error, match="cannot be restored"):
            sim.start()


def test_with_no_lsd_a_program_simply_runs(monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]) -> None:
    monkeypatch.setenv("LSD_PROGRAM", "no-such-program")
    with pytest.raises(SystemExit, match="1"), Sim(rate=4) as sim:  # noqa: PT012
        push = sim.axis("push", high=2)
        assert sim.param("gain", 5.0) == 5.0
        assert [(sim.time, push.offer(tick)) for tick in sim.steps(4)] == [(0, 0), (0.25, 1), (0.5, 2), (0.75, 2)]
        sim.fail("low", "it sank")
        assert not sim.step()
    assert sim.failed
    assert "low failed: it sank" in capsys.readouterr().err
