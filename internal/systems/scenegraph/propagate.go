package scenegraph

import (
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// wideLevel is the number of children of one depth from which they are shared among the workers.
const wideLevel = 512

// propagator computes world poses from local ones. It includes children that are not alive, so that
// they are in the right place when they appear. It writes only what changed, to avoid hashing it again.
type propagator struct {
	children      *runtime.Set[link]
	position      *runtime.Column[geom.Vec3]
	rotation      *runtime.Column[geom.Quat]
	localPosition *runtime.Readable[geom.Vec3]
	localRotation *runtime.Readable[geom.Quat]
	steps         []step                     // parents come before their children
	copyLevels    []*runtime.Set[memberLink] // the children that steps lacks, by depth; see separateCopies

	// These are of the call that is running.
	positions, localPositions []geom.Vec3
	rotations, localRotations []geom.Quat
	moving                    []*batch
	job                       func(int) // moveBatch, bound once so that a step allocates nothing
}

// step is some children that move one after another, and then a wide level. Either may be empty.
type step struct {
	serial []int // indices in the set
	wide   []batch
}

// batch is the children of a wide level that have the same member and the same block of rows.
type batch struct {
	member *scene.Member
	links  []link
	rows   state.Runs
}

// plan divides the children into steps. order has their indices, sorted by their depths.
func (p *propagator) plan(order, depths []int) {
	p.job = p.moveBatch
	var next step
	for len(order) > 0 {
		width := 1
		for width < len(order) && depths[order[width]] == depths[order[0]] {
			width++
		}
		if width < wideLevel {
			next.serial = append(next.serial, order[:width]...)
		} else {
			next.wide = p.batches(order[:width])
			p.steps, next = append(p.steps, next), step{}
		}
		order = order[width:]
	}
	p.steps = append(p.steps, next)
}

func (p *propagator) batches(level []int) (all []batch) {
	for _, i := range level {
		child, member := p.children.Rows()[i], p.children.Member(i)
		if n := len(all); n == 0 || all[n-1].member != member || all[n-1].links[0].Object/ecs.BlockRows != child.Object/ecs.BlockRows {
			all = append(all, batch{member: member})
		}
		b := &all[len(all)-1]
		b.links, b.rows = append(b.links, child), b.rows.With(child.Object)
	}
	return all
}

func (p *propagator) readPoses(t *runtime.Tick) {
	p.positions, p.rotations, p.localPositions, p.localRotations = t.Positions(), t.Rotations(), p.localPosition.All(), p.localRotation.All()
}

// mayMove reports whether a member's children move in this tick. At tick 0 all are placed, whatever their windows.
func mayMove(t *runtime.Tick, m *scene.Member) bool { return t.Tick == 0 || t.Active(m) }

// run moves the children, and reports false if it has left any out because they are outside their windows.
func (p *propagator) run(t *runtime.Tick) (complete bool) {
	p.readPoses(t)
	complete = true
	for k := range p.steps {
		for _, i := range p.steps[k].serial {
			if !mayMove(t, p.children.Member(i)) {
				complete = false
				continue
			}
			p.moveOne(t, p.children.Rows()[i])
		}
		p.moving = p.moving[:0]
		for i := range p.steps[k].wide {
			b := &p.steps[k].wide[i]
			switch {
			case !mayMove(t, b.member):
				complete = false
			case p.anyMoves(b):
				p.position.Scatter(t, b.rows) // this lets the jobs write those rows of p.positions
				p.rotation.Scatter(t, b.rows)
				p.moving = append(p.moving, b)
			}
		}
		if len(p.moving) > 0 {
			t.Parallel(len(p.moving), p.job)
		}
	}
	copiesComplete := p.moveCopies(t)
	return complete && copiesComplete
}

// Adding zero and Canonical both turn −0 into 0, so values that compare equal have the same bits.

func (p *propagator) positionOf(l link) geom.Vec3 {
	return p.positions[l.Parent].Add(p.rotations[l.Parent].Rotate(p.localPositions[l.Object])).Add(geom.Vec3{})
}

func (p *propagator) rotationOf(l link) geom.Quat {
	return p.rotations[l.Parent].Mul(p.localRotations[l.Object]).Canonical()
}

func (p *propagator) moveOne(t *runtime.Tick, l link) {
	if to := p.positionOf(l); to != p.positions[l.Object] {
		*p.position.At(t, l.Object) = to
	}
	if to := p.rotationOf(l); to != p.rotations[l.Object] {
		*p.rotation.At(t, l.Object) = to
	}
}

func (p *propagator) anyMoves(b *batch) bool {
	for _, l := range b.links {
		if p.positionOf(l) != p.positions[l.Object] || p.rotationOf(l) != p.rotations[l.Object] {
			return true
		}
	}
	return false
}

func (p *propagator) moveBatch(job int) {
	for _, l := range p.moving[job].links {
		if to := p.positionOf(l); to != p.positions[l.Object] {
			p.positions[l.Object] = to
		}
		if to := p.rotationOf(l); to != p.rotations[l.Object] {
			p.rotations[l.Object] = to
		}
	}
}
