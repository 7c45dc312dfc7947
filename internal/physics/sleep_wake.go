package physics

import (
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// noContact is an index past the end of any table of contacts.
const noContact = math.MaxInt32

// sleeperSet moves islands out of the simulation when they fall asleep, and back when they wake.
//
// A sleeping island is a circular list through [sleepState.Next]. Its contacts
// wait in the table of resting contacts, so that they are warm started when it wakes.
type sleeperSet struct {
	bodies   *bodySet
	active   *activeSet
	trees    *aabbTrees
	contacts *contactSet

	firstResting []int32   // for each body, the index of its first resting contact, or noContact
	firstWoken   int32     // the index of the first resting contact whose body has woken, or noContact
	woken        []contact // scratch for commitWakes
}

func newSleeperSet(bodies *bodySet, active *activeSet, trees *aabbTrees, contacts *contactSet) *sleeperSet {
	return &sleeperSet{
		bodies: bodies, active: active, trees: trees, contacts: contacts,
		firstResting: slices.Repeat([]int32{noContact}, len(bodies.all)), firstWoken: noContact,
	}
}

// reconstruct finds each body's resting contacts again.
func (s *sleeperSet) reconstruct() {
	s.contacts.restingRevision++
	s.firstWoken = noContact
	for i := range s.firstResting {
		s.firstResting[i] = noContact
	}
	for k, c := range slices.Backward(s.contacts.resting.Read()) {
		if i := s.bodies.bodyAt[c.A]; s.bodies.isAsleep(&s.bodies.all[i]) {
			s.firstResting[i] = int32(k)
		} else {
			s.firstWoken = int32(k)
		}
	}
}

// haveContacts reports whether any sleeping body rests on something.
func (s *sleeperSet) haveContacts() bool { return s.contacts.resting.Len() > 0 }

// wake wakes a dynamic body's island if it is asleep, and restarts the body's
// sleep timer. The island's contacts follow at the next commitWakes.
func (s *sleeperSet) wake(t *runtime.Tick, b *body) {
	bodies := s.bodies
	for at := b; bodies.isAsleep(at); {
		link, i := bodies.sleep.At(t, at.row), bodies.bodyAt[at.row]
		s.active.addAwake(i)
		s.firstWoken = min(s.firstWoken, s.firstResting[i])
		s.firstResting[i] = noContact
		at = bodies.of(link.Next)
		*link = sleepState{Next: scene.NoRow}
	}
	if bodies.sleep.All()[b.row].Still != 0 {
		bodies.sleep.At(t, b.row).Still = 0
	}
}

// wakeAt is wake for the body with an index.
func (s *sleeperSet) wakeAt(t *runtime.Tick, i int) { s.wake(t, &s.bodies.all[i]) }

// wakeNow wakes some bodies' islands, and commits that.
func (s *sleeperSet) wakeNow(t *runtime.Tick, bodies []int32) {
	for _, i := range bodies {
		s.wake(t, &s.bodies.all[i])
	}
	s.commitWakes(t)
}

// commitWakes refreshes the list of awake bodies, and moves the contacts of those that have woken to the table of awake contacts.
func (s *sleeperSet) commitWakes(t *runtime.Tick) {
	s.active.refresh()
	bodies, resting := s.bodies, s.contacts.resting
	from := int(s.firstWoken)
	s.firstWoken = noContact
	if from >= resting.Len() {
		return
	}
	tail, kept := resting.Write(t, from, resting.Len()), 0
	s.woken = s.woken[:0]
	for k := range tail {
		if i := bodies.bodyAt[tail[k].A]; bodies.isAsleep(&bodies.all[i]) {
			tail[kept] = tail[k]
			s.firstResting[i] = min(s.firstResting[i], int32(from+kept))
			kept++
		} else {
			s.woken = append(s.woken, tail[k])
		}
	}
	resting.Resize(t, from+kept)
	s.contacts.restingRevision++

	// Merge the two sorted lists in place, from the back.
	slices.SortFunc(s.woken, compareContacts)
	old, woken := s.contacts.awake.Len(), len(s.woken)
	table := s.contacts.rewriteAwake(t, old+woken)
	for to := len(table) - 1; woken > 0; to-- {
		if old > 0 && compareContacts(table[old-1], s.woken[woken-1]) > 0 {
			old--
			table[to] = table[old]
		} else {
			woken--
			table[to] = s.woken[woken]
		}
	}
}

// add puts a body to sleep in the island whose first body is root. The root itself
// must be added first. The island's contacts follow at the next commitSleeps.
func (s *sleeperSet) add(t *runtime.Tick, b, root *body) {
	bodies := s.bodies
	head := bodies.sleep.At(t, root.row)
	bodies.sleep.At(t, b.row).Next = head.Next
	head.Next = b.row
	pose := poseOf(t.View, b.row)
	bodies.setMotion(t, b, motion{})
	*bodies.settled.At(t, b.row) = pose
	s.trees.placeAtRest(b, &pose)
	s.active.stale = true
}

// commitSleeps moves the contacts of the bodies that have fallen asleep to the table of resting contacts.
func (s *sleeperSet) commitSleeps(t *runtime.Tick) {
	bodies, resting := s.bodies, s.contacts.resting
	table, kept := s.contacts.rewriteAwake(t, s.contacts.awake.Len()), 0
	for _, c := range table {
		if i := bodies.bodyAt[c.A]; bodies.isAsleep(&bodies.all[i]) {
			s.firstResting[i] = min(s.firstResting[i], int32(resting.Len()))
			resting.Append(t, c)
		} else {
			table[kept] = c
			kept++
		}
	}
	s.contacts.awake.Resize(t, kept)
}
