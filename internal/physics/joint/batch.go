package joint

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/tables"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
)

// wideImpulses is a joint's row of the field joint_impulses: those of the last substep, for warm starting.
type wideImpulses [simd.JointImpulses]float32

// tinyImpulse is the size, in N·s, below which an impulse is stored as 0. It would otherwise decay
// into subnormal numbers, with which some processors are slow.
const tinyImpulse = 1e-24

// batch is the joints that one job of the [IterativeSolver] takes, in wide joints.
type batch struct {
	joints []colouredJoint // the active ones; sorted by layOut
	lanes  []lane          // for each of those
	wide   []simd.WideJoint
	runs   []wideRun
	blocks []int // the first row of each block of the joints' tables that has one of them; a prefab's joints lie far apart

	pushTwice bool

	copies    int   // how many ends are not dynamic
	firstCopy int32 // the contact solver's body for the first of those

	locations  [2]Location    // scratch memory
	readings   []Reading      // the whole table, while those blocks may be written
	extras     []ExtraReading // likewise
	impulses   []wideImpulses // likewise
	overloaded []overload     // the joints that broke in this tick
}

// lane is what a tick needs to know of a joint. It is small, so that a batch's lanes stay in the cache.
type lane struct {
	index, a, b  int32  // of the joint and its bodies
	slot         uint32 // its wide joint times simd.Width, plus its lane in that
	impulses     uint8  // how many of its impulses are in use
	position     positionSource
	copyA, copyB bool
	brakeShare   float32 // the part of its friction that is a brake's
	breakForce   float32
}

// positionSource says which of a wide joint's results are a joint's reading.
type positionSource uint8

const (
	noPosition positionSource = iota
	swingPosition
	twistPosition
	distancePosition
)

type overload struct {
	joint *joint
	force float64
}

// wideRun is a run of wide joints of one kind.
type wideRun struct {
	kind   simd.JointKind
	lo, hi int
}

func (b *batch) reset() { b.joints, b.copies, b.blocks = b.joints[:0], 0, b.blocks[:0] }

// add adds a partition's active joints.
func (b *batch) add(p *partition) {
	b.pushTwice = p.pushTwice
	for _, j := range p.joints {
		if !j.active {
			continue
		}
		b.joints = append(b.joints, j)
		if block := j.index - j.index%ecs.BlockRows; !slices.Contains(b.blocks, block) {
			b.blocks = append(b.blocks, block)
		}
		if !j.a.dynamic || !j.b.dynamic {
			b.copies++
		}
	}
}

// layOut gives each joint a lane, and writes its constants there, for substeps of h seconds.
func (b *batch) layOut(h float64) {
	slices.SortFunc(b.joints, compareColoured)
	b.lanes, b.wide, b.runs = b.lanes[:0], b.wide[:0], b.runs[:0]
	var slot uint32
	for i, j := range b.joints {
		newKind := i == 0 || j.kind != b.joints[i-1].kind
		if newKind {
			b.runs = append(b.runs, wideRun{kind: j.kind, lo: len(b.wide)})
		}
		if newKind || j.colour != b.joints[i-1].colour || slot%simd.Width == 0 {
			slot = uint32(len(b.wide)) * simd.Width
			b.wide = extended(b.wide)
			b.wide[len(b.wide)-1].Clear()
			b.runs[len(b.runs)-1].hi = len(b.wide)
		}
		j.setConstants(&b.wide[len(b.wide)-1], slot%simd.Width, h)
		b.lanes = append(b.lanes, j.laneAt(slot))
		slot++
	}
}

func (j colouredJoint) laneAt(slot uint32) lane {
	l := lane{
		index: int32(j.index), a: int32(j.a.body), b: int32(j.b.body), slot: slot,
		impulses: simd.JointImpulses, copyA: !j.a.dynamic, copyB: !j.b.dynamic,
	}
	l.breakForce = float32(min(tables.ValueOr(j.BreakForce, math.MaxFloat32), math.MaxFloat32))
	if j.MaxForce.Value > 0 {
		l.brakeShare = float32(j.MaxForce.Value / (j.MaxForce.Value + j.Friction))
	}
	if j.kind == simd.PointJoint {
		l.impulses = simd.SpringImpulse
	}
	switch j.Kind {
	case ball:
		l.position = swingPosition
	case hinge:
		l.position = twistPosition
	case distance:
		l.position = distancePosition
	}
	return l
}

