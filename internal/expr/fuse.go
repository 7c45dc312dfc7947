package expr

// These emit common pairs of operations as one pass over the batch. Each still
// rounds twice, so the bits are those of two passes.

func (c *code) shared(i id) bool { return c.slots[i].stage < varying }

func (c *code) mul(a, b id) id {
	if c.shared(a) {
		a, b = b, a
	}
	product := c.apply(multiply, a, b)
	if !c.shared(product) {
		c.slots[product].factors = []id{a, b}
	}
	return product
}

// scaled reports whether a value is another times a factor that all objects share.
func (c *code) scaled(i id) (of, factor id, ok bool) {
	if f := c.slots[i].factors; f != nil && c.shared(f[1]) {
		return f[0], f[1], true
	}
	return 0, 0, false
}

func (c *code) squared(i id) (of id, ok bool) {
	if f := c.slots[i].factors; f != nil && f[0] == f[1] {
		return f[0], true
	}
	return 0, false
}

func (c *code) add(a, b id) id {
	for _, pair := range [][2]id{{a, b}, {b, a}} {
		if x, factor, ok := c.scaled(pair[0]); ok {
			return c.apply(addScaled, x, pair[1], factor)
		}
		if x, ok := c.squared(pair[0]); ok {
			if y, ok := c.squared(pair[1]); ok {
				return c.apply(addSquares, x, y)
			}
			return c.apply(addSquare, x, pair[1])
		}
	}
	return c.apply(add, a, b)
}

func (c *code) addVectors(a, b [4]id) [4]id {
	for _, pair := range [][2][4]id{{a, b}, {b, a}} {
		x, factor, ok := c.scaled(pair[0][0])
		y, second, okY := c.scaled(pair[0][1])
		z, third, okZ := c.scaled(pair[0][2])
		if ok && okY && okZ && factor == second && factor == third {
			return c.emit(varying, addScaledVectors, 3, x, y, z, pair[1][0], pair[1][1], pair[1][2], factor)
		}
	}
	return [4]id{c.add(a[0], b[0]), c.add(a[1], b[1]), c.add(a[2], b[2])}
}

func (c *code) sub(a, b id) id {
	if x, factor, ok := c.scaled(b); ok {
		return c.apply(addScaled, x, a, c.apply(negate, factor))
	}
	if c.shared(b) {
		return c.add(a, c.apply(negate, b))
	}
	return c.apply(subtract, a, b)
}

func (c *code) clamp(x, lo, hi id) id {
	if c.shared(lo) && c.shared(hi) {
		return c.apply(confine, x, lo, hi)
	}
	return c.apply(least, c.apply(greatest, x, lo), hi)
}
