//go:build (amd64 || arm64) && !purego

package broadphase

func (s *overlapTester) overlappingChildren(nodes []node, open []int32, b *AABB, out []int32) int {
	if !s.vector {
		return overlappingChildrenPlain(nodes, open, b, out)
	}
	return overlappingChildrenSIMD(&nodes[0], &open[0], len(open), b, &out[0], &s.lanes)
}

//go:noescape
func overlappingChildrenSIMD(nodes *node, open *int32, n int, b *AABB, out *int32, lanes *[1 << branching][branching]uint8) int
