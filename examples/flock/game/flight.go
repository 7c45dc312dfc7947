package game

import (
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// How hard each urge pulls at its strongest, in m/s².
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
	birdRoom = 1
	treeRoom = 3
)

// steer turns a bird by the sum of its urges.
func (f *flock) steer(t *runtime.Tick, bird ecs.Entity) {
	at, objects := f.place(bird), t.Positions()
	urge := f.amongNeighbours(at)
	if at.Len() > f.Range {
		urge = urge.AddScaled(at.Unit(), -homing)
	}
	if pile := f.wanted(t, bird); pile != scene.NoRow {
		urge = urge.AddScaled(objects[pile].Sub(at).Unit(), appetite)
	}
	for _, h := range f.hawks {
		if t.Alive(h.Object) {
			urge = urge.AddScaled(away(objects[h.Object], at, f.Sight), fear)
		}
	}
	for tree, end := f.woods.Rows(); tree < end; tree++ {
		urge = urge.AddScaled(away(objects[tree], at, treeRoom), fear)
	}
	urge.Z = 0
	v := f.velocity.Write(bird)
	*v = v.AddScaled(urge, t.Dt).ClampLen(f.Speed)
}

// amongNeighbours returns Reynolds's three urges: to keep clear of the birds in
// sight, to head the way that they do, and to stay in their midst.
func (f *flock) amongNeighbours(at geom.Vec3) geom.Vec3 {
	var apart, heading, midst geom.Vec3
	for run := range f.birds.Runs() {
		velocities := f.velocity.ReadRun(run)
		for i, other := range f.position.ReadRun(run) {
			if offset := other.Sub(at); offset != (geom.Vec3{}) && offset.Len() < f.Sight {
				apart, heading, midst = apart.Add(away(other, at, birdRoom)), heading.Add(velocities[i]), midst.Add(offset)
			}
		}
	}
	f.pairs.Add(f.birds.Len())
	return apart.Scale(separation).AddScaled(heading.Unit(), alignment).AddScaled(midst.Unit(), cohesion)
}

// away points from a threat to a bird, with a length that falls from 1 to 0 across room.
func away(threat, at geom.Vec3, room float64) geom.Vec3 {
	offset := at.Sub(threat)
	if offset.Len() >= room {
		return geom.Vec3{}
	}
	return offset.Unit().Scale(1 - offset.Len()/room)
}

func (f *flock) fly(t *runtime.Tick, bird ecs.Entity) {
	v, _ := f.velocity.Get(bird)
	*f.position.Write(bird) = f.place(bird).AddScaled(v, t.Dt)
}
