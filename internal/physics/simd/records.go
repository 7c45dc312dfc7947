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

// Quad is four numbers that are loaded together. Usually X, Y and Z are a 3D vector, and W holds a
// scalar.
type Quad struct{ X, Y, Z, W float32 }

// Narrow rounds a vector and a scalar to float32, and packs them in a [Quad].
func Narrow(v geom.Vec3, w float64) Quad {
	return Quad{float32(v.X), float32(v.Y), float32(v.Z), float32(w)}
}

// Vec returns X, Y and Z as a vector.
func (q Quad) Vec() geom.Vec3 { return geom.Vec3{X: float64(q.X), Y: float64(q.Y), Z: float64(q.Z)} }

// Reserved indices in a [Stage]. The records at these indices are all zeros, and real bodies start
// at FirstBody.
const (
	FixedBody    = 0 // stands in for every body that does not move
	IdleBody     = 1 // is both A and B in an unused lane
	FirstBody    = 2
	IdleManifold = 0 // is the manifold of an unused lane
)

// Body is the motion of a body about its centre of mass, in the world's axes. Each W is zero.
type Body struct {
	Velocity, Spin Quad // linear and angular velocity
	Moved, Turned  Quad // translation and rotation since the tick began; the rotation is an axis times an angle
}

// motion is a Body seen as two Vectors, for the kernels that treat linear and angular components
// alike.
type motion struct{ velocity, delta Vector }

// Forcing is the damping and the acceleration that one substep applies to a body.
type Forcing struct{ gain, decay Vector }

// Set makes each substep multiply the linear and the angular velocity by their decay factors, and
// then add gain to the linear velocity.
func (f *Forcing) Set(linearDecay, angularDecay float64, gain geom.Vec3) {
	v, w := float32(linearDecay), float32(angularDecay)
	f.gain = Vector{float32(gain.X), float32(gain.Y), float32(gain.Z)}
	f.decay = Vector{v, v, v, 0, w, w, w, 0}
}

// Gain returns what each substep adds to the linear velocity.
func (f *Forcing) Gain() geom.Vec3 { return Quad{X: f.gain[0], Y: f.gain[1], Z: f.gain[2]}.Vec() }

// Halve makes it the forcing of a substep that is half as long, so that two of those do what one did.
func (f *Forcing) Halve() {
	for i := range f.decay {
		f.decay[i] = sqrt32(f.decay[i])
		f.gain[i] /= 1 + f.decay[i]
	}
}

// Carry is a body's [Forcing], and its velocities before the contacts of the last substep changed them.
type Carry struct{ gain, decay, unsolved Vector }

// Mass is a body's inverse inertia in the world's axes, and its inverse mass.
type Mass struct {
	Diagonal Quad // xx, yy, zz; W is the inverse mass
	Products Quad // xy, xz, yz
}

// NoPoint is the separation of an unused point of a manifold.
const NoPoint = 1e12

// NoBounce is the restitution of a manifold that [Bounce] must leave alone, because scalar code solves its impacts.
const NoBounce = -1

// Manifold is the solver's input and output for two bodies that touch, or may touch in this tick.
type Manifold struct {
	Normal   Quad // from A to B; W is the coefficient of friction
	Offset   Quad // from A's centre of mass to B's; W is the restitution
	Friction Quad // the friction impulse on B in a substep; W is the twist impulse. Read and written
	Impulses Quad // the normal impulse at each point in a substep. Read and written
	// Outcome is an input in W: the acceleration at which the bodies approach. It is an output in
	// the rest. X is the greatest total normal impulse of any pass, Y the least separation at the
	// end of the tick, and Z the least separating speed at its start.
	Outcome Quad
	Points  [4]Quad // from A's centre of mass; W is the separation
}

// LeastSeparation returns the least separation of the manifold's points.
func (m *Manifold) LeastSeparation() float32 {
	return min(m.Points[0].W, m.Points[1].W, m.Points[2].W, m.Points[3].W)
}
