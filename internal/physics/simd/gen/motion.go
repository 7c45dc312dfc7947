package main

// These two kernels integrate velocities and positions. Their lanes are not eight bodies, but the
// components of one body's linear and angular velocity.

func accelerate() *kernel {
	k := &kernel{name: "accelerate", element: "motion", second: "Forcing"}
	velocity := field(inElement, "motion", "velocity", -1)
	gain, decay := k.load(field(inSecond, "Forcing", "gain", -1)), k.load(field(inSecond, "Forcing", "decay", -1))
	k.store(velocity, k.load(velocity).mul(decay).add(gain))
	return k
}

func advance() *kernel {
	k := &kernel{name: "advance", element: "motion"}
	delta := field(inElement, "motion", "delta", -1)
	k.store(delta, k.load(field(inElement, "motion", "velocity", -1)).mul(k.setting("step")).add(k.load(delta)))
	return k
}
