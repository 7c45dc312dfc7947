package trace

import (
	"math/rand/v2"
	"testing"
)

func TestPlanesJoinAtEveryCountAndLength(t *testing.T) {
	const stride = 3
	random := rand.NewChaCha8([32]byte{})
	for count := range 9 {
		for n := range 2*planeBatch + 2 {
			planes, got := make([]byte, count*n+planeBatch), make([]uint64, (n+planeBatch)*stride)
			_, _ = random.Read(planes)
			joinPlanes(got, stride, planes, count, n)
			for i := range n {
				var want uint64
				for plane := range count {
					want |= uint64(planes[plane*n+i]) << (8 * plane)
				}
				if got[i*stride] != want {
					t.Fatalf("residual %d of %d in %d planes: got %#x, want %#x", i, n, count, got[i*stride], want)
				}
			}
		}
	}
}
