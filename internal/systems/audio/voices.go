package audio

import (
	"cmp"
	"slices"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// source is one of a sound's objects. Object is [scene.NoRow] for a sound that has none.
type source struct {
	Sound  int32
	Object scene.Row
}

func compareSources(a, b source) int {
	return cmp.Or(cmp.Compare(a.Sound, b.Sound), cmp.Compare(a.Object, b.Object))
}

// voice is a row of the table of voices.
type voice struct {
	ID          int64
	Start       int64 // the play tick
	Sound       int32
	Object      scene.Row
	Follows     int64   // 1 until its object goes; it then stays at Position
	Gain        float64 // before distance and panning
	Left, Right float64
	Position    geom.Vec3 `unit:"m"`
}

func (v *voice) source() source { return source{v.Sound, v.Object} }

// valid reports whether a row makes sense in a scene. One from a capture of another scene, or from a
// damaged trace, may not.
func (v *voice) valid(sounds, objects int, play int64) bool {
	return v.Sound >= 0 && int(v.Sound) < sounds && v.Object >= scene.NoRow && int(v.Object) < objects &&
		v.Start >= 0 && v.Start <= play && min(v.Left, v.Right) >= 0 && max(v.Left, v.Right) <= maxGain
}

// step works out this tick's voices from those of the tick before.
func (s *system) step(t *runtime.Tick) error {
	now := s.status.Write(t)
	if t.Paused() {
		now.Play = -1
		return nil
	}
	now.Play, now.LeftOut = t.Play, 0
	s.nextHeld, s.nextVoices = s.nextHeld[:0], s.nextVoices[:0]
	clear(s.looping)
	for _, sound := range s.sounds {
		if sound.when != nil && t.Active(sound.member) {
			s.nextHeld = sound.appendHeld(s.nextHeld, t)
		}
	}
	for _, v := range s.voices.Read() {
		s.carryOn(t, v)
	}
	for _, from := range s.nextHeld {
		s.startOnCondition(t, from)
	}
	for _, sound := range s.sounds {
		if sound.when == nil && t.Active(sound.member) {
			s.startOnEvents(t, sound)
		}
	}
	s.keepLoudest(t)
	store(t, s.held, s.nextHeld)
	store(t, s.voices, s.nextVoices)
	return nil
}

// store replaces a table's rows, unless they are the same.
func store[T comparable](t *runtime.Tick, table runtime.Table[T], rows []T) {
	if !slices.Equal(table.Read(), rows) {
		table.Resize(t, len(rows))
		copy(table.Write(t, 0, len(rows)), rows)
	}
}

// appendHeld appends the sources for which the sound's condition is true. An object that is not alive
// counts only if the condition asks about that.
func (s *sound) appendHeld(held []source, t *runtime.Tick) []source {
	s.when.Begin(t.View)
	if s.when.Uniform() && s.when.UniformResult()[0] == 0 {
		return held
	}
	if s.objects == nil {
		return append(held, source{s.number, scene.NoRow})
	}
	machine := s.when.Acquire(0)
	defer machine.Release()
	for _, batch := range s.batches {
		if s.when.Skips(batch) {
			continue
		}
		holds := machine.Run(t.View, batch)[0]
		for i := range batch.Len {
			if object := batch.First + scene.Row(i); holds.At(i) != 0 && (s.when.ReadsAlive || t.Alive(object)) {
				held = append(held, source{s.number, object})
			}
		}
	}
	return held
}

// carryOn keeps a voice of the tick before, unless it has ended.
func (s *system) carryOn(t *runtime.Tick, v voice) {
	if !v.valid(len(s.sounds), t.Bundle().Len(), t.Play) {
		return
	}
	sound := s.sounds[v.Sound]
	if !t.Active(sound.member) || (sound.objects == nil) != (v.Object == scene.NoRow) {
		return
	}
	if v.Object != scene.NoRow && !t.Alive(v.Object) {
		v.Follows = 0
	}
	switch {
	case !sound.Loop && t.Play-v.Start >= sound.ticks:
		return
	case sound.Loop && sound.when == nil && v.Follows == 0:
		return
	case sound.Loop && sound.when != nil:
		if _, holds := slices.BinarySearchFunc(s.nextHeld, v.source(), compareSources); !holds {
			return
		}
		v.Gain, v.Follows = sound.gainOf(t, v.Object), 1
	}
	s.add(t, v)
}

// startOnCondition starts a voice for a source whose condition holds, if that is news.
func (s *system) startOnCondition(t *runtime.Tick, from source) {
	_, heldBefore := slices.BinarySearchFunc(s.held.Read(), from, compareSources)
	startsGone := t.Play == 0 && from.Object != scene.NoRow && !t.Alive(from.Object) // as every copy of a prefab does
	if s.sounds[from.Sound].Loop || !heldBefore && !startsGone {
		s.start(t, from)
	}
}

// startOnEvents starts a voice for each occurrence of the sound's event.
func (s *system) startOnEvents(t *runtime.Tick, sound *sound) {
	for i := range sound.event.Len() {
		event := sound.event.Value(i)
		if object, ours := sound.objectOf(scene.Row(event.Uint(0)), scene.Row(event.Uint(1))); ours {
			sound.eventData = event.Slice(2, len(event.Layout))
			s.start(t, source{sound.number, object})
		}
	}
}

// start starts a voice, unless the source is looping already or the voice could never be heard.
func (s *system) start(t *runtime.Tick, from source) {
	sound := s.sounds[from.Sound]
	if sound.Loop && s.looping[from] {
		return
	}
	gain := sound.gainOf(t, from.Object)
	gainChanges := sound.Loop && sound.when != nil
	if gain == 0 && !gainChanges {
		return
	}
	now := s.status.Write(t)
	now.NextID++
	s.add(t, voice{ID: now.NextID - 1, Start: t.Play, Sound: from.Sound, Object: from.Object, Follows: 1, Gain: gain})
}

// add places a voice, and makes it one of this tick's.
func (s *system) add(t *runtime.Tick, v voice) {
	sound := s.sounds[v.Sound]
	left, right := 1.0, 1.0
	if v.Object != scene.NoRow {
		if v.Follows != 0 {
			v.Position = t.Positions()[v.Object]
		}
		left, right = sound.listener.levels(v.Position)
	}
	v.Left, v.Right = v.Gain*left, v.Gain*right
	if sound.Loop {
		s.looping[v.source()] = true
	}
	s.nextVoices = append(s.nextVoices, v)
	if len(s.nextVoices) == 2*MaxVoices { // so that a million events take no more memory than a few
		s.keepLoudest(t)
	}
}

// keepLoudest drops the quietest voices beyond the limit. Of two that are as loud, the older stays.
func (s *system) keepLoudest(t *runtime.Tick) {
	if len(s.nextVoices) <= MaxVoices {
		return
	}
	slices.SortFunc(s.nextVoices, func(a, b voice) int {
		return cmp.Or(cmp.Compare(max(b.Left, b.Right), max(a.Left, a.Right)), cmp.Compare(a.ID, b.ID))
	})
	s.status.Write(t).LeftOut += int64(len(s.nextVoices) - MaxVoices)
	s.nextVoices = s.nextVoices[:MaxVoices]
	slices.SortFunc(s.nextVoices, func(a, b voice) int { return cmp.Compare(a.ID, b.ID) })
}

// forget gives a copy that has been spawned a new life: its conditions may rise again, its loops end,
// and its other voices stay where they were.
func (s *system) forget(t *runtime.Tick, objects []scene.Row) {
	isSpawned := func(object scene.Row) bool {
		_, found := slices.BinarySearch(objects, object)
		return found
	}
	s.nextHeld = slices.DeleteFunc(append(s.nextHeld[:0], s.held.Read()...), func(from source) bool { return isSpawned(from.Object) })
	store(t, s.held, s.nextHeld)
	s.nextVoices = s.nextVoices[:0]
	for _, v := range s.voices.Read() {
		if isSpawned(v.Object) {
			if !v.valid(len(s.sounds), t.Bundle().Len(), t.Play) || s.sounds[v.Sound].Loop {
				continue
			}
			v.Follows = 0
		}
		s.nextVoices = append(s.nextVoices, v)
	}
	store(t, s.voices, s.nextVoices)
}
