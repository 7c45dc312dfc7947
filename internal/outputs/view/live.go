package view

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/scene"
)

// catchUpBytes is about the most frame data that one message has for a run that the page already
// shows. A page that has fallen further behind skips frames.
const catchUpBytes = 2 << 20

// Live is the source of a page that shows a run while it is played, with an older run as the ghost.
// One goroutine plays, and each page reads through a [Follower] at its own pace. Nothing is queued
// for a page: each message is the difference between what it has and what there is now.
type Live struct {
	mu           sync.Mutex
	runs         []*LiveRun // the run that is played, and then the ghost, if any
	sceneVersion int        // counts the changes to what pageData says
	started      int        // the runs so far
}

// Show gives the pages a run and its ghost, which may be nil.
func (l *Live) Show(run, ghost *LiveRun) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sceneVersion++
	l.runs = []*LiveRun{run}
	if ghost != nil {
		l.runs = append(l.runs, ghost)
	}
}

// liveUpdate is the JSON at the start of a message. page/live_data.js documents each key.
type liveUpdate struct {
	Scene    *pageData       `json:"scene,omitempty"`
	Name     string          `json:"name,omitempty"`
	Runs     []runUpdate     `json:"runs"`
	Entities *entityNames    `json:"entities,omitempty"`
	Status   json.RawMessage `json:"status"`
}

type runUpdate struct {
	ID       int               `json:"id"`
	Keep     []int64           `json:"keep,omitzero"`
	Ticks    []int64           `json:"ticks"`
	Tracks   []*track          `json:"tracks,omitzero"`
	Contacts []json.RawMessage `json:"contacts,omitempty"`
	Cues     []cue             `json:"cues,omitempty"`

	base  *liveFrame // the last frame that the page keeps
	added []*liveFrame
}

type entityNames struct {
	First      int      `json:"first"`
	Names      []string `json:"names"`
	Overflowed bool     `json:"overflowed"`
}

// Follower remembers what one page has been sent. Its zero value is a page that has nothing.
type Follower struct {
	sceneVersion int
	runs         map[int]*followedRun
}

// followedRun names frames by number, so that a page that has stopped reading keeps none alive.
type followedRun struct {
	serials  []int64
	revision int
}

// Next returns the message that brings a page up to date. It is the JSON's length as a varint, the
// JSON with the caller's status in it, the meshes if the scene is new, and each run's new frames.
// The tracks and the entities' names, which are sent whole, wait for a call with details set.
func (l *Live) Next(f *Follower, status json.RawMessage, details bool) ([]byte, error) {
	update := liveUpdate{Status: status}
	var meshData []byte
	l.mu.Lock()
	isNew := f.sceneVersion != l.sceneVersion
	if isNew {
		update.Scene, meshData = l.describe()
		update.Name = report.EscapeControls(l.runs[0].playback.bundle.Name)
	}
	before := f.runs
	f.sceneVersion, f.runs = l.sceneVersion, map[int]*followedRun{}
	for i, r := range l.runs {
		known := before[r.id]
		if known == nil {
			known = &followedRun{}
		}
		f.runs[r.id] = known
		u := known.advance(r)
		u.Cues = r.cues
		if !isNew && u.base != nil {
			u.Cues = r.cues[r.cuesAfter(u.base.tick):]
		}
		if isNew || details && known.revision != r.revision {
			known.revision, u.Tracks = r.revision, r.playback.tracks.sorted()
			if i == 0 && r.pool.tables != nil {
				update.Entities = &entityNames{len(r.objects.shown), r.pool.names(), r.pool.overflowed}
			}
		}
		update.Runs = append(update.Runs, u)
	}
	text, err := json.Marshal(update)
	l.mu.Unlock()

	message := slices.Concat(binary.AppendUvarint(nil, uint64(len(text))), text, meshData)
	for _, u := range update.Runs {
		for _, frame := range u.added {
			message = appendChangedBlocks(message, frame, u.base)
			u.base = frame
		}
	}
	return message, err
}

