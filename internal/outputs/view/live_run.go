package view

import (
	"encoding/json"
	"slices"
	"sort"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

const (
	// maxLiveObjects is how many objects a live page shows. A browser draws no more in real time.
	maxLiveObjects = 20_000
	// liveTrackBytes is the budget of a live run's time bar, which is sent whole when it changes.
	liveTrackBytes = 128 << 10
	// liveSoundBytes is the budget of its clips. It keeps the latest liveCues cues, or at least half as many.
	liveSoundBytes = 64 << 20
	liveCues       = 50_000
	// fewBodies is up to how many moving bodies every tick has its contacts. Encoding them takes
	// longer than the step that found them.
	fewBodies = 100
)

// LiveRun is what the pages know of a run that is still being played. Only the goroutine that plays
// may call its methods.
type LiveRun struct {
	live     *Live
	id       int
	playback *playback
	objects  *objectSet
	pool     *entityPool
	history  history
	cues     []cue // in order of tick
	// revision counts the changes to the tracks and to the entities' names.
	revision int
	// sceneVersion counts the changes to the run's description.
	sceneVersion int
	clipDigests  []string
	// crowded says that the run has so many bodies that contacts are kept only while they are wanted.
	crowded bool
}

// NewRun starts a run with its frame of tick 0.
func (l *Live) NewRun(first *state.Frame) (*LiveRun, error) {
	model, err := appearance.NewModel(first.Bundle)
	if err != nil {
		return nil, err
	}
	l.started++
	r := &LiveRun{live: l, id: l.started, objects: &objectSet{bundles: []*scene.Bundle{first.Bundle}}}
	r.objects.shown = matchByName(r.objects.bundles)
	if len(r.objects.shown) > maxLiveObjects {
		r.objects.subsample(maxLiveObjects, nil)
	}
	r.pool = newEntityPool(first, r.objects)
	r.playback = &playback{side: side{bundle: first.Bundle}, model: model, tracks: newTrackSet(0, liveTrackBytes)}
	r.playback.layout = newLayout(first, model, r.objects.slotsIn(0, model, first.Schema))
	r.pool.attach(r.playback.layout)
	r.playback.sound, err = newSoundTrack(first, liveSoundBytes)
	if err != nil {
		return nil, err
	}
	r.clipDigests = clipDigests(r.playback.sound.data())
	r.crowded = movingColliders(r.playback.layout) > fewBodies
	r.Add(state.Input{}, first)
	return r, nil
}

// Add appends a tick: the input of the step that led to it, and its frame.
func (r *LiveRun) Add(in state.Input, f *state.Frame) {
	r.live.mu.Lock()
	defer r.live.mu.Unlock()
	tracks, l := r.playback.tracks, r.playback.layout
	tracks.addInput(f.Tick-1, in)
	tracks.addEvents(f)
	changed := r.pool.assign(f) || !in.Empty()
	for range f.Events() {
		changed = true
		break
	}
	if changed {
		r.revision++
	}
	r.addCues(f)
	fields := len(l.fields)
	var contacts json.RawMessage
	if !r.crowded || r.live.contactsWanted {
		contacts = l.contacts(f)
	}
	r.history.add(f.Tick, l.cells(f), contacts)
	if len(l.fields) != fields { // a readout has been seen for the first time
		r.sceneVersion++
	}
}

func movingColliders(l *layout) (n int) {
	if l.physics == nil {
		return 0
	}
	for _, c := range l.physics.data.Colliders {
		if c.Role == "dynamic" {
			n++
		}
	}
	return n
}

// AddContacts gives the last tick its contacts, if that is the frame's tick and it lacks them.
func (r *LiveRun) AddContacts(f *state.Frame) {
	r.live.mu.Lock()
	defer r.live.mu.Unlock()
	if last := lastOf(r.history.frames); r.crowded && last.tick == f.Tick && last.contacts == nil {
		r.history.replaceContacts(r.playback.layout.contacts(f))
	}
}

// LooksLike reports whether two runs end at the same tick, and have the same cells at all ticks that both hold.
func (r *LiveRun) LooksLike(other *LiveRun) bool {
	theirs := map[int64]snapshot{}
	for _, f := range other.history.frames {
		theirs[f.tick] = f.cells
	}
	sameBlock := func(a, b []float64) bool { return slices.EqualFunc(a, b, sameBits) }
	for _, f := range r.history.frames {
		if cells, held := theirs[f.tick]; held && !slices.EqualFunc(f.cells, cells, sameBlock) {
			return false
		}
	}
	return lastOf(r.history.frames).tick == lastOf(other.history.frames).tick
}

// ObjectsOf returns the page's index of the object that a failure names, if the page has that.
func (r *LiveRun) ObjectsOf(failure *state.Failure) []int {
	if row := slices.Index(r.pool.names(), report.EscapeControls(failure.Member+"/"+failure.OID)); row >= 0 {
		return []int{len(r.objects.shown) + row}
	}
	return append([]int{}, r.objects.indicesOf(objectName{failure.Member, failure.OID})...)
}

func (r *LiveRun) addCues(f *state.Frame) {
	if len(r.cues) > liveCues {
		r.cues = slices.Delete(r.cues, 0, liveCues/2)
		r.playback.sound.tick = f.Tick // as after going back, every voice gets a cue, since a loop's may have been dropped
	}
	r.cues = append(r.cues, r.playback.sound.cuesOf(f)...)
}

// cuesAfter returns the index of the first cue after a tick.
func (r *LiveRun) cuesAfter(tick int64) int {
	return sort.Search(len(r.cues), func(i int) bool { return r.cues[i][0] > float64(tick) })
}

// CutBack forgets everything after a tick, and the input of the step from it.
func (r *LiveRun) CutBack(tick int64) {
	r.live.mu.Lock()
	defer r.live.mu.Unlock()
	r.history.cutBack(tick)
	r.cues = r.cues[:r.cuesAfter(tick)]
	r.revision++
	old := r.playback.tracks
	kept := newTrackSet(0, liveTrackBytes)
	for key, t := range old.byKey {
		t.Markers = slices.DeleteFunc(t.Markers, func(m marker) bool { return m.Tick > tick || m.Tick == tick && t.Kind != eventTrack })
		markers := t.Markers
		t.Markers, t.bytes = nil, 0
		for _, m := range markers {
			m.Last = min(m.Last, tick)
			kept.bytes += t.add(m)
		}
		if len(markers) > 0 {
			kept.byKey[key] = t
			kept.all = append(kept.all, t)
		}
	}
	r.playback.tracks = kept
}
