package play

import (
	"cmp"
	"slices"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

// maxSamples is how many changes of an action a session holds, in 32 bytes each. A stick that
// moves on both axes in every tick at 60 Hz reaches it in nine hours.
const maxSamples = 4_000_000

// inputLog holds the inputs so far. It names actions and knows no scene, so an action that an edit
// removes has its samples again when a later edit brings it back.
type inputLog struct {
	samples []loggedSample // in order of tick
	steps   int64
}

type loggedSample struct {
	tick   int64 // from which the step starts
	action string
	value  float64
}

// add appends the input of the next step.
func (l *inputLog) add(in state.Input) {
	for _, s := range in.Samples {
		l.samples = append(l.samples, loggedSample{l.steps, s.Action, s.Value})
	}
	l.steps++
}

// from returns the index of the first sample that is not before a tick.
func (l *inputLog) from(tick int64) int {
	i, _ := slices.BinarySearchFunc(l.samples, tick, func(s loggedSample, tick int64) int { return cmp.Compare(s.tick, tick) })
	return i
}

// cutBack forgets the steps from a tick on.
func (l *inputLog) cutBack(tick int64) {
	l.samples, l.steps = l.samples[:l.from(tick)], tick
}

// at returns the input of the step from a tick, without the samples that a world does not read.
func (l *inputLog) at(tick int64, w *runtime.World) (in state.Input) {
	for _, s := range l.samples[l.from(tick):l.from(tick+1)] {
		if reads(w, s.action) {
			in.Samples = append(in.Samples, state.Sample{Action: s.action, Value: s.value})
		}
	}
	return in
}

// unread returns the actions that have samples and that a world does not read.
func (l *inputLog) unread(w *runtime.World) (names []string) {
	for _, s := range l.samples {
		if !reads(w, s.action) && !slices.Contains(names, s.action) {
			names = append(names, s.action)
		}
	}
	return names
}

func reads(w *runtime.World, action string) bool {
	_, found := slices.BinarySearchFunc(w.Schema().Actions, state.Action{Name: action}, state.CompareActions)
	return found
}