// advance says which of its frames the page keeps, and which it gets.
func (known *followedRun) advance(r *LiveRun) runUpdate {
	u, frames, had := runUpdate{ID: r.id, Ticks: []int64{}}, r.history.frames, len(known.serials)
	// Both lists are in order of serial number, so one walk finds what they share.
	kept, next := known.serials[:0], 0
	for _, serial := range known.serials {
		at := next
		for at < len(frames) && frames[at].serial < serial {
			at++
		}
		if at < len(frames) && frames[at].serial == serial {
			kept, next = append(kept, serial), at+1
		}
	}
	if len(kept) < had {
		u.Keep = []int64{}
		for _, frame := range frames[:next] {
			if _, found := slices.BinarySearch(kept, frame.serial); found {
				u.Keep = append(u.Keep, frame.tick)
			}
		}
	}
	u.base, u.added = lastOf(frames[:next]), slices.Clone(frames[next:])
	if had > 0 {
		u.added = skipToFit(u.added, u.base)
	}
	for _, frame := range u.added {
		kept, u.Ticks = append(kept, frame.serial), append(u.Ticks, frame.tick)
		if r.playback.layout.physics != nil {
			u.Contacts = append(u.Contacts, frame.contacts)
		}
	}
	known.serials = kept
	return u
}

// skipToFit returns evenly spaced frames that take about catchUpBytes at most, and end with the last.
func skipToFit(frames []*liveFrame, base *liveFrame) (kept []*liveFrame) {
	bytes := 0
	for _, f := range frames {
		bytes += f.bytesAfter(base)
		base = f
	}
	stride := bytes/catchUpBytes + 1
	for i, f := range frames {
		if (len(frames)-1-i)%stride == 0 {
			kept = append(kept, f)
		}
	}
	return kept
}

// appendChangedBlocks appends the blocks that a frame does not share with the one before: for each,
// its index plus one as a varint and its cells in float64. A zero ends the frame.
func appendChangedBlocks(out []byte, f, before *liveFrame) []byte {
	for i, block := range f.cells {
		if f.shares(i, before) {
			continue
		}
		out = binary.AppendUvarint(out, uint64(i+1))
		for _, x := range block {
			out = binary.LittleEndian.AppendUint64(out, math.Float64bits(x))
		}
	}
	return append(out, 0)
}

// describe returns the JSON and the meshes of the runs. The played run's objects come first, and
// the ghost's are matched with them by name.
func (l *Live) describe() (*pageData, []byte) {
	data := &pageData{Up: 2, Fade: appearance.AmbientFade, Notes: []string{}, Objects: []string{}, Names: []string{}, Findings: []finding{}}
	if l.runs[0].playback.bundle.Up == scene.UpY {
		data.Up = 1
	}
	if set := l.runs[0].objects; set.leftOut > 0 {
		data.Notes = append(data.Notes, fmt.Sprintf("Only %d of %d objects are shown.", len(set.shown), len(set.shown)+set.leftOut))
	}
	// A table's slots all have one placeholder for a name, so they are matched in their order.
	type identity struct {
		ref string
		nth int
	}
	ms, indexOf := &meshes{entries: []meshEntry{}, byName: map[string][]int{}}, map[identity]int{}
	for i, r := range l.runs {
		refs, names := r.objects.names()
		indices, seen := make([]int, len(refs)), map[string]int{}
		for own, ref := range refs {
			id := identity{ref, seen[ref]}
			seen[ref]++
			if _, found := indexOf[id]; !found {
				indexOf[id] = len(data.Objects)
				if own >= len(r.objects.shown) && own < r.objects.len() {
					ref = ""
				}
				data.Objects, data.Names = append(data.Objects, ref), append(data.Names, names[own])
			}
			indices[own] = indexOf[id]
		}
		described := r.playback.describe(ms)
		described.Label, described.Tracks = []string{"now", "before the edit"}[i], []*track{}
		for slot, own := range described.Objects {
			described.Objects[slot] = indices[own]
		}
		data.Runs = append(data.Runs, described)
	}
	for _, w := range l.runs[0].playback.sound.warnings() {
		data.Notes = append(data.Notes, report.EscapeControls(w.Error()))
	}
	data.Meshes = ms.entries
	return data, ms.data
}
