package scenegraph

import (
	"cmp"
	"slices"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// memberLink is a link, with the member whose table has it.
type memberLink struct {
	link
	member *scene.Member
}

// separateCopies sets aside the children that are in prefabs, and all that hang on those. They
// move after the others, level by level, in spans that skip the free copies. order has the
// children's indices, sorted by their depths. It returns those that are left.
func (p *propagator) separateCopies(l *runtime.Loader, order, depths []int) (others []int) {
	if _, hasPrefabs := l.Field(runtime.FreeCopy().Owner, runtime.FreeCopy().Name); !hasPrefabs {
		return order
	}
	setAside := make([]bool, l.Bundle().Len())
	var levels [][]memberLink
	lastDepth := 0
	for _, i := range order {
		child := p.children.Rows()[i]
		if !setAside[child.Parent] && l.Bundle().MemberOf(child.Object).Copies() == nil {
			others = append(others, i)
			continue
		}
		setAside[child.Object] = true
		if depths[i] != lastDepth {
			levels, lastDepth = append(levels, nil), depths[i]
		}
		levels[len(levels)-1] = append(levels[len(levels)-1], memberLink{child, p.children.Member(i)})
	}
	for _, level := range levels {
		p.copyLevels = append(p.copyLevels, runtime.Select(l, level, func(child memberLink) scene.Row { return child.Object }).InPlay())
	}
	p.followSpawns(l, depths)
	return others
}

// followSpawns moves a copy's children as soon as it is spawned, which may be after this system's last turn in a tick.
func (p *propagator) followSpawns(l *runtime.Loader, depths []int) {
	var spawned []int
	l.OnSpawn(func(t *runtime.Tick, objects []scene.Row) {
		spawned = spawned[:0]
		for _, object := range objects {
			if i, isChild := p.children.Index(object); isChild {
				spawned = append(spawned, i)
			}
		}
		slices.SortFunc(spawned, func(a, b int) int { return cmp.Compare(depths[a], depths[b]) })
		p.readPoses(t)
		for _, i := range spawned {
			p.moveOne(t, p.children.Rows()[i])
		}
	})
}

// moveCopies is [propagator.run] for the children that separateCopies set aside.
func (p *propagator) moveCopies(t *runtime.Tick) (complete bool) {
	complete = true
	for _, level := range p.copyLevels {
		for span := range level.Spans(t) {
			for _, child := range span.Rows {
				if !mayMove(t, child.member) {
					complete = false
					continue
				}
				p.moveOne(t, child.link)
			}
		}
	}
	return complete
}
