package view

import (
	"encoding/binary"
	"io"
	"math"
)

// A cell's coding says how its values over time are stored.
const (
	constant = 0 // not stored: the cell keeps its value from the first frame
	exact    = 1 // see appendBytePlanes
	rounded  = 2 // rounded+n is quantised to n decimals; see appendSecondDifferences
)

const (
	// A rounded field keeps at least minDecimals decimals. It keeps more if that is needed
	// to divide the widest range of any of its cells into minSteps quantisation steps.
	minDecimals = 4
	decimalsCap = 22 // float64 cannot hold a higher power of ten exactly
	minSteps    = 10_000
	// stepsCap limits a quantised value, so that second differences stay within JavaScript's safe integers.
	stepsCap = 1 << 49
)

// series encodes one run's snapshots as a time series for each cell.
type series struct {
	snapshots []snapshot
	codings   []byte
	varying   int // the number of cells that are not constant
}

// newSeries chooses each cell's coding. If round is set, the objects' fields are quantised; all else stays exact.
func newSeries(l *layout, snapshots []snapshot, round bool) *series {
	s := &series{snapshots: snapshots, codings: make([]byte, l.width)}
	low, high := s.first(), s.first()
	for f := 1; f < len(snapshots); f++ {
		for b, block := range snapshots[f] {
			before := snapshots[f-1][b]
			for i := 0; i < len(block) && &block[0] != &before[0]; i++ {
				if cell := b*blockCells + i; !sameBits(block[i], before[i]) {
					s.codings[cell] = exact
					low[cell], high[cell] = min(low[cell], block[i]), max(high[cell], block[i])
				}
			}
		}
	}
	for _, coding := range s.codings {
		s.varying += int(coding)
	}
	for _, f := range l.fields {
		if end := f.At + f.Rows.Len()*len(f.Parts); round && f.Rows != nil {
			roundField(f.Parts, s.codings[f.At:end], low[f.At:end], high[f.At:end])
		}
	}
	return s
}

// roundField changes a field's codings from exact to rounded where it can. low and high are
// each cell's minimum and maximum over time. They are NaN if the cell ever is, and it then stays exact.
func roundField(parts []part, codings []byte, low, high []float64) {
	widest := 0.0
	for i := range codings {
		if spread := high[i] - low[i]; spread > widest {
			widest = spread
		}
	}
	decimals := minDecimals
	for decimals < decimalsCap && widest*math.Pow10(decimals) < minSteps {
		decimals++
	}
	for i, coding := range codings {
		own := decimals
		if kind := parts[i%len(parts)].Kind; kind == kindInt || kind == kindBool {
			own = 0
		}
		if coding == exact && max(-low[i], high[i])*math.Pow10(own) < stepsCap {
			codings[i] = byte(rounded + own)
		}
	}
}

func (s *series) first() []float64 {
	cells := make([]float64, 0, len(s.codings))
	for _, block := range s.snapshots[0] {
		cells = append(cells, block...)
	}
	return cells
}

// write writes the codings, the first frame, and then the time series of each cell that varies.
func (s *series) write(w io.Writer) error {
	out, values := appendBytePlanes(append([]byte{}, s.codings...), s.first()), make([]float64, len(s.snapshots))
	for cell, coding := range s.codings {
		if coding == constant {
			continue
		}
		for f, snapshot := range s.snapshots {
			values[f] = snapshot.cell(cell)
		}
		if coding == exact {
			out = appendBytePlanes(out, values)
		} else {
			out = appendSecondDifferences(out, values, math.Pow10(int(coding-rounded)))
		}
		if _, err := w.Write(out); err != nil {
			return err
		}
		out = out[:0]
	}
	_, err := w.Write(out)
	return err
}

// appendBytePlanes XORs each float with the previous one, and appends the lowest byte of every
// result, then the next byte of every result, and so on. That compresses far better than raw floats.
func appendBytePlanes(out []byte, values []float64) []byte {
	for shift := 0; shift < 64; shift += 8 {
		before := uint64(0)
		for _, x := range values {
			bits := math.Float64bits(x)
			out = append(out, byte((bits^before)>>shift))
			before = bits
		}
	}
	return out
}

// appendSecondDifferences multiplies the values by scale, rounds them to integers, and appends
// their second differences as zigzag varints (delta-of-delta coding). Steady motion becomes zeros.
func appendSecondDifferences(out []byte, values []float64, scale float64) []byte {
	var before, slope int64
	for f, x := range values {
		steps := int64(math.Round(x * scale))
		out = binary.AppendVarint(out, steps-before-slope)
		if f > 0 {
			slope = steps - before
		}
		before = steps
	}
	return out
}
