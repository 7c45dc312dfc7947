package expr

import (
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// seat compiles seat(N) to a namespace of that seat's actions.
func (c *compiler) seat(n ast.Node, args []ast.Node) value {
	var literal *ast.IntegerNode
	if len(args) == 1 {
		literal, _ = args[0].(*ast.IntegerNode)
	}
	if literal == nil || literal.Value > scene.MaxSeat {
		return c.failWithHint(n, "write seat(1).move_x; seats count from 0", "expected the number of a seat")
	}
	return value{namespace: &namespace{
		description: "a seat", names: listOf("an action's name", "action()", "held()", "pressed()", "released()"),
		attribute: func(at ast.Node, name string) (value, bool) { return c.action(at, literal.Value, "action", name), true },
		method: func(at ast.Node, accessor string, args []ast.Node) (value, bool) {
			if !slices.Contains([]string{"action", "held", "pressed", "released"}, accessor) {
				return value{}, false
			}
			return c.actionCall(at, literal.Value, accessor, args), true
		},
	}}
}

func (c *compiler) actionCall(n ast.Node, seat int, accessor string, args []ast.Node) value {
	name, ok := c.stringArgument(n, args, "the name of an action", accessor+`("jump")`)
	if !ok {
		return value{}
	}
	return c.action(args[0], seat, accessor, name)
}

// action compiles a read of an action. accessor is "action", "held", "pressed" or "released", and the
// last three need a button. Unless the scope is an observer, the read also declares the action.
func (c *compiler) action(n ast.Node, seat int, accessor, name string) value {
	switch {
	case !ValidName(name):
		return c.failWithHint(n, NameRule, "an action cannot be named %q", name)
	case slices.Contains([]string{"tick", "time", "seat", "command", "payload"}, name):
		return c.failWithHint(n, "that is a column of the inputs table; choose another name", "an action cannot be named %q", name)
	}
	if accessor != "action" && !c.scope.Observer && !slices.Contains(c.l.Actions(), state.Action{Seat: seat, Name: name, Kind: state.Axis}) {
		c.l.Button(seat, name)
	} else if !c.scope.Observer {
		c.l.Action(seat, name)
	}
	a := c.l.Overhear(seat, name, func(kind state.ActionKind) error {
		if err := c.checkAction(n, seat, accessor, name, kind); err != nil {
			return err
		}
		return nil
	})
	v := boolean(c.emitUniform(func(v *runtime.View) float64 {
		switch s := a.State(v); {
		case accessor == "pressed":
			return boolToFloat(s.Pressed)
		case accessor == "released":
			return boolToFloat(s.Released)
		case s.Pressed:
			return 1 // a press and release within one tick counts as held
		default:
			return s.Value
		}
	}))
	if accessor == "action" {
		v.typ = Number
	}
	return v
}

// checkAction runs once all systems have declared their actions. kind is "" if none has declared this one.
func (c *compiler) checkAction(n ast.Node, seat int, accessor, name string, kind state.ActionKind) *fault.Error {
	at := n.Location().From
	switch {
	case kind == "":
		var names []string
		for _, a := range c.l.Actions() {
			if a.Seat == seat {
				names = append(names, a.Name)
			}
		}
		err := c.errorAt(at, "no system declares %q of seat %d", name, seat).
			Hintf("a check, a readout or a sound only watches, since a new action would change the hashes; use it in a kernel first")
		if _, near := fault.Nearest(name, names); near {
			err = err.Suggest(name, names)
		}
		return err
	case kind == state.Axis && accessor != "action":
		return c.errorAt(at, "%s is an axis, and %s() takes a button", name, accessor).Hintf("write action(%q) != 0", name)
	}
	return nil
}
