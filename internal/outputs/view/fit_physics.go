package view

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/lsd/lsd/pkg/state"
)

// A run's contacts may take contactMemoryPerPageByte of memory for each byte of the page, or minContactMemory bytes if that is more.
const (
	contactMemoryPerPageByte = 2
	minContactMemory         = 16 << 20
)

// physicsStore holds a run's colliders and contacts back until its ticks have been fitted into the
// page. They get only the bytes that are left, so they never cost a tick or a digit.
type physicsStore struct {
	data      *physicsData // what the page gets
	shapes    []shapeData
	colliders []colliderData

	ticks         []contactTick
	first, stride int64 // it keeps one tick in stride, and doubles that when it is over budget
	used, budget  int64 // in bytes
}

type contactTick struct {
	tick   int64
	pinned bool
	text   json.RawMessage
}

// newPhysicsStore takes the colliders out of a layout's JSON. It returns nil if the run has no physics.
func newPhysicsStore(l *layout, first, pageSize int64) *physicsStore {
	data := l.physicsData()
	if data == nil {
		return nil
	}
	s := &physicsStore{data: data, shapes: data.Shapes, colliders: data.Colliders, first: first, stride: 1}
	s.budget = max(contactMemoryPerPageByte*pageSize, minContactMemory)
	data.Shapes, data.Colliders = []shapeData{}, []colliderData{}
	return s
}

func (s *physicsStore) skips(t contactTick) bool { return !t.pinned && (t.tick-s.first)%s.stride != 0 }

func (s *physicsStore) add(l *layout, f *state.Frame, pinned bool) {
	const overhead = 48 // of a contactTick
	t := contactTick{tick: f.Tick, pinned: pinned}
	if s.skips(t) {
		return
	}
	t.text = l.contacts(f)
	if t.text == nil {
		return
	}
	s.ticks = append(s.ticks, t)
	s.used += int64(overhead + len(t.text))
	for s.used > s.budget && s.stride <= f.Tick-s.first {
		s.stride *= 2
		s.ticks, s.used = slices.DeleteFunc(s.ticks, s.skips), 0
		for _, kept := range s.ticks {
			s.used += int64(overhead + len(kept.text))
		}
	}
}

// physicsDetail says how much of the colliders and contacts a page gets.
type physicsDetail struct {
	colliders bool
	every     int // of the page's ticks that have contacts; 0 for none
}

// include puts so much detail into the run's JSON, and returns what that leaves out.
func (s *physicsStore) include(detail physicsDetail, ticks []storedTick, run int) (leftOut []string) {
	s.data.Shapes, s.data.Colliders = s.shapes, s.colliders
	if !detail.colliders && len(s.colliders) > 0 {
		s.data.Shapes, s.data.Colliders = []shapeData{}, []colliderData{}
		leftOut = append(leftOut, "the colliders are left out")
	}
	inPage := map[int64]bool{}
	for _, t := range ticks {
		if t.snapshots[run] != nil {
			inPage[t.tick] = true
		}
	}
	available := slices.DeleteFunc(slices.Clone(s.ticks), func(t contactTick) bool { return !inPage[t.tick] })
	clear(s.data.Contacts)
	for i, t := range available {
		if detail.every > 0 && (t.pinned || i%detail.every == 0) {
			s.data.Contacts[t.tick] = t.text
		}
	}
	switch shown := len(s.data.Contacts); {
	case shown == 0 && len(available) > 0:
		leftOut = append(leftOut, "the contacts are left out")
	case shown < len(available) || s.stride > 1 && shown < len(inPage):
		leftOut = append(leftOut, fmt.Sprintf("contacts are shown at %d of the %d ticks", shown, len(inPage)))
	}
	return leftOut
}

// fitPhysics returns a payload that also has as much of the colliders and contacts as fits. pack
// fills in a payload from the runs' JSON as it then is.
func (j *job) fitPhysics(bare *payload, playbacks []*playback, ticks []storedTick, pack func(*payload) error) (*payload, error) {
	playbacks = slices.DeleteFunc(slices.Clone(playbacks), func(pb *playback) bool { return pb.physics == nil })
	if len(playbacks) == 0 || bare.excess > 1 {
		return bare, nil
	}
	var details []physicsDetail
	for _, colliders := range []bool{true, false} {
		for every := 1; every < 2*len(ticks); every *= 2 {
			details = append(details, physicsDetail{colliders, every})
		}
		details = append(details, physicsDetail{colliders, 0})
	}
	remaining := (j.Size - bare.summary.Bytes) * 3 / 4 // before base64
	pl := &payload{summary: bare.summary}
	for _, detail := range details {
		size := int64(0)
		for _, pb := range playbacks {
			leftOut := pb.physics.include(detail, ticks, pb.index)
			pb.physics.data.LeftOut = ""
			if leftOut != nil {
				pb.physics.data.LeftOut = fmt.Sprintf("To fit %s, %s.", formatSize(j.Size), strings.Join(leftOut, ", and "))
			}
			pl.summary.PhysicsNote = pb.physics.data.LeftOut
			size += packedSize(pb.physics.data.withoutJoints(), remaining)
		}
		if size > remaining {
			continue
		}
		if err := pack(pl); err != nil || pl.excess <= 1 {
			return pl, err
		}
	}
	bare.summary.PhysicsNote = pl.summary.PhysicsNote
	return bare, nil // not even the note fits, so only the command gives it
}

func (d physicsData) withoutJoints() physicsData {
	d.Joints = nil
	return d
}

// packedSize returns the size of some JSON in gzip. It stops counting soon after the limit.
func packedSize(data physicsData, limit int64) int64 {
	out := &cappedBuffer{limit: limit, failWhenFull: true}
	z := gzip.NewWriter(out)
	_ = json.NewEncoder(z).Encode(data) // a full buffer fails, and has counted enough
	_ = z.Close()
	return out.written
}
