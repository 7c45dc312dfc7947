package stream

import "slices"

// Dirty lists what has changed. Each list is sorted, and its ranges neither overlap nor touch.
type Dirty struct {
	Clusters   []Span // of [Scene.Clusters]: written for a newly loaded mesh
	Instances  []Span // of [Scene.Instances]: added or removed, so any part may differ
	Transforms []Span // of instances whose Transform and Bounds changed
	Visibility []Span // of instances whose Visible changed
	Materials  []Span // of instances whose Material changed
}

// Empty reports whether nothing has changed.
func (d Dirty) Empty() bool {
	return len(d.Clusters)+len(d.Instances)+len(d.Transforms)+len(d.Visibility)+len(d.Materials) == 0
}

// dirtySet is a set of indices. It holds each only once, so it stays bounded even if it is never drained.
type dirtySet struct {
	present []bool
	indices []int32
}

func (m *dirtySet) add(index int) {
	m.present = grown(m.present, index+1)
	if !m.present[index] {
		m.present[index] = true
		m.indices = append(m.indices, int32(index))
	}
}

func (m *dirtySet) drain() (spans []Span) {
	slices.Sort(m.indices)
	for _, p := range m.indices {
		m.present[p] = false
		if last := len(spans) - 1; last >= 0 && spans[last].Hi == int(p) {
			spans[last].Hi++
		} else {
			spans = append(spans, Span{int(p), int(p) + 1})
		}
	}
	m.indices = m.indices[:0]
	return spans
}

type journal struct{ clusters, instances, transforms, visibility, materials dirtySet }

// TakeDirty returns all that has changed since the last call. For an unchanged frame it is empty.
func (s *Scene) TakeDirty() Dirty {
	j := &s.journal
	return Dirty{j.clusters.drain(), j.instances.drain(), j.transforms.drain(), j.visibility.drain(), j.materials.drain()}
}

func grown[T any](list []T, length int) []T {
	return append(list, make([]T, max(length-len(list), 0))...)
}
