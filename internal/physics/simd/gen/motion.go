package main

// The lanes of these two kernels are the parts of one body's velocity and spin.

func accelerate() *kernel {
	k := &kernel{name: "accelerate", element: "motion", beside: "Forcing"}
	rate := field("c", "motion", "AX", "rate", -1)
	gain, keep := k.load(field("f", "Forcing", "DI", "gain", -1)), k.load(field("f", "Forcing", "DI", "keep", -1))
	k.store(rate, k.load(rate).mul(keep).add(gain))
	return k
}

func advance() *kernel {
	k := &kernel{name: "advance", element: "motion"}
	travel := field("c", "motion", "AX", "travel", -1)
	k.store(travel, k.load(field("c", "motion", "AX", "rate", -1)).mul(k.setting("step")).add(k.load(travel)))
	return k
}
