package systems_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
)

// dice draws the shapes, sizes, speeds and directions of one trial.
type dice struct{ *rand.Rand }

func seeded(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 16))} }

// trials runs a test on seeded random cases, in subtests that are named after their seeds.
func trials(t *testing.T, count int, test func(t *testing.T, d dice)) {
	t.Helper()
	for seed := range uint64(count) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { test(t, seeded(seed)) })
	}
}

func (d dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }

// scale is like between, and makes each order of magnitude equally likely.
func (d dice) scale(low, high float64) float64 { return low * math.Pow(high/low, d.Float64()) }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d dice) direction() geom.Vec3 {
	return xyz(d.NormFloat64(), d.NormFloat64(), d.NormFloat64()).Unit()
}

func (d dice) rotation() geom.Quat { return geom.AxisAngle(d.direction(), d.between(0, math.Pi)) }

func (d dice) heading() geom.Quat { return geom.AxisAngle(xyz(0, 0, 1), d.between(0, 2*math.Pi)) }

// solid is a shape, with its principal moments of inertia for each kilogram.
type solid struct {
	mesh          string
	size, moments geom.Vec3
}

// solid draws a box, capsule or cylinder that is length long along z, and about width across.
func (d dice) solid(width, length float64) solid {
	r := width / 2
	switch mesh := d.pick("box", "capsule", "cylinder"); {
	case mesh == "capsule" && length > width:
		return solid{mesh, xyz(width, width, length), capsuleMoments(r, length-width)}
	case mesh == "cylinder":
		return solid{mesh, xyz(width, width, length), xyz(r*r/4+length*length/12, r*r/4+length*length/12, r*r/2)}
	}
	depth := width * []float64{1, d.between(0.5, 2)}[d.IntN(2)]
	return solid{"box", xyz(width, depth, length), boxMoments(width, depth, length)}
}

func (s solid) String() string {
	return fmt.Sprintf("mesh: %s, scale: [%v, %v, %v]", s.mesh, s.size.X, s.size.Y, s.size.Z)
}

// momentum returns the angular momentum of each kilogram, about the centre of mass.
func (s solid) momentum(w *testscene.World, oid string) geom.Vec3 {
	q := w.Rotation(oid)
	return q.Rotate(q.Conj().Rotate(spinOf(w, oid)).Mul(s.moments))
}

// revised returns an empty scene of edition 2, in which nothing sleeps.
func revised(params ...string) *physicsScene {
	return &physicsScene{head: "edition: 2", params: strings.Join(append(params, "sleep: false"), ", ")}
}

// within is near without the log, and says what the scene was.
func within(t *testing.T, l *physicsScene, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %.5g, want %.5g within %.3g, in\n%s", what, got, want, tolerance, strings.Join(l.rows, "\n"))
	}
}
