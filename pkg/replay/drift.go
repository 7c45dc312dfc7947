package replay

import (
	"context"
	"math"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// driftPoints is how many points a drift keeps: enough for a plot.
const driftPoints = 240

// Drift measures how far the objects and the rows of keyed tables that two runs share move apart.
type Drift struct {
	// Position is the greatest distance between an object's two positions, in
	// metres; Tick, Member and OID say where it is first reached.
	Position float64 `json:"position"`
	Tick     int64   `json:"tick"`
	Member   string  `json:"member,omitempty"`
	OID      string  `json:"oid,omitempty"`
	Rotation float64 `json:"rotation"` // the greatest angle between two rotations, in radians
	// Ticks is the number of ticks from the divergence on. Compared is how many of them could be
	// compared, because the state of both runs was available.
	Compared int64 `json:"compared"`
	Ticks    int64 `json:"ticks"`
	// Points divides the run into equal intervals and gives the greatest drift in each.
	Points []DriftPoint `json:"points"`
}

// DriftPoint is the greatest drift in the ticks after the previous point, up to and including Tick.
type DriftPoint struct {
	Tick     int64   `json:"tick"`
	Position float64 `json:"position"`
	Rotation float64 `json:"rotation"`
}

// frameSource returns a run's state at a tick, or nil if it is not available. Ticks must be
// requested in increasing order.
type frameSource func(tick int64) (*state.Frame, error)

// framesOf returns the frames of a trace. It plays the trace for as long as that matches the
// recording, and from then on returns only the stored frames. The caller closes the player.
func framesOf(ctx context.Context, r *trace.Reader, opts Options) (frameSource, *Player) {
	opts.Progress = nil
	p := NewPlayer(ctx, r, opts)
	playable := p.missingSystems == nil
	return func(tick int64) (*state.Frame, error) {
		if playable {
			frame, err := p.Frame(tick)
			playable = err == nil
			if playable || ctx.Err() != nil {
				return frame, err
			}
		}
		if !p.Stores(tick) {
			return nil, ctx.Err()
		}
		return p.storedFrame(tick)
	}, p
}

// measureDrift compares two runs from tick first to last. It returns nil if no tick from the divergence
// on is available in both.
func measureDrift(expected, actual frameSource, first, diverges, last int64) (*Drift, error) {
	d := &Drift{Ticks: last - diverges + 1}
	stride := (last-first)/driftPoints + 1
	var objects *objectMatch
	for tick := first; tick <= last; tick++ {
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
		d.add(a, b, objects)
		if tick >= diverges {
			d.Compared++
		}
	}
	if d.Compared == 0 {
		return nil, nil
	}
	return d, nil
}

// bothFrames returns the frames of two runs at a tick, or two nils unless both are available.
func bothFrames(expected, actual frameSource, tick int64) (a, b *state.Frame, err error) {
	a, err = expected(tick)
	if err == nil {
		b, err = actual(tick)
	}
	if a == nil || b == nil || err != nil {
		return nil, nil, err
	}
	return a, b, nil
}

// add updates the last point and the overall maxima with one tick of both runs.
func (d *Drift) add(a, b *state.Frame, objects *objectMatch) {
	point := &d.Points[len(d.Points)-1]
	point.Tick = a.Tick
	d.addKeyedTables(a, b)
	if objects.identical && a.Hashes.Pose == b.Hashes.Pose {
		return
	}
	p, q, otherP, otherQ := a.Positions(), a.Rotations(), b.Positions(), b.Rotations()
	for row, partner := range objects.rows {
		if partner == scene.NoRow {
			continue
		}
		isGreatest := d.addPoses(geom.Pose{Position: p[row], Rotation: q[row]}, geom.Pose{Position: otherP[partner], Rotation: otherQ[partner]})
		if isGreatest {
			d.Member, d.OID = a.Bundle.MemberOf(scene.Row(row)).ID, a.Bundle.OID(scene.Row(row))
		}
	}
}

func (d *Drift) addKeyedTables(a, b *state.Frame) {
	for _, j := range fieldview.Tables(b.Schema) {
		table := &b.Schema.Fields[j]
		i, found := a.Schema.Index(table.Owner, table.Name)
		if !found || !sameType(&a.Schema.Fields[i], table) {
			continue
		}
		columns := fieldview.NewPoseColumns(table)
		for key, rows := range joinByKey(a, b, fieldPair{i, j}) {
			if rows[0] == nil || rows[1] == nil {
				continue
			}
			isGreatest := d.addPoses(columns.Pose(*rows[0]), columns.Pose(*rows[1]))
			if isGreatest {
				d.Member, d.OID = fieldview.TableName(b.Schema, table), key.OID()
			}
		}
	}
}

// addPoses takes in the two poses of one object, and reports whether its positions are the furthest apart so far.
func (d *Drift) addPoses(a, b geom.Pose) (isGreatest bool) {
	point := &d.Points[len(d.Points)-1]
	if gap := min(a.Position.Sub(b.Position).Len(), math.MaxFloat64); gap > point.Position {
		point.Position = gap
		isGreatest = gap > d.Position
	}
	if isGreatest {
		d.Position, d.Tick = point.Position, point.Tick
	}
	if a.Rotation == b.Rotation {
		return isGreatest
	}
	if angle := a.Rotation.Angle(b.Rotation); angle > point.Rotation {
		point.Rotation, d.Rotation = angle, max(d.Rotation, angle)
	}
	return isGreatest
}
