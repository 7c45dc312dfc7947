package geom_test

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// sampler draws test inputs that have the same bits on every platform and in
// every Go release. Its generator is SplitMix64.
type sampler struct{ state uint64 }

func (s *sampler) bits() uint64 {
	s.state += 0x9e3779b97f4a7c15
	z := s.state
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func (s *sampler) intn(n int) int { return int(s.bits() % uint64(n)) }

// between draws uniformly from [low, high], with all the low bits in use.
func (s *sampler) between(low, high float64) float64 {
	x := low + float64((high-low)*(float64(int64(s.bits()>>11))*0x1p-53))
	return min(max(math.Float64frombits(math.Float64bits(x)^s.bits()&0xff), low), high)
}

// binade draws a positive number whose binary exponent is uniform over [low, high].
func (s *sampler) binade(low, high int) float64 {
	return math.Ldexp(math.Float64frombits(0x3ff<<52|s.bits()>>12), low+s.intn(high-low+1))
}

func (s *sampler) signed(x float64) float64 {
	return math.Float64frombits(math.Float64bits(x) ^ s.bits()&(1<<63))
}

func (s *sampler) vec(size float64) geom.Vec3 {
	return geom.Vec3{X: s.between(-size, size), Y: s.between(-size, size), Z: s.between(-size, size)}
}

func (s *sampler) quat() geom.Quat {
	v := s.vec(1)
	return geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: s.between(-1, 1)}
}

func (s *sampler) rotation() geom.Quat { return s.quat().Unit() }

func (s *sampler) pose() geom.Pose { return geom.Pose{Position: s.vec(10), Rotation: s.rotation()} }

func (s *sampler) angle() (x, _ float64) {
	switch s.intn(5) {
	case 0:
		return s.between(-7, 7), 0
	case 1:
		return s.signed(s.binade(-30, 22)), 0
	case 2:
		return s.signed(s.binade(20, 1023)), 0
	case 3: // Beside a zero, a peak or a change of quadrant.
		return float64(float64(s.intn(1<<20))*(math.Pi/4)) + s.signed(s.binade(-60, -4)), 0
	}
	return s.signed(s.between(0.7, 0.87)), 0
}

func (s *sampler) sine() (x, _ float64) {
	switch s.intn(4) {
	case 0:
		return s.signed(s.binade(-70, -1)), 0
	case 1:
		return s.signed(1 - s.binade(-54, -1)), 0
	}
	return s.between(-1, 1), 0
}

func (s *sampler) slope() (x, _ float64) {
	if s.intn(2) == 0 {
		return s.between(-2, 2), 0
	}
	return s.signed(s.binade(-70, 70)), 0
}

func (s *sampler) point() (y, x float64) {
	low, high := -1074, 1023
	if s.intn(4) != 0 {
		low += s.intn(high - low - 5)
		high = low + 5
	}
	return s.signed(s.binade(low, high)), s.signed(s.binade(low, high))
}

func (s *sampler) exponent() (x, _ float64) {
	if s.intn(2) == 0 {
		return s.between(-708, 710), 0
	}
	return s.signed(s.binade(-60, 3)), 0
}

func (s *sampler) subnormalExponent() (x, _ float64) { return -707 - s.binade(0, 5), 0 }

func (s *sampler) positive() (x, _ float64) {
	switch s.intn(3) {
	case 0:
		return s.binade(-1074, 1023), 0
	case 1:
		return 1 + s.signed(s.binade(-52, -2)), 0
	}
	return s.between(0.5, 2), 0
}

func (s *sampler) power() (x, y float64) {
	x, _ = s.positive()
	target, _ := s.exponent()
	return x, target / geom.Log(x)
}

func (s *sampler) subnormalPower() (x, y float64) {
	x, _ = s.positive()
	target, _ := s.subnormalExponent()
	return x, target / geom.Log(x)
}
