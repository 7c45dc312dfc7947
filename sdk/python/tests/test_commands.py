"""Commands: no packet is lost, however a program offers and reads them."""

from pathlib import Path

import pytest
from project import Project

import lsdsim


def test_packets_that_are_offered_one_at_a_time_count_for_that_tick() -> None:
    with lsdsim.Sim() as sim:
        orders = sim.command("orders")
        for _ in sim.steps(2):
            assert [orders.offer(packet) for packet in (b"a", b"b", b"a")] == [b"a", b"b", b"a"]
            assert orders.packets == [b"a", b"b", b"a"]


def test_a_late_packet_comes_before_those_of_the_next_tick() -> None:
    with lsdsim.Sim() as sim:
        orders = sim.command("orders")
        orders.offer([b"early"])
        sim.start()
        assert orders.offer([b"a"]) == [b"early", b"a"]
        orders.offer([b"late"])
        orders.offer(b"later")
        sim.step()
        assert orders.offer([b"b"]) == [b"late", b"later", b"b"]


def test_a_program_that_takes_one_packet_a_tick_gets_them_all() -> None:
    with lsdsim.Sim() as sim:
        orders = sim.command("orders")
        orders.offer(b"early")
        arriving = [b"a", b"b", None, None]
        assert [orders.offer(arriving[tick]) for tick in sim.steps(4)] == [b"early", b"a", b"b", None]


# It offers and reads in a random order, and logs what it sees. In a replay, nothing arrives.
MIXED = """
    import itertools, random
    order, numbers, seen = random.Random(1), itertools.count(), []
    with lsdsim.Sim(trace="run.lsdt", scene="scene.yaml") as sim:
        orders = sim.command("orders")
        sim.field("count", lambda: len(seen))
        def arrive(): return None if sim.replaying else b"%d" % next(numbers)
        def one(): return orders.offer(arrive())
        def many(): return orders.offer(list(filter(None, [arrive(), arrive()])))
        ways = [one, one, one, many, lambda: orders.offer(None), lambda: orders.packets]
        for tick in sim.steps(200):
            if tick < 199: seen += [way() for way in order.choices(ways, k=order.randrange(4))]
    print(next(numbers))
    open("seen.txt", "w").write(repr(seen))
"""


def test_a_replay_sees_the_same_packets_in_any_order_of_offers_and_reads(project: Project) -> None:
    project.write(MIXED, "rate: 10")
    offered = int(project.python().stdout)
    live = Path("seen.txt").read_text()
    Path("seen.txt").unlink()
    project.lsd("replay", "run.lsdt", "--scene", ".")
    assert Path("seen.txt").read_text() == live
    assert len(project.export("run.lsdt", "--table", "commands")) == offered > 100


@pytest.mark.parametrize("look", ["orders.offer(None)", "orders.value"])
def test_taking_one_of_two_recorded_packets_is_an_error(project: Project, look: str) -> None:
    project.write(f"""
        with lsdsim.Sim(trace="run.lsdt", scene="scene.yaml") as sim:
            orders = sim.command("orders")
            for _ in sim.steps():
                {look} if sim.replaying else orders.offer([b"a", b"b"])
    """)
    project.python()
    assert "has 2 packets in this tick" in project.error("replay", "run.lsdt", "--scene", ".")
