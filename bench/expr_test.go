package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

// formula is a kernel, and the loop that a Go programmer would write for it.
type formula struct {
	name, kernel string
	plain        func(position, drift []geom.Vec3, time float64)
}

func formulas() []formula {
	const dt = 1.0 / 60
	return []formula{
		{"drift", `set: position, to: "position + drift*dt"`, func(p, drift []geom.Vec3, _ float64) {
			for i := range p {
				p[i] = p[i].AddScaled(drift[i], dt)
			}
		}},
		{"wave", `set: position.z, to: "2 + 0.5*sin(time + 0.1*position.x) * cos(0.1*position.y)"`, func(p, _ []geom.Vec3, time float64) {
			for i := range p {
				p[i].Z = 2 + float64(0.5*geom.Sin(time+float64(0.1*p[i].X))*geom.Cos(0.1*p[i].Y))
			}
		}},
		{
			"chase", `set: position, to: 'position + unit(object("object_0").position - position)*dt', when: 'distance(position, object("object_0").position) > 150'`,
			func(p, _ []geom.Vec3, _ float64) {
				goal := p[0]
				for i := range p {
					if gap := goal.Sub(p[i]); gap.Len() > 150 {
						p[i] = p[i].AddScaled(gap.Unit(), dt)
					}
				}
			},
		},
		{"bowl", `set: position.z, to: "clamp(0.01*(position.x^2 + position.y^2) - time, 0, 100)"`, func(p, _ []geom.Vec3, time float64) {
			for i := range p {
				p[i].Z = min(max(float64(0.01*(float64(p[i].X*p[i].X)+float64(p[i].Y*p[i].Y)))-time, 0), 100)
			}
		}},
	}
}

// BenchmarkExpression steps one kernel over 100,000 objects on one worker, alternating with the same
// formula in Go, and reports the fastest time of each. The kernel's time is that of the whole step,
// including the runtime's check for NaNs.
func BenchmarkExpression(b *testing.B) {
	const objects = 100_000
	for _, f := range formulas() {
		b.Run(f.name, func(b *testing.B) {
			crowd := newCrowd(objects, 0)
			manifest := filepath.Join(filepath.Dir(crowd.parquet(b, false)), scene.ManifestName)
			must(b, os.WriteFile(manifest, fmt.Appendf(nil, `members:
  - {id: scene, objects: crowd.parquet}
  - {id: rules, variables: [{name: drift, objects: "*", value: position/64}], kernels: [{objects: "*", %s}]}`, f.kernel), 0o600))
			project, err := scene.Build(manifest, scene.Options{Roles: systems.Builtin().Roles()})
			must(b, err)
			w, err := runtime.Load(b.Context(), project.Bundle, systems.Builtin(), runtime.Options{Workers: 1})
			must(b, err)
			for i, p := range crowd.position {
				crowd.velocity[i] = p.Scale(1.0 / 64)
			}
			var plain, ours []float64
			tick := 0
			for b.Loop() {
				plain = append(plain, millisEach(1, func() {
					tick++
					f.plain(crowd.position, crowd.velocity, float64(tick)/60)
				}))
				ours = append(ours, millisEach(1, func() { must(b, w.Step(state.Input{})) }))
			}
			if !slices.Equal(w.Frame().Positions(), crowd.position) {
				b.Fatal("the baseline does other arithmetic")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(slices.Min(plain)*1e6/objects, "ns/go-row")
			b.ReportMetric(slices.Min(ours)*1e6/objects, "ns/kernel-row")
			b.ReportMetric(slices.Min(ours)/slices.Min(plain), "ratio")
		})
	}
}
