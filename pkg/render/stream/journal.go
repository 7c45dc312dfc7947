package stream

import "slices"

// Dirty is what has changed, as rising spans that do not touch.
type Dirty struct {
	Clusters   []Span // of [Scene.Clusters]: written for a mesh that has arrived
	Instances  []Span // of [Scene.Instances]: added or removed, so any part may differ
	Transforms []Span // of instances whose Transform and Bounds changed
	Visibility []Span // of instances whose Visible changed
	Materials  []Span // of instances whose Material changed
}

// Empty reports whether nothing has changed.
func (d Dirty) Empty() bool {
	return len(d.Clusters)+len(d.Instances)+len(d.Transforms)+len(d.Visibility)+len(d.Materials) == 0
}

// marks is a set of places. However long nobody takes it, it holds each only once.
type marks struct {
	marked []bool
	places []int32
}

func (m *marks) add(place int) {
	m.marked = grown(m.marked, place+1)
	if !m.marked[place] {
		m.marked[place], m.places = true, append(m.places, int32(place))
	}
}

func (m *marks) take() (spans []Span) {
	slices.Sort(m.places)
	for _, p := range m.places {
		m.marked[p] = false
		if last := len(spans) - 1; last >= 0 && spans[last].Hi == int(p) {
			spans[last].Hi++
		} else {
			spans = append(spans, Span{int(p), int(p) + 1})
		}
	}
	m.places = m.places[:0]
	return spans
}

type journal struct{ clusters, instances, transforms, visibility, materials marks }

// TakeDirty returns all that has changed since the last call. For an unchanged frame it is empty.
func (s *Scene) TakeDirty() Dirty {
	j := &s.journal
	return Dirty{j.clusters.take(), j.instances.take(), j.transforms.take(), j.visibility.take(), j.materials.take()}
}

func grown[T any](list []T, length int) []T {
	return append(list, make([]T, max(length-len(list), 0))...)
}
