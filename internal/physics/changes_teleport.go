package physics

import (
	"slices"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// hearTeleports lists in the field teleported the kinematic bodies and the parts
// that a teleport moves. For any other body the change of its row says enough.
func (w *world) hearTeleports(l *runtime.Loader) {
	moves := map[scene.Row][]scene.Row{}
	list := func(row, below scene.Row) {
		for at := row; at != below; at = w.parentAt[at] {
			moves[at] = append(moves[at], row)
		}
	}
	for i := range w.bodies {
		if b := &w.bodies[i]; b.kind == kinematic {
			w.kinematics = append(w.kinematics, int32(i))
			list(b.row, scene.NoRow)
		}
	}
	for i := range w.colliders {
		c := &w.colliders[i]
		list(c.row, w.bodies[c.body].row)
	}
	w.heardAt = map[scene.Row]int64{}
	l.OnTeleport(func(t *runtime.Tick, object scene.Row) {
		for _, row := range moves[object] {
			w.heardAt[row] = t.Tick
			if at, found := slices.BinarySearch(w.teleported.Read(), row); !found {
				w.teleported.Append(t, row)
				tail := w.teleported.Write(t, at, w.teleported.Len())
				copy(tail[1:], tail)
				tail[0] = row
			}
		}
	})
}

// land takes the kinematic bodies and the parts that have been teleported or have
// jumped to where they are now, and after a gap in stepping all kinematic bodies.
func (w *world) land(t *runtime.Tick) {
	if w.teleported.Len() > 0 {
		rows, kept := w.teleported.Write(t, 0, w.teleported.Len()), 0
		for _, row := range rows {
			i := w.bodyAt[row]
			if w.bodies[i].row != row {
				w.reseat(t, &w.colliders[w.colliderAt[row]])
				continue
			}
			// A teleport of an ancestor earlier in this phase has yet to reach the row.
			if w.jump(t, i); w.heardAt[row] == t.Tick && w.carriedPose(t, row) != poseOf(t.View, row) {
				rows[kept] = row
				kept++
			}
		}
		w.teleported.Resize(t, kept)
	}
	w.followJumps(t)
	if len(w.kinematics) == 0 {
		return
	}
	if w.stepped.Read() != t.From {
		for _, i := range w.kinematics {
			w.jump(t, i)
		}
	}
	*w.stepped.Write(t) = t.Play
}

func (w *world) jump(t *runtime.Tick, i int32) {
	b := &w.bodies[i]
	if to := poseOf(t.View, b.row); b.present && to != w.settled.All()[b.row] {
		w.displace(t, i, to)
	}
}

// reseat moves a part on its body, whose mass stays spread as it was authored.
func (w *world) reseat(t *runtime.Tick, part *collider) {
	b := &w.bodies[part.body]
	local := w.localOf(part.row)
	for at := w.parentAt[part.row]; at != b.row; at = w.parentAt[at] {
		local = w.localOf(at).Mul(local)
	}
	w.release(t, part.body)
	*w.settled.At(t, part.row) = local
	if part.seat(b, local); b.kind != dynamic {
		w.park(b, &w.settled.All()[b.row])
	}
}

// seat gives a part a pose on its body. Its form may be shared, so it gets another.
func (c *collider) seat(b *body, local geom.Pose) {
	if c.local != local {
		c.form = new(*c.form)
		c.local = local
		c.lever = c.leverOn(b)
	}
}
