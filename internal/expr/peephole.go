package expr

// These emit common pairs of operations as one pass over the batch. Each still
// rounds twice, so the bits are those of two passes.

func (c *ir) isUniform(i valueID) bool { return c.values[i].variability < varying }

func (c *ir) mul(a, b valueID) valueID {
	if c.isUniform(a) {
		a, b = b, a
	}
	product := c.emitPure(multiply, a, b)
	if !c.isUniform(product) {
		c.values[product].factors = []valueID{a, b}
	}
	return product
}

// scaled reports whether a value is another times a factor that all objects share.
func (c *ir) asScaled(i valueID) (of, factor valueID, ok bool) {
	if f := c.values[i].factors; f != nil && c.isUniform(f[1]) {
		return f[0], f[1], true
	}
	return 0, 0, false
}

func (c *ir) asSquare(i valueID) (of valueID, ok bool) {
	if f := c.values[i].factors; f != nil && f[0] == f[1] {
		return f[0], true
	}
	return 0, false
}

func (c *ir) add(a, b valueID) valueID {
	for _, pair := range [][2]valueID{{a, b}, {b, a}} {
		if x, factor, ok := c.asScaled(pair[0]); ok {
			return c.emitPure(addScaled, x, pair[1], factor)
		}
		if x, ok := c.asSquare(pair[0]); ok {
			if y, ok := c.asSquare(pair[1]); ok {
				return c.emitPure(addSquares, x, y)
			}
			return c.emitPure(addSquare, x, pair[1])
		}
	}
	return c.emitPure(add, a, b)
}

func (c *ir) addVectors(a, b [4]valueID) [4]valueID {
	for _, pair := range [][2][4]valueID{{a, b}, {b, a}} {
		x, factor, ok := c.asScaled(pair[0][0])
		y, second, okY := c.asScaled(pair[0][1])
		z, third, okZ := c.asScaled(pair[0][2])
		if ok && okY && okZ && factor == second && factor == third {
			return c.emit(varying, addScaledVectors, 3, x, y, z, pair[1][0], pair[1][1], pair[1][2], factor)
		}
	}
	return [4]valueID{c.add(a[0], b[0]), c.add(a[1], b[1]), c.add(a[2], b[2])}
}

func (c *ir) sub(a, b valueID) valueID {
	if x, factor, ok := c.asScaled(b); ok {
		return c.emitPure(addScaled, x, a, c.emitPure(negate, factor))
	}
	if c.isUniform(b) {
		return c.add(a, c.emitPure(negate, b))
	}
	return c.emitPure(subtract, a, b)
}

func (c *ir) clamp(x, lo, hi valueID) valueID {
	if c.isUniform(lo) && c.isUniform(hi) {
		return c.emitPure(clampUniform, x, lo, hi)
	}
	return c.emitPure(minimum, c.emitPure(maximum, x, lo), hi)
}
