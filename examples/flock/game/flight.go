package game

import (
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// The greatest acceleration of each steering force, in m/s².
const (
	separation = 20
	alignment  = 4
	cohesion   = 3
	appetite   = 15
	homing     = 15
	fear       = 30
)

// The distances at which a bird starts to veer away, in metres.
const (
	birdClearance = 1
	treeClearance = 3
)

// steer accelerates a bird by the sum of its steering forces.
func (f *flock) steer(t *runtime.Tick, bird ecs.Entity) {
	at, objects := f.place(bird), t.Positions()
	force := f.flockingForce(at)
	if at.Len() > f.Range {
		force = force.AddScaled(at.Unit(), -homing)
	}
	if pile := f.targetPile(t, bird); pile != scene.NoRow {
		force = force.AddScaled(objects[pile].Sub(at).Unit(), appetite)
	}
	for _, h := range f.hawks {
		if t.Alive(h.Object) {
			force = force.AddScaled(away(objects[h.Object], at, f.Sight), fear)
		}
	}
	for tree, end := f.woods.Rows(); tree < end; tree++ {
		force = force.AddScaled(away(objects[tree], at, treeClearance), fear)
	}
	force.Z = 0
	v := f.velocity.Write(bird)
	*v = v.AddScaled(force, t.Dt).ClampLen(f.Speed)
}

// flockingForce returns the sum of Reynolds's three boid rules, over the birds in sight: separation
// keeps clear of them, alignment heads the way that they do, and cohesion steers towards their centre.
func (f *flock) flockingForce(at geom.Vec3) geom.Vec3 {
	var apart, heading, toCentre geom.Vec3
	for run := range f.birds.Runs() {
		velocities := f.velocity.ReadRun(run)
		for i, other := range f.position.ReadRun(run) {
			if offset := other.Sub(at); offset != (geom.Vec3{}) && offset.Len() < f.Sight {
				apart = apart.Add(away(other, at, birdClearance))
				heading = heading.Add(velocities[i])
				toCentre = toCentre.Add(offset)
			}
		}
	}
	f.pairs.Add(f.birds.Len())
	return apart.Scale(separation).AddScaled(heading.Unit(), alignment).AddScaled(toCentre.Unit(), cohesion)
}

// away returns a vector from a threat towards a bird. Its length falls from 1 at the threat to 0 at
// the distance clearance.
func away(threat, at geom.Vec3, clearance float64) geom.Vec3 {
	offset := at.Sub(threat)
	if offset.Len() >= clearance {
		return geom.Vec3{}
	}
	return offset.Unit().Scale(1 - offset.Len()/clearance)
}

func (f *flock) fly(t *runtime.Tick, bird ecs.Entity) {
	v, _ := f.velocity.Get(bird)
	*f.position.Write(bird) = f.place(bird).AddScaled(v, t.Dt)
}
