package expr

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"github.com/expr-lang/expr/ast"

	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// joint compiles joint("name") to a namespace of that joint's readings.
func (c *compiler) joint(n ast.Node, args []ast.Node) value {
	name, ok := c.stringArgument(n, args, "the name of a joint", `joint("elbow")`)
	if !ok {
		return value{}
	}
	names, err := joint.Names(c.l.Bundle())
	_, found := c.l.Field(physics.System, joint.Field)
	row := slices.Index(names, name)
	if err != nil || !found || row < 0 {
		_ = c.fail(args[0], "there is no joint %q", name).Hintf("the scene has no joints").Suggest(name, names)
		return value{}
	}
	// The readings are the parts of up to three fields, as version 1 of physics has only the first.
	var layout ecs.Layout
	var readers []func(*runtime.View) float64
	for _, field := range []string{joint.Field, joint.ExtraField, joint.EnabledField} {
		rows, declared := c.l.Field(physics.System, field)
		if !declared {
			continue
		}
		for i, part := range rows.Info().Layout {
			part.Name = cmp.Or(part.Name, "enabled")
			layout = append(layout, part)
			readers = append(readers, func(*runtime.View) float64 {
				if row >= rows.Len() { // physics has not filled in tick 0 yet
					return 0
				}
				return rows.Value(row).Float(i)
			})
		}
	}
	return c.fromLayout("a joint", layout, 0, func(part int) valueID { return c.emitUniform(readers[part]) })
}

// contactQuery implements touching() and penetration. Once a tick it scans the contacts of physics and
// computes a value for each object: 0 or 1 for touching(), and the greatest depth in metres for
// penetration.
type contactQuery struct {
	touches physics.Touches
	others  []bool      // by row, whether the glob of touching() matches; nil for penetration
	values  []float64   // by row
	dirty   []scene.Row // the rows whose value is not 0
	largest float64

	// The iterators and callbacks are cached, because creating them would allocate in every tick.
	contacts  iter.Seq[physics.Touch]
	overlaps  iter.Seq2[scene.Row, scene.Row]
	onContact func(physics.Touch) bool
	onOverlap func(a, b scene.Row) bool
}

func (c *compiler) newContactQuery(n ast.Node, name string) *contactQuery {
	touches, found := runtime.Capability[physics.Touches](c.l, physics.TouchesName)
	if !found {
		c.failWithHint(n, "add a member with bodies; distance() needs none", "%s needs physics, and the scene has none", name)
		return nil
	}
	query := &contactQuery{touches: touches, values: make([]float64, c.l.Bundle().Len())}
	query.onContact, query.onOverlap = query.recordContact, query.recordPair
	return query
}

// run recomputes the values, and returns the largest.
func (query *contactQuery) run(v *runtime.View) float64 {
	if query.contacts == nil {
		query.contacts, query.overlaps = query.touches.Contacts(v), query.touches.Overlaps(v)
	}
	for _, row := range query.dirty {
		query.values[row] = 0
	}
	query.dirty = query.dirty[:0]
	query.largest = 0
	query.contacts(query.onContact)
	if query.others != nil {
		query.overlaps(query.onOverlap)
	}
	return query.largest
}

func (query *contactQuery) recordContact(t physics.Touch) bool {
	if query.others != nil {
		return query.recordPair(t.A, t.B)
	}
	query.recordMax(t.A, t.Depth)
	query.recordMax(t.B, t.Depth)
	return true
}

func (query *contactQuery) recordPair(a, b scene.Row) bool {
	query.recordMax(a, boolToFloat(query.others[b]))
	query.recordMax(b, boolToFloat(query.others[a]))
	return true
}

func (query *contactQuery) recordMax(row scene.Row, to float64) {
	if to > query.values[row] {
		if query.values[row] == 0 {
			query.dirty = append(query.dirty, row)
		}
		query.values[row] = to
		query.largest = max(query.largest, to)
	}
}

// emitContactQuery emits a query's value for one object, or for each of the scope's objects if object
// is NoRow. In a scope without objects it emits the largest value in the world.
func (c *compiler) emitContactQuery(query *contactQuery, object scene.Row) valueID {
	done := c.emitUniform(query.run)
	switch {
	case object != scene.NoRow:
		return c.emitUniform(func(*runtime.View) float64 { return query.values[object] }, done)
	case c.scope.Objects == nil:
		return done
	}
	return c.emitAlias(func(first int) Column { return Column{Data: query.values[first:], Stride: 1} }, done)
}

func (c *compiler) touching(n ast.Node, object scene.Row, args []ast.Node) value {
	glob, ok := c.stringArgument(n, args, "a glob", `touching("wall_*")`)
	if !ok || object == scene.NoRow && !c.requireObject(n, "touching") {
		return value{}
	}
	rows, query := c.matchGlob(args[0], glob), c.newContactQuery(n, "touching")
	if c.err != nil {
		return value{}
	}
	query.others = make([]bool, len(query.values))
	for _, row := range rows {
		query.others[row] = true
	}
	c.requireCanTouch(n, query, object, rows, "touch "+strconv.Quote(glob))
	return boolean(c.emitContactQuery(query, object))
}

func (c *compiler) penetration(n ast.Node, object scene.Row) value {
	query := c.newContactQuery(n, "penetration")
	if query == nil {
		return value{}
	}
	c.requireCanTouch(n, query, object, c.l.Bundle().Match("*"), "have a penetration")
	return number(c.emitContactQuery(query, object))
}
