//go:build !amd64 || purego

package broadphase

func (s *sieve) sift(nodes []node, open []int32, b *Box, out []int32) int {
	return siftPlain(nodes, open, b, out)
}
