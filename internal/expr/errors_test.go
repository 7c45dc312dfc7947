package expr_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

type errorCase struct{ glob, source, message, hint string }

func errorCases() []errorCase {
	return []errorCase{
		{"a", "1 + posizion.x", "to: there is no \"posizion\", at column 5 of `1 + posizion.x`", `did you mean "position"?`},
		{"a", `"é" == position.q`, `"é" is no color, at column 1`, "object("},
		{"a", `let é = 1; position.q`, `a vector has no "q", at column 21`, "x, y, z"},
		{"a", "2 +", "ends too soon, at column 4", "brackets"},
		{"a", "max(1", "ends too soon", "single quotes"},
		{"a", "not position.z > 1", "no not number", "not (…)"},
		{"a", "position[2]", "go by name", "write .z"},
		{"a", "position[3]", "go by name", ".x, .y, .z"},
		{"a", "tanh(1)", `no function "tanh"`, "exp(2*x)"},
		{"a", "tick = 2", "column 6", "=="},
		{"a", " ", "empty", "write one"},
		{"a", "sine(1)", `no function "sine"`, "did you mean"},
		{"a", "normalize(position)", "no function", `"unit"`},
		{"a", "position + 1", "no vector + number, at column 10", "vector + vector"},
		{"a", "sin()", "no sin()", "sin(number)"},
		{"a", "1 ? 2 : 3", "no number ? number : number", "bool ? number : number"},
		{"a", "1 in [1, 2, 3]", "no operator in", "the operators are"},
		{"a", "[1, 2]", "expected 3 or 4", "[x, y, z]"},
		{"a", "{a: 1}", "no part of the language", "an expression has"},
		{"a", "position.length()", "no method", "length(v)"},
		{"a", "b.position", `no "b"`, `object("b")`},
		{"a", "steer", `no "steer"`, `action("steer")`},
		{"a", `object("wal").position`, "column 8", "wall"},
		{"a", `object("b")`, "an object is no value", "position"},
		{"a", `object(1).position`, "expected an oid", "quotes"},
		{"a", `object("wall").velocity`, `"wall" has no velocity`, "table"},
		{"", "position.z", "position needs an object", "object("},
		{"", `count("c*")`, `no object matches "c*"`, "glob"},
		{"", `sum("*", alive)`, "sum takes a number", "number(b)"},
		{"", `let t = time; sum("*", t)`, "outside this aggregate", "inside"},
		{"a", "color.r", "in no hash", "only checks"},
		{"a", `touching("b")`, "needs physics", "bodies"},
		{"a", `joint("knee").speed`, `no joint "knee"`, "no joints"},
		{"a", `pressed("steer")`, "steer is an axis", "!= 0"},
		{"a", `action("Fire")`, "cannot be named", "lower-case"},
		{"a", `seat(-1).fire`, "number of a seat", "from 0"},
		{"a", strings.Repeat("1+", expr.MaxLength), "the limit is 4096", "variables"},
		{"a", strings.Repeat("-", expr.MaxDepth) + "1", "levels deep", "variables"},
	}
}

func TestErrorsHaveAPlaceAndAHint(t *testing.T) {
	for _, m := range errorCases() {
		err := testscene.Refusal(t, (&probe{glob: m.glob, source: m.source}).registry(), yard)
		if err == nil {
			t.Errorf("%s is accepted", m.source)
		} else if f := fault.From(err, fault.Run); f.Place != "rules.csv:7" || !strings.Contains(f.Message, m.message) || !strings.Contains(f.Hint, m.hint) {
			t.Errorf("%.40s: the error is %q with the hint %q, want %q and %q", m.source, err, f.Hint, m.message, m.hint)
		}
	}
}

func TestAnObserverDeclaresNoAction(t *testing.T) {
	p := &probe{source: `action("steer") + action("stear")`, scope: expr.Scope{Observer: true}}
	testscene.ExpectMention(t, testscene.Refusal(t, p.registry(), yard), `no system declares "stear" of seat 0, at column 26`)
}

func FuzzCompile(f *testing.F) {
	for _, m := range errorCases() {
		f.Add(m.source[:min(len(m.source), 80)])
	}
	f.Add(`let o = object("bob"); o.touching("*") ? sum("b*", gear.hub * random(1, 2)) : slerp(rotation, [0, 0, 1, 1], joint("rail").force) * up`)
	f.Add(`0 < seat(2).x % penetration <= max("*", authored.color.r, 1) | abs() and rest.still != count("*")`)
	g := generator{rand.New(rand.NewPCG(1, 2))}
	for range 8 { // mutations of valid expressions reach more of the compiler than mutations of invalid ones
		f.Add(g.number(2).text)
		f.Add(g.vector(2).text)
	}
	p := &probe{glob: "b*", scope: expr.Scope{Unhashed: true}}
	built := testscene.Build(f, p.registry(), pile)
	f.Fuzz(func(t *testing.T, source string) {
		p.source = source
		w, err := runtime.Load(t.Context(), built.Bundle, built.Registry, runtime.Options{Workers: 1})
		if err != nil {
			if e := fault.From(err, fault.Run); e.Place != "rules.csv:7" || e.Hint == "" {
				t.Fatalf("%q: %v, with the hint %q", source, err, e.Hint)
			}
			return
		}
		defer w.Close()
		if err := w.Step(state.Input{}); err != nil {
			t.Fatal(err)
		}
	})
}
