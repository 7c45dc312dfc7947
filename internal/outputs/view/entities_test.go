package view

import (
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/testing/browser"
	"github.com/lsd/lsd/internal/testing/skirmish"
	"github.com/lsd/lsd/pkg/systems"
)

func TestReportedEntitiesSurviveThinning(t *testing.T) {
	crowd := func(hurt int32) Trace {
		return Trace{"crowd", skirmish.Open(t, func(s *skirmish.State) {
			for id := range int32(3000) {
				s.Units = append(s.Units, skirmish.Unit{ID: 10_000 + id, X: id})
			}
			last := len(s.Units) - 1
			s.Units[last-1].HP, s.Units[last].HP = hurt, hurt // neighbours, so that an even sample cannot have both by chance
		})}
	}
	w := writeBuiltin(t, MinSize, crowd(0), crowd(1))
	if !slices.Equal(w.highlighted(), []string{"units/#12998", "units/#12999"}) || len(w.Objects) > 1100 || len(w.summary.Warnings) == 0 {
		t.Errorf("%d objects are shown, and %q highlighted, with the warnings %v", len(w.Objects), w.highlighted(), w.summary.Warnings)
	}
}

func TestAGlobChoosesEntities(t *testing.T) {
	w := write(t, systems.Builtin(), Request{Traces: []Trace{{"a", skirmish.Open(t, nil)}}, Object: "units/#*7*"})
	if !slices.Equal(w.Objects, []string{"units/#7", "units/#4711"}) {
		t.Errorf("the page has %q", w.Objects)
	}
}

func aProgram(t *testing.T, b browser.Tab) {
	b = open(t, b, writeBuiltin(t, 0, Trace{"a", skirmish.Open(t, nil)}), "")
	b.Press(browser.End)
	b.ExpectText(`#globals [data-field="sim.gold"] .value`, "2")
	search(b, "tower")
	b.ExpectText("#about", "box, sphere · moved by sim/movement")
	b.ExpectText(`#fields [data-field="armor"] .value`, "2.5")
	b.Press(browser.Escape)

	picture := b.Box("#picture")
	var red []point // the tower's red shape is all that is red
	s := b.Screen()
	for y := picture.Y; y < picture.Y+picture.Height-100; y += 4 { // above the axes
		for x := picture.X; x < picture.X+picture.Width; x += 4 {
			if c := s.Pixel(point{X: x, Y: y}); c.Near(rgb{0xe0, 0, 0}, 0x30) {
				red = append(red, point{X: x, Y: y})
			}
		}
	}
	if len(red) == 0 {
		t.Fatal("the red shape is not drawn")
	}
	b.Click(red[len(red)/2])
	b.ExpectText("#object", "tower")

	browser.Eval[string](b, `location.hash = %q`, "object=units/%234711")
	b.ExpectText("#object", "units/#4711")
	b.ExpectText(`#fields [data-field="position"] .own`, "4|3|0")
	b.ExpectText(`#fields [data-field="hp"] .value`, "99.5")
	b.Press(browser.Home)
	b.ExpectText(`#fields [data-field="alive"] .value`, "false")
	b.ExpectText(`#fields [data-field="hp"] .value`, "—")
	b.ExpectText(`#fields [data-field="position"] .own`, "—|—|—")
	b.Press(browser.Escape)
	b.ClickOn(`#globals [data-field="sim.grid"] button`)
	b.ExpectText(`#globals .open dt:last-of-type`, "2.7")
}
