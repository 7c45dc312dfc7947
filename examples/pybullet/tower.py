"""A ball knocks over a tower in PyBullet. The state lies behind getters, so each field is a function."""

import pybullet as p

import lsdsim

sim = lsdsim.Sim(rate=240)

p.connect(p.DIRECT)
p.setGravity(0, 0, -9.81)
p.setTimeStep(sim.dt)
p.setPhysicsEngineParameter(deterministicOverlappingPairs=1)
p.createMultiBody(0, p.createCollisionShape(p.GEOM_PLANE))
cube = p.createCollisionShape(p.GEOM_BOX, halfExtents=[0.1, 0.1, 0.1])
bodies = {f"block_{i}": p.createMultiBody(0.5, cube, basePosition=[0, 0, 0.1 + 0.2 * i]) for i in range(5)}
ball = p.createMultiBody(2, p.createCollisionShape(p.GEOM_SPHERE, radius=0.1), basePosition=[-1.5, 0.03, 0.5])
p.resetBaseVelocity(ball, linearVelocity=[sim.param("speed", 5.0), 0, 1])
bodies["ball"] = ball

sim.objects(["floor"], mesh="plane", scale=6)
objects = sim.objects(bodies, mesh=["box"] * 5 + ["sphere"], scale=0.2)
objects.field("position", lambda: [p.getBasePositionAndOrientation(body)[0] for body in bodies.values()])
objects.field("rotation", lambda: [p.getBasePositionAndOrientation(body)[1] for body in bodies.values()])
objects.field("velocity", lambda: [p.getBaseVelocity(body)[0] for body in bodies.values()], unit="m/s")
sim.field("contacts", lambda: len(p.getContactPoints()))

for _ in sim.steps(480):
    p.stepSimulation()
