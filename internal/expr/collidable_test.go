package expr_test

import (
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/fault"
)

func TestObjectsThatCanNeverTouchAreRejected(t *testing.T) {
	const dynamic, kinematic, static, sensor = "body: dynamic", "body: kinematic", "body: static", ", sensor: true"
	for _, c := range []struct {
		a, b, glob, source string
		observer           bool
		refusal            string
	}{
		{dynamic, static, "a", `touching("b") or penetration > 0`, true, ""},
		{kinematic, static + sensor, "a", `touching("b")`, true, ""},
		{kinematic + sensor, static, "a", `touching("*")`, true, ""},
		{kinematic, static, "a", `touching("b")`, true, `"a" can never touch "b": neither is dynamic`},
		{kinematic, kinematic, "", `object("a").touching("b")`, false, "neither is dynamic"},
		{static, static + sensor, "a", `touching("b")`, true, "neither is dynamic"},
		{dynamic + sensor, static + sensor, "a", `touching("b")`, true, "sensors do not see"},
		{dynamic + ", mask: 2", static, "a", `touching("b")`, true, "layers"},
		{dynamic, static, "a", `touching("ghost")`, true, "no other body's collider"},
		{dynamic, static, "a", `touching("a")`, true, "no other body's collider"},
		{dynamic, static, "*", `touching("b")`, true, `"ghost" can never touch "b": it has no collider`},
		{dynamic, static, "*", `touching("b")`, false, ""},
		{dynamic, static, "?", `touching("b")`, true, ""},
		{kinematic, static, "", `any("*", touching("b"))`, false, "can never touch"},
		{dynamic, static + sensor, "a", "penetration", true, "no depth"},
		{kinematic, static, "a", "penetration", true, "can never have a penetration"},
		{kinematic, static, "", "penetration", true, "always 0"},
		{dynamic, static, "", "penetration", true, ""},
	} {
		p := &probe{glob: c.glob, source: c.source, scope: expr.Scope{Observer: c.observer}}
		manifest := "members:\n- objects: [{oid: a}, {oid: b}, {oid: ghost}]\n- bodies: [{oid: a, " + c.a + "}, {oid: b, " + c.b + "}]"
		if c.refusal == "" {
			testscene.Build(t, p.registry(), manifest).Load(t, 1)
			continue
		}
		f := fault.From(testscene.Refusal(t, p.registry(), manifest), fault.Run)
		if f.Place != "rules.csv:7" || f.Hint == "" || !strings.Contains(f.Message, c.refusal) {
			t.Errorf("%v: the error is %v, with the hint %q", c, f, f.Hint)
		}
	}
}
