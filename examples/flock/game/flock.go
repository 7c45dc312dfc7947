package game

import (
	"errors"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// nest is an object around which birds start.
type nest struct {
	Object scene.Row `lsd:"oid,key"`
	Birds  int       `lsd:"birds" default:"10" min:"1" max:"500"`
}

// params are the member's params in the manifest.
type params struct {
	Seed   int64   `lsd:"seed" default:"1" min:"0"`
	Speed  float64 `lsd:"speed" default:"5" min:"0" max:"20" unit:"m/s" widget:"slider" group:"Flight"`
	Sight  float64 `lsd:"sight" default:"5" min:"0" unit:"m" group:"Flight"`
	Range  float64 `lsd:"range" default:"15" min:"0" unit:"m" label:"Birds turn back at" group:"Flight"`
	Hunger float64 `lsd:"hunger" default:"0.1" min:"0" unit:"portions/s" group:"Life"`
	Limit  int     `lsd:"limit,readonly" default:"200" min:"1" label:"Birds stop breeding at" group:"Life"`
}

// sighting is the data of an event: where it happened.
type sighting struct{ At geom.Vec3 }

// flock is the birds. They are created and destroyed during play, so they are entities of an ECS world
// of their own, not objects of the scene. Nothing in this struct changes after the load: all state is
// behind the handles, where lsd hashes and captures it.
type flock struct {
	params
	world              *ecs.World
	position, velocity ecs.Component[geom.Vec3]
	energy             ecs.Component[float64] // in portions of food
	random             ecs.Resource[runtime.Random]
	birds              *ecs.Query

	attached                 *runtime.Attached
	hatched, starved, caught *runtime.Event[sighting]
	pairs                    *runtime.Counter

	woods *scene.Member // whose objects are the trees
	hawks []hawk
	food  *pantry
}

func flockSystem() runtime.System {
	nests, settings := scene.Table[nest]("nests"), scene.Params[params]()
	return runtime.System{
		Name: "flock", Version: 1, Ports: []scene.Port{nests, scene.Path("woods", plantWoods)}, Params: settings,
		Description: "birds that flock, feed, breed and die",
		Load: func(l *runtime.Loader) error {
			p, err := settings.Of(l.Members()[0])
			l.Fail(err)
			return loadFlock(l, p, runtime.Objects(l, nests))
		},
	}
}

func loadFlock(l *runtime.Loader, p params, nests *runtime.Set[nest]) error {
	if len(l.Members()) > 1 || nests.Len() == 0 || l.Bundle().Up != scene.UpZ {
		return errors.New("a flock needs one member, at least one nest, and z up")
	}
	f := &flock{params: p, world: ecs.NewWorld(), woods: l.Members()[0], food: &pantry{}}
	scheduler, err := f.register()
	if err != nil {
		return err
	}
	f.attached = l.Attach("birds", scheduler)
	l.On(runtime.Start, func(t *runtime.Tick) error {
		for _, n := range nests.Rows() {
			for range n.Birds {
				f.hatch(t.Positions()[n.Object], f.random.Write().Between(0.5, 1))
			}
		}
		return nil
	})
	l.On(runtime.Step, f.attached.Update)

	f.hatched = runtime.NewEvent[sighting](l, "hatched")
	f.starved = runtime.NewEvent[sighting](l, "starved")
	f.caught = runtime.NewEvent[sighting](l, "caught")
	f.pairs = l.Counter("pairs_compared")
	f.declareSprites(l)
	l.Describe(func() any { return map[string]int{"birds": f.birds.Len()} })
	runtime.Offer(l, "size", f.birds.Len)
	l.Prepare(func() error { // a scene may have no hawks, and no food
		if hawks, ok := runtime.Capability[*runtime.Set[hawk]](l, "hawks.all"); ok {
			f.hawks = hawks.Rows()
		}
		if food, ok := runtime.Capability[*pantry](l, "food.pantry"); ok {
			f.food = food
		}
		return nil
	})
	return nil
}

// register declares what the birds' world holds, and returns its systems.
func (f *flock) register() (*ecs.Scheduler, error) {
	var errs [5]error
	f.position, errs[0] = ecs.Register[geom.Vec3](f.world, "position")
	f.velocity, errs[1] = ecs.Register[geom.Vec3](f.world, "velocity")
	f.energy, errs[2] = ecs.Register[float64](f.world, "energy")
	f.random, errs[3] = ecs.RegisterResource(f.world, "random", runtime.NewRandom(uint64(f.Seed)))
	f.birds, errs[4] = f.world.Query(f.position, f.velocity, f.energy)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	scheduler := ecs.NewScheduler(f.world)
	for _, s := range []ecs.System{
		f.each("steer", f.steer), f.each("fly", f.fly), drain("tire", f.energy, f.Hunger),
		f.each("feed", f.feed), f.each("die", f.die), f.each("breed", f.breed),
	} {
		if _, err := scheduler.Register(s); err != nil {
			return nil, err
		}
	}
	return scheduler, nil
}

// each returns a system of the birds' world that calls fn for every bird.
func (f *flock) each(name string, fn func(*runtime.Tick, ecs.Entity)) ecs.System {
	update := func(c *ecs.Context) error { return f.visit(c.Group(), fn) }
	return ecs.System{Name: name, Requires: []ecs.Term{f.position, f.velocity, f.energy}, Update: update}
}

func (f *flock) visit(birds *ecs.Query, fn func(*runtime.Tick, ecs.Entity)) error {
	for bird := range birds.Entities() {
		fn(f.attached.Tick(), bird)
	}
	return nil
}

// declareSprites keeps a table with a pose for each bird, for whatever draws the game.
func (f *flock) declareSprites(l *runtime.Loader) {
	sprites := runtime.NewTable[geom.Pose](l, "sprites", runtime.Derived())
	l.On(runtime.Render, func(t *runtime.Tick) error {
		sprites.Resize(t, 0)
		for bird := range f.birds.Entities() {
			v, _ := f.velocity.Get(bird)
			sprites.Append(t, geom.Pose{Position: f.place(bird), Rotation: geom.AxisAngle(geom.Vec3{Z: 1}, geom.Atan2(v.Y, v.X))})
		}
		return nil
	})
}

func (f *flock) place(bird ecs.Entity) geom.Vec3 {
	at, _ := f.position.Get(bird)
	return at
}
