package physics

import (
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// steepestGround is the cosine of the steepest slope that a body stands on: 50°.
const steepestGround = 0.6427876096865394

// drive implements [api.Drive].
type drive struct{ *world }

// grounds is what each awake body stands on. It follows from the contacts, and is worked out when asked for.
type grounds struct {
	known  bool
	under  []ground // for each body
	filled []int32
}

type ground struct {
	level float64 // the cosine of its slope; 0 for no ground
	row   scene.Row
}

func (w drive) Dynamic(object scene.Row) bool {
	return object >= 0 && int(object) < len(w.bodyAt) && w.bodyAt[object] != none && w.bodies[w.bodyAt[object]].kind == dynamic
}

func (w drive) Steer(t *runtime.Tick, object scene.Row, s api.Steering) {
	b := w.dynamicAt(t.View, object)
	if b == nil {
		return
	}
	level := func(v geom.Vec3) geom.Vec3 { return v.AddScaled(w.up, -v.Dot(w.up)) }
	if s.Jump || level(s.Velocity) != (geom.Vec3{}) {
		w.rouse(t, b)
	} else if w.isAsleep(b) {
		return
	}
	carried, stands := w.groundVelocity(t, b)
	velocity := w.velocity.At(t, b.row)
	change := level(s.Velocity.Add(carried).Sub(*velocity)).ClampLen(s.ForceScale * api.DriveAcceleration * w.dt)
	if s.Jump && stands {
		change = change.AddScaled(w.up, max(s.JumpImpulse+carried.Sub(*velocity).Dot(w.up), 0))
	}
	*velocity = velocity.Add(change)
}

// groundVelocity returns how fast the ground moves under a body, and false if it stands on nothing.
func (w drive) groundVelocity(t *runtime.Tick, b *body) (geom.Vec3, bool) {
	if w.admit(t); !w.grounds.known {
		w.findGrounds()
	}
	under := w.grounds.under[w.bodyAt[b.row]]
	if under.level == 0 {
		return geom.Vec3{}, false
	}
	floor := &w.bodies[w.bodyAt[under.row]]
	if !w.isHere(t.View, under.row) || !w.isHere(t.View, floor.row) {
		return geom.Vec3{}, false
	}
	own, other := poseOf(t.View, b.row), poseOf(t.View, floor.row)
	arm := b.centreAt(&own).Sub(floor.centreAt(&other))
	return w.velocity.All()[floor.row].Add(w.spin.All()[floor.row].Cross(arm)), true
}

func (w drive) findGrounds() {
	g := &w.grounds
	g.known, g.under = true, extended(g.under, len(w.bodies))
	for _, i := range g.filled {
		g.under[i] = ground{}
	}
	g.filled = g.filled[:0]
	contacts := w.contacts.Read()
	for k := range contacts {
		c := &contacts[k]
		above, below, level := c.B, c.A, c.Normal.Vec().Dot(w.up)
		if level < 0 {
			above, below, level = below, above, -level
		}
		if i := w.bodyAt[above]; c.Touching && c.Normal.W > -partingGap && level > max(steepestGround, g.under[i].level) {
			g.under[i], g.filled = ground{level, below}, append(g.filled, i)
		}
	}
}
