package audio

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// seed makes the random numbers of sounds independent of those of other systems.
const seed = 800

// sound is a [Sound] that is bound to a world.
type sound struct {
	*Sound
	number   int32       // its index in the bank
	objects  []scene.Row // in rising order; nil for a sound that is heard everywhere
	batches  []expr.Batch
	listener listener
	ticks    int64 // how long the file lasts, rounded up

	when      *expr.Program // nil for a sound that is on an event
	event     runtime.RawField
	eventData state.Value // of the occurrence that gain is being evaluated for
	gain      *expr.Program
}

func (s *system) prepare(l *runtime.Loader, settings scene.Parameters[params]) error {
	bank, err := newBank(l.Bundle())
	if err != nil {
		return err
	}
	listeners := map[*scene.Member]listener{}
	for _, m := range l.Members() {
		p, err := settings.Of(m)
		if err != nil {
			return err
		}
		listeners[m], err = findListener(l, m, p.Camera)
		l.Fail(err)
	}
	for i, authored := range bank {
		bound := &sound{Sound: authored, number: int32(i), listener: listeners[authored.member]}
		if problem := bound.bind(l); problem != nil {
			l.Fail(problem)
		}
		s.sounds = append(s.sounds, bound)
	}
	return nil
}

// bind finds the sound's objects and its event, and compiles its expressions.
func (s *sound) bind(l *runtime.Loader) (problem *fault.Error) {
	r := s.row
	switch {
	case r.On != "" && r.When != "":
		return s.errorf("the sound %q has both on and when", r.Name).Hintf("keep one; to skip some events, give them a gain of 0, as in gain: 'speed > 1 ? 1 : 0'")
	case r.On == "" && r.When == "" && !r.Loop:
		return s.errorf("nothing starts the sound %q", r.Name).Hintf("give it on: EVENT or when: CONDITION; when: true plays it once at the start, and loop: true throughout")
	}
	s.objects, problem = expr.Objects(l.Bundle(), r.Object, s.errorf)
	if problem != nil {
		return problem
	}
	s.batches = expr.Batches(s.objects)
	s.ticks = int64(math.Ceil(s.Clip.Seconds() * l.Bundle().Rate.Hz()))
	scope := expr.Scope{Objects: s.objects, Seed: expr.Seed(seed, uint64(s.number)), Unhashed: true, Observer: true, Errorf: s.errorf}
	if r.On == "" {
		s.when = expr.Compile(l, scope, "when", cmp.Or(r.When, "true"), expr.Bool)
	} else {
		s.event, problem = s.findEvent(l)
		if problem != nil {
			return problem
		}
		s.eventData.Layout = s.event.Info().Layout[2:] // the first two parts are the objects
		scope.Event = &s.eventData
	}
	scope.Seed = expr.Seed(scope.Seed, 1)
	s.gain = expr.Compile(l, scope, "gain", r.Gain, expr.Number)
	if s.gain == nil {
		return nil // Compile has failed the load
	}
	if gain, isConstant := s.gain.Constant(); isConstant && !(gain[0] >= 0 && gain[0] <= maxGain) {
		return s.errorf("gain: expected a number from 0 to %d, found %v", int(maxGain), gain[0]).Hintf("a gain is a factor and not decibels: -6 dB is 0.5")
	}
	return nil
}

// findEvent returns the event that the column on names, as NAME or as SYSTEM.NAME.
func (s *sound) findEvent(l *runtime.Loader) (runtime.RawField, *fault.Error) {
	name := strings.TrimSpace(s.row.On)
	var found []runtime.RawField
	var names []string
	for _, raw := range l.Fields() {
		f := raw.Info()
		if f.Extent != state.Events {
			continue
		}
		names = append(names, f.Name)
		if f.Name == name || f.FullName() == name {
			found = append(found, raw)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return found[0], s.errorf("on: several systems have an event %s", name).Hintf("write %s.%s or %s.%[2]s", found[0].Info().Owner, name, found[1].Info().Owner)
	}
	problem := s.errorf("on: the scene has no event %q", name)
	if name == physics.ContactImpulse && slices.Contains(names, physics.ContactBegin) {
		return runtime.RawField{}, problem.Hintf("it needs edition: 2; in edition 1, write on: contact_begin, and scale the gain by its speed")
	}
	return runtime.RawField{}, problem.Hintf("none of its systems emits any; for a condition, use when").Suggest(name, names)
}

// gainOf evaluates the gain. A value out of range is clamped, as a sound must not fail the run.
func (s *sound) gainOf(t *runtime.Tick, object scene.Row) float64 {
	if gain := s.gain.Eval(t.View, object)[0]; gain > 0 {
		return min(gain, maxGain)
	}
	return 0
}

// objectOf returns where an event between two objects sounds, and false if it is of none of the sound's objects.
func (s *sound) objectOf(a, b scene.Row) (scene.Row, bool) {
	if s.objects == nil {
		return scene.NoRow, true
	}
	if _, found := slices.BinarySearch(s.objects, a); found {
		return a, true
	}
	_, found := slices.BinarySearch(s.objects, b)
	return b, found
}
