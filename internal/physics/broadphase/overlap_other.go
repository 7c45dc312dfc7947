//go:build (!amd64 && !arm64) || purego

package broadphase

func (s *overlapTester) overlappingChildren(nodes []node, open []int32, b *AABB, out []int32) int {
	return overlappingChildrenPlain(nodes, open, b, out)
}
