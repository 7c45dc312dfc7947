package bench

import (
	"testing"

	"github.com/lsd/lsd/internal/testing/benchscenes"
	"github.com/lsd/lsd/pkg/render"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

// BenchmarkRender draws the standard scenes at 640×480 as lsd render does: with automatic framing,
// shadows and anti-aliasing. It times Update, Commit and Read, and reports medians. It alternates
// between two ticks of the fall, so that every body moves before every picture.
func BenchmarkRender(b *testing.B) {
	for _, c := range []struct{ name, table string }{{"pile", benchscenes.Pile(16, 16)}, {"spheres", benchscenes.Spheres(16, 16)}} {
		b.Run(c.name, func(b *testing.B) {
			w := physicsWorld(b, physicsScene(b, c.table, false), runtime.Options{})
			var frames [2]*state.Frame
			for i := range frames {
				hashedTicks(b, w, 10)
				frames[i] = w.Frame().Clone()
			}
			ways := []func() float64{
				pictureMillis(b, frames, render.Options{Workers: 2}, render.Color),
				pictureMillis(b, frames, render.Options{Workers: 2, NoCulling: true}, render.Color),
				pictureMillis(b, frames, render.Options{Workers: 1}, render.Color),
				pictureMillis(b, frames, render.Options{Workers: 2}, render.Depth|render.Segmentation),
			}
			times := make([][]float64, len(ways))
			for b.Loop() {
				for i, draw := range ways {
					times[i] = append(times[i], draw())
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(times[0]), "ms/picture")
			b.ReportMetric(median(times[1]), "ms/unculled")
			b.ReportMetric(median(times[1])/median(times[0]), "unculled-ratio")
			b.ReportMetric(median(times[2]), "ms/one-worker")
			b.ReportMetric(median(times[3]), "ms/depth+segmentation")
		})
	}
}

func pictureMillis(b *testing.B, frames [2]*state.Frame, options render.Options, outputs render.Outputs) func() float64 {
	b.Helper()
	r, err := render.New(frames[0].Bundle, options)
	must(b, err)
	framing := r.NewFraming(640, 480)
	must(b, framing.Add(frames[0]))
	shot, env, drawn := render.Shot{Camera: framing.Camera(), Width: 640, Height: 480, Outputs: outputs}, r.Env(0), 0
	return func() float64 {
		millis := millisEach(1, func() {
			must(b, env.Update(frames[drawn%2]))
			must(b, env.Commit(shot))
			env.Read()
		})
		drawn++
		if r.Stats().Drawn != drawn {
			b.Fatal("a picture was not drawn")
		}
		return millis
	}
}
