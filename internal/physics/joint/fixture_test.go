package joint_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

const gravity = 9.81

// box is a body of the test's integrator, which has no collisions. One with no mass is kinematic.
type box struct {
	Object   scene.Row `lsd:"oid,key"`
	Mass     float64   `lsd:"mass"`
	Velocity geom.Vec3 `lsd:"velocity"`
	Spin     geom.Vec3 `lsd:"spin"`
	Weight   float64   `lsd:"weight" default:"1"`
	Locked   bool      `lsd:"locked"`
}

type boxes struct {
	*runtime.Set[box]
	bundle *scene.Bundle
}

func (b boxes) Dynamic(i int) bool { return b.Rows()[i].Mass > 0 }

func (b boxes) Slenderness(int) float64 { return 1 }

func (b boxes) Mass(i int) float64 { return b.Rows()[i].Mass }

func (b boxes) Present(v *runtime.View, object scene.Row) bool { return v.Alive(object) }

func (b boxes) Authored(i int) (geom.Pose, geom.Vec3) {
	o := b.bundle.Object(b.Object(i))
	return geom.Pose{Position: o.Position, Rotation: o.Rotation}, o.Position
}

func (b boxes) invInertia(i int, q geom.Quat) (m inertia.Tensor) {
	if !b.Dynamic(i) || b.Rows()[i].Locked {
		return m
	}
	size := b.bundle.Object(b.Object(i)).Scale
	for _, axis := range []geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		k, n := 12/b.Rows()[i].Mass/(size.LenSq()-size.Mul(axis).LenSq()), q.Rotate(axis)
		m = inertia.Tensor{
			XX: m.XX + k*n.X*n.X, YY: m.YY + k*n.Y*n.Y, ZZ: m.ZZ + k*n.Z*n.Z,
			XY: m.XY + k*n.X*n.Y, XZ: m.XZ + k*n.X*n.Z, YZ: m.YZ + k*n.Y*n.Z,
		}
	}
	return m
}

// registry returns a registry with the test's integrator, which stores the joints that it loads in
// *loaded.
func registry(loaded **joint.Set) runtime.Registry {
	first, second := system(joint.PortV1(), loaded), system(joint.PortV2(), loaded)
	second.Version = 2
	return runtime.Registry{}.WithBuiltin(1, first).WithBuiltin(2, second)
}

func system(joints joint.Port, loaded **joint.Set) runtime.System {
	bodies := scene.Table[box]("bodies")
	load := func(l *runtime.Loader) error {
		set := boxes{runtime.Objects(l, bodies), l.Bundle()}
		position, rotation := runtime.Claims(set.Set, runtime.Position()), runtime.Claims(set.Set, runtime.Rotation())
		velocity := runtime.PerObject(set.Set, "velocity", func(b box) geom.Vec3 { return b.Velocity })
		spin := runtime.PerObject(set.Set, "spin", func(b box) geom.Vec3 { return b.Spin })
		jointSet := joint.Load(l, joints, set)
		*loaded = jointSet
		scratch := make([]joint.Body, set.Len())
		l.On(runtime.Step, func(t *runtime.Tick) error {
			h := t.Dt / float64(t.Substeps)
			for _, g := range jointSet.Groups() {
				g.Begin(t, true)
				all := scratch[:len(g.Bodies())]
				for k, i := range g.Bodies() {
					row := set.Object(i)
					all[k] = joint.Body{
						InvInertia: set.invInertia(i, rotation.Get(row)), Center: position.Get(row), Rotation: rotation.Get(row),
						Turned: geom.Identity(), Velocity: velocity.Get(row), Spin: spin.Get(row),
					}
					if set.Dynamic(i) {
						all[k].InvMass = 1 / set.Rows()[i].Mass
					}
				}
				g.Prepare(all, h)
				for range t.Substeps {
					for k, i := range g.Bodies() {
						if set.Dynamic(i) {
							all[k].Velocity.Z -= gravity * h * set.Rows()[i].Weight
						}
					}
					g.WarmStart(all)
					g.Push(all)
					for k := range all {
						b := &all[k]
						b.Moved, b.Turned = b.Moved.AddScaled(b.Velocity, h), b.Turned.Integrate(b.Spin, h)
					}
					g.Relax(all)
					g.EndSubstep(all)
				}
				g.Finish(all)
				g.End(t)
				for k, i := range g.Bodies() {
					row, b := set.Object(i), all[k]
					*position.At(t, row), *rotation.At(t, row) = b.Center.Add(b.Moved), b.Turned.Mul(b.Rotation).Unit()
					*velocity.At(t, row), *spin.At(t, row) = b.Velocity, b.Spin
				}
			}
			return nil
		})
		return nil
	}
	return runtime.System{Name: "rig", Version: 1, Ports: []scene.Port{bodies, joints.Port}, Load: load}
}

// rig is a scene under construction. Each string is a table row: a YAML mapping without its braces.
type rig struct {
	objects, bodies, joints []string
	set                     *joint.Set
}

func (r *rig) body(oid string, at, size geom.Vec3, more string, args ...any) *rig {
	r.objects = append(r.objects, fmt.Sprintf("oid: %s, position: %s, scale: %s", oid, list(at), list(size)))
	r.bodies = append(r.bodies, "oid: "+oid+", "+fmt.Sprintf(more, args...))
	return r
}

func (r *rig) joint(format string, args ...any) *rig {
	r.joints = append(r.joints, fmt.Sprintf(format, args...))
	return r
}

func (r *rig) manifest() string {
	table := func(rows []string) string { return "\n      - {" + strings.Join(rows, "}\n      - {") + "}" }
	return "members:\n  - id: scene\n    objects:" + table(r.objects) + "\n  - id: rig\n    bodies:" + table(r.bodies) + "\n    joints:" + table(r.joints) + "\n"
}

func (r *rig) build(tb testing.TB) testscene.Scene {
	tb.Helper()
	return testscene.Build(tb, registry(&r.set), r.manifest())
}

func (r *rig) load(tb testing.TB) *testscene.World {
	tb.Helper()
	return r.build(tb).Load(tb, 1)
}

// cube returns a rig with one cube of 2 kg and 0.2 m, whose inertia is cubeInertia.
func cube(at geom.Vec3, more string) *rig {
	return new(rig).body("cube", at, xyz(0.2, 0.2, 0.2), "mass: 2, %s", more)
}

const cubeInertia = 2 * 0.2 * 0.2 / 6

func xyz(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func list(v geom.Vec3) string { return fmt.Sprintf("[%v, %v, %v]", v.X, v.Y, v.Z) }

func readings(w *testscene.World) []joint.Reading {
	return testscene.Field[joint.Reading](w, "rig", joint.Field)
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	t.Logf("%s: %.6g (%.6g)", what, got, want)
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}

// period returns the mean time between a value's upward crossings of zero.
func period(w *testscene.World, ticks int64, value func() float64) float64 {
	var crossings []float64
	for last := value(); w.Tick() < ticks; {
		w.To(w.Tick() + 1)
		now := value()
		if last < 0 && now >= 0 {
			crossings = append(crossings, (float64(w.Tick())-now/(now-last))/60)
		}
		last = now
	}
	return (crossings[len(crossings)-1] - crossings[0]) / float64(len(crossings)-1)
}
