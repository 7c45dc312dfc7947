package geom

import "math"

// doubleDouble is the unevaluated sum hi + lo, with lo far smaller than hi. It carries about 100
// bits through the steps where a float64 would lose the last place (Dekker, "A floating-point
// technique for extending the available precision").
type doubleDouble struct{ hi, lo float64 }

// twoSum returns a + b with no rounding error.
func twoSum(a, b float64) doubleDouble {
	s := a + b
	fromB := s - a
	return doubleDouble{s, (a - (s - fromB)) + (b - fromB)}
}

// fastTwoSum is twoSum for |a| ≥ |b| or a = 0, in half the operations.
func fastTwoSum(a, b float64) doubleDouble {
	s := a + b
	return doubleDouble{s, b - (s - a)}
}

// twoProduct returns a·b with no rounding error, barring overflow and underflow.
func twoProduct(a, b float64) doubleDouble {
	p := float64(a * b)
	a1, a2 := veltkampSplit(a)
	b1, b2 := veltkampSplit(b)
	return doubleDouble{p, float64(a1*b1) - p + float64(a1*b2) + float64(a2*b1) + float64(a2*b2)}
}

// veltkampSplit splits x into two numbers of 26 bits, whose products are exact.
func veltkampSplit(x float64) (head, tail float64) {
	c := float64(x * (1<<27 + 1))
	head = c - (c - x)
	return head, x - head
}

func (a doubleDouble) round() float64 { return a.hi + a.lo }

func (a doubleDouble) neg() doubleDouble { return doubleDouble{-a.hi, -a.lo} }

func (a doubleDouble) add(b doubleDouble) doubleDouble {
	s := twoSum(a.hi, b.hi)
	return fastTwoSum(s.hi, s.lo+(a.lo+b.lo))
}

func (a doubleDouble) scale(s float64) doubleDouble {
	p := twoProduct(a.hi, s)
	return doubleDouble{p.hi, mulAdd(a.lo, s, p.lo)}
}

func (a doubleDouble) mul(b doubleDouble) doubleDouble {
	p := twoProduct(a.hi, b.hi)
	return doubleDouble{p.hi, p.lo + (float64(a.hi*b.lo) + float64(a.lo*b.hi))}
}

func (a doubleDouble) div(b doubleDouble) doubleDouble {
	q := float64(a.hi / b.hi)
	p := twoProduct(q, b.hi)
	rest := (a.hi - p.hi - p.lo) + (a.lo - float64(q*b.lo))
	return doubleDouble{q, float64(rest / b.hi)}
}

func (a doubleDouble) sqrt() doubleDouble {
	if a.hi == 0 {
		return doubleDouble{}
	}
	r := math.Sqrt(a.hi)
	p := twoProduct(r, r)
	return doubleDouble{r, (a.hi - p.hi - p.lo + a.lo) / (2 * r)}
}
