package physics

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Inspector reads colliders, joints and contacts out of frames, for people to look at. It loads
// the same model as the system does, and never steps it. So it needs no other system of the scene.
type Inspector struct {
	Colliders []Collider

	model  *model
	tester pairTester
}

// Collider is an object's collision shape.
type Collider struct {
	Object scene.Row
	Shape  *collide.Shape
	Local  geom.Pose // in the object's frame
	Role   string    // static, kinematic, dynamic or sensor
}

// Contact is a manifold of two colliders that touch, or a collider B inside the sensor A.
type Contact struct {
	A, B      scene.Row
	IsOverlap bool        // with a sensor, which has none of the following
	Normal    geom.Vec3   // from A to B
	Force     float64     // along the normal, in N
	Points    []geom.Vec3 // in the world

	depth float64
}

// NewInspector returns nil if the schema has no physics of a known version, or if the scene's bodies do not load.
func NewInspector(b *scene.Bundle, schema *state.Schema) *Inspector {
	versions := []version{version1(), version2()}
	at := slices.IndexFunc(versions, func(v version) bool {
		return slices.ContainsFunc(schema.Systems, func(s state.System) bool { return s.Name == api.System && s.Version == v.number })
	})
	if at < 0 {
		return nil
	}
	var m *model
	v, loadOnly := versions[at], versions[at].system()
	loadOnly.Load = func(l *runtime.Loader) error {
		m = v.loadModel(l)
		return errors.ErrUnsupported // so that no world starts
	}
	only := runtime.Options{Workers: 1, Recorded: []state.System{{Name: api.System, Version: v.number}}}
	_, _ = runtime.Load(context.Background(), b, runtime.Registry{}.With(loadOnly), only)
	if m == nil {
		return nil
	}
	in := &Inspector{model: m}
	for _, c := range m.bodies.colliders {
		role := [...]string{static: "static", kinematic: "kinematic", dynamic: "dynamic"}[m.bodies.all[c.body].kind]
		if c.sensor {
			role = "sensor"
		}
		index, _ := m.bodies.rows.Index(c.row)
		in.Colliders = append(in.Colliders, Collider{c.row, c.shape, m.bodies.rows.Rows()[index].colliderPose(geom.Pose{Rotation: geom.Identity()}), role})
	}
	return in
}

// Joints returns each joint's state, in the order of [joint.Names].
func (in *Inspector) Joints(f *state.Frame) []joint.State {
	return in.model.joints.set.Inspect(f, func(body int) geom.Vec3 { return in.model.bodies.all[body].localCentre })
}

// Contacts returns what touches in a frame, without the points, which [Inspector.FindPoints] adds.
// It reports false if the frame lacks the tables of contacts.
//
// The force is that of the tick's last substep. A hit is over by then, so where the frame has an
// event contact_impulse, the force is the mean over the tick.
func (in *Inspector) Contacts(f *state.Frame) (contacts []Contact, ok bool) {
	awake, err1 := state.Read[contact](f, api.System, "contacts")
	resting, err2 := state.Read[contact](f, api.System, "resting_contacts")
	overlaps, err3 := state.Read[rowPair](f, api.System, "overlaps")
	if errors.Join(err1, err2, err3) != nil {
		return nil, false
	}
	hits, bodies := hitsOf(f), in.model.bodies
	for _, table := range [][]contact{awake, resting} {
		for i := range table {
			c := &table[i]
			if !c.Touching || !in.hasColliders(c.pair()) {
				continue
			}
			impulse := float64(c.Impulses[0]+c.Impulses[1]+c.Impulses[2]+c.Impulses[3]) * float64(bodies.substeps)
			if c.Part > 0 && impulse == 0 && c.Normal.W < -contactEndGap {
				continue // another part of the mesh is what touches
			}
			isOnlyPart := c.Part == 0 && (i+1 == len(table) || table[i+1].Part == 0)
			if hit, found := hits[rowPair{min(c.A, c.B), max(c.A, c.B)}]; found && isOnlyPart {
				impulse = hit
			}
			contacts = append(contacts, Contact{A: c.A, B: c.B, Normal: c.Normal.Vec(), Force: impulse / bodies.dt, depth: float64(c.Normal.W)})
		}
	}
	for _, pair := range overlaps {
		if in.hasColliders(pair) {
			contacts = append(contacts, Contact{A: pair.A, B: pair.B, IsOverlap: true})
		}
	}
	return contacts, true
}

// hitsOf returns the impulse of each pair that has an event contact_impulse.
func hitsOf(f *state.Frame) map[rowPair]float64 {
	hits := map[rowPair]float64{}
	for e := range f.Events() {
		if e.System != api.System || e.Name != api.ContactImpulse {
			continue
		}
		for i, part := range e.Data.Layout {
			if part.Name == "impulse" {
				hits[rowPair{e.A, e.B}] = e.Data.Float(i)
			}
		}
	}
	return hits
}

// hasColliders checks rows that come from a frame, which a forged trace may have supplied.
func (in *Inspector) hasColliders(pair rowPair) bool {
	at := in.model.bodies.colliderAt
	return min(pair.A, pair.B) >= 0 && int(max(pair.A, pair.B)) < len(at) && at[pair.A] != none && at[pair.B] != none
}

// FindPoints gives a contact of a frame its points. No field has those, so it collides the two
// shapes again, where the tick has left them. After a bounce they lie midway between the two.
func (in *Inspector) FindPoints(f *state.Frame, c *Contact) {
	a, b, p := in.placed(f, c.A), in.placed(f, c.B), &in.tester
	if c.IsOverlap || a.kind == collide.KindMesh || a.kind == collide.KindPlane { // a dynamic body has neither
		return
	}
	margin := float64(2*max(-c.depth, 0)) + 2*contactEndGap
	found := p.trials[:1]
	if b.kind == collide.KindMesh {
		found = p.collideMesh(&a, &a.pose, &b, margin, &p.trials)
	} else {
		p.axis = 0
		collide.Collide(a.shape, &a.pose, b.shape, &b.pose, margin, &p.axis, &p.scratch, &found[0])
	}
	var best *collide.Manifold
	for i, alignment := 0, math.Inf(-1); i < len(found); i++ {
		if m := &found[i]; m.Count > 0 && m.Normal.Dot(c.Normal) > alignment {
			best, alignment = m, m.Normal.Dot(c.Normal)
		}
	}
	if best == nil {
		return
	}
	for _, point := range best.Points[:best.Count] {
		if point.Separation <= gapOf(best)+contactEndGap {
			c.Points = append(c.Points, a.pose.Position.Add(point.Offset))
		}
	}
}

// placed returns an object's collider at its pose in a frame.
func (in *Inspector) placed(f *state.Frame, object scene.Row) collider {
	index := in.model.bodies.colliderAt[object]
	c := in.model.bodies.colliders[index]
	c.pose = geom.Pose{Position: f.Positions()[object], Rotation: f.Rotations()[object]}.Mul(in.Colliders[index].Local)
	return c
}
