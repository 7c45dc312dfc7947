package physics

import (
	"github.com/lsd/lsd/internal/physics/broadphase"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// noticing is what is known of the changes that others make.
type noticing struct {
	watcher   runtime.Watcher
	windowed  []window
	lookAtAll bool
	heardAt   map[scene.Row]int64 // the tick of a row's last teleport. Only that tick's step asks, so it is no state

	stirred []int32 // the bodies that are not awake, and have moved, come or gone in this tick
	gliding []int32 // the kinematic ones among them that have a velocity
	nearby  []int32
	lineage []scene.Row
	probe   prober
	search  broadphase.Query
}

// window is whether a member with a window was inside it at the last step.
type window struct {
	member *scene.Member
	open   bool
}

// notice compares the rows that others may have written with how the last step left them.
func (w *world) notice(t *runtime.Tick) {
	w.grounds.known = false
	for _, i := range w.stirred {
		w.bodies[i].stirred = false
	}
	w.stirred = w.stirred[:0]
	w.halt(t)
	w.land(t)

	for i := range w.windowed {
		win := &w.windowed[i]
		if open := t.Active(win.member); open != win.open {
			win.open, w.lookAtAll = open, true
		}
	}
	if w.lookAtAll {
		w.lookAtAll = false
		w.watcher.Skip(t)
		w.inspect(t, 0, scene.Row(len(w.bodyAt)))
		return
	}
	for lo, hi := range w.watcher.Written(t) {
		w.inspect(t, lo, hi)
	}
}

func (w *world) inspect(t *runtime.Tick, lo, hi scene.Row) {
	for row := lo; row < hi; row++ {
		i := w.bodyAt[row]
		if i == none {
			continue
		}
		b := &w.bodies[i]
		if w.presence.All()[row] == fresh {
			if *w.presence.At(t, row) = present; b.kind == kinematic {
				w.stir(i)
			}
		}
		if b.kind == dynamic && row == b.row && !t.Alive(row) {
			w.rearm(t, b)
		}
		switch here := w.isHere(t.View, row); {
		case here != (w.presence.All()[row] == present):
			*w.presence.At(t, row) = absent
			if here {
				*w.presence.At(t, row) = present
			}
			if row == b.row {
				w.displace(t, i, poseOf(t.View, row))
			} else {
				w.refit(t, i)
			}
		case row != b.row || !here || w.isAwake(b):
		case poseOf(t.View, row) != w.settled.All()[row] && !w.glide(t, i):
			w.displace(t, i, poseOf(t.View, row))
		}
	}
}

// displace takes a body from where it was, without passing through what lies between.
func (w *world) displace(t *runtime.Tick, i int32, to geom.Pose) {
	b := &w.bodies[i]
	w.release(t, i)
	w.readPresence(b)
	*w.settled.At(t, b.row) = to
	w.park(b, &to)
}

// refit takes note that a body has gained or lost a part. Its pose is seen to on its own row.
func (w *world) refit(t *runtime.Tick, i int32) {
	b := &w.bodies[i]
	w.release(t, i)
	for _, c := range b.colliders {
		part := &w.colliders[c]
		part.present = b.present && w.presence.All()[part.row] != absent
		w.enclose(b, part)
		w.post(c)
	}
}

// release wakes a body that is about to change, and what sleeps against it.
func (w *world) release(t *runtime.Tick, i int32) {
	b := &w.bodies[i]
	w.stir(i)
	if b.kind == dynamic {
		w.rouse(t, b)
		w.awake, w.regroup = append(w.awake, i), true
		return
	}
	if w.resting.Len() == 0 {
		return
	}
	w.moving.Refit()
	for _, c := range b.colliders {
		own := &w.colliders[c]
		w.nearby = w.search.Overlapping(w.moving, &own.box, w.nearby[:0])
		for _, near := range w.overlapping(w.nearby, &own.box) {
			other := &w.colliders[near]
			if sleeper := &w.bodies[other.body]; own.present && w.isAsleep(sleeper) && w.probe.within(own, other, nearMargin) {
				w.rouse(t, sleeper)
			}
		}
	}
}

func (w *world) stir(i int32) {
	if b := &w.bodies[i]; !b.stirred {
		b.stirred, w.stirred = true, append(w.stirred, i)
	}
}

// readPresence makes a body and its colliders follow the field presence.
func (w *world) readPresence(b *body) {
	b.present = w.presence.All()[b.row] != absent
	for _, c := range b.colliders {
		w.colliders[c].present = b.present && w.presence.All()[w.colliders[c].row] != absent
	}
}
