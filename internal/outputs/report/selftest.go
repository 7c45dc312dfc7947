package report

import (
	"fmt"
	"strings"

	"github.com/lsd/lsd/pkg/replay"
)

// SelfTestHeadline says in one line how a self-test failed.
func SelfTestHeadline(p *replay.Proof) string {
	d := p.Divergence
	text := fmt.Sprintf("fails the trial %s at tick %d in %s", p.Trials[len(p.Trials)-1].Name, d.Tick, firstSystem(d))
	if len(d.Fields) > 0 {
		text += " (" + strings.Join(d.Fields, ", ") + ")"
	}
	if d.Unmet != nil {
		text += "; on one side only, " + failureLine(d.Unmet)
	}
	if d.Closing != nil {
		text += "; on one side only, the program closes"
	}
	return text
}

// SelfTestHint says what to look for after a self-test has failed.
func SelfTestHint(p *replay.Proof) string {
	if d := p.Divergence; d.Closing != nil && d.Cause == replay.UnsavedState {
		return firstSystem(d) + " counts its steps outside its state; end its loop by the tick that its SDK gives, or give the manifest a length"
	}
	return "look in " + firstSystem(p.Divergence) + " for " + p.Trials[len(p.Trials)-1].Advice
}

// SelfTestValues lists the values that a self-test found to differ.
func SelfTestValues(p *replay.Proof) Section {
	if p.Trials[len(p.Trials)-1].Name == "writes" { // this trial has one run, and compares each tick with the one before
		return Values(p.Divergence, RunLabels{"before", "after"})
	}
	return Values(p.Divergence, RunLabels{"first run", "second run"})
}
