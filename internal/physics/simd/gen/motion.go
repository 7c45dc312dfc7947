package main

// These kernels integrate velocities and positions. Their lanes are not eight bodies, but the
// components of one body's linear and angular velocity.

func accelerate() *kernel {
	k := &kernel{name: "accelerate", element: "motion", second: "Forcing"}
	velocity := field(inElement, "motion", "velocity", -1)
	gain, decay := k.load(field(inSecond, "Forcing", "gain", -1)), k.load(field(inSecond, "Forcing", "decay", -1))
	k.store(velocity, k.load(velocity).mul(decay).add(gain))
	return k
}

// carry is accelerate, and also repeats the change of velocity that has followed the last call.
func carry() *kernel {
	k := &kernel{name: "carry", element: "motion", second: "Carry"}
	velocity, unsolved := field(inElement, "motion", "velocity", -1), field(inSecond, "Carry", "unsolved", -1)
	gain, decay := k.load(field(inSecond, "Carry", "gain", -1)), k.load(field(inSecond, "Carry", "decay", -1))
	solved := k.load(velocity)
	change, free := solved.sub(k.load(unsolved)), solved.mul(decay).add(gain)
	k.store(unsolved, free)
	k.store(velocity, free.add(change))
	return k
}

func advance() *kernel {
	k := &kernel{name: "advance", element: "motion"}
	delta := field(inElement, "motion", "delta", -1)
	k.store(delta, k.load(field(inElement, "motion", "velocity", -1)).mul(k.setting("step")).add(k.load(delta)))
	return k
}
