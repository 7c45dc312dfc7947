package bench

import (
	"bytes"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/lsd/lsd/internal/testing/playclient"
)

// BenchmarkPlayInput plays yard in real time. Each time a tick arrives it sends an input, as a page
// does, and sees whether the very next tick has it.
func BenchmarkPlayInput(b *testing.B) {
	const inputs = 100 // in one round
	page := playclient.Start(b, "--example", "yard").Connect(b)
	page.Send(`{"op": "ready"}`)
	page.Until(func() bool { return page.Last() > 0 })
	var waits []float64
	inNext := 0
	for b.Loop() {
		for i := range inputs {
			way, tick, sent := float64(1-2*(i%2)), page.Last(), time.Now()
			page.Send(`{"op": "hold", "values": {"move_x": %v}}`, way)
			page.Until(func() bool { return page.Status.Values[0] == way })
			waits = append(waits, 1000*time.Since(sent).Seconds())
			before, _ := page.Position(0, "ball", tick)
			after, _ := page.Position(0, "ball", tick+1)
			if (after[0]-before[0])*way > 0 {
				inNext++
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*float64(inNext)/float64(len(waits)), "%-next")
	b.ReportMetric(median(waits), "ms")
}

// BenchmarkPlayEdit plays a minute of yard, with a turn in every second. It then saves the manifest with
// another speed, and waits until a page has every tick of the new run.
func BenchmarkPlayEdit(b *testing.B) {
	b.Chdir(b.TempDir())
	if made := playclient.Run(b, "init", "yard"); !made.OK {
		b.Fatal(made.Text)
	}
	manifest, err := os.ReadFile("yard/scene.yaml")
	must(b, err)
	page := playclient.Start(b, "yard", "-o", "played.lsdt").Connect(b)
	for second := range 60 {
		page.Send(`{"op": "hold", "values": {"move_x": %d, "move_y": %d}}`, 1-second%4/2*2, 1-(second+1)%4/2*2)
		page.Step(60)
	}
	var seconds []float64
	for b.Loop() {
		scenes, saved := page.Scenes, time.Now()
		must(b, os.WriteFile("yard/scene.yaml", bytes.Replace(manifest, []byte("speed: 2"), fmt.Append(nil, "speed: ", 3+len(seconds)), 1), 0o644))
		page.Until(func() bool { return page.Scenes > scenes && len(page.Runs[0].Ticks) == 3601 })
		seconds = append(seconds, time.Since(saved).Seconds())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(seconds), "s")
}
