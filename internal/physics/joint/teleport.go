package joint

import (
	"iter"
	"math"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// sameAngle is the angle, in radians, within which a teleport counts as leaving a hinge as it was.
const sameAngle = 0.01

// jointsAt returns the joints that have an end on a body of any kind.
func (s *Set) jointsAt(body int) []*joint {
	if s.atBody == nil {
		s.atBody = map[int][]*joint{}
		for _, j := range s.joints {
			for _, e := range j.ends() {
				s.atBody[e.body] = append(s.atBody[e.body], j)
			}
		}
	}
	return s.atBody[body]
}

// Neighbours yields the other end of each joint that holds a body. A joint between two absent
// bodies counts, so that a robot which is switched off as a whole can be moved as a whole.
func (s *Set) Neighbours(v *runtime.View, body int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, j := range s.jointsAt(body) {
			bothAbsent := !s.bodies.Present(v, j.A) && (!j.B.Set || !s.bodies.Present(v, j.B.Value))
			holds := s.isActive(v, j) || bothAbsent && s.extension.isEnabled(j)
			if holds && !yield(j.otherBody(body)) {
				return
			}
		}
	}
}

// ChooseTurns counts the turns of the hinges at a body that has been teleported. Its rotation gives
// each one's angle only up to whole turns. The hinge takes the turn that lies within its limits, or
// nearest to them. If several do, it takes the one nearest to its last position.
func (s *Set) ChooseTurns(t *runtime.Tick, body int, rotationOf func(body int) geom.Quat) {
	for _, j := range s.jointsAt(body) {
		if j.Kind != hinge {
			continue
		}
		axesB := j.b.axes
		if j.b.body != World {
			axesB = rotationOf(j.b.body).Mul(axesB)
		}
		relative := axesB.Conj().Mul(rotationOf(j.a.body).Mul(j.a.axes))
		angle, last := float64(2*geom.Atan2(relative.Z, relative.W)), s.readings.Read()[j.index].Position
		position := nearestTurn(angle, last)
		if math.Abs(position-last) > sameAngle {
			s.readings.Write(t, j.index, j.index+1)[0].Position = j.turnWithinLimits(position)
		}
	}
}

// nearestTurn returns an angle plus the whole turns that bring it nearest to another.
func nearestTurn(angle, to float64) float64 {
	return angle + float64(math.Round((to-angle)/(2*math.Pi))*(2*math.Pi))
}

// turnWithinLimits adds the fewest whole turns that bring a position within the limits, or else nearest to them.
func (j *joint) turnWithinLimits(position float64) float64 {
	excess := func(x float64) float64 { return math.Abs(x - j.clampToLimits(x)) }
	position = nearestTurn(position, j.clampToLimits(position))
	inward := position + math.Copysign(2*math.Pi, j.clampToLimits(position)-position)
	if excess(position) > sameAngle && excess(inward) < excess(position) {
		return inward
	}
	return position
}
