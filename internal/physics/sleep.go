package physics

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/physics/islands"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

const (
	restTime = 0.5 // seconds for which a whole island must be still

	nowhere = math.MaxInt32 // is past the end of any table
)

type sleeping struct {
	restTicks int32             // restTime in ticks
	islands   islands.UnionFind // of places in world.awake
	lively    []bool            // for each island, whether it stays awake
	woken     []contact

	restsFrom []int32 // for each body, where its first resting contact is
	wokenFrom int32   // where the first resting contact of a body that has woken is
}

// rouse wakes a dynamic body's island, and starts the body's time of stillness
// again. The island's contacts follow at the next admit.
func (w *world) rouse(t *runtime.Tick, b *body) {
	for at := b; w.isAsleep(at); {
		r, i := w.rest.At(t, at.row), w.bodyAt[at.row]
		w.awake, w.regroup = append(w.awake, i), true
		w.wokenFrom, w.restsFrom[i] = min(w.wokenFrom, w.restsFrom[i]), nowhere
		at, *r = &w.bodies[w.bodyAt[r.Next]], rest{Next: scene.NoRow}
	}
	if w.rest.All()[b.row].Still != 0 {
		w.rest.At(t, b.row).Still = 0
	}
}

// admit lists the bodies that have woken, and moves their contacts in with the others.
func (w *world) admit(t *runtime.Tick) {
	w.listAwake()
	from := int(w.wokenFrom)
	if w.wokenFrom = nowhere; from >= w.resting.Len() {
		return
	}
	tail, kept := w.resting.Write(t, from, w.resting.Len()), 0
	w.woken = w.woken[:0]
	for k := range tail {
		if i := w.bodyAt[tail[k].A]; w.isAsleep(&w.bodies[i]) {
			tail[kept], w.restsFrom[i] = tail[k], min(w.restsFrom[i], int32(from+kept))
			kept++
		} else {
			w.woken = append(w.woken, tail[k])
		}
	}
	w.resting.Resize(t, from+kept)

	slices.SortFunc(w.woken, compareContacts)
	old := w.contacts.Len()
	w.contacts.Resize(t, old+len(w.woken))
	table := w.contacts.Write(t, 0, w.contacts.Len())
	for woken := w.woken; len(woken) > 0; {
		if to, last := old+len(woken)-1, len(woken)-1; old > 0 && compareContacts(table[old-1], woken[last]) > 0 {
			table[to], old = table[old-1], old-1
		} else {
			table[to], woken = woken[last], woken[:last]
		}
	}
	w.grounds.known = false
}

// indexResting finds each body's resting contacts.
func (w *world) indexResting() {
	w.restsFrom, w.wokenFrom = extended(w.restsFrom, len(w.bodies)), nowhere
	for i := range w.restsFrom {
		w.restsFrom[i] = nowhere
	}
	for k, c := range slices.Backward(w.resting.Read()) {
		if i := w.bodyAt[c.A]; w.isAsleep(&w.bodies[i]) {
			w.restsFrom[i] = int32(k)
		} else {
			w.wokenFrom = int32(k)
		}
	}
}

// sleep puts to sleep each island whose bodies have all been still for long enough.
func (w *world) sleep(t *runtime.Tick) {
	if !w.sleeps || !w.findSleepers(t) {
		return
	}
	for k, i := range w.awake {
		first := w.islands.Find(int32(k))
		if w.lively[first] {
			continue
		}
		b, head := &w.bodies[i], w.rest.At(t, w.bodies[w.awake[first]].row)
		w.rest.At(t, b.row).Next, head.Next = head.Next, b.row
		pose := poseOf(t.View, b.row)
		*w.velocity.At(t, b.row), *w.spin.At(t, b.row), *w.settled.At(t, b.row) = geom.Vec3{}, geom.Vec3{}, pose
		w.park(b, &pose)
		w.regroup = true
	}
	w.joints.rest(t)
	table, kept := w.contacts.Write(t, 0, w.contacts.Len()), 0
	for _, c := range table {
		if i := w.bodyAt[c.A]; w.isAsleep(&w.bodies[i]) {
			w.restsFrom[i] = min(w.restsFrom[i], int32(w.resting.Len()))
			w.resting.Append(t, c)
		} else {
			table[kept] = c
			kept++
		}
	}
	w.contacts.Resize(t, kept)
}

// findSleepers sorts the awake bodies into islands, and reports whether one of them is to sleep.
func (w *world) findSleepers(t *runtime.Tick) bool {
	rests, long := w.rest.All(), w.restTicks
	isStill := func(i int32) bool { return rests[w.bodies[i].row].Still >= long }
	if !slices.ContainsFunc(w.awake, isStill) {
		return false
	}
	w.islands.Reset(len(w.awake))
	end := int32(simd.FirstBody + len(w.awake))
	for _, r := range w.used {
		for _, link := range w.solver.Edges[r.Lo:r.Hi] {
			if a := link.A - simd.FirstBody; link.B >= end { // however slowly a kinematic body goes, it carries this one
				w.rouse(t, &w.bodies[w.awake[a]])
			} else if link.B != simd.FixedBody {
				w.islands.Union(a, link.B-simd.FirstBody)
			}
		}
	}
	w.joints.join(t)

	w.lively = extended(w.lively, len(w.awake))
	clear(w.lively)
	for k, i := range w.awake {
		if !isStill(i) {
			w.lively[w.islands.Find(int32(k))] = true
		}
	}
	for k := range w.awake {
		if !w.lively[w.islands.Find(int32(k))] {
			return true
		}
	}
	return false
}
