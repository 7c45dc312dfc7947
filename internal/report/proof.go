package report

import (
	"fmt"
	"strings"

	"github.com/lsd/lsd/pkg/replay"
)

// Culprit says in one line how a self-test failed.
func Culprit(p *replay.Proof) string {
	d := p.Divergence
	text := fmt.Sprintf("fails the trial %s at tick %d in %s", p.Trials[len(p.Trials)-1].Name, d.Tick, firstSystem(d))
	if len(d.Fields) > 0 {
		text += " (" + strings.Join(d.Fields, ", ") + ")"
	}
	if d.Unmet != nil {
		text += "; on one side only, " + d.Unmet.Error()
	}
	return text
}

// Remedy says what to look for after a self-test has failed.
func Remedy(p *replay.Proof) string {
	return "look in " + firstSystem(p.Divergence) + " for " + p.Trials[len(p.Trials)-1].Advice
}
