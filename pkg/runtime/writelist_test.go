package runtime_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

// crowdedFields are two fields among hundreds, of the object ball and of the world.
type crowdedFields struct {
	l        *runtime.Loader
	ball     *runtime.Set[scene.Row]
	velocity *runtime.Column[geom.Vec3]
	world    runtime.Value[float64]
}

// atTick2 registers a write, and a later task that hides it from any check but the one between them.
func (c crowdedFields) atTick2(write func(*runtime.Tick)) {
	c.l.On(runtime.Step, func(t *runtime.Tick) error {
		if t.Tick == 2 {
			write(t)
		}
		return nil
	})
	c.l.On(runtime.After, func(t *runtime.Tick) error {
		*c.world.Write(t), *c.velocity.At(t, 0) = 0, geom.Vec3{}
		return nil
	})
}

func TestANaNAmongManyFieldsIsFoundHoweverItIsWritten(t *testing.T) {
	nan := geom.Vec3{X: math.NaN()}
	for name, c := range map[string]struct {
		field   string
		declare func(c crowdedFields)
	}{
		"a value": {"world", func(c crowdedFields) { c.atTick2(func(t *runtime.Tick) { *c.world.Write(t) = nan.X }) }},
		"a row":   {"velocity", func(c crowdedFields) { c.atTick2(func(t *runtime.Tick) { *c.velocity.At(t, 0) = nan }) }},
		"the first of two": {"velocity", func(c crowdedFields) {
			c.atTick2(func(t *runtime.Tick) { *c.world.Write(t), *c.velocity.At(t, 0) = nan.X, nan })
		}},
		"a scatter": {"velocity", func(c crowdedFields) {
			c.atTick2(func(t *runtime.Tick) { c.velocity.Scatter(t, state.Runs{{0, 1}})[0] = nan })
		}},
		"a span": {"velocity", func(c crowdedFields) {
			c.atTick2(func(t *runtime.Tick) {
				for s := range c.ball.Spans(t) {
					c.velocity.Write(s)[0] = nan
				}
			})
		}},
		"raw bytes": {"world", func(c crowdedFields) {
			raw, _ := c.l.Field("crowd", "world")
			c.atTick2(func(t *runtime.Tick) { copy(raw.Write(t, 0, 1)[6:], []byte{0xff, 0xff}) })
		}},
		"a spawn": {"velocity", func(c crowdedFields) {
			c.atTick2(func(t *runtime.Tick) { t.Spawn("bullet", runtime.Placement{Velocity: &nan}) })
		}},
		"a native system": {"velocity", func(c crowdedFields) {
			c.l.BindNative(func(w *ecs.World) (ecs.System, error) {
				velocity, err := ecs.FindComponent[geom.Vec3](w, "crowd.velocity")
				return ecs.System{Name: "native", Update: func(*ecs.Context) error {
					*velocity.Write(w.At(0)) = nan
					return nil
				}}, err
			})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			crowd := runtime.System{Name: "crowd", Version: 1, Load: func(l *runtime.Loader) error {
				for i := range 200 {
					runtime.PerWorld(l, fmt.Sprint("f", i), 0.0)
				}
				all := runtime.Select(l, []scene.Row{0, 1}, func(row scene.Row) scene.Row { return row })
				c.declare(crowdedFields{l, all, runtime.PerObject[geom.Vec3](all, "velocity", nil), runtime.PerWorld(l, "world", 0.0)})
				return nil
			}}
			const manifest = "{edition: 2, members: [{id: scene, objects: [{oid: ball}]}, {id: bullet, params: {copies: 1}, objects: [{oid: root}]}]}"
			w := testscene.Build(t, systems.Builtin().With(crowd), manifest).Load(t, 1)
			_ = w.Step(state.Input{}) // the next step repeats a failure
			failure, _ := errors.AsType[*state.Failure](w.Step(state.Input{}))
			if failure == nil || failure.Kind != state.NotFinite || failure.Name != c.field {
				t.Errorf("the run ends with %v, expected a NaN in %s", failure, c.field)
			}
		})
	}
}
