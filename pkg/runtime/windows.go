package runtime

import (
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
)

// windows tracks which members are inside their time windows. It is derived from the play clock, so
// it is not saved.
type windows struct {
	at      int64  // the play tick that open describes
	open    []bool // for each member
	ticks   []scene.Interval
	bounded []int   // the members that have a window
	edges   []int64 // the play ticks at which a window opens or closes, ascending
}

func (ws *windows) init(b *scene.Bundle) {
	for i, m := range b.Members {
		ticks := m.Window.Ticks(b.Rate)
		ws.ticks = append(ws.ticks, ticks)
		ws.open = append(ws.open, ticks.Contains(0))
		if ticks != (scene.Interval{End: math.MaxInt64}) {
			ws.bounded = append(ws.bounded, i)
			ws.edges = append(ws.edges, ticks.Start, ticks.End)
		}
	}
	slices.Sort(ws.edges)
	ws.edges = slices.Compact(ws.edges)
}

// updateWindows opens and closes the members' windows for a play tick.
func (w *World) updateWindows(play int64) {
	ws := &w.windows
	ws.at = play
	for _, i := range ws.bounded {
		if open := ws.ticks[i].Contains(play); open != ws.open[i] {
			ws.open[i] = open
			lo, hi := w.bundle.Members[i].Rows()
			w.refreshAlive(int(lo), int(hi))
		}
	}
}

// refreshAlive recomputes alive from enabled, the windows and which copies are free, in rows [lo, hi).
func (w *World) refreshAlive(lo, hi int) {
	enabled, alive := w.core.enabled.Read(), w.core.alive.Read()
	for i, m := range w.bundle.Members {
		first, end := m.Rows()
		for row := max(lo, int(first)); row < min(hi, int(end)); row++ {
			if now := enabled[row] && w.windows.open[i] && !w.prefabs.isFree(scene.Row(row)); now != alive[row] {
				*w.core.alive.At(row) = now
			}
		}
	}
}

// syncAlive recomputes alive in every block where enabled was written.
func (w *World) syncAlive() {
	c := &w.core
	if c.enabled.Latest() <= c.enabledSyncedUpTo {
		return
	}
	for b, stamp := range c.enabled.Stamps() {
		if stamp > c.enabledSyncedUpTo {
			w.refreshAlive(b*ecs.BlockRows, (b+1)*ecs.BlockRows)
		}
	}
	c.enabledSyncedUpTo = c.enabled.Mark()
}
