package simd

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/lsd/lsd/pkg/geom"
)

// rig is one wide contact of each kind, in which every lane has its own bodies.
type rig struct {
	*Stage
	ones     []One
	fours    []Four
	forcings []Forcing
}

// newRig draws random bodies and manifolds. If zeros is set, a third of the numbers are ±0.
func newRig(seed uint64, settings Settings, zeros bool) *rig {
	r := rand.New(rand.NewPCG(seed, 0))
	number := func(size float64) float64 {
		x := size * (2*r.Float64() - 1)
		if zeros && r.IntN(3) == 0 {
			return math.Copysign(0, x)
		}
		return x
	}
	vector := func(size float64) geom.Vec3 { return geom.Vec3{X: number(size), Y: number(size), Z: number(size)} }
	g := &rig{NewStage(settings), make([]One, 1), make([]Four, 1), make([]Forcing, FirstBody)}
	g.Bodies, g.Masses, g.Manifolds = make([]Body, FirstBody), make([]Mass, FirstBody), make([]Manifold, 1)
	addBody := func(invMass float64) int32 {
		g.Bodies = append(g.Bodies, Body{Velocity: Narrow(vector(4), 0), Spin: Narrow(vector(4), 0)})
		g.Masses = append(g.Masses, Mass{Narrow(vector(invMass).Add(geom.Vec3{X: 4, Y: 4, Z: 4}.Scale(invMass)), invMass), Narrow(vector(invMass), 0)})
		g.forcings = append(g.forcings, Forcing{})
		g.forcings[len(g.forcings)-1].Set(r.Float64(), r.Float64(), vector(0.1))
		return int32(len(g.Bodies) - 1)
	}
	for kind, h := range []*Head{&g.ones[0].Head, &g.fours[0].Head} {
		h.Clear()
		for lane := range 1 + r.IntN(Width) {
			m := Manifold{
				Normal: Narrow(vector(1).Add(geom.Vec3{X: 1e-3}).Unit(), math.Abs(number(1))), Offset: Narrow(vector(1), math.Abs(number(1))),
				Friction: Narrow(vector(0.1), number(0.1)), Impulses: Quad{X: r.Float32()}, Outcome: Quad{W: float32(number(10))},
				Points: [4]Quad{{W: NoPoint}, {W: NoPoint}, {W: NoPoint}, {W: NoPoint}},
			}
			for p := range 1 + kind*r.IntN(4) {
				m.Points[p] = Narrow(vector(0.5), number(0.02))
			}
			invMass := 0.1 + r.Float64()
			h.A[lane] = addBody(invMass)
			h.Manifold[lane] = int32(len(g.Manifolds))
			g.Manifolds = append(g.Manifolds, m)
			if settings.OneWay {
				invMass = 0
			}
			h.B[lane] = addBody(invMass)
		}
	}
	return g
}

func settings() Settings {
	return Settings{Step: 1.0 / 240, BiasRate: 20, MaxPushSpeed: 3, MassScale: 0.9, RestitutionThreshold: 1, ReleaseSeparation: 0.005}
}

func bytesOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), len(s)*int(unsafe.Sizeof(s[0])))
}

func TestAssemblyAndPlainGoGiveTheSameBits(t *testing.T) {
	if !HasVectors() {
		t.Skip("this build or processor has no SIMD kernels")
	}
	for seed := range uint64(2000) {
		s := settings()
		s.OneWay, s.Extended = seed%3 == 0, seed%5 < 3
		vector := newRig(seed, s, seed%2 == 0)
		s.Plain = true
		plain := newRig(seed, s, seed%2 == 0)
		for step, pass := range []Pass{Prepare, Warm, Push, Relax, Warm, Push, Relax, Bounce, Store} {
			for _, g := range []*rig{vector, plain} {
				switch pass {
				case Warm:
					g.ones[0].SetSurfaceVelocity(0, geom.Vec3{X: 1, Y: -2, Z: 0.5})
					g.fours[0].SetSurfaceVelocity(0, geom.Vec3{X: 1, Y: -2, Z: 0.5})
					g.Accelerate(g.Bodies[FirstBody:], g.forcings[FirstBody:])
				case Relax:
					g.Advance(g.Bodies[FirstBody:])
				}
				g.Run(pass, g.ones, g.fours)
			}
			if !bytes.Equal(bytesOf(vector.Bodies), bytesOf(plain.Bodies)) || !bytes.Equal(bytesOf(vector.Manifolds), bytesOf(plain.Manifolds)) {
				t.Fatalf("seed %d differs after step %d", seed, step)
			}
		}
	}
}

// Impulses are equal and opposite and act at one point, so they conserve linear and angular
// momentum.
func TestEveryPassKeepsMomentum(t *testing.T) {
	for seed := range uint64(200) {
		s := settings()
		s.Extended = seed%2 == 0
		g := newRig(seed, s, false)
		before := slices.Clone(g.Bodies)
		for _, pass := range []Pass{Prepare, Warm, Push, Relax, Bounce} {
			g.Run(pass, g.ones, g.fours)
		}
		for i, m := range g.Manifolds[1:] {
			var linear, angular geom.Vec3
			for side, centre := range []geom.Vec3{{}, m.Offset.Vec()} {
				b := FirstBody + 2*i + side
				d, p := g.Masses[b].Diagonal, g.Masses[b].Products
				x, y, z := Quad{X: d.X, Y: p.X, Z: p.Y}.Vec(), Quad{X: p.X, Y: d.Y, Z: p.Z}.Vec(), Quad{X: p.Y, Y: p.Z, Z: d.Z}.Vec()
				dw := g.Bodies[b].Spin.Vec().Sub(before[b].Spin.Vec())
				own := geom.Vec3{X: y.Cross(z).Dot(dw), Y: z.Cross(x).Dot(dw), Z: x.Cross(y).Dot(dw)}.Scale(1 / x.Dot(y.Cross(z)))
				impulse := g.Bodies[b].Velocity.Vec().Sub(before[b].Velocity.Vec()).Scale(1 / float64(d.W))
				linear, angular = linear.Add(impulse), angular.Add(own).Add(centre.Cross(impulse))
			}
			if !(linear.Len() < 1e-4 && angular.Len() < 1e-4) {
				t.Fatalf("seed %d, manifold %d: momentum changed by %v and %v", seed, i, linear, angular)
			}
		}
	}
}
