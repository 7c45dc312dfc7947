package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/state"
)

// describeCause explains a cause in one phrase.
func describeCause(c replay.Cause) string {
	switch c {
	case replay.SceneChanged:
		return "the two runs were given different scenes"
	case replay.InputsChanged:
		return "the two runs were given different inputs"
	case replay.VersionChanged:
		return "a system plays at another version"
	case replay.NotRepeatable:
		return "two runs of this program differ from each other"
	case replay.UnsavedState:
		return "a run from tick 0 matches, and one that skips ahead does not"
	case replay.DifferedEarlier:
		return "the runs already differ at the first tick that both traces hold"
	case replay.LogChanged:
		return "the logged values differ"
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

// Advice says what to do about a divergence. accept is a phrase that tells the user how to accept
// the new run.
func Advice(d *replay.Divergence, accept string) string {
	system, advice := firstSystem(d), ""
	switch d.Cause {
	case replay.SceneChanged, replay.InputsChanged:
		advice = "if the change is meant, " + accept + "; if not, undo it"
		if slices.ContainsFunc(d.Scene, func(c replay.SceneChange) bool { return c.Column == "extensions" && c.Member == "" }) {
			advice = "release 1 ignored glTF extensions that now count; if they are meant, " + accept + "; if not, export the file without them"
		}
	case replay.VersionChanged:
		advice = "if the new version is meant, " + accept + "; if not, play the old one, with the member's `version:` or an earlier build"
	case replay.NotRepeatable:
		advice = "look in " + system + " for map order, the wall clock, a global, or work split by the number of workers"
	case replay.UnsavedState:
		advice = system + " remembers something outside its declared fields; declare it"
	case replay.BehaviourChanged:
		advice = suspects(d) + "; if that is meant, raise its version and " + accept + "; if it has not changed, run `lsd selftest`"
	}
	if d.CodeChange != nil {
		advice = "before you accept this, run `lsd replay` on the trace, which explains the change of code; then, " + advice
	}
	if d.InProgram {
		advice = cmp.Or(programAdvice(d.Cause, system, accept), advice)
	}
	if d.ValuesTick == nil && len(d.Fields) > 0 {
		advice += " (to see values, record with --detail checkpoints)"
	}
	return advice
}

// suspects says whose code may have changed.
func suspects(d *replay.Divergence) string {
	system := firstSystem(d)
	others := slices.DeleteFunc(slices.Clone(d.Writers), func(writer string) bool { return writer == system })
	switch {
	case len(others) > 0:
		return "the code of " + system + " has changed, or of another writer (" + strings.Join(others, ", ") + ")"
	case len(d.Writers) == 0 && d.Tick > 0 && len(d.Fields) > 0:
		return "no system changed these values in this step, so a write may be missing: the code of " + system + " has changed, or of one that called it"
	}
	return "the code of " + system + " has changed"
}

// programAdvice returns the advice for a program, or "" if it is the same as for a system in Go.
func programAdvice(cause replay.Cause, program, accept string) string {
	switch cause {
	case replay.NotRepeatable:
		return "look in " + program + " for an unseeded generator, the wall clock, threads, or the order of a set or a hash map"
	case replay.UnsavedState:
		return program + " says that it can be restored, and has more state than it gives; declare the rest, or take the claim back"
	case replay.BehaviourChanged:
		return "the code of " + program + " has changed, or a library or file that it reads; if that is meant, " + accept
	default:
		return ""
	}
}

// formatTicks returns "1 tick" or "1,200 ticks".
func formatTicks(n int64) string {
	if n == 1 {
		return "1 tick"
	}
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits + " ticks"
}

// valueName names a value, as in "scene/crate position" or "sim qpos[12]".
func valueName(d replay.Difference) string {
	if d.Element != "" {
		return d.Member + " " + d.Field + d.Element
	}
	return strings.TrimSuffix(d.Member+"/"+d.OID, "/") + " " + d.Field
}

// formatValue formats one run's value, which is nil if that run does not have it.
func formatValue(v *state.Value) string {
	if v == nil {
		return "(none)"
	}
	return Abbreviate(*v)
}

// formatDelta says how far apart the two values of a difference are.
func formatDelta(d replay.Difference) string {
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

// longestPayload is the size in bytes of the longest payload that is shown. The payload of a
// restore command is a whole state.
const longestPayload = 300

// formatInput formats the samples and commands of one step.
func formatInput(in state.Input) string {
	var parts []string
	for i, s := range in.Samples {
		text := fmt.Sprintf("%s=%v", s.Action, s.Value)
		if i == 0 || in.Samples[i-1].Seat != s.Seat {
			text = fmt.Sprintf("seat %d %s", s.Seat, text)
		}
		parts = append(parts, text)
	}
	for _, c := range in.Commands {
		payload := string(c.Payload)
		if len(payload) > longestPayload {
			payload = fmt.Sprintf("(%d bytes)", len(payload))
		}
		parts = append(parts, strings.TrimSpace(c.Name+" "+payload))
	}
	return strings.Join(parts, ", ")
}
