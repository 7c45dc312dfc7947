package joint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/physics/tables"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// attachment is how a joint is bound to its bodies. The names of the fields are stored in traces.
type attachment struct {
	Joint            int64     // its index
	A, B             scene.Row // B is scene.NoRow for the world
	AnchorA, AnchorB geom.Vec3
	AxesA, AxesB     geom.Quat
	Ground           geom.Vec3 // the centre of the world's stand-in
	Position         float64   // when it was made
}

// movedJoints keeps the joints' ends in line with the field moved_joints, which has a row for each joint that has been given new ends.
type movedJoints struct {
	table     runtime.Table[attachment] // sorted
	applied   []attachment              // the rows that the joints follow now
	authored  map[int64]attachment      // of the joints that have ever been moved
	groups    []*Group                  // for each joint, its group as authored; nil until one is moved
	listeners []func()
}

func (s *Set) declareMovedJoints(l *runtime.Loader) {
	s.moved.table = runtime.NewTable[attachment](l, "moved_joints")
	s.moved.authored = map[int64]attachment{}
	l.On(runtime.Reconstruct, func(*runtime.Tick) error {
		s.followMovedJoints()
		return nil
	})
}

func (j *joint) attachment() attachment {
	return attachment{int64(j.index), j.A, tables.ValueOr(j.B, scene.NoRow), j.a.anchor, j.b.anchor, j.a.axes, j.b.axes, j.ground.Center, j.initialPosition}
}

func (s *Set) authoredAttachment(j *joint) attachment {
	if authored, found := s.moved.authored[int64(j.index)]; found {
		return authored
	}
	return j.attachment()
}

// planAttachment checks new ends for a joint, and binds it to them as they now stand.
func (s *Set) planAttachment(v *runtime.View, states BodyStates, j *joint, p *commandPayload) (attachment, error) {
	errorf := func(format string, args ...any) *fault.Error {
		return fault.New(fault.Usage, "the joint %q cannot have these ends: "+format, append([]any{p.Name}, args...)...)
	}
	authored := s.authoredAttachment(j)
	switch {
	case p.Position.Set || p.Speed.Set:
		return authored, errorf("it is given a position or a speed too").Hintf("send those in a second command")
	case j.leader != nil || len(j.followers) > 0:
		return authored, errorf("it is part of a mimic").Hintf("use a joint that neither mimics nor is mimicked")
	case authored.B == scene.NoRow && s.isInPrefab(v.Bundle(), authored.A):
		return authored, errorf("it ties a prefab to the world").Hintf("give it a body as b in the scene")
	case p.Anchor.Value.Len() > maxPosition:
		return authored, errorf("expected an anchor within %g m of the origin", maxPosition).Hintf("it is in metres")
	}
	now := posedNow{s.bodies, v, states}
	made := &joint{Row: j.Row, index: j.index}
	made.A = tables.ValueOr(p.A, j.A)
	if p.B.Set {
		made.B = p.B
	}

	// An authored anchor or axis goes with an authored end that stays. For the rest, the defaults hold.
	onA, keepsA := now.moveSinceAuthored(authored.A), made.A == authored.A
	onB, keepsB := now.moveSinceAuthored(authored.B), tables.ValueOr(made.B, scene.NoRow) == authored.B
	carrier, keepsAnchor := onB, keepsB
	if !keepsB && keepsA && j.Kind != distance {
		carrier, keepsAnchor = onA, true
	}
	made.AnchorA = scene.Opt[geom.Vec3]{Value: onA.Apply(j.AnchorA.Value), Set: j.AnchorA.Set && keepsA}
	made.Anchor = scene.Opt[geom.Vec3]{Value: carrier.Apply(j.Anchor.Value), Set: j.Anchor.Set && keepsAnchor}
	if keepsAnchor {
		made.Axis = scene.Opt[geom.Vec3]{Value: carrier.Rotation.Rotate(tables.ValueOr(j.Axis, v.Bundle().Up.Vector())), Set: true}
	}
	if p.Anchor.Set {
		made.Anchor = p.Anchor
	}
	if problem := made.bind(v.Bundle(), now, errorf); problem != nil {
		return authored, problem
	}
	if !s.hasBothEnds(v, made) {
		return authored, fault.New(fault.Run, "an end of %q is switched off or outside its window", p.Name).Hintf("enable it first")
	}
	return made.attachment(), nil
}

