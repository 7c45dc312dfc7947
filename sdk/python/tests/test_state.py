"""Fields and tables, from every kind of source, and going back in time."""

import os
import struct
import subprocess
import sys

import pytest
from project import Project

from lsdsim._pipes import message

# Each holds the rows [t, 2t] and [3t, 4t] at tick t: how it is made, the source, and how it is set to `new`.
SOURCES = {
    "array": ("x = np.zeros((2, 2))", "x", "x[:] = new"),
    "transposed": ("x = np.zeros((2, 2))", "x.T", "x[:] = new.T"),
    "strided": ("x = np.zeros((4, 6))", "x[::-2, 1::3]", "x[::-2, 1::3] = new"),
    "big-endian": ("x = np.zeros((2, 2), '>f8')", "x", "x[:] = new"),
    "half": ("x = np.zeros((2, 2), np.float16)", "x", "x[:] = new"),
    "list": ("x = [[0.0, 0.0], [0.0, 0.0]]", "x", "x[:] = new.astype(int).tolist()"),
    "function": ("x = np.zeros((2, 2))", "lambda: x", "x = new"),
    "foreign": ("x = Foreign(np.zeros((2, 2)))", "lambda: x", "x = Foreign(new)"),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_a_source_is_read_after_each_step(project: Project, kind: str) -> None:
    make, source, update = SOURCES[kind]
    project.write(f"""
        class Foreign:
            def __init__(self, values): self.values, self.dtype = values, values.dtype
            def __array__(self, dtype=None, copy=None): return self.values.copy()
        {make}
        sim = lsdsim.Sim()
        sim.field("odd", True)  # one byte, so that the next field is not aligned
        sim.objects(["a", "b"]).field("pair", {source})
        for tick in sim.steps():
            new = (tick + 1) * np.array([[1.0, 2], [3, 4]])
            {update}
    """)
    project.lsd("run", "-o", "run.lsdt")
    for oid, expected in (("a", [4, 8]), ("b", [12, 16])):
        assert project.lsd("describe", "run.lsdt", "--at", "4", "--object", oid)["object"]["fields"]["pair"] == expected


@pytest.mark.parametrize(
    ("source", "change", "error"),
    [
        ("lambda: x", "x = np.zeros(1)", "'x' has changed its shape from (4,) to (1,)"),
        ("x", "x.resize((2, 2), refcheck=False)", "'x' has changed its shape from (4,) to (2, 2)"),
        ("lambda: x", "x = x.astype(np.float32)", "'x' has changed its type from float64 to float32"),
        ("lambda: n", "n = 0.5", "'x' is recorded as int64, and now has the type float64"),
    ],
)
def test_a_changed_shape_or_type_is_an_error(project: Project, source: str, change: str, error: str) -> None:
    project.write(f"""
        x, n = np.zeros(4), 0
        sim = lsdsim.Sim()
        sim.field("x", {source})
        try:
            for tick in sim.steps():
                if tick == 2: {change}
        except lsdsim.Error:
            pass  # the run must fail all the same
    """)
    assert error in project.error("run")


# Each makes a table of `rows`, a list of (id, hp, position): the source, and the columns if it needs them to start empty.
TABLES = {
    "dict of arrays": ("{name: np.array(rows, dtype)[name] for name in dtype.names}", "None"),
    "dict of lists": ("{name: [row[i] for row in rows] for i, name in enumerate(dtype.names)}", "dtype"),
    "dicts": ("[dict(zip(dtype.names, row)) for row in rows]", "{'id': int, 'hp': float, 'position': (float, 2)}"),
    "dataclasses": ("[Unit(*row) for row in rows]", "Unit"),
    "dataclasses by id": ("{row[0]: Unit(*row) for row in reversed(rows)}", "Unit"),
    "named tuples": ("[namedtuple('Row', dtype.names)(*row) for row in rows]", "dtype"),
}


@pytest.mark.parametrize("starts_empty", [False, True])
@pytest.mark.parametrize("kind", TABLES)
def test_every_form_of_a_table_records_as_a_structured_array_does(project: Project, kind: str, starts_empty: bool) -> None:
    def record(source: str, columns: str, trace: str, hp: float = 2.5) -> None:
        project.write(f"""
            from collections import namedtuple
            from dataclasses import dataclass
            @dataclass
            class Unit:
                id: int
                hp: float
                position: tuple[float, float]
            dtype = np.dtype([("id", int), ("hp", float), ("position", float, 2)])
            rows = {[] if starts_empty else [(9, 1.0, (0.0, 0.5))]}
            sim = lsdsim.Sim()
            sim.table("units", lambda: {source}, columns={columns if starts_empty else None})
            for tick in sim.steps():
                rows = [] if tick == 1 else [(4711 - i, {hp} * (i + 1), (tick, -1.0)) for i in range(tick + 1)]
        """)
        project.lsd("run", "-o", trace)

    record("np.array(rows, dtype)", "None", "array.lsdt")
    record(*TABLES[kind], "same.lsdt")
    project.lsd("diff", "array.lsdt", "same.lsdt")
    record(*TABLES[kind], "other.lsdt", hp=3.0)
    (found,) = project.lsd("diff", "array.lsdt", "other.lsdt", status=1)["divergence"]["differences"]
    assert [found[key] for key in ("member", "oid", "field", "expected", "actual")] == ["units", "#4711", "hp", 2.5, 3]


RESTORABLE = """
    import pickle
    wide, nested, hidden = np.zeros((2, 6)), [[0.0], [1.0]], [0]
    inner = nested[1]
    fixed = np.array([(7, 0), (3, 0), (5, 0)], [("id", int), ("hp", int)])
    growing = {"id": np.zeros(0, int)}
    sim = lsdsim.Sim(restorable=True)
    sim.objects(["a", "b"]).field("position", wide[:, ::2])
    sim.field("nested", nested)
    sim.field("total", lambda: wide.sum())
    sim.table("fixed", fixed)
    sim.table("growing", growing)
    for tick in sim.steps():
        inner[0] *= 2
        wide[:, ::2] += inner[0] + hidden[0]
        fixed["hp"] += [1, 2, 3]
        growing["id"] = np.append(growing["id"], tick)
"""


def test_selftest_checks_the_claim_that_the_arrays_are_the_whole_state(project: Project) -> None:
    project.write(RESTORABLE)
    (restore,) = (trial for trial in project.lsd("selftest")["trials"] if trial["name"] == "restore")
    assert restore["ok"]
    assert "skipped" not in restore
    project.write(RESTORABLE + "        hidden[0] += 1\n")
    assert project.lsd("selftest", status=1)["divergence"]["cause"] == "unsaved_state"


def test_a_savestate_holds_what_no_field_does(project: Project) -> None:
    project.write("""
        import pickle, random
        rng, x = random.Random(1), 0.0
        def load(saved):
            global x
            x, state = pickle.loads(saved)
            rng.setstate(state)
        sim = lsdsim.Sim()
        sim.field("x", lambda: x)
        sim.savestate(lambda: pickle.dumps((x, rng.getstate(), )), load)
        for _ in sim.steps():
            x += rng.random()
    """)
    project.lsd("selftest")
    project.edit("sim.py", "rng.setstate(state)", "pass")
    assert project.lsd("selftest", status=1)["divergence"]["cause"] == "unsaved_state"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows passes pipes on in another way")
def test_a_restore_forgets_a_failed_check_and_late_offers(project: Project) -> None:
    """The test stands in for lsd, which takes a step, goes back to tick 0, and takes another."""
    project.write("""
        sim = lsdsim.Sim(restorable=True)
        orders = sim.command("orders")
        sim.start()
        orders.packets
        orders.offer(b"stale")
        sim.fail("low")
        sim.step()
        assert (sim.tick, sim.failed) == (0, False)
        orders.offer([b"fresh"])
        sim.step()
    """)
    hello, inputs = message(b"H", struct.pack("<4sHdI", b"LSDP", 1, 0.1, 0)), message(b"I", bytes(4))
    from_lsd, to_program = os.pipe()
    from_program, to_lsd = os.pipe()
    os.write(to_program, hello + inputs + message(b"R", bytes(8)) + inputs + message(b"E"))
    env = os.environ | {"LSD_PIPES": f"{from_lsd},{to_lsd}"}
    subprocess.run([sys.executable, "sim.py"], env=env, pass_fds=(from_lsd, to_lsd), check=True, timeout=60)
    sent = os.read(from_program, 4096)
    for pipe in (from_lsd, to_program, from_program, to_lsd):
        os.close(pipe)
    assert b"fresh" in sent
    assert b"stale" not in sent


def test_a_state_larger_than_a_pipe_goes_both_ways(project: Project) -> None:
    project.write("""
        grid = np.arange(400_000.0)
        sim = lsdsim.Sim(restorable=True)
        sim.field("grid", grid)
        for _ in sim.steps():
            grid[:] = np.roll(grid, 1)
    """)
    project.lsd("selftest", "--ticks", "2")


def test_fixed_point_numbers_and_subsystems_reach_the_report(project: Project) -> None:
    project.write("""
        hp = np.full(1, 4 * 256, np.int32)
        sim = lsdsim.Sim()
        sim.objects(["hero"]).field("hp", hp, step=1 / 256, system="combat", unit="points")
        for _ in sim.steps():
            hp -= 128
    """)
    project.lsd("run", "-o", "golden/run.lsdt")
    project.edit("sim.py", "128", "64")
    (found,) = project.divergence()["differences"]
    assert [found[key] for key in ("system", "oid", "expected", "actual")] == ["sim/combat", "hero", 3.5, 3.75]
