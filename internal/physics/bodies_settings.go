package physics

import (
	"cmp"
	"slices"

	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/tables"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// bodySetting is the values of a body or a part that can be set during play. The names of its fields are stored in traces.
type bodySetting struct {
	Object                        int64
	Mass                          float64 // 0 for the authored one
	Friction, Restitution         float64
	LinearDamping, AngularDamping float64
}

// bodySettings keeps the bodies' and colliders' properties in line with the field set_bodies,
// which has a row for each object that has been set. A body's properties always come from the
// authored ones and its row, never from the last ones, so a restore gives the same bits.
type bodySettings struct {
	bodies   *bodySet
	contacts *contactSet
	joints   *jointSet
	sleepers *sleeperSet

	table    runtime.Table[bodySetting] // sorted
	applied  []bodySetting              // what the properties reflect; it differs from the table only during a restore
	authored map[scene.Row]*bodyProps   // of the bodies that have ever been set
}

func newBodySettings(l *runtime.Loader, bodies *bodySet, contacts *contactSet, joints *jointSet, sleepers *sleeperSet) *bodySettings {
	s := &bodySettings{bodies: bodies, contacts: contacts, joints: joints, sleepers: sleepers, authored: map[scene.Row]*bodyProps{}}
	s.table = runtime.NewTable[bodySetting](l, "set_bodies")
	l.On(runtime.Reconstruct, s.reconstruct)
	l.BeforeSpawn(s.forget)
	return s
}

func (s *bodySettings) reconstruct(*runtime.Tick) error {
	if slices.Equal(s.applied, s.table.Read()) {
		return nil
	}
	for _, old := range s.applied {
		s.apply(s.asAuthored(scene.Row(old.Object)))
	}
	s.applied = append(s.applied[:0], s.table.Read()...)
	for _, setting := range s.applied {
		s.apply(setting)
	}
	return nil
}

func (s *bodySettings) asAuthored(object scene.Row) bodySetting {
	i, _ := s.bodies.rows.Index(object)
	r := &s.bodies.rows.Rows()[i]
	return bodySetting{Object: int64(object), Friction: r.Friction, Restitution: r.Restitution, LinearDamping: r.LinearDamping, AngularDamping: r.AngularDamping}
}

func (s *bodySettings) find(object scene.Row) (int, bool) {
	return slices.BinarySearchFunc(s.applied, int64(object), func(s bodySetting, object int64) int { return cmp.Compare(s.Object, object) })
}

func (s *bodySettings) current(object scene.Row) bodySetting {
	if at, found := s.find(object); found {
		return s.applied[at]
	}
	return s.asAuthored(object)
}

// set stores and applies an object's values, and wakes the bodies that they affect.
func (s *bodySettings) set(t *runtime.Tick, setting bodySetting) {
	object := scene.Row(setting.Object)
	if setting == s.current(object) {
		return
	}
	at, found := s.find(object)
	if !found {
		s.applied = slices.Insert(s.applied, at, setting)
	}
	s.applied[at] = setting
	tables.Put(t, s.table, at, found, setting)

	b := s.bodies.of(object)
	inverseMassBefore := b.inverseMass
	s.apply(setting)
	if b.kind != dynamic {
		s.wakeSleepersOn(t, object)
		return
	}
	s.sleepers.wake(t, b)
	if b.inverseMass > inverseMassBefore {
		for _, table := range [...]runtime.Table[contact]{s.contacts.awake, s.contacts.resting} {
			s.scaleWarmStarts(t, table, b, inverseMassBefore/b.inverseMass)
		}
	}
}

// apply gives an object's body and collider properties of their own, because the old ones may be shared.
func (s *bodySettings) apply(setting bodySetting) {
	bodies, object := s.bodies, scene.Row(setting.Object)
	if i := bodies.colliderAt[object]; i != none {
		c := &bodies.colliders[i]
		c.colliderProps = new(*c.colliderProps)
		c.friction, c.restitution = setting.Friction, setting.Restitution
	}
	b := bodies.of(object)
	if b.row != object || b.kind != dynamic {
		return
	}
	if s.authored[object] == nil {
		s.authored[object] = b.bodyProps
	}
	authored, inverseMassBefore := s.authored[object], b.inverseMass
	b.bodyProps = new(*authored)
	b.setDamping(setting.LinearDamping, setting.AngularDamping, bodies.dt, bodies.substeps)
	if setting.Mass > 0 {
		b.inverseMass = 1 / setting.Mass
		if !b.rotationLocked {
			b.setInertia(inertia.Tensor{}.AddScaled(authored.inertia, setting.Mass*authored.inverseMass))
		}
	}
	if b.inverseMass != inverseMassBefore {
		s.joints.set.MassChanged(int(bodies.bodyAt[object]))
	}
}

func (s *bodySettings) wakeSleepersOn(t *runtime.Tick, collider scene.Row) {
	resting := s.contacts.resting.Read()
	for i := range resting {
		if resting[i].B == collider {
			s.sleepers.wake(t, s.bodies.of(resting[i].A))
		}
	}
}

// scaleWarmStarts lessens the impulses of a body that has become lighter. Those that bore its old weight would throw it up.
func (s *bodySettings) scaleWarmStarts(t *runtime.Tick, table runtime.Table[contact], b *body, factor float64) {
	bodyAt, contacts := s.bodies.bodyAt, table.Read()
	for i := range contacts {
		if own := bodyAt[b.row]; bodyAt[contacts[i].A] != own && bodyAt[contacts[i].B] != own {
			continue
		}
		c := &table.Write(t, i, i+1)[0]
		c.Grip = simd.Narrow(c.Grip.Vec().Scale(factor), float64(c.Grip.W)*factor)
		for k := range c.Impulses {
			c.Impulses[k] = float32(float64(c.Impulses[k]) * factor)
		}
	}
}
