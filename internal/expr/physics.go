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
	name, ok := c.onlyText(n, args, "the name of a joint", `joint("elbow")`)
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
	return c.parts("a joint", readings.Info().Layout, 0, func(part int) id {
		return c.read(func(*runtime.View) float64 {
			if row >= readings.Len() { // physics has yet to make tick 0
				return 0
			}
			return readings.Value(row).Float(part)
		})
	})
}

// survey goes through what touches, and keeps a number for each object.
type survey struct {
	touches physics.Touches
	others  []bool    // by row, those that touching asks about; nil to measure depth
	values  []float64 // by row
	marked  []scene.Row
	most    float64

	// Made once, since making either would allocate in every tick.
	contacts  iter.Seq[physics.Touch]
	overlaps  iter.Seq2[scene.Row, scene.Row]
	onContact func(physics.Touch) bool
	onOverlap func(a, b scene.Row) bool
}

func (c *compiler) newSurvey(n ast.Node, name string) *survey {
	touches, found := runtime.Capability[physics.Touches](c.l, physics.TouchesName)
	if !found {
		c.hint(n, "add a member with bodies; distance() needs none", "%s needs physics, and the scene has none", name)
		return nil
	}
	s := &survey{touches: touches, values: make([]float64, c.l.Bundle().Len())}
	s.onContact, s.onOverlap = s.contact, s.pair
	return s
}

// run returns the greatest of the numbers.
func (s *survey) run(v *runtime.View) float64 {
	if s.contacts == nil {
		s.contacts, s.overlaps = s.touches.Contacts(v), s.touches.Overlaps(v)
	}
	for _, row := range s.marked {
		s.values[row] = 0
	}
	s.marked, s.most = s.marked[:0], 0
	if s.contacts(s.onContact); s.others != nil {
		s.overlaps(s.onOverlap)
	}
	return s.most
}

func (s *survey) contact(t physics.Touch) bool {
	if s.others != nil {
		return s.pair(t.A, t.B)
	}
	s.raise(t.A, t.Depth)
	s.raise(t.B, t.Depth)
	return true
}

func (s *survey) pair(a, b scene.Row) bool {
	s.raise(a, truth(s.others[b]))
	s.raise(b, truth(s.others[a]))
	return true
}

func (s *survey) raise(row scene.Row, to float64) {
	if to > s.values[row] {
		if s.values[row] == 0 {
			s.marked = append(s.marked, row)
		}
		s.values[row], s.most = to, max(s.most, to)
	}
}

// surveyed emits a survey's number for one object, or with NoRow for the scope's own.
func (c *compiler) surveyed(s *survey, of scene.Row) id {
	done := c.read(s.run)
	switch {
	case of != scene.NoRow:
		return c.read(func(*runtime.View) float64 { return s.values[of] }, done)
	case c.scope.Objects == nil:
		return done
	}
	return c.point(func(first int) Column { return Column{Data: s.values[first:], Step: 1} }, done)
}

func (c *compiler) touching(n ast.Node, of scene.Row, args []ast.Node) value {
	glob, ok := c.onlyText(n, args, "a glob", `touching("wall_*")`)
	if !ok || of == scene.NoRow && !c.needObject(n, "touching") {
		return value{}
	}
	rows, s := c.match(args[0], glob), c.newSurvey(n, "touching")
	if c.err != nil {
		return value{}
	}
	s.others = make([]bool, len(s.values))
	for _, row := range rows {
		s.others[row] = true
	}
	c.needReach(n, s, of, rows, "touch "+strconv.Quote(glob))
	return boolean(c.surveyed(s, of))
}

func (c *compiler) penetration(n ast.Node, of scene.Row) value {
	s := c.newSurvey(n, "penetration")
	if s == nil {
		return value{}
	}
	c.needReach(n, s, of, c.l.Bundle().Match("*"), "have a penetration")
	return number(c.surveyed(s, of))
}
