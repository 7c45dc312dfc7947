package render

import (
	"image/color"
	"testing"

	"github.com/lsd/lsd/internal/testing/skirmish"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
)

func TestShapesFollowTheirObjectAndRowsComeAndGo(t *testing.T) {
	const none, rock, tower, units = scene.NoRow, 0, 1, 2
	reader := skirmish.Open(t, nil)
	player := replay.NewPlayer(t.Context(), reader, replay.Options{})
	r, err := New(reader.Header().Bundle, Options{Workers: 1})
	must(t, err)
	env := r.Env(0)
	hue := func(c color.RGBA) string {
		dominant := [3]bool{c.R/2 > max(c.G, c.B), c.G/2 > max(c.R, c.B), c.B/2 > max(c.R, c.G)}
		return map[[3]bool]string{{true}: "red", {1: true}: "green", {2: true}: "blue"}[dominant]
	}
	expect := func(p *Picture, x, y int, row scene.Row, want string) { // x and y are in metres
		t.Helper()
		if got, shade := p.row(100+10*x, 100-10*y), hue(p.Color.RGBAAt(100+10*x, 100-10*y)); got != row || shade != want {
			t.Errorf("tick %d has row %d in %q at (%d, %d), expected %d in %q", p.Tick, got, shade, x, y, row, want)
		}
	}
	for _, tick := range []int64{0, 2, 4, 0} {
		frame, err := player.Frame(tick)
		must(t, err)
		p := drawFrame(t, env, frame, above())
		expect(p, -4, 0, rock, "")
		expect(p, 0, 2, tower, "red")
		expect(p, 0, 0, tower, "green")
		expect(p, 1, 0, none, "") // the tower's own mesh and scale would reach here
		expect(p, int(tick/2), -3, units, "blue")
		if tick < 4 {
			expect(p, -2, -3, units, "blue")
		} else {
			expect(p, -2, -3, none, "")
		}
		if tick >= 2 {
			expect(p, 4, 3, units, "blue")
		} else {
			expect(p, 4, 3, none, "")
		}
	}
	env.UnsetTime()
	must(t, env.Commit(above()))
	expect(env.Read(), 0, 2, tower, "red")
	expect(env.Read(), 0, -3, none, "")
}
