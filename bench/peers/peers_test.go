package peers

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

const ticks = 300

// BenchmarkPeers plays each standard scene on every engine, and reports each engine's best round. The
// engines alternate, so that a change in the machine's speed affects all of them alike.
func BenchmarkPeers(b *testing.B) {
	_, noNode := exec.LookPath("node")
	_, noModules := os.Stat("node_modules")
	if noNode != nil || noModules != nil {
		b.Skip("the peers need Node, and `npm ci` in bench/peers")
	}
	for _, l := range benchScenes() {
		b.Run(l.name, func(b *testing.B) {
			best := map[contender]result{}
			for b.Loop() {
				for _, c := range contenders() {
					r, err := c.play(b, l)
					if err != nil {
						b.Fatalf("%v: %v", c, err)
					}
					if last, ran := best[c]; !ran || r.Millis < last.Millis {
						best[c] = r
					}
				}
			}
			b.ReportMetric(0, "ns/op")
			for c, r := range best {
				b.ReportMetric(r.Millis, fmt.Sprint("ms/", c))
				b.ReportMetric(r.Height, fmt.Sprint("height/", c))
				if c.engine != lsdEngine {
					b.ReportMetric(best[contender{lsdEngine, c.threads}].Millis/r.Millis, fmt.Sprint("ratio/", c))
				}
			}
		})
	}
}
