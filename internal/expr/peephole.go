package expr

// This file is the peephole optimiser. It emits common pairs of operations, such
// as a multiplication and an addition, as one opcode, which saves a pass over
// the batch. That opcode still rounds twice, so the result has the same bits.

// isUniform reports whether all objects share a value. Constants count as uniform.
func (c *ir) isUniform(i valueID) bool { return c.values[i].variability < varying }

// mul emits a product, and records its factors so that a later addition can absorb it.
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

// asScaled matches a product of a varying value and a uniform factor.
func (c *ir) asScaled(i valueID) (of, factor valueID, ok bool) {
	if f := c.values[i].factors; f != nil && c.isUniform(f[1]) {
		return f[0], f[1], true
	}
	return 0, 0, false
}

// asSquare matches a product of a varying value with itself.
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
