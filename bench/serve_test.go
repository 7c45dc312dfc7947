package bench

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/lsd/lsd/examples"
	"github.com/lsd/lsd/internal/outputs/serve"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

// BenchmarkServe steps the cartpole scene through two pipes, waiting for each reply as a client does.
// It alternates with taking the same steps directly in Go.
func BenchmarkServe(b *testing.B) {
	const lines = 500 // in one timed round
	project, err := scene.Build("cartpole", scene.Options{Roles: systems.Builtin().Roles(), FS: examples.FS()})
	must(b, err)
	for _, envs := range []int{1, 64} {
		b.Run(fmt.Sprint(envs, "_envs"), func(b *testing.B) {
			ask := startServer(b, serve.Config{Bundle: project.Bundle, Registry: systems.Builtin(), Envs: envs, Workers: 2})
			var requests []string
			for env := range envs {
				requests = append(requests, fmt.Sprintf(`{"op":"step","env":%d,"seats":{"0":{"push":0.001}},"observe":{"world":"physics.joints"}}`, env))
			}
			line := "[" + strings.Join(requests, ",") + "]\n"
			w, err := runtime.Load(b.Context(), project.Bundle, systems.Builtin(), runtime.Options{Workers: 1})
			must(b, err)
			push := state.Input{Samples: []state.Sample{{Action: "push", Value: 0.001}}}
			var direct, served []float64
			for b.Loop() {
				direct = append(direct, 1000/millisEach(lines, func() { _, _ = w.Step(push), w.Hashes() }))
				served = append(served, 1000*float64(envs)/millisEach(lines, func() { ask(line) }))
			}
			must(b, w.Err())
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(direct), "direct-steps/s")
			b.ReportMetric(median(served), "served-steps/s")
			b.ReportMetric(median(served)/median(direct), "ratio")
		})
	}
}

func startServer(b *testing.B, config serve.Config) (ask func(line string)) {
	b.Helper()
	session, err := serve.Open(b.Context(), config)
	must(b, err)
	serverIn, requests, err := os.Pipe()
	must(b, err)
	replies, serverOut, err := os.Pipe()
	must(b, err)
	b.Cleanup(func() { _ = requests.Close() })
	go func() { _, _ = session.Serve(serverIn, serverOut), serverOut.Close() }()
	reader := bufio.NewReader(replies)
	return func(line string) {
		_, _ = io.WriteString(requests, line) // a failed write shows up as a failed read
		if reply, err := reader.ReadString('\n'); err != nil || strings.Contains(reply, `"ok":false`) {
			b.Fatal(reply, err)
		}
	}
}
