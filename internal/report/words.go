// Package report puts divergences into words, for the terminal and for reports.
// What it returns is plain text that may hold a user's names: whoever shows it
// escapes it.
package report

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/state"
)

// meaning says what a cause means.
func meaning(c replay.Cause) string {
	switch c {
	case replay.SceneChanged:
		return "the scene is not the recorded one"
	case replay.InputsChanged:
		return "the inputs are not the recorded ones"
	case replay.VersionChanged:
		return "a system plays at another version"
	case replay.NotRepeatable:
		return "two runs of this program differ from each other"
	case replay.UnsavedState:
		return "a run from tick 0 matches, and one that skips ahead does not"
	default:
		return "the same scene, inputs and versions give other bits"
	}
}

func firstSystem(d *replay.Divergence) string {
	if len(d.Systems) == 0 || d.Systems[0] == state.OwnerRuntime || d.Systems[0] == state.OwnerScene {
		return "one of the systems"
	}
	return d.Systems[0]
}

// Advice says what to do about a divergence. accept is how to take the new run as the right one.
func Advice(d *replay.Divergence, accept string) string {
	system, advice := firstSystem(d), ""
	switch d.Cause {
	case replay.SceneChanged, replay.InputsChanged:
		advice = "if the change is meant, " + accept + "; if not, undo it"
	case replay.VersionChanged:
		advice = "if the new version is meant, " + accept + "; if not, set the member's version"
	case replay.NotRepeatable:
		advice = "look in " + system + " for map order, the wall clock, a global, or work split by the number of workers"
	case replay.UnsavedState:
		advice = system + " remembers something outside its declared fields; declare it"
	case replay.BehaviourChanged:
		advice = "the code of " + system + " has changed; if that is meant, raise its version and " + accept
	}
	if d.ValuesTick == nil && len(d.Fields) > 0 {
		advice += " (the trace stores no state to show values from)"
	}
	return advice
}

// subject names a value, as in "scene/crate position".
func subject(d replay.Difference) string {
	return strings.TrimSuffix(d.Member+"/"+d.OID, "/") + " " + d.Field
}

// value spells one side of a difference.
func value(v *state.Value) string {
	if v == nil {
		return "(none)"
	}
	return v.String()
}

// size says how far apart the sides of a difference are.
func size(d replay.Difference) string {
	switch {
	case d.Expected == nil:
		return "added"
	case d.Actual == nil:
		return "removed"
	}
	text := strings.TrimSpace(fmt.Sprintf("off by %.3g %s", d.Delta, d.Unit))
	switch {
	case d.ULPs == 1:
		text += ", 1 ULP"
	case d.ULPs >= 1e6:
		text += fmt.Sprintf(", %.2g ULPs", float64(d.ULPs))
	case d.ULPs > 1:
		text += fmt.Sprintf(", %d ULPs", d.ULPs)
	}
	return text
}

// input spells the samples and commands of one step.
func input(in state.Input) string {
	var parts []string
	for i, s := range in.Samples {
		text := fmt.Sprintf("%s=%v", s.Action, s.Value)
		if i == 0 || in.Samples[i-1].Seat != s.Seat {
			text = fmt.Sprintf("seat %d %s", s.Seat, text)
		}
		parts = append(parts, text)
	}
	for _, c := range in.Commands {
		parts = append(parts, strings.TrimSpace(c.Name+" "+string(c.Payload)))
	}
	return strings.Join(parts, ", ")
}

// Changes spells the changes of versions, scene and inputs.
func Changes(title string, c replay.Changes) Section {
	var changes [][]string
	for _, v := range c.Version {
		changes = append(changes, []string{v.System + " version", fmt.Sprintf("%d → %d", v.Expected, v.Actual)})
	}
	for _, s := range c.Scene {
		changes = append(changes, sceneChange(s))
	}
	if more := c.SceneChanged - len(c.Scene); more > 0 {
		changes = append(changes, []string{"…", fmt.Sprintf("and %d more in the scene", more)})
	}
	for _, in := range c.Input {
		what := fmt.Sprintf("tick %d commands", in.Tick)
		if in.Seat != nil {
			what = fmt.Sprintf("tick %d seat %d %s", in.Tick, *in.Seat, in.Action)
		}
		changes = append(changes, []string{what, arrow(in.Expected, in.Actual)})
	}
	return Section{title, changes}
}

func sceneChange(s replay.SceneChange) []string {
	what := s.Member
	if s.OID != "" {
		what += "/" + s.OID
	} else if s.Port != "" {
		what += " " + s.Port
	}
	if s.Row > 0 {
		what += fmt.Sprintf(" row %d", s.Row)
	}
	switch what = strings.TrimSpace(what); {
	case s.Expected == nil:
		return []string{what, "added: " + string(s.Actual)}
	case s.Actual == nil:
		return []string{what, "removed"}
	}
	return []string{strings.TrimSpace(what + " " + s.Column), arrow(s.Expected, s.Actual)}
}

func arrow(from, to json.RawMessage) string { return spaced(from) + " → " + spaced(to) }

// spaced puts a space after each comma of a list of numbers.
func spaced(text json.RawMessage) string {
	if strings.Contains(string(text), `"`) {
		return string(text)
	}
	return strings.ReplaceAll(string(text), ",", ", ")
}
