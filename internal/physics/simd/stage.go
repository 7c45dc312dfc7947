package simd

import (
	"math"
	"unsafe"
)

// Settings are the constants of a [Stage].
type Settings struct {
	Step float64 // the length of a substep, in seconds
	// Contacts are soft constraints. An overlap is pushed apart at a speed of [Settings.BiasRate]
	// times its depth, up to [Settings.MaxPushSpeed] in m/s. [Settings.MassScale], from 0 to 1, is the
	// fraction of a rigid contact's impulse that it gets.
	BiasRate, MaxPushSpeed, MassScale float64
	RestitutionThreshold              float64 // the closing speed below which there is no restitution, in m/s
	ReleaseSeparation                 float64 // the separation beyond which [Relax] and [Bounce] ignore a point
	OneWay                            bool    // body B is never dynamic, so its velocity is not written
	Plain                             bool    // use the plain Go kernels even if SIMD is available
	// Extended chooses the kernels in which sliding friction points exactly against the slip, surfaces
	// can have a velocity, and the impulses are summed over the tick. Their [Relax] also ignores a point
	// that has no impulse, if it is beyond IdleSeparation, or if its manifold's restitution is [NoBounce].
	Extended       bool
	IdleSeparation float64
}

// Stage holds what the kernels work on: the settings, broadcast to every lane, and the arrays that
// wide contacts index.
type Stage struct {
	step, invStep, biasRate, minBias, massScale, restitutionBelow, releaseSeparation, idleSeparation Vector

	Bodies    []Body
	Masses    []Mass
	Manifolds []Manifold

	oneWay, useSIMD, extended bool
}

// NewStage returns a [Stage] with no bodies.
func NewStage(s Settings) *Stage {
	return &Stage{
		step: broadcast(s.Step), invStep: broadcast(1 / s.Step), biasRate: broadcast(s.BiasRate), minBias: broadcast(-s.MaxPushSpeed),
		massScale: broadcast(s.MassScale), restitutionBelow: broadcast(-s.RestitutionThreshold), releaseSeparation: broadcast(s.ReleaseSeparation),
		idleSeparation: broadcast(s.IdleSeparation), oneWay: s.OneWay, useSIMD: !s.Plain && HasVectors(), extended: s.Extended,
	}
}

// Pass is one operation of the solver on wide contacts.
type Pass int

// The passes, in the order of a tick. [Warm], [Push] and [Relax] run in each substep.
const (
	Prepare Pass = iota // fills the wide contacts from their manifolds
	Warm                // warm starts with the impulses of the last substep
	Push                // solves with a bias that pushes overlaps apart
	Relax               // updates the separations, and solves without that bias
	Bounce              // applies restitution
	Store               // writes the results to the manifolds
)

// Run runs a pass on wide contacts, one after another.
func (s *Stage) Run(pass Pass, ones []One, fours []Four) {
	switch {
	case pass == Prepare && s.extended:
		dispatch(s, ones, prepareOneExtendedSIMD, prepareOneExtendedPlain)
		dispatch(s, fours, prepareFourExtendedSIMD, prepareFourExtendedPlain)
	case pass == Push && s.extended:
		dispatch(s, ones, pushOneExtendedSIMD, pushOneExtendedPlain)
		dispatch(s, fours, pushFourExtendedSIMD, pushFourExtendedPlain)
	case pass == Relax && s.extended:
		dispatch(s, ones, relaxOneExtendedSIMD, relaxOneExtendedPlain)
		dispatch(s, fours, relaxFourExtendedSIMD, relaxFourExtendedPlain)
	case pass == Prepare:
		dispatch(s, ones, prepareOneSIMD, prepareOnePlain)
		dispatch(s, fours, prepareFourSIMD, prepareFourPlain)
	case pass == Warm:
		dispatch(s, ones, warmOneSIMD, warmOnePlain)
		dispatch(s, fours, warmFourSIMD, warmFourPlain)
	case pass == Push:
		dispatch(s, ones, pushOneSIMD, pushOnePlain)
		dispatch(s, fours, pushFourSIMD, pushFourPlain)
	case pass == Relax:
		dispatch(s, ones, relaxOneSIMD, relaxOnePlain)
		dispatch(s, fours, relaxFourSIMD, relaxFourPlain)
	case pass == Bounce:
		dispatch(s, ones, bounceOneSIMD, bounceOnePlain)
		dispatch(s, fours, bounceFourSIMD, bounceFourPlain)
	case pass == Store:
		dispatch(s, ones, storeOneSIMD, storeOnePlain)
		dispatch(s, fours, storeFourSIMD, storeFourPlain)
	}
}

// Accelerate integrates velocities over one substep, by applying each body's [Forcing].
func (s *Stage) Accelerate(bodies []Body, forcings []Forcing) {
	forcings = forcings[:len(bodies)]
	if s.useSIMD {
		accelerateSIMD(s, motions(bodies), forcings)
	} else {
		acceleratePlain(s, motions(bodies), forcings)
	}
}

// StartCarries readies bodies for [Stage.AccelerateAndWarm], whose first call is then just [Stage.Accelerate].
func StartCarries(carries []Carry, bodies []Body, forcings []Forcing) {
	all := motions(bodies)
	for i := range all {
		c, f := &carries[i], &forcings[i]
		c.gain, c.decay, c.unsolved = f.gain, f.decay, all[i].velocity
	}
}

// AccelerateAndWarm is [Stage.Accelerate] and [Warm] in one, at a cost for each body and none for each
// contact. All that has changed a body's velocity since the last call is the sum of its contacts'
// impulses, so it repeats that change. That holds only while nothing else acts on the bodies.
func (s *Stage) AccelerateAndWarm(bodies []Body, carries []Carry) {
	carries = carries[:len(bodies)]
	if s.useSIMD {
		carrySIMD(s, motions(bodies), carries)
	} else {
		carryPlain(s, motions(bodies), carries)
	}
}

// Advance integrates positions and rotations over one substep.
func (s *Stage) Advance(bodies []Body) { dispatch(s, motions(bodies), advanceSIMD, advancePlain) }

func motions(bodies []Body) []motion {
	return unsafe.Slice((*motion)(unsafe.Pointer(unsafe.SliceData(bodies))), len(bodies))
}

// dispatch runs the SIMD or the plain version of a kernel.
func dispatch[T any](s *Stage, run []T, vector, plain func(*Stage, []T)) {
	switch {
	case len(run) == 0:
	case s.useSIMD:
		vector(s, run)
	default:
		plain(s, run)
	}
}

// minOrSecond and maxOrSecond return b on a tie (such as +0 and −0) or a NaN, as VMINPS and VMAXPS
// do.
func minOrSecond(a, b float32) float32 { return blend(a < b, a, b) }
func maxOrSecond(a, b float32) float32 { return blend(a > b, a, b) }

func blend(first bool, a, b float32) float32 {
	if first {
		return a
	}
	return b
}

// sqrt32 rounds twice, to float64 and then to float32. For a square root that gives the same result
// as rounding once.
func sqrt32(x float32) float32 { return float32(math.Sqrt(float64(x))) }