func (j colouredJoint) setConstants(w *simd.WideJoint, k uint32, h float64) {
	setVec(&w.AnchorA, k, j.a.anchor)
	setVec(&w.AnchorB, k, j.b.anchor)
	setQuat(&w.FrameA, k, &j.a.axes)
	setQuat(&w.FrameB, k, &j.b.axes)
	w.SplitA[k], w.SplitB[k] = float32(j.split[0]), float32(j.split[1])
	w.Compliance[k], w.BiasRate[k] = float32(j.softness.compliance), float32(j.softness.baumgarte/h)
	if j.Kind == fixed || j.Kind == hinge {
		w.SwingLocked[k] = 1
	}
	if j.Kind == fixed || j.isRod() {
		w.AxisLocked[k] = 1
	}
	w.Stiffness[k], w.Damping[k] = bounded(h*j.Stiffness), bounded(h*j.Damping)
	w.Rest[k] = float32(j.initialPosition)
	if !j.Motor.Set {
		w.Rest[k] = bounded(tables.ValueOr(j.Target, j.initialPosition))
	}
	w.Friction[k] = bounded(h * (j.MaxForce.Value + j.Friction))
	w.Min[k], w.Max[k], w.Cone[k] = bounded(tables.ValueOr(j.Min, -simd.NoLimit)), bounded(tables.ValueOr(j.Max, simd.NoLimit)), simd.NoLimit
	if j.Kind == ball {
		w.Min[k], w.Max[k], w.Cone[k] = float32(tables.ValueOr(j.TwistMin, -simd.NoLimit)), float32(tables.ValueOr(j.TwistMax, simd.NoLimit)), w.Max[k]
	}
}

// bounded narrows a joint's setting to a size whose products stay in float32's range.
func bounded(x float64) float32 { return float32(geom.ClampAbs(x, simd.NoLimit)) }

func setVec(to *[3]simd.Vector, lane uint32, v geom.Vec3) {
	to[0][lane], to[1][lane], to[2][lane] = float32(v.X), float32(v.Y), float32(v.Z)
}

func setQuat(to *[4]simd.Vector, lane uint32, q *geom.Quat) {
	to[0][lane], to[1][lane], to[2][lane], to[3][lane] = float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)
}

func vecAt(from *[3]simd.Vector, lane uint32) geom.Vec3 {
	return geom.Vec3{X: float64(from[0][lane]), Y: float64(from[1][lane]), Z: float64(from[2][lane])}
}

func (b *batch) run(stage *simd.Stage, pass simd.Pass) {
	for _, r := range b.runs {
		stage.RunJoints(pass, r.kind, b.wide[r.lo:r.hi])
	}
}

// store writes the readings and the impulses at the end of a tick of dt seconds.
func (b *batch) store(dt float64) {
	b.overloaded = b.overloaded[:0]
	for i := range b.lanes {
		l := &b.lanes[i]
		w, k := &b.wide[l.slot/simd.Width], l.slot%simd.Width
		r, impulses := &b.readings[l.index], &b.impulses[l.index]
		for row := range impulses[:l.impulses] {
			impulse := w.Impulses[row][k]
			if math.Abs(float64(impulse)) < tinyImpulse {
				impulse = 0
			}
			impulses[row] = impulse
		}
		extra := &b.extras[l.index]
		force, brake := vecAt(&w.PointTotal, k).Len()/dt, float64(l.brakeShare)/dt
		switch l.position {
		case noPosition:
			r.Force = force
		case swingPosition:
			r.Position, r.Speed, r.Force = float64(w.Swing[k]), float64(w.SwingSpeed[k]), force
			extra.Twist = float64(w.Twist[k])
			if brake > 0 {
				extra.MotorForce = vecAt(&w.FrictionTotal, k).Len() * brake
			}
		case twistPosition, distancePosition:
			r.Position, r.Speed, r.Force = float64(w.Twist[k]), float64(w.Speed[k]), float64(w.AxisTotal[k])/dt
			if brake > 0 {
				extra.MotorForce = float64(w.FrictionTotal[2][k]) * brake
			}
		}
		if l.position == distancePosition {
			r.Position, force = float64(w.Distance[k]), math.Abs(r.Force)
		}
		if force > float64(l.breakForce) {
			b.overloaded = append(b.overloaded, overload{b.joints[i].joint, force})
		}
	}
}
