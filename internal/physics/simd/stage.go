package simd

import (
	"math"
	"unsafe"
)

// Settings are the constants of a [Stage].
type Settings struct {
	Step float64 // of a substep, in seconds
	// An overlap is undone at Recovery times its depth, but no faster than
	// MaxPush. Firmness, from 0 to 1, is the share of a rigid impulse that it gets.
	Recovery, MaxPush, Firmness float64
	BounceSpeed                 float64 // below which nothing bounces
	LetGo                       float64 // the gap beyond which Relax and Bounce ignore a point
	OneWay                      bool    // no B is dynamic, so none is written
	Plain                       bool    // use no vector code
}

// Stage is what kernels work on.
type Stage struct {
	step, rate, recovery, pushFloor, firmness, bounceBelow, letGo Vector

	Bodies    []Body
	Masses    []Mass
	Manifolds []Manifold

	oneWay, vector bool
}

// NewStage returns a stage with no bodies.
func NewStage(s Settings) *Stage {
	return &Stage{
		step: spread(s.Step), rate: spread(1 / s.Step), recovery: spread(s.Recovery), pushFloor: spread(-s.MaxPush),
		firmness: spread(s.Firmness), bounceBelow: spread(-s.BounceSpeed), letGo: spread(s.LetGo),
		oneWay: s.OneWay, vector: !s.Plain && HasVectors(),
	}
}

// Pass is one thing that is done to bundles.
type Pass int

// The passes, in the order of a tick. Warm, Push and Relax are run in each substep.
const (
	Prepare Pass = iota // fills the bundles from their manifolds
	Warm                // applies the impulses of the last substep again
	Push                // solves, and pushes overlaps apart
	Relax               // measures the gaps again, and solves with no push
	Bounce              // applies restitution
	Store               // writes the results to the manifolds
)

// Run does a pass on some bundles, one after another.
func (s *Stage) Run(pass Pass, ones []One, fours []Four) {
	switch pass {
	case Prepare:
		either(s, ones, prepareOneAVX, prepareOnePlain)
		either(s, fours, prepareFourAVX, prepareFourPlain)
	case Warm:
		either(s, ones, warmOneAVX, warmOnePlain)
		either(s, fours, warmFourAVX, warmFourPlain)
	case Push:
		either(s, ones, pushOneAVX, pushOnePlain)
		either(s, fours, pushFourAVX, pushFourPlain)
	case Relax:
		either(s, ones, relaxOneAVX, relaxOnePlain)
		either(s, fours, relaxFourAVX, relaxFourPlain)
	case Bounce:
		either(s, ones, bounceOneAVX, bounceOnePlain)
		either(s, fours, bounceFourAVX, bounceFourPlain)
	case Store:
		either(s, ones, storeOneAVX, storeOnePlain)
		either(s, fours, storeFourAVX, storeFourPlain)
	}
}

// Accelerate applies to each body its forcing for one substep.
func (s *Stage) Accelerate(bodies []Body, forcings []Forcing) {
	if forcings = forcings[:len(bodies)]; s.vector {
		accelerateAVX(s, motions(bodies), forcings)
	} else {
		acceleratePlain(s, motions(bodies), forcings)
	}
}

// Advance moves and turns bodies for one substep.
func (s *Stage) Advance(bodies []Body) { either(s, motions(bodies), advanceAVX, advancePlain) }

func motions(bodies []Body) []motion {
	return unsafe.Slice((*motion)(unsafe.Pointer(unsafe.SliceData(bodies))), len(bodies))
}

func either[T any](s *Stage, run []T, vector, plain func(*Stage, []T)) {
	switch {
	case len(run) == 0:
	case s.vector:
		vector(s, run)
	default:
		plain(s, run)
	}
}

// lesser and greater return b for equal zeros and for a NaN, as the vector instructions do.
func lesser(a, b float32) float32  { return choose(a < b, a, b) }
func greater(a, b float32) float32 { return choose(a > b, a, b) }

func choose(first bool, a, b float32) float32 {
	if first {
		return a
	}
	return b
}

// root rounds twice, which for a square root of a float32 is the same as once.
func root(x float32) float32 { return float32(math.Sqrt(float64(x))) }
