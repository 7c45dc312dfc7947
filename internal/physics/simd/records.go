package simd

import "github.com/lsd/lsd/pkg/geom"

// Width is the number of lanes.
const Width = 8

// Vector is one number for each lane.
type Vector [Width]float32

func broadcast(x float64) (v Vector) {
	for i := range v {
		v[i] = float32(x)
	}
	return v
}

// Quad is four numbers that are fetched together: mostly a vector in space and one more.
type Quad struct{ X, Y, Z, W float32 }

// Narrow rounds a vector and a number to a quad.
func Narrow(v geom.Vec3, w float64) Quad {
	return Quad{float32(v.X), float32(v.Y), float32(v.Z), float32(w)}
}

// Vec returns the first three numbers.
func (q Quad) Vec() geom.Vec3 { return geom.Vec3{X: float64(q.X), Y: float64(q.Y), Z: float64(q.Z)} }

// The first bodies and the first manifold of a [Stage] are all zeros.
const (
	FixedBody    = 0 // stands for whatever does not move
	IdleBody     = 1 // is on both sides of a lane that is not in use
	FirstBody    = 2
	IdleManifold = 0
)

// Body is the motion of a centre of mass, in the world's axes. Each W is zero.
type Body struct {
	Velocity, Spin Quad
	Moved, Turned  Quad // since the tick began; Turned is an axis times an angle
}

// motion is a Body, as the kernels that treat all its parts alike see it.
type motion struct{ velocity, delta Vector }

// Forcing is what a substep does to a body's velocity and spin.
type Forcing struct{ gain, decay Vector }

// Set has each substep keep a share of the velocity and of the spin, and then add a gain to the velocity.
func (f *Forcing) Set(linearDecay, angularDecay float64, gain geom.Vec3) {
	v, w := float32(linearDecay), float32(angularDecay)
	f.gain = Vector{float32(gain.X), float32(gain.Y), float32(gain.Z)}
	f.decay = Vector{v, v, v, 0, w, w, w, 0}
}

// Mass is a body's inverse inertia in the world's axes, and its inverse mass.
type Mass struct {
	Diagonal Quad // xx, yy, zz; the inverse mass
	Products Quad // xy, xz, yz
}

// NoPoint is the gap of a point that a manifold does not have.
const NoPoint = 1e12

// Manifold is where two bodies touch, or may in this tick.
type Manifold struct {
	Normal   Quad // from A to B; the coefficient of friction
	Apart    Quad // from A's centre of mass to B's; the restitution
	Grip     Quad // the impulse of friction on B in a substep; that of twist. Read and written
	Impulses Quad // at each point in a substep. Read and written
	// Outcome is given with the acceleration at which the two close in W. It is
	// returned with the greatest impulse of any pass in X, the least gap at the
	// end in Y, and the least parting speed at the start in Z.
	Outcome Quad
	Points  [4]Quad // from A's centre of mass; the gap
}
