package joint

import "math"

// law is the impulse λ along a joint's main row as a function of the speed v
// there, with spring, motor and limits in one:
//
//	λ = base − drag·v + motor(v) + stop(v)
//
// A rigid motor gives +bound below its speed, −bound above it, and whatever in
// between holds that speed. Any other gives motorBase − motorDrag·v, cut off at
// ±bound. The stops give whatever keeps v from low to high. So λ never rises
// with v, and its graph is a chain of at most five straight pieces. On each the
// row has a linear equation; the solver guesses a piece, solves, and moves on to
// a neighbour if the answer lies beyond the piece's end.
type law struct {
	base, drag           float64
	rigid                bool
	speed                float64
	motorBase, motorDrag float64
	bound                float64
	low, high            float64
	piece                piece
}

// piece is a straight part of a law.
type piece int32

const (
	atLow piece = iota - 2
	pushing
	tracking // also that of a joint with no motor
	pulling
	atHigh
)

// impose gives a row the equation of the present piece.
func (w *law) impose(r *row, give float64) {
	if w.rigid && w.bound > math.MaxFloat64 {
		r.hold(min(max(w.speed, w.low), w.high), give)
		return
	}
	switch {
	case w.piece == atLow:
		r.hold(w.low, give)
	case w.piece == atHigh:
		r.hold(w.high, give)
	case w.piece == pushing:
		r.yield(w.base+w.bound, w.drag)
	case w.piece == pulling:
		r.yield(w.base-w.bound, w.drag)
	case w.rigid:
		r.hold(w.speed, give)
	default:
		r.yield(w.base+w.motorBase, w.drag+w.motorDrag)
	}
}

// motor returns the motor's piece and impulse at a speed. At a rigid motor's
// very speed, it is those of the side that tie names.
func (w *law) motor(v float64, tie piece) (piece, float64) {
	impulse := w.motorBase - float64(w.motorDrag*v)
	switch {
	case w.rigid && (v < w.speed || v == w.speed && tie == pushing), !w.rigid && impulse > w.bound:
		return pushing, w.bound
	case w.rigid, impulse < -w.bound:
		return pulling, -w.bound
	}
	return tracking, impulse
}

// next returns the piece to try after the present one gave a speed and an impulse.
func (w *law) next(v, impulse float64) piece {
	if w.rigid && w.bound > math.MaxFloat64 {
		return tracking
	}
	extra := impulse - (w.base - float64(w.drag*v)) // from the motor and the stops
	switch w.piece {
	case atLow:
		if inside, motor := w.motor(w.low, pulling); extra < motor {
			return inside
		}
		return atLow
	case atHigh:
		if inside, motor := w.motor(w.high, pushing); extra > motor {
			return inside
		}
		return atHigh
	case tracking:
		if w.rigid {
			v = w.speed
		}
		switch {
		case v < w.low:
			return atLow
		case v > w.high:
			return atHigh
		case extra > w.bound:
			return pushing
		case extra < -w.bound:
			return pulling
		}
		return tracking
	}
	switch found, _ := w.motor(min(max(v, w.low), w.high), w.piece); {
	case found != w.piece:
		return tracking
	case v < w.low:
		return atLow
	case v > w.high:
		return atHigh
	}
	return w.piece
}

// firmness orders the pieces by how much they can exert: a stop anything, a
// tracking motor more than its bound, a motor at its bound no more than that.
func (p piece) firmness() int {
	switch p {
	case atLow, atHigh:
		return 2
	case tracking:
		return 1
	}
	return 0
}
