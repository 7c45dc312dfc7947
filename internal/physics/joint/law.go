package joint

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// law is the impulse λ along a joint's main row as a function of the speed v
// there, with spring, motor and limits in one:
//
//	λ = base − drag·v + motor(v) + stop(v)
//
// A rigid motor gives +bound below its speed, −bound above it, and whatever in
// between holds that speed. Any other gives motorBase − motorDrag·v, cut off at
// ±bound. The stops give whatever keeps v from low to high. So λ never rises
// with v, and its graph is a chain of five straight pieces, some of which may be
// empty. On each the row has a linear equation.
type law struct {
	base, drag           float64
	rigid                bool
	speed                float64
	motorBase, motorDrag float64
	bound                float64
	low, high            float64

	corners [4]point // between the pieces
	piece   piece
	safe    float64 // an impulse on that piece; see [block.descend]
}

type point struct{ speed, impulse float64 }

// piece is a straight part of a law.
type piece int32

const (
	atLow piece = iota - 2
	pushing
	tracking // also that of a joint with no motor
	pulling
	atHigh
)

// irresistible reports whether the law is one speed at any impulse.
func (w *law) irresistible() bool { return w.rigid && w.bound > math.MaxFloat64 }

// resisted returns base − drag·v, for an infinite v too.
func resisted(base, drag, v float64) float64 {
	if drag == 0 {
		return base
	}
	return base - float64(drag*v)
}

func (w *law) setCorners() {
	from, to := math.Inf(-1), math.Inf(1) // the speeds at which the motor is within its bound
	if w.rigid {
		from, to = w.speed, w.speed
	} else if w.motorDrag > 0 {
		from, to = (w.motorBase-w.bound)/w.motorDrag, (w.motorBase+w.bound)/w.motorDrag
	}
	at := func(v, tie float64) point {
		motor := geom.ClampAbs(resisted(w.motorBase, w.motorDrag, v), w.bound)
		if w.rigid {
			if motor = math.Copysign(w.bound, w.speed-v); v == w.speed {
				motor = math.Copysign(w.bound, tie)
			}
		}
		return point{v, resisted(w.base, w.drag, v) + motor}
	}
	first, last := at(w.low, 1), at(w.high, -1)
	inside := func(v, tie float64) point {
		switch {
		case v < w.low:
			return first
		case v > w.high:
			return last
		}
		return at(v, tie)
	}
	w.corners = [4]point{first, inside(from, 1), inside(to, -1), last}
}

// ends returns the two ends of a piece: the slower, which has the greater impulse, first.
func (w *law) ends(p piece) (slow, fast point) {
	switch p {
	case atLow:
		return point{w.low, math.Inf(1)}, w.corners[0]
	case atHigh:
		return w.corners[3], point{w.high, math.Inf(-1)}
	}
	return w.corners[p-pushing], w.corners[p-pushing+1]
}

// impose gives a row the equation of the present piece.
func (w *law) impose(r *row, give float64) {
	switch slow, _ := w.ends(w.piece); {
	case w.irresistible():
		r.hold(min(max(w.speed, w.low), w.high), give)
	case w.piece == pushing:
		r.yield(w.base+w.bound, w.drag)
	case w.piece == pulling:
		r.yield(w.base-w.bound, w.drag)
	case w.piece == tracking && !w.rigid:
		r.yield(w.base+w.motorBase, w.drag+w.motorDrag)
	default:
		r.hold(slow.speed, give)
	}
}

// beyond returns −1 or +1 if a solved row has run off the slow or the fast end
// of the present piece, and 0 if it is on it.
func (w *law) beyond(r *row, speed float64) piece {
	switch slow, fast := w.ends(w.piece); {
	case r.known() && speed < slow.speed, !r.known() && r.impulse > slow.impulse:
		return -1
	case r.known() && speed > fast.speed, !r.known() && r.impulse < fast.impulse:
		return 1
	}
	return 0
}

// advance moves on to the next piece in a direction that is not empty, and reports whether there is one.
func (w *law) advance(direction piece) bool {
	for p := w.piece + direction; direction != 0 && atLow <= p && p <= atHigh; p += direction {
		if slow, fast := w.ends(p); slow != fast && slow.speed <= math.MaxFloat64 && fast.speed >= -math.MaxFloat64 {
			w.piece = p
			return true
		}
	}
	return false
}

// retreat goes to the point of the law whose impulse is nearest to the given one.
func (w *law) retreat(impulse float64) {
	w.piece = atLow - 1
	for w.advance(1) {
		slow, fast := w.ends(w.piece)
		if w.safe = max(min(impulse, slow.impulse), fast.impulse); impulse >= fast.impulse {
			return
		}
	}
}