func (s *Set) isInPrefab(bundle *scene.Bundle, object scene.Row) bool {
	body, _ := s.bodies.Index(object)
	return bundle.MemberOf(s.bodies.Object(body)).Copies() != nil
}

// posedNow is the bodies as if they had been authored where they now are.
type posedNow struct {
	Bodies

	view   *runtime.View
	states BodyStates
}

func (p posedNow) Authored(body int) (geom.Pose, geom.Vec3) {
	row := p.Object(body)
	return geom.Pose{Position: p.view.Positions()[row], Rotation: p.view.Rotations()[row]}, p.states.State(p.view, body).Center
}

// moveSinceAuthored returns the transform that takes an object's body from its authored pose to its present one.
func (p posedNow) moveSinceAuthored(object scene.Row) geom.Pose {
	if object == scene.NoRow {
		return geom.Pose{Rotation: geom.Identity()}
	}
	body, _ := p.Index(object)
	from, _ := p.Bodies.Authored(body)
	to, _ := p.Authored(body)
	return to.Mul(from.Inverse())
}

// attach gives a joint new ends, with no memory of the old ones. It wakes both.
func (s *Set) attach(t *runtime.Tick, j *joint, to attachment, wake Waker) {
	table := s.moved.table
	at, found := slices.BinarySearchFunc(table.Read(), to.Joint, func(a attachment, joint int64) int { return cmp.Compare(a.Joint, joint) })
	tables.Put(t, table, at, found, to)
	j.wakeEnds(t, wake)
	s.followMovedJoints()
	j.wakeEnds(t, wake)
	s.clearMemory(t, j)
}

// clearMemory clears the readings and the impulses of a joint that has been moved.
func (s *Set) clearMemory(t *runtime.Tick, j *joint) {
	s.clearWarmStart(t, j)
	s.readings.Write(t, j.index, j.index+1)[0] = Reading{Position: j.initialPosition}
	clear(s.extras.readings.Write(t, j.index, j.index+1))
}

func (j *joint) wakeEnds(t *runtime.Tick, wake Waker) {
	for _, e := range j.ends() {
		if e.dynamic {
			wake(t, e.body)
		}
	}
}

// belongsTo reports whether a joint with an authored end in a copy was copied along with it, as grip@3
// is with hand@3. A row that only names hand@3 has no such number. One with no name counts as copied.
func (j *joint) belongsTo(bundle *scene.Bundle, end scene.Row) bool {
	oid := bundle.OID(end)
	return j.Name == "" || strings.HasSuffix(j.Name, oid[strings.LastIndexByte(oid, '@'):])
}

// DetachFrom gives the moved joints that have an end in a copy, or belong to it, their authored ends again, and disables them.
func (s *Set) DetachFrom(t *runtime.Tick, objects []scene.Row, wake Waker) {
	for at := len(s.moved.applied) - 1; at >= 0; at-- {
		now := s.moved.applied[at]
		j, authored := s.joints[now.Joint], s.moved.authored[now.Joint]
		if !slices.ContainsFunc(objects, func(row scene.Row) bool {
			return row == now.A || row == now.B || (row == authored.A || row == authored.B) && j.belongsTo(t.Bundle(), row)
		}) {
			continue
		}
		tables.Delete(t, s.moved.table, at)
		j.wakeEnds(t, wake)
		s.followMovedJoints()
		s.clearMemory(t, j)
		s.setEnabled(t, j, false)
	}
}
