"""A program written against release 2's SDK. Its arithmetic is exact, so its bits are the same everywhere.

Given the path of a trace, it records itself.
"""

import sys

import numpy as np

import lsdsim

position, velocity = np.zeros((2, 3)), np.zeros((2, 3))
sim = lsdsim.Sim(trace=sys.argv[1] if sys.argv[1:] else None, scene="scene.yaml", restorable=True)
gain = sim.param("gain", 1.0)
balls = sim.objects(["red", "blue"], mesh="sphere", scale=0.25)
balls.field("position", position)
balls.field("velocity", velocity, unit="m/s")
sim.field("energy", lambda: (velocity**2).sum() / 2)
push = sim.axis("push", low=-1, high=1)
orders = sim.command("orders")
for tick in sim.steps():
    velocity[0, 1] += sum(len(packet) for packet in orders.offer([b"go"] if tick == 5 else []))
    velocity[1, 0] += gain * push.offer(0.25) * sim.dt
    position += velocity * sim.dt
