package main

// vec is a 3D vector in each lane. The zero value stands for a vector that is known to be zero.
type vec [3]*op

func xyz(quad [4]*op) vec        { return vec(quad[:3]) }
func (a vec) withW(w *op) [4]*op { return [4]*op{a[0], a[1], a[2], w} }
func (a vec) add(b vec) vec      { return vec{a[0].add(b[0]), a[1].add(b[1]), a[2].add(b[2])} }
func (a vec) sub(b vec) vec      { return vec{a[0].sub(b[0]), a[1].sub(b[1]), a[2].sub(b[2])} }
func (a vec) scale(s *op) vec    { return vec{a[0].mul(s), a[1].mul(s), a[2].mul(s)} }
func (a vec) dot(b vec) *op      { return a[0].mul(b[0]).add(a[1].mul(b[1])).add(a[2].mul(b[2])) }

func (a vec) cross(b vec) vec {
	return vec{
		a[1].mul(b[2]).sub(a[2].mul(b[1])),
		a[2].mul(b[0]).sub(a[0].mul(b[2])),
		a[0].mul(b[1]).sub(a[1].mul(b[0])),
	}
}

// tensor is a symmetric matrix: xx, yy, zz, xy, xz, yz.
type tensor [6]*op

func (m tensor) apply(v vec) vec {
	return vec{vec{m[0], m[3], m[4]}.dot(v), vec{m[3], m[1], m[5]}.dot(v), vec{m[4], m[5], m[2]}.dot(v)}
}

// tangents completes n to a right-handed orthonormal basis, with t1 × t2 = n. t1 is the image of
// the x axis under the shortest rotation that takes the nearer of ±z to n. That rotation is 1 +
// [z×n] + [z×n]²/(1 + z·n), and choosing the nearer pole keeps the divisor at 1 or more.
func tangents(n vec) (t1, t2 vec) {
	k := n[0].k
	pole := k.number(0).ifGreater(n[2], k.number(-1), k.number(1))
	shrink := k.number(1).div(k.number(1).add(pole.mul(n[2])))
	x := n[0].mul(shrink)
	t1 = vec{k.number(1).sub(x.mul(n[0])), x.mul(n[1]).neg(), pole.mul(n[0]).neg()}
	return t1, n.cross(t1)
}
