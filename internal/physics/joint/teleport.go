package joint

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// sameAngle is the angle, in radians, within which a teleport counts as leaving a hinge as it was.
const sameAngle = 0.01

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
