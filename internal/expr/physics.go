package expr

import (
	"iter"
	"slices"
	"strconv"

	"github.com/expr-lang/expr/ast"

	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

func (c *compiler) joint(n ast.Node, args []ast.Node) value {
	name, ok := c.stringArgument(n, args, "the name of a joint", `joint("elbow")`)
	if !ok {
		return value{}
	}
	members := slices.DeleteFunc(slices.Clone(c.l.Bundle().Members), func(m *scene.Member) bool { return m.Role != physics.System })
	names, err := joint.Names(scene.Table[joint.Row]("joints"), members)
	readings, found := c.l.Field(physics.System, joint.Field)
	row := slices.Index(names, name)
	if err != nil || !found || row < 0 {
		_ = c.fail(args[0], "there is no joint %q", name).Hintf("the scene has no joints").Suggest(name, names)
		return value{}
	}
	return c.fromLayout("a joint", readings.Info().Layout, 0, func(part int) valueID {
		return c.emitUniform(func(*runtime.View) float64 {
			if row >= readings.Len() { // physics has yet to make tick 0
				return 0
			}
			return readings.Value(row).Float(part)
		})
	})
}

// survey goes through what touches, and keeps a number for each object.
type contactQuery struct {
	touches physics.Touches
	others  []bool    // by row, those that touching asks about; nil to measure depth
	values  []float64 // by row
	dirty   []scene.Row
	largest float64

	// Made once, since making either would allocate in every tick.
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

// run returns the greatest of the numbers.
func (query *contactQuery) run(v *runtime.View) float64 {
	if query.contacts == nil {
		query.contacts, query.overlaps = query.touches.Contacts(v), query.touches.Overlaps(v)
	}
	for _, row := range query.dirty {
		query.values[row] = 0
	}
	query.dirty, query.largest = query.dirty[:0], 0
	if query.contacts(query.onContact); query.others != nil {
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
		query.values[row], query.largest = to, max(query.largest, to)
	}
}

// surveyed emits a survey's number for one object, or with NoRow for the scope's own.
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
