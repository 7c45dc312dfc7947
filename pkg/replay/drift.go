package replay

import (
	"context"
	"math"

	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// driftPoints is how many points a drift keeps: enough for a plot.
const driftPoints = 240

// Drift is how far apart the objects that two runs share get.
type Drift struct {
	// Position is the greatest distance between an object's two positions, in
	// metres; Tick, Member and OID say where it is first reached.
	Position float64 `json:"position"`
	Tick     int64   `json:"tick"`
	Member   string  `json:"member,omitempty"`
	OID      string  `json:"oid,omitempty"`
	Rotation float64 `json:"rotation"` // the greatest angle between two rotations, in radians
	// Compared is at how many ticks from the divergence on both sides could be had, of Ticks in all.
	Compared int64 `json:"compared"`
	Ticks    int64 `json:"ticks"`
	// Points are the greatest figures of each of some even stretches of the run.
	Points []DriftPoint `json:"points"`
}

// DriftPoint is the greatest drift in the ticks after the last point's, up to and with Tick.
type DriftPoint struct {
	Tick     int64   `json:"tick"`
	Position float64 `json:"position"`
	Rotation float64 `json:"rotation"`
}

// frames gives a run's state at rising ticks, or nil where it cannot be had.
type frameSource func(tick int64) (*state.Frame, error)

// framesOf plays a trace for as long as it plays as recorded, and then gives
// what it stores. The caller closes the player.
func framesOf(ctx context.Context, r *trace.Reader, opts Options) (frameSource, *Player) {
	opts.Progress = nil
	p := NewPlayer(ctx, r, opts)
	playable := p.missingSystems == nil
	return func(tick int64) (*state.Frame, error) {
		if playable {
			frame, err := p.Frame(tick)
			if playable = err == nil; playable || ctx.Err() != nil {
				return frame, err
			}
		}
		if !p.Stores(tick) {
			return nil, ctx.Err()
		}
		return p.storedFrame(tick)
	}, p
}

// measureDrift compares two runs from tick 0 to last. It returns nil if both give
// no tick from their divergence on.
func measureDrift(expected, actual frameSource, diverges, last int64) (*Drift, error) {
	d, stride := &Drift{Ticks: last - diverges + 1}, last/driftPoints+1
	var objects *objectMatch
	for tick := int64(0); tick <= last; tick++ {
		a, b, err := bothFrames(expected, actual, tick)
		if err != nil {
			return nil, err
		}
		if a == nil {
			continue
		}
		if objects == nil {
			objects = matchObjects(a.Bundle, b.Bundle)
		}
		if n := len(d.Points); n == 0 || d.Points[n-1].Tick/stride != tick/stride {
			d.Points = append(d.Points, DriftPoint{})
		}
		if d.add(a, b, objects); tick >= diverges {
			d.Compared++
		}
	}
	if d.Compared == 0 {
		return nil, nil
	}
	return d, nil
}

// both returns two runs' frames of a tick, or neither.
func bothFrames(expected, actual frameSource, tick int64) (a, b *state.Frame, err error) {
	if a, err = expected(tick); err == nil {
		b, err = actual(tick)
	}
	if a == nil || b == nil || err != nil {
		return nil, nil, err
	}
	return a, b, nil
}

func (d *Drift) add(a, b *state.Frame, objects *objectMatch) {
	point := &d.Points[len(d.Points)-1]
	point.Tick = a.Tick
	if objects.identical && a.Hashes.Pose == b.Hashes.Pose {
		return
	}
	p, q, otherP, otherQ := a.Positions(), a.Rotations(), b.Positions(), b.Rotations()
	for row, partner := range objects.rows {
		if partner == scene.NoRow {
			continue
		}
		if gap := min(p[row].Sub(otherP[partner]).Len(), math.MaxFloat64); gap > point.Position {
			if point.Position = gap; gap > d.Position {
				d.Position, d.Tick, d.Member, d.OID = gap, a.Tick, a.Bundle.MemberOf(scene.Row(row)).ID, a.Bundle.OID(scene.Row(row))
			}
		}
		if q[row] == otherQ[partner] {
			continue
		}
		if angle := q[row].Angle(otherQ[partner]); angle > point.Rotation {
			point.Rotation, d.Rotation = angle, max(d.Rotation, angle)
		}
	}
}
