package physics

import (
	"iter"

	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// touches implements [api.Touches].
type touches struct{ *world }

func (w touches) Contacts(runtime.Reader) iter.Seq[api.Touch] {
	return func(yield func(api.Touch) bool) {
		for _, table := range [...][]contact{w.contacts.Read(), w.resting.Read()} {
			for len(table) > 0 {
				deepest, n := &table[0], 1
				for ; n < len(table) && table[n].Part > 0; n++ {
					if table[n].Normal.W > deepest.Normal.W {
						deepest = &table[n]
					}
				}
				if table = table[n:]; deepest.Touching && !yield(deepest.touch()) {
					return
				}
			}
		}
	}
}

func (c *contact) touch() api.Touch {
	t := api.Touch{A: c.A, B: c.B, Normal: c.Normal.Vec().Unit(), Depth: float64(c.Normal.W)}
	if t.A > t.B {
		t.A, t.B, t.Normal = t.B, t.A, geom.Vec3{}.Sub(t.Normal)
	}
	return t
}

func (w touches) Overlaps(runtime.Reader) iter.Seq2[scene.Row, scene.Row] {
	return func(yield func(sensor, other scene.Row) bool) {
		for _, p := range w.overlaps.Read() {
			if !yield(p.A, p.B) {
				return
			}
		}
	}
}
