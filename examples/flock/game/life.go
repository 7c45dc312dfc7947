package game

import (
	"math"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

const (
	hungryBelow = 1   // portions
	breedsAbove = 1.5 // portions
	beakReach   = 1   // metres
)

// hatch adds a bird within a metre of a place, flying straight away from it.
func (f *flock) hatch(near geom.Vec3, energy float64) {
	random := f.random.Write()
	sin, cos := geom.Sincos(random.Between(0, 2*math.Pi))
	heading := geom.Vec3{X: cos, Y: sin}
	bird := f.world.Create()
	f.position.Add(bird, near.AddScaled(heading, random.Float64()))
	f.velocity.Add(bird, heading.Scale(f.Speed))
	f.energy.Add(bird, energy)
}

// targetPile returns the pile that a hungry bird flies to, or [scene.NoRow].
func (f *flock) targetPile(t *runtime.Tick, bird ecs.Entity) scene.Row {
	if energy, _ := f.energy.Get(bird); energy >= hungryBelow {
		return scene.NoRow
	}
	return f.food.nearest(t.View, f.place(bird))
}

func (f *flock) feed(t *runtime.Tick, bird ecs.Entity) {
	if pile := f.targetPile(t, bird); pile != scene.NoRow && t.Positions()[pile].Sub(f.place(bird)).Len() < beakReach {
		f.food.take(t, pile)
		*f.energy.Write(bird)++
	}
}

func (f *flock) die(t *runtime.Tick, bird ecs.Entity) {
	at := f.place(bird)
	for _, h := range f.hawks {
		if t.Alive(h.Object) && t.Positions()[h.Object].Sub(at).Len() < h.Reach {
			f.caught.Emit(t, h.Object, scene.NoRow, sighting{at})
			f.world.Destroy(bird)
			return
		}
	}
	if energy, _ := f.energy.Get(bird); energy == 0 {
		f.starved.Emit(t, scene.NoRow, scene.NoRow, sighting{at})
		f.world.Destroy(bird)
	}
}

// breed has a well-fed bird share its energy with a chick. The chick's creation is deferred until the
// system returns, so the chicks of one tick can together exceed the limit.
func (f *flock) breed(t *runtime.Tick, bird ecs.Entity) {
	if energy, _ := f.energy.Get(bird); energy > breedsAbove && f.birds.Len() < f.Limit {
		*f.energy.Write(bird) = energy / 2
		f.hatch(f.place(bird), energy/2)
		f.hatched.Emit(t, scene.NoRow, scene.NoRow, sighting{f.place(bird)})
	}
}
