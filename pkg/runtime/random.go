package runtime

import "math/bits"

// Random is a seeded random number generator that is plain data. Declare it with [PerWorld] or
// [PerObject], and it is hashed, captured and reset like any other state. The algorithm is
// SplitMix64, and its sequence will never change.
type Random struct{ State uint64 }

// NewRandom returns the generator for a seed.
func NewRandom(seed uint64) Random { return Random{State: seed} }

// Split returns a new generator that is independent of r's later output, for example to give each
// object its own.
func (r *Random) Split() Random { return Random{State: r.Uint64()} }

// Uint64 returns 64 random bits.
func (r *Random) Uint64() uint64 {
	r.State += 0x9e3779b97f4a7c15
	z := r.State
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Float64 returns a number in [0, 1).
func (r *Random) Float64() float64 { return float64(float64(r.Uint64()>>11) * 0x1p-53) }

// Between returns a number from lo to hi.
func (r *Random) Between(lo, hi float64) float64 { return lo + float64((hi-lo)*r.Float64()) }

// IntN returns an integer in [0, n), uniform to within one part in 2⁶⁴/n. It panics unless n is
// positive.
func (r *Random) IntN(n int) int {
	if n <= 0 {
		panic("lsd: IntN needs a positive number")
	}
	scaled, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(scaled)
}
