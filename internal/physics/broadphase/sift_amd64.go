//go:build !purego

package broadphase

func (s *sieve) sift(nodes []node, open []int32, b *Box, out []int32) int {
	if !s.vector {
		return siftPlain(nodes, open, b, out)
	}
	return siftAVX(&nodes[0], &open[0], len(open), b, &out[0], &s.lanes)
}

//go:noescape
func siftAVX(nodes *node, open *int32, n int, b *Box, out *int32, lanes *[1 << fan][fan]uint8) int
