package view

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"math"
	"slices"
	"sync"

	"github.com/lsd/lsd/internal/outputs/report"
)

// catchUpBytes is about the most frame data that one message has for a run that the page already
// shows. A page that has fallen further behind skips frames.
const catchUpBytes = 2 << 20

// Live is the source of a page that shows a run while it is played, with an older run as the ghost.
// One goroutine plays, and each page reads through a [Follower] at its own pace. Nothing is queued
// for a page: each message is the difference between what it has and what there is now.
type Live struct {
	mu             sync.Mutex // guards the runs
	started        int        // the runs so far
	contactsWanted bool
}

// WantContacts says whether some page shows contacts. Only the goroutine that plays may call it.
func (l *Live) WantContacts(wanted bool) { l.contactsWanted = wanted }

// liveUpdate is the JSON at the start of a message. page/live_data.js documents each key.
type liveUpdate struct {
	Scene    *pageData       `json:"scene,omitempty"`
	Name     string          `json:"name,omitempty"`
	Clips    []clipUpdate    `json:"clips,omitempty"`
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
	Clips    []string          `json:"clips,omitempty"`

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
	runs  map[int]*followedRun
	clips map[string]bool // by digest
}

// followedRun names frames by number, so that a page that has stopped reading keeps none alive.
type followedRun struct {
	place        int // 0 for the run that is played, and 1 for the ghost
	sceneVersion int
	serials      []int64
	revision     int
}

// Next returns the message that brings a page up to date with a run, and its ghost if there is a
// second. It is the JSON's length as a varint, the JSON with the caller's status in it, the meshes
// and the clips that the page lacks if the scene is new, and each run's new frames.
// The tracks and the entities' names, which are sent whole, wait for a call with details set.
func (l *Live) Next(f *Follower, runs []*LiveRun, status json.RawMessage, details bool) ([]byte, error) {
	update := liveUpdate{Status: status}
	var meshData []byte
	l.mu.Lock()
	isNew := !f.hasSceneOf(runs)
	if isNew {
		update.Scene, meshData = describeRuns(runs)
		update.Name = report.EscapeControls(runs[0].playback.bundle.Name)
		update.Clips = f.lackedClips(runs)
	}
	before := f.runs
	f.runs = map[int]*followedRun{}
	for i, r := range runs {
		known := before[r.id]
		if known == nil {
			known = &followedRun{}
		}
		f.runs[r.id] = known
		known.place, known.sceneVersion = i, r.sceneVersion
		u := known.advance(r)
		u.Cues = r.cues
		if isNew {
			u.Clips = r.clipDigests
		}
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
	for _, clip := range update.Clips {
		message = base64.StdEncoding.AppendEncode(message, clip.samples)
	}
	for _, u := range update.Runs {
		for _, frame := range u.added {
			message = appendChangedBlocks(message, frame, u.base)
			u.base = frame
		}
	}
	return message, err
}

// hasSceneOf reports whether the page has been told of exactly these runs, as they are described now.
func (f *Follower) hasSceneOf(runs []*LiveRun) bool {
	for i, r := range runs {
		if known := f.runs[r.id]; known == nil || known.place != i || known.sceneVersion != r.sceneVersion {
			return false
		}
	}
	return len(f.runs) == len(runs)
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
