package main

// quat is a quaternion in each lane.
type quat struct {
	v vec
	w *op
}

func (q quat) conj() quat { return quat{vec{}.sub(q.v), q.w} }

func (q quat) mul(r quat) quat {
	return quat{r.v.scale(q.w).add(q.v.scale(r.w)).add(q.v.cross(r.v)), q.w.mul(r.w).sub(q.v.dot(r.v))}
}

func (q quat) rotate(p vec) vec {
	t := q.v.cross(p)
	t = t.add(t)
	return p.add(t.scale(q.w)).add(q.v.cross(t))
}

// axes returns the images of the x, y and z axes.
func (q quat) axes() (axes [3]vec) {
	twice := q.v.add(q.v)
	for i := range axes {
		j, k := (i+1)%3, (i+2)%3
		axes[i][i] = q.w.k.number(1).sub(twice[j].mul(q.v[j]).add(twice[k].mul(q.v[k])))
		axes[i][j] = twice[i].mul(q.v[j]).add(twice[k].mul(q.w))
		axes[i][k] = twice[i].mul(q.v[k]).sub(twice[j].mul(q.w))
	}
	return axes
}

// polynomial returns c[0] + c[1]·x + c[2]·x² and so on.
func polynomial(x *op, c ...float32) *op {
	if len(c) == 1 {
		return x.k.number(c[0])
	}
	return polynomial(x, c[1:]...).mul(x).add(x.k.number(c[0]))
}

// rotationBy returns the rotation by an axis times an angle θ. A series gives t = tan(θ/4), and
// then sin(θ/2) = 2t/(1 + t²) and cos(θ/2) = (1 − t²)/(1 + t²). So the result has unit length at
// any angle. The angle is right to rounding up to 1.2 rad, and within 0.2% up to half a turn.
func rotationBy(turn vec) quat {
	k := turn[0].k
	angleSq := turn.dot(turn).min(k.number(1e3))
	tanPerAngle := polynomial(angleSq.mul(k.number(1.0/16)), 1.0/4, 1.0/12, 1.0/30, 17.0/1260, 31.0/5670)
	tangent := turn.scale(tanPerAngle)
	scale := k.number(2).div(k.number(1).add(tangent.dot(tangent)))
	return quat{tangent.scale(scale), scale.sub(k.number(1))}
}

// doubleAtan returns 2·atan2(y, x) for x ≥ 0, which is the angle of a rotation if y and x are the
// sine and cosine in its quaternion. Adding a vector's length to its x halves its angle. After two
// halvings the series for the arctangent is right to rounding.
func doubleAtan(y, x *op) *op {
	for range 2 {
		x = x.add(x.mul(x).add(y.mul(y)).sqrt())
	}
	t := y.mul(x.inverse())
	return t.mul(polynomial(t.mul(t), 8, -8.0/3, 8.0/5, -8.0/7, 8.0/9, -8.0/11, 8.0/13, -8.0/15))
}

// rounded returns the nearest whole number, for magnitudes below 2²². The sum has no bits left for a fraction.
func (a *op) rounded() *op { return a.add(a.k.number(3 << 22)).sub(a.k.number(3 << 22)) }

// factorisation is L·D·Lᵀ for a symmetric 3 × 3 matrix: the inverses of D's diagonal, and then
// L's entries yx, zx and zy. Unlike a determinant, it stays in float32's range for any mass.
type factorisation [6]*op

func (m tensor) factorise() factorisation {
	x := m[0].inverse()
	yx, zx := m[3].mul(x), m[4].mul(x)
	y := m[1].sub(yx.mul(m[3])).inverse()
	yz := m[5].sub(yx.mul(m[4]))
	zy := yz.mul(y)
	z := m[2].sub(zx.mul(m[4])).sub(zy.mul(yz)).inverse()
	return factorisation{x, y, z, yx, zx, zy}
}

// solve returns the matrix's inverse times v.
func (f factorisation) solve(v vec) vec {
	y := v[1].sub(f[3].mul(v[0]))
	z := v[2].sub(f[4].mul(v[0])).sub(f[5].mul(y)).mul(f[2])
	y = y.mul(f[1]).sub(f[5].mul(z))
	return vec{v[0].mul(f[0]).sub(f[3].mul(y)).sub(f[4].mul(z)), y, z}
}

// symmetric returns the symmetric matrix with the given entries.
func symmetric(entry func(i, j int) *op) tensor {
	return tensor{entry(0, 0), entry(1, 1), entry(2, 2), entry(0, 1), entry(0, 2), entry(1, 2)}
}
