package geom

// Slerp returns the rotation at fraction t of the shortest arc from q to b,
// both of unit length. It is exactly q at t = 0, exactly b at t = 1, and
// constant when q == b. In between it has the sign that lies nearer to q.
func (q Quat) Slerp(b Quat, t float64) Quat {
	if t == 1 {
		return b
	}
	chord, sum := q.diagonals(b)
	d, s := chord.Len(), sum.Len()
	if t == 0 || d == 0 {
		return q
	}
	// With θ the arc between the ends, d = 2 sin(θ/2) and s = 2 cos(θ/2). The
	// unit tangent at q is (chord + q·(1 − cos θ)) / sin θ, so the result is
	//
	//	q·(cos tθ + sin tθ · tan(θ/2)) + chord · sin tθ / sin θ,
	//
	// in which nothing cancels as θ shrinks.
	theta := 2 * Atan2(d, s)
	sinTheta := 2 * d * s / (float64(d*d) + float64(s*s))
	sin, cos := Sincos(float64(t * theta))
	return q.scale(cos + sin*d/s).add(chord.scale(sin / sinTheta))
}

// Angle returns the angle in [0, π] of the rotation that takes q to b, both of
// unit length. Unlike the arccosine of their product, it stays accurate near 0.
func (q Quat) Angle(b Quat) float64 {
	chord, sum := q.diagonals(b)
	return float64(4 * min(Atan2(chord.Len(), sum.Len()), quarterPi))
}

// diagonals returns b − q and b + q, for whichever of ±b is nearer to q.
func (q Quat) diagonals(b Quat) (chord, sum Quat) {
	if q.Dot(b) < 0 {
		b = b.Neg()
	}
	return b.sub(q), b.add(q)
}
