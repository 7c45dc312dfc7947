package physics

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// steepestGround is the cosine of the steepest slope that a body stands on: 50°.
const steepestGround = 0.6427876096865394

// drive implements [api.Drive].
type drive struct{ *world }

// grounds is what each awake body stands on and leans against. It follows from the contacts, and is worked out when asked for.
type grounds struct {
	known  bool
	under  []ground // for each body
	filled []int32
	walls  []wall // from 1 on
}

type ground struct {
	level float64 // the cosine of its slope; 0 for no ground
	row   scene.Row
	wall  int32 // the body's first, or 0
}

// wall is a surface that a body touches, and that is too steep to stand on.
type wall struct {
	into geom.Vec3 // level, and of unit length
	row  scene.Row
	next int32 // of the same body, or 0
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
	if w.admit(t); !w.grounds.known {
		w.findGrounds()
	}
	under := w.grounds.under[w.bodyAt[b.row]]
	var carried geom.Vec3
	stands := false
	if under.level > 0 {
		carried, stands = w.velocityAt(t, under.row, b)
	}
	wanted := w.alongWalls(t, b, level(s.Velocity.Add(carried)), stands && !s.Jump)
	velocity := w.velocity.At(t, b.row)
	change := level(wanted.Sub(*velocity)).ClampLen(s.ForceScale * api.DriveAcceleration * w.dt)
	rise := max(s.JumpImpulse+carried.Sub(*velocity).Dot(w.up), 0)
	if *velocity = velocity.Add(change); s.Jump && stands {
		w.jump(t, b, w.bodyAt[under.row], rise)
	}
}

// jump parts a body from its floor at a speed.
//
// A free floor shares that speed by its mass. One that is held up hands the
// impulse on, so it gets no more than would send it off at the same speed.
func (w drive) jump(t *runtime.Tick, b *body, on int32, speed float64) {
	if floor := &w.bodies[on]; floor.kind == dynamic {
		own, other := poseOf(t.View, b.row), poseOf(t.View, floor.row)
		point, inverse := b.centreAt(&own), floor.inverseAt(other.Rotation)
		lever := point.Sub(floor.centreAt(&other)).Cross(w.up)
		yield := floor.inverseMass + lever.Dot(inverse.Apply(lever))
		impulse := speed / max(b.inverseMass, yield)
		if w.grounds.under[on].level == 0 && !w.joints.jointed[on] {
			impulse = speed / (b.inverseMass + yield)
			speed = impulse * b.inverseMass
		}
		impulses(w).ApplyAt(t, floor.row, w.up.Scale(-impulse), point)
	}
	velocity := w.velocity.At(t, b.row)
	*velocity = velocity.AddScaled(w.up, speed)
}

// alongWalls returns the level velocity nearest to the wanted one that presses
// into none of a body's walls, whose friction would hold it up. A dynamic body
// is no wall to one that has a footing, or that is at least as heavy.
func (w drive) alongWalls(t *runtime.Tick, b *body, wanted geom.Vec3, footing bool) geom.Vec3 {
	const unfelt = 1e-4 // m/s
	walls, first := w.grounds.walls, w.grounds.under[w.bodyAt[b.row]].wall
	pressing := func(k int32, velocity geom.Vec3) float64 {
		other := &w.bodies[w.bodyAt[walls[k].row]]
		own, here := w.velocityAt(t, walls[k].row, b)
		if !here || other.kind == dynamic && (footing || other.inverseMass >= b.inverseMass) {
			return 0
		}
		return velocity.Sub(own).Dot(walls[k].into)
	}
	free := func(velocity geom.Vec3) bool {
		k := first
		for k != 0 && pressing(k, velocity) <= unfelt {
			k = walls[k].next
		}
		return k == 0
	}
	if free(wanted) {
		return wanted
	}
	for k := first; k != 0; k = walls[k].next {
		if speed := pressing(k, wanted); speed > 0 {
			if along := wanted.AddScaled(walls[k].into, -speed); free(along) {
				return along
			}
		}
	}
	cornered, _ := w.velocityAt(t, walls[first].row, b)
	return cornered
}

// velocityAt returns how fast a collider's body moves where another body is, and false if it is not here.
func (w drive) velocityAt(t *runtime.Tick, collider scene.Row, b *body) (geom.Vec3, bool) {
	mover := &w.bodies[w.bodyAt[collider]]
	if !w.isHere(t.View, collider) || !w.isHere(t.View, mover.row) {
		return geom.Vec3{}, false
	}
	own, other := poseOf(t.View, b.row), poseOf(t.View, mover.row)
	arm := b.centreAt(&own).Sub(mover.centreAt(&other))
	return w.velocity.All()[mover.row].Add(w.spin.All()[mover.row].Cross(arm)), true
}

func (w drive) findGrounds() {
	g := &w.grounds
	g.known, g.under = true, extended(g.under, len(w.bodies))
	for _, i := range g.filled {
		g.under[i] = ground{}
	}
	g.filled, g.walls = g.filled[:0], append(g.walls[:0], wall{})
	contacts := w.contacts.Read()
	for k := range contacts {
		c := &contacts[k]
		if !c.Touching || c.Normal.W <= -partingGap {
			continue
		}
		above, below, level := c.B, c.A, c.Normal.Vec().Dot(w.up)
		if math.Abs(level) <= steepestGround {
			into := c.Normal.Vec().AddScaled(w.up, -level).Unit()
			g.lean(w.bodyAt[c.A], c.B, into)
			g.lean(w.bodyAt[c.B], c.A, into.Neg())
			continue
		}
		if level < 0 {
			above, below, level = below, above, -level
		}
		if i := w.bodyAt[above]; level > g.under[i].level {
			g.under[i].level, g.under[i].row, g.filled = level, below, append(g.filled, i)
		}
	}
}

func (g *grounds) lean(i int32, against scene.Row, into geom.Vec3) {
	g.walls = append(g.walls, wall{into, against, g.under[i].wall})
	g.under[i].wall, g.filled = int32(len(g.walls)-1), append(g.filled, i)
}
