"""A program written against release 2's SDK. Its arithmetic is exact, so its bits are the same everywhere."""

import numpy as np

import lsdsim

position, velocity = np.zeros((2, 3)), np.zeros((2, 3))
sim = lsdsim.Sim(restorable=True)
gain = sim.param("gain", 1.0)
balls = sim.objects(["red", "blue"], mesh="sphere", scale=0.25)
balls.field("position", position)
balls.field("velocity", velocity, unit="m/s")
sim.field("energy", lambda: (velocity**2).sum() / 2)
push = sim.axis("push", low=-1, high=1)
for _ in sim.steps():
    velocity[1, 0] += gain * push.value * sim.dt
    position += velocity * sim.dt
