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
	step, invStep, biasRate, minBias, massScale, restitutionBelow, releaseSeparation Vector

	Bodies    []Body
	Masses    []Mass
	Manifolds []Manifold

	oneWay, useSIMD bool
}

// NewStage returns a stage with no bodies.
func NewStage(s Settings) *Stage {
	return &Stage{
		step: broadcast(s.Step), invStep: broadcast(1 / s.Step), biasRate: broadcast(s.Recovery), minBias: broadcast(-s.MaxPush),
		massScale: broadcast(s.Firmness), restitutionBelow: broadcast(-s.BounceSpeed), releaseSeparation: broadcast(s.LetGo),
		oneWay: s.OneWay, useSIMD: !s.Plain && HasVectors(),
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
		dispatch(s, ones, prepareOneAVX, prepareOnePlain)
		dispatch(s, fours, prepareFourAVX, prepareFourPlain)
	case Warm:
		dispatch(s, ones, warmOneAVX, warmOnePlain)
		dispatch(s, fours, warmFourAVX, warmFourPlain)
	case Push:
		dispatch(s, ones, pushOneAVX, pushOnePlain)
		dispatch(s, fours, pushFourAVX, pushFourPlain)
	case Relax:
		dispatch(s, ones, relaxOneAVX, relaxOnePlain)
		dispatch(s, fours, relaxFourAVX, relaxFourPlain)
	case Bounce:
		dispatch(s, ones, bounceOneAVX, bounceOnePlain)
		dispatch(s, fours, bounceFourAVX, bounceFourPlain)
	case Store:
		dispatch(s, ones, storeOneAVX, storeOnePlain)
		dispatch(s, fours, storeFourAVX, storeFourPlain)
	}
}

// Accelerate applies to each body its forcing for one substep.
func (s *Stage) Accelerate(bodies []Body, forcings []Forcing) {
	if forcings = forcings[:len(bodies)]; s.useSIMD {
		accelerateAVX(s, motions(bodies), forcings)
	} else {
		acceleratePlain(s, motions(bodies), forcings)
	}
}

// Advance moves and turns bodies for one substep.
func (s *Stage) Advance(bodies []Body) { dispatch(s, motions(bodies), advanceAVX, advancePlain) }

func motions(bodies []Body) []motion {
	return unsafe.Slice((*motion)(unsafe.Pointer(unsafe.SliceData(bodies))), len(bodies))
}

func dispatch[T any](s *Stage, run []T, vector, plain func(*Stage, []T)) {
	switch {
	case len(run) == 0:
	case s.useSIMD:
		vector(s, run)
	default:
		plain(s, run)
	}
}

// lesser and greater return b for equal zeros and for a NaN, as the vector instructions do.
func minOrSecond(a, b float32) float32 { return blend(a < b, a, b) }
func maxOrSecond(a, b float32) float32 { return blend(a > b, a, b) }

func blend(first bool, a, b float32) float32 {
	if first {
		return a
	}
	return b
}

// root rounds twice, which for a square root of a float32 is the same as once.
func sqrt32(x float32) float32 { return float32(math.Sqrt(float64(x))) }
