package joint

import (
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// maxPosition and maxSpeed bound what the command can set, in metres or radians and in m/s.
// Within them a position still resolves a micrometre, and impulses fit a float32.
const (
	maxPosition = 1e9
	maxSpeed    = 1e6
)

// BodyStates reads and sets the bodies' Center, Rotation, Velocity and Spin between steps.
type BodyStates interface {
	State(v *runtime.View, body int) Body
	// Wake wakes a dynamic body.
	Wake(t *runtime.Tick, body int)
	// SetState wakes a dynamic body too.
	SetState(t *runtime.Tick, body int, to Body)
}

type commandPayload struct {
	Name     string             `lsd:"name,required"`
	Position scene.Opt[float64] `lsd:"position"`
	Speed    scene.Opt[float64] `lsd:"speed"`
	Enabled  scene.Opt[bool]    `lsd:"enabled"`

	A      scene.Opt[scene.Row] `lsd:"a"`
	B      scene.Opt[scene.Row] `lsd:"b"`
	Anchor scene.Opt[geom.Vec3] `lsd:"anchor" unit:"m"`
}

// placement is a new position or speed of a joint, and the bodies that must move for it.
type placement struct {
	joint           *joint
	position, speed scene.Opt[float64]
	side            int   // of the end that moves: 0 for a, and 1 for b
	bodies          []int // that end's body, and all that hangs on it
}

// find returns the index of the joint with a name, or an error for a command that gave that name.
func (s *Set) find(name string) (int, error) {
	if s.byName == nil {
		s.names, s.byName = indexByName(s.joints)
	}
	j := s.byName[name]
	if j == nil {
		return 0, fault.New(fault.Usage, "there is no joint %q", name).Hintf("`lsd export --table joints` lists them").Suggest(name, s.names)
	}
	return j.index, nil
}

// OfferCommand declares the command "joint", which sets a joint's position or speed, gives it new ends, or switches it on or off.
func (s *Set) OfferCommand(l *runtime.Loader, states BodyStates) {
	s.declareMovedJoints(l)
	runtime.Command(l, "joint", func(v *runtime.View, p commandPayload) (runtime.Commit, error) {
		index, err := s.find(p.Name)
		if err != nil {
			return nil, err
		}
		j := s.joints[index]
		var placements []placement
		var ends attachment
		movesEnds := p.A.Set || p.B.Set || p.Anchor.Set
		switch {
		case movesEnds:
			ends, err = s.planAttachment(v, states, j, &p)
		case p.Position.Set || p.Speed.Set:
			placements, err = s.planPlacements(v, j, p.Position, p.Speed)
		case !p.Enabled.Set:
			err = fault.New(fault.Usage, "physics.joint has nothing to set on %q", p.Name).Hintf("give position, speed or enabled, or new ends a and b")
		}
		return func(t *runtime.Tick) error {
			if movesEnds {
				s.attach(t, j, ends, states.Wake)
			}
			if p.Enabled.Set {
				s.setEnabled(t, j, p.Enabled.Value)
			}
			for _, one := range placements {
				s.apply(t, states, one)
			}
			return nil
		}, err
	})
}

// planPlacements returns the placement of a joint, followed by those of the joints that mimic it.
func (s *Set) planPlacements(v *runtime.View, j *joint, position, speed scene.Opt[float64]) ([]placement, error) {
	name := j.name(j.index)
	switch {
	case !j.hasOneAxis() && (j.Kind != distance || j.isRod()):
		return nil, fault.New(fault.Usage, "%q has no one position or speed that can be set", name).
			Hintf("a hinge, a slider and a distance joint that is no rod have one; teleport its bodies instead")
	case position.Set && math.Abs(j.clampToLimits(position.Value)-position.Value) > targetTolerance:
		return nil, fault.New(fault.Usage, "the position %v is beyond the limits of %q", position.Value, name).
			Hintf("the nearest within them is %v", j.clampToLimits(position.Value))
	case position.Set && j.Kind == distance && position.Value <= 0:
		return nil, fault.New(fault.Usage, "expected a length above 0 for %q, found %v", name, position.Value).Hintf("a distance joint's position is its length")
	case j.leader != nil && s.isActive(v, j.leader) && s.isActive(v, j):
		return nil, fault.New(fault.Usage, "%q mimics %q", name, j.Mimic).Hintf("set %q, and it follows", j.Mimic)
	case !s.hasBothEnds(v, j):
		return nil, fault.New(fault.Run, "an end of %q is switched off or outside its window", name).Hintf("enable it first")
	}
	placements := []placement{{joint: j, position: position, speed: speed}}
	for i := 0; i < len(placements); i++ { // the loop appends to the placements
		one := &placements[i]
		if err := one.checkRange(v.Bundle()); err != nil {
			return nil, err
		}
		one.side, one.bodies = s.freeSide(v, one.joint)
		if one.bodies == nil {
			return nil, fault.New(fault.Run, "%q is in a closed loop, so it cannot be set alone", one.joint.name(one.joint.index)).
				Hintf("disable another joint of the loop first, or drive it with a motor")
		}
		for _, follower := range placements[i].joint.followers {
			if s.isActive(v, follower) {
				next := placement{joint: follower, position: placements[i].position, speed: placements[i].speed}
				next.position.Value = float64(next.position.Value*follower.multiplier()) + follower.Offset
				next.speed.Value *= follower.multiplier()
				placements = append(placements, next)
			}
		}
	}
	return placements, nil
}

// checkRange refuses a position or a speed that the solver cannot follow.
func (s *placement) checkRange(bundle *scene.Bundle) error {
	name, speed := s.joint.name(s.joint.index), math.Abs(s.speed.Value)
	switch fastest := fastestTurn(bundle); {
	case s.position.Set && math.Abs(s.position.Value) > maxPosition:
		return fault.New(fault.Usage, "expected a position within ±%g for %q, found %v", maxPosition, name, s.position.Value).Hintf("it is in metres or radians")
	case s.joint.Kind == hinge && speed >= fastest:
		return fault.New(fault.Usage, "expected %q to turn by less than half a turn in a substep, %.0f rad/s, found %v", name, math.Floor(fastest), s.speed.Value).
			Hintf("raise substeps or rate")
	case speed > maxSpeed:
		return fault.New(fault.Usage, "expected a speed within ±%g for %q, found %v", maxSpeed, name, s.speed.Value).Hintf("it is in m/s")
	}
	return nil
}

// freeSide returns the end of a joint that nothing but that joint holds, a if both are free, and all
// the bodies that hang on it. It returns no bodies if neither is free.
func (s *Set) freeSide(v *runtime.View, j *joint) (side int, bodies []int) {
	at := byBody(slices.DeleteFunc(slices.Clone(j.group.joints), func(other *joint) bool { return other == j || !s.isActive(v, other) }))
	for side, start := range j.ends() {
		free, bodies, seen := start.dynamic, []int{start.body}, map[int]bool{start.body: true}
		for i := 0; i < len(bodies) && free; i++ {
			for _, next := range at[bodies[i]] {
				for _, e := range next.ends() {
					free = free && e.dynamic && e.body != j.ends()[1-side].body
					if !seen[e.body] {
						seen[e.body] = true
						bodies = append(bodies, e.body)
					}
				}
			}
		}
		if free {
			return side, bodies
		}
	}
	return 0, nil
}

// apply moves the bodies on one side of a joint as a whole, so that all other joints keep their positions and speeds.
func (s *Set) apply(t *runtime.Tick, states BodyStates, to placement) {
	j := &constraint{joint: to.joint, reading: s.readings.Read()[to.joint.index]}
	measure := func() (ends [2]Body, axis, anchor geom.Vec3) {
		ends = [2]Body{states.State(t.View, j.a.body), j.ground}
		if j.b.body != World {
			ends[1] = states.State(t.View, j.b.body)
		}
		j.updateJacobian(&ends[0], &ends[1])
		j.reading.Speed = j.mainRow().speed(&ends[0], &ends[1])
		axis = j.mainRow().linear
		if j.Kind == hinge {
			axis = j.mainRow().angularA
		}
		return ends, axis.Scale(float64(1 - 2*to.side)), ends[0].Center.Add(j.a.lever)
	}
	change := func(each func(*Body)) {
		for _, i := range to.bodies {
			b := states.State(t.View, i)
			each(&b)
			states.SetState(t, i, b)
		}
	}
	ends, axis, anchor := measure()
	if to.position.Set {
		by := to.position.Value - j.reading.Position
		turn, shift := geom.Identity(), axis.Scale(by)
		if j.Kind == hinge {
			turn, shift = geom.AxisAngle(axis, by), geom.Vec3{}
		}
		change(func(b *Body) { b.moveRelativeTo(&ends[1-to.side], anchor, turn, shift) })
		j.reading.Position = to.position.Value
		_, axis, anchor = measure()
	}
	if to.speed.Set {
		by := axis.Scale(to.speed.Value - j.reading.Speed)
		change(func(b *Body) {
			if j.Kind == hinge {
				b.Velocity, b.Spin = b.Velocity.Add(by.Cross(b.Center.Sub(anchor))), b.Spin.Add(by)
			} else {
				b.Velocity = b.Velocity.Add(by)
			}
		})
		j.reading.Speed = to.speed.Value
		if j.Armature > 0 {
			s.extras.memory.Write(t, j.index, j.index+1)[0].RotorKnown = 0
		}
	}
	s.readings.Write(t, j.index, j.index+1)[0] = j.reading
}

// moveRelativeTo turns a body about a point and shifts it. Its motion as seen from another body turns with it.
func (b *Body) moveRelativeTo(other *Body, pivot geom.Vec3, turn geom.Quat, shift geom.Vec3) {
	carried := func() geom.Vec3 { return other.Velocity.Add(other.Spin.Cross(b.Center.Sub(other.Center))) }
	own := b.Velocity.Sub(carried())
	b.Center, b.Rotation = pivot.Add(turn.Rotate(b.Center.Sub(pivot))).Add(shift), turn.Mul(b.Rotation).Unit()
	b.Velocity, b.Spin = carried().Add(turn.Rotate(own)), other.Spin.Add(turn.Rotate(b.Spin.Sub(other.Spin)))
}
