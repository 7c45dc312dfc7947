package peers

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

const ticks = 300

// BenchmarkPeers plays each standard scene on every engine. They take turns, so
// that a change in the machine's speed meets all alike, and the best round counts.
func BenchmarkPeers(b *testing.B) {
	_, noNode := exec.LookPath("node")
	if _, noModules := os.Stat("node_modules"); noNode != nil || noModules != nil {
		b.Skip("the peers need Node, and `npm ci` in bench/peers")
	}
	for _, l := range layouts() {
		b.Run(l.name, func(b *testing.B) {
			best := map[heat]result{}
			for b.Loop() {
				for _, h := range heats() {
					r, err := h.play(b, l)
					if err != nil {
						b.Fatalf("%v: %v", h, err)
					}
					if last, ran := best[h]; !ran || r.Millis < last.Millis {
						best[h] = r
					}
				}
			}
			b.ReportMetric(0, "ns/op")
			for h, r := range best {
				b.ReportMetric(r.Millis, fmt.Sprint("ms/", h))
				b.ReportMetric(r.Height, fmt.Sprint("height/", h))
				if h.engine != own {
					b.ReportMetric(best[heat{own, h.threads}].Millis/r.Millis, fmt.Sprint("ratio/", h))
				}
			}
		})
	}
}
