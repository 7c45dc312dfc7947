package calibration

import (
	"math"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// probe joins some columns of a log to one quantity of one object, one joint or the world.
type probe struct {
	*quantity
	raw     runtime.RawField
	row     int           // of the field
	columns []probeColumn // in the order of their parts
	weight  float64
}

type probeColumn struct {
	*scene.Column
	part    int
	indexed bool // as in [match]
}

// measurement is the value that one row of a log has for one probe.
type measurement struct {
	ticks float64 // its play time, with a fraction if that is between two ticks
	probe *probe
	row   int // of the log
}

// appendSimulated appends the world's number for each of the probe's columns. For a rotation it
// appends the quaternion.
func (p *probe) appendSimulated(numbers []float64) ([]float64, error) {
	if p.form != plainNumbers {
		return append(numbers, p.raw.Floats()[4*p.row:][:4]...), nil
	}
	for _, c := range p.columns {
		row, part := p.row, p.first+c.part
		if p.isArray() {
			row, part = c.part/len(p.parts), c.part%len(p.parts)
		}
		if row >= p.raw.Len() { // the length of an array is not known before tick 0
			return numbers, fault.New(fault.Scene, "the column %s is past the end of %s, which has %d numbers", c.Name, p.name, p.raw.Len()*len(p.parts)).
				Hintf("the parts of an array count from 0")
		}
		x := p.raw.Value(row).Float(part)
		if step := p.field.Info.Step; step != 0 {
			x *= step
		}
		numbers = append(numbers, x)
	}
	return numbers, nil
}

// interpolate replaces the numbers of a tick by those at a fraction of the way from the tick before.
// A count or a flag does not change gradually, so it keeps the earlier value.
func (p *probe) interpolate(numbers, before []float64, fraction float64) {
	if p.form != plainNumbers {
		q := quatOf(before).Slerp(quatOf(numbers), fraction)
		numbers[0], numbers[1], numbers[2], numbers[3] = q.X, q.Y, q.Z, q.W
		return
	}
	for i, c := range p.columns {
		change := 0.0
		if kind := p.parts[c.part%len(p.parts)].Kind; kind == ecs.Float64 || kind == ecs.Float32 || p.field.Info.Step != 0 {
			change = numbers[i] - before[i]
		}
		numbers[i] = before[i] + float64(fraction*change)
	}
}

// appendErrors appends the weighted differences between simulated numbers and the measured ones.
// Those of a rotation are a rotation vector, whose length is the angle between the two.
func (m *measurement) appendErrors(errors, simulated []float64) []float64 {
	p := m.probe
	if p.form != plainNumbers {
		turn := rotationVector(p.rotationAt(m.row).Unit(), quatOf(simulated).Unit()).Scale(p.weight)
		return append(errors, turn.X, turn.Y, turn.Z)
	}
	for i, c := range p.columns {
		if c.Has(m.row) {
			errors = append(errors, bounded(p.weight*bounded(simulated[i]-c.Numbers(m.row)[0])))
		}
	}
	return errors
}

func bounded(e float64) float64 {
	if math.Abs(e) <= largestError {
		return e
	}
	return largestError
}

// rotationAt returns the rotation in a row of the log, as it is written. The row has all its parts.
func (p *probe) rotationAt(row int) geom.Quat {
	var parts [4]float64
	for _, c := range p.columns {
		parts[c.part] = c.Numbers(row)[0]
	}
	if p.form == eulerDegrees {
		return geom.EulerDegrees(geom.Vec3{X: parts[0], Y: parts[1], Z: parts[2]})
	}
	return quatOf(parts[:])
}

// rotationVector returns the axis of the shortest turn from one rotation to another, times its angle.
func rotationVector(from, to geom.Quat) geom.Vec3 {
	turn := to.Mul(from.Conj())
	if turn.W < 0 {
		turn = turn.Neg()
	}
	return geom.Vec3{X: turn.X, Y: turn.Y, Z: turn.Z}.Unit().Scale(from.Angle(to))
}

func quatOf(parts []float64) geom.Quat {
	return geom.Quat{X: parts[0], Y: parts[1], Z: parts[2], W: parts[3]}
}
