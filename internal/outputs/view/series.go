package view

import (
	"encoding/binary"
	"io"
	"math"
)

// A cell's coding says how its values over time are stored.
const (
	constant = 0 // not at all: it keeps its first value
	exact    = 1 // as byte planes
	rounded  = 2 // and up: as whole numbers of 10^-(coding-rounded), by the varints of their second differences
)

const (
	// A rounded field keeps at least leastDecimals, and enough to cut the widest
	// swing of any of its cells into leastSteps.
	minDecimals = 4
	decimalsCap = 22 // higher powers of ten are no floats
	minSteps    = 10_000
	// mostSteps keeps second differences within the whole numbers that JavaScript has.
	stepsCap = 1 << 49
)

// series is one run's shots, read cell by cell.
type series struct {
	snapshots []snapshot
	codings   []byte
	varying   int
}

// newSeries chooses the codings. It rounds, if asked, only the objects' fields.
func newSeries(l *layout, snapshots []snapshot, round bool) *series {
	s := &series{snapshots: snapshots, codings: make([]byte, l.width)}
	low, high := s.first(), s.first()
	for f := 1; f < len(snapshots); f++ {
		for b, block := range snapshots[f] {
			before := snapshots[f-1][b]
			for i := 0; i < len(block) && &block[0] != &before[0]; i++ {
				if cell := b*blockCells + i; !sameBits(block[i], before[i]) {
					s.codings[cell], low[cell], high[cell] = exact, min(low[cell], block[i]), max(high[cell], block[i])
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

// roundField takes each cell's least and greatest value, which are NaN if any is.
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

// write writes the codings, the first frame, and then each cell that varies.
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

// appendPlanes XORs each float with the one before, and appends all the lowest
// bytes, then all the next: floats as they are do not compress.
func appendBytePlanes(out []byte, values []float64) []byte {
	for shift := 0; shift < 64; shift += 8 {
		before := uint64(0)
		for _, x := range values {
			bits := math.Float64bits(x)
			out, before = append(out, byte((bits^before)>>shift)), bits
		}
	}
	return out
}

func appendSecondDifferences(out []byte, values []float64, scale float64) []byte {
	var before, slope int64
	for f, x := range values {
		steps := int64(math.Round(x * scale))
		if out = binary.AppendVarint(out, steps-before-slope); f > 0 {
			slope = steps - before
		}
		before = steps
	}
	return out
}
