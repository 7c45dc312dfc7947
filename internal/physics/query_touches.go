package physics

import (
	"iter"

	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// touchQuery implements [api.Touches].
type touchQuery struct {
	bodies   *bodySet
	contacts *contactSet
	joints   *jointSet
}

// offerTouches offers the capability physics.touches.
func offerTouches(l *runtime.Loader, bodies *bodySet, contacts *contactSet, joints *jointSet) {
	runtime.Offer[api.Touches](l, "touches", &touchQuery{bodies: bodies, contacts: contacts, joints: joints})
}

// Contacts yields the deepest contact of each pair that touches.
func (q *touchQuery) Contacts(runtime.Reader) iter.Seq[api.Touch] {
	return func(yield func(api.Touch) bool) {
		for _, table := range [...][]contact{q.contacts.awake.Read(), q.contacts.resting.Read()} {
			for len(table) > 0 {
				deepest, n := &table[0], 1
				for ; n < len(table) && table[n].Part > 0; n++ {
					if table[n].Normal.W > deepest.Normal.W {
						deepest = &table[n]
					}
				}
				table = table[n:]
				if deepest.Touching && !yield(deepest.touch()) {
					return
				}
			}
		}
	}
}

// touch returns a contact as other systems see it, with the lesser row first.
func (c *contact) touch() api.Touch {
	t := api.Touch{A: c.A, B: c.B, Normal: c.Normal.Vec().Unit(), Depth: float64(c.Normal.W)}
	if t.A > t.B {
		t.A, t.B = t.B, t.A
		t.Normal = geom.Vec3{}.Sub(t.Normal)
	}
	return t
}

func (q *touchQuery) Overlaps(runtime.Reader) iter.Seq2[scene.Row, scene.Row] {
	return func(yield func(sensor, other scene.Row) bool) {
		for _, p := range q.contacts.overlaps.Read() {
			if !yield(p.A, p.B) {
				return
			}
		}
	}
}
