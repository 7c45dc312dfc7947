package geom

import "math"

// wide is the unevaluated sum hi + lo, with lo far smaller than hi. It carries
// about 100 bits through the steps where float64 would lose the last place
// (Dekker, "A floating-point technique for extending the available precision").
type wide struct{ hi, lo float64 }

// exactSum returns a + b with no error.
func exactSum(a, b float64) wide {
	s := a + b
	fromB := s - a
	return wide{s, (a - (s - fromB)) + (b - fromB)}
}

// orderedSum is exactSum for |a| ≥ |b| or a = 0, in half the operations.
func orderedSum(a, b float64) wide {
	s := a + b
	return wide{s, b - (s - a)}
}

// exactProduct returns a·b with no error, barring overflow and underflow.
func exactProduct(a, b float64) wide {
	p := float64(a * b)
	a1, a2 := halves(a)
	b1, b2 := halves(b)
	return wide{p, float64(a1*b1) - p + float64(a1*b2) + float64(a2*b1) + float64(a2*b2)}
}

// halves splits x into two numbers of 26 bits, whose products are exact.
func halves(x float64) (head, tail float64) {
	c := float64(x * (1<<27 + 1))
	head = c - (c - x)
	return head, x - head
}

func (a wide) round() float64 { return a.hi + a.lo }

func (a wide) neg() wide { return wide{-a.hi, -a.lo} }

func (a wide) add(b wide) wide {
	s := exactSum(a.hi, b.hi)
	return orderedSum(s.hi, s.lo+(a.lo+b.lo))
}

func (a wide) scale(s float64) wide {
	p := exactProduct(a.hi, s)
	return wide{p.hi, mulAdd(a.lo, s, p.lo)}
}

func (a wide) mul(b wide) wide {
	p := exactProduct(a.hi, b.hi)
	return wide{p.hi, p.lo + (float64(a.hi*b.lo) + float64(a.lo*b.hi))}
}

func (a wide) div(b wide) wide {
	q := float64(a.hi / b.hi)
	p := exactProduct(q, b.hi)
	rest := (a.hi - p.hi - p.lo) + (a.lo - float64(q*b.lo))
	return wide{q, float64(rest / b.hi)}
}

func (a wide) sqrt() wide {
	if a.hi == 0 {
		return wide{}
	}
	r := math.Sqrt(a.hi)
	p := exactProduct(r, r)
	return wide{r, (a.hi - p.hi - p.lo + a.lo) / (2 * r)}
}
